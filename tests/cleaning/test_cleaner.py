"""The survey of a corpus, which needs no parse. The texts in other languages are model-written."""

import random
import warnings

import polars as pl
import pytest

from profinder import sample_texts
from profinder.cleaning.cleaner import Exclusions
from profinder.cleaning.language import foreign
from profinder.readers.document import Document
from profinder.readers.tabulation import tabulate
from profinder.settings.model import CleaningSettings

from samples import FOOTER, FOREIGN, STOCK

TEXTS = sample_texts()


def survey(texts, size=20_000, **settings):
    corpus = tabulate((Document(str(at), text) for at, text in enumerate(texts)), size, None)
    with warnings.catch_warnings(record=True, action="always") as caught:
        exclusions = Exclusions.find(corpus, CleaningSettings(**settings))
    return exclusions, [str(warning.message) for warning in caught]


def originals(exclusions):
    return dict(exclusions.marks.drop_nulls("duplicate_of")["document", "duplicate_of"].iter_rows())


def test_a_clean_corpus_is_left_alone():
    exclusions, said = survey(TEXTS)
    assert exclusions.is_empty and not said


@pytest.mark.parametrize("copies", [1, 60])
def test_copies_are_marked_with_their_original_however_they_were_retyped(copies):
    shuffler, retyped = random.Random(copies), []
    for _ in range(copies):
        mistyped = TEXTS[7].replace(" the ", f" t{shuffler.choice('abcdfgh')}e ", 1)
        retyped += [mistyped, f"{TEXTS[40]} (more follows)", TEXTS[90].upper().replace(" ", "\n ")]
    exclusions, [said] = survey([*TEXTS, *retyped])
    assert originals(exclusions) == {
        len(TEXTS) + at: first for at, first in enumerate(["7", "40", "90"] * copies)
    }
    assert said.startswith(f"{3 * copies} of the documents are duplicates") and not exclusions.repeats.keys


FORM = (
    "The covered entity, {name}, reported on {day} that an attack on its servers affected the protected health"
    " information of {count} individuals, of whom {hurt} were children. The information included names, addresses,"
    " dates of birth, diagnoses and other treatment information. The entity {did} the affected individuals and"
    " the media, and in response to the breach it implemented additional administrative and technical safeguards."
)
USUAL = {"name": "Alder Clinic", "day": "May 3", "count": "2,117", "hurt": "forty", "did": "notified"}


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(
    "change",
    [
        {"name": "Birch Clinic"}, {"day": "June 3"}, {"day": "May 4"}, {"count": "2,118"}, {"count": "2.117"},
        {"hurt": "fifty"}, {"count": "forty", "hurt": "2,117"}, {"did": "never notified"},
    ],
    ids=str,
)  # fmt: skip
def test_reports_in_one_wording_are_duplicates_only_if_their_facts_agree(change, case):
    texts = [case(FORM.format(**USUAL | fields)) for fields in ({}, change, change, {})]
    assert originals(survey(texts)[0]) == {2: "1", 3: "0"}


def test_texts_that_differ_only_in_a_stock_sentence_are_not_duplicates():
    endings = [" He later died in hospital.", " He was treated and released."]
    texts = [text + endings[at % 2] for at, text in enumerate([*TEXTS[:61], TEXTS[0]])]
    exclusions, _ = survey(texts)
    assert len(exclusions.repeats.keys) == 2 and not originals(exclusions)


def test_short_texts_that_differ_are_not_duplicates():
    texts = ["He broke his left arm.", "He broke his right arm.", "Fire.", "Flood.", "", " ", "?", "fire"]
    with pytest.warns(match="are empty"):
        assert originals(survey(texts)[0]) == {7: "2"}


@pytest.mark.parametrize("joint", [" ", "\n", "\r\n\r\n", "\n-- \n"])
def test_a_footer_is_boilerplate(joint):
    exclusions, [said] = survey([text + (joint + FOOTER) * (at % 3 == 0) for at, text in enumerate(TEXTS)])
    assert (
        len(exclusions.repeats.boilerplate) == len(exclusions.repeats.keys) == 3
        and exclusions.marks.is_empty()
    )
    assert said.startswith("59 of the documents have repeated sentences, 3 in all")


def test_a_long_footer_does_not_make_short_texts_duplicates():
    texts = list(dict.fromkeys(text.split(". ")[0] for text in TEXTS))
    exclusions, _ = survey([f"{text}.\n\n{FOOTER} {TEXTS[0]} {TEXTS[1]}" for text in texts[2:]])
    assert len(originals(exclusions)) < 5


def test_a_common_fact_is_repeated_but_is_no_boilerplate():
    exclusions, _ = survey([text + " Nobody was hurt." * (at % 5 == 0) for at, text in enumerate(TEXTS)])
    assert exclusions.repeats.keys == {"nobody was hurt"} and not exclusions.repeats.boilerplate


def test_stock_answers_are_left_out_whole():
    exclusions, said = survey([*TEXTS, *STOCK * 40], duplicates=False)
    assert exclusions.marks["document"].to_list() == list(range(len(TEXTS), len(TEXTS) + 120))
    assert [message[:50] for message in said] == ["120 of the documents have repeated sentences, 3 in"]


def test_a_corpus_of_nothing_but_formulas_keeps_them():
    shuffler, pool = random.Random(0), [sentence for text in TEXTS[:6] for sentence in text.split(". ")]
    assert not survey([". ".join(shuffler.sample(pool, 4)) for _ in range(300)])[0].repeats.keys
    exclusions, _ = survey(["A bomb exploded."] * 50)
    assert len(exclusions.marks) == 49 and not exclusions.repeats.keys


def test_languages_are_told_and_terse_english_is_not_mistaken():
    terse = [
        "PT C/O SOB X2 DAYS, DENIES CHEST PAIN, HX COPD", "Gunmen kidnapped Pedro Gonzalez Ramirez.", "ok",
        "Shr 12 cts vs 9 cts Net 1,200,000 vs 900,000 Revs 14.1 mln vs 12.9 mln Avg shrs 10.0 mln",
        "Fatal gemcitabine-induced pulmonary toxicity", "ACFT LNDD GEAR UP RWY 27L, MINOR DMG, NO INJ RPTD",
    ]  # fmt: skip
    assert foreign(pl.Series([*FOREIGN.values(), *terse])) == [*FOREIGN, *[None] * len(terse)]


def test_a_corpus_that_is_all_foreign_is_warned_of_and_kept():
    exclusions, [said] = survey(FOREIGN.values())
    assert exclusions.is_empty and "which ProFinder needs" in said


def test_each_kind_has_its_own_setting():
    texts = [*(f"{text} {FOOTER}" for text in TEXTS[:30]), TEXTS[40], TEXTS[40], *FOREIGN.values()]
    assert len(survey(texts)[1]) == 3
    for name in ("duplicates", "repeated_sentences", "other_languages"):
        said = survey(texts, **{name: False})[1]
        assert len(said) == 2 and not any(name + "=" in message for message in said)
