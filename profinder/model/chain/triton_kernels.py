"""The chain's kernels. One program scans a whole document, with a thread for each state.

A program's registers hold one message and no part of the transition, which it reads from the cache at each
step. So a larger model needs no more registers. Threads pass a message on through the row in memory where
it is kept in any case.
"""

import triton
import triton.language as tl

_SIZES = ("states", "frames", "widest")  # They change as a model grows, which must not compile it again.


@triton.jit
def _step(  # type: ignore[no-untyped-def]
    message, by_frame, places, matrix, across, weights, states, frames, widest,
    STATES: tl.constexpr, ROWS: tl.constexpr, BEST: tl.constexpr,
):  # fmt: skip
    """The product of a stored message and the transition; if `BEST`, in the max-plus semiring.

    A state takes from each of its frame's states through `matrix`, and from each other frame's total
    through `across`. A total is of the message times `weights`.
    """
    state, row = tl.arange(0, STATES), tl.arange(0, ROWS)[:, None]
    real = state < states
    first, size = tl.load(places + state, real, 0), tl.load(places + states + state, real, 0)
    nothing: tl.constexpr = float("-inf") if BEST else 0.0
    arrived, total = (
        tl.full([ROWS, STATES], nothing, tl.float32),
        tl.full([ROWS, STATES], nothing, tl.float32),
    )
    tl.debug_barrier()  # The message is whole, and the last step's totals have been read.
    at = 0
    while at < widest:
        source, known = first[None, :] + at + row, at + row < size[None, :]
        value = tl.load(message + source, known, nothing)
        move = tl.load(matrix + source * states + state[None, :], known, nothing)
        if BEST:
            arrived, total = tl.maximum(arrived, value + move), tl.maximum(total, value)
        else:
            arrived, total = arrived + value * move, total + value * tl.load(weights + source, known, 0.0)
        at += ROWS
    frame = tl.load(places + 2 * states + state, real, 0)
    tl.store(by_frame + frame, _reduced(total, BEST), real & (state == first))
    tl.debug_barrier()
    at = 0
    while at < frames:
        value = tl.load(by_frame + at + row, at + row < frames, nothing)
        known = (at + row < frames) & real[None, :]
        move = tl.load(across + (at + row) * states + state[None, :], known, nothing)
        arrived = tl.maximum(arrived, value + move) if BEST else arrived + value * move
        at += ROWS
    return _reduced(arrived, BEST)


@triton.jit
def _reduced(tile, BEST: tl.constexpr):  # type: ignore[no-untyped-def]
    return tl.max(tile, 0) if BEST else tl.sum(tile, 0)


@triton.jit(do_not_specialize=_SIZES)
def forward(  # type: ignore[no-untyped-def]
    offsets, places, by_frame, matrix, across, weights, initial, emitted, stay, peak,  # in
    before, predictions, scale, log_z,  # out: the message into each clause, its step ahead, and the new mass
    negligible, states, frames, widest, STATES: tl.constexpr, ROWS: tl.constexpr,
):  # fmt: skip
    document, state = tl.program_id(0), tl.arange(0, STATES)
    start, stop, real = tl.load(offsets + document), tl.load(offsets + document + 1), state < states
    alpha, total = tl.load(initial + state, real, 0.0), tl.full([], 0.0, tl.float64)
    clause = start
    while clause < stop:
        row = clause * states
        tl.store(before + row + state, alpha, real)
        moved = _step(
            before + row, by_frame + document * frames, places, matrix, across, weights,
            states, frames, widest, STATES, ROWS, False,
        )  # fmt: skip
        predicted = tl.where(clause > start, moved, alpha)
        after = predicted * tl.load(emitted + row + state, real, 0.0) + alpha * tl.load(stay + clause)
        kept = after > negligible
        after = tl.where(kept, after, 0.0)
        mass = tl.sum(after)
        # A state that was dropped is marked, so that the backward pass gives it no gradient.
        tl.store(predictions + row + state, tl.where(kept, predicted, -1.0), real)
        tl.store(scale + clause, mass)
        total += tl.log(mass).to(tl.float64) + tl.load(peak + clause).to(tl.float64)
        alpha = after / mass
        clause += 1
    tl.store(log_z + document, total)


@triton.jit(do_not_specialize=_SIZES)
def backward(  # type: ignore[no-untyped-def]
    offsets, places, by_frame, matrix, across, weights,  # in: the transition's transpose
    d_log_z, emitted, stay, before, predictions, scale,  # in
    d_initial, d_predicted, d_emitted, d_stay,  # out
    states, frames, widest, STATES: tl.constexpr, ROWS: tl.constexpr,
):  # fmt: skip
    document, state = tl.program_id(0), tl.arange(0, STATES)
    start, clause, real = tl.load(offsets + document), tl.load(offsets + document + 1) - 1, state < states
    beta = tl.where(real & (clause >= start), tl.load(d_log_z + document), 0.0)
    while clause >= start:
        row = clause * states
        predicted = tl.load(predictions + row + state, real, -1.0)
        scaled = tl.where(predicted >= 0, beta / tl.load(scale + clause), 0.0)
        arrival = scaled * tl.load(emitted + row + state, real, 0.0)
        tl.store(d_emitted + row + state, scaled * predicted, real)
        tl.store(d_stay + clause, tl.sum(scaled * tl.load(before + row + state, real, 0.0)))
        tl.store(d_predicted + row + state, tl.where(clause > start, arrival, 0.0), real)
        moved = _step(
            d_predicted + row, by_frame + document * frames, places, matrix, across, weights,
            states, frames, widest, STATES, ROWS, False,
        )  # fmt: skip
        beta = tl.where(clause > start, moved, arrival) + scaled * tl.load(stay + clause)
        clause -= 1
    tl.store(d_initial + document.to(tl.int64) * states + state, beta, real)


@triton.jit(do_not_specialize=_SIZES)
def viterbi(  # type: ignore[no-untyped-def]
    offsets, places, by_frame, matrix, across, transposed, initial, content, background,  # in: all logarithms
    before, path, flags,  # out
    states, frames, widest, STATES: tl.constexpr, ROWS: tl.constexpr,
):  # fmt: skip
    """No back-pointers are kept: the way back redoes the maximum for the one state on the path."""
    document, state = tl.program_id(0), tl.arange(0, STATES)
    start, stop, real = tl.load(offsets + document), tl.load(offsets + document + 1), state < states
    never: tl.constexpr = float("-inf")
    best = tl.load(initial + state, real, never)
    clause = start
    while clause < stop:
        row = clause * states
        tl.store(before + row + state, best, real)
        moved = _step(
            before + row, by_frame + document * frames, places, matrix, across, across,
            states, frames, widest, STATES, ROWS, True,
        )  # fmt: skip
        moved = tl.where(clause > start, moved, best) + tl.load(content + row + state, real, never)
        best = tl.maximum(moved, best + tl.load(background + clause))
        best -= tl.max(best)
        clause += 1

    current = tl.minimum(tl.argmax(best, 0), states - 1)
    while clause > start:
        clause -= 1
        row = clause * states
        kept = tl.load(before + row + current)
        sources = tl.load(before + row + state, real, never)
        sources += tl.load(transposed + current * states + state, real, never)
        arrival = tl.where(clause > start, tl.max(sources), kept)
        stays = kept + tl.load(background + clause) > arrival + tl.load(content + row + current)
        tl.store(path + clause, current)
        tl.store(flags + clause, stays.to(tl.int32))
        current = tl.where(stays, current, tl.minimum(tl.argmax(sources, 0), states - 1))
