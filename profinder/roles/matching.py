"""The E-step's constraint: in an incident, an entity has at most one role, and a role one filler."""

import numpy as np
import polars as pl
from jaxtyping import Float, Int
from scipy.sparse import csr_array

Scores = Float[np.ndarray, "item role"]
_PASSES = 6
_LARGEST_SCORE = 30


def posterior(scores: Scores, incident: Int[np.ndarray, " item"]) -> Scores:
    """P(item fills role), over all the ways to match each incident's items with the roles one to one.

    A score is a pair's log-odds against its being in no match, were there no other item to choose. The
    marginals come from belief propagation (Williams and Lau 2014), in time linear in the scores. They are
    exact for one role or one item.
    """
    sizes = np.bincount(incident)
    claims = odds = np.exp(scores.clip(max=_LARGEST_SCORE), dtype=np.float64) / sizes[incident, None]
    by_incident = indicator(incident, len(sizes))
    for _ in range(_PASSES if scores.shape[1] > 1 else 0):
        offers = _against_others(odds, claims, (by_incident @ claims)[incident])
        claims = _against_others(odds, offers, offers.sum(1, keepdims=True))
    return np.asarray(claims / (1 + by_incident @ claims)[incident])


def _against_others(odds: Scores, messages: Scores, totals: Float[np.ndarray, "item role_or_one"]) -> Scores:
    """The odds over one plus the sum of the other messages."""
    others: Scores = totals - messages
    others += 1
    return np.asarray(np.divide(odds, others, out=others))


def incident_numbers(table: pl.DataFrame) -> Int[np.ndarray, " item"]:
    numbers = pl.struct("document", "incident").rank("dense").cast(pl.Int64) - 1
    return table.select(numbers).to_series().to_numpy()


def indicator(labels: Int[np.ndarray, " item"], size: int) -> csr_array:
    """A matrix with a row for each label, which sums over that label's items."""
    return csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), (size, len(labels)))
