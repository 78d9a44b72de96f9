"""The working copy for seeding and search: points in compact tiles, each with its bounding box."""

import math
from typing import Any, NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, aligned, round_up
from nearmean.engine.kernels.compiling import inline, record
from nearmean.engine.kernels.halving import halve
from nearmean.engine.kernels.memory import OCTET, load
from nearmean.engine.kernels.rows import rows_of
from nearmean.engine.kernels.vector import Lanes, fma, maximum, minimum, splat

LANES = 16
"""Points in a tile, and tiles in a shelf. The same on every CPU, so that results are too."""
_FLOAT32_SPAN = 1e5


@record
class TiledPoints(NamedTuple):
    points: Floats
    """float64, padded to whole octets."""
    weights: Floats
    """With a mean of 1."""
    tiles: Floats
    """tile × column × lane. This and the rest are float32 where that can tell neighbours apart."""
    lane_weights: Floats
    """Zero in the lanes that pad the last tile."""
    lows: Floats
    """shelf × column × lane, a lane for each tile."""
    highs: Floats
    spherical: bool


class TileOrder(NamedTuple):
    """How tiled points lie among the rows they came from."""

    rows: Indices
    """The row behind each point."""
    origin: Floats
    unit: float


def tile_points(points: Floats, weights: Floats, spherical: bool) -> tuple[TiledPoints, TileOrder]:
    """Rows of weight zero are left out."""
    order = weights.nonzero()[0].astype(np.int32)
    if len(order) > LANES:
        halve(rows_of(points), order, np.empty(len(order)), LANES)
    n, d = len(order), points.shape[1]
    padded = np.zeros((n, round_up(d, OCTET)))
    points = points.take(order, axis=0)
    glance = np.sort(points[:: 1 + n // 64], axis=0)
    origin = np.zeros(d) if spherical else glance[len(glance) // 2].astype(np.float64)
    np.subtract(points, origin, out=padded[:, :d])
    unit = 1.0 if spherical else 2.0 ** math.frexp(max(padded.max(), -padded.min()))[1]
    padded *= 1 / unit

    stride = 1 + n // 512
    steps = np.abs(padded[1::stride] - padded[:-1:stride]).max(axis=1)
    steps = np.sort(steps[steps > 0])
    kind = np.float64 if len(steps) and steps[len(steps) // 10] < 1 / _FLOAT32_SPAN else np.float32
    tiles = _across_lanes(padded[:, :d], kind)
    shares = weights.take(order)
    shares /= shares.sum() / n
    lane_weights = aligned(len(tiles) * LANES, kind)
    lane_weights[:n] = np.maximum(shares, 1e-30)
    lows, highs = (_across_lanes(_fold(tiles, pick), kind) for pick in (np.minimum, np.maximum))
    return TiledPoints(padded, shares, tiles, lane_weights, lows, highs, spherical), TileOrder(
        order, origin, unit
    )


def _fold(tiles: Floats, pick: Any) -> Floats:
    folded: Floats = pick.reduce(tiles.transpose(2, 0, 1).copy())
    return folded


def _across_lanes(rows: Floats, kind: Any) -> Floats:
    """The last row fills the spare lanes."""
    filled = rows.take(np.arange(round_up(len(rows), LANES)), axis=0, mode="clip")
    laid = aligned(filled.size, kind).reshape(-1, rows.shape[1], LANES)
    laid[:] = filled.reshape(-1, LANES, rows.shape[1]).transpose(0, 2, 1)
    return laid


@inline
def tile_gaps(tiled: TiledPoints, tile: int, point: Floats) -> Lanes:
    """The squared distances from a point to those of a tile."""
    d = tiled.tiles.shape[1]
    squares = splat(tiled.tiles, 0.0, LANES)
    for t in range(d):
        gap = load(tiled.tiles, (tile * d + t) * LANES, LANES) - point[t]
        squares = fma(gap, gap, squares)
    return squares


@inline
def box_gaps(tiled: TiledPoints, shelf: int, point: Floats) -> Lanes:
    """The squared distances from a point to the boxes of a shelf's tiles."""
    d = tiled.tiles.shape[1]
    squares = splat(tiled.tiles, 0.0, LANES)
    for t in range(d):
        place = (shelf * d + t) * LANES
        gap = (
            minimum(maximum(load(tiled.lows, place, LANES), point[t]), load(tiled.highs, place, LANES))
            - point[t]
        )
        squares = fma(gap, gap, squares)
    return squares


@inline
def copy_point(tiled: TiledPoints, i: int, out: Floats) -> None:
    for t in range(len(out)):
        out[t] = tiled.points[i, t]
