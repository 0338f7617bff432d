"""MUC-4 entity extraction: section 4 of the paper."""

import functools
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from profinder.benchmarks.datasets import muc4
from profinder.readers.document import Document
from profinder.benchmarks.benchmark import Evaluation, EvaluationSettings, Finding
from profinder.benchmarks.muc4_mapping import RULES, Candidates, Choice, fit_mapping, per_template
from profinder.benchmarks.muc4_scorer import Guess, last_word, score_guesses

SPLITS: tuple[muc4.Split, ...] = ("train", "dev", "test")
HEADLINE, ORACLE = "per_template", "gold_documents_oracle"


class Muc4:
    def __init__(self, folder: Path, settings: EvaluationSettings, seed: int) -> None:
        self._settings, self._read_keys = settings, functools.cache(functools.partial(muc4.read_keys, folder))
        documents = {split: muc4.read_documents(folder, split) for split in SPLITS}
        self.training: Sequence[Document] = documents["train"]
        self.scored: Sequence[Document] = [document for split in SPLITS for document in documents[split]]
        self.labels: dict[str, Any] = {}
        if settings.labelled_documents:
            documents["train"] = random.Random(seed).sample(documents["train"], settings.labelled_documents)
        self._ids = {split: {document.id for document in documents[split]} for split in SPLITS}
        if settings.labelled_documents:
            examples = [(e.doc_id, e.role, text) for e in self._keys("train") for text in sorted(e.mentions)]
            self.labels = {"examples": examples, "complete": sorted(self._ids["train"])}

    def _keys(self, split: muc4.Split) -> list[muc4.Entity]:
        return [entity for entity in self._read_keys(split) if entity.doc_id in self._ids[split]]

    def evaluate(self, findings: Sequence[Finding]) -> Evaluation:
        findings = [finding for finding in findings if finding.specificity >= self._settings.min_specificity]
        found = {split: _candidates(f for f in findings if f.doc_id in self._ids[split]) for split in SPLITS}
        training_keys, options = self._keys("train"), found["train"].options()
        mappings = {name: fit_mapping(rule, options, training_keys) for name, rule in RULES.items()}
        predictions = [
            {"doc_id": doc_id, "role": role, "head": head}
            for role, choices in mappings[HEADLINE].items()
            for doc_id, head in sorted(found["test"].guesses(choices))
        ]

        # The predictions are made. Only now are the other keys read, to score them.
        keys = {split: self._keys(split) for split in SPLITS}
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


def _candidates(findings: Iterable[Finding]) -> Candidates:
    by_slot: dict[str, dict[Guess, float]] = defaultdict(dict)
    for finding in findings:
        if finding.relevance is not None and (head := last_word(finding.head)):
            by_slot[finding.slot][finding.doc_id, head] = finding.relevance
    return Candidates(by_slot)


def _in_gold_documents(findings: Iterable[Finding], entities: list[muc4.Entity]) -> Candidates:
    relevant = {entity.doc_id for entity in entities}
    return _candidates(finding._replace(relevance=0.0) for finding in findings if finding.doc_id in relevant)


def _scores(
    found: Candidates, mapping: Mapping[str, list[Choice]], entities: list[muc4.Entity]
) -> dict[str, Any]:
    overall, by_role = score_guesses(
        {role: found.guesses(choices) for role, choices in mapping.items()}, entities
    )
    return overall._asdict() | {"roles": {role: score._asdict() for role, score in by_role.items()}}
