"""Greedy k-means++ (Arthur and Vassilvitskii 2007) and farthest-first (Gonzalez 1985).

A tile whose box is farther from a candidate than any of its points is from its centre is passed over.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, aligned
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.memory import load, store
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.kernels.vector import Lanes, bits, fma, lowest_bit, maximum, minimum, most, splat, total
from nearmean.engine.seeding.tiled import LANES, TiledPoints, box_gaps, copy_point, tile_gaps
from nearmean.engine.sources.trimming import cutoff_of

_CAP, _PROPOSE, _WEIGH, _COMMIT = 1, 2, 4, 8
_SHARED_WORK = 8e6


@record
class SeedDistances(NamedTuple):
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
    """For each shelf and candidate, a bit for each tile with a point that it is nearer to."""


def spread_centres(
    tiled: TiledPoints,
    k: int,
    rng: np.random.Generator,
    *,
    farthest: bool = False,
    trials: int | None = None,
    trim: float = 0.0,
    threads: int = 1,
    report: Callable[[int], None] | None = None,
) -> Indices:
    """The points chosen. With `trim`, far points count for no more than near ones (Bhaskara et al. 2019)."""
    trials = 1 if farthest else trials or 2 + int(math.log(k))
    (tiles, d, _), shelves, kind = tiled.tiles.shape, len(tiled.lows), tiled.tiles.dtype
    seeded = SeedDistances(
        aligned(tiles * LANES, kind),
        aligned(shelves * LANES, kind),
        np.zeros(tiles),
        np.zeros(tiles),
        np.zeros(trials, np.int64),
        np.zeros((trials, d), kind),
        np.zeros((shelves, trials)),
        np.zeros((shelves, trials), np.int64),
    )
    n = len(tiled.points)
    seeded.gaps[:n] = 4 * d + 1  # more than any squared distance among the points
    draws, chosen, cap = rng.random((k, trials)), np.empty(k, np.int64), np.inf
    job, work = partial(_spread, tiled, seeded, draws, farthest, chosen), 2 * trials * tiled.tiles.size
    is_shared = threads > 1 and work > _SHARED_WORK
    step = 1 if trim or is_shared else 1 + k // 20 if report or k * work > 100 * _SHARED_WORK else k
    for j in range(0, k, step):
        if trim and j:
            weights = tiled.weights if np.ptp(tiled.weights) else tiled.weights[:0]
            cap = cutoff_of(seeded.gaps[:n], weights, min(2 * trim, (1 + trim) / 2)) or cap
        stop, first = min(j + step, k), _PROPOSE | (_CAP if trim or not j else 0)
        if is_shared:
            job(cap, j, stop, first, 0, 0)
            run_spans(partial(job, cap, j, stop, _WEIGH), shelves, work / shelves, threads)
        job(cap, j, stop, _COMMIT if is_shared else first | _WEIGH | _COMMIT, 0, shelves)
        if report and (step > 1 or not (k - stop) % (1 + k // 20)):
            report(stop)
    return chosen


@kernel
def _spread(
    tiled: TiledPoints,
    seeded: SeedDistances,
    draws: Floats,
    farthest: bool,
    chosen: Indices,
    cap: float,
    first: int,
    last: int,
    phases: int,
    start: int,
    stop: int,
) -> None:
    """These phases of choosing these centres. Threads share the weighing, by spans of shelves."""
    for tile in range(len(tiled.tiles) if phases & _CAP else 0):
        _tally(tiled, seeded, tile, minimum(load(seeded.gaps, tile * LANES, LANES), cap))
    for j in range(first, last):
        trials = draws.shape[1] if j else 1
        if phases & _PROPOSE:
            _propose(tiled, seeded, draws[j], farthest and j > 0, cap, trials)
        if phases & _WEIGH:
            _weigh(tiled, seeded, trials, start, stop)
        if phases & _COMMIT:
            chosen[j] = _commit(tiled, seeded, trials)


@inline
def _tally(tiled: TiledPoints, seeded: SeedDistances, tile: int, gaps: Lanes) -> None:
    store(seeded.gaps, tile * LANES, gaps)
    seeded.reaches[tile] = most(gaps)
    seeded.costs[tile] = total(gaps * load(tiled.lane_weights, tile * LANES, LANES))


@part
def draw_point(tiled: TiledPoints, gaps: Floats, running: Floats, draw: float) -> int:
    """A point, with a chance in proportion to its weighted gap. `running` sums those up to each tile."""
    if not running[-1] > 0:
        return int(draw * len(tiled.points))
    target, tile, last = draw * running[-1], 0, len(running) - 1
    while tile < last:
        middle = (tile + last) // 2
        tile, last = (middle + 1, last) if running[middle] <= target else (tile, middle)
    target -= running[tile - 1] if tile else 0.0
    point = tile * LANES
    for i in range(tile * LANES, min((tile + 1) * LANES, len(tiled.points))):
        if gaps[i] > 0 and target >= 0:
            point = i
            target -= gaps[i] * tiled.lane_weights[i]
    return point


@part
def _farthest_point(gaps: Floats, n: int, cap: float) -> int:
    point, greatest = 0, -1.0
    for i in range(n):
        if greatest < gaps[i] < cap:
            point, greatest = i, gaps[i]
    return point


@part
def _propose(
    tiled: TiledPoints, seeded: SeedDistances, draws: Floats, farthest: bool, cap: float, trials: int
) -> None:
    so_far = 0.0
    for tile in range(len(seeded.costs)):
        so_far += seeded.costs[tile]
        seeded.running[tile] = so_far
    for trial in range(trials):
        if farthest:
            seeded.candidates[trial] = _farthest_point(seeded.gaps, len(tiled.points), cap)
        else:
            seeded.candidates[trial] = draw_point(tiled, seeded.gaps, seeded.running, draws[trial])
        copy_point(tiled, seeded.candidates[trial], seeded.places[trial])


@part
def _weigh(tiled: TiledPoints, seeded: SeedDistances, trials: int, start: int, stop: int) -> None:
    """How much each candidate would lower the cost of each of these shelves."""
    for shelf in range(start, stop):
        reaches = load(seeded.reaches, shelf * LANES, LANES)
        for trial in range(trials):
            place, helped = seeded.places[trial], 0
            near = bits(box_gaps(tiled, shelf, place) < reaches)
            gains = splat(tiled.tiles, 0.0, LANES)
            while near:
                lane = lowest_bit(near)
                near &= near - 1
                tile = shelf * LANES + lane
                saved = load(seeded.gaps, tile * LANES, LANES) - tile_gaps(tiled, tile, place)
                gains = fma(maximum(saved, 0.0), load(tiled.lane_weights, tile * LANES, LANES), gains)
                helped |= (bits(saved > 0.0) != 0) << lane
            seeded.gains[shelf, trial], seeded.helped[shelf, trial] = total(gains), helped


@part
def _commit(tiled: TiledPoints, seeded: SeedDistances, trials: int) -> int:
    """Make the best candidate a centre."""
    best, greatest = 0, 0.0
    for trial in range(trials):
        gain = 0.0
        for shelf in range(len(seeded.gains)):
            gain += seeded.gains[shelf, trial]
        if gain > greatest * (1 + 1e-5):  # rounding does not break a tie
            best, greatest = trial, gain
    for shelf in range(len(seeded.helped)):
        helped = seeded.helped[shelf, best]
        while helped:
            tile = shelf * LANES + lowest_bit(helped)
            helped &= helped - 1
            gaps = tile_gaps(tiled, tile, seeded.places[best])
            _tally(tiled, seeded, tile, minimum(gaps, load(seeded.gaps, tile * LANES, LANES)))
    point: int = seeded.candidates[best]
    return point
