"""Order rows as the leaves of a KD-tree (Bentley 1975): each span is cut at the median of its widest
column."""

import numpy as np

from nearmean.engine.jit import kernel, part
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.rows import Rows, cell

_SAMPLE_ROWS = 32
"""The widest column of a span is judged from this many rows."""


@part
def _widest_column(rows: Rows, order: Labels, start: int, stop: int) -> int:
    widest, width = 0, -1.0
    for t in range(rows.d):
        low, high = np.inf, -np.inf
        for place in range(start, stop, 1 + (stop - start) // _SAMPLE_ROWS):
            value = cell(rows, order[place], t)
            low, high = min(low, value), max(high, value)
        if high - low > width:
            widest, width = t, high - low
    return widest


@part
def _move_below(keys: Floats, order: Labels, start: int, stop: int, pivot: float) -> int:
    """Lomuto's partition, with no branch to mispredict."""
    edge = start
    for place in range(start, stop):
        key, row = keys[place], order[place]
        keys[place], order[place] = keys[edge], order[edge]
        keys[edge], order[edge] = key, row
        edge += key < pivot
    return edge


@part
def select(keys: Floats, order: Labels, start: int, stop: int, middle: int) -> None:
    """Quickselect (Hoare 1961)."""
    while start < middle < stop:
        quarter = (stop - start) // 4
        a, b, c = keys[start + quarter], keys[start + 2 * quarter], keys[stop - 1 - quarter]
        pivot = max(min(a, b), min(max(a, b), c))
        edge = _move_below(keys, order, start, stop, pivot)
        if edge == start:  # the pivot is the least key: set aside its equals
            edge = _move_below(keys, order, start, stop, np.nextafter(pivot, np.inf))
            if edge > middle or edge == start:
                return
        if edge <= middle:
            start = edge
        else:
            stop = edge


@kernel
def kd_order(rows: Rows, order: Labels, keys: Floats, leaf: int) -> None:
    """Rearrange `order` so that each aligned span of `leaf` × a power of two is compact in space."""
    half = leaf
    while 2 * half < len(order):
        half *= 2
    while half >= leaf:
        for start in range(0, len(order) - half, 2 * half):
            stop = min(start + 2 * half, len(order))
            column = _widest_column(rows, order, start, stop)
            for place in range(start, stop):
                keys[place] = cell(rows, order[place], column)
            select(keys, order, start, stop, start + half)
        half //= 2
