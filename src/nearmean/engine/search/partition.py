"""A partition of tiled points that settles by Hartigan moves, looking only at the tiles near a change.

The tiles propose moves in their own precision. Each is then priced exactly in float64, so the cost is always
that of a real partition. Cluster k holds the trimmed points, each at a fixed price.
"""

import math
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up
from nearmean.engine.kernels.compiling import inline, part, record
from nearmean.engine.kernels.memory import load, store
from nearmean.engine.kernels.moves import Clusters, can_leave, cost_of, gap_to_mean, price, resultant, shift
from nearmean.engine.kernels.vector import (
    Lanes,
    bits,
    equal,
    fma,
    least,
    lowest_bit,
    maximum,
    minimum,
    most,
    root,
    splat,
    where,
)
from nearmean.engine.seeding.tiled import LANES, TiledPoints, box_gaps, tile_gaps

CAP, ROOM, WORK, PEAK, HALT = range(5)
"""The price of a trimmed point, how much wider than needed a radius is, the work done, the greatest error
that a cluster has had since the last recount, and a flag that another thread raises on Ctrl-C."""
_TINY = 1e-30
_PAIR_WORK, _TILE_WORK, _MOVE_WORK = 6, 60, 40
"""Costs in vector instructions, beside those for the columns."""


@record
class Partition(NamedTuple):
    state: Floats
    """The memory behind the fields from `clusters` to `margins`, so that one copy saves or restores them."""
    clusters: Clusters
    labels: Labels
    centres: Floats
    """As the tiles see them: they stay put during a pass."""
    across: Floats
    """The same, across the lanes."""
    pulls: Floats
    """The masses that go with them."""
    radii: Floats
    """For each tile, how far from its box a centre can matter."""
    margins: Floats
    """For each tile, how far centres must drift before one of its points can move."""
    changed: Labels
    losses: Floats
    targets: Labels
    terms: Floats
    """Indexed by CAP, ROOM, WORK, PEAK and HALT."""


