"""The nearest centres of a few rows, from one reading of the centres as they are. Nothing is prepared."""

import numpy as np

from nearmean.engine.jit import inline, kernel
from nearmean.engine.jit.memory import load
from nearmean.engine.jit.vector import fma, splat, total
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.rows import Rows, cell, insert_ranked

_LANES = 16
_SLOP = 2.0**-23


def scan(rows: Rows, centres: Floats, count: int) -> tuple[Labels, Floats] | None:
    """The centres and their squared distances, or None if a number is not finite or too large."""
    found = np.empty((rows.n, count), np.int32), np.empty((rows.n, count))
    return found if _scan(rows, centres, np.empty(rows.d + len(centres), centres.dtype), *found) else None


@inline
def _rough_square(point: Floats, centres: Floats, j: int, start: int, stop: int) -> float:
    """Over some columns, in the centres' precision."""
    square = 0.0
    if stop - start >= _LANES:
        squares = splat(point, 0.0, _LANES)
        for t in range(start, stop - _LANES + 1, _LANES):
            differences = load(point, t, _LANES) - load(centres, j * len(point) + t, _LANES)
            squares = fma(differences, differences, squares)
        square = total(squares)
    for t in range(stop - (stop - start) % _LANES, stop):
        difference = point[np.uintp(t)] - centres[np.uintp(j), np.uintp(t)]
        square += difference * difference
    return square


@kernel
def _scan(rows: Rows, centres: Floats, scratch: Floats, indices: Labels, squares: Floats) -> bool:
    """Partial distance search (Bei and Gray 1985): the first half of the columns rules out most centres."""
    point, first_halves, half = (
        scratch[: rows.d],
        scratch[rows.d :],
        min(-(-rows.d // (2 * _LANES)) * _LANES, rows.d),
    )
    for i in range(rows.n):
        length, first, lowest = 0.0, 0, np.inf
        for t in range(rows.d):
            point[t] = cell(rows, i, t)
            length += point[t] * point[t]
        for j in range(len(centres)):
            first_halves[j] = first_half = _rough_square(point, centres, j, 0, half)
            if not first_half + length < 1e36:
                return False
            if first_half < lowest:
                first, lowest = j, first_half
        found, limit = 0, np.inf
        for turn in range(len(centres)):  # the best on the first half comes first
            j = first if turn == 0 else turn - (turn <= first)
            if first_halves[j] > limit:
                continue
            rough = first_halves[j] + _rough_square(point, centres, j, half, rows.d)
            if not rough < 1e36:
                return False
            if rough <= limit:
                found = insert_ranked(rows, i, centres, j, found, indices[i], squares[i])
            if found == indices.shape[1] and rough <= limit:
                # The row was rounded, and so were its differences and their sum.
                limit = np.sqrt(squares[i, found - 1]) + np.sqrt(length) * _SLOP + 1e-17
                limit *= limit * (1 + (rows.d + 8) * _SLOP)
    return True
