"""Grow one cluster into k by splits, and improve k clusters by rounds of splits and merges."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import kernel
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.search.split_merge.partition import Partition, ward_factor

_WEAK_SPLIT = 0.3
"""A split waits for a later round if it gains less than this share of the best split's gain."""
_EXTRA = 0.3
"""The share of k that a round adds and takes away again. A round that fails halves it."""
_WORTHWHILE, _MOST_EXTRA_ROUNDS = 0.005, 20
"""Rounds go on past their count for as long as each saves this share of the SSE."""
_MERGE_POOL = 2
"""Merges are chosen among so many times as many of the cheapest. If those clash, all are priced again."""
_MOST_SURPRISE = 0.1
"""The most by which a cluster's SSE on all rows may exceed the sample's estimate, as a share of the mean."""


class SplitMergeBudget(NamedTuple):
    split_steps: int
    """Iterations spent on finding where to cut a cluster."""
    sweeps: int
    """Over the rows, after the splits of each round."""
    rounds: int
    """Split-merge rounds, once there are k clusters."""
    neighbours: int
    """In a sweep, a row is tried in so many clusters near its own."""
    final_sweeps: int
    final_neighbours: int
    least_splits: float = 0.25
    """The share of the clusters still wanted that each step of growth adds, however little they gain."""
    rows: float = math.inf
    """How many take part before the final sweeps."""
    sampled_until: float = 1
    """They all do once growth has reached so many clusters. A late row is tried in every cluster, which is
    dear, but frees it from the first cuts."""


def grow(
    partition: Partition,
    k: int,
    budget: SplitMergeBudget,
    rng: np.random.Generator,
    report: Callable[[float], None],
) -> bool:
    """Reach k clusters. False if the rows are too alike for that, at the precision at which they are held.

    Growth goes past k and merges back, as only sweeps can show which splits were worth a centre.
    """
    partition.start(k, rng)
    top = k + math.ceil(k * _EXTRA) if partition.k < k else k
    while partition.k < top:
        goal = min(2 * partition.k, top)
        if not partition.admit_rows(budget.rows * min(goal / budget.sampled_until, 1) ** 2):
            return False
        if not _split(
            partition, goal - partition.k, int((top - partition.k) * budget.least_splits), budget, rng
        ):
            break
        partition.improve(1, budget.neighbours)
        report(math.log(partition.k, top))
    return partition.k >= k and _merge_down_to(partition, k) and partition.admit_rows(budget.rows)


def split_and_merge(
    partition: Partition, budget: SplitMergeBudget, rng: np.random.Generator, report: Callable[[float], None]
) -> tuple[int, float]:
    """Lower the SSE, and keep the number of clusters. Returns how many rounds were made, and the share of the
    SSE that they saved."""
    before = partition.sse
    rounds = _make_rounds(partition, budget, rng, report)
    gain = max(1 - partition.sse / before, 0.0) if before else 0.0
    mass, wcss, points = partition.mass.copy(), partition.wcss.copy(), len(partition.labels)
    partition.settle(budget.final_sweeps, budget.final_neighbours)
    if len(partition.labels) > points:  # the sample may have missed far rows, which deserve a centre
        expected = wcss * (partition.mass / mass) * (1 + 3 / np.sqrt(mass * points / mass.sum()))
        if (partition.wcss - expected).max() > _MOST_SURPRISE * partition.wcss.mean():
            rounds += _make_rounds(partition, budget._replace(rounds=1), rng, lambda _: None)
            partition.settle(budget.final_sweeps, budget.final_neighbours)
    report(1.0)
    return rounds, gain


def _make_rounds(
    partition: Partition, budget: SplitMergeBudget, rng: np.random.Generator, report: Callable[[float], None]
) -> int:
    k, rounds = partition.k, 0
    extra = math.ceil(k * _EXTRA)
    while budget.rounds and rounds < budget.rounds + _MOST_EXTRA_ROUNDS:
        saved, before, rounds = partition.save(), partition.sse, rounds + 1
        if _split(partition, extra, extra, budget, rng):
            partition.improve(budget.sweeps, budget.neighbours)
        if not (_merge_down_to(partition, k) and partition.sse < before):
            partition.restore(saved, k)
            extra = math.ceil(extra / 2)
        report(min(rounds, budget.rounds) / (budget.rounds + 1))
        if rounds >= budget.rounds and partition.sse >= before * (1 - _WORTHWHILE):
            break
        partition.admit_rows(budget.rows)
    return rounds


def _split(
    partition: Partition, most: int, least: int, budget: SplitMergeBudget, rng: np.random.Generator
) -> int:
    """Split the clusters that gain most. Returns how many."""
    gains, is_beyond_cut = partition.bisect(budget.split_steps, rng)
    mass, wcss, k = partition.mass, partition.wcss, partition.k
    if partition.spherical:
        gains = partition.cluster_sse(mass, wcss) - partition.cluster_sse(mass, wcss - gains)
    count = min(most, max(least, int((gains > _WEAK_SPLIT * gains.max()).sum())), int((gains > 0).sum()))
    numbers = np.arange(k, dtype=np.int32)
    numbers[np.argsort(-gains, kind="stable")[:count]] = np.arange(k, k + count)
    partition.renumber(numbers, k + count, is_beyond_cut)
    return count


def _merge_down_to(partition: Partition, k: int) -> bool:
    """Merge the pairs that raise the SSE least (Ward 1963). False if there are none."""
    while (before := partition.k) > k:
        partners, squares = partition.merge_partners()
        mass, wcss = partition.mass, partition.wcss
        separate = partition.cluster_sse(mass, wcss)
        joint_wcss = wcss + wcss[partners] + squares * ward_factor(mass, mass[partners])
        costs = partition.cluster_sse(mass + mass[partners], joint_wcss) - (separate + separate[partners])
        cheapest = np.argsort(costs, kind="stable")[: _MERGE_POOL * (before - k)]
        targets = np.arange(before, dtype=np.int32)
        _choose_merges(cheapest, partners.astype(np.int32), mass, before - k, np.zeros(before), targets)
        is_kept = targets == np.arange(before)
        partition.renumber((is_kept.cumsum(dtype=np.int32) - 1)[targets], int(is_kept.sum()))
        if partition.k == before:
            return False
    return True


@kernel
def _choose_merges(
    clusters: Indices, partners: Labels, mass: Floats, most: int, gained: Floats, targets: Labels
) -> None:
    """Send up to `most` of these clusters to their partners. One partner may take several, while together
    they weigh too little to move its mean far. `gained`, (k,), is scratch."""
    for j in clusters:
        partner = partners[j]
        is_free = j != partner and not gained[j] and targets[partner] == partner
        if most and is_free and (not gained[partner] or gained[partner] + mass[j] <= mass[partner]):
            targets[j], most = partner, most - 1
            gained[partner] += max(mass[j], 1e-300)