def partition_for(tiled: TiledPoints, k: int, cap: float) -> Partition:
    (tiles, d, _), kind, width = tiled.tiles.shape, tiled.tiles.dtype, tiled.points.shape[1]
    shelf_lanes, lanes = len(tiled.lows) * LANES, round_up(k, LANES)
    fields: list[tuple[tuple[int, ...], Any]] = [
        ((k + 1, width), np.float64),
        *[((k + 1,), np.float64)] * 3,
        ((tiles * LANES,), np.int32),
        ((k, d), kind),
        ((lanes // LANES, d, LANES), kind),
        ((k,), kind),
        *[((shelf_lanes,), kind)] * 2,
    ]
    ends = list(
        accumulate(round_up(math.prod(shape) * np.dtype(each).itemsize, 64) for shape, each in fields)
    )
    state = aligned(ends[-1] // 8, np.float64)
    views = (np.ndarray(*field, state, start) for field, start in zip(fields, [0, *ends], strict=False))
    means, mass, within, counts, labels, centres, across, pulls, radii, margins = views
    across[:] = np.inf
    clusters = Clusters(means, mass, within, counts, tiled.spherical)
    changed, losses, targets = np.zeros(k + 1, np.int32), aligned(shelf_lanes, kind), aligned(LANES, np.int32)
    terms = np.array([cap, 1.2 if tiles > LANES else 2.0, 0.0, 0.0, 0.0])
    return Partition(
        state, clusters, labels, centres, across, pulls, radii, margins, changed, losses, targets, terms
    )


@inline
def cost(partition: Partition) -> float:
    clusters, k = partition.clusters, len(partition.centres)
    so_far: float = clusters.mass[k] * partition.terms[CAP] if clusters.counts[k] else 0.0
    for j in range(k):
        so_far += cost_of(clusters, clusters.mass[j], clusters.within[j])
    return so_far


@part
def recount(tiled: TiledPoints, partition: Partition) -> None:
    """Work the clusters out afresh from the labels, and leave no rounding from earlier moves."""
    clusters, partition.terms[PEAK] = partition.clusters, 0.0
    for j in range(len(clusters.mass)):
        clusters.mass[j] = clusters.within[j] = clusters.counts[j] = 0
    for i in range(len(tiled.points)):
        j = partition.labels[i]
        shift(clusters, j, tiled.points, i, tiled.weights[i], gap_to_mean(clusters, j, tiled.points, i))
    partition.terms[WORK] += len(tiled.points) * (_MOVE_WORK + tiled.points.shape[1]) / 2


@inline
def disturb(tiled: TiledPoints, partition: Partition, j: int, drift: float, travelled: float) -> None:
    """Note a drift in the tiles to which centre j can matter, here or up to `travelled` away."""
    for shelf in range(len(tiled.lows)):
        radii, losses = (
            load(partition.radii, shelf * LANES, LANES) + travelled,
            load(partition.losses, shelf * LANES, LANES),
        )
        apart = box_gaps(tiled, shelf, partition.centres[j]) > radii * radii
        store(partition.losses, shelf * LANES, where(apart, losses, maximum(losses, drift)))
    partition.terms[WORK] += len(tiled.lows) * (2 * tiled.tiles.shape[1] + _PAIR_WORK)


@inline
def place(partition: Partition, j: int, points: Floats, i: int, length: float) -> float:
    """Show the tiles centre j at a point divided by `length`, and give its drift."""
    drift = 0.0
    for t in range(partition.centres.shape[1]):
        cell = points[i, t] / length
        drift += (cell - partition.centres[j, t]) ** 2
        partition.centres[j, t] = partition.across[j // LANES, t, j % LANES] = cell
    return float(np.sqrt(drift)) + _TINY


@part
def _publish(tiled: TiledPoints, partition: Partition) -> None:
    clusters = partition.clusters
    for j in range(len(partition.centres)):
        if partition.changed[j]:
            partition.changed[j] = 0
            length = resultant(clusters, clusters.mass[j], clusters.within[j])
            partition.pulls[j] = clusters.mass[j] * length + _TINY
            drift = place(partition, j, clusters.means, j, length)
            disturb(tiled, partition, j, drift, drift)


@inline
def appraise(
    tiled: TiledPoints, partition: Partition, tile: int, radius: float, foresee: bool
) -> tuple[Lanes, Lanes]:
    """What each point of a tile costs where it is, and at best elsewhere: `partition.targets` says where.

    Only centres within `radius` of the tile's box are tried. To foresee is to count the centres' moves in.
    """
    d, k = tiled.tiles.shape[1], len(partition.centres)
    labels, weights = (
        load(partition.labels, tile * LANES, LANES),
        load(tiled.lane_weights, tile * LANES, LANES),
    )
    pushes = weights * (1.0 if foresee else 0.0)
    cap, far = splat(tiled.tiles, partition.terms[CAP], LANES), splat(tiled.tiles, np.inf, LANES)
    own, other = where(equal(labels, k), cap, far), where(equal(labels, k), far, cap)
    own_pull, targets = splat(tiled.tiles, 1e30, LANES), splat(partition.labels, k, LANES)
    lows, highs, tried = tiled.lows[tile // LANES], tiled.highs[tile // LANES], 0
    for panel in range(len(partition.across)):
        squares = splat(tiled.tiles, 0.0, LANES)
        for t in range(d):
            cells = load(partition.across, (panel * d + t) * LANES, LANES)
            gap = minimum(maximum(cells, lows[t, tile % LANES]), highs[t, tile % LANES]) - cells
            squares = fma(gap, gap, squares)
        near = bits(squares < radius * radius + _TINY)
        while near:
            j = np.uintp(panel * LANES + lowest_bit(near))
            near &= near - 1
            gaps, mine, pull = (
                tile_gaps(tiled, tile, partition.centres[j]),
                equal(labels, j),
                partition.pulls[j],
            )
            own, own_pull = where(mine, gaps, own), where(mine, pull, own_pull)
            offers = where(mine, far, gaps * pull / (pushes + pull))
            targets, other = where(offers < other, j, targets), minimum(offers, other)
            tried += 1
    partition.terms[WORK] += _TILE_WORK + (tried + 2 * len(partition.across)) * (d + _PAIR_WORK)
    store(partition.targets, 0, targets)
    own = own * (own_pull / maximum(own_pull - pushes, own_pull * 1e-6))
    return where(weights > 0.0, own, 0.0), other


@inline
def _move(tiled: TiledPoints, partition: Partition, i: int, target: int, forced: bool) -> bool:
    clusters, trimmed = partition.clusters, len(partition.centres)
    home, weight = partition.labels[i], tiled.weights[i]
    home_gap = gap_to_mean(clusters, home, tiled.points, i)
    target_gap = gap_to_mean(clusters, target, tiled.points, i)
    partition.terms[WORK] += _MOVE_WORK + tiled.points.shape[1]
    if not forced:
        if home != trimmed and not can_leave(clusters, home, weight):
            return False
        saved = (
            weight * partition.terms[CAP] if home == trimmed else -price(clusters, home, -weight, home_gap)
        )
        spent = (
            weight * partition.terms[CAP]
            if target == trimmed
            else price(clusters, target, weight, target_gap)
        )
        if not spent < saved * (1 - 1e-11):
            return False
    shift(clusters, home, tiled.points, i, -weight, home_gap)
    shift(clusters, target, tiled.points, i, weight, target_gap)
    partition.labels[i] = target
    if target != trimmed:
        partition.terms[PEAK] = max(partition.terms[PEAK], clusters.within[target])
    partition.changed[home] = partition.changed[target] = 1
    return True


@inline
def _visit(tiled: TiledPoints, partition: Partition, tile: int, forced: bool) -> int:
    radius = np.float64(partition.radii[tile])
    while True:
        own, other = appraise(tiled, partition, tile, radius, not forced)
        needed = np.sqrt(most(minimum(own, other)))
        if not needed > radius:
            break
        radius = needed * partition.terms[ROOM]
    partition.radii[tile] = needed * partition.terms[ROOM]
    margins = minimum(root(other), min(radius, partition.radii[tile])) - root(own)
    partition.margins[tile] = 0.0 if forced else least(margins)
    wishes, moved = bits(other < own), 0
    while wishes:
        lane = lowest_bit(wishes)
        wishes &= wishes - 1
        moved += _move(tiled, partition, tile * LANES + lane, partition.targets[lane], forced)
    return moved


@part
def sweep(tiled: TiledPoints, partition: Partition, forced: bool) -> int:
    """Visit the tiles that the drift may have upset, and count the moves. Forced, it is a Lloyd step."""
    moved = 0
    for first in range(0, len(partition.losses), LANES):
        losses = load(partition.losses, first, LANES)
        margins = load(partition.margins, first, LANES) - losses * 2.0
        store(partition.margins, first, margins)
        store(partition.losses, first, splat(tiled.tiles, 0.0, LANES))
        upset = bits(losses > 0.0) & ~bits(margins > 0.0)
        while upset and not partition.terms[HALT]:
            tile = first + lowest_bit(upset)
            upset &= upset - 1
            if tile < len(tiled.tiles):
                moved += _visit(tiled, partition, tile, forced)
    # Far points that have passed through leave their rounding behind.
    if partition.terms[PEAK] > 1e5 * cost(partition):
        recount(tiled, partition)
    _publish(tiled, partition)
    return moved


@part
def begin(tiled: TiledPoints, partition: Partition) -> None:
    """Take up the labels that were written in."""
    recount(tiled, partition)
    for tile in range(len(partition.radii)):
        partition.radii[tile] = np.inf
    for j in range(len(partition.centres)):
        partition.changed[j] = 1
    _publish(tiled, partition)
