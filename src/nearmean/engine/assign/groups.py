"""Centres in groups across the lanes, and a chunk of rows that queue for the groups that they need."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned, round_up
from nearmean.engine.kernels.bytes import BATCH, PANEL, SPAN
from nearmean.engine.kernels.compiling import inline, part, record
from nearmean.engine.kernels.memory import OCTET, load
from nearmean.engine.kernels.vector import least, lowest_bit, minimum

CHUNK = 120
MOST_GROUPS = 48

Scorer: TypeAlias = Any
"""`FloatScorer` or `ByteScorer`. A score is a lower bound on a squared distance, times the scale squared."""


@record
class Groups(NamedTuple):
    members: Labels
    """The centre in each lane, or k for none."""
    homes: Labels
    """The group of each centre."""
    n_groups: int
    span: int
    """Lanes in a group."""


def groups_of(order: Indices, span: int) -> Groups:
    k = len(order)
    members, homes = np.full(round_up(k, span), k, np.int32), np.empty(k, np.int32)
    members[:k], homes[order] = order, np.arange(k) // span
    return Groups(members, homes, len(members) // span, span)


@record
class GroupScratch(NamedTuple):
    """One thread's working space, for a chunk of rows."""

    staged: Floats
    lengths: Floats
    scores: Floats
    floors: Floats
    """The best score in each group."""
    scored: Indices
    """A bit for each group that a row was scored against."""
    queues: Labels
    sizes: Labels
    values: Floats
    products: Labels
    spare: Floats


def group_scratch_for(scorer: Scorer, groups: Groups) -> GroupScratch:
    return GroupScratch(
        aligned((CHUNK + OCTET) * scorer.row_words).reshape(-1, scorer.row_words),
        np.zeros(CHUNK),
        aligned(CHUNK * len(groups.members)),
        np.zeros((CHUNK, groups.n_groups), np.float32),
        np.zeros(CHUNK, np.int64),
        np.zeros((groups.n_groups, CHUNK + OCTET), np.int32),
        np.zeros(groups.n_groups + 1, np.int32),
        aligned(round_up(scorer.centres.shape[1], SPAN)),
        aligned(BATCH * SPAN, np.int32),
        np.zeros(1),
    )


@inline
def enqueue(scratch: GroupScratch, slot: int, wanted: int) -> None:
    scratch.scored[slot] |= wanted
    while wanted:
        group = np.uintp(lowest_bit(wanted))
        scratch.queues[group, np.uint32(scratch.sizes[group])] = slot
        scratch.sizes[group] += 1
        wanted &= wanted - 1


@inline
def renew_floor(groups: Groups, scratch: GroupScratch, slot: int, group: int) -> None:
    first = slot * len(groups.members) + group * groups.span
    floor = load(scratch.scores, first, PANEL)
    for lane in range(PANEL, groups.span, PANEL):
        floor = minimum(load(scratch.scores, first + lane, PANEL), floor)
    scratch.floors[np.uintp(slot), np.uintp(group)] = least(floor)


@part
def score_queues(scorer: Scorer, groups: Groups, scratch: GroupScratch) -> int:
    """Empty the queues, and count the scores."""
    pairs = 0
    for group in range(groups.n_groups):
        size, queue = scratch.sizes[group], scratch.queues[group]
        if not size:
            continue
        for place in range(size, size + OCTET):
            queue[place] = queue[size - 1]
        scorer.score(scratch, queue, size, group * groups.span, groups.span, len(groups.members))
        for place in range(size):
            renew_floor(groups, scratch, queue[place], group)
        scratch.sizes[group] = 0
        pairs += size * groups.span
    return pairs


@inline
def is_spent(measured: int, allowance: float, done: int, rows: int) -> bool:
    """Whether a screen lets too many centres through. A few hard rows in a row do not decide it."""
    return measured > allowance * (done + rows // 16 + 16)
