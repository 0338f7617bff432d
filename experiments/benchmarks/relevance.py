"""Which frames a document is about, and assignments as the findings that a benchmark scores."""

import polars as pl
import torch
from jaxtyping import Float
from torch import Tensor

from experiments.benchmarks.benchmark import FINDINGS
from profinder.model.emissions import EVENT_HEAD
from profinder.settings.jobs import EvaluationSettings
from profinder.store.tables import Partition, join, look_up_ids
from profinder.trained.assignments import IS_CONTENT, shares
from profinder.trained.model import TrainedModel

TRIGGER_PROBABILITY = 0.2
_TYPES = {"person": "person/org", "organisation": "person/org", "object": "object"}


def head_given_frame(trained: TrainedModel) -> Float[Tensor, "word frame"]:
    """Equation 3: P_F(w), the mean of P_E-HEAD(w | E) over a frame's events, the background's too."""
    membership = torch.nn.functional.one_hot(trained.model.layout.event_frame.cpu()).float()
    return trained.log_probabilities(EVENT_HEAD).exp() @ (membership / membership.sum(0))


def paper_relevance(trained: TrainedModel, partition: Partition) -> pl.DataFrame:
    """The mean of P_F(w) over a document's event heads, for each frame that one of them is a trigger of."""
    words = look_up_ids(partition.clauses["lemma"], trained.featuriser.ids[EVENT_HEAD], 0)
    likelihood = pl.DataFrame(
        head_given_frame(trained)[words].double().numpy(), trained.ids.frames, orient="row"
    )
    by_clause = likelihood.with_columns(partition.clauses["document"], total=likelihood.sum_horizontal())
    long = by_clause.unpivot(index=["document", "total"], variable_name="frame")
    is_trigger = pl.col("value") / pl.col("total") > TRIGGER_PROBABILITY  # Equation 4.
    return long.group_by("document", "frame").agg(relevance=pl.when(is_trigger.any()).then(pl.mean("value")))


def findings(trained: TrainedModel, partition: Partition, settings: EvaluationSettings) -> pl.DataFrame:
    """The arguments that are in content slots, with the columns of `FINDINGS`.

    Unless the filter is the paper's, relevance is the frame's expected share of the document's clauses.
    """
    if settings.filter == "paper":
        relevance = paper_relevance(trained, partition)
    else:
        relevance = shares(partition).rename({"share": "relevance"})
    found = join(partition.arguments.filter("modelled", IS_CONTENT), relevance, ["document", "frame"])
    if settings.split_by_type:
        found = found.with_columns(
            slot=pl.col("slot") + " " + pl.col("type").replace_strict(_TYPES, default="other")
        )
    return as_guesses(partition, found).select(FINDINGS)


def as_guesses(partition: Partition, arguments: pl.DataFrame) -> pl.DataFrame:
    """The arguments with their `doc_id`, less resolved pronouns, since a guess is a head as written."""
    found = arguments.filter(~pl.col("determiner").str.contains("PRP") | (pl.col("type") == "pronoun"))
    return found.with_columns(partition.documents["doc_id"][partition.place(found)])
