"""Grow one cluster into k by splits, and then add a few and merge as many (breathing: Fritzke 2020).

This is the search for wide and sparse rows. Their clusters are small beside their noise, so Lloyd's iteration
sticks at once, a sketch blurs them, and a centre drawn from the rows stays a cluster of one.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Labels
from nearmean.engine.search.division import Division

_WEAK = 0.3
"""A split waits for a later round if it gains less than this share of the best."""
_DEPTH = 0.25
"""The share of k that the first breath adds."""
_MORE_BREATHS, _WORTHWHILE = 20, 0.005
"""Breathing goes on past its count for as long as a breath saves this share of the error."""


class Growth(NamedTuple):
    factor: float
    """By which a round multiplies the clusters, at most."""
    steps: int
    """Of power iteration for a split."""
    sweeps: int
    """After each change in the number of clusters."""
    breaths: int
    reaches: tuple[int, ...]
    """The neighbours that a row is offered while the clusters change, and then in each last round."""


def grow(
    division: Division, k: int, growth: Growth, rng: np.random.Generator, report: Callable[[float], None]
) -> tuple[Labels, float] | None:
    """The labels, and the share of the error saved since k was reached. None if the rows are too alike."""
    near = growth.reaches[0]
    division.begin(k, rng)
    while division.k < k:
        goal = min(math.ceil(division.k * growth.factor), k)
        if not division.admit(goal):
            return None
        if not _split(division, goal - division.k, (k - division.k) // 8, growth, rng):
            return None
        division.settle(growth.sweeps, near)
        report(math.log(division.k, k) / 2)
    if not division.admit(math.inf):
        return None
    division.settle(growth.sweeps, near)

    first, depth = division.cost, math.ceil(k * _DEPTH)
    for breath in range(1, growth.breaths + _MORE_BREATHS + 1 if growth.breaths else 0):
        held, cost = division.saved_labels(), division.cost
        if _split(division, depth, depth, growth, rng):
            division.settle(growth.sweeps, near)
        while division.k > k:
            if not _merge(division, division.k - k):
                return None
            division.settle(growth.sweeps, near)
        if not division.cost < cost:
            division.relabel(held, k)
            depth = -(-depth // 2)
        report(0.5 + min(breath, growth.breaths) / (growth.breaths + 1) / 2)
        if breath >= growth.breaths and division.cost >= cost * (1 - _WORTHWHILE):
            break
    for reach in growth.reaches[1:]:
        division.settle(growth.sweeps, reach)
    report(1.0)
    return division.labels, 1 - division.cost / first if first else 0.0


def _split(division: Division, most: int, least: int, growth: Growth, rng: np.random.Generator) -> int:
    gains, sides = division.bisect(growth.steps, rng)
    mass, within, k = division.mass, division.within, division.k
    gains = (
        division.costs(mass, within) - division.costs(mass, within - gains) if division.spherical else gains
    )
    count = min(most, max(least, int((gains > _WEAK * gains.max()).sum())), int((gains > 0).sum()))
    halves = np.arange(k, dtype=np.int32)
    halves[np.argsort(-gains, kind="stable")[:count]] = np.arange(k, k + count)
    division.renumber(halves, k + count, sides)
    return count


def _merge(division: Division, most: int) -> int:
    """The cheapest pairs that share no cluster (Ward 1963)."""
    partners, gaps = division.partners()
    mass, within = division.mass, division.within
    joint = mass + mass[partners]
    costs = division.costs(joint, within + within[partners] + gaps * mass * mass[partners] / joint)
    costs -= division.costs(mass, within) + division.costs(mass, within)[partners]
    homes, used = np.arange(division.k), set[int]()
    for j, partner in zip(
        order := np.argsort(costs, kind="stable").tolist(), partners[order].tolist(), strict=True
    ):
        if len(used) < 2 * most and j != partner and j not in used and partner not in used:
            homes[j] = partner
            used |= {j, partner}
    kept, numbers = np.unique(homes, return_inverse=True)
    division.renumber(numbers.astype(np.int32), len(kept))
    return len(used)
