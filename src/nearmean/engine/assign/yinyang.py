"""A lower bound for each group of centres (Yinyang: Ding et al. 2015).

A row is skipped while its upper bound is below all its lower bounds. Otherwise it is scored against its own
group, which tightens the upper bound, and then against the groups whose lower bounds are still below that.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.base import Assigner, brute_force_work
from nearmean.engine.assign.groups import (
    CHUNK,
    MOST_GROUPS,
    CentreGroups,
    GroupScratch,
    Scorer,
    enqueue,
    group_scratch_for,
    groups_of,
    lets_too_many_through,
    score_queues,
)
from nearmean.engine.assign.hamerly import BruteForce
from nearmean.engine.assign.scorers import FAR, float_scorer
from nearmean.engine.assign.screen import UNDERFLOW
from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.bytes import PANEL
from nearmean.engine.jit.memory import OCTET, load, prefetch, store
from nearmean.engine.jit.vector import bits, least, lowest_bit, minimum, splat, where
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned, round_up, squared_lengths
from nearmean.engine.kernels.rows import Rows, nearer_of, prefetch_whole_row, squared_distance
from nearmean.engine.kernels.threads import per_thread, sum_spans

_SORTED = 8192
_NARROW_COLUMNS = 32
_BOUNDS_BYTES = 2**27
_DOWN, _UP = 1 - 1e-6, 1 + 1e-6


@record
class Bounds(NamedTuple):
    """Distances, in the scorer's unit."""

    lowers: Floats
    """(n, groups) to each group's nearest centre, apart from the row's own."""
    uppers: Floats
    """(n,) to the row's own centre."""
    labels: Labels
    moves: Floats
    """(k,) how far each centre has moved since the last call."""
    drifts: Floats
    """(groups,) the longest move in each."""
    rescale: float
    """From the last call's unit to this one's."""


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


