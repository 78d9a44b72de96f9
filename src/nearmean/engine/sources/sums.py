"""Running sums for each cluster, kept up from the rows that moved.

Sums are taken about an anchor, the cluster's first row, so they are as exact far from the origin as near it.
Each cluster belongs to one thread, which takes its rows in order: the thread count changes no bit.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.memory import OCTET, load, load_octet, store
from nearmean.engine.jit.vector import bits, equal, fma, lowest_bit, splat, total, where
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.rows import Rows, octet, prefetch_row, present, weight_of
from nearmean.engine.kernels.threads import run_all, run_spans
from nearmean.engine.sources.totals import Totals

_COUNT, _WEIGHT, _SQUARES, _WEIGHT_REMOVED, _SQUARES_REMOVED, _WCSS, _COST, _HAS_CANCELLED = range(8)
"""The columns of `statistics`. _SQUARES is about the anchor, _WCSS about the mean and _COST about the
centre."""
MOST_CANCELLATION = 1e5
"""Once the terms that went into a sum are this many times its result, too many digits have cancelled, and the
cluster is summed afresh about its mean."""
MOST_RESUMS = 24
"""Each wins back about 15 digits of the mean."""
_SCAN = 32
_THREADED_CELLS, _THREADED_SCAN, _CACHE_MISS = 400_000, 200_000, 300


@record
class SumArrays(NamedTuple):
    summed_in: Labels
    """(n,) the cluster whose sums hold each row, or -1."""
    has_changes: NDArray[np.bool_]
    """For each _SCAN rows, whether one may have left that cluster. Threads share out that search where it is
    long, so that each need not scan all rows for its own clusters. Else it is empty."""
    anchors: Floats
    """(k, d) padded to whole octets."""
    sums: Floats
    """(k, d) of the weighted rows less the anchor."""
    absent: Floats
    """(k, d) the weight of each column's blank cells. Empty if there can be none."""
    statistics: Floats
    """(k, 8)"""


