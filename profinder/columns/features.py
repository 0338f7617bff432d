"""The features of documents' words. Saved columns have weights for these strings, so keep their meanings."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl
import torch
from jaxtyping import Float

from profinder.columns.documents import Argument, DocumentFeatures
from profinder.columns.matrices import FeatureRows
from profinder.columns.words import Words
from profinder.features.contextual import word_vectors
from profinder.settings.model import EncoderSettings
from profinder.store.tables import CLAUSE, Partition, row_numbers
from profinder.text.clause import CIRCUMSTANCE
from profinder.text.english import grammar
from profinder.text.english.tokens import ZERO_WORDS, Token, overlapping, shape
from profinder.text.english.values import Value

Row = dict[str, Any]
_WINDOW = 4
_NO_TOKEN = Token(0, 0, "", "", None)


def featurise_partition(
    partition: Partition,
    facts: pl.DataFrame,
    passages: pl.DataFrame,
    encoder: EncoderSettings,
    device: torch.device,
) -> Iterator[DocumentFeatures]:
    """Each assigned document's features."""
    of_document, starts = facts.partition_by("document", as_dict=True), passages.rows_by_key("document")
    clauses, arguments, entities, values = (
        defaultdict(list, table.rows_by_key("document", named=True))
        for table in (
            partition.clauses,
            _with_parts(partition),
            partition.entities,
            partition.values.drop("date"),
        )
    )
    cased = partition.cased_texts()
    extractors = [
        _FeatureExtractor(row, clauses[(at := row["document"])], arguments[at], entities[at], values[at])
        for row in partition.documents.iter_rows(named=True)
    ]
    wanted = [(extractor.row["text"], extractor.words.marked) for extractor in extractors]
    return (
        extractor.features(
            vectors, of_document.get((number,), facts.clear()), starts[number], cased[number], encoder
        )
        for extractor, number, vectors in zip(
            extractors, partition.documents["document"], word_vectors(wanted, encoder, device), strict=True
        )
    )


def _with_parts(partition: Partition) -> pl.DataFrame:
    clauses = partition.clauses[row_numbers(partition.clauses, partition.arguments, "clause")]
    arguments = partition.arguments.with_columns(form=clauses["form"], verb=clauses["lemma"])
    has_object = (grammar.CORE_RELATION == "nsubj") & (grammar.CORE_RELATION == "dobj").any().over(CLAUSE)
    return arguments.with_columns(
        core=grammar.CORE_RELATION, is_patient=grammar.is_patient(arguments) & ~has_object
    )


