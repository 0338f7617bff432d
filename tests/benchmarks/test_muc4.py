import math

import pytest

from experiments.benchmarks.datasets import muc4
from experiments.benchmarks.muc4_mapping import RULES, Candidates, Choice
from experiments.benchmarks.muc4_scorer import mention_heads, score_guesses
from experiments.benchmarks.relevance import paper_relevance
from profinder import sample_texts

from samples import json_lines, parse, train


def entity(doc_id, *mentions, role="victim", optional=False, kind="attack"):
    return muc4.Entity(doc_id, role, frozenset(mentions), optional, frozenset([kind]))


def template(doc_id, kind="ARSON", number="1", **fields):
    values = {0: doc_id, 1: number, 4: kind} | {int(name[1:]): value for name, value in fields.items()}
    return "".join(f"{f'{n}.':<4}{'FIELD: NAME':<32}{values.get(n, '-')}\n" for n in range(25)) + "\n"


def write(folder, name, content):
    path = folder / "muc34" / "TASK" / "CORPORA" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)


def test_keys_are_pooled_into_entities(tmp_path):
    more = "\n; a comment\n" + " " * 36
    keys = (
        template(
            "DEV-MUC3-0001 (SITE)",
            "BOMBING / ATTACK",
            f18='"KIM"',
            f19=f'"MAYOR": "KIM"{more}? "GUARD" / "-"',
        )
        + template("DEV-MUC3-0001", number="2 (OPTIONAL)", f19='"MAYOR" / "OFFICIAL"', f6=r'"\"BIG\" BOMB"')
        + template("DEV-MUC3-0002", "ROBBERY", f9='"THIEVES"')
    )
    write(tmp_path, "dev/key-dev-0001.muc4", keys)
    found = {
        (e.role, *sorted(e.mentions), e.optional, *sorted(e.template_types))
        for e in muc4.read_keys(tmp_path / "muc34", "train")
    }
    assert found == {
        ("victim", "KIM", "MAYOR", "OFFICIAL", False, "arson", "bombing"),
        ("victim", "GUARD", True, "bombing"),
        ("instrument", '"BIG" BOMB', True, "arson"),
    }


@pytest.mark.parametrize(
    ("mention", "heads"),
    [
        ("MEMBERS OF THE COUNCIL", {"members", "council"}),
        ("THE MAYOR'S", {"mayor"}),
        ("KIM, A CLERK", {"kim", "clerk"}),
        ("M-16", {"16"}),
    ],
)
def test_mention_heads(mention, heads):
    assert mention_heads(mention) == heads


def test_counting():
    """Two guesses hit one entity, one hits an optional entity, and two hit nothing."""
    gold = [
        entity("a", "MAYOR", "KIM"),
        entity("a", "GUARD", optional=True),
        entity("b", "CLERK"),
        entity("b", "BUS", role="target"),
    ]
    guesses = {role: set() for role in muc4.ROLES}
    guesses["victim"] = {("a", "mayor"), ("a", "kim"), ("a", "guard"), ("a", "clerk"), ("c", "kim")}
    overall, by_role = score_guesses(guesses, gold)
    assert overall == pytest.approx((50, 100 / 3, 40))
    assert by_role["victim"] == (50, 50, 50)


def test_mappings_and_thresholds():
    gold = [
        entity("a", "X"),
        entity("b", "X"),
        entity("c", "Y", kind="bombing"),
        entity("d", "Z", kind="arson"),
        entity("e", "W"),
    ]
    options = Candidates(
        {
            "attacks": {("a", "x"): 0.9, ("b", "x"): 0.8, ("f", "x"): 0.1},
            "bombings": {("c", "y"): 0.5},
            "noisy": {("d", "z"): 0.5, **{(f"g{i}", "z"): 0.5 for i in range(9)}},
            "more attacks": {("e", "w"): 0.5},
        }
    ).options()
    assert RULES["one_to_one"](options, gold) == [Choice("attacks", 0.8)]
    assert [choice.slot for choice in RULES["per_template"](options, gold)] == ["attacks", "bombings"]
    assert [choice.slot for choice in RULES["four_to_one"](options, gold)] == [
        "attacks",
        "bombings",
        "more attacks",
    ]
    assert len(Candidates({"s": {(str(i), "x"): i for i in range(500)}}).options()) == 10


