from collections import Counter

import numpy as np
import pytest

from experiments.semframe import comparison, verb_lists
from experiments.semframe.scoring import Matcher, Matches, b_cubed, shuffled
from experiments.semframe.verb_lists import VerbList
from profinder.framenet.release import FrameEntry
from profinder.semframe import wordnet
from profinder.store.datasets import locate

from lexicons import write_verb_lists, write_wordnet


def listed(name, verbs):
    return VerbList(name, frozenset(verbs.split()))


# The paper's three worked examples: a class of SemFrame's, and a frame.
ADORNING = (
    listed("ornamentation", "adorn caparison decorate embellish embroider garland garnish gild grace hang incrust ornament"),
    listed("Adorning", "adorn blanket cloak coat cover deck decorate dot encircle envelop festoon fill film line pave stud wreathe"),
)  # fmt: skip
APPLY_HEAT = (
    listed("boiling", "boil coddle jug parboil poach seethe simmer"),
    listed("Apply_heat", "bake blanch boil braise broil brown char coddle cook fry grill microwave parboil poach roast saute scald simmer steam steep stew toast"),
)  # fmt: skip
ABUNDANCE = listed("flow", "pour teem stream pullulate"), listed("Abundance", "crawl swarm teem throng")


@pytest.fixture(scope="module", params=["tiny", "real"])
def matcher(request, tmp_path_factory):
    """The tiny one knows only what the paper cites."""
    if request.param == "real":
        request.getfixturevalue("real_data")
        return Matcher(
            wordnet.read_wordnet(locate(wordnet.SOURCE)), verb_lists.read_catvar(locate(verb_lists.CATVAR))
        )
    verbs = {
        "a": ("decorate adorn grace ornament embellish beautify", "", []),
        "b": ("pour swarm stream teem pullulate", "", []),
    }
    lexicon = wordnet.read_wordnet(write_wordnet(tmp_path_factory.mktemp("tiny") / "wordnet", verbs, {}))
    return Matcher(lexicon, {"adorn": {"adorn"}, "ornamentation": {"ornament", "ornamentation"}})


def criteria(matcher, pair):
    matches = matcher.match([pair[0]], [pair[1]])
    return {name for name in Matches._fields[:4] if getattr(matches, name).item()}


def test_adorning_has_minimal_overlap_and_a_related_name(matcher):
    assert criteria(matcher, ADORNING) - {"majority_related"} == {"compared", "named_overlap"}
    assert "named_overlap" not in criteria(matcher, (ADORNING[0]._replace(name="theorem"), ADORNING[1]))
    assert not criteria(
        matcher, (listed("ornamentation", "adorn jug hiccup"), ADORNING[1])
    )  # One verb is too few.


def test_apply_heat_is_a_majority_match(matcher):
    assert {"compared", "majority_match"} <= criteria(matcher, APPLY_HEAT)


def test_abundance_is_majority_related_and_no_more(matcher):
    assert criteria(matcher, ABUNDANCE) == {"compared", "majority_related"}
    assert matcher.match([ABUNDANCE[0]], [ABUNDANCE[1]]).precision.item() == 1


@pytest.mark.parametrize(("loose", "precision"), [(False, 3 / 5), (True, 4 / 5)])
def test_relatedness_goes_one_step_further_within_the_class(tmp_path, loose, precision):
    verbs = {"1": ("a b", "", []), "2": ("b c", "", []), "3": ("c d", "", []), "4": ("e", "", ["@ 1"])}
    matcher = Matcher(wordnet.read_wordnet(write_wordnet(tmp_path / "wordnet", verbs, {})), {}, loose=loose)
    assert matcher.match([listed("x", "a b c d e")], [listed("y", "a")]).precision.item() == pytest.approx(
        precision
    )


def test_the_threshold_trades_recall_for_precision():
    yes, no = np.ones((2, 2), bool), np.zeros((2, 2), bool)
    matches = Matches(
        np.array([[True, True], [True, False]]), no, yes, no, np.array([[0.9, 0.2], [0.7, 1.0]])
    )
    assert matches.at(0.2) == pytest.approx({"threshold": 0.2, "recall": 100, "precision": 60, "f1": 75})
    assert matches.at(0.5) == pytest.approx(
        {"threshold": 0.5, "recall": 50, "precision": 80, "f1": 8000 / 130}
    )


@pytest.mark.parametrize(
    ("classes", "recall", "precision"),
    [(["a b", "b c"], 100, 100), (["a b c"], 100 * (1 + 5 / 6 + 1) / 3, 100 * (2 / 3 + 1 + 2 / 3) / 3), (["a b", "a b", "b c", "b c"], 100, 50)],
)  # fmt: skip
def test_b_cubed_punishes_both_lumping_and_repeating(classes, recall, precision):
    scores = b_cubed(
        [listed("", verbs + " other") for verbs in classes],
        [listed("", "a b"), listed("", "b c")],
        {"a", "b", "c"},
    )
    assert (scores["recall"], scores["precision"]) == pytest.approx((recall, precision))


def test_the_control_keeps_names_sizes_and_each_verbs_number_of_classes():
    classes = [*ADORNING, *APPLY_HEAT, *ABUNDANCE]
    control = shuffled(classes, 0)
    assert [(group.name, len(group.verbs)) for group in control] == [
        (group.name, len(group.verbs)) for group in classes
    ]
    assert Counter(v for group in control for v in group.verbs) == Counter(
        v for group in classes for v in group.verbs
    )
    assert len(control[3].verbs & classes[3].verbs) < 15
    assert control == shuffled(classes, 0) != shuffled(classes, 1)


def test_the_other_systems_and_the_halves(tmp_path):
    write_verb_lists(tmp_path)
    assert verb_lists.read_levin(tmp_path / "levin_verbs.txt") == [
        listed("keep", "hoard save store"),
        listed("negative judgement", "convict rescue free"),
    ]
    assert verb_lists.read_verbnet(tmp_path / "verbnet3") == [("keep", {"store", "save", "hoard", "lay by"})]
    trees = comparison.trees(wordnet.read_wordnet(write_wordnet(tmp_path / "wordnet")))
    assert (len(trees), listed("help aid", "help aid rescue save free ransom") in trees) == (6, True)
    frames = [
        FrameEntry(2, "A", (), ("run.v", "run.n")),
        FrameEntry(3, "B", (), ("run.v", "jog.v")),
        FrameEntry(4, "C", (), ("jog.v",)),
    ]
    assert comparison.halves(frames, {"run"}) == {
        "dev": [listed("A", "run")],
        "test": [listed("B", "run jog")],
    }
