"""Running sums for each cluster, kept up from the rows that moved.

Sums are taken about an anchor, the cluster's first row, so they are as exact far from the origin as near it.
Many rows are summed in stripes, whose number follows the shape alone. In a stripe, each cluster belongs to
one thread, which takes its rows in order: the thread count changes no bit.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.memory import OCTET, load, load_octet, store
from nearmean.engine.jit.vector import bits, equal, fma, lowest_bit, splat, total, where
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.rows import Rows, octet, prefetch_row, present, weight_of
from nearmean.engine.kernels.threads import filled, per_thread, run_all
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
_STRIPE_ROWS, _STRIPE_CELL_ROWS, _MOST_STRIPES = 2**17, 64, 32
"""A stripe has so many rows, and so many for each cell of the centres, so that merging costs little."""
_THREADED_CELLS, _TASKS_EACH = 400_000, 2


@record
class SumArrays(NamedTuple):
    """Of the stripe of rows from `start` to `stop`."""

    start: int
    stop: int
    summed_in: Labels
    """(n,) the cluster whose sums hold each row, or -1."""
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
        self.rows, self.k, self.threads, self.moved = rows, k, threads, rows.n
        most = min(rows.n // max(_STRIPE_ROWS, _STRIPE_CELL_ROWS * k * rows.d), _MOST_STRIPES)
        count, width = 1 << max(most.bit_length() - 1, 0), round_up(rows.d, OCTET)
        step = round_up(-(-rows.n // count), _SCAN)
        self._summed_in = filled(np.empty(rows.n, np.int32), -1, threads)
        self._absent, self._statistics = np.zeros((count, k * blanks, width)), np.zeros((count, k, 8))
        own = zip(*np.zeros((2, count, k, width)), self._absent, self._statistics, strict=True)
        self._stripes = [
            SumArrays(number * step, min((number + 1) * step, rows.n), self._summed_in, *arrays)
            for number, arrays in enumerate(own)
        ]
        self._listed = per_thread(lambda: np.empty(1024, np.int32))

    def totals(self, labels: Labels, centres: Floats, cutoff: float) -> Totals:
        k, d, stripes = self.k, self.rows.d, self._stripes
        means = np.empty((len(stripes), k, d))
        # About as many rows move as last time, and a few are not worth waking a thread for.
        threads = self.threads if self.moved * (d + 16) + self.rows.n > _THREADED_CELLS else 1
        parts = min(-(-_TASKS_EACH * threads // len(stripes)), k) if threads > 1 else 1

        def update(task: int) -> int:
            stripe, part = divmod(task, parts)
            share = k * part // parts, k * (part + 1) // parts
            return _update(self.rows, stripes[stripe], labels, centres, *share, self._listed(), means[stripe])

        self.moved = sum(run_all(update, range(len(stripes) * parts), threads))
        if parts > 1:
            filled(self._summed_in, labels, threads)
        statistics = self._statistics.reshape(-1, 8).T.copy()
        mass = statistics[_WEIGHT, :, None]
        if self._absent.size:
            mass = mass - self._absent.reshape(len(mass), -1)[:, :d]
        cost = float(np.add.reduce(statistics[_COST]))
        totals = Totals(means.reshape(-1, d), mass, statistics[_WEIGHT], statistics[_WCSS], cost, cutoff)
        while half := len(totals.means) // (2 * k) * k:  # merge the stripes in pairs
            totals = _part(totals, slice(half), cost).merge(_part(totals, slice(half, None), 0.0))
        return totals


def _part(totals: Totals, lines: slice, cost: float) -> Totals:
    means, mass, weights, wcss, _, cutoff = totals
    return Totals(means[lines], mass[lines], weights[lines], wcss[lines], cost, cutoff)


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
    start, changes = arrays.start, 0
    while start < arrays.stop:
        count = 0
        while start < arrays.stop and count + _SCAN <= len(moved):
            changed = _changes(labels, arrays.summed_in, start, first, last)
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
        for i in range(arrays.start, arrays.stop):
            j = labels[i]
            if first <= j < last and arrays.statistics[j, _HAS_CANCELLED]:
                _add_row(rows, arrays, means, i, j, 1.0)
    return changes
