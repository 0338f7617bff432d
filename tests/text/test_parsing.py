import textwrap
import unicodedata

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from profinder import ProFinderError, sample_texts
from profinder.settings.model import ClauseSettings
from profinder.store.cache import Cache
from profinder.text import parsing
from profinder.text.normalise import MAX_PIECE, normalise
from profinder.text.parser import load_pipeline
from profinder.text.tabulation import clauses_of

from samples import TEXTS, parse


def parsed(*texts, **options):
    found = list(clauses_of(parse(*texts, **options)))
    return [[clause for clause, source in found if source == text] for text in texts]


def content(clauses):
    return [
        (c.lemma, c.form, [argument._replace(head=None, phrase=None) for argument in c.arguments])
        for c in clauses
    ]


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.text(st.sampled_from(list("aB \n\r\t\u0130\u00df\u0301\u00ad\ufb01\u2019\U0001f600\u00a8."))))
def test_every_clean_character_maps_into_the_original_in_order(text):
    clean = normalise(text)
    joined = " ".join(clean.pieces)
    assert len(clean.starts) == len(clean.ends) == len(joined) + bool(joined)
    assert clean.starts == sorted(clean.starts)
    for at, character in enumerate(joined):
        if character in "aB":
            assert text[clean.starts[at]].lower() == character.lower()


@pytest.mark.parametrize(
    "variant",
    [
        lambda text: "\r\n".join(textwrap.wrap(text, 22)),
        lambda text: "  " + text.replace(" ", "\u00a0 ") + "\0\0",
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("\u2019", "'"),
    ],
)
def test_layout_and_typography_change_no_clause(variant):
    assert list(map(content, parsed(*map(variant, TEXTS)))) == list(map(content, parsed(*TEXTS)))


def test_capitals_give_the_clauses_of_lower_case():
    assert parsed(*(text.upper() for text in TEXTS)) == parsed(*(text.lower() for text in TEXTS))


def test_offsets_survive_a_letter_that_grows_in_lower_case():
    text = "IN \u0130ZM\u0130R, FIREFIGHTERS RESCUED\n   TWO RESIDENTS."
    [clause] = parsed(text)[0]
    assert text[slice(*clause.trigger)] == "RESCUED"
    assert text[slice(*clause.arguments[-1].phrase)] == "TWO RESIDENTS"


def test_a_text_over_spacys_limit_is_parsed_in_pieces():
    text = f"{'-' * 9000} " * 115 + TEXTS[0]
    assert len(text) > spacy.blank("en").max_length
    assert max(map(len, normalise(text).pieces)) <= MAX_PIECE
    assert "destroyed" in [text[slice(*clause.trigger)] for clause in parsed(text)[0]]


def test_the_cache_is_used_and_a_damaged_entry_is_replaced(monkeypatch):
    text = "Crews repaired the bridge."
    first = parsed(text)
    with monkeypatch.context() as patch:
        patch.setattr(parsing, "parse", None)
        assert parsed(text) == first
    parsing.Parser(ClauseSettings()).cache.path(text).write_bytes(b"damaged")
    assert parsed(text) == first
    assert text not in Cache("clauses", parsing.rules_digest(), "another pipeline")


def test_workers_give_the_clauses_of_one_process(monkeypatch, tmp_path):
    texts = sample_texts()[:20]
    alone = parsed(*texts, n_jobs=1)
    monkeypatch.setenv("PROFINDER_CACHE", str(tmp_path))
    for name in ("_TASK", "_WORTH_A_WORKER"):
        monkeypatch.setattr(parsing, name, 2000)
    assert parsed(*texts, n_jobs=2) == alone


def test_a_missing_pipeline_is_met_with_the_command():
    with pytest.raises(ProFinderError, match="python -m spacy download en_core_web_xx"):
        parse("Rain fell.", pipeline="en_core_web_xx")


def test_the_tuned_pipeline_annotates_as_spacys_own_does():
    def annotations(nlp):
        texts = [*sample_texts()[:40], "I can't  go,\nand it's gonna be hers; let's see who'd've come.", ""]
        return [
            (
                token.text,
                token.norm_,
                token.tag_,
                token.pos_,
                str(token.morph),
                token.lemma_,
                token.dep_,
                token.head.i,
                token.ent_type_,
            )
            for doc in nlp.pipe(texts)
            for token in doc
        ]

    assert annotations(load_pipeline("en_core_web_md")) == annotations(spacy.load("en_core_web_md"))
