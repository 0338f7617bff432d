import random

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
    assert len(kinds) == len(set(kinds.of(NEW)[0])) == 5
    assert kinds.are_scenarios


def test_kinds_go_by_what_happened_and_are_named_by_it():
    happened = ["A laptop was stolen from a parked car.", "A ransomware attack locked the servers."]
    responses = [
        "The clinic notified patients, retrained staff, revised policies and offered credit monitoring.",
        "The hospital informed regulators, hired consultants, updated procedures and opened a call centre.",
    ]
    texts = [f"{happened[at % 2]} {'It was so. ' * 40} {responses[at // 2 % 2]}" for at in range(40)]
    kinds = Kinds.fit(parse(*texts), 2, 0)
    names = [kinds.names[at] for at in kinds.of(texts[:4])[0]]
    assert names[:2] == names[2:]
    assert names[1] == "ransomware attack" and "laptop" in names[0]


def test_a_number_of_kinds_can_be_given(sample):
    assert len(Kinds.fit(sample, 3, 0)) == 3


def test_a_jumble_has_no_scenarios():
    sentences = [sentence for text in sample_texts() for sentence in text.split(". ")]
    random.Random(0).shuffle(sentences)
    texts = [". ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5)]
    assert not Kinds.fit(parse(*texts), 5, 0).are_scenarios


@pytest.mark.filterwarnings("ignore:1 of the documents")
def test_new_texts_get_a_kind_which_a_saved_model_keeps(fitted, saved):
    kinds = fitted.kinds().set_index("kind")
    found = fitted.predict([*NEW, ""])
    assert sorted(found[:5]) == list(kinds.index)
    assert "firefighters" in kinds.words[found[0]]
    assert kinds.share.sum() == pytest.approx(1, abs=1e-3)
    assert ProFinder.load(saved).predict([*NEW, ""]) == found
