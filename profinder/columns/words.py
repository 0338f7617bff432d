"""A text's tokens and sentences, and which of its words may lead to a cell's value."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, Self

from profinder.features.contextual import Marked
from profinder.store.tables import Partition
from profinder.text.clause import Span
from profinder.text.english.tokens import ZERO_WORDS, Token, overlapping, tokenise


class Words(NamedTuple):
    """These are the `DocumentFeatures` of the same names."""

    tokens: list[Token]
    candidates: list[int]
    sentences: list[range]

    @classmethod
    def of(cls, text: str, parsed: Iterable[Span]) -> Self:
        """`parsed` are the sentences that have clauses. What lies between them is a sentence too."""
        tokens = tokenise(text)
        candidates = [at for at, t in enumerate(tokens) if t.is_content or t.text.lower() in ZERO_WORDS]
        runs = (overlapping(tokens, *span) for span in parsed)
        cuts = sorted({0, len(tokens), *(cut for run in runs for cut in (run.start, run.stop))})
        return cls(tokens, candidates, [range(*pair) for pair in pairwise(cuts) for _ in range(*pair)])

    @property
    def marked(self) -> dict[Span, Span]:
        """Each candidate's span, with its sentence's."""
        tokens, candidates, sentences = self
        return {
            tokens[at][:2]: (tokens[sentences[at][0]].start, tokens[sentences[at][-1]].end)
            for at in candidates
        }


def marked_words(partition: Partition) -> list[Marked]:
    sentences = partition.clauses["document", "whole_start", "whole_end"].rows_by_key("document")
    texts = partition.documents["document", "text"].iter_rows()
    return [(text, Words.of(text, sentences.get(number, ())).marked) for number, text in texts]
