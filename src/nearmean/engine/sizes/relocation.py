"""Carry centres from where clusters are light to where they are heavy. Prices alone would take many sweeps
to do that, and overshoot where rows must cross a gap."""

import heapq

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sizes.paths import Bounds
from nearmean.engine.sizes.prices import loads_of
from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory

_UNEVEN, _MOST_ROUNDS, _FEW_RELOCATED = 2.5, 16, 0.03
"""A centre leaves its cluster for one that is this many times as heavy. Rounds of that go on while over this
share of the centres move."""
_REGION_CLUSTERS = 16
"""Enough that a whole number of centres fits a region's load within about 3%."""

Pairs = tuple[Indices, Indices]
"""Light clusters, and for each the heavy one that it is to share."""


def relocated(
    block: DenseBlock, weights: Floats, centres: Floats, bounds: Bounds, rng: np.random.Generator
) -> Floats:
    """First between single clusters, and last between regions. The bounds count in these weights."""
    rows, k, is_even = Memory(block), len(centres), False
    for number in range(_MOST_ROUNDS + 1):
        labels = block.nearest(centres)
        means, loads = rows.admissible(block.means(centres, labels), centres), loads_of(labels, weights, k)
        if is_last := is_even or number == _MOST_ROUNDS:
            light, heavy = _between_regions(loads, _regions(means, block.settings.threads, rng), bounds)
        else:
            light, heavy = _between_clusters(loads, bounds)
        members, counts = np.argsort(labels, kind="stable"), np.bincount(labels, minlength=k)
        picked = members[(counts.cumsum() - counts)[heavy] + rng.integers(counts[heavy])]
        # So near the heavy centre, the two cut its cluster through the middle.
        means[light] = means[heavy] + 0.01 * np.nan_to_num(block.take(picked) - means[heavy])
        centres, is_even = rows.admissible(means, centres), len(light) <= _FEW_RELOCATED * k
        if is_last or (is_even and k < 2 * _REGION_CLUSTERS):
            break
    return centres


def _between_clusters(loads: Floats, bounds: Bounds) -> Pairs:
    shares, mean = [(-load, j, 1) for j, load in enumerate(loads.tolist())], loads.mean()
    heapq.heapify(shares)
    pairs = []
    for light in np.argsort(loads, kind="stable").tolist():
        share, heavy, centres = shares[0]
        is_needed = loads[light] < bounds.low or -share > bounds.high
        # Among small clusters, a ratio alone would be chance.
        if not is_needed or -share < max(_UNEVEN * loads[light], 1.2 * mean, mean + 2 * mean**0.5):
            break
        heapq.heapreplace(shares, (-loads[heavy] / (centres + 1), heavy, centres + 1))
        pairs.append((light, heavy))
    lights, heavies = np.array(pairs, np.intp).reshape(-1, 2).T
    return lights, heavies


def _regions(centres: Floats, threads: int, rng: np.random.Generator) -> Indices:
    """A rough clustering of the centres."""
    block = DenseBlock(centres, None, BlockSettings(threads=threads), checked=True)
    seeds = WorkingSet(block, rng).seed("k-means++", max(len(centres) // _REGION_CLUSTERS, 1))
    return block.nearest(block.means(seeds, block.nearest(seeds))).astype(np.intp)


def _between_regions(loads: Floats, regions: Indices, bounds: Bounds) -> Pairs:
    """Each region gets centres in proportion to its load, by largest remainders, if any is out of bounds."""
    counts, totals = np.bincount(regions), np.bincount(regions, loads)
    quotas = totals / loads.mean()
    if ((counts * bounds.low <= totals) & (totals <= counts * bounds.high)).all():
        quotas = counts
    wanted = quotas.astype(np.intp)
    wanted[np.argsort(wanted - quotas, kind="stable")[: len(loads) - wanted.sum()]] += 1
    order = np.lexsort((loads, regions))
    own = regions[order]
    ranks, gains = np.arange(len(loads)) - (counts.cumsum() - counts)[own], (wanted - counts)[own]
    light, heavy = order[ranks < -gains], order[(ranks >= counts[own] - gains) & (loads[order] > 0)]
    return light[: len(heavy)], heavy[: len(light)]
