"""MUC-4 entity extraction: section 4 of the paper."""

import functools
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from experiments.benchmarks.benchmark import Evaluation
from experiments.benchmarks.datasets import muc4
from experiments.benchmarks.muc4_mapping import RULES, Candidates, Choice, fit_mapping, per_template
from experiments.benchmarks.muc4_scorer import described, last_word
from profinder.readers.document import Document
from profinder.settings.jobs import EvaluationSettings
from profinder.store.tables import look_up

SPLITS: tuple[muc4.Split, ...] = ("train", "dev", "test")
HEADLINE, ORACLE = "per_template", "gold_documents_oracle"


class Muc4:
    def __init__(self, folder: Path, settings: EvaluationSettings, seed: int) -> None:
        self._settings, self._read_keys = settings, functools.cache(functools.partial(muc4.read_keys, folder))
        documents = {split: muc4.read_documents(folder, split) for split in SPLITS}
        self.training: Sequence[Document] = documents["train"]
        self.scored: Sequence[Document] = [document for split in SPLITS for document in documents[split]]
        if settings.labelled_documents:
            documents["train"] = random.Random(seed).sample(documents["train"], settings.labelled_documents)
        self.ids = {split: {document.id for document in documents[split]} for split in SPLITS}

    def keys(self, split: muc4.Split) -> list[muc4.Entity]:
        return [entity for entity in self._read_keys(split) if entity.doc_id in self.ids[split]]

    def evaluate(self, findings: pl.DataFrame) -> Evaluation:
        words = {head: last_word(head) for head in findings["head"].unique()}
        findings = findings.with_columns(look_up(findings["head"], words)).filter(
            pl.col("specificity") >= self._settings.min_specificity, pl.col("head") != ""
        )
        found = {split: _candidates(findings, self.ids[split]) for split in SPLITS}
        training_keys, options = self.keys("train"), found["train"].options()
        mappings = {name: fit_mapping(rule, options, training_keys) for name, rule in RULES.items()}
        predictions = [
            {"doc_id": doc_id, "role": role, "head": head}
            for role, choices in mappings[HEADLINE].items()
            for doc_id, head in sorted(found["test"].guesses(choices))
        ]

        # The predictions are made. Only now are the other keys read, to score them.
        keys = {split: self.keys(split) for split in SPLITS}
        oracle = {split: _in_gold_documents(findings, keys[split]) for split in SPLITS}
        oracle_mapping = fit_mapping(per_template, oracle["train"].options(), training_keys)
        metrics: dict[str, Any] = {}
        for split in SPLITS:
            scores = {name: _scores(found[split], mapping, keys[split]) for name, mapping in mappings.items()}
            scores[ORACLE] = _scores(oracle[split], oracle_mapping, keys[split])
            metrics[split] = scores.pop(HEADLINE) | scores
        metrics["mapping"] = {
            role: [c._asdict() for c in choices] for role, choices in mappings[HEADLINE].items()
        }
        return Evaluation(metrics, predictions)


def _candidates(findings: pl.DataFrame, doc_ids: set[str]) -> Candidates:
    relevant = findings.filter(pl.col("doc_id").is_in(doc_ids)).drop_nulls("relevance")
    by_slot = relevant.group_by("slot", maintain_order=True).agg("doc_id", "head", "relevance")
    return Candidates(
        {
            slot: dict(zip(zip(ids, heads, strict=True), relevance, strict=True))
            for slot, ids, heads, relevance in by_slot.iter_rows()
        }
    )


def _in_gold_documents(findings: pl.DataFrame, entities: list[muc4.Entity]) -> Candidates:
    return _candidates(findings.with_columns(relevance=0.0), {entity.doc_id for entity in entities})


def _scores(
    found: Candidates, mapping: Mapping[str, list[Choice]], entities: list[muc4.Entity]
) -> dict[str, Any]:
    return described({role: found.guesses(choices) for role, choices in mapping.items()}, entities)
