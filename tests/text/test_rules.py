"""Each kind of rule, on parses built by hand."""

import random

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab
from trees import doc

from profinder.text.clusters import clusters
from profinder.text.english.corrections import Corrections
from profinder.text.english.reading import Reading


def shown(*sentences):
    return " ".join(
        f"{c.lemma}({', '.join(f'{a.relation} {a.lemma}' for a in c.arguments)})"
        for c in Reading(doc(*sentences)).clauses()
    )


def entities(parsed):
    """Each argument's head, with its entity's name."""
    reading = Reading(parsed, clusters=clusters(parsed))
    arguments = [argument for clause in reading.clauses() for argument in clause.arguments]
    return {
        parsed.text[slice(*argument.head)]: parsed.text[slice(*reading.entities[argument.entity].name)]
        for argument in arguments
    }


REACH = {
    "a state": ("Miners:miner/NNS/1/nsubj are:be/VBP/1/ROOT dead/JJ/1/acomp", "dead(nsubj miner)"),
    "no arguments": ("Run/VB/0/ROOT", "run()"),
    "a light verb": (
        "Kim/NNP/1/nsubj suffered:suffer/VBD/1/ROOT a/DT/3/det fracture/NN/1/dobj",
        "suffer(nsubj kim, dobj fracture) fracture(dobj kim)",
    ),
    "a noun that takes place": (
        "Kim/NNP/1/nsubj left:leave/VBD/1/ROOT during/IN/1/prep meeting/NN/2/pobj",
        "leave(nsubj kim, prep_during meeting) meeting()",
    ),
    "a modifier": (
        "Oil/NN/1/compound prices:price/NNS/2/nsubj rose:rise/VBD/2/ROOT",
        "rise(nsubj.compound oil, nsubj price)",
    ),
    "a shared object": (
        "Kim/NNP/1/nsubj arrested:arrest/VBD/1/ROOT and/CC/1/cc charged:charge/VBD/1/conj Lee/NNP/3/dobj",
        "arrest(nsubj kim, dobj lee) charge(nsubj kim, dobj lee)",
    ),
    "a promise": (
        "Kim/NNP/1/nsubj promised:promise/VBD/1/ROOT Lee/NNP/1/dobj to/TO/4/aux pay/VB/1/xcomp",
        "promise(nsubj kim, dobj lee) pay(nsubj kim)",
    ),
    "a deadline": (
        "Roofs:roof/NNS/2/nsubjpass were:be/VBD/2/auxpass fixed:fix/VBN/2/ROOT by/IN/2/agent Friday/NNP/3/pobj",
        "fix(dobj roof, prep_by friday)",
    ),
    "a partitive": (
        "Three/CD/3/nsubj of/IN/0/prep miners:miner/NNS/1/pobj died:die/VBD/3/ROOT",
        "die(nsubj miner)",
    ),
    "a headline's passive": (
        "Roofer/NN/1/nsubj arrested:arrest/VBD/1/ROOT in/IN/1/prep Leeds/NNP/2/pobj/GPE",
        "arrest(dobj roofer, prep_in leeds)",
    ),
    "a headline's verb": (
        "Police/NNS/2/compound arrest/NN/2/compound driver/NN/2/ROOT",
        "arrest(nsubj police, dobj driver)",
    ),
    "universal dependencies": (
        "Homes:home/NNS/2/nsubj:pass were:be/VBD/2/aux:pass hit/VBN/2/root by/IN/4/case cars:car/NNS/2/obl:agent",
        "hit(dobj home, nsubj car)",
    ),
}


@pytest.mark.parametrize(("sentence", "expected"), REACH.values(), ids=REACH)
def test_reach(sentence, expected):
    assert shown(sentence) == expected


@pytest.mark.parametrize(("joined", "expected"), [("or", [True, True]), ("and", [True, False])])
def test_negation_reaches_across_or_alone(joined, expected):
    parsed = doc(f"Kim/NNP/3/nsubj did/VBD/3/aux not/RB/3/neg stop/VB/3/ROOT {joined}/CC/3/cc turn/VB/3/conj")
    assert [clause.negated for clause in Reading(parsed).clauses()] == expected


