"""The copy of the rows that seeding and swaps work on. It is centred, and scaled to within ±1.

A tile is 16 points that lie close together, one in each SIMD lane, with their bounding box. A shelf is 16
tiles, whose boxes lie one in each lane, so that one centre is tested against 256 points at once.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from nearmean.engine.jit import inline, record
from nearmean.engine.jit.memory import OCTET, load
from nearmean.engine.jit.vector import Lanes, fma, maximum, minimum, splat
from nearmean.engine.kernels.arrays import Floats, Indices, aligned, round_up
from nearmean.engine.kernels.kd_order import kd_order
from nearmean.engine.kernels.rows import rows_of

LANES = 16
"""Points in a tile, and tiles in a shelf. The same on every CPU, so that results are too."""
_FLOAT32_RATIO = 1e5
"""If the points' extent is over this many times the distance between neighbours, tiles are float64."""


@record
class TiledPoints(NamedTuple):
    points: Floats
    """(n, d) float64, padded to whole octets, tile by tile."""
    weights: Floats
    """(n,) with a mean of 1."""
    tiles: Floats
    """(tiles, d, LANES). This and the rest are float32 where that can tell neighbours apart."""
    lane_weights: Floats
    """(tiles × LANES,) zero in the lanes that pad the last tile."""
    lows: Floats
    """(shelves, d, LANES) the corners of the tiles' boxes."""
    highs: Floats
    spherical: bool


def tile_points(points: Floats, weights: Floats, spherical: bool) -> tuple[TiledPoints, Indices]:
    """With the row behind each point. Rows of weight zero are left out."""
    order = weights.nonzero()[0].astype(np.int32)
    if len(order) > LANES:
        kd_order(rows_of(points), order, np.empty(len(order)), LANES)
    n, d = len(order), points.shape[1]
    padded = np.zeros((n, round_up(d, OCTET)))
    points = points.take(order, axis=0)
    sample = np.sort(points[:: 1 + n // 64], axis=0)
    origin = np.zeros(d) if spherical else sample[len(sample) // 2].astype(np.float64)
    np.subtract(points, origin, out=padded[:, :d])
    unit = 1.0 if spherical else 2.0 ** math.frexp(max(padded.max(), -padded.min()))[1]
    padded *= 1 / unit

    stride = 1 + n // 512
    steps = np.abs(padded[1::stride] - padded[:-1:stride]).max(axis=1)
    steps = np.sort(steps[steps > 0])
    dtype = np.float64 if len(steps) and steps[len(steps) // 10] < 1 / _FLOAT32_RATIO else np.float32
    tiles = _across_lanes(padded[:, :d], dtype)
    shares = weights.take(order)
    shares /= shares.sum() / n
    lane_weights = aligned(len(tiles) * LANES, dtype)
    lane_weights[:n] = np.maximum(shares, 1e-30)
    lows, highs = (_across_lanes(_over_lanes(tiles, pick), dtype) for pick in (np.minimum, np.maximum))
    return TiledPoints(padded, shares, tiles, lane_weights, lows, highs, spherical), order


def _over_lanes(tiles: Floats, pick: Any) -> Floats:
    folded: Floats = pick.reduce(tiles.transpose(2, 0, 1).copy())
    return folded


def _across_lanes(rows: Floats, dtype: Any) -> Floats:
    """(groups, d, LANES) with a row in each lane. The last row fills the spare lanes."""
    filled = rows.take(np.arange(round_up(len(rows), LANES)), axis=0, mode="clip")
    laid = aligned(filled.size, dtype).reshape(-1, rows.shape[1], LANES)
    laid[:] = filled.reshape(-1, LANES, rows.shape[1]).transpose(0, 2, 1)
    return laid


@inline
def tile_squares(tiled: TiledPoints, tile: int, point: Floats) -> Lanes:
    """The squared distances from a point to those of a tile."""
    d = tiled.tiles.shape[1]
    squares = splat(tiled.tiles, 0.0, LANES)
    for t in range(d):
        difference = load(tiled.tiles, (tile * d + t) * LANES, LANES) - point[t]
        squares = fma(difference, difference, squares)
    return squares


@inline
def box_squares(tiled: TiledPoints, shelf: int, point: Floats) -> Lanes:
    """The squared distances from a point to the boxes of a shelf's tiles."""
    d = tiled.tiles.shape[1]
    squares = splat(tiled.tiles, 0.0, LANES)
    for t in range(d):
        place = (shelf * d + t) * LANES
        difference = (
            minimum(maximum(load(tiled.lows, place, LANES), point[t]), load(tiled.highs, place, LANES))
            - point[t]
        )
        squares = fma(difference, difference, squares)
    return squares


@inline
def copy_point(tiled: TiledPoints, i: int, out: Floats) -> None:
    for t in range(len(out)):
        out[t] = tiled.points[i, t]
