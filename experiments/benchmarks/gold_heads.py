"""Turns annotated spans into gold head lemmas, with one fixed parser whatever the system's own is."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence

from joblib import Parallel, delayed, parallel_config
from spacy.tokens import Span, Token

from experiments.benchmarks.datasets.annotated import Annotated
from experiments.benchmarks.slot_matching import Fill, GoldSlot
from profinder.progress import progress
from profinder.store.cache import Cache
from profinder.text.english.narrow.entity_types import lemma
from profinder.text.normalise import normalise
from profinder.text.parser import parse, pipeline_identity

PIPELINE = "en_core_web_md"

HeadRule = Callable[[Span], list[Token]]

_HEAD_TAGS = ("NOUN", "PROPN", "NUM")
_TASK = 50


def syntactic_head(span: Span) -> list[Token]:
    """CASIE's rule: the span's head, where that is a noun, a name or a number."""
    return [span.root] if span.root.pos_ in _HEAD_TAGS else []


def maximal_noun_phrase_heads(span: Span) -> list[Token]:
    """TAC's rule: the head of each noun phrase that lies in no larger one within the span."""
    nouns = [word for word in span if word.pos_ in _HEAD_TAGS]
    return [noun for noun in nouns if not any(above in nouns for above in noun.ancestors)]


def gold_fills(documents: Sequence[Annotated], rule: HeadRule, n_jobs: int) -> dict[GoldSlot, set[Fill]]:
    content = [(item.document.id, item.document.text, item.annotations) for item in documents]

    def parsed() -> bytes:
        tasks = [delayed(_heads)(documents[at : at + _TASK], rule) for at in range(0, len(documents), _TASK)]
        rows = []
        with (
            progress("Finding gold heads", len(tasks)) as advance,
            parallel_config("loky", inner_max_num_threads=1),
        ):
            for found in Parallel(n_jobs if len(tasks) > 2 else 1, return_as="generator")(tasks):
                rows += found
                advance(1)
        return json.dumps(rows).encode()

    cached = Cache("gold", pipeline_identity(PIPELINE), rule.__name__).get(repr(content), parsed)
    gold = defaultdict(set)
    for category, role, doc_id, head in json.loads(cached):
        gold[category, role].add((doc_id, head))
    return dict(gold)


def _heads(documents: Sequence[Annotated], rule: HeadRule) -> list[tuple[str, str, str, str]]:
    cleaned = [normalise(item.document.text) for item in documents]
    rows = []
    for item, clean, doc in zip(documents, cleaned, parse(cleaned, PIPELINE), strict=True):
        last = doc[-1].idx + len(doc[-1]) if len(doc) else 0
        for category, role, *offsets in item.annotations:
            start, end = (min(bisect_left(clean.starts, offset), last) for offset in offsets)
            if start < end and (span := doc.char_span(start, end, alignment_mode="expand")):
                rows += [(category, role, item.document.id, lemma(head)) for head in rule(span)]
    return rows
