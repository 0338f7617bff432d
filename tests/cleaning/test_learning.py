"""A corpus with copies, boilerplate or other languages gives the frames of the clean one."""

import json

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from profinder import ProFinder, ProFinderWarning, sample_texts

from samples import FOOTER, FOREIGN, STOCK, job

TEXTS = sample_texts()
UNCLEAN = {
    "copies": [*TEXTS, *TEXTS[:1] * 10],
    "stock answers": [*TEXTS, *STOCK * 40],
    "footer": [text + f" {FOOTER}" * (at % 3 == 0) for at, text in enumerate(TEXTS)],
    "languages": [*FOREIGN.values(), *TEXTS],
}


@pytest.mark.parametrize("noise", UNCLEAN)
def test_the_kinds_and_the_frames_are_those_of_the_clean_sample(fitted, noise):
    with pytest.warns(ProFinderWarning, match=r"^\d+ of the documents"):
        model = ProFinder(n_frames=5, seed=0).fit(UNCLEAN[noise])
    assert len(model.kinds()) == 5 and adjusted_rand_score(model.predict(TEXTS), fitted.predict(TEXTS)) == 1
    if noise == "footer":  # It changes how the sentence before it is parsed, now and then.
        frames = [m.transform(TEXTS, background=True)["frame"] for m in (model, fitted)]
        assert adjusted_rand_score(*frames) > 0.95
    else:
        pd.testing.assert_frame_equal(model.frames(), fitted.frames())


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
def test_a_stock_sentence_that_reports_something_keeps_its_rows():
    stock = [
        "\nThe employee was transported to the hospital, where he later died.",
        " An ambulance was called. He died.",
        "\n\nThe driver remains in hospital with serious injuries.",
        "\n\nYour account has been locked by the attackers until further notice.",
    ]
    texts = [text + stock[at % 4] for at, text in enumerate(TEXTS[:76])]
    model = ProFinder(n_frames=2, settings={"encoder.name": None}).fit(texts)
    assert len(model._trained.featuriser.repeats.boilerplate) == 5
    rows = model.transform(texts, background=True)
    last = rows[rows.trigger_start > [len(TEXTS[int(at)]) for at in rows.doc_id]]
    counts = last.groupby("trigger_text").doc_id.nunique()
    assert counts[["died", "transported", "called", "locked"]].tolist() == [38, 19, 19, 19]
    assert last.doc_id.nunique() == 76


def test_extract_warns_of_another_language(saved, tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in (TEXTS[0], FOREIGN["fr"])))
    with pytest.warns(ProFinderWarning, match=r"^1 of the documents are not in English.*: 2 \(fr\)"):
        job("extract", tmp_path / "out", f"model={saved}", f"data.path={tmp_path / 'in.jsonl'}")


@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_an_example_in_a_duplicate_is_used():
    examples = [(at, "cause", max(UNCLEAN["copies"][at].split(), key=len)) for at in (1, 2, 3, 4, 175)]
    guidance = {"examples": examples}  # Without the duplicate's they would be too few.
    model = ProFinder(n_frames=6, guidance=guidance).fit(UNCLEAN["copies"])
    assert model.guidance_[["used", "held"]].to_numpy().tolist() == [[True, 5]]
