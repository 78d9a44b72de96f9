"""A lower bound for each group of centres (Yinyang: Ding et al. 2015), feeding the SIMD kernel.

Centres lie across the lanes, PANEL at a time. A row that its bounds cannot excuse is scored against its own
group, which tightens its upper bound, and then against the groups that are still within reach.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.base import Assigner, brute_work
from nearmean.engine.assign.screen import UNDERFLOW, Screen, ceiling, shifted
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned, round_up, squared_lengths
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.memory import OCTET, dots, load, prefetch, store
from nearmean.engine.kernels.rows import Rows, nearer_of, squared_distance
from nearmean.engine.kernels.threads import per_thread, run_spans
from nearmean.engine.kernels.vector import (
    NATIVE,
    bits,
    fma,
    least,
    lowest_bit,
    minimum,
    narrow,
    splat,
    total,
    where,
)

PANEL = 16
_BATCH = NATIVE // 2
"""Rows scored at once: eight registers of sums."""
_CHUNK = 128
_SORTED = 8192
_MOST_GROUPS = 48
_BOUNDS_BYTES = 2**27
_DOWN, _UP = 1 - 1e-6, 1 + 1e-6
_FAR = 1e18


@record
class Groups(NamedTuple):
    members: Labels
    """The centre in each lane of each panel, or k for none."""
    homes: Labels
    """The group of each centre."""
    panels: Floats
    """For each panel, the centres' streams across the lanes."""
    drifts: Floats
    """The longest move in each group, scaled."""
    n_groups: int
    span: int
    """Lanes in a group."""


@record
class GroupScratch(NamedTuple):
    """One thread's working space, for a chunk of rows."""

    streams: Floats
    lengths: Floats
    scores: Floats
    floors: Floats
    """The best score in each group."""
    scored: Indices
    """A bit for each group that a row was scored against."""
    queues: Labels
    sizes: Labels
    listed: Labels
    ordered: Labels


