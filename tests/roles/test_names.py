"""The texts are model-written."""

import pytest

from profinder.text.english import names


@pytest.mark.parametrize(
    ("text", "head", "phrase", "whole"),
    [
        ("It sued Bank of New Avalon Co last year.", "Avalon", "New Avalon", "Bank of New Avalon Co"),
        (
            "The agency fined Norvane España, S.A.U. for it.",
            "España",
            "Norvane España",
            "Norvane España, S.A.U.",
        ),
        ("The agency fined Telmark EUR 1,000.", "Telmark", "Telmark", "Telmark"),
        ("Quillon (Pacific) Ltd raised its stake.", "Ltd", "Ltd", "Quillon (Pacific) Ltd"),
        ("Norvane Inc and Telmark Corp agreed.", "Corp", "Telmark Corp", "Telmark Corp"),
        ("It backed the purchase of Telmark by Norvane Corp.", "Corp", "Norvane Corp", "Norvane Corp"),
        ("The Norvane board met.", "Norvane", "Norvane", "Norvane"),
        (
            "It fined the courier Quillon Express.",
            "Express",
            "the courier Quillon Express",
            "Quillon Express",
        ),
        ("She owns a 2011 ford Focus.", "Focus", "a 2011 ford Focus", "2011 ford Focus"),
        ("KLM Airlines <KLM.A> agreed.", "Airlines", "KLM Airlines", "KLM Airlines"),
    ],
)
def test_a_name_is_whole_and_no_more(text, head, phrase, whole):
    spans = ((start := text.index(part), start + len(part)) for part in (head, phrase))
    assert text[slice(*names.whole_name(names.without_brackets(text), *spans))] == whole


def test_a_place_has_its_region_and_not_the_next_in_a_list():
    for text, whole in {
        "in Nome, AK today": "Nome, AK",
        "in Nome, Alaska today": "Nome, Alaska",
        "in Nome, Juneau and Kenai": "Nome",
    }.items():
        assert text[3 : names.with_region(text, 7, [(9, 15)])] == whole


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It bought Vogt and Hale Inc.", ["Vogt and Hale Inc"]),
        ("It sued Norvane Corp and Hale Inc.", ["Norvane Corp", "Hale Inc"]),
        ("It sued Norvane and Hale Inc, but Hale won.", ["Norvane", "Hale Inc", "Hale"]),
        ("It sued Norvane <Nrv> and <Hale Inc>.", ["Norvane", "Nrv", "Hale Inc"]),
    ],
)
def test_and_joins_only_the_halves_of_one_firms_name(text, found):
    assert [text[start:end] for start, end in names.names_in(text)] == found