def group_size_for(rows: Rows, k: int, step: int) -> int:
    """How many centres share a bound, as a multiple of `step`: as few as the memory for bounds allows."""
    allowed = max(_BOUNDS_BYTES, rows.n * rows.d * rows.cells.itemsize // 6) // (4 * rows.n)
    return round_up(-(-k // min(max(allowed // OCTET, 1) * OCTET, MOST_GROUPS)), step)


class GroupBounds:
    def __init__(self, rows: Rows, groups: CentreGroups, labels: Labels, threads: int) -> None:
        """The labels are kept up to date."""
        self.rows, self.groups, self.labels, self.threads = rows, groups, labels, threads
        self.lowers = aligned(rows.n * round_up(self.groups.n_groups, OCTET)).reshape(rows.n, -1)
        self.uppers = np.zeros(rows.n, np.float32)
        self._scale = 0.0

    def assign(self, scorer: Scorer, moves: Floats, allowance: float = np.inf) -> int | None:
        """Returns the number of scores; None if rows need over `allowance` exact distances each."""
        rows, groups, scale = self.rows, self.groups, scorer.scale
        if not self._scale:
            self._scratch = per_thread(partial(group_scratch_for, scorer, groups))
        rescale, self._scale = min(scale / (self._scale or scale), FAR), scale
        moves, drifts = np.minimum(moves * (scale * _UP), 1e30), np.zeros(self.lowers.shape[1], np.float32)
        drifts[: groups.n_groups] = np.append(moves, 0)[groups.members].reshape(-1, groups.size).max(axis=1)
        bounds = Bounds(self.lowers, self.uppers, self.labels, moves, drifts, rescale)

        def span(start: int, stop: int) -> int:
            lists = np.empty((2, _SORTED), np.int32)
            return _assign_span(rows, scorer, groups, bounds, start, stop, allowance, self._scratch(), lists)

        return sum_spans(span, rows.n, brute_force_work(rows.d, len(moves)) / 2, self.threads)


class Yinyang(Assigner):
    bounds: GroupBounds | None = None
    _is_first = True

    def __call__(self, centres: Floats) -> Labels:
        """The first call may be the only one. On narrow rows, setting bounds takes several times as long as
        brute force, so they wait for the second."""
        is_first, self._is_first = self._is_first, False
        if is_first and self.rows.d <= _NARROW_COLUMNS:
            self.labels[:], self.pairs = (
                BruteForce(self.rows, self.k, self.threads)(centres),
                self.rows.n * self.k,
            )
            return self.labels
        return super().__call__(centres)

    def _assign(self) -> int:
        screen = self.screen
        if not self.bounds:
            span = group_size_for(self.rows, self.k, PANEL)
            groups = groups_of(_compact_order(screen.centres, span), span)
            self.bounds = GroupBounds(self.rows, groups, self.labels, self.threads)
        return (
            self.bounds.assign(float_scorer(screen, self.bounds.groups, self.rows.blanks), screen.moves) or 0
        )


@inline
def _within(groups: CentreGroups, lowers: Floats, i: int, reach: float) -> int:
    """A bit for each group whose lower bound does not exceed `reach`."""
    beyond = 0
    for group in range(0, groups.n_groups, OCTET):
        beyond |= bits(load(lowers, i * lowers.shape[1] + group, OCTET) > reach) << group
    return ~beyond & ((1 << groups.n_groups) - 1)


@inline
def _lower_bound(score: float) -> float:
    return np.sqrt(np.float32(min(score - UNDERFLOW, FAR))) * _DOWN if score > UNDERFLOW else 0.0


@inline
def _decide(
    rows: Rows,
    scorer: Scorer,
    groups: CentreGroups,
    bounds: Bounds,
    i: int,
    scratch: GroupScratch,
    slot: int,
    may_wait: bool,
) -> int:
    """Label a scored row and renew its bounds. Returns how many rivals were measured exactly.

    With `may_wait`, a row that needs any is only prefetched, and -1 is returned: it is decided after the
    others.

    Any centre that scores within `limit` could be the nearest. Mostly there is one, and its group's new bound
    is the best of the others there. Several are compared exactly, and `nearest` is then no longer negative.
    """
    scores, lowers, centres = slot * len(groups.members), bounds.lowers, scorer.centres
    best, left = lowest_bit(scratch.scored[slot]), scratch.scored[slot]
    while left:
        group = lowest_bit(left)
        best = (
            group
            if scratch.best_scores[slot, np.uintp(group)] < scratch.best_scores[slot, np.uintp(best)]
            else best
        )
        left &= left - 1
    limit = scorer.limit(groups, scratch, slot, best)
    winner, nearest, measured, left = -1, -1.0, 0, scratch.scored[slot]
    while left:
        group = lowest_bit(left)
        left &= left - 1
        best_score = scratch.best_scores[slot, np.uintp(group)]
        if not best_score > limit:
            others = splat(lowers, np.inf, PANEL)
            for first in range(group * groups.size, (group + 1) * groups.size, PANEL):
                panel = load(scratch.scores, scores + first, PANEL)
                out = panel > limit * _UP
                others = minimum(where(out, panel, np.inf), others)
                close = ~bits(out) & ((1 << PANEL) - 1)
                while close:
                    j = groups.members[np.uintp(first + lowest_bit(close))]
                    close &= close - 1
                    if winner < 0:
                        winner = j
                    elif j < len(centres):
                        if may_wait:
                            prefetch_whole_row(rows, i)
                            return -1
                        if nearest < 0:
                            nearest = squared_distance(rows, i, centres, winner)
                        winner, nearest = nearer_of(rows, i, centres, j, winner, nearest)
                        measured += 1
            best_score = least(others) if nearest < 0 else 0.0
        lowers[np.uintp(i), np.uintp(group)] = _lower_bound(best_score)
    if nearest >= 0:  # a near tie: the groups of the losers keep their best score as the bound
        for group in range(groups.n_groups):
            if scratch.scored[slot] >> group & 1:
                lowers[i, group] = _lower_bound(scratch.best_scores[slot, group]) if limit < FAR else 0
    bounds.labels[i], bounds.uppers[i] = winner, np.sqrt(np.float32(limit)) * _UP
    return measured


@part
def _list_due(
    groups: CentreGroups, bounds: Bounds, start: int, stop: int, sizes: Labels, lists: Labels
) -> int:
    """Loosen the bounds by the centres' moves. List the rows whose label may change in `lists[1]`, by
    group."""
    lowers, labels, listed, ordered = bounds.lowers, bounds.labels, lists[0], lists[1]
    count, shrink = 0, np.float32(bounds.rescale * _DOWN)
    for i in range(start, stop):
        label = np.uint32(labels[i])
        upper = (bounds.uppers[i] * bounds.rescale + bounds.moves[label]) * _UP
        bounds.uppers[i] = upper
        for group in range(0, groups.n_groups, OCTET):
            place = i * lowers.shape[1] + group
            store(lowers, place, load(lowers, place, OCTET) * shrink - load(bounds.drifts, group, OCTET))
        if not upper < FAR or _within(groups, lowers, i, upper + 1e-15):
            listed[count] = i
            sizes[groups.group_of[label] + 1] += 1
            count += 1
    for group in range(groups.n_groups):
        sizes[group + 1] += sizes[group]
    for place in range(count):
        group = groups.group_of[labels[listed[place]]]
        ordered[sizes[group]] = listed[place]
        sizes[group] += 1
    for group in range(groups.n_groups + 1):
        sizes[group] = 0
    return count


@kernel
def _assign_span(
    rows: Rows,
    scorer: Scorer,
    groups: CentreGroups,
    bounds: Bounds,
    start: int,
    stop: int,
    allowance: float,
    scratch: GroupScratch,
    lists: Labels,
) -> int:
    pairs, measured, ahead, ordered = 0, 0, 1 + 1024 // (scorer.row_words + 32), lists[1]
    for begin in range(start, stop, _SORTED):
        end = min(begin + _SORTED, stop)
        count = _list_due(groups, bounds, begin, end, scratch.sizes, lists)
        for first in range(0, count, CHUNK):
            size = min(CHUNK, count - first)
            for slot in range(size):
                i, later = ordered[first + slot], ordered[min(first + slot + ahead, count - 1)]
                prefetch(bounds.lowers, later * bounds.lowers.shape[1])
                scorer.stage(rows, i, later, scratch, slot)
                scratch.scored[slot] = 0
                enqueue(scratch, slot, 1 << groups.group_of[bounds.labels[i]])
            pairs += score_queues(scorer, groups, scratch)
            for slot in range(size):
                i = ordered[first + slot]
                reach = np.sqrt(scorer.limit(groups, scratch, slot, groups.group_of[bounds.labels[i]])) * _UP
                enqueue(scratch, slot, _within(groups, bounds.lowers, i, reach) & ~scratch.scored[slot])
            pairs += score_queues(scorer, groups, scratch)
            waiting, count_waiting = lists[0], 0  # each slot has a turn, and those that waited a second
            for turn in range(2 * size):
                if turn - size == count_waiting:
                    break
                slot = turn if turn < size else waiting[turn - size]
                exact = _decide(
                    rows, scorer, groups, bounds, ordered[first + slot], scratch, slot, turn < size
                )
                if exact < 0:
                    waiting[count_waiting], count_waiting = slot, count_waiting + 1
                measured += max(exact, 0)
            if lets_too_many_through(measured, allowance, end - start, rows.n):
                return -1
    return pairs
