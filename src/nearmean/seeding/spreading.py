"""Greedy k-means++ (Arthur and Vassilvitskii 2007) and farthest-first (Gonzalez 1985).

A tile whose box is farther from a candidate than any of its points is from its centre is passed over.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nearmean.kernels.arrays import Floats, Indices, aligned
from nearmean.kernels.compiling import inline, kernel, part
from nearmean.kernels.memory import load, store
from nearmean.kernels.vector import bits, fma, lowest_bit, maximum, minimum, most, splat, total
from nearmean.seeding.cloud import LANES, Cloud, box_gaps, copy_point, tile_gaps
from nearmean.sources.trimming import cutoff_of

_SLICE_WORK = 2e9


class Cover(NamedTuple):
    """How far the points are from the centres chosen so far."""

    gaps: Floats
    reaches: Floats
    """The greatest gap in each tile."""
    costs: Floats
    """The weighted gaps of each tile."""
    running: Floats
    candidates: Indices
    places: Floats
    gains: Floats
    helped: Indices
    """For each candidate and shelf, a bit for each tile with a point that it is nearer to."""


def spread_centres(
    cloud: Cloud,
    k: int,
    rng: np.random.Generator,
    *,
    farthest: bool = False,
    trials: int | None = None,
    trim: float = 0.0,
    report: Callable[[int], None] | None = None,
) -> Indices:
    """The points chosen. With `trim`, far points count for no more than near ones (Bhaskara et al. 2019)."""
    trials = 1 if farthest else trials or 2 + int(math.log(k))
    (tiles, d, _), shelves, kind = cloud.tiles.shape, len(cloud.lows), cloud.tiles.dtype
    cover = Cover(
        aligned(tiles * LANES, kind),
        aligned(shelves * LANES, kind),
        np.zeros(tiles),
        np.zeros(tiles),
        np.zeros(trials, np.int64),
        np.zeros((trials, d), kind),
        np.zeros(trials),
        np.zeros((trials, shelves), np.int64),
    )
    n = len(cloud.points)
    cover.gaps[:n] = 4 * d + 1  # more than any squared distance in the cloud
    draws, chosen, cap = rng.random((k, trials)), np.empty(k, np.int64), np.inf
    step = 1 if trim else 1 + int(_SLICE_WORK / (trials * cloud.tiles.size))
    for start in range(0, k, step):
        if trim and start:
            weights = cloud.weights if np.ptp(cloud.weights) else cloud.weights[:0]
            cap = cutoff_of(cover.gaps[:n], weights, min(2 * trim, (1 + trim) / 2)) or cap
        _choose(cloud, cover, draws, farthest, cap, start, min(start + step, k), chosen)
        if report:
            report(min(start + step, k))
    return chosen


@inline
def _tally(cloud: Cloud, cover: Cover, tile: int, cap: float) -> None:
    gaps = minimum(load(cover.gaps, tile * LANES, LANES), cap)
    store(cover.gaps, tile * LANES, gaps)
    cover.reaches[tile] = most(gaps)
    cover.costs[tile] = total(gaps * load(cloud.lane_weights, tile * LANES, LANES))


@part
def draw_point(cloud: Cloud, gaps: Floats, running: Floats, draw: float) -> int:
    """A point, with a chance in proportion to its weighted gap. `running` sums those up to each tile."""
    if not running[-1] > 0:
        return int(draw * len(cloud.points))
    target, tile, last = draw * running[-1], 0, len(running) - 1
    while tile < last:
        middle = (tile + last) // 2
        tile, last = (middle + 1, last) if running[middle] <= target else (tile, middle)
    target -= running[tile - 1] if tile else 0.0
    point = tile * LANES
    for i in range(tile * LANES, min((tile + 1) * LANES, len(cloud.points))):
        if gaps[i] > 0 and target >= 0:
            point = i
            target -= gaps[i] * cloud.lane_weights[i]
    return point


@part
def _farthest_point(gaps: Floats, cap: float) -> int:
    point, greatest = 0, -1.0
    for i, gap in enumerate(gaps):
        if greatest < gap < cap:
            point, greatest = i, gap
    return point


@part
def _weigh(cloud: Cloud, cover: Cover, trials: int) -> int:
    """The candidate that lowers the cost most."""
    for shelf in range(len(cloud.lows)):
        reaches = load(cover.reaches, shelf * LANES, LANES)
        for trial in range(trials):
            place, helped = cover.places[trial], 0
            near = bits(box_gaps(cloud, shelf, place) < reaches)
            gains = splat(cloud.tiles, 0.0, LANES)
            while near:
                lane = lowest_bit(near)
                near &= near - 1
                tile = shelf * LANES + lane
                saved = load(cover.gaps, tile * LANES, LANES) - tile_gaps(cloud, tile, place)
                gains = fma(maximum(saved, 0.0), load(cloud.lane_weights, tile * LANES, LANES), gains)
                helped |= (bits(saved > 0.0) != 0) << lane
            cover.gains[trial] += total(gains)
            cover.helped[trial, shelf] = helped
    best = 0
    for trial in range(trials):
        if cover.gains[trial] > cover.gains[best] * (1 + 1e-5):  # rounding does not break a tie
            best = trial
    return best


@kernel
def _choose(
    cloud: Cloud,
    cover: Cover,
    draws: Floats,
    farthest: bool,
    cap: float,
    start: int,
    stop: int,
    chosen: Indices,
) -> None:
    for tile in range(len(cloud.tiles)):
        _tally(cloud, cover, tile, cap)
    for j in range(start, stop):
        so_far = 0.0
        for tile, cost in enumerate(cover.costs):
            so_far += cost
            cover.running[tile] = so_far
        trials = draws.shape[1] if j else 1
        for trial in range(trials):
            if farthest and j:
                cover.candidates[trial] = _farthest_point(cover.gaps[: len(cloud.points)], cap)
            else:
                cover.candidates[trial] = draw_point(cloud, cover.gaps, cover.running, draws[j, trial])
            copy_point(cloud, cover.candidates[trial], cover.places[trial])
            cover.gains[trial] = 0
        best = _weigh(cloud, cover, trials)
        chosen[j] = cover.candidates[best]
        for shelf, helped in enumerate(cover.helped[best]):
            while helped:
                tile = shelf * LANES + lowest_bit(helped)
                helped &= helped - 1
                gaps = minimum(
                    tile_gaps(cloud, tile, cover.places[best]), load(cover.gaps, tile * LANES, LANES)
                )
                store(cover.gaps, tile * LANES, gaps)
                _tally(cloud, cover, tile, cap)
