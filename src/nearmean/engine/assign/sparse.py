"""Distances from CSR rows, which are never made dense. Centres lie across the lanes."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned, round_up, squared_lengths
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.memory import OCTET, load, prefetch, store
from nearmean.engine.kernels.precise import add_squared_gap
from nearmean.engine.kernels.vector import bits, equal, fma, least, lowest_bit, minimum, splat

_CANCELLED = 1e-3
"""A difference below this share of its terms has lost too many digits, and is worked out another way."""
_AHEAD = 12


@record
class SparseRows(NamedTuple):
    values: Floats
    columns: Indices
    starts: Indices
    scales: Floats


@record
class SparseCentres(NamedTuple):
    centres: Floats
    lengths: Floats
    """Squared, and padded with infinity."""
    by_column: Floats
    precise_lengths: Floats
    """For each centre, a high and a low part. NaN until a near tie needs them."""


def sparse_centres(centres: Floats) -> SparseCentres:
    k, d = centres.shape
    lengths = np.full(round_up(k, OCTET), np.inf)
    lengths[:k] = squared_lengths(centres)
    by_column = aligned(d * len(lengths), np.float64).reshape(d, -1)
    _transpose(centres, by_column)
    return SparseCentres(centres, lengths, by_column, np.full((k, 2), np.nan))


@kernel
def _transpose(centres: Floats, by_column: Floats) -> None:
    for t in range(centres.shape[1]):
        for j in range(len(centres)):
            by_column[t, j] = centres[j, t]


@inline
def scale_of(rows: SparseRows, i: int) -> float:
    return rows.scales[i] if len(rows.scales) else 1.0


@part
def _squared_distance(rows: SparseRows, i: int, laid: SparseCentres, j: int) -> float:
    """The true value rounded once, as `precise_distance` gives it for a dense row."""
    centre, start, stop = laid.centres[j], rows.starts[i], rows.starts[i + 1]
    high, low = laid.precise_lengths[j, 0], laid.precise_lengths[j, 1]
    if high != high or low != low:
        high = low = 0.0
        for cell in centre:
            if cell:
                high, low = add_squared_gap(high, low, cell, 0.0, 1.0)
        laid.precise_lengths[j, 0], laid.precise_lengths[j, 1] = high, low
    for entry in range(start, stop):
        cell = centre[rows.columns[entry]]
        high, low = add_squared_gap(high, low, cell, 0.0, -1.0)
        high, low = add_squared_gap(high, low, rows.values[entry] * scale_of(rows, i), cell, 1.0)
    if high + low < _CANCELLED**2 * laid.lengths[j]:
        high = low = 0.0
        for t, cell in enumerate(centre):
            there = start < stop and rows.columns[start] == t
            value = rows.values[start] * scale_of(rows, i) if there else 0.0
            start += there
            if value != cell:
                high, low = add_squared_gap(high, low, value, cell, 1.0)
    distance: float = high + low
    return distance


@inline
def _score(rows: SparseRows, i: int, laid: SparseCentres, scores: Floats) -> float:
    """Write |c|² - 2 x·c for each centre, and give |x|²."""
    width, length, last = len(laid.lengths), 0.0, len(rows.columns) - 1
    for j in range(0, width, OCTET):
        store(scores, j, load(laid.lengths, j, OCTET))
    for entry in range(rows.starts[i], rows.starts[i + 1]):
        value = rows.values[np.uintp(entry)] * scale_of(rows, i)
        line, later = (
            rows.columns[np.uintp(entry)] * width,
            rows.columns[np.uintp(min(entry + _AHEAD, last))] * width,
        )
        length += value * value
        for j in range(0, width, OCTET):
            prefetch(laid.by_column, later + j)
            store(scores, j, fma(load(laid.by_column, line + j, OCTET), -2 * value, load(scores, j, OCTET)))
    return length


@inline
def _lowest(scores: Floats) -> float:
    floor = splat(scores, np.inf, OCTET)
    for j in range(0, len(scores), OCTET):
        floor = minimum(load(scores, j, OCTET), floor)
    lowest: float = least(floor)
    return lowest


@inline
def _limit(rows: SparseRows, i: int, laid: SparseCentres, score: float, length: float) -> float:
    """The most that a nearer centre can score: |c|² <= 2|x|² + 2|x - c|² bounds the rounding."""
    terms: int = rows.starts[i + 1] - rows.starts[i] + 16 + len(laid.by_column) // 64
    return score + terms * 2.0**-48 * (length + abs(score + length))


@kernel
def rank_sparse(
    rows: SparseRows,
    laid: SparseCentres,
    start: int,
    stop: int,
    scores: Floats,
    indices: Labels,
    squares: Floats,
) -> None:
    """Centres are measured exactly in the order of their scores, until one is beyond the last kept."""
    count = indices.shape[1]
    for i in range(start, stop):
        length, limit = _score(rows, i, laid, scores), np.inf
        for found in range(len(laid.centres)):
            best, j = _lowest(scores), 0
            if best > limit:
                break
            while not bits(equal(load(scores, j, OCTET), best)):
                j += OCTET
            j += lowest_bit(bits(equal(load(scores, j, OCTET), best)))
            scores[j] = np.inf
            distance, place = _squared_distance(rows, i, laid, j), min(found, count)
            while place and (distance, j) < (squares[i, place - 1], indices[i, place - 1]):
                if place < count:
                    indices[i, place], squares[i, place] = indices[i, place - 1], squares[i, place - 1]
                place -= 1
            if place < count:
                indices[i, place], squares[i, place] = j, distance
            if found + 1 == count:
                limit = _limit(rows, i, laid, best, length)


@kernel
def assign_sparse(
    rows: SparseRows,
    laid: SparseCentres,
    start: int,
    stop: int,
    scores: Floats,
    labels: Labels,
    distances: Floats,
) -> None:
    for i in range(start, stop):
        length = _score(rows, i, laid, scores)
        best = _lowest(scores)
        limit = _limit(rows, i, laid, best, length)
        winner, nearest = -1, -1.0
        for first in range(0, len(scores), OCTET):
            close = ~bits(load(scores, first, OCTET) > limit) & ((1 << OCTET) - 1)
            while close:
                j = first + lowest_bit(close)
                close &= close - 1
                if winner < 0:
                    winner = j
                    continue
                if nearest < 0:
                    nearest = _squared_distance(rows, i, laid, winner)
                distance = _squared_distance(rows, i, laid, j)
                if distance < nearest:
                    winner, nearest = j, distance
        if nearest < 0:
            sound = best + length > _CANCELLED * length
            nearest = best + length if sound else _squared_distance(rows, i, laid, winner)
        labels[i], distances[i] = winner, nearest


@kernel
def measure_sparse(
    rows: SparseRows, laid: SparseCentres, start: int, stop: int, scores: Floats, out: Floats
) -> None:
    """Plain distances to every centre."""
    for i in range(start, stop):
        length = _score(rows, i, laid, scores)
        for j in range(len(laid.centres)):
            sound = scores[j] + length > _CANCELLED * length
            out[i, j] = np.sqrt(scores[j] + length if sound else _squared_distance(rows, i, laid, j))


@kernel
def measure_own_sparse(
    rows: SparseRows, laid: SparseCentres, labels: Labels, out: Floats, start: int, stop: int
) -> None:
    for i in range(start, stop):
        out[i] = _squared_distance(rows, i, laid, labels[i])
