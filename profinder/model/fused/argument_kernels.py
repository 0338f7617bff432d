"""Sums the slots out of every argument, and sends counts back to the emission tables.

No [argument, slot] array is built. A slot belongs to one frame, so P_SLOT is block-diagonal: each
vector of events reads only a band of the slots, and each vector of slots a band of the events.
`slots` and `events` count padded columns.
"""

import numpy as np

from profinder.model.fused.chain_kernels import Floats, Ints
from profinder.model.fused.simd import (
    LANES,
    Vector,
    add_to,
    combine_rows,
    exp,
    inline,
    kernel,
    largest,
    load,
    log,
    maximum,
    prefetch,
    splat,
    spread,
    store,
)

TINY = float(np.finfo(np.float32).tiny)
# Most frames are all but impossible for a clause. Below this posterior, which float32 could not add to
# the likeliest frame's, their slots are passed over.
MIN_POSTERIOR = float(np.finfo(np.float32).eps)


@kernel
def look_up(rows: Ints, table: Floats, out: Floats) -> None:
    """Set each row of `out` to the sum of its rows of `table`."""
    width = out.shape[1]
    for n in range(len(rows)):
        for j in range(0, width, LANES):
            total = splat(0.0)
            for lookup in range(rows.shape[1]):
                if rows[n, lookup] >= 0:
                    total = total + load(table, rows[n, lookup] * width + j)
            store(out, n * width + j, total)


@kernel
def count_rows(rows: Ints, d_out: Floats, d_table: Floats) -> None:
    """The gradient of `look_up`, added to `d_table`."""
    width = d_out.shape[1]
    for n in range(len(rows)):
        for lookup in range(rows.shape[1]):
            for j in range(0, width if rows[n, lookup] >= 0 else 0, LANES):
                add_to(d_table, rows[n, lookup] * width + j, load(d_out, n * width + j))


@inline
def _score(
    n: int, s: int, used: int, rows: Ints, vectors: Floats, table: Floats, dense: Floats, padding: Floats
) -> Vector:
    """Argument n's log-likelihood under the vector of slots that starts at s."""
    slots = len(padding)
    total = load(padding, s) + load(dense, n * slots + s) if len(dense) else load(padding, s)
    for lookup in range(used):
        total = total + load(table, rows[n, lookup] * slots + s)
    size = vectors.shape[1]
    return total + combine_rows(vectors, n * size, table, (len(table) - size) * slots + s, slots, 0, size)


@inline
def _prefetch_rows(n: int, s: int, used: int, rows: Ints, table: Floats) -> None:
    """Start to load argument n's rows. The tables outgrow the cache, and waiting is most of the work."""
    for lookup in range(used):
        prefetch(table, rows[n, lookup] * table.shape[1] + s)


@inline
def _n_lookups(n: int, rows: Ints) -> int:
    used = 0
    for lookup in range(rows.shape[1]):
        used += int(rows[n, lookup] >= 0)
    return used


@inline
def _exp_below_peak(score: Vector, peak: Vector) -> Vector:
    return exp(maximum(score - peak, splat(-87.0)))


@kernel
def sum_out_slots(
    start: int,
    stop: int,
    clause: Ints,  # [argument]
    kind: Ints,  # [argument]: its argument type
    rows: Ints,  # [argument, lookup]: the rows of `table` that add up to its scores, then -1
    vectors: Floats,  # [argument, size]: weights for the last rows of `table`
    table: Floats,  # [row, slots]
    dense: Floats,  # [argument, slots]: further scores, or empty
    padding: Floats,  # [slots]: 0, or minus infinity past the last slot
    choice: Floats,  # [argument type, slots, events]: P_SLOT
    bands: Ints,  # [events / LANES, 2]: the range of slots for each vector of events
    peaks: Floats,  # [argument]: its best score, kept for the backward pass
    mixture: Floats,  # [argument, events]: likewise
    scores: Floats,  # [clause, events]: added to
) -> None:
    _, slots, events = choice.shape
    likelihood = np.empty(slots, np.float32)
    for n in range(start, stop):
        top, used = splat(-np.inf), _n_lookups(n, rows)
        coming = _n_lookups(n + 1, rows) if n + 1 < stop else 0
        for s in range(0, slots, LANES):
            _prefetch_rows(n + 1, s, coming, rows, table)
            score = _score(n, s, used, rows, vectors, table, dense, padding)
            store(likelihood, s, score)
            top = maximum(top, score)
        peaks[n] = largest(top)
        peak = spread(peaks, n)
        for s in range(0, slots, LANES):
            store(likelihood, s, _exp_below_peak(load(likelihood, s), peak))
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
    vectors: Floats,
    table: Floats,
    dense: Floats,
    padding: Floats,
    choice: Floats,  # [argument type, events, slots]
    bands: Ints,  # [slots / LANES, 2]: the range of events for each vector of slots
    peaks: Floats,
    mixture: Floats,
    d_scores: Floats,  # [clause, events]: the events' posteriors
    d_table: Floats,  # this thread's own, added to
    d_choice: Floats,  # likewise, with respect to log P_SLOT
    d_dense: Floats,
) -> None:
    _, events, slots = choice.shape
    weight, posterior = np.empty(events, np.float32), np.empty(slots, np.float32)
    counted, size = np.empty(len(bands), np.int64), vectors.shape[1]
    for n in range(start, stop):
        used, coming = _n_lookups(n, rows), _n_lookups(n + 1, rows) if n + 1 < stop else 0
        for e in range(0, events, LANES):
            store(weight, e, load(d_scores, clause[n] * events + e) / load(mixture, n * events + e))
        if n == start or clause[n] != clause[n - 1]:
            n_counted = _bands_with_mass(d_scores, clause[n], bands, counted)
        for i in range(n_counted):
            s, total = counted[i] * LANES, splat(0.0)
            _prefetch_rows(
                n + 1, s, coming, rows, table
            )  # The next argument is likely to be in the same frames.
            _prefetch_rows(n, s, used, rows, d_table)
            inside = _exp_below_peak(
                _score(n, s, used, rows, vectors, table, dense, padding), spread(peaks, n)
            )
            for e in range(bands[counted[i], 0], bands[counted[i], 1]):
                at = (kind[n] * events + e) * slots + s
                joint = load(choice, at) * inside * spread(weight, e)
                add_to(d_choice, at, joint)
                total = total + joint
            store(posterior, s, total)
            if len(d_dense):
                store(d_dense, n * slots + s, total)
        for lookup in range(used):
            at = rows[n, lookup] * slots
            for i in range(n_counted):
                add_to(d_table, at + counted[i] * LANES, load(posterior, counted[i] * LANES))
        for i in range(n_counted):
            mass, at = load(posterior, counted[i] * LANES), (len(table) - size) * slots + counted[i] * LANES
            for axis in range(size):
                add_to(d_table, at + axis * slots, mass * spread(vectors, n * size + axis))


@inline
def _bands_with_mass(d_scores: Floats, clause: int, bands: Ints, out: Ints) -> int:
    found = 0
    for band in range(len(bands)):
        mass = np.float32(0)
        for e in range(bands[band, 0], bands[band, 1]):
            mass += abs(d_scores[clause, e])
        out[found] = band
        found += int(mass >= MIN_POSTERIOR)
    return found
