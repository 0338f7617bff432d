"""Every measure that a corpus has the labels for, each beside its baseline."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from profinder.evaluation import cells, events, kinds, pronouns
from profinder.evaluation.gold import Gold
from profinder.store.tables import CLAUSE, Partition, join
from profinder.trained.assignments import IS_CONTENT
from profinder.trained.model import TrainedModel


def measure(gold: Gold, trained: TrainedModel, assigned: Partition, seed: int) -> dict[str, Any]:
    """Percentages. `assigned` holds all the gold documents."""
    scripts = {frame.id: frame.script for frame in trained.frames}
    found: dict[str, Any] = {"order": events.order(assigned.clauses, scripts)}
    if len(gold.roles):
        clauses = assigned.clauses.select(*CLAUSE, "event", verb="lemma")
        heads = cells.heads(join(assigned.arguments.filter("modelled"), clauses, CLAUSE))
        found["cells"] = {
            "gold": gold.roles.n_unique(["document", "role"]),
            "roles": gold.roles["role"].n_unique(),
            "reach": cells.reach(heads, gold.roles),
            **cells.cell_score(heads.filter(IS_CONTENT), cells.slot_columns(), gold.roles)._asdict(),
            "baseline": cells.cell_score(heads, cells.plain_columns(), gold.roles)._asdict(),
        }
    if len(gold.triggers):
        found |= _of_triggers(events.matched(assigned.clauses, gold.triggers))
    if len(wanted := pronouns.wanted(gold.mentions)):
        scores = pronouns.pronoun_scores(assigned, gold.mentions)
        found["pronouns"] = {
            "gold": len(wanted),
            **scores["profinder"]._asdict(),
            "baseline": scores["baseline"]._asdict(),
        }
    if n_kinds := gold.n_kinds:
        plain = kinds.by_nmf([document.text for document in gold.documents], n_kinds, seed)
        found["kinds"] = {
            "gold": n_kinds,
            "nmi": kinds.agreement(gold.scenarios, assigned.documents["kind"].to_list()),
            "baseline": {"nmi": kinds.agreement(gold.scenarios, plain)},
        }
    return found


def _of_triggers(triggers: pl.DataFrame) -> dict[str, Any]:
    scores = {level: events.b_cubed(triggers, level) for level in ("event", "frame")}
    level = max(scores, key=lambda name: scores[name].f1)
    found = {
        "events": {
            "gold": len(triggers),
            "types": triggers["type"].n_unique(),
            "reach": 100 * triggers["at"].count() / len(triggers),
            "level": level,
            **scores[level]._asdict(),
            "baseline": events.b_cubed(triggers, "lemma", background=True)._asdict(),
        }
    }
    if triggers["is_doubtful"].any():
        found["modality"] = {
            "gold": triggers["is_doubtful"].sum(),
            **events.doubt(triggers, pl.col("negated") | (pl.col("modality") != "asserted"))._asdict(),
            "baseline": events.doubt(triggers, pl.col("negated"))._asdict(),
        }
    return found


_ROWS = (
    ("reach of cells", "cells", "reach", ""),
    ("cell F1", "cells", "f1", "a column for each lemma and each caseframe"),
    ("reach of triggers", "events", "reach", ""),
    ("event F1, by {level}s", "events", "f1", "an event for each lemma"),
    ("modality F1", "modality", "f1", "negation alone"),
    ("pronouns, precision", "pronouns", "precision", "the last subject"),
    ("pronouns, recall", "pronouns", "recall", "the last subject"),
    ("kinds, NMI", "kinds", "nmi", "NMF on tf-idf"),
    ("order, of {pairs} pairs", "order", "share", ""),
)
HEADER = ("measure (%)", "ProFinder", "baseline", "which is")


def rows(measures: Mapping[str, Any]) -> Iterator[list[object]]:
    for title, group, key, baseline in _ROWS:
        if key in (scores := measures.get(group, {})):
            yield [title.format(**scores), scores[key], scores["baseline"][key] if baseline else "", baseline]
