"""Centres in groups, and a chunk of rows that queue for the groups that they must be scored against.

Scoring a whole queue at once keeps the group's centres in the cache. A lane is a centre's place in the
groups.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nearmean.engine.jit import inline, part, record
from nearmean.engine.jit.bytes import BLOCK_COLUMNS, CENTRE_SPAN, PANEL, ROW_BATCH
from nearmean.engine.jit.memory import OCTET, load
from nearmean.engine.jit.vector import bits, equal, least, lowest_bit, minimum
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned, round_up
from nearmean.engine.kernels.blanks import take_off_blanks
from nearmean.engine.kernels.rows import Rows

CHUNK = 120
"""The rows that are handled together. Each has a slot in the scratch."""
MOST_GROUPS = 48
"""A set of groups is the bits of one integer."""

Scorer: TypeAlias = Any
"""`FloatScorer` or `ByteScorer`. A score is a lower bound on a squared distance, times the scale squared."""


@record
class CentreGroups(NamedTuple):
    members: Labels
    """(n_groups × size,) the centre in each lane, or k for none."""
    group_of: Labels
    """(k,)"""
    n_groups: int
    size: int
    """Lanes in a group."""


def groups_of(order: Indices, group_size: int) -> CentreGroups:
    k = len(order)
    members, group_of = np.full(round_up(k, group_size), k, np.int32), np.empty(k, np.int32)
    members[:k], group_of[order] = order, np.arange(k) // group_size
    return CentreGroups(members, group_of, len(members) // group_size, group_size)


@record
class GroupScratch(NamedTuple):
    """One thread's working space, for a chunk of rows."""

    staged: Floats
    """(slots, words) the rows, as the scorer reads them."""
    lengths: Floats
    """(slots,) their squared lengths; NaN if the scores say nothing."""
    scores: Floats
    """(slots × lanes,)"""
    best_scores: Floats
    """(slots, n_groups)"""
    scored: Indices
    """(slots,) a bit for each group that the row was scored against."""
    queues: Labels
    """(n_groups, slots) the slots that wait for each group."""
    sizes: Labels
    """(n_groups + 1,) the length of each queue."""
    values: Floats
    """One rotated row, on its way to bytes."""
    products: Labels
    """(ROW_BATCH × CENTRE_SPAN,) from `byte_dots`."""
    spare: Floats
    """(1,) a row's squared distance, where the caller wants none."""
    blank_counts: Labels
    """(slots,)"""
    blank_columns: Labels
    """(slots, d) the columns in which each row is blank; no room if there can be none."""


def group_scratch_for(scorer: Scorer, groups: CentreGroups) -> GroupScratch:
    return GroupScratch(
        aligned((CHUNK + OCTET) * scorer.row_words).reshape(-1, scorer.row_words),
        np.zeros(CHUNK),
        aligned(CHUNK * len(groups.members)),
        np.zeros((CHUNK, groups.n_groups), np.float32),
        np.zeros(CHUNK, np.int64),
        np.zeros((groups.n_groups, CHUNK + OCTET), np.int32),
        np.zeros(groups.n_groups + 1, np.int32),
        aligned(round_up(scorer.centres.shape[1], BLOCK_COLUMNS)),
        aligned(ROW_BATCH * CENTRE_SPAN, np.int32),
        np.zeros(1),
        np.zeros(CHUNK, np.int32),
        np.zeros((CHUNK, scorer.cell_squares.shape[1]), np.int32),
    )


@inline
def enqueue(scratch: GroupScratch, slot: int, wanted: int) -> None:
    """`wanted` has a bit for each group."""
    scratch.scored[slot] |= wanted
    while wanted:
        group = np.uintp(lowest_bit(wanted))
        scratch.queues[group, np.uint32(scratch.sizes[group])] = slot
        scratch.sizes[group] += 1
        wanted &= wanted - 1


@inline
def update_best_score(groups: CentreGroups, scratch: GroupScratch, slot: int, group: int) -> None:
    first = slot * len(groups.members) + group * groups.size
    best_score = load(scratch.scores, first, PANEL)
    for lane in range(PANEL, groups.size, PANEL):
        best_score = minimum(load(scratch.scores, first + lane, PANEL), best_score)
    scratch.best_scores[np.uintp(slot), np.uintp(group)] = least(best_score)


@inline
def best_lane(groups: CentreGroups, scratch: GroupScratch, slot: int, group: int) -> int:
    """Where a group's best score is. Its first lane if the scores are NaN."""
    first, best_score = group * groups.size, scratch.best_scores[slot, group]
    for lane in range(first, first + groups.size, PANEL):
        matches = bits(equal(load(scratch.scores, slot * len(groups.members) + lane, PANEL), best_score))
        if matches:
            found: int = lane + lowest_bit(matches)
            return found
    return first


@part
def score_queues(scorer: Scorer, groups: CentreGroups, scratch: GroupScratch) -> int:
    """Score each queue against its group, and empty it. Returns the number of scores."""
    pairs = 0
    for group in range(groups.n_groups):
        size, queue = scratch.sizes[group], scratch.queues[group]
        if not size:
            continue
        for place in range(size, size + OCTET):
            queue[place] = queue[size - 1]  # slots are scored in whole batches
        first, lanes = group * groups.size, len(groups.members)
        scorer.score(scratch, queue, size, first, groups.size, lanes)
        for place in range(size):
            slot = queue[place]
            if len(scorer.cell_squares) and scratch.blank_counts[slot]:
                columns = scratch.blank_columns[slot, : scratch.blank_counts[slot]]
                take_off_blanks(
                    scorer.cell_squares, columns, first, first + groups.size, scratch.scores[slot * lanes :]
                )
            update_best_score(groups, scratch, slot, group)
        scratch.sizes[group] = 0
        pairs += size * groups.size
    return pairs


@inline
def score_all(
    rows: Rows, scorer: Scorer, groups: CentreGroups, scratch: GroupScratch, first: int, count: int, stop: int
) -> None:
    """Score so many rows from `first` on against every centre. Those before `stop` may be prefetched."""
    for slot in range(count):
        scorer.stage(rows, first + slot, min(first + slot + 2, stop - 1), scratch, slot)
        enqueue(scratch, slot, (1 << groups.n_groups) - 1)
    score_queues(scorer, groups, scratch)


@inline
def lets_too_many_through(measured: int, allowance: float, done: int, rows: int) -> bool:
    """Whether the first `done` rows took more exact distances than allowed, with a grace for a few hard
    rows."""
    return measured > allowance * (done + rows // 8 + 16)
