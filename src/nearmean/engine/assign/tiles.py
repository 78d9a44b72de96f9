"""The fused kernel: rows lie across the lanes, and the two best centres of each stay in registers."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.screen import UNDERFLOW, Screen, ceiling, shifted
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up
from nearmean.engine.kernels.compiling import inline, part, record
from nearmean.engine.kernels.cpu import NATIVE
from nearmean.engine.kernels.memory import OCTET, dots, load, store, store_transposed
from nearmean.engine.kernels.rows import Rows, fetch, nearer_of
from nearmean.engine.kernels.vector import (
    Lanes,
    bits,
    fma,
    lowest_bit,
    maximum,
    minimum,
    narrow,
    root,
    splat,
    where,
)

WIDTH = 2 * NATIVE
"""Rows in a tile. Two registers of rows by BATCH centres keep both multiply-add units busy."""
BATCH = 4


@record
class TileScratch(NamedTuple):
    """One thread's working space."""

    tile: Floats
    scores: Floats
    limits: Floats
    gaps: Floats
    spans: Floats
    winners: Labels
    nearest: Floats
    overflows: Labels
    """One number: whether a row ever had no finite length in float32."""


def tile_scratch_for(d: int, k: int) -> TileScratch:
    tile, scores = round_up(d, OCTET) * WIDTH, round_up(k, BATCH) * WIDTH
    room = aligned(tile + scores + 4 * WIDTH)
    ends = room[tile + scores :].reshape(4, WIDTH)
    return TileScratch(
        room[:tile],
        room[tile : tile + scores],
        ends[0],
        ends[1],
        ends[2],
        ends[3].view(np.int32),
        np.empty(WIDTH),
        np.zeros(1, np.int32),
    )


@inline
def _piece(rows: Rows, screen: Screen, members: Labels, place: int, t: int) -> Lanes:
    return narrow(shifted(rows, screen, members[min(place, len(members) - 1)], t))


@inline
def fill_tile(rows: Rows, screen: Screen, members: Labels, first: int, tile: Floats) -> None:
    for lane in range(0, WIDTH, OCTET):
        at = first + lane
        for t in range(0, rows.d, OCTET):
            pieces = (
                _piece(rows, screen, members, at, t),
                _piece(rows, screen, members, at + 1, t),
                _piece(rows, screen, members, at + 2, t),
                _piece(rows, screen, members, at + 3, t),
                _piece(rows, screen, members, at + 4, t),
                _piece(rows, screen, members, at + 5, t),
                _piece(rows, screen, members, at + 6, t),
                _piece(rows, screen, members, at + 7, t),
            )
            store_transposed(tile, t * WIDTH + lane, WIDTH, pieces)


@part
def _recheck(
    rows: Rows, centres: Floats, members: Labels, candidates: Labels, scratch: TileScratch, unclear: int
) -> None:
    """Decide the unclear lanes by exact distances to the candidates whose scores are within their limits."""
    limits = load(scratch.limits, 0, WIDTH)
    store(scratch.nearest, 0, splat(scratch.nearest, np.inf, WIDTH))
    for place, j in enumerate(candidates):
        close = unclear & ~bits(load(scratch.scores, place * WIDTH, WIDTH) > limits)
        while close and j < len(centres):
            lane = lowest_bit(close)
            close &= close - 1
            scratch.winners[lane], scratch.nearest[lane] = nearer_of(
                rows,
                members[lane],
                centres,
                j,
                scratch.winners[lane],
                scratch.nearest[lane],
            )


@inline
def assign_tile(
    rows: Rows, screen: Screen, members: Labels, first: int, candidates: Labels, scratch: TileScratch
) -> int:
    """Find the nearest candidate of WIDTH members from `first` on, and say how many members that was.

    `candidates` ascend, and are padded to a multiple of BATCH. `scratch.winners` gets the answers, and
    `scratch.gaps` a lower bound, in scaled units, on how much farther the next candidate is.
    `scratch.spans` gets the sum of the two distances of which that is the difference.
    """
    fill_tile(rows, screen, members, first, scratch.tile)
    if rows.d >= OCTET:
        for place in range(first + WIDTH, min(first + 2 * WIDTH, len(members))):
            fetch(rows, members[place])
    lengths = splat(scratch.tile, 0.0, WIDTH)
    for t in range(rows.d):
        column = load(scratch.tile, t * WIDTH, WIDTH)
        lengths = fma(column, column, lengths)

    best = second = splat(scratch.tile, np.inf, WIDTH)
    winners = splat(scratch.winners, 0, WIDTH)
    for place in range(0, len(candidates), BATCH):
        scores = dots(scratch.tile, 0, screen.streams, candidates, place, WIDTH, BATCH)
        for offset in range(BATCH):
            score = scores[offset]
            store(scratch.scores, (place + offset) * WIDTH, score)
            winners = where(score < best, candidates[place + offset], winners)
            second = minimum(maximum(score, best), second)
            best = minimum(score, best)

    shrunk = lengths * (1 - screen.terms[1])
    upper, lower = ceiling(screen.terms, best + shrunk, lengths), second + shrunk - UNDERFLOW
    clear = lower > upper  # false for a NaN too, as from a blank cell or an overflow
    store(scratch.winners, 0, winners)
    far, near = root(minimum(lower, 1e36)) * (1 - 1e-6), root(upper)
    store(scratch.gaps, 0, where(clear, far - near, 0.0))
    store(scratch.spans, 0, where(clear, (far + near) * (1 + 1e-6), 0.0))
    count = min(WIDTH, len(members) - first)
    unclear = ~bits(clear) & ((1 << count) - 1)
    if unclear:
        scratch.overflows[0] |= unclear & ~bits(lengths < np.inf) != 0
        store(scratch.limits, 0, upper - shrunk)
        _recheck(rows, screen.centres, members[first:], candidates, scratch, unclear)
    return count
