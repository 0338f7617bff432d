import pytest

from profinder import ProFinder, sample_texts
from profinder.features.kinds import Kinds

from samples import parse

NEW = [
    "Firefighters put out the blaze, and rescued a family from the smoke.",
    "Voters went to the polls, and the candidate won the election.",
    "Shareholders approved the takeover offer for the company.",
    "The jury convicted the defendant, and the judge sentenced him.",
    "The storm flooded roads, and winds cut power.",
]


@pytest.fixture(scope="module")
def sample():
    return parse(*sample_texts())


@pytest.mark.parametrize("seed", range(3))
def test_the_data_gives_the_sample_five_kinds(sample, seed):
    kinds = Kinds.fit(sample, None, seed)
    assert len(kinds) == len(set(kinds.of(NEW))) == 5
    assert kinds.are_scenarios


def test_a_number_of_kinds_can_be_given(sample):
    assert len(Kinds.fit(sample, 3, 0)) == 3


def test_a_jumble_has_no_scenarios():
    sentences = [text.split(". ") for text in sample_texts()]
    texts = [
        ". ".join(sentences[(at * 7 + step * step * 13) % 175][step % 3] for step in range(6))
        for at in range(175)
    ]
    assert not Kinds.fit(parse(*texts), 5, 0).are_scenarios


def test_new_texts_get_a_kind_which_a_saved_model_keeps(fitted, saved):
    kinds = fitted.kinds().set_index("kind")
    found = fitted.predict([*NEW, ""])
    assert sorted(found[:5]) == list(kinds.index)
    assert "firefighters" in kinds.words[found[0]]
    assert kinds.share.sum() == pytest.approx(1, abs=1e-3)
    assert ProFinder.load(saved).predict([*NEW, ""]) == found
