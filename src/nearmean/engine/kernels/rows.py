"""Dense rows as kernels see them, in any layout and with no copy, and the distance that defines "nearest"."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.memory import OCTET, load, load_octet, prefetch
from nearmean.engine.kernels.precise import add_squared_gap, two_sum
from nearmean.engine.kernels.vector import Lanes, equal, lane_of, splat, total, where

NONE = np.empty(0)
"""Stands for weights, scales or bounds that are absent."""


@record
class Rows(NamedTuple):
    """The steps are values, not part of the type, so one compiled kernel serves every layout."""

    cells: Floats
    n: int
    d: int
    row_step: int
    column_step: int
    scales: Floats
    """What each row is multiplied by as it is read."""
    weights: Floats


def rows_of(X: Floats, scales: Floats = NONE, weights: Floats = NONE) -> Rows:
    first = as_strided(X, (min(X.size, 1),), (X.itemsize,), writeable=False)
    row_step, column_step = (stride // X.itemsize for stride in X.strides)
    return Rows(
        first, X.shape[0], X.shape[1], row_step, column_step if X.shape[1] > 1 else 1, scales, weights
    )


@inline
def octet(rows: Rows, i: int, t: int) -> Lanes:
    """Row i from column t on, in float64, and zeros past its end."""
    cells = load_octet(rows.cells, i * rows.row_step + t * rows.column_step, rows.column_step, rows.d - t)
    return cells * rows.scales[i] if len(rows.scales) else cells


@inline
def cell(rows: Rows, i: int, t: int) -> float:
    value: float = total(load(rows.cells, i * rows.row_step + t * rows.column_step, 1))
    return value * (rows.scales[i] if len(rows.scales) else 1.0)


@inline
def weight_of(rows: Rows, i: int) -> float:
    return rows.weights[i] if len(rows.weights) else 1.0


@inline
def fetch(rows: Rows, i: int) -> None:
    """Ask for the head of a row that is read soon; the hardware follows a longer one by itself."""
    for t in range(0, min(rows.d, 128) + OCTET, OCTET):
        prefetch(rows.cells, i * rows.row_step + min(t, rows.d - 1) * rows.column_step)


@inline
def present(differences: Lanes) -> Lanes:
    """A blank cell is NaN, and adds nothing."""
    return where(equal(differences, differences), differences, 0.0)


@inline
def squared_distance(rows: Rows, i: int, centres: Floats, j: int) -> float:
    """From differences in float64."""
    squares = splat(centres, 0.0, OCTET)
    for t in range(0, rows.d, OCTET):
        gap = present(octet(rows, i, t) - load_octet(centres, j * rows.d + t, 1, rows.d - t))
        squares = squares + gap * gap
    distance: float = total(squares)
    return distance


@part
def precise_distance(rows: Rows, i: int, centres: Floats, j: int) -> float:
    """The true squared distance, rounded once. Every assigner agrees with this, ties to the lowest index."""
    highs = lows = splat(centres, 0.0, OCTET)
    for t in range(0, rows.d, OCTET):
        cells, centre = octet(rows, i, t), load_octet(centres, j * rows.d + t, 1, rows.d - t)
        highs, lows = add_squared_gap(highs, lows, where(equal(cells, cells), cells, centre), centre, 1.0)
    high, low = 0.0, total(lows)
    for lane in range(OCTET):
        high, carried = two_sum(high, lane_of(highs, lane))
        low += carried
    distance: float = high + low
    return distance


@inline
def nearer_of(rows: Rows, i: int, centres: Floats, j: int, winner: int, nearest: float) -> tuple[int, float]:
    """Centre j or the winner so far, and its squared distance. `nearest` is infinite before the first."""
    distance = squared_distance(rows, i, centres, j)
    if abs(distance - nearest) <= distance * (rows.d + 32) * 2.0**-54:
        distance, nearest = precise_distance(rows, i, centres, j), precise_distance(rows, i, centres, winner)
    return (j, distance) if distance < nearest or (distance == nearest and j < winner) else (winner, nearest)


@kernel
def measure_lengths(rows: Rows, blanks: bool, lengths: Floats, start: int, stop: int) -> float:
    """The greatest squared length of a row, or NaN. Each row's goes to `lengths`, if that is given."""
    greatest = 0.0
    for i in range(start, stop):
        squares = splat(lengths, 0.0, OCTET)
        for t in range(0, rows.d, OCTET):
            cells = present(octet(rows, i, t)) if blanks else octet(rows, i, t)
            squares = squares + cells * cells
        length: float = total(squares)
        if length != length:
            return length
        greatest = max(greatest, length)
        if len(lengths):
            lengths[i] = length
    return greatest


@kernel
def measure_own(rows: Rows, centres: Floats, labels: Labels, out: Floats, start: int, stop: int) -> None:
    for i in range(start, stop):
        out[i] = squared_distance(rows, i, centres, labels[i])


@kernel
def measure_all(rows: Rows, centres: Floats, out: Floats, start: int, stop: int) -> None:
    """Plain distances, not squared."""
    for i in range(start, stop):
        for j in range(len(centres)):
            out[i, j] = np.sqrt(squared_distance(rows, i, centres, j))