class _FeatureExtractor:
    """Makes one document's features from its rows in a partition's tables."""

    def __init__(
        self, row: Row, clauses: list[Row], arguments: list[Row], entities: list[Row], values: list[Row]
    ) -> None:
        self._values = [Value(**value) for value in values]
        self.row, self._clauses, self._entities = row, clauses, entities
        self._arguments = [argument for argument in arguments if argument["link"] != CIRCUMSTANCE]
        self.words = Words.of(
            row["text"], [(clause["whole_start"], clause["whole_end"]) for clause in clauses]
        )
        self._tokens, self._candidates, self._sentences = self.words

    def features(
        self,
        vectors: Float[torch.Tensor, "candidate hidden"],
        facts: pl.DataFrame,
        passages: Sequence[tuple[int, int]],
        cased: str,
        encoder: EncoderSettings,
    ) -> DocumentFeatures:
        tokens, candidates, row = self._tokens, self._candidates, self.row
        phrases, enclosing = self._phrases()
        of_clauses, topics = self._clause_features(enclosing)
        values = [(value, overlapping(tokens, value.start, value.end)) for value in self._values]
        for value, run in values:
            for at in run:
                of_clauses[at] += [f"value {value.kind}", f"value {value.kind} {value.unit}"]
        uses = Counter(tokens[at].stem for at in candidates)
        first = {tokens[at].stem: at for at in reversed(candidates)}
        sentence_numbers = {sentence: n for n, sentence in enumerate(dict.fromkeys(self._sentences))}
        words = [
            [
                *self._spelling_features(at),
                *self._context_features(at),
                *of_clauses[at],
                f"uses {min(uses[tokens[at].stem], 4)}",
                f"first {first[tokens[at].stem] == at}",
                f"sentence {int(math.log2(1 + sentence_numbers[self._sentences[at]]))}",
                f"place {5 * at // len(tokens)}",
            ]
            for at in candidates
        ]
        return DocumentFeatures(
            number=row["document"],
            **{key: row[key] for key in ("doc_id", "text", "date", "date_order")},
            tokens=tokens,
            sentences=self._sentences,
            candidates=candidates,
            values=values,
            entities={at: a["entity"] for a in self._arguments for at in self._tokens_of(a, "head_")},
            phrases=phrases,
            arguments=[self._argument(row) for row in self._arguments if self._tokens_of(row, "head_")],
            counts=self._implied_counts(),
            all_facts=facts,
            passages=passages,
            cased=cased,
            encoder=encoder,
            words=FeatureRows.of(words, vectors),
            topics=FeatureRows.of([[tokens[at].stem, *topics[at]] for at in candidates], vectors),
        )

    def _argument(self, row: Row) -> Argument:
        clause, age = self._clauses[row["clause"]], self._entities[row["entity"]]["age"]
        places = self._tokens_of(row, "head_")[-1], self._tokens_of(row), self._tokens_of(clause).start
        return Argument(
            *places, row["verb"], row["core"], row["is_patient"], clause["negated"], row["type"], age
        )

    def _tokens_of(self, row: Row, part: str = "") -> range:
        """The tokens of a clause's trigger or an argument, or of its `part`: "head_" or "whole_"."""
        return overlapping(self._tokens, row[f"{part}start"], row[f"{part}end"])

    def _phrases(self) -> tuple[dict[int, range], dict[int, Row]]:
        """For each token, the smallest phrase that it is in, and the smallest that it is not the head of."""
        phrases, enclosing = dict[int, range](), dict[int, Row]()
        for argument in sorted(self._arguments, key=lambda row: row["start"] - row["end"]):
            phrase, head = self._tokens_of(argument), self._tokens_of(argument, "head_")
            phrases |= dict.fromkeys(phrase, phrase)
            enclosing |= {at: argument for at in phrase if at not in head}
        return phrases, enclosing

    def _spelling_features(self, at: int) -> Iterator[str]:
        token = self._tokens[at]
        word = token.text.lower()
        yield from (f"word {word}", f"stem {token.stem}", f"shape {shape(token.text)}")
        if token.number is None:
            yield from (f"end {word[-3:]}", f"end {word[-4:]}", f"start {word[:4]}")
        else:
            yield from ("number", f"size {int(math.log2(1 + min(token.number, 1e12)))}")

    def _context_features(self, at: int) -> Iterator[str]:
        for side in (-1, 1):
            places = range(at + side, at + side * (_WINDOW + 1), side)
            near = [self._tokens[place] if place in self._sentences[at] else _NO_TOKEN for place in places]
            one, two = (token.stem if token.number is None else "0" for token in near[:2])
            yield from (f"{side} {one}", f"{2 * side} {two}", f"{side} {one} {two}")
            yield f"{side} shape {shape(near[0].text)}"
            yield from (f"{side} near {token.stem}" for token in near if token.text and token.is_content)

    def _role_features(self, argument: Row) -> list[str]:
        """What an argument does in its clause, which also says something of its other mentions."""
        clause = self._clauses[argument["clause"]]
        names = [f"verb {clause['lemma']}", f"{clause['lemma']}>{argument['relation']}"]
        return [*names, f"slot {argument['slot']}", f"{clause['event']}>{argument['relation']}"]

    def _mention_features(self, argument: Row) -> list[str]:
        """What holds of this mention alone."""
        clause = self._clauses[argument["clause"]]
        names = [f"{key} {argument[key]}" for key in ("relation", "type", "noun_class", "determiner", "link")]
        names += [f"name {argument['is_name']} {argument['type']}", f"unit {argument['value_unit']}"]
        names += [f"{clause['modality']} {clause['negated']}"]
        return names + [f"{key} {clause[key]}" for key in ("frame", "event")]

    def _clause_features(self, enclosing: dict[int, Row]) -> Sequence[dict[int, list[str]]]:
        """Each token's features from the clauses, and those of them that are topics."""
        features, topics = (defaultdict[int, list[str]](list) for _ in range(2))
        by_entity, by_stem, by_sentence = (defaultdict[Any, set[str]](set) for _ in range(3))
        keys = ("lemma", "frame", "event")
        for clause in self._clauses:
            names = [f"{key} {clause[key]}" for key in keys]
            for at in self._tokens_of(clause):
                features[at] += [f"trigger {name}" for name in (*names, clause["form"])]
                topics[at] += [f"{name} {clause['negated']}" for name in names]
                by_sentence[self._sentences[at]].update(f"beside {name}" for name in names)
        for argument in self._arguments:
            role = self._role_features(argument)
            by_entity[argument["entity"]].update(f"entity {name}" for name in role)
            for at in self._tokens_of(argument, "head_"):
                features[at] += [*role, *self._mention_features(argument)]
                topics[at] += role[1:3]
                by_stem[self._tokens[at].stem].update(f"elsewhere {name}" for name in role)
        for argument in self._arguments:
            entity = self._entities[argument["entity"]]
            best = f"best {entity['head_start'] == argument['head_start']} {min(entity['mentions'], 3)}"
            for at in self._tokens_of(argument, "head_"):
                features[at] += [*by_entity[argument["entity"]], best]
        for at in self._candidates:
            features[at] += [*by_stem[self._tokens[at].stem], *by_sentence[self._sentences[at]]]
            if outer := enclosing.get(at):
                names = [*self._role_features(outer), *self._mention_features(outer)[:3], outer["referent"]]
                features[at] += [f"in {name}" for name in names]
        return features, topics

    def _implied_counts(self) -> dict[int, float]:
        """How many people a token stands for without a number. See `DocumentFeatures.counts`."""
        counts, groups = dict[int, float](), defaultdict(list)
        for person in self._arguments:
            if person["type"] != "person" or person["link"]:
                continue
            is_one = person["value_number"] is None and not person["determiner"].endswith("S")
            if is_one:
                counts |= dict.fromkeys(self._tokens_of(person, "head_")[-1:], 1.0)
            if count := 1.0 if is_one else person["value_number"]:
                groups[person["clause"], person["relation"]].append(count)
        for (clause, _), members in groups.items():
            if len(members) > 1:
                counts |= dict.fromkeys(self._tokens_of(self._clauses[clause])[:1], sum(members))
        return counts | {at: 0.0 for at in self._candidates if self._tokens[at].text.lower() in ZERO_WORDS}
