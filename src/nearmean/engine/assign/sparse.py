"""Distances from CSR rows, which are never made dense. Each lane holds a centre."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.memory import OCTET, load, prefetch, store
from nearmean.engine.jit.vector import bits, equal, fma, least, lowest_bit, minimum, splat
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned, round_up, squared_lengths
from nearmean.engine.kernels.precise import add_squared_difference
from nearmean.engine.kernels.ranked import insert_sorted

_CANCELLED = 1e-3
"""A difference below this share of its terms has lost too many digits, and is worked out another way."""
_AHEAD = 12


@record
class SparseRows(NamedTuple):
    """CSR's data, indices and indptr."""

    values: Floats
    columns: Indices
    starts: Indices
    scales: Floats
    """(n,) what each row is multiplied by as it is read; or empty."""


@record
class SparseCentres(NamedTuple):
    centres: Floats
    lengths: Floats
    """(lanes,) squared, and padded with infinity."""
    by_column: Floats
    """(d, lanes) the centres, transposed."""
    precise_lengths: Floats
    """(k, 2) the squared lengths in twice the precision. NaN until a near tie needs them."""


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
def _squared_distance(rows: SparseRows, i: int, prepared: SparseCentres, j: int) -> float:
    """The true value rounded once, as `precise_distance` gives it for a dense row."""
    centre, start, stop = prepared.centres[j], rows.starts[i], rows.starts[i + 1]
    high, low = prepared.precise_lengths[j, 0], prepared.precise_lengths[j, 1]
    if high != high or low != low:
        high = low = 0.0
        for cell in centre:
            if cell:
                high, low = add_squared_difference(high, low, cell, 0.0, 1.0)
        prepared.precise_lengths[j, 0], prepared.precise_lengths[j, 1] = high, low
    for entry in range(start, stop):
        cell = centre[rows.columns[entry]]
        high, low = add_squared_difference(high, low, cell, 0.0, -1.0)
        high, low = add_squared_difference(high, low, rows.values[entry] * scale_of(rows, i), cell, 1.0)
    if high + low < _CANCELLED**2 * prepared.lengths[j]:
        high = low = 0.0
        for t, cell in enumerate(centre):
            there = start < stop and rows.columns[start] == t
            value = rows.values[start] * scale_of(rows, i) if there else 0.0
            start += there
            if value != cell:
                high, low = add_squared_difference(high, low, value, cell, 1.0)
    distance: float = high + low
    return distance


@inline
def _score(rows: SparseRows, i: int, prepared: SparseCentres, scores: Floats) -> float:
    """Write |c|² - 2 x·c for each centre, and give |x|²."""
    width, length, last = len(prepared.lengths), 0.0, len(rows.columns) - 1
    for j in range(0, width, OCTET):
        store(scores, j, load(prepared.lengths, j, OCTET))
    for entry in range(rows.starts[i], rows.starts[i + 1]):
        value = rows.values[np.uintp(entry)] * scale_of(rows, i)
        line, later = (
            rows.columns[np.uintp(entry)] * width,
            rows.columns[np.uintp(min(entry + _AHEAD, last))] * width,
        )
        length += value * value
        for j in range(0, width, OCTET):
            prefetch(prepared.by_column, later + j)
            store(
                scores, j, fma(load(prepared.by_column, line + j, OCTET), -2 * value, load(scores, j, OCTET))
            )
    return length


@inline
def _lowest(scores: Floats) -> float:
    best_score = splat(scores, np.inf, OCTET)
    for j in range(0, len(scores), OCTET):
        best_score = minimum(load(scores, j, OCTET), best_score)
    lowest: float = least(best_score)
    return lowest


@inline
def _limit(rows: SparseRows, i: int, prepared: SparseCentres, score: float, length: float) -> float:
    """The most that a nearer centre can score: |c|² <= 2|x|² + 2|x - c|² bounds the rounding."""
    terms: int = rows.starts[i + 1] - rows.starts[i] + 16 + len(prepared.by_column) // 64
    return score + terms * 2.0**-48 * (length + abs(score + length))


@kernel
def rank_sparse(
    rows: SparseRows,
    prepared: SparseCentres,
    start: int,
    stop: int,
    scores: Floats,
    indices: Labels,
    squares: Floats,
) -> None:
    """Centres are measured exactly in the order of their scores, until one is beyond the last kept."""
    count = indices.shape[1]
    for i in range(start, stop):
        length, limit = _score(rows, i, prepared, scores), np.inf
        for found in range(len(prepared.centres)):
            best, j = _lowest(scores), 0
            if best > limit:
                break
            while not bits(equal(load(scores, j, OCTET), best)):
                j += OCTET
            j += lowest_bit(bits(equal(load(scores, j, OCTET), best)))
            scores[j] = np.inf
            insert_sorted(
                squares[i], indices[i], min(found, count), _squared_distance(rows, i, prepared, j), j
            )
            if found + 1 == count:
                limit = _limit(rows, i, prepared, best, length)


@kernel
def assign_sparse(
    rows: SparseRows,
    prepared: SparseCentres,
    start: int,
    stop: int,
    scores: Floats,
    labels: Labels,
    distances: Floats,
) -> None:
    for i in range(start, stop):
        length = _score(rows, i, prepared, scores)
        best = _lowest(scores)
        limit = _limit(rows, i, prepared, best, length)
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
                    nearest = _squared_distance(rows, i, prepared, winner)
                distance = _squared_distance(rows, i, prepared, j)
                if distance < nearest:
                    winner, nearest = j, distance
        if nearest < 0:
            sound = best + length > _CANCELLED * length
            nearest = best + length if sound else _squared_distance(rows, i, prepared, winner)
        labels[i], distances[i] = winner, nearest


@kernel
def measure_sparse(
    rows: SparseRows, prepared: SparseCentres, start: int, stop: int, scores: Floats, out: Floats
) -> None:
    """Plain distances to every centre."""
    for i in range(start, stop):
        length = _score(rows, i, prepared, scores)
        for j in range(len(prepared.centres)):
            sound = scores[j] + length > _CANCELLED * length
            out[i, j] = np.sqrt(scores[j] + length if sound else _squared_distance(rows, i, prepared, j))


@kernel
def sparse_squares_to_own(
    rows: SparseRows, prepared: SparseCentres, labels: Labels, out: Floats, start: int, stop: int
) -> None:
    for i in range(start, stop):
        out[i] = _squared_distance(rows, i, prepared, labels[i])
