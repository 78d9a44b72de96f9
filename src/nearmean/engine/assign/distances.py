"""The distance from every row to every centre, by products in float64 about a median row."""

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.assign.screen import median_row
from nearmean.engine.jit import kernel
from nearmean.engine.jit.cpu import NATIVE
from nearmean.engine.jit.memory import OCTET, dots, load, store, store_as
from nearmean.engine.jit.vector import bits, fma, lowest_bit, root, splat, total
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up, squared_lengths
from nearmean.engine.kernels.rows import Rows, octet, prefetch_row, rows_of, squared_distance
from nearmean.engine.kernels.threads import run_spans

_LANES, _BATCH, _CHUNK = NATIVE, 6, 48
"""Two registers of centres by six rows."""
CANCELLED = 1e-3
"""A square below this share of its terms has lost too many digits, and is taken from differences."""


def centre_panels(centres: Floats) -> tuple[Floats, Floats]:
    """The origin, and for each panel the squared lengths and then -2 × the cells, across the lanes."""
    (k, d), origin = centres.shape, median_row(rows_of(centres))
    panels = aligned(round_up(k, _LANES) * (d + 1), np.float64).reshape(-1, d + 1, _LANES)
    for panel, first in enumerate(range(0, k, _LANES)):
        shifted = centres[first : first + _LANES] - origin[:d]
        panels[panel, 0, : len(shifted)], panels[panel, 1:, : len(shifted)] = (
            squared_lengths(shifted),
            -2 * shifted.T,
        )
    return origin, panels.ravel()


def measure_all(rows: Rows, centres: Floats, laid: tuple[Floats, Floats], threads: int, out: Floats) -> None:
    """Plain distances, not squared."""

    def span(start: int, stop: int) -> None:
        lines, slots = np.zeros((_CHUNK + OCTET, rows.d + 1)), np.arange(_CHUNK, dtype=np.int32)
        _measure_span(rows, centres, *laid, start, stop, lines, slots, out)

    run_spans(span, rows.n, 2 * brute_force_work(rows.d + 16, len(centres)), threads)


@kernel
def _measure_span(
    rows: Rows,
    centres: Floats,
    origin: Floats,
    panels: Floats,
    start: int,
    stop: int,
    lines: Floats,
    slots: Labels,
    out: Floats,
) -> None:
    k, words = len(centres), rows.d + 1
    for first in range(start, stop, _CHUNK):
        count = min(_CHUNK, stop - first)
        for slot in range(count):
            prefetch_row(rows, min(first + slot + 8, stop - 1))
            lengths = splat(origin, 0.0, OCTET)
            for t in range(0, rows.d, OCTET):
                cells = octet(rows, first + slot, t) - load(origin, t, OCTET)
                lengths = fma(cells, cells, lengths)
                store(lines, slot * words + 1 + t, cells)
            lines[slot, 0] = total(lengths)
        for j in range(0, k, _LANES):
            lengths, real = load(panels, j * words, _LANES), min(k - j, _LANES)
            for place in range(0, count, _BATCH):
                sums = dots(panels, j * words + _LANES, lines, slots, place, _LANES, _BATCH)
                for offset in range(_BATCH):
                    i, squares = first + place + offset, sums[offset] + lengths
                    if i < stop:
                        store_as(out, i * k + j, root(squares), real)
                        sound = bits(squares > (lengths + lines[place + offset, 0]) * CANCELLED + 1e-290)
                        doubtful = ~sound & ((1 << real) - 1)
                        while doubtful:
                            lane = lowest_bit(doubtful)
                            doubtful &= doubtful - 1
                            out[i, j + lane] = np.sqrt(squared_distance(rows, i, centres, j + lane))
