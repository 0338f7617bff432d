"""Every measure that a corpus has the labels for, each beside its baseline."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from profinder.evaluation import cells, events, kinds, pronouns
from profinder.evaluation.gold import Gold
from profinder.roles.participants import Participants
from profinder.store.tables import CLAUSE, Partition, join
from profinder.trained.assignments import IS_CONTENT
from profinder.trained.model import TrainedModel

HEADER = ("measure (%)", "ProFinder", "baseline", "which is")
# A title, the group and key of the measure, the key of the baseline's, and what that baseline is.
_ROWS = (
    ("reach of cells", "cells", "reach", None, ""),
    ("cell F1", "cells", "f1", "f1", "a column for each lemma and each caseframe"),
    ("reach of triggers", "events", "reach", None, ""),
    ("event F1, by {level}s", "events", "f1", "f1", "an event for each lemma"),
    ("modality F1", "modality", "f1", "f1", "negation alone"),
    ("pronouns, precision", "pronouns", "precision", "precision", "the last subject"),
    ("pronouns, recall", "pronouns", "recall", "recall", "the last subject"),
    ("kinds, NMI", "kinds", "nmi", None, ""),
    ("kinds, NMI, given their number", "kinds", "nmi_given_number", "nmi", "NMF on tf-idf"),
    ("order, of {pairs} pairs", "order", "share", None, ""),
)


def measure(gold: Gold, trained: TrainedModel, assigned: Partition, seed: int) -> dict[str, Any]:
    """The measures by group, in percent. `assigned` has all the gold documents, `with_induced_roles`."""
    scripts = {frame.id: frame.script for frame in trained.frames}
    measures: dict[str, Any] = {"order": events.order(assigned.clauses, scripts)}
    measures |= cell_measures(gold.roles, assigned) | event_measures(gold.triggers, assigned)
    if len(scored := pronouns.with_antecedent(gold.mentions)):
        score, baseline = pronouns.pronoun_scores(assigned, scored, gold.mentions)
        measures["pronouns"] = {"gold": len(scored), **score._asdict(), "baseline": baseline._asdict()}
    if len(set(gold.scenarios) - {None}) > 1:
        measures["kinds"] = kinds.scores_given_number(gold.scenarios, assigned, seed)
        measures["kinds"]["nmi"] = kinds.nmi(gold.scenarios, assigned.documents["kind"])
    return measures


def with_induced_roles(trained: TrainedModel, assigned: Partition) -> Partition:
    """The partition with the role that each argument's entity or value fills, if any."""
    assert trained.roles
    participants = Participants.of(assigned)
    mentions = join(
        trained.roles.fillers(participants)["item", "role"], participants.mentions, "item", "inner"
    )
    keys = [*CLAUSE, "head_start", "relation"]
    found = mentions.select(*keys, induced_role="role").unique(keys, keep="first", maintain_order=True)
    return replace(assigned, arguments=join(assigned.arguments, found, keys))


def cell_measures(roles: pl.DataFrame, assigned: Partition) -> dict[str, Any]:
    """The group "cells", if there are gold roles."""
    if roles.is_empty():
        return {}
    clauses = assigned.clauses.select(*CLAUSE, "event", verb="lemma")
    heads = cells.heads(join(assigned.arguments.filter("modelled"), clauses, CLAUSE))
    measures = {
        "gold": roles.n_unique(["document", "role"]),
        "roles": roles["role"].n_unique(),
        "reach": cells.reach(heads, roles),
        **cells.cell_score(heads.filter(IS_CONTENT), cells.SLOT_COLUMNS, roles)._asdict(),
        "baseline": cells.cell_score(heads, cells.BASELINE_COLUMNS, roles)._asdict(),
    }
    return {"cells": measures}


def event_measures(triggers: pl.DataFrame, assigned: Partition) -> dict[str, Any]:
    """The groups "events" and "modality", if there are gold triggers, and marks of modality on them."""
    if triggers.is_empty():
        return {}
    triggers = events.match_triggers(assigned.clauses, triggers)
    scores = {level: events.b_cubed(triggers, level) for level in ("event", "frame")}
    level = max(scores, key=lambda name: scores[name].f1)
    measures = {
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
        is_negated = pl.col("negated")
        measures["modality"] = {
            "gold": triggers["is_doubtful"].sum(),
            **events.modality_score(triggers, is_negated | (pl.col("modality") != "asserted"))._asdict(),
            "baseline": events.modality_score(triggers, is_negated)._asdict(),
        }
    return measures


def rows(measures: Mapping[str, Any]) -> Iterator[list[object]]:
    """The lines of the printed table, under `HEADER`."""
    for title, group, key, baseline_key, baseline in _ROWS:
        if key in (scores := measures.get(group, {})):
            yield [
                title.format(**scores),
                scores[key],
                scores["baseline"][baseline_key] if baseline else "",
                baseline,
            ]
