"""Gives ordinary case to a text that was in capitals, as names are found by their case."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from profinder.text.english.lexicon import is_known
from profinder.text.english.stop_words import STOP_WORDS

if TYPE_CHECKING:
    from spacy.language import Language

# The chance of being a name that a word needs. The tagger seldom believes in a name that has no capital.
_KNOWN_WORD, _OTHER_WORD = 0.1, 0.01
_SENTENCE_START = re.compile(r"(?:^|(?<![. ]\w)[.!?][\"')]? )[\"'(]?(\w)|\b(i)\b(?![.)])")
_ACRONYM = re.compile(r"[^aeiouy]+|.{1,2}|(?:\w\.)+\w?")


def recased(pieces: Sequence[str], nlp: "Language") -> Iterator[str]:
    """Lower-case texts, each as long as it was, with capitals for its sentences and its likely names."""
    if not pieces or not {"tok2vec", "tagger"} <= set(nlp.pipe_names):
        yield from pieces
        return
    encoder: Any = nlp.get_pipe("tok2vec")
    tagger: Any = nlp.get_pipe("tagger")
    docs = list(encoder.pipe(map(nlp.make_doc, pieces), batch_size=32))
    is_name = np.char.startswith(tagger.labels, "NNP")
    for piece, doc, scores in zip(pieces, docs, tagger.model.predict(docs), strict=True):
        odds, letters = np.exp(scores - scores.max(1, keepdims=True)), list(piece)
        raised = [found.end() - 1 for found in _SENTENCE_START.finditer(piece)]
        for word, chance in zip(doc, odds @ is_name / odds.sum(1), strict=True):
            is_common = is_known(word.text) or word.text in STOP_WORDS
            if word.text[0].isalpha() and chance > (_KNOWN_WORD if is_common else _OTHER_WORD):
                is_acronym = not is_common and _ACRONYM.fullmatch(word.text)
                raised += range(word.idx, word.idx + (len(word) if is_acronym else 1))
        for at in raised:
            letters[at] = upper if len(upper := letters[at].upper()) == 1 else letters[at]
        yield "".join(letters)
