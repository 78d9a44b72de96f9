"""A partition of tiled points that converges after a swap, by visiting only the tiles that it can affect.

Each tile has a radius and a margin. A centre farther than the radius from the tile's bounding box is nearest
to none of its points, and is not tried. And until the centres within the radius have drifted by half the
margin, none of its points can change cluster, so the tile is skipped (as Hamerly 2010 skips a point).
That is exact for distances, and approximate for Hartigan's costs. A missed move only loses a gain.

A visit finds the moves that look good, mostly in float32, against centres that stand still during a sweep.
Each move is then checked in float64 against the clusters' true means, so the SSE is always that of the
labels. Trimmed points form an extra cluster, number k, in which each costs `trim_cost` times its weight.
The SSE here includes that cost.
"""

import math
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from nearmean.engine.jit import inline, part, record
from nearmean.engine.jit.memory import load, store
from nearmean.engine.jit.vector import (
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
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up
from nearmean.engine.kernels.moves import (
    Clusters,
    add_point,
    can_leave,
    cluster_sse,
    joining_cost,
    mean_length,
    square_to_mean,
)
from nearmean.engine.seeding.tiled import LANES, TiledPoints, box_squares, tile_squares

_TINY = 1e-30
_PAIR_WORK, _TILE_WORK, _MOVE_WORK = 6, 60, 40
"""The vector instructions for a tile against a centre, for a visit and for a move. Columns are extra."""


@record
class TiledPartition(NamedTuple):
    state: Floats
    """The memory behind the fields from `clusters` to `drifts`, so that one copy saves or restores them."""
    clusters: Clusters
    """k + 1 of them, in float64. They follow each move at once."""
    labels: Labels
    """(tiles × LANES,)"""
    centres: Floats
    """(k, d) in the tiles' precision. They catch up with the clusters' means at the end of a sweep."""
    centre_panels: Floats
    """(k / LANES, d, LANES) the same centres, one in each lane, to test 16 against a box at once."""
    cluster_weights: Floats
    """(k,) each cluster's total weight when `centres` last caught up; on the sphere, times `mean_length`."""
    radii: Floats
    """(shelves × LANES,) for each tile, how far from its box a centre can be and still matter."""
    margins: Floats
    """For each tile, the least lead that a point's own centre has over the next, less the drifts since."""
    drifts: Floats
    """For each tile, the longest move of a centre within its radius since the last sweep."""
    is_changed: Labels
    """(k + 1,) whether a cluster's centre has to catch up."""
    targets: Labels
    """(LANES,) the best other cluster for each point of the tile last given to `move_costs`."""
    trim_cost: float
    radius_slack: float
    """A radius is this many times what its tile needs, so that it seldom has to grow."""
    work: Floats
    """(1,) the vector instructions spent so far."""
    peak_wcss: Floats
    """(1,) the greatest sum of squares that a cluster has had since `rebuild_clusters`."""
    interrupted: Floats
    """(1,) set by another thread on Ctrl-C."""


@lru_cache(maxsize=64)
def _layout(tiles: int, d: int, width: int, k: int, dtype: Any) -> tuple[int, list[tuple[Any, Any, int]]]:
    """The bytes of `state`, and the shape, type and first byte of each field in it."""
    padded_tiles = round_up(tiles, LANES)
    fields: list[tuple[tuple[int, ...], Any]] = [
        ((k + 1, width), np.float64),  # means
        *[((k + 1,), np.float64)] * 3,  # mass, wcss, counts
        ((tiles * LANES,), np.int32),  # labels
        ((k, d), dtype),  # centres
        ((round_up(k, LANES) // LANES, d, LANES), dtype),  # centre_panels
        ((k,), dtype),  # cluster_weights
        *[((padded_tiles,), dtype)] * 3,  # radii, margins, drifts
    ]
    ends = list(
        accumulate(round_up(math.prod(shape) * np.dtype(each).itemsize, 64) for shape, each in fields)
    )
    return ends[-1], [(*field, start) for field, start in zip(fields, [0, *ends], strict=False)]


def partition_for(tiled: TiledPoints, k: int, trim_cost: float) -> TiledPartition:
    """With no labels yet. Write them in, and call `initialise`."""
    tiles, d, _ = tiled.tiles.shape
    size, fields = _layout(tiles, d, tiled.points.shape[1], k, tiled.tiles.dtype)
    state = aligned(size // 8, np.float64)
    views = [np.ndarray(shape, dtype, state, start) for shape, dtype, start in fields]
    means, mass, wcss, counts, labels, centres, centre_panels, cluster_weights, radii, margins, drifts = views
    centre_panels[:] = np.inf  # so that spare lanes are near no box
    counters = np.zeros(3)
    return TiledPartition(
        state,
        Clusters(means, mass, wcss, counts, tiled.spherical),
        labels,
        centres,
        centre_panels,
        cluster_weights,
        radii,
        margins,
        drifts,
        is_changed=np.zeros(k + 1, np.int32),
        targets=aligned(LANES, np.int32),
        trim_cost=float(trim_cost),
        radius_slack=1.2 if tiles > LANES else 2.0,
        work=counters[0:1],
        peak_wcss=counters[1:2],
        interrupted=counters[2:3],
    )


@part
def initialise(tiled: TiledPoints, partition: TiledPartition) -> None:
    """Build the clusters and centres from `labels`, and have the next sweep visit every tile."""
    rebuild_clusters(tiled, partition)
    for tile in range(len(partition.radii)):
        partition.radii[tile] = np.inf
    for j in range(len(partition.centres)):
        partition.is_changed[j] = 1
    _update_centres(tiled, partition)


@inline
def sse_of(partition: TiledPartition) -> float:
    clusters, k = partition.clusters, len(partition.centres)
    sse: float = clusters.mass[k] * partition.trim_cost if clusters.counts[k] else 0.0
    for j in range(k):
        sse += cluster_sse(clusters, clusters.mass[j], clusters.wcss[j])
    return sse


@part
def rebuild_clusters(tiled: TiledPoints, partition: TiledPartition) -> None:
    """Work the clusters' statistics out afresh from `labels`, without the rounding of earlier moves."""
    clusters, partition.peak_wcss[0] = partition.clusters, 0.0
    for j in range(len(clusters.mass)):
        clusters.mass[j] = clusters.wcss[j] = clusters.counts[j] = 0
    for i in range(len(tiled.points)):
        j = partition.labels[i]
        add_point(
            clusters, j, tiled.points, i, tiled.weights[i], square_to_mean(clusters, j, tiled.points, i)
        )
    partition.work[0] += len(tiled.points) * (_MOVE_WORK + tiled.points.shape[1]) / 2


@part
def sweep(tiled: TiledPoints, partition: TiledPartition, hartigan: bool) -> int:
    """Visit each tile whose margin a new drift has used up, then update the centres. Returns the number of
    moves.

    With `hartigan`, a point moves only if that lowers the SSE. Without, it goes to the nearest centre.
    """
    moved = 0
    for first in range(0, len(partition.drifts), LANES):
        drifts = load(partition.drifts, first, LANES)
        # A point's own centre may have moved away by the drift, and another towards it by as much.
        margins = load(partition.margins, first, LANES) - drifts * 2.0
        store(partition.margins, first, margins)
        store(partition.drifts, first, splat(tiled.tiles, 0.0, LANES))
        due = bits(drifts > 0.0) & ~bits(margins > 0.0)
        while due and not partition.interrupted[0]:
            tile = first + lowest_bit(due)
            due &= due - 1
            if tile < len(tiled.tiles):
                moved += _visit(tiled, partition, tile, hartigan)
    # Taking a far point out of a cluster again cancels most digits of its sum of squares.
    if partition.peak_wcss[0] > 1e5 * sse_of(partition):
        rebuild_clusters(tiled, partition)
    _update_centres(tiled, partition)
    return moved


@inline
def _visit(tiled: TiledPoints, partition: TiledPartition, tile: int, hartigan: bool) -> int:
    """Make the moves of one tile's points, and renew its radius and margin. Returns the number of moves."""
    radius = np.float64(partition.radii[tile])
    while True:  # until each point's best centre is within the radius, so that none outside can be better
        own, other = move_costs(tiled, partition, tile, radius, hartigan)
        needed = np.sqrt(most(minimum(own, other)))
        if not needed > radius:
            break
        radius = needed * partition.radius_slack
    partition.radii[tile] = needed * partition.radius_slack
    margins = minimum(root(other), min(radius, partition.radii[tile])) - root(own)
    partition.margins[tile] = least(margins) if hartigan else 0.0  # Lloyd's costs do not bound Hartigan's
    candidates, moved = bits(other < own), 0
    while candidates:
        lane = lowest_bit(candidates)
        candidates &= candidates - 1
        moved += _move(tiled, partition, tile * LANES + lane, partition.targets[lane], hartigan)
    return moved


@inline
def move_costs(
    tiled: TiledPoints, partition: TiledPartition, tile: int, radius: float, hartigan: bool
) -> tuple[Lanes, Lanes]:
    """What each point of a tile costs in its own cluster, and in the best other, for a unit of weight.

    That other is written to `partition.targets`. Only centres within `radius` of the tile's box are tried.
    A cost is a squared distance. `hartigan` includes the shift of both centres in it: for a point of weight w
    and a cluster of weight W, it is multiplied by W / (W - w) in its own, and by W / (W + w) in another.
    """
    d, k = tiled.tiles.shape[1], len(partition.centres)
    labels = load(partition.labels, tile * LANES, LANES)
    weights = load(tiled.lane_weights, tile * LANES, LANES)
    moving_weights = weights * (1.0 if hartigan else 0.0)
    trim_cost, infinite = splat(tiled.tiles, partition.trim_cost, LANES), splat(tiled.tiles, np.inf, LANES)
    is_trimmed = equal(labels, k)
    own, other = where(is_trimmed, trim_cost, infinite), where(is_trimmed, infinite, trim_cost)
    own_weight, targets = splat(tiled.tiles, 1e30, LANES), splat(partition.labels, k, LANES)
    lows, highs, tried = tiled.lows[tile // LANES], tiled.highs[tile // LANES], 0
    for panel in range(len(partition.centre_panels)):
        to_box = splat(tiled.tiles, 0.0, LANES)
        for t in range(d):
            cells = load(partition.centre_panels, (panel * d + t) * LANES, LANES)
            difference = minimum(maximum(cells, lows[t, tile % LANES]), highs[t, tile % LANES]) - cells
            to_box = fma(difference, difference, to_box)
        near = bits(to_box < radius * radius + _TINY)
        while near:
            j = np.uintp(panel * LANES + lowest_bit(near))
            near &= near - 1
            squares = tile_squares(tiled, tile, partition.centres[j])
            is_member, cluster_weight = equal(labels, j), partition.cluster_weights[j]
            own, own_weight = where(is_member, squares, own), where(is_member, cluster_weight, own_weight)
            costs = where(is_member, infinite, squares * cluster_weight / (moving_weights + cluster_weight))
            targets, other = where(costs < other, j, targets), minimum(costs, other)
            tried += 1
    partition.work[0] += _TILE_WORK + (tried + 2 * len(partition.centre_panels)) * (d + _PAIR_WORK)
    store(partition.targets, 0, targets)
    own = own * (own_weight / maximum(own_weight - moving_weights, own_weight * 1e-6))
    return where(weights > 0.0, own, 0.0), other  # lanes that only pad the tile never move


@inline
def _move(tiled: TiledPoints, partition: TiledPartition, i: int, target: int, hartigan: bool) -> bool:
    """Move point i to the target; with `hartigan`, only if that truly lowers the SSE."""
    clusters, trimmed = partition.clusters, len(partition.centres)
    home, weight = partition.labels[i], tiled.weights[i]
    to_home = square_to_mean(clusters, home, tiled.points, i)
    to_target = square_to_mean(clusters, target, tiled.points, i)
    partition.work[0] += _MOVE_WORK + tiled.points.shape[1]
    if hartigan:
        if home != trimmed and not can_leave(clusters, home, weight):
            return False
        if_trimmed = weight * partition.trim_cost
        saved = if_trimmed if home == trimmed else -joining_cost(clusters, home, -weight, to_home)
        spent = if_trimmed if target == trimmed else joining_cost(clusters, target, weight, to_target)
        if not spent < saved * (1 - 1e-11):
            return False
    add_point(clusters, home, tiled.points, i, -weight, to_home)
    add_point(clusters, target, tiled.points, i, weight, to_target)
    partition.labels[i] = target
    if target != trimmed:
        partition.peak_wcss[0] = max(partition.peak_wcss[0], clusters.wcss[target])
    partition.is_changed[home] = partition.is_changed[target] = 1
    return True


@part
def _update_centres(tiled: TiledPoints, partition: TiledPartition) -> None:
    """Move the centre of each changed cluster to its mean, and note the drift in the tiles near it."""
    clusters = partition.clusters
    for j in range(len(partition.centres)):
        if partition.is_changed[j]:
            partition.is_changed[j] = 0
            length = mean_length(clusters, clusters.mass[j], clusters.wcss[j])
            partition.cluster_weights[j] = clusters.mass[j] * length + _TINY
            drift = set_centre(partition, j, clusters.means, j, length)
            note_drift(tiled, partition, j, drift, drift)


@inline
def set_centre(partition: TiledPartition, j: int, points: Floats, i: int, length: float) -> float:
    """Put centre j at `points[i] / length`. Returns how far it moved."""
    square = 0.0
    for t in range(partition.centres.shape[1]):
        cell = points[i, t] / length
        square += (cell - partition.centres[j, t]) ** 2
        partition.centres[j, t] = partition.centre_panels[j // LANES, t, j % LANES] = cell
    return float(np.sqrt(square)) + _TINY


@inline
def note_drift(
    tiled: TiledPoints, partition: TiledPartition, j: int, drift: float, extra_radius: float
) -> None:
    """Record a drift in each tile that has centre j within its radius plus `extra_radius`.

    That takes in the tiles that were near the centre's last place.
    """
    for shelf in range(len(tiled.lows)):
        radii = load(partition.radii, shelf * LANES, LANES) + extra_radius
        drifts = load(partition.drifts, shelf * LANES, LANES)
        is_far = box_squares(tiled, shelf, partition.centres[j]) > radii * radii
        store(partition.drifts, shelf * LANES, where(is_far, drifts, maximum(drifts, drift)))
    partition.work[0] += len(tiled.lows) * (2 * tiled.tiles.shape[1] + _PAIR_WORK)
