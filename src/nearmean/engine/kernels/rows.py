"""Dense rows as kernels see them, in any layout and with no copy, and the distance that defines "nearest"."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.checked import check_cell
from nearmean.engine.jit.memory import OCTET, load_octet, load_strided_cell, load_strided_octet, prefetch
from nearmean.engine.jit.vector import Lanes, equal, lane_of, splat, total, where
from nearmean.engine.kernels.arrays import CACHE_LINE, Floats, Labels
from nearmean.engine.kernels.dtypes import carried
from nearmean.engine.kernels.precise import add_squared_difference, two_sum
from nearmean.engine.kernels.ranked import insert_at

NONE = np.empty(0)
"""Stands for weights, scales or bounds that are absent."""
ROWS_IN_A_SUM = 256


@record
class Rows(NamedTuple):
    """The steps are values, not part of the type, so one compiled kernel serves every layout."""

    cells: Floats
    """A view of the first cell alone. The steps, in cells, lead from there to the others."""
    n: int
    d: int
    row_step: int
    column_step: int
    scales: Floats
    """(n,) what each row is multiplied by as it is read, for the cosine; or NONE."""
    weights: Floats
    """(n,) or NONE."""
    blanks: bool
    """Whether a cell may be NaN."""
    stored: int
    """How many of the d columns are in memory. The others read as 0: see `lifted`."""


def rows_of(X: Floats, scales: Floats = NONE, weights: Floats = NONE, blanks: bool = False) -> Rows:
    first = carried(X)[:1, 0]
    first.flags.writeable = False
    (n, d), (row_step, column_step) = X.shape, X.strides
    steps = row_step // X.itemsize, column_step // X.itemsize if d > 1 else 1
    return Rows(first, n, d, *steps, scales, weights, bool(blanks), d)


def lifted(centres: Floats, offsets: Floats) -> Floats:
    """(k, d + 1) centres to which each squared distance is greater by the offset, less the least offset.

    The last column holds the root of that. Rows read as 0 there, so every assigner applies it as it is.
    """
    return np.column_stack([centres, np.sqrt(offsets - offsets.min())])


def rows_against(rows: Rows, centres: Floats) -> Rows:
    """As wide as the centres, which may be `lifted`."""
    return rows if centres.shape[1] == rows.d else rows._replace(d=centres.shape[1])


@inline
def octet(rows: Rows, i: int, t: int) -> Lanes:
    """Row i from column t on, in float64, and zeros past its end."""
    check_cell(i, rows.n, t, rows.d)
    if t >= rows.stored:
        return splat(rows.scales, 0.0, OCTET)
    position = i * rows.row_step + t * rows.column_step
    cells = load_strided_octet(rows.cells, position, rows.column_step, rows.stored - t)
    return cells * rows.scales[i] if len(rows.scales) else cells


@inline
def cell(rows: Rows, i: int, t: int) -> float:
    check_cell(i, rows.n, t, rows.d)
    if t >= rows.stored:
        return 0.0
    value: float = load_strided_cell(rows.cells, i * rows.row_step + t * rows.column_step)
    return value * (rows.scales[i] if len(rows.scales) else 1.0)


@inline
def weight_of(rows: Rows, i: int) -> float:
    return rows.weights[i] if len(rows.weights) else 1.0


@inline
def prefetch_row(rows: Rows, i: int) -> None:
    """Prefetch the start of a row. The hardware follows a longer one by itself."""
    for t in range(0, min(rows.d, 128) + OCTET, OCTET):
        prefetch(rows.cells, i * rows.row_step + min(t, rows.d - 1) * rows.column_step)


@inline
def prefetch_whole_row(rows: Rows, i: int) -> None:
    for t in range(0, rows.d, CACHE_LINE // rows.cells.itemsize):
        prefetch(rows.cells, i * rows.row_step + t * rows.column_step)


@inline
def present(differences: Lanes) -> Lanes:
    """A blank cell is NaN, and adds nothing."""
    return where(equal(differences, differences), differences, 0.0)


@inline
def squared_distance(rows: Rows, i: int, centres: Floats, j: int) -> float:
    """From differences in float64."""
    squares = splat(rows.scales, 0.0, OCTET)
    for t in range(0, rows.d, OCTET):
        difference = present(octet(rows, i, t) - load_octet(centres, j * rows.d + t, rows.d - t))
        squares = squares + difference * difference
    distance: float = total(squares)
    return distance


@part
def precise_distance(rows: Rows, i: int, centres: Floats, j: int) -> float:
    """The true squared distance, rounded once. Every assigner agrees with this, ties to the lowest index."""
    highs = lows = splat(rows.scales, 0.0, OCTET)
    for t in range(0, rows.d, OCTET):
        cells, centre = octet(rows, i, t), load_octet(centres, j * rows.d + t, rows.d - t)
        highs, lows = add_squared_difference(
            highs, lows, where(equal(cells, cells), cells, centre), centre, 1.0
        )
    high, low = 0.0, total(lows)
    for lane in range(OCTET):
        high, carried = two_sum(high, lane_of(highs, lane))
        low += carried
    distance: float = high + low
    return distance


@inline
def precedes(
    rows: Rows, i: int, centres: Floats, j: int, distance: float, rival: int, to_rival: float
) -> bool:
    """Whether centre j is nearer than its rival, given the `squared_distance` of each."""
    if abs(distance - to_rival) <= distance * (rows.d + 32) * 2.0**-54:
        distance, to_rival = precise_distance(rows, i, centres, j), precise_distance(rows, i, centres, rival)
    return distance < to_rival or (distance == to_rival and j < rival)


@part
def nearer_of(rows: Rows, i: int, centres: Floats, j: int, winner: int, nearest: float) -> tuple[int, float]:
    """Centre j or the winner so far, and its squared distance. `nearest` is infinite before the first."""
    distance = squared_distance(rows, i, centres, j)
    return (j, distance) if precedes(rows, i, centres, j, distance, winner, nearest) else (winner, nearest)


@part
def insert_ranked(
    rows: Rows, i: int, centres: Floats, j: int, found: int, kept: Labels, squares: Floats
) -> int:
    """Measure centre j, and place it among the `found` nearest so far. Returns how many are now kept."""
    distance, place = squared_distance(rows, i, centres, j), found
    while place and precedes(rows, i, centres, j, distance, kept[place - 1], squares[place - 1]):
        place -= 1
    insert_at(squares, kept, found, place, distance, j)
    return min(found + 1, len(kept))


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
def squares_to_own(rows: Rows, centres: Floats, labels: Labels, out: Floats, start: int, stop: int) -> None:
    for i in range(start, stop):
        out[i] = squared_distance(rows, i, centres, labels[i])


@kernel
def sum_squares_to_own(
    rows: Rows, centres: Floats, labels: Labels, cutoff: float, out: Floats, start: int, stop: int
) -> None:
    """The SSE of the rows within the cutoff, for each fixed span of rows, so that the threads change no
    bit."""
    for span in range(start, stop):
        error = 0.0
        for i in range(span * ROWS_IN_A_SUM, min((span + 1) * ROWS_IN_A_SUM, rows.n)):
            square = squared_distance(rows, i, centres, labels[np.uintp(i)])
            error += square * weight_of(rows, i) if square <= cutoff else 0.0
        out[span] = error
