"""Forward-backward and Viterbi, a document at a time, so that its messages stay in the cache.

`width` is the number of states `k`, and `frames` that of frames, padded to whole vectors; a padded state has
probability zero. A vector of states takes its step from the band of states that share a frame with one of
them, and from one total for each other frame.
"""

import numpy as np
from numpy.typing import NDArray

from profinder.model.chain.potentials import FLOOR, NEGLIGIBLE
from profinder.model.fused.simd import (
    LANES,
    Vector,
    add_to,
    combine_rows,
    exp,
    fma,
    inline,
    keep_above,
    kernel,
    largest,
    load,
    maximum,
    splat,
    spread,
    store,
    total,
)

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]


@kernel
def forward_backward(
    offsets: Ints,  # [document + 1]: each document's first clause
    spans: Ints,  # [width / LANES, 2]: the range of frames in each vector of states
    firsts: Ints,  # [frame + 1]: each frame's first state
    member: Floats,  # [frame, width]: 1 where the frame has the state
    initial: Floats,  # [width]
    within: Floats,  # [k, width]
    within_back: Floats,  # its transpose
    between: Floats,  # [frame, frames]
    between_back: Floats,  # its transpose
    entry: Floats,  # [frame, width]: zero for other frames' states
    content: Floats,  # [clause, width]
    background: Floats,  # [clause]
    weights: Floats,  # [document]: d loss / d log Z; empty to skip the backward pass
    log_z: NDArray[np.float64],  # [document]
    d_initial: Floats,  # [width]
    d_within: Floats,  # [width, width]: right only where the two states share a frame
    d_between: Floats,  # [frames, frames]
    d_entry: Floats,  # [width]
    d_content: Floats,  # [clause, width]
    d_background: Floats,  # [clause]
) -> None:
    width, frames = len(initial), between.shape[1]
    longest = np.max(offsets[1:] - offsets[:-1]) if len(offsets) > 1 else 0
    alpha = np.empty((longest + 1, width), np.float32)  # Row t is the message before clause t.
    emitted = np.empty((longest, width), np.float32)
    stay, inverse = np.empty(longest, np.float32), np.empty(longest, np.float32)
    # For each step and frame: the mass that leaves it, that arrives in it, and the gradient of the latter.
    leaving, arriving, d_arriving = np.zeros((3, longest, frames), np.float32)
    beta, d_leaving = np.empty(width, np.float32), np.empty(frames, np.float32)
    alpha[0] = initial

    for document in range(len(offsets) - 1):
        first, length = offsets[document], offsets[document + 1] - offsets[document]
        log_sum, product = 0.0, 1.0
        for t in range(length):
            row, here = (first + t) * width, t * width
            top = splat(background[first + t])
            for j in range(0, width, LANES):
                top = maximum(top, load(content, row + j))
            peak = largest(top)
            stay[t] = np.exp(background[first + t] - peak)
            mass = splat(0.0)
            _total_by_frame(alpha, here, member, firsts, leaving, t)
            for g in range(0, frames, LANES):
                arrived = combine_rows(leaving, t * frames, between, g, frames, 0, len(member))
                store(arriving, t * frames + g, arrived)
            for j in range(0, width, LANES):
                emission = exp(maximum(load(content, row + j) - splat(peak), splat(FLOOR)))
                before = load(alpha, here + j)
                if t:
                    entered = _from_frames(arriving, t * frames, entry, spans, j)
                    moved = emission * (_from_band(alpha, here, within, spans, firsts, j) + entered)
                else:
                    moved = emission * before
                after = fma(before, spread(stay, t), moved)
                after = keep_above(after, splat(NEGLIGIBLE), after)
                store(emitted, here + j, emission)
                store(alpha, here + width + j, after)
                if len(weights):
                    store(d_content, row + j, moved)
                mass = mass + after
            scale = total(mass)
            inverse[t] = np.float32(1) / scale
            for j in range(here + width, here + 2 * width, LANES):
                store(alpha, j, load(alpha, j) * spread(inverse, t))
            log_sum, product = log_sum + peak, product * scale
            if product < 1e-250:  # A logarithm a step would cost more than the rest of a small chain.
                log_sum, product = log_sum + np.log(product), 1.0
        log_z[document] = log_sum + np.log(product)
        if len(weights) == 0 or length == 0:
            continue

        beta[:] = weights[document]
        for t in range(length - 1, -1, -1):
            row, here = (first + t) * width, t * width
            stayed = splat(0.0)
            for j in range(0, width, LANES):
                scaled = keep_above(
                    load(alpha, here + width + j), splat(0.0), load(beta, j) * spread(inverse, t)
                )
                store(d_content, row + j, load(d_content, row + j) * scaled)
                store(emitted, here + j, load(emitted, here + j) * scaled)
                scaled = scaled * spread(stay, t)
                store(beta, j, scaled)
                stayed = fma(scaled, load(alpha, here + j), stayed)
            d_background[first + t] = total(stayed)
            if t == 0:
                break
            _total_by_frame(emitted, here, entry, firsts, d_arriving, t)
            for g in range(0, frames, LANES):
                returned = combine_rows(d_arriving, t * frames, between_back, g, frames, 0, len(member))
                store(d_leaving, g, returned)
            for j in range(0, width, LANES):
                left = _from_frames(d_leaving, 0, member, spans, j)
                add_to(beta, j, _from_band(emitted, here, within_back, spans, firsts, j) + left)
                add_to(
                    d_entry, j, _from_frames(arriving, t * frames, member, spans, j) * load(emitted, here + j)
                )
        for j in range(0, width, LANES):
            add_to(d_initial, j, load(beta, j) + load(emitted, j))
            low, high = firsts[spans[j // LANES, 0]], firsts[spans[j // LANES, 1]]
            _add_outer_products(alpha, emitted, length, low, high, j, d_within)
        for g in range(0, frames, LANES):
            _add_outer_products(leaving, d_arriving, length, 0, len(member), g, d_between)


@inline
def _total_by_frame(values: Floats, at: int, weights: Floats, firsts: Ints, out: Floats, row: int) -> None:
    for frame in range(len(weights)):
        partial = splat(0.0)
        for j in range(firsts[frame] & -LANES, firsts[frame + 1], LANES):
            partial = fma(load(values, at + j), load(weights, frame * weights.shape[1] + j), partial)
        out[row, frame] = total(partial)


@inline
def _from_band(values: Floats, at: int, matrix: Floats, spans: Ints, firsts: Ints, j: int) -> Vector:
    low, high = firsts[spans[j // LANES, 0]], firsts[spans[j // LANES, 1]]
    return combine_rows(values, at, matrix, j, matrix.shape[1], low, high)


@inline
def _from_frames(values: Floats, at: int, matrix: Floats, spans: Ints, j: int) -> Vector:
    found = splat(0.0)
    for frame in range(spans[j // LANES, 0], spans[j // LANES, 1]):
        found = fma(spread(values, at + frame), load(matrix, frame * matrix.shape[1] + j), found)
    return found


@inline
def _add_outer_products(
    left: Floats, right: Floats, length: int, low: int, high: int, j: int, out: Floats
) -> None:
    """Rows `low` to `high` of a vector of columns of left[1:length].T @ right[1:length], four at once."""
    width = right.shape[1]
    for i in range(low & -4, high, 4):
        a = b = c = d = splat(0.0)
        for here in range(width, length * width, width):
            column = load(right, here + j)
            a = fma(spread(left, here + i), column, a)
            b = fma(spread(left, here + i + 1), column, b)
            c = fma(spread(left, here + i + 2), column, c)
            d = fma(spread(left, here + i + 3), column, d)
        add_to(out, i * width + j, a)
        add_to(out, (i + 1) * width + j, b)
        add_to(out, (i + 2) * width + j, c)
        add_to(out, (i + 3) * width + j, d)


@kernel
def viterbi(
    offsets: Ints,  # [document + 1]
    spans: Ints,
    firsts: Ints,
    log_initial: Floats,  # [width]
    log_transition: Floats,  # [k, width]
    log_back: Floats,  # its transpose
    log_across: Floats,  # [frame, width]: from any state of a frame to those of the others
    content: Floats,  # [clause, width]
    background: Floats,  # [clause]
    states: Ints,  # [clause]
    flags: NDArray[np.bool_],  # [clause]
) -> None:
    """No back-pointers are kept: the way back redoes the maximum for the one state on the path."""
    width, k = len(log_initial), firsts[-1]
    peaks = np.empty(len(log_across), np.float32)
    longest = np.max(offsets[1:] - offsets[:-1]) if len(offsets) > 1 else 0
    best = np.empty((longest + 1, width), np.float32)
    best[0] = log_initial
    for document in range(len(offsets) - 1):
        first, length = offsets[document], offsets[document + 1] - offsets[document]
        for t in range(length):
            here, top = t * width, splat(-np.inf)
            for frame in range(len(peaks)):
                peak = best[t, firsts[frame]]
                for i in range(firsts[frame] + 1, firsts[frame + 1]):
                    peak = max(peak, best[t, i])
                peaks[frame] = peak
            for j in range(0, width, LANES):
                before = load(best, here + j)
                arrival = splat(-np.inf) if t else before
                for frame in range(len(peaks) if t else 0):
                    arrival = maximum(arrival, spread(peaks, frame) + load(log_across, frame * width + j))
                for i in range(firsts[spans[j // LANES, 0]], firsts[spans[j // LANES, 1]] if t else 0):
                    arrival = maximum(arrival, spread(best, here + i) + load(log_transition, i * width + j))
                moved = arrival + load(content, (first + t) * width + j)
                after = maximum(moved, before + spread(background, first + t))
                store(best, here + width + j, after)
                top = maximum(top, after)
            top = splat(largest(top))
            for j in range(here + width, here + 2 * width, LANES):
                store(best, j, load(best, j) - top)

        state = int(np.argmax(best[length, :k]))
        for t in range(length - 1, -1, -1):
            source, score = state, np.float32(-np.inf) if t else best[0, state]
            for i in range(k if t else 0):
                if best[t, i] + log_back[state, i] > score:
                    source, score = i, best[t, i] + log_back[state, i]
            stays = best[t, state] + background[first + t] > score + content[first + t, state]
            states[first + t], flags[first + t] = state, stays
            state = state if stays else source