class RunningSums:
    def __init__(self, rows: Rows, k: int, blanks: bool, threads: int) -> None:
        anchors, sums = np.zeros((2, k, round_up(rows.d, OCTET)))
        absent = np.zeros((k * blanks, sums.shape[1]))
        has_changes = np.ones(rows.n // _SCAN + 1 if threads > 1 and rows.n > _THREADED_SCAN else 0, np.bool_)
        self.arrays = SumArrays(
            np.full(rows.n, -1, np.int32), has_changes, anchors, sums, absent, np.zeros((k, 8))
        )
        self.rows, self.threads, self.moved = rows, min(threads, k), rows.n
        self._listed = np.empty((self.threads, 1024), np.int32)

    def totals(self, labels: Labels, centres: Floats, cutoff: float) -> Totals:
        arrays, means, k = self.arrays, np.empty_like(centres), len(centres)
        # About as many rows move as last time, and a few are not worth waking a thread for.
        row_work = self.rows.d + (_CACHE_MISS if len(arrays.has_changes) else 16)
        parts = self.threads if self.moved * row_work > _THREADED_CELLS else 1

        if len(arrays.has_changes):
            run_spans(partial(_mark_changes, labels, arrays), len(labels) // _SCAN, 16 * _SCAN, self.threads)
        if parts == 1:
            self.moved = _update(self.rows, arrays, labels, centres, 0, k, self._listed[0], means)
        else:

            def update(part: int) -> int:
                share = k * part // parts, k * (part + 1) // parts
                return _update(self.rows, arrays, labels, centres, *share, self._listed[part], means)

            self.moved = sum(run_all(update, range(parts), parts))
            if len(arrays.has_changes):
                run_spans(partial(_record_changes, labels, arrays), len(arrays.has_changes), 8 * _SCAN, parts)
            else:
                arrays.summed_in[:] = labels
        statistics = arrays.statistics.T.copy()
        mass = statistics[_WEIGHT, :, None]
        if len(arrays.absent):
            mass = mass - arrays.absent[:, : self.rows.d]
        return Totals(
            means,
            mass,
            statistics[_WEIGHT],
            statistics[_WCSS],
            float(np.add.reduce(statistics[_COST])),
            cutoff,
        )


@part
def _reset(rows: Rows, arrays: SumArrays, centres: Floats, i: int, j: int) -> None:
    """Start cluster j's sums from nothing: anchored at row i; at the centre for a blank, or after
    cancellation."""
    for statistic in range(_HAS_CANCELLED):
        arrays.statistics[j, statistic] = 0
    for t in range(0, rows.d, OCTET):
        place, cells = j * arrays.sums.shape[1] + t, octet(rows, i, t)
        centre = load_octet(centres, j * rows.d + t, rows.d - t)
        store(
            arrays.anchors,
            place,
            centre if arrays.statistics[j, _HAS_CANCELLED] else where(equal(cells, cells), cells, centre),
        )
        store(arrays.sums, place, splat(centres, 0.0, OCTET))
        if len(arrays.absent):
            store(arrays.absent, place, splat(centres, 0.0, OCTET))


@inline
def _add_row(rows: Rows, arrays: SumArrays, centres: Floats, i: int, j: int, sign: float) -> None:
    weight, statistics = sign * weight_of(rows, i), arrays.statistics[np.uintp(j)]
    if not weight:
        return
    if not statistics[_COUNT]:
        _reset(rows, arrays, centres, i, j)
    squares = splat(centres, 0.0, OCTET)
    for t in range(0, rows.d, OCTET):
        place = j * arrays.sums.shape[1] + t
        difference = octet(rows, i, t) - load(arrays.anchors, place, OCTET)
        if len(arrays.absent):
            absent = load(arrays.absent, place, OCTET)
            store(arrays.absent, place, where(equal(difference, difference), absent, absent + weight))
            difference = present(difference)
        store(arrays.sums, place, fma(difference, weight, load(arrays.sums, place, OCTET)))
        squares = fma(difference, difference, squares)
    square = total(squares) * weight
    statistics[_COUNT] += sign
    statistics[_WEIGHT] += weight
    statistics[_SQUARES] += square
    if sign < 0:
        statistics[_WEIGHT_REMOVED] -= weight
        statistics[_SQUARES_REMOVED] -= square


@part
def _finish(arrays: SumArrays, centres: Floats, j: int, means: Floats) -> None:
    """Work out cluster j's mean and errors, and whether its sums have cancelled."""
    statistics, explained, offset = arrays.statistics[j], 0.0, 0.0
    if not statistics[_COUNT]:
        statistics[_WEIGHT] = statistics[_SQUARES] = statistics[_WEIGHT_REMOVED] = statistics[
            _SQUARES_REMOVED
        ] = 0
        for t in range(arrays.absent.shape[1] if len(arrays.absent) else 0):
            arrays.absent[j, t] = 0
    for t in range(means.shape[1]):
        mass = statistics[_WEIGHT] - (arrays.absent[j, t] if len(arrays.absent) else 0.0)
        means[j, t] = centres[j, t]
        if mass > 0:
            step = arrays.sums[j, t] / mass
            means[j, t] = arrays.anchors[j, t] + step
            explained += step * arrays.sums[j, t]
            offset += mass * (arrays.anchors[j, t] - centres[j, t] + step) ** 2
    wcss = max(statistics[_SQUARES] - explained, 0.0)
    statistics[_WCSS], statistics[_COST] = wcss, wcss + offset
    passed = statistics[_SQUARES] + statistics[_SQUARES_REMOVED]
    statistics[_HAS_CANCELLED] = (
        passed > MOST_CANCELLATION * wcss
        or statistics[_WEIGHT_REMOVED] > MOST_CANCELLATION * statistics[_WEIGHT]
    )


@kernel
def _mark_changes(labels: Labels, arrays: SumArrays, start: int, stop: int) -> None:
    for place in range(start, stop):
        new, old = load(labels, place * _SCAN, _SCAN), load(arrays.summed_in, place * _SCAN, _SCAN)
        arrays.has_changes[place] = bits(equal(new, old)) != (1 << _SCAN) - 1


@kernel
def _record_changes(labels: Labels, arrays: SumArrays, start: int, stop: int) -> None:
    for place in range(start, stop):
        for i in range(place * _SCAN, min((place + 1) * _SCAN, len(labels)) * arrays.has_changes[place]):
            arrays.summed_in[np.uintp(i)] = labels[np.uintp(i)]


@inline
def _changes(labels: Labels, summed_in: Labels, start: int, first: int, last: int) -> int:
    """A bit for each of the next rows that has entered or left one of the clusters from first to last."""
    if start + _SCAN > len(labels):
        return (1 << (len(labels) - start)) - 1
    new, old = load(labels, start, _SCAN), load(summed_in, start, _SCAN)
    mine = bits(new > first - 1) & bits(new < last) | bits(old > first - 1) & bits(old < last)
    changed: int = mine & ~bits(equal(new, old))
    return changed


@kernel
def _update(
    rows: Rows,
    arrays: SumArrays,
    labels: Labels,
    centres: Floats,
    first: int,
    last: int,
    moved: Labels,
    means: Floats,
) -> int:
    """Bring the clusters from first to last up to date, and count the rows that entered or left them."""
    start = changes = 0
    while start < rows.n:
        count = 0
        while start < rows.n and count + _SCAN <= len(moved):
            is_settled = len(arrays.has_changes) > 0 and not arrays.has_changes[start // _SCAN]
            changed = 0 if is_settled else _changes(labels, arrays.summed_in, start, first, last)
            while changed:
                moved[count] = start + lowest_bit(changed)
                changed &= changed - 1
                count += 1
            start += _SCAN
        for place in range(count):
            prefetch_row(rows, moved[min(place + 8, count - 1)])
            i = moved[place]
            new, old = labels[i], arrays.summed_in[i]
            for j, sign in ((old, -1.0), (new, 1.0)):
                if new != old and first <= j < last:
                    _add_row(rows, arrays, centres, i, j, sign)
            if last - first == len(centres):  # no other thread needs the old label
                arrays.summed_in[i] = new
        changes += count
    for attempt in range(MOST_RESUMS):
        has_cancelled = False
        for j in range(first, last):
            _finish(arrays, centres, j, means)
            if arrays.statistics[j, _HAS_CANCELLED] and attempt + 1 < MOST_RESUMS:
                arrays.statistics[j, _COUNT], has_cancelled = 0, True
        if not has_cancelled:
            break
        for i, j in enumerate(labels):
            if first <= j < last and arrays.statistics[j, _HAS_CANCELLED]:
                _add_row(rows, arrays, means, i, j, 1.0)
    return changes