@pytest.mark.parametrize(
    ("governor", "expected"),
    [("fail", "averted"), ("plan", "planned"), ("expect", "possible"), ("manage", "asserted")],
)
def test_a_governor_decides_modality(governor, expected):
    parsed = doc(f"They/PRP/1/nsubj {governor}/VBP/1/ROOT to/TO/3/aux flee/VB/1/xcomp")
    assert [clause.modality for clause in Reading(parsed).clauses()] == ["asserted", expected]


def test_a_pronoun_takes_the_subject_that_agrees_unless_its_clause_forbids():
    first = "A/DT/1/det roofer/NN/2/nsubj climbed:climb/VBD/2/ROOT ladders:ladder/NNS/2/dobj ././2/punct"
    found = entities(doc(first, "He/PRP/1/nsubj dropped:drop/VBD/1/ROOT them/PRP/1/dobj"))
    assert found["He"] == "A roofer"
    assert entities(doc("Kim/NNP/1/nsubj/PERSON hit/VBD/1/ROOT him/PRP/1/dobj"))["him"] == "him"


def test_a_surname_and_an_apposition_lead_to_the_full_name():
    found = entities(
        doc(
            "The/DT/1/det victim/NN/4/nsubj Dana/NNP/3/compound/PERSON Orlick/NNP/1/appos/PERSON fell:fall/VBD/4/ROOT",
            "Orlick/NNP/1/nsubj/PERSON died:die/VBD/1/ROOT",
        )
    )
    assert found == {"victim": "Dana Orlick", "Orlick": "Dana Orlick"}


def test_a_pipelines_own_clusters_take_the_sieves_place():
    parsed = doc(
        "Kim/NNP/1/nsubj/PERSON met:meet/VBD/1/ROOT Lee/NNP/1/dobj/PERSON",
        "He/PRP/1/nsubj fell:fall/VBD/1/ROOT",
    )
    assert entities(parsed)["He"] == "Kim"
    parsed.spans["coref_clusters_1"] = [parsed[2:3], parsed[3:4]]
    assert entities(parsed)["He"] == "Lee"


def test_an_age_goes_to_its_owner():
    reading = Reading(
        doc("The/DT/1/det man/NN/5/nsubj ,/./1/punct 19/CD/1/appos ,/./1/punct fell:fall/VBD/5/ROOT")
    )
    [clause] = reading.clauses()
    assert Corrections(reading).entities[clause.arguments[0].entity].age == 19


@pytest.mark.parametrize("seed", range(4))
def test_any_tree_gives_spans_within_its_text(seed):
    draw = random.Random(seed)
    words = (
        "the a man he his they it not or , of in by to be fell killed 19 three $ feet year old - Ohio June #"
    )
    labels = (
        "nsubj nsubjpass dobj pobj prep conj cc appos compound amod nummod poss xcomp acl relcl attr aux neg"
    )
    for _ in range(300):
        size = draw.randint(1, 9)
        order = draw.sample(range(size), size)
        heads = {word: draw.choice(order[:at] or [word]) for at, word in enumerate(order)}
        texts = draw.choices(words.split(), k=size)
        parsed = Doc(
            Vocab(), words=texts, lemmas=texts, heads=[heads[at] for at in range(size)],
            pos=draw.choices(["NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADP", "NUM", "PRON"], k=size),
            tags=draw.choices(["NN", "NNS", "VBD", "VBN", "VBG", "VBZ", "IN"], k=size),
            deps=["ROOT" if heads[at] == at else draw.choice(labels.split()) for at in range(size)],
        )  # fmt: skip
        clauses = list((reading := Reading(parsed)).clauses())
        for clause in Corrections(reading).clauses(clauses):
            for argument in clause.arguments:
                assert (
                    0
                    <= argument.phrase[0]
                    <= argument.head[0]
                    < argument.head[1]
                    <= argument.phrase[1]
                    <= len(parsed.text)
                )
