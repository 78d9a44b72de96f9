"""The nearest centres of a few rows, from one reading of the centres as they are. Nothing is prepared."""

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.compiling import inline, kernel
from nearmean.engine.kernels.memory import load
from nearmean.engine.kernels.rows import Rows, cell, insert_ranked
from nearmean.engine.kernels.vector import bits, equal, fma, least, lowest_bit, minimum, splat, total

_LANES = 16
_SLOP = 2.0**-23


def scan(rows: Rows, centres: Floats, count: int) -> tuple[Labels, Floats] | None:
    """The centres and their squared distances, or None if a number is not finite or too large."""
    found = np.empty((rows.n, count), np.int32), np.empty((rows.n, count))
    return (
        found
        if _scan(rows, centres, np.empty(rows.d + len(centres) + _LANES, centres.dtype), *found)
        else None
    )


@inline
def _rough_square(point: Floats, centres: Floats, j: int) -> float:
    d, square = len(point), 0.0
    if d >= _LANES:
        squares = splat(point, 0.0, _LANES)
        for t in range(0, d - _LANES + 1, _LANES):
            gaps = load(point, t, _LANES) - load(centres, j * d + t, _LANES)
            squares = fma(gaps, gaps, squares)
        square = total(squares)
    for t in range(d - d % _LANES, d):
        gap = point[np.uintp(t)] - centres[np.uintp(j), np.uintp(t)]
        square += gap * gap
    return square


@kernel
def _scan(rows: Rows, centres: Floats, room: Floats, indices: Labels, squares: Floats) -> bool:
    point, rough, k = room[: rows.d], room[rows.d :], len(centres)
    for i in range(rows.n):
        length = checksum = 0.0
        for t in range(rows.d):
            point[t] = cell(rows, i, t)
            length += point[t] * point[t]
        for j in range(k + _LANES):
            rough[j] = _rough_square(point, centres, j) if j < k else np.inf
            checksum += rough[j] if j < k else 0
        if not checksum + length < 1e36:
            return False
        found, reach = 0, np.inf
        for _ in range(k):
            floors = load(rough, 0, _LANES)
            for j in range(_LANES, k, _LANES):
                floors = minimum(load(rough, j, _LANES), floors)
            floor, j = least(floors), 0
            if floor > reach:
                break
            while not bits(equal(load(rough, j, _LANES), floor)):
                j += _LANES
            j += lowest_bit(bits(equal(load(rough, j, _LANES), floor)))
            rough[j] = np.inf
            found = insert_ranked(rows, i, centres, j, found, indices[i], squares[i])
            if found == indices.shape[1]:
                # The row was rounded, and so were its differences and their sum.
                reach = np.sqrt(squares[i, found - 1]) + np.sqrt(length) * _SLOP + 1e-17
                reach *= reach * (1 + (rows.d + 8) * _SLOP)
    return True
