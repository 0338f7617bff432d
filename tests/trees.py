"""Parses built by hand, so that a rule's test needs no trained pipeline."""

from spacy.tokens import Doc
from spacy.vocab import Vocab

_POS = {
    "V": "VERB", "MD": "AUX", "NNP": "PROPN", "N": "NOUN", "PRP": "PRON", "W": "PRON", "CD": "NUM", "I": "ADP",
    "J": "ADJ", "D": "DET", "RB": "ADV", ".": "PUNCT",
}  # fmt: skip


def doc(*sentences):
    """A word is `text/tag/head/label`, then `/ENTITY` if it is named, with any other lemma after a colon.

    Heads count from the start of their own sentence.
    """
    rows = []
    for sentence in sentences:
        first = len(rows)
        for word, tag, head, label, *named in (token.split("/") for token in sentence.split()):
            pos = next((name for start, name in _POS.items() if tag.startswith(start)), "X")
            text, lemma = word.split(":")[0], word.split(":")[-1]
            pos = "AUX" if label.startswith("aux") or lemma == "be" else pos
            rows.append((text, lemma, tag, pos, first + int(head), label, f"B-{named[0]}" if named else "O"))
    names = ("words", "lemmas", "tags", "pos", "heads", "deps", "ents")
    return Doc(Vocab(), **dict(zip(names, map(list, zip(*rows, strict=True)), strict=True)))
