"""Running sums for each cluster, kept up from the rows that moved.

Sums are taken about an anchor, the cluster's first row, so they are as exact far from the origin as near it.
Each cluster belongs to one thread, which takes its rows in order: the thread count changes no bit.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.memory import OCTET, load, load_octet, store
from nearmean.engine.kernels.rows import Rows, fetch, octet, present, weight_of
from nearmean.engine.kernels.threads import run_all
from nearmean.engine.kernels.vector import bits, equal, fma, lowest_bit, splat, total, where
from nearmean.engine.sources.totals import Totals

_COUNT, _WEIGHT, _SQUARES, _WEIGHT_CHURN, _SQUARES_CHURN, _WITHIN, _COST, _STALE = range(8)
WORN = 1e5
"""A cluster is summed afresh, about its mean, once this many times its total has passed through its sums."""
MOST_RESUMS = 24
"""Each wins back about 15 digits of the mean."""
_SCAN = 32
_THREADED_CELLS = 400_000


@record
class SumArrays(NamedTuple):
    counted: Labels
    """The cluster whose sums hold each row, or -1."""
    anchors: Floats
    sums: Floats
    absent: Floats
    """The weight of each column's blank cells. Empty if there can be none."""
    figures: Floats


class RunningSums:
    def __init__(self, rows: Rows, k: int, blanks: bool, threads: int) -> None:
        anchors, sums = np.zeros((2, k, round_up(rows.d, OCTET)))
        absent = np.zeros((k * blanks, sums.shape[1]))
        self.arrays = SumArrays(np.full(rows.n, -1, np.int32), anchors, sums, absent, np.zeros((k, 8)))
        self.rows, self.threads, self.moved = rows, min(threads, k), rows.n
        self._listed = np.empty((self.threads, 1024), np.int32)

    def totals(self, labels: Labels, centres: Floats, cutoff: float) -> Totals:
        arrays, means, k = self.arrays, np.empty_like(centres), len(centres)
        # About as many rows move as last time, and a few are not worth waking a thread for.
        parts = self.threads if self.moved * (self.rows.d + 16) > _THREADED_CELLS else 1

        if parts == 1:
            self.moved = _update(self.rows, arrays, labels, centres, 0, k, self._listed[0], means)
        else:

            def update(part: int) -> int:
                share = k * part // parts, k * (part + 1) // parts
                return _update(self.rows, arrays, labels, centres, *share, self._listed[part], means)

            self.moved = sum(run_all(update, range(parts), parts))
            arrays.counted[:] = labels
        figures = arrays.figures.T.copy()
        mass = figures[_WEIGHT, :, None]
        if len(arrays.absent):
            mass = mass - arrays.absent[:, : self.rows.d]
        return Totals(
            means, mass, figures[_WEIGHT], figures[_WITHIN], float(np.add.reduce(figures[_COST])), cutoff
        )


@part
def _open(rows: Rows, arrays: SumArrays, centres: Floats, i: int, j: int) -> None:
    """Start cluster j's sums from nothing: about row i, or about its centre where blank or worn."""
    for figure in range(_STALE):
        arrays.figures[j, figure] = 0
    for t in range(0, rows.d, OCTET):
        place, cells = j * arrays.sums.shape[1] + t, octet(rows, i, t)
        centre = load_octet(centres, j * rows.d + t, 1, rows.d - t)
        store(
            arrays.anchors,
            place,
            centre if arrays.figures[j, _STALE] else where(equal(cells, cells), cells, centre),
        )
        store(arrays.sums, place, splat(centres, 0.0, OCTET))
        if len(arrays.absent):
            store(arrays.absent, place, splat(centres, 0.0, OCTET))


@inline
def _enter(rows: Rows, arrays: SumArrays, centres: Floats, i: int, j: int, sign: float) -> None:
    weight, figures = sign * weight_of(rows, i), arrays.figures[np.uintp(j)]
    if not weight:
        return
    if not figures[_COUNT]:
        _open(rows, arrays, centres, i, j)
    squares = splat(centres, 0.0, OCTET)
    for t in range(0, rows.d, OCTET):
        place = j * arrays.sums.shape[1] + t
        gap = octet(rows, i, t) - load(arrays.anchors, place, OCTET)
        if len(arrays.absent):
            absent = load(arrays.absent, place, OCTET)
            store(arrays.absent, place, where(equal(gap, gap), absent, absent + weight))
            gap = present(gap)
        store(arrays.sums, place, fma(gap, weight, load(arrays.sums, place, OCTET)))
        squares = fma(gap, gap, squares)
    square = total(squares) * weight
    figures[_COUNT] += sign
    figures[_WEIGHT] += weight
    figures[_SQUARES] += square
    if sign < 0:
        figures[_WEIGHT_CHURN] -= weight
        figures[_SQUARES_CHURN] -= square


@part
def _close(arrays: SumArrays, centres: Floats, j: int, means: Floats) -> None:
    """Work out cluster j's mean and errors, and whether its sums are worn."""
    figures, explained, offset = arrays.figures[j], 0.0, 0.0
    if not figures[_COUNT]:
        figures[_WEIGHT] = figures[_SQUARES] = figures[_WEIGHT_CHURN] = figures[_SQUARES_CHURN] = 0
        for t in range(arrays.absent.shape[1] if len(arrays.absent) else 0):
            arrays.absent[j, t] = 0
    for t in range(means.shape[1]):
        mass = figures[_WEIGHT] - (arrays.absent[j, t] if len(arrays.absent) else 0.0)
        means[j, t] = centres[j, t]
        if mass > 0:
            step = arrays.sums[j, t] / mass
            means[j, t] = arrays.anchors[j, t] + step
            explained += step * arrays.sums[j, t]
            offset += mass * (arrays.anchors[j, t] - centres[j, t] + step) ** 2
    within = max(figures[_SQUARES] - explained, 0.0)
    figures[_WITHIN], figures[_COST] = within, within + offset
    passed = figures[_SQUARES] + figures[_SQUARES_CHURN]
    figures[_STALE] = passed > WORN * within or figures[_WEIGHT_CHURN] > WORN * figures[_WEIGHT]


@inline
def _changes(labels: Labels, counted: Labels, start: int, first: int, last: int) -> int:
    """A bit for each of the next rows that has entered or left one of the clusters from first to last."""
    if start + _SCAN > len(labels):
        return (1 << (len(labels) - start)) - 1
    new, old = load(labels, start, _SCAN), load(counted, start, _SCAN)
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
            changed = _changes(labels, arrays.counted, start, first, last)
            while changed:
                moved[count] = start + lowest_bit(changed)
                changed &= changed - 1
                count += 1
            start += _SCAN
        for place in range(count):
            fetch(rows, moved[min(place + 8, count - 1)])
            i = moved[place]
            new, old = labels[i], arrays.counted[i]
            for j, sign in ((old, -1.0), (new, 1.0)):
                if new != old and first <= j < last:
                    _enter(rows, arrays, centres, i, j, sign)
            if last - first == len(centres):  # no other thread needs the old label
                arrays.counted[i] = new
        changes += count
    for attempt in range(MOST_RESUMS):
        worn = False
        for j in range(first, last):
            _close(arrays, centres, j, means)
            if arrays.figures[j, _STALE] and attempt + 1 < MOST_RESUMS:
                arrays.figures[j, _COUNT], worn = 0, True
        if not worn:
            break
        for i, j in enumerate(labels):
            if first <= j < last and arrays.figures[j, _STALE]:
                _enter(rows, arrays, means, i, j, 1.0)
    return changes