def _compact_order(centres: Floats, span: int) -> Indices:
    """Halve along the principal axis until each `span` of the order is a group of neighbours."""
    if len(centres) <= span:
        return np.arange(len(centres))
    offsets = centres - centres.mean(axis=0)
    offsets /= np.abs(offsets).max() or 1.0
    along = np.einsum("ij,j->i", offsets, offsets[squared_lengths(offsets).argmax()])
    along = np.einsum("ij,j->i", offsets, np.einsum("ij,i->j", offsets, along))
    halves = np.split(along.argsort(), [round_up(len(centres) // 2, span)])
    return np.concatenate([half[_compact_order(centres[half], span)] for half in halves])


class Grouped(Assigner):
    def __init__(self, rows: Rows, k: int, threads: int) -> None:
        super().__init__(rows, k, threads)
        allowed = max(_BOUNDS_BYTES, rows.n * rows.d * rows.cells.itemsize // 6) // (4 * rows.n)
        span = round_up(-(-k // min(max(allowed // OCTET, 1) * OCTET, _MOST_GROUPS)), PANEL)
        count = -(-k // span)
        self.groups = Groups(
            np.full(count * span, k, np.int32),
            np.zeros(k, np.int32),
            aligned(count * span * (rows.d + 1)),
            np.zeros(round_up(count, OCTET), np.float32),
            count,
            span,
        )
        self.lowers = aligned(rows.n * len(self.groups.drifts)).reshape(rows.n, -1)
        self.lowers[:, count:] = np.inf
        self.uppers = np.zeros(rows.n, np.float32)
        self._scale = 0.0
        self._group_scratch = per_thread(partial(_scratch_for, rows.d, self.groups))

    def _assign(self) -> int:
        groups, scale = self.groups, self.screen.terms[0]
        if not self._scale:
            order = _compact_order(self.screen.centres, groups.span)
            groups.members[: self.k] = order
            groups.homes[order] = np.arange(self.k) // groups.span
        rescale, self._scale = min(scale / (self._scale or scale), _FAR), scale
        _arrange(self.screen, groups)

        def span(start: int, stop: int) -> int:
            bounds = self.lowers, self.uppers, rescale
            return _assign_span(
                self.rows, self.screen, groups, start, stop, *bounds, self._group_scratch(), self.labels
            )

        return sum(run_spans(span, self.rows.n, brute_work(self.rows.d, self.k) / 2, self.threads))


def _scratch_for(d: int, groups: Groups) -> GroupScratch:
    return GroupScratch(
        np.zeros((_CHUNK + OCTET, d + 1), np.float32),
        np.zeros(_CHUNK),
        aligned(_CHUNK * len(groups.members)),
        np.zeros((_CHUNK, groups.n_groups), np.float32),
        np.zeros(_CHUNK, np.int64),
        np.zeros((groups.n_groups, _CHUNK + _BATCH), np.int32),
        np.zeros(groups.n_groups + 1, np.int32),
        *np.zeros((2, _SORTED), np.int32),
    )


@kernel
def _arrange(screen: Screen, groups: Groups) -> None:
    length = screen.streams.shape[1]
    for group in range(groups.n_groups):
        groups.drifts[group] = 0
    for lane, j in enumerate(groups.members):
        first = lane // PANEL * PANEL * length + lane % PANEL
        for t in range(length):
            groups.panels[np.uintp(first + t * PANEL)] = screen.streams[np.uint32(j), t]
        if j < len(screen.moves):
            group = lane // groups.span
            groups.drifts[group] = max(groups.drifts[group], screen.moves[j] * screen.terms[0] * _UP)


@inline
def _within(groups: Groups, lowers: Floats, i: int, reach: float) -> int:
    """A bit for each group whose lower bound does not exceed `reach`."""
    beyond = 0
    for group in range(0, groups.n_groups, OCTET):
        beyond |= bits(load(lowers, i * lowers.shape[1] + group, OCTET) > reach) << group
    return ~beyond & ((1 << groups.n_groups) - 1)


@inline
def _stage(rows: Rows, screen: Screen, i: int, later: int, scratch: GroupScratch, slot: int) -> None:
    """Write row i as a stream. Its last octet spills into the slots after it, which are filled later."""
    squares = splat(scratch.lengths, 0.0, OCTET)
    for t in range(0, rows.d, OCTET):
        prefetch(rows.cells, later * rows.row_step + t * rows.column_step)
        cells = shifted(rows, screen, i, t)
        squares = fma(cells, cells, squares)
        store(scratch.streams, slot * (rows.d + 1) + 1 + t, narrow(cells))
    length = total(squares)
    scratch.lengths[slot] = length if length < _FAR else np.nan
    scratch.streams[slot, 0] = length * (1 - screen.terms[1])


@inline
def _enqueue(scratch: GroupScratch, slot: int, wanted: int) -> None:
    scratch.scored[slot] |= wanted
    while wanted:
        group = np.uintp(lowest_bit(wanted))
        scratch.queues[group, np.uint32(scratch.sizes[group])] = slot
        scratch.sizes[group] += 1
        wanted &= wanted - 1


@part
def _score_queues(groups: Groups, scratch: GroupScratch) -> int:
    length, pairs = scratch.streams.shape[1], 0
    for group in range(groups.n_groups):
        size, queue = scratch.sizes[group], scratch.queues[group]
        if not size:
            continue
        for place in range(size, size + _BATCH):
            queue[place] = queue[size - 1]
        for lane in range(group * groups.span, (group + 1) * groups.span, PANEL):
            centre_lengths = load(groups.panels, lane * length, PANEL)
            for place in range(0, size, _BATCH):
                scores = dots(
                    groups.panels, lane * length + PANEL, scratch.streams, queue, place, PANEL, _BATCH
                )
                for offset in range(_BATCH):
                    slot = queue[np.uintp(place + offset)]
                    store(scratch.scores, slot * len(groups.members) + lane, scores[offset] + centre_lengths)
        for slot in queue[:size]:
            first = slot * len(groups.members) + group * groups.span
            floor = load(scratch.scores, first, PANEL)
            for lane in range(PANEL, groups.span, PANEL):
                floor = minimum(load(scratch.scores, first + lane, PANEL), floor)
            scratch.floors[np.uint32(slot), group] = least(floor)
        scratch.sizes[group] = 0
        pairs += size * groups.span
    return pairs


@inline
def _lower_bound(score: float) -> float:
    return np.sqrt(np.float32(min(score - UNDERFLOW, _FAR))) * _DOWN if score > UNDERFLOW else 0.0


@inline
def _decide(
    rows: Rows,
    screen: Screen,
    groups: Groups,
    i: int,
    scratch: GroupScratch,
    slot: int,
    lowers: Floats,
    uppers: Floats,
) -> int:
    """The nearest centre of a scored row. Renews its bounds.

    Any centre that scores within `limit` could be the nearest. Mostly there is one, and its group's new bound
    is the best of the others there. Several are compared exactly, and `nearest` is then no longer negative.
    """
    scores, best, left = slot * len(groups.members), np.inf, scratch.scored[slot]
    while left:
        best = min(best, scratch.floors[slot, np.uintp(lowest_bit(left))])
        left &= left - 1
    limit = ceiling(screen, best, scratch.lengths[slot])
    winner, nearest, left = -1, -1.0, scratch.scored[slot]
    while left:
        group = lowest_bit(left)
        left &= left - 1
        floor = scratch.floors[slot, np.uintp(group)]
        if not floor > limit:
            others = splat(lowers, np.inf, PANEL)
            for first in range(group * groups.span, (group + 1) * groups.span, PANEL):
                panel = load(scratch.scores, scores + first, PANEL)
                out = panel > limit * _UP
                others = minimum(where(out, panel, np.inf), others)
                close = ~bits(out) & ((1 << PANEL) - 1)
                while close:
                    j = groups.members[np.uintp(first + lowest_bit(close))]
                    close &= close - 1
                    if winner < 0:
                        winner = j
                    elif j < len(screen.centres):
                        if nearest < 0:
                            nearest = squared_distance(rows, i, screen.centres, winner)
                        winner, nearest = nearer_of(rows, i, screen.centres, j, winner, nearest)
            floor = least(others) if nearest < 0 else 0.0
        lowers[np.uintp(i), np.uintp(group)] = _lower_bound(floor)
    if nearest >= 0:  # a near tie: the groups of the losers keep their best score as the bound
        for group in range(groups.n_groups):
            if scratch.scored[slot] >> group & 1:
                lowers[i, group] = _lower_bound(scratch.floors[slot, group]) if limit < _FAR else 0
    uppers[i] = np.sqrt(np.float32(limit)) * _UP
    return winner


@part
def _list_unexcused(
    screen: Screen,
    groups: Groups,
    start: int,
    stop: int,
    bounds: tuple[Floats, Floats, float],
    scratch: GroupScratch,
    labels: Labels,
) -> int:
    """Loosen the bounds by the centres' moves, and order the rows they cannot excuse by their group."""
    lowers, uppers, rescale = bounds
    count, shrink = 0, np.float32(rescale * _DOWN)
    for i in range(start, stop):
        label = np.uint32(labels[i])
        upper = (uppers[i] * rescale + screen.moves[label] * screen.terms[0]) * _UP
        uppers[i] = upper
        for group in range(0, groups.n_groups, OCTET):
            place = i * lowers.shape[1] + group
            store(lowers, place, load(lowers, place, OCTET) * shrink - load(groups.drifts, group, OCTET))
        if not upper < _FAR or _within(groups, lowers, i, upper + 1e-15):
            scratch.listed[count] = i
            scratch.sizes[groups.homes[label] + 1] += 1
            count += 1
    for group in range(groups.n_groups):
        scratch.sizes[group + 1] += scratch.sizes[group]
    for i in scratch.listed[:count]:
        group = groups.homes[labels[i]]
        scratch.ordered[scratch.sizes[group]] = i
        scratch.sizes[group] += 1
    for group in range(groups.n_groups + 1):
        scratch.sizes[group] = 0
    return count


@kernel
def _assign_span(
    rows: Rows,
    screen: Screen,
    groups: Groups,
    start: int,
    stop: int,
    lowers: Floats,
    uppers: Floats,
    rescale: float,
    scratch: GroupScratch,
    labels: Labels,
) -> int:
    pairs, ahead = 0, 1 + 1024 // (rows.d + 32)
    for begin in range(start, stop, _SORTED):
        count = _list_unexcused(
            screen, groups, begin, min(begin + _SORTED, stop), (lowers, uppers, rescale), scratch, labels
        )
        for first in range(0, count, _CHUNK):
            chunk = scratch.ordered[first : min(first + _CHUNK, count)]
            for slot, i in enumerate(chunk):
                later = scratch.ordered[min(first + slot + ahead, count - 1)]
                prefetch(lowers, later * lowers.shape[1])
                _stage(rows, screen, i, later, scratch, slot)
                scratch.scored[slot] = 0
                _enqueue(scratch, slot, 1 << groups.homes[labels[i]])
            pairs += _score_queues(groups, scratch)
            for slot, i in enumerate(chunk):
                limit = ceiling(screen, scratch.floors[slot, groups.homes[labels[i]]], scratch.lengths[slot])
                _enqueue(
                    scratch, slot, _within(groups, lowers, i, np.sqrt(limit) * _UP) & ~scratch.scored[slot]
                )
            pairs += _score_queues(groups, scratch)
            for slot, i in enumerate(chunk):
                labels[i] = _decide(rows, screen, groups, i, scratch, slot, lowers, uppers)
    return pairs
