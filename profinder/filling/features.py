"""Pages from an assigned partition. A saved column's weights depend on what each feature means."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from profinder.features.contextual import word_vectors
from profinder.filling.linear import Rows
from profinder.filling.page import Page, Token, overlapping, sentences_of, shape, tokens_of
from profinder.settings.model import EncoderSettings
from profinder.store.tables import Partition
from profinder.text.clause import CIRCUMSTANCE

Row = dict[str, Any]
_WINDOW = 4
_ZERO = ("no", "nobody", "none")
_NO_TOKEN = Token(0, 0, "", "", None)


def pages_of(
    partition: Partition, encoder: EncoderSettings, device: torch.device, *, induced: bool = True
) -> Iterator[Page]:
    """Without `induced`, frames, events and slots are not among the features."""
    clauses, arguments, entities = (
        defaultdict(list, table.rows_by_key("document", named=True))
        for table in (partition.clauses, partition.arguments, partition.entities)
    )
    documents = [
        _Document(own, clauses[(at := own["document"])], arguments[at], entities[at], induced)
        for own in partition.documents.iter_rows(named=True)
    ]
    wanted = [(own.row["text"], own.in_sentences()) for own in documents]
    for document, vectors in zip(documents, word_vectors(wanted, encoder, device), strict=True):
        yield document.page(vectors)


class _Document:
    def __init__(
        self,
        row: Row,
        clauses: Sequence[Row],
        arguments: Sequence[Row],
        entities: Sequence[Row],
        induced: bool,
    ) -> None:
        self.row, self._induced, self.tokens = row, induced, tokens_of(row["text"])
        self._clauses, self._entities = clauses, entities
        self._arguments = [own for own in arguments if own["link"] != CIRCUMSTANCE]
        self._sentences = sentences_of(self.tokens, ((c["whole_start"], c["whole_end"]) for c in clauses))
        self._candidates = [
            at for at, token in enumerate(self.tokens) if token.is_content or token.text.lower() in _ZERO
        ]

    def in_sentences(self) -> dict[tuple[int, int], tuple[int, int]]:
        """Each candidate's span, with its sentence's."""
        tokens, sentences = self.tokens, self._sentences
        return {
            tokens[at][:2]: (tokens[sentences[at][0]].start, tokens[sentences[at][-1]].end)
            for at in self._candidates
        }

    def page(self, vectors: torch.Tensor) -> Page:
        phrases, enclosing = self._phrases()
        parts, topics = self._parts(enclosing)
        uses = Counter(self.tokens[at].stem for at in self._candidates)
        first = {self.tokens[at].stem: at for at in reversed(self._candidates)}
        numbers = {own: number for number, own in enumerate(dict.fromkeys(self._sentences))}
        words = [
            [
                *self._spelling(at),
                *self._context(at),
                *parts[at],
                f"uses {min(uses[self.tokens[at].stem], 4)}",
                f"first {first[self.tokens[at].stem] == at}",
                f"sentence {int(math.log2(1 + numbers[self._sentences[at]]))}",
                f"place {5 * at // len(self.tokens)}",
            ]
            for at in self._candidates
        ]
        return Page(
            self.row["document"],
            self.row["doc_id"],
            self.row["text"],
            self.row["date"],
            self.row["date_order"],
            self.tokens,
            self._sentences,
            self._candidates,
            {at: own["entity"] for own in self._arguments for at in self._head(own)},
            phrases,
            self._counts(),
            Rows.of(words, vectors),
            Rows.of([[self.tokens[at].stem, *topics[at]] for at in self._candidates], vectors),
        )

    def _head(self, argument: Row) -> range:
        return overlapping(self.tokens, argument["head_start"], argument["head_end"])

    def _phrases(self) -> tuple[dict[int, range], dict[int, Row]]:
        """For each token, the smallest phrase that it is in, and the smallest that it is not the head of."""
        phrases, enclosing = dict[int, range](), dict[int, Row]()
        for argument in sorted(self._arguments, key=lambda own: own["start"] - own["end"]):
            phrase, head = overlapping(self.tokens, argument["start"], argument["end"]), self._head(argument)
            phrases |= dict.fromkeys(phrase, phrase)
            enclosing |= {at: argument for at in phrase if at not in head}
        return phrases, enclosing

    def _spelling(self, at: int) -> Iterator[str]:
        token = self.tokens[at]
        word = token.text.lower()
        yield from (f"word {word}", f"stem {token.stem}", f"shape {shape(token.text)}")
        if token.number is None:
            yield from (f"end {word[-3:]}", f"end {word[-4:]}", f"start {word[:4]}")
        else:
            yield from ("number", f"size {int(math.log2(1 + min(token.number, 1e12)))}")

    def _context(self, at: int) -> Iterator[str]:
        sentence = self._sentences[at]
        for side in (-1, 1):
            places = range(at + side, at + side * (_WINDOW + 1), side)
            near = [self.tokens[own] if own in sentence else _NO_TOKEN for own in places]
            one, two = (own.stem if own.number is None else "0" for own in near[:2])
            yield from (f"{side} {one}", f"{2 * side} {two}", f"{side} {one} {two}")
            yield f"{side} shape {shape(near[0].text)}"
            yield from (f"{side} near {own.stem}" for own in near if own.text and own.is_content)

    def _role(self, argument: Row) -> list[str]:
        """What an argument does in its clause, which also says something of its other mentions."""
        clause = self._clauses[argument["clause"]]
        found = [f"verb {clause['lemma']}", f"{clause['lemma']}>{argument['relation']}"]
        if self._induced:
            found += [f"slot {argument['slot']}", f"{clause['event']}>{argument['relation']}"]
        return found

    def _nature(self, argument: Row) -> list[str]:
        clause = self._clauses[argument["clause"]]
        found = [f"{key} {argument[key]}" for key in ("relation", "type", "noun_class", "determiner", "link")]
        found += [f"name {argument['is_name']} {argument['type']}", f"unit {argument['value_unit']}"]
        found += [f"{clause['modality']} {clause['negated']}"]
        return found + [f"{key} {clause[key]}" for key in ("frame", "event") if self._induced]

    def _parts(self, enclosing: dict[int, Row]) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
        """Each token's features from the clauses, and those of them that are topics."""
        parts, topics = (defaultdict[int, list[str]](list) for _ in range(2))
        by_entity, by_stem, by_sentence = (defaultdict[Any, set[str]](set) for _ in range(3))
        for clause in self._clauses:
            names = [f"{key} {clause[key]}" for key in ("lemma", *["frame", "event"] * self._induced)]
            for at in overlapping(self.tokens, clause["start"], clause["end"]):
                parts[at] += [f"trigger {own}" for own in (*names, clause["form"])]
                topics[at] += [f"{own} {clause['negated']}" for own in names]
                by_sentence[self._sentences[at]].update(f"beside {own}" for own in names)
        for argument in self._arguments:
            role = self._role(argument)
            by_entity[argument["entity"]].update(f"entity {own}" for own in role)
            for at in self._head(argument):
                parts[at] += [*role, *self._nature(argument)]
                topics[at] += role[1:3]
                by_stem[self.tokens[at].stem].update(f"elsewhere {own}" for own in role)
        for argument in self._arguments:
            entity = self._entities[argument["entity"]]
            is_best = entity["head_start"] == argument["head_start"]
            for at in self._head(argument):
                parts[at] += [*by_entity[argument["entity"]], f"best {is_best} {min(entity['mentions'], 3)}"]
        for at in self._candidates:
            parts[at] += [*by_stem[self.tokens[at].stem], *by_sentence[self._sentences[at]]]
            if outer := enclosing.get(at):
                names = [*self._role(outer), *self._nature(outer)[:3], outer["referent"]]
                parts[at] += [f"in {own}" for own in names]
        return parts, topics

    def _counts(self) -> dict[int, float]:
        counts, groups = dict[int, float](), defaultdict(list)
        for argument in (own for own in self._arguments if own["type"] == "person" and not own["link"]):
            is_one = argument["value_number"] is None and not argument["determiner"].endswith("S")
            counts |= dict.fromkeys(self._head(argument)[-1:] if is_one else (), 1.0)
            if count := is_one or argument["value_number"]:
                groups[argument["clause"], argument["relation"]].append(float(count))
        for (number, _), members in groups.items():
            trigger = overlapping(self.tokens, self._clauses[number]["start"], self._clauses[number]["end"])
            counts |= dict.fromkeys(trigger[:1] if members[1:] else (), sum(members))
        return counts | {at: 0.0 for at in self._candidates if self.tokens[at].text.lower() in _ZERO}
