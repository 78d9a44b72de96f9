"""The nearest few centres of each row, in one pass that remembers nothing.

Centres are measured exactly in the order of their scores, until the next score is beyond the last one kept.
"""

from functools import partial

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.assign.groups import (
    CHUNK,
    MOST_GROUPS,
    CentreGroups,
    GroupScratch,
    Scorer,
    best_lane,
    group_scratch_for,
    groups_of,
    lets_too_many_through,
    score_all,
    update_best_score,
)
from nearmean.engine.assign.screen import UNDERFLOW
from nearmean.engine.jit import inline, kernel
from nearmean.engine.jit.bytes import CENTRE_SPAN, PANEL
from nearmean.engine.jit.memory import store
from nearmean.engine.jit.vector import splat
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.rows import Rows, insert_ranked, squared_distance
from nearmean.engine.kernels.threads import per_thread, sum_spans

NO_SQUARES = np.empty((0, 1))
"""Asks for the labels alone."""


def groups_in_order(k: int, step: int = CENTRE_SPAN) -> CentreGroups:
    return groups_of(np.arange(k), round_up(-(-k // MOST_GROUPS), step))


def rank(
    rows: Rows,
    scorer: Scorer,
    groups: CentreGroups,
    threads: int,
    indices: Labels,
    squares: Floats,
    allowance: float,
) -> bool:
    """Fill in each row's nearest centres, and their squared distances unless that is NO_SQUARES.

    Gives up, and returns False, if rows need more than `allowance` exact distances each.
    """
    scratch = per_thread(partial(group_scratch_for, scorer, groups))

    def span(start: int, stop: int) -> int:
        return _rank_span(rows, scorer, groups, start, stop, allowance, scratch(), indices, squares)

    return sum_spans(span, rows.n, brute_force_work(rows.d, len(scorer.centres)) / 2, threads) is not None


@inline
def best_group(groups: CentreGroups, scratch: GroupScratch, slot: int) -> int:
    best, lowest = 0, np.float32(np.inf)
    for group in range(groups.n_groups):
        if scratch.best_scores[slot, group] < lowest:
            best, lowest = group, scratch.best_scores[slot, group]
    return best


@inline
def take_best(groups: CentreGroups, scratch: GroupScratch, slot: int, group: int) -> int:
    """The best-scoring centre of a group. Its score becomes infinite, so that it is not taken again."""
    lane = best_lane(groups, scratch, slot, group)
    scratch.scores[slot * len(groups.members) + lane] = np.inf
    update_best_score(groups, scratch, slot, group)
    centre: int = groups.members[lane]
    return centre


@inline
def _rank_row(
    rows: Rows,
    scorer: Scorer,
    groups: CentreGroups,
    i: int,
    scratch: GroupScratch,
    slot: int,
    kept: Labels,
    squares: Floats,
) -> int:
    """Fill in one row's `kept` and `squares`. Returns how many rivals were measured exactly.

    `squares[0]` begins negative if only the label is wanted. A lone candidate is then not measured at all.
    """
    centres, unit = scorer.centres, scorer.scale * scorer.scale * (1 + 1e-6)
    if scratch.lengths[slot] != scratch.lengths[slot]:  # an overflow: the scores say nothing
        for lane in range(0, len(groups.members), PANEL):
            store(scratch.scores, slot * len(groups.members) + lane, splat(scratch.scores, 0.0, PANEL))
            scratch.best_scores[slot, lane // groups.size] = 0
    found, measured, limit = 0, 0, np.inf
    while True:
        group = best_group(groups, scratch, slot)
        if scratch.best_scores[slot, group] > limit or scratch.best_scores[slot, group] == np.inf:
            return measured
        if squares[0] < 0 and not found:
            limit, found = scorer.limit(groups, scratch, slot, group), 1
            kept[0] = take_best(groups, scratch, slot, group)
            continue
        j = take_best(groups, scratch, slot, group)
        if j == len(centres):
            continue
        if squares[0] < 0:
            squares[0] = squared_distance(rows, i, centres, kept[0])
        found = insert_ranked(rows, i, centres, j, found, kept, squares)
        measured += 1
        if found == len(kept):
            limit = squares[found - 1] * unit + UNDERFLOW


@kernel
def _rank_span(
    rows: Rows,
    scorer: Scorer,
    groups: CentreGroups,
    start: int,
    stop: int,
    allowance: float,
    scratch: GroupScratch,
    indices: Labels,
    squares: Floats,
) -> int:
    """Returns the number of exact distances, or -1 if they are too many."""
    measured = 0
    for first in range(start, stop, CHUNK):
        count = min(CHUNK, stop - first)
        score_all(rows, scorer, groups, scratch, first, count, stop)
        for slot in range(count):
            own = squares[first + slot] if len(squares) else scratch.spare
            own[0] = 0 if len(squares) else -1
            measured += _rank_row(
                rows, scorer, groups, first + slot, scratch, slot, indices[first + slot], own
            )
        if lets_too_many_through(measured, allowance, first + count - start, rows.n):
            return -1
    return measured
