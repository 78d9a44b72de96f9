"""Greedy k-means++ (Arthur and Vassilvitskii 2007) and farthest-first (Gonzalez 1985).

A tile is skipped if its box is farther from a candidate than any of its points is from its nearest centre.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.memory import load, store
from nearmean.engine.jit.vector import Lanes, bits, fma, lowest_bit, maximum, minimum, most, splat, total
from nearmean.engine.kernels.arrays import Floats, Indices, aligned
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.seeding.tiled import LANES, TiledPoints, box_squares, copy_point, tile_squares
from nearmean.engine.sources.trimming import cutoff_of

_CAP, _PROPOSE, _EVALUATE, _COMMIT = 1, 2, 4, 8
"""The phases of choosing a centre, as bits."""
_SHARED_WORK = 8e6
"""Above this work for one centre, threads share it."""


@record
class Seeding(NamedTuple):
    """How far the points are from the centres chosen so far."""

    squares: Floats
    """(tiles × LANES,) each point's squared distance from its nearest centre."""
    greatest_squares: Floats
    """(shelves × LANES,) the greatest in each tile."""
    costs: Floats
    """(tiles,) the weighted sum of each tile's."""
    cumulative: Floats
    """(tiles,) those sums, up to each tile."""
    candidates: Indices
    """(trials,) the points drawn for the next centre."""
    candidate_points: Floats
    """(trials, d)"""
    gains: Floats
    """(shelves, trials) how much each candidate would lower each shelf's SSE."""
    improved: Indices
    """(shelves, trials) a bit for each tile in which the candidate would take a point."""


def choose_centres(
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
    """(k,) the points chosen. With `trim`, the farthest points' squares are capped (Bhaskara et al. 2019)."""
    trials = 1 if farthest else trials or 2 + int(math.log(k))
    (tiles, d, _), shelves, kind = tiled.tiles.shape, len(tiled.lows), tiled.tiles.dtype
    state = Seeding(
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
    state.squares[:n] = 4 * d + 1  # more than any squared distance among the points
    draws, chosen, cap = rng.random((k, trials)), np.empty(k, np.int64), np.inf
    job, work = partial(_choose, tiled, state, draws, farthest, chosen), 2 * trials * tiled.tiles.size
    is_shared = threads > 1 and work > _SHARED_WORK
    step = 1 if trim or is_shared else 1 + k // 20 if report or k * work > 100 * _SHARED_WORK else k
    for j in range(0, k, step):
        if trim and j:
            weights = tiled.weights if np.ptp(tiled.weights) else tiled.weights[:0]
            cap = cutoff_of(state.squares[:n], weights, min(2 * trim, (1 + trim) / 2)) or cap
        stop, first = min(j + step, k), _PROPOSE | (_CAP if trim or not j else 0)
        if is_shared:
            job(cap, j, stop, first, 0, 0)
            run_spans(partial(job, cap, j, stop, _EVALUATE), shelves, work / shelves, threads)
        job(cap, j, stop, _COMMIT if is_shared else first | _EVALUATE | _COMMIT, 0, shelves)
        if report and (step > 1 or not (k - stop) % (1 + k // 20)):
            report(stop)
    return chosen


@kernel
def _choose(
    tiled: TiledPoints,
    state: Seeding,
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
    """Run these phases for centres `first` to `last`. Candidates are evaluated on shelves `start` to
    `stop`."""
    for tile in range(len(tiled.tiles) if phases & _CAP else 0):
        _set_squares(tiled, state, tile, minimum(load(state.squares, tile * LANES, LANES), cap))
    for j in range(first, last):
        trials = draws.shape[1] if j else 1
        if phases & _PROPOSE:
            _propose(tiled, state, draws[j], farthest and j > 0, cap, trials)
        if phases & _EVALUATE:
            _evaluate(tiled, state, trials, start, stop)
        if phases & _COMMIT:
            chosen[j] = _commit(tiled, state, trials)


@inline
def _set_squares(tiled: TiledPoints, state: Seeding, tile: int, squares: Lanes) -> None:
    store(state.squares, tile * LANES, squares)
    state.greatest_squares[tile] = most(squares)
    state.costs[tile] = total(squares * load(tiled.lane_weights, tile * LANES, LANES))


@part
def draw_point(tiled: TiledPoints, squares: Floats, cumulative: Floats, draw: float) -> int:
    """A point, with a chance in proportion to its weighted square. `cumulative` sums those up to each
    tile."""
    if not cumulative[-1] > 0:
        return int(draw * len(tiled.points))
    target, tile, last = draw * cumulative[-1], 0, len(cumulative) - 1
    while tile < last:
        middle = (tile + last) // 2
        tile, last = (middle + 1, last) if cumulative[middle] <= target else (tile, middle)
    target -= cumulative[tile - 1] if tile else 0.0
    point = tile * LANES
    for i in range(tile * LANES, min((tile + 1) * LANES, len(tiled.points))):
        if squares[i] > 0 and target >= 0:
            point = i
            target -= squares[i] * tiled.lane_weights[i]
    return point


@part
def _farthest_point(squares: Floats, n: int, cap: float) -> int:
    point, greatest = 0, -1.0
    for i in range(n):
        if greatest < squares[i] < cap:
            point, greatest = i, squares[i]
    return point


@part
def _propose(
    tiled: TiledPoints, state: Seeding, draws: Floats, farthest: bool, cap: float, trials: int
) -> None:
    so_far = 0.0
    for tile in range(len(state.costs)):
        so_far += state.costs[tile]
        state.cumulative[tile] = so_far
    for trial in range(trials):
        if farthest:
            state.candidates[trial] = _farthest_point(state.squares, len(tiled.points), cap)
        else:
            state.candidates[trial] = draw_point(tiled, state.squares, state.cumulative, draws[trial])
        copy_point(tiled, state.candidates[trial], state.candidate_points[trial])


@part
def _evaluate(tiled: TiledPoints, state: Seeding, trials: int, start: int, stop: int) -> None:
    """Fill in `gains` and `improved` for these shelves."""
    for shelf in range(start, stop):
        greatest_squares = load(state.greatest_squares, shelf * LANES, LANES)
        for trial in range(trials):
            place, improved = state.candidate_points[trial], 0
            near = bits(box_squares(tiled, shelf, place) < greatest_squares)
            gains = splat(tiled.tiles, 0.0, LANES)
            while near:
                lane = lowest_bit(near)
                near &= near - 1
                tile = shelf * LANES + lane
                saved = load(state.squares, tile * LANES, LANES) - tile_squares(tiled, tile, place)
                gains = fma(maximum(saved, 0.0), load(tiled.lane_weights, tile * LANES, LANES), gains)
                improved |= (bits(saved > 0.0) != 0) << lane
            state.gains[shelf, trial], state.improved[shelf, trial] = total(gains), improved


@part
def _commit(tiled: TiledPoints, state: Seeding, trials: int) -> int:
    """Make the best candidate a centre."""
    best, greatest = 0, 0.0
    for trial in range(trials):
        gain = 0.0
        for shelf in range(len(state.gains)):
            gain += state.gains[shelf, trial]
        if gain > greatest * (1 + 1e-5):  # rounding does not break a tie
            best, greatest = trial, gain
    for shelf in range(len(state.improved)):
        improved = state.improved[shelf, best]
        while improved:
            tile = shelf * LANES + lowest_bit(improved)
            improved &= improved - 1
            squares = tile_squares(tiled, tile, state.candidate_points[best])
            _set_squares(tiled, state, tile, minimum(squares, load(state.squares, tile * LANES, LANES)))
    point: int = state.candidates[best]
    return point
