"""The nearest centres of a few rows, from one reading of the centres as they are. Nothing is prepared."""

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.compiling import inline, kernel
from nearmean.engine.kernels.memory import load
from nearmean.engine.kernels.rows import Rows, cell, insert_ranked
from nearmean.engine.kernels.vector import fma, splat, total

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
            gaps = load(point, t, _LANES) - load(centres, j * len(point) + t, _LANES)
            squares = fma(gaps, gaps, squares)
        square = total(squares)
    for t in range(stop - (stop - start) % _LANES, stop):
        gap = point[np.uintp(t)] - centres[np.uintp(j), np.uintp(t)]
        square += gap * gap
    return square


@kernel
def _scan(rows: Rows, centres: Floats, room: Floats, indices: Labels, squares: Floats) -> bool:
    """Half of the columns are enough to rule out most centres (Bei and Gray 1985)."""
    point, heads, half = room[: rows.d], room[rows.d :], min(-(-rows.d // (2 * _LANES)) * _LANES, rows.d)
    for i in range(rows.n):
        length, first, lowest = 0.0, 0, np.inf
        for t in range(rows.d):
            point[t] = cell(rows, i, t)
            length += point[t] * point[t]
        for j in range(len(centres)):
            heads[j] = head = _rough_square(point, centres, j, 0, half)
            if not head + length < 1e36:
                return False
            if head < lowest:
                first, lowest = j, head
        found, reach = 0, np.inf
        for turn in range(len(centres)):
            j = first if turn == 0 else turn - (turn <= first)
            if heads[j] > reach:
                continue
            rough = heads[j] + _rough_square(point, centres, j, half, rows.d)
            if not rough < 1e36:
                return False
            if rough <= reach:
                found = insert_ranked(rows, i, centres, j, found, indices[i], squares[i])
            if found == indices.shape[1] and rough <= reach:
                # The row was rounded, and so were its differences and their sum.
                reach = np.sqrt(squares[i, found - 1]) + np.sqrt(length) * _SLOP + 1e-17
                reach *= reach * (1 + (rows.d + 8) * _SLOP)
    return True
