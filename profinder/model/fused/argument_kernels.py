"""Sums the slots out of every argument, and sends counts back to the emission tables.

No [argument, slot] array is built. A slot belongs to one frame, so P_SLOT is block-diagonal: each
vector of events reads only a band of the slots, and each vector of slots a band of the events.
`slots` and `events` count padded columns.
"""

import numpy as np

from profinder.model.fused.chain_kernels import Floats, Ints
from profinder.model.fused.simd import (
    LANES,
    add_to,
    combine_rows,
    exp,
    fma,
    inline,
    kernel,
    largest,
    load,
    log,
    maximum,
    splat,
    spread,
    store,
)  # fmt: skip

TINY = float(np.finfo(np.float32).tiny)


@kernel
def move_gaps_last(rows: Ints) -> None:
    for row in rows:
        filled = 0
        for value in row:
            row[filled] = value
            filled += value >= 0
        row[filled:] = -1


@inline
def _count_lookups(rows: Ints, n: int) -> int:
    count = 0
    while rows[n, count] >= 0:
        count += 1
    return count


@inline
def _likelihoods(n: int, rows: Ints, table: Floats, dense: Floats, padding: Floats, out: Floats) -> float:
    """Write argument n's likelihood under each slot, over the greatest; return the greatest's log."""
    slots, top, lookups = len(out), splat(-np.inf), _count_lookups(rows, n)
    for s in range(0, slots, LANES):
        score = load(padding, s) + load(dense, n * slots + s) if len(dense) else load(padding, s)
        for lookup in range(lookups):
            score = score + load(table, rows[n, lookup] * slots + s)
        store(out, s, score)
        top = maximum(top, score)
    peak: float = largest(top)
    for s in range(0, slots, LANES):
        store(out, s, exp(maximum(load(out, s) - splat(peak), splat(-87.0))))
    return peak


@kernel
def sum_out_slots(
    start: int,
    stop: int,
    clause: Ints,  # [argument]
    kind: Ints,  # [argument]: its argument type
    rows: Ints,  # [argument, lookup]: the rows of `table` that add up to its scores, then -1
    table: Floats,  # [row, slots]
    dense: Floats,  # [argument, slots]: further scores, or empty
    padding: Floats,  # [slots]: 0, or minus infinity past the last slot
    choice: Floats,  # [argument type, slots, events]: P_SLOT
    bands: Ints,  # [events / LANES, 2]: the range of slots for each vector of events
    mixture: Floats,  # [argument, events]: kept for the backward pass
    scores: Floats,  # [clause, events]: added to
) -> None:
    _, slots, events = choice.shape
    likelihood = np.empty(slots, np.float32)
    for n in range(start, stop):
        peak = splat(_likelihoods(n, rows, table, dense, padding, likelihood))
        for band in range(len(bands)):
            e = band * LANES
            mixed = combine_rows(
                likelihood, 0, choice, kind[n] * slots * events + e, events, bands[band, 0], bands[band, 1]
            )
            mixed = maximum(mixed, splat(TINY))
            store(mixture, n * events + e, mixed)
            add_to(scores, clause[n] * events + e, log(mixed) + peak)


@kernel
def count_slots(
    start: int,
    stop: int,
    clause: Ints,
    kind: Ints,
    rows: Ints,
    table: Floats,
    dense: Floats,
    padding: Floats,
    choice: Floats,  # [argument type, events, slots]
    bands: Ints,  # [slots / LANES, 2]: the range of events for each vector of slots
    mixture: Floats,
    d_scores: Floats,  # [clause, events]: the events' posteriors
    d_table: Floats,  # this thread's own, added to
    d_choice: Floats,  # likewise, with respect to log P_SLOT
    d_dense: Floats,
) -> None:
    _, events, slots = choice.shape
    likelihood, weight = np.empty(slots, np.float32), np.empty(events, np.float32)
    for n in range(start, stop):
        _likelihoods(n, rows, table, dense, padding, likelihood)
        lookups = _count_lookups(rows, n)
        for e in range(0, events, LANES):
            store(weight, e, load(d_scores, clause[n] * events + e) / load(mixture, n * events + e))
        for band in range(len(bands)):
            s, posterior = band * LANES, splat(0.0)
            inside = load(likelihood, s)
            for e in range(bands[band, 0], bands[band, 1]):
                at = (kind[n] * events + e) * slots + s
                joint = load(choice, at) * inside
                store(d_choice, at, fma(joint, spread(weight, e), load(d_choice, at)))
                posterior = fma(joint, spread(weight, e), posterior)
            for lookup in range(lookups):
                add_to(d_table, rows[n, lookup] * slots + s, posterior)
            if len(d_dense):
                store(d_dense, n * slots + s, posterior)
