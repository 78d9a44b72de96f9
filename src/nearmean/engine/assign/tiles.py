"""The float32 screen for a tile of rows, one in each lane. Each row's two best scores stay in registers."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.screen import UNDERFLOW, Screen, length_with_blanks, shifted, upper_bound
from nearmean.engine.jit import inline, part, record
from nearmean.engine.jit.cpu import NATIVE
from nearmean.engine.jit.memory import OCTET, dots, load, store, store_transposed
from nearmean.engine.jit.vector import (
    Lanes,
    bits,
    equal,
    fma,
    lowest_bit,
    maximum,
    minimum,
    narrow,
    root,
    splat,
    where,
)
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up
from nearmean.engine.kernels.rows import Rows, nearer_of, prefetch_row, present

WIDTH = 2 * NATIVE
"""Rows in a tile. Two registers of rows by CENTRE_BATCH centres keep both multiply-add units busy."""
CENTRE_BATCH = 4


@record
class TileScratch(NamedTuple):
    """One thread's working space."""

    tile: Floats
    """(d × WIDTH,) the rows, shifted and scaled, column by column."""
    scores: Floats
    """(candidates × WIDTH,) without the rows' own squared lengths."""
    limits: Floats
    """(WIDTH,) the highest such score that the nearest centre could have."""
    margins: Floats
    """(WIDTH,) a lower bound on the distance to the runner-up, less an upper bound on that to the winner."""
    bound_sums: Floats
    """(WIDTH,) the sum of those two bounds."""
    winners: Labels
    nearest: Floats
    """(WIDTH,) the exact squared distance to the winner, while a near tie is decided."""
    overflows: Labels
    """(1,) whether a row ever had no finite length in float32."""
    blank_columns: Labels
    """(d,) the columns in which a row of the tile is blank."""
    blank_masks: Floats
    """(d × WIDTH,) for each of those columns, 1/4 where a row is blank and else 0."""


def tile_scratch_for(d: int, k: int) -> TileScratch:
    tile, scores = round_up(d, OCTET) * WIDTH, round_up(k, CENTRE_BATCH) * WIDTH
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
        np.empty(d, np.int32),
        np.empty(d * WIDTH, np.float32),
    )


@inline
def _shifted_octet(rows: Rows, screen: Screen, members: Labels, place: int, t: int) -> Lanes:
    return narrow(shifted(rows, screen, members[min(place, len(members) - 1)], t))


@inline
def fill_tile(rows: Rows, screen: Screen, members: Labels, first: int, tile: Floats) -> None:
    for lane in range(0, WIDTH, OCTET):
        at = first + lane
        for t in range(0, rows.d, OCTET):
            octets = (
                _shifted_octet(rows, screen, members, at, t),
                _shifted_octet(rows, screen, members, at + 1, t),
                _shifted_octet(rows, screen, members, at + 2, t),
                _shifted_octet(rows, screen, members, at + 3, t),
                _shifted_octet(rows, screen, members, at + 4, t),
                _shifted_octet(rows, screen, members, at + 5, t),
                _shifted_octet(rows, screen, members, at + 6, t),
                _shifted_octet(rows, screen, members, at + 7, t),
            )
            store_transposed(tile, t * WIDTH + lane, WIDTH, octets)


@part
def _zero_blanks(scratch: TileScratch) -> int:
    """Put 0 in the tile's blank cells, and note where they were. Returns how many columns had any."""
    count = 0
    for t in range(len(scratch.blank_columns)):
        column = load(scratch.tile, t * WIDTH, WIDTH)
        store(scratch.tile, t * WIDTH, present(column))
        store(
            scratch.blank_masks,
            count * WIDTH,
            where(equal(column, column), splat(scratch.tile, 0.0, WIDTH), 0.25),
        )
        scratch.blank_columns[count] = t
        count += bits(equal(column, column)) != (1 << WIDTH) - 1
    return count


@inline
def _without_blanks(
    scores: Lanes, lines: Floats, batch: Labels, scratch: TileScratch, blank_columns: int
) -> Lanes:
    """Take e_t², which is a quarter of a line's cell squared, off a batch's scores for each blank t."""
    a = b = c = d = splat(lines, 0.0, WIDTH)
    for place in range(blank_columns):
        mask, t = load(scratch.blank_masks, place * WIDTH, WIDTH), np.uint32(scratch.blank_columns[place] + 1)
        a = fma(mask, lines[np.uint32(batch[0]), t] ** 2, a)
        b = fma(mask, lines[np.uint32(batch[1]), t] ** 2, b)
        c = fma(mask, lines[np.uint32(batch[2]), t] ** 2, c)
        d = fma(mask, lines[np.uint32(batch[3]), t] ** 2, d)
    return scores[0] - a, scores[1] - b, scores[2] - c, scores[3] - d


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
    """Find the nearest candidate of up to WIDTH members, from `first` on. Returns how many members that was.

    `candidates` ascend, and are padded to a multiple of CENTRE_BATCH. The answers are the scratch's
    `winners`, with its `margins` and `bound_sums` in scaled units; those are 0 after a near tie.
    """
    fill_tile(rows, screen, members, first, scratch.tile)
    if rows.d >= OCTET:
        for place in range(first + WIDTH, min(first + 2 * WIDTH, len(members))):
            prefetch_row(rows, members[place])
    blank_columns = _zero_blanks(scratch) if rows.blanks else 0
    lengths = splat(scratch.tile, 0.0, WIDTH)
    for t in range(rows.d):
        column = load(scratch.tile, t * WIDTH, WIDTH)
        lengths = fma(column, column, lengths)

    best = second = splat(scratch.tile, np.inf, WIDTH)
    winners = splat(scratch.winners, 0, WIDTH)
    for place in range(0, len(candidates), CENTRE_BATCH):
        scores = dots(scratch.tile, 0, screen.lines, candidates, place, WIDTH, CENTRE_BATCH)
        if blank_columns:
            scores = _without_blanks(scores, screen.lines, candidates[place:], scratch, blank_columns)
        for offset in range(CENTRE_BATCH):
            score = scores[offset]
            store(scratch.scores, (place + offset) * WIDTH, score)
            winners = where(score < best, candidates[place + offset], winners)
            second = minimum(maximum(score, best), second)
            best = minimum(score, best)

    shrunk = lengths * (1 - screen.rounding.slop)
    store(scratch.winners, 0, winners)
    if blank_columns:
        for lane in range(WIDTH):
            scratch.limits[lane] = screen.lines[scratch.winners[lane], 0]
        lengths = length_with_blanks(lengths, load(scratch.limits, 0, WIDTH))
    upper, lower = upper_bound(screen.rounding, best + shrunk, lengths), second + shrunk - UNDERFLOW
    clear = lower > upper  # false for a NaN too, as from an overflow
    far, near = root(minimum(lower, 1e36)) * (1 - 1e-6), root(upper)
    store(scratch.margins, 0, where(clear, far - near, 0.0))
    store(scratch.bound_sums, 0, where(clear, (far + near) * (1 + 1e-6), 0.0))
    count = min(WIDTH, len(members) - first)
    unclear = ~bits(clear) & ((1 << count) - 1)
    if unclear:
        scratch.overflows[0] |= unclear & ~bits(lengths < np.inf) != 0
        store(scratch.limits, 0, upper - shrunk)
        _recheck(rows, screen.centres, members[first:], candidates, scratch, unclear)
    return count
