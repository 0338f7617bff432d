"""The narrow rules, which models of format 1 were trained on."""

import pytest
from trees import doc

from profinder.text.english.narrow.rules import find_clauses


def clauses(sentence):
    parsed = doc(sentence)
    return parsed.text, find_clauses(parsed)


CASES = {
    "passive": (
        "Homes:home/NNS/2/nsubjpass were/VBD/2/auxpass hit/VBN/2/ROOT by/IN/2/agent hail/NN/3/pobj in/IN/2/prep May/NNP/5/pobj",
        "hit(dobj home, nsubj hail, prep_in may)",
    ),
    "universal dependencies": (
        "Homes:home/NNS/2/nsubj:pass were/VBD/2/aux:pass hit/VBN/2/root by/IN/4/case hail/NN/2/obl:agent in/IN/6/case May/NNP/2/obl",
        "hit(dobj home, nsubj hail, prep_in may)",
    ),
    "conjoined verbs and nouns, and a particle": (
        "Crews:crew/NNS/1/nsubj came/VBD/1/ROOT and/CC/1/cc shut/VBD/1/conj down/RP/3/prt roads/NNS/3/dobj and/CC/5/cc schools/NNS/5/conj",
        "came(nsubj crew) shut_down(nsubj crew, dobj roads, dobj schools)",
    ),
    "a shared passive": (
        "He/PRP/2/nsubjpass was/VBD/2/auxpass tried/VBN/2/ROOT and/CC/2/cc jailed/VBN/2/conj",
        "tried(dobj he) jailed(dobj he)",
    ),
    "subject control": (
        "Thieves/NNS/1/nsubj tried/VBD/1/ROOT to/TO/3/aux flee/VB/1/xcomp",
        "tried(nsubj thieves) flee(nsubj thieves)",
    ),
    "object control": (
        "Police/NNS/1/nsubj forced/VBD/1/ROOT drivers/NNS/1/dobj to/TO/4/aux stop/VB/1/xcomp",
        "forced(nsubj police, dobj drivers) stop(nsubj drivers)",
    ),
    "relative clause": (
        "voters/NNS/0/ROOT who/WP/2/nsubj queued/VBD/0/relcl",
        "queued(nsubj voters)",
    ),
    "participle": (
        "homes/NNS/0/ROOT flooded/VBN/0/acl by/IN/1/agent rain/NN/2/pobj",
        "flooded(dobj homes, nsubj rain)",
    ),
    "event noun": (
        "firm/NN/3/poss 's/POS/0/case cash/NN/3/compound purchase/NN/3/ROOT of/IN/3/prep shares/NNS/4/pobj",
        "purchase(poss firm, compound cash, prep_of shares)",
    ),
    "linked mentions": (
        "Dozens:dozen/NNS/4/nsubj of/IN/0/prep NATO/NNP/3/compound soldiers:soldier/NNS/1/pobj met/VBD/4/ROOT Kim/NNP/4/dobj ,/,/5/punct mayor/NN/5/appos",
        "met(nsubj dozen, nsubj nato modifier, nsubj soldier partitive, dobj kim, dobj mayor apposition)",
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_arguments(case):
    sentence, wanted = CASES[case]
    found = [
        f"{clause.lemma}({', '.join(f'{a.relation} {a.lemma} {a.link}'.strip() for a in clause.arguments)})"
        for clause in clauses(sentence)[1]
    ]
    assert " ".join(found) == wanted


def test_a_phrase_is_whole_but_for_its_conjuncts_and_relative_clause():
    text, (clause, _) = clauses(
        "Wind/NN/1/nsubj tore/VBD/1/ROOT the/DT/4/det old/JJ/4/amod roof/NN/1/dobj of/IN/4/prep tin/NN/5/pobj"
        " and/CC/4/cc a/DT/9/det sign/NN/4/conj that/WDT/11/nsubj fell/VBD/9/relcl"
    )
    assert [text[slice(*a.phrase)] for a in clause.arguments] == ["Wind", "the old roof of tin", "a sign"]
    assert (clause.arguments[1].modifiers, clause.arguments[1].entity_type) == (("old",), "object")


@pytest.mark.parametrize(
    ("sentence", "negated"),
    [
        ("Gas/NN/3/nsubj did/VBD/3/aux not/RB/3/neg leak/VB/3/ROOT", True),
        ("No/DT/1/det gas/NN/2/nsubj leaked/VBD/2/ROOT", True),
        ("Nobody/PRP/1/nsubj died/VBD/1/ROOT", True),
        ("The/DT/1/det gas/NN/2/nsubj leaked/VBD/2/ROOT", False),
    ],
)
def test_negation(sentence, negated):
    assert clauses(sentence)[1][0].negated is negated