def test_equations_3_and_4(fitted):
    trained = fitted._trained
    found = paper_relevance(trained, parse("Voters elected a mayor, who won.")).drop_nulls()
    table, ids = trained.log_probabilities("event_head"), trained.featuriser.ids["event_head"]

    def p_f(frame, word):
        events = [e for e, name in enumerate(trained.ids.events) if name.startswith(f"{frame}.")]
        return sum(math.exp(table[ids[word], e]) for e in events) / len(events)

    words, frames = ("elect", "win"), trained.ids.frames
    wanted = {
        frame: sum(p_f(frame, word) for word in words) / 2
        for frame in frames
        if any(p_f(frame, word) / sum(p_f(other, word) for other in frames) > 0.2 for word in words)
    }
    assert 0 < len(wanted) < len(frames)
    assert dict(found.select("frame", "relevance").iter_rows()) == pytest.approx(wanted, rel=1e-4)


@pytest.fixture
def toy_muc(tmp_path, monkeypatch):
    """The sample corpus in NIST's format, where firefighters are the perpetrators."""
    texts = [text.upper() for text in sample_texts()]
    splits = [
        ("dev/dev-muc3-0001-0100", "dev/key-dev-0001.muc4", "DEV-MUC3", texts[:115]),
        ("tst1/tst1-muc3", "tst1/key-tst1.v7", "TST1-MUC3", texts[115:145]),
        ("tst3/tst3-muc4", "tst3/key-tst3.v2", "TST3-MUC4", texts[145:]),
    ]
    for stories, keys, prefix, split_documents in splits:
        ids = {f"{prefix}-{i:04}": text for i, text in enumerate(split_documents)}
        write(
            tmp_path,
            stories,
            "".join(f"{i}\n\n   ALDMERE, 3 JAN 90 -- [TEXT] {t}\n\n" for i, t in ids.items()),
        )
        write(
            tmp_path,
            keys,
            "".join(template(i, f9='"FIREFIGHTERS"') for i, t in ids.items() if "FIREFIGHTERS" in t),
        )
    monkeypatch.setenv("PROFINDER_DATA", str(tmp_path))
    return tmp_path


def test_altering_the_test_keys_changes_no_prediction(toy_muc):
    before = train(toy_muc / "before", "+experiment=muc4", "model.n_frames=5")
    write(toy_muc, "tst3/key-tst3.v2", template("TST3-MUC4-0001", f12='"ROOF"'))
    after = train(toy_muc / "after", "+experiment=muc4", "model.n_frames=5")
    predictions = json_lines(toy_muc / "before" / "predictions.jsonl")
    assert predictions == json_lines(toy_muc / "after" / "predictions.jsonl")
    assert {"role": "perpetrator", "head": "firefighters"}.items() <= next(
        p for p in predictions if p["head"] == "firefighters"
    ).items()
    assert before["test"]["f1"] > 30
    assert after["test"]["f1"] == 0
    assert before["dev"] == after["dev"]


@pytest.mark.parametrize(
    "overrides",
    [
        ["+experiment=muc4_paper", "learning.cycles=1"],
        ["+experiment=muc4", "baseline=clustering", "baseline.min_count=2"],
        ["+experiment=muc4", "baseline=caseframes"],
        ["+experiment=muc4", "learning.first_iterations=0", "learning.cycles=0"],
        ["+experiment=muc4", "model.n_frames=5", "evaluation.labelled_documents=50"],
    ],
    ids=" ".join,
)
def test_the_other_systems_find_the_role_too(toy_muc, overrides):
    assert train(toy_muc / "run", *overrides)["train"]["roles"]["perpetrator"]["f1"] > 15
