"""Grow one cluster into k by splits, and improve k clusters by rounds of splits and merges."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nearmean.engine.search.split_merge.partition import Partition

_WEAK_SPLIT = 0.3
"""A split waits for a later round if it gains less than this share of the best split's gain."""
_FIRST_EXTRA = 0.25
"""The share of k that the first split-merge round adds and takes away. A round that fails halves it."""
_WORTHWHILE, _MOST_EXTRA_ROUNDS = 0.005, 20
"""Rounds go on past their count for as long as each saves this share of the SSE."""


class SplitMergeBudget(NamedTuple):
    growth_factor: float
    """The most by which one round of splits multiplies the number of clusters."""
    split_steps: int
    """Iterations spent on finding where to cut a cluster."""
    sweeps: int
    """Over the rows, after each change in the number of clusters."""
    rounds: int
    """Split-merge rounds, once there are k clusters."""
    neighbours: int
    """In a sweep, a row is tried in so many clusters near its own."""
    final_neighbours: tuple[int, ...] = ()
    """The same for each further set of sweeps at the end."""


def grow(
    partition: Partition,
    k: int,
    budget: SplitMergeBudget,
    rng: np.random.Generator,
    report: Callable[[float], None],
) -> bool:
    """Reach k clusters. False if the rows are too alike for that, at the precision at which they are held."""
    partition.start(k, rng)
    while partition.k < k:
        goal = min(math.ceil(partition.k * budget.growth_factor), k)
        if not partition.admit_rows(goal):
            return False
        if not _split(partition, goal - partition.k, (k - partition.k) // 8, budget, rng):
            return False
        partition.improve(budget.sweeps, budget.neighbours)
        report(math.log(partition.k, k))
    if not partition.admit_rows(math.inf):
        return False
    partition.improve(budget.sweeps, budget.neighbours)
    return True


def split_and_merge(
    partition: Partition, budget: SplitMergeBudget, rng: np.random.Generator, report: Callable[[float], None]
) -> int:
    """Lower the SSE, and keep the number of clusters. Returns how many rounds were made."""
    k, rounds = partition.k, 0
    extra = math.ceil(k * _FIRST_EXTRA)
    while budget.rounds and rounds < budget.rounds + _MOST_EXTRA_ROUNDS:
        saved, before, rounds = partition.save(), partition.sse, rounds + 1
        if _split(partition, extra, extra, budget, rng):
            partition.improve(budget.sweeps, budget.neighbours)
        while partition.k > k and _merge(partition, partition.k - k):
            partition.improve(budget.sweeps, budget.neighbours)
        if partition.k > k or not partition.sse < before:
            partition.restore(saved, k)
            extra = math.ceil(extra / 2)
        report(min(rounds, budget.rounds) / (budget.rounds + 1))
        if rounds >= budget.rounds and partition.sse >= before * (1 - _WORTHWHILE):
            break
    for neighbours in budget.final_neighbours:
        partition.improve(budget.sweeps, neighbours)
    report(1.0)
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


def _merge(partition: Partition, most: int) -> int:
    """Merge the pairs that raise the SSE least (Ward 1963), with no cluster in two. Returns how many."""
    partners, squares = partition.merge_partners()
    mass, wcss = partition.mass, partition.wcss
    joint_mass, separate = mass + mass[partners], partition.cluster_sse(mass, wcss)
    joint_wcss = wcss + wcss[partners] + squares * mass * mass[partners] / np.maximum(joint_mass, 1e-300)
    costs = partition.cluster_sse(joint_mass, joint_wcss) - (separate + separate[partners])
    merged_into, used = np.arange(partition.k), set[int]()
    cheapest_first = np.argsort(costs, kind="stable")
    for j, partner in zip(cheapest_first.tolist(), partners[cheapest_first].tolist(), strict=True):
        if len(used) < 2 * most and j != partner and j not in used and partner not in used:
            merged_into[j] = partner
            used |= {j, partner}
    kept, numbers = np.unique(merged_into, return_inverse=True)
    partition.renumber(numbers.astype(np.int32), len(kept))
    return len(used) // 2
