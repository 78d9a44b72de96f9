"""Rows as Triton kernels see them, and the distance that defines "nearest": `kernels/rows.py` on the GPU."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import torch
import triton
import triton.language as tl
from torch import Tensor

Lanes: TypeAlias = tl.tensor
"""A number, an address or a tile of either, inside a kernel."""

UNFUSED = {"enable_fp_fusion": False}
"""Every product is rounded, as on the CPU."""
_TILE_CELLS, _MOST_COLUMNS = 1024, 128
_SPLITTER = tl.constexpr(2**27 + 1)
_CHUNK_CELLS = 2**24


class DeviceRows(NamedTuple):
    cells: Tensor
    d: int
    row_step: int
    column_step: int
    scales: Tensor | None
    """What each row is multiplied by as it is read."""


def device_rows(X: Tensor, scales: Tensor | None = None) -> DeviceRows:
    return DeviceRows(X, X.shape[1], X.stride(0), X.stride(1), scales)


def measured(rows: DeviceRows, which: Tensor | slice) -> Tensor:
    """In float64, and of unit length under the cosine."""
    cells = rows.cells[which].double()
    return cells if rows.scales is None else cells * rows.scales[which, None]


def chunks(n: int, width: int) -> Iterator[slice]:
    """Spans of rows whose scratch arrays stay small."""
    step = 1 + _CHUNK_CELLS // width
    return (slice(first, min(first + step, n)) for first in range(0, n, step))


def tile_for(d: int, cells: int = _TILE_CELLS) -> tuple[int, int]:
    """The rows and columns that a program reads at once."""
    columns = min(triton.next_power_of_2(d), _MOST_COLUMNS)
    return min(cells // columns, 256), columns


@triton.jit
def own_rows(ROWS: tl.constexpr) -> Lanes:
    return tl.program_id(0).to(tl.int64) * ROWS + tl.arange(0, ROWS)


@triton.jit
def read(rows: Lanes, i: Lanes, t: Lanes, wanted: Lanes) -> Lanes:
    """Cells in float64, and zeros where not wanted."""
    cells = tl.load(
        rows.cells + i.to(tl.int64) * rows.row_step + t.to(tl.int64) * rows.column_step, wanted, 0
    )
    if cells.dtype.primitive_bitwidth < 32:
        cells = cells.to(tl.float32)
    cells = cells.to(tl.float64)
    if rows.scales is not None:
        cells *= tl.load(rows.scales + i)
    return cells


@triton.jit
def squared_distance(
    rows: Lanes, i: Lanes, centres: Lanes, j: Lanes, wanted: Lanes, COLUMNS: tl.constexpr
) -> Lanes:
    """From differences in float64."""
    squares = tl.zeros((i.shape[0], COLUMNS), tl.float64)
    for first in range(0, rows.d, COLUMNS):
        t = first + tl.arange(0, COLUMNS)[None, :]
        inside = wanted[:, None] & (t < rows.d)
        gaps = read(rows, i[:, None], t, inside) - tl.load(
            centres + j.to(tl.int64)[:, None] * rows.d + t, inside, 0
        )
        squares = tl.fma(gaps, gaps, squares)
    return tl.sum(squares, 1)


@triton.jit
def _two_sum(a: Lanes, b: Lanes) -> Lanes:
    rounded = a + b
    back = rounded - a
    return rounded, (a - (rounded - back)) + (b - back)


@triton.jit
def precise_distance(rows: Lanes, i: Lanes, centres: Lanes, j: Lanes, wanted: Lanes) -> Lanes:
    """The true squared distance, rounded once, by the steps of `kernels/precise.py`."""
    high = tl.zeros(i.shape, tl.float64)
    low = tl.zeros(i.shape, tl.float64)
    for t in range(rows.d):
        centre = tl.load(centres + j.to(tl.int64) * rows.d + t, wanted, 0)
        gap, lost = _two_sum(read(rows, i, t + tl.zeros_like(j), wanted), -centre)
        spread = gap * _SPLITTER
        head = spread - (spread - gap)
        tail, square = gap - head, gap * gap
        rest = ((head * head - square) + head * tail * 2 + tail * tail) + gap * lost * 2
        high, carried = _two_sum(high, square)
        low += carried + rest
    return high + low


def pair_distances(
    rows: DeviceRows, indices: Tensor | None, centres: Tensor, labels: Tensor, precise: bool = False
) -> Tensor:
    """Squared, from each of these rows, or from every row, to the centre named for it."""
    out = centres.new_empty(n := len(labels))
    height, width = (128, 1) if precise else tile_for(rows.d)
    grid = (triton.cdiv(n, height),)
    _measure_pairs[grid](rows, indices, centres, labels, out, n, height, width, precise, **UNFUSED)
    return out


@triton.jit(do_not_specialize=["n"])
def _measure_pairs(
    rows: Lanes,
    indices: Lanes,
    centres: Lanes,
    labels: Lanes,
    out: Lanes,
    n: Lanes,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
    PRECISE: tl.constexpr,
) -> None:
    places = own_rows(ROWS)
    real, i = places < n, tl.minimum(places, n - 1)
    j = tl.load(labels + i)
    if indices is not None:
        i = tl.load(indices + i)
    if PRECISE:
        tl.store(out + places, precise_distance(rows, i, centres, j, real), real)
    else:
        tl.store(out + places, squared_distance(rows, i, centres, j, real, COLUMNS), real)


def squared_lengths(rows: DeviceRows) -> Tensor:
    """Summed in the CPU's order, so that the cosine's unit rows have the CPU's bits."""
    out = rows.cells.new_empty(n := len(rows.cells), dtype=torch.float64)
    _measure_lengths[(triton.cdiv(n, 64),)](rows, out, n, 64, **UNFUSED)
    return out


@triton.jit(do_not_specialize=["n"])
def _measure_lengths(rows: Lanes, out: Lanes, n: Lanes, ROWS: tl.constexpr) -> None:
    i = own_rows(ROWS)
    octets = tl.zeros((ROWS, 8), tl.float64)
    for first in range(0, rows.d, 8):
        t = first + tl.arange(0, 8)[None, :]
        cells = read(rows, i[:, None], t, (i[:, None] < n) & (t < rows.d))
        octets += cells * cells
    pairs = tl.sum(tl.reshape(tl.sum(tl.reshape(octets, (ROWS, 2, 4)), 1), (ROWS, 2, 2)), 1)
    tl.store(out + i, tl.sum(pairs, 1), i < n)
