"""A faster matcher for the attribute ruler of spaCy's stock pipelines."""

from typing import Any

from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc


class RememberingMatcher:
    """Gives the ruler's matches, without trying its 170 one-token patterns on every token.

    Those test only a token's lower-case form, tag and relation, so like tokens match alike.
    """

    def __init__(self, ruler: AttributeRuler) -> None:
        self._single, self._longer = Matcher(ruler.vocab), Matcher(ruler.vocab)
        self._matches: dict[tuple[int, ...], list[int]] = {}
        rules: list[dict[str, Any]] = ruler.patterns
        for number, rule in enumerate(rules):
            for pattern in rule["patterns"]:
                (self._single if len(pattern) == 1 else self._longer).add(str(number), [pattern])

    def __call__(self, doc: Doc, **options: Any) -> list[tuple[int, int, int]]:
        found = list(self._longer(doc, **options))
        for at, key in enumerate(map(tuple, doc.to_array(["LOWER", "TAG", "DEP"]).tolist())):
            if key not in self._matches:
                self._matches[key] = [rule for rule, _, _ in self._single(doc[at : at + 1], **options)]
            found += [(rule, at, at + 1) for rule in self._matches[key]]
        return found
