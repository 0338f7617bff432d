"""Forward-backward and Viterbi, a document at a time, so that its messages stay in the cache.

`width` is the number of states `k`, padded to whole vectors; a padded state has probability zero.
"""

import numpy as np
from numpy.typing import NDArray

from profinder.model.chain.potentials import FLOOR, NEGLIGIBLE
from profinder.model.fused.simd import (
    LANES,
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
)  # fmt: skip

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]


@kernel
def forward_backward(
    offsets: Ints,  # [document + 1]: each document's first clause
    k: int,
    initial: Floats,  # [width]
    transition: Floats,  # [k, width]
    reverse: Floats,  # [k, width]: the transpose
    content: Floats,  # [clause, width]
    background: Floats,  # [clause]
    weights: Floats,  # [document]: d loss / d log Z; empty to skip the backward pass
    log_z: NDArray[np.float64],  # [document]
    d_initial: Floats,  # [width]
    d_transition: Floats,  # [width, width]
    d_content: Floats,  # [clause, width]
    d_background: Floats,  # [clause]
) -> None:
    width = len(initial)
    longest = np.max(offsets[1:] - offsets[:-1]) if len(offsets) > 1 else 0
    alpha = np.empty((longest + 1, width), np.float32)  # Row t is the message before clause t.
    emitted = np.empty((longest, width), np.float32)
    stay, inverse = np.empty(longest, np.float32), np.empty(longest, np.float32)
    beta = np.empty(width, np.float32)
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
            for j in range(0, width, LANES):
                emission = exp(maximum(load(content, row + j) - splat(peak), splat(FLOOR)))
                before = load(alpha, here + j)
                moved = emission * (combine_rows(alpha, here, transition, j, width, 0, k) if t else before)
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
            for j in range(0, width, LANES):
                add_to(
                    beta, j, combine_rows(emitted, here, reverse, j, width, 0, k) if t else load(emitted, j)
                )
        for j in range(0, width, LANES):
            add_to(d_initial, j, load(beta, j))
        _add_outer_products(alpha, emitted, length, k, width, d_transition)


@inline
def _add_outer_products(left: Floats, right: Floats, length: int, k: int, width: int, out: Floats) -> None:
    """out += left[1:length].T @ right[1:length], four rows of `out` at a time."""
    for j in range(0, width, LANES):
        for i in range(0, k, 4):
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
    k: int,
    log_initial: Floats,  # [width]
    log_transition: Floats,  # [k, width]
    content: Floats,  # [clause, width]
    background: Floats,  # [clause]
    states: Ints,  # [clause]
    flags: NDArray[np.bool_],  # [clause]
) -> None:
    """No back-pointers are kept: the way back redoes the maximum for the one state on the path."""
    width = len(log_initial)
    longest = np.max(offsets[1:] - offsets[:-1]) if len(offsets) > 1 else 0
    best = np.empty((longest + 1, width), np.float32)
    best[0] = log_initial
    for document in range(len(offsets) - 1):
        first, length = offsets[document], offsets[document + 1] - offsets[document]
        for t in range(length):
            here, top = t * width, splat(-np.inf)
            for j in range(0, width, LANES):
                before = load(best, here + j)
                arrival = splat(-np.inf) if t else before
                for i in range(k if t else 0):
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
                if best[t, i] + log_transition[i, state] > score:
                    source, score = i, best[t, i] + log_transition[i, state]
            stays = best[t, state] + background[first + t] > score + content[first + t, state]
            states[first + t], flags[first + t] = state, stays
            state = state if stays else source
