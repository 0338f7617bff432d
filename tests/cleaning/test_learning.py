"""A corpus with copies, boilerplate or other languages gives the frames of the clean one."""

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from profinder import ProFinder, ProFinderWarning, sample_texts

from samples import FOOTER, FOREIGN, STOCK

TEXTS = sample_texts()
UNCLEAN = {
    "copies": [*TEXTS, *TEXTS[:1] * 10],
    "stock answers": [*TEXTS, *STOCK * 40],
    "footer": [text + f" {FOOTER}" * (at % 3 == 0) for at, text in enumerate(TEXTS)],
    "languages": [*FOREIGN.values(), *TEXTS],
}


@pytest.fixture(scope="module", params=range(3))
def clean(request, fitted):
    return ProFinder(n_frames=5, seed=request.param).fit(TEXTS) if request.param else fitted


@pytest.mark.parametrize("noise", UNCLEAN)
def test_the_kinds_and_the_frames_are_those_of_the_clean_sample(clean, noise):
    with pytest.warns(ProFinderWarning, match=r"^\d+ of the documents"):
        model = ProFinder(n_frames=5, seed=clean.seed).fit(UNCLEAN[noise])
    assert len(model.kinds()) == 5 and adjusted_rand_score(model.predict(TEXTS), clean.predict(TEXTS)) == 1
    if noise == "footer":  # It changes how the sentence before it is parsed, now and then.
        frames = [fitted.transform(TEXTS, background=True)["frame"] for fitted in (model, clean)]
        assert adjusted_rand_score(*frames) > 0.95
    else:
        pd.testing.assert_frame_equal(model.frames(), clean.frames())


@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_copies_keep_their_rows_and_a_footer_has_none_even_in_later_texts(tmp_path):
    texts = [*UNCLEAN["footer"], TEXTS[0], FOREIGN["de"]]
    model = ProFinder(n_frames=5).fit(texts)
    assert model.left_out_.fillna("").to_numpy().tolist() == [["175", "0", ""], ["176", "", "de"]]
    model.save(tmp_path)
    rows = ProFinder.load(tmp_path).transform(texts, background=True)
    assert not rows["sentence_text"].str.contains("newsletter|privacy|preferences").any()
    assert list(rows[rows.doc_id == "175"].slot) == list(rows[rows.doc_id == "0"].slot) != []


@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_an_example_in_a_duplicate_is_used():
    guidance = {"examples": [(175, "crew", TEXTS[0].split()[1])]}
    model = ProFinder(n_frames=6, guidance=guidance).fit(UNCLEAN["copies"])
    assert model.guidance_["used"].iloc[0]
