"""Rows and centres shifted, scaled and rounded to float16, and their squared distances on tensor cores."""

import math
from functools import cache
from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

from nearmean.engine.gpu.rows import DeviceRows, Lanes, device_rows, measured, own_rows, read, tile_for
from nearmean.engine.kernels.arrays import round_up

EDGE = tl.constexpr(2.0**15)
"""Cells are clamped to this, short of where float16 ends."""
_USUAL_EXPONENT = 10
"""All but the farthest rows are scaled to below 2 to this power."""
_GLANCED_ROWS = 512
_FAR = 1e38
_STEP = 64


class HalfFrame(NamedTuple):
    origin: Tensor
    scale: Tensor


class Halves(NamedTuple):
    cells: Tensor
    """Padded with zeros to the width of whole steps."""
    squares: Tensor
    """Each rounded row's squared length."""
    errors: Tensor
    """How far rounding and clamping moved each row."""


class Tiling(NamedTuple):
    """What one program multiplies at once."""

    rows: int
    centres: int
    columns: int
    warps: int
    stages: int

    def arguments(self, width: int) -> dict[str, int]:
        shape = {"ROWS": self.rows, "CENTRES": self.centres, "COLUMNS": self.columns}
        return shape | {"HELD": width == self.columns, "num_warps": self.warps, "num_stages": self.stages}


def width_for(d: int) -> int:
    return max(16, triton.next_power_of_2(d)) if d <= _STEP else round_up(d, _STEP)


@cache
def _shared_bytes(device: torch.device) -> int:
    return int(torch.cuda.get_device_properties(device).shared_memory_per_block_optin)


def tiling_for(halves: Halves, k: int) -> Tiling:
    """The quickest on the shapes of benchmarks/gpu.py. Cards with less shared memory take smaller tiles."""
    width, is_roomy = halves.cells.shape[1], _shared_bytes(halves.cells.device) >= 150_000
    if width < _STEP:
        return Tiling(128, 32 if k <= 64 else 64, width, 4, 2)
    if width <= 2 * _STEP:
        return Tiling(256, 64, width, 4, 3) if is_roomy else Tiling(128, 64, width, 4, 2)
    return Tiling(128, 256, _STEP, 8, 3) if is_roomy and k > 128 else Tiling(128, 64, _STEP, 4, 3)


def frame_for(rows: DeviceRows, centres: Tensor) -> HalfFrame:
    """By medians and quantiles, which a sentinel row cannot drag away."""
    some = measured(rows, slice(None, None, 1 + len(rows.cells) // _GLANCED_ROWS))
    origin = some.sort(dim=0).values[len(some) // 2]
    usual = torch.maximum((some - origin).norm(dim=1).quantile(0.98), (centres - origin).norm(dim=1).median())
    scale = math.ldexp(1.0, _USUAL_EXPONENT - max(math.frexp(float(usual))[1], -1000))
    return HalfFrame(origin, origin.new_full((1,), scale))


def halves_of(rows: DeviceRows, frame: HalfFrame, multiple: int = 1) -> Halves:
    """Padded to a multiple of rows with ones that are far from everything."""
    n, width, new = len(rows.cells), width_for(rows.d), rows.cells.new_empty
    padded = round_up(n, multiple)
    halves = Halves(
        new((padded, width), dtype=torch.float16), *(new(padded, dtype=torch.float32) for _ in "se")
    )
    height, columns = tile_for(min(width, _STEP))
    _round[(triton.cdiv(padded, height),)](rows, frame, halves, n, padded, width, _FAR, height, columns)
    return halves


def centre_halves(centres: Tensor, frame: HalfFrame, tiling: Tiling) -> Halves:
    return halves_of(device_rows(centres), frame, tiling.centres)


@triton.jit(do_not_specialize=["n", "padded"])
def _round(
    rows: Lanes,
    frame: Lanes,
    halves: Lanes,
    n: Lanes,
    padded: Lanes,
    width: Lanes,
    far: Lanes,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
) -> None:
    i = own_rows(ROWS)
    squares = tl.zeros((ROWS, COLUMNS), tl.float64)
    errors = tl.zeros((ROWS, COLUMNS), tl.float64)
    for first in range(0, width, COLUMNS):
        t = first + tl.arange(0, COLUMNS)[None, :]
        inside = (i[:, None] < n) & (t < rows.d)
        cells = read(rows, tl.minimum(i, n - 1)[:, None], t, inside) - tl.load(
            frame.origin + t, t < rows.d, 0
        )
        cells = tl.where(inside, cells * tl.load(frame.scale), 0)
        rounded = tl.minimum(tl.maximum(cells.to(tl.float32), -EDGE), EDGE).to(tl.float16)
        tl.store(halves.cells + i[:, None] * width + t, rounded, i[:, None] < padded)
        kept = rounded.to(tl.float32).to(tl.float64)
        squares += kept * kept
        errors += (kept - cells) * (kept - cells)
    tl.store(halves.squares + i, tl.where(i < n, tl.sum(squares, 1).to(tl.float32), far), i < padded)
    tl.store(halves.errors + i, tl.sqrt(tl.sum(errors, 1).to(tl.float32)), i < padded)


@triton.jit
def hold(rows: Lanes, i: Lanes, width: Lanes, COLUMNS: tl.constexpr, HELD: tl.constexpr) -> Lanes:
    """The rows' cells if one step takes them all, and else where they begin."""
    starts = rows.cells + i[:, None] * width + tl.arange(0, COLUMNS)[None, :]
    if HELD:
        starts = tl.load(starts)
    return starts


@triton.jit
def scores_of(
    held: Lanes, squares: Lanes, centres: Lanes, j: Lanes, width: Lanes, HELD: tl.constexpr
) -> Lanes:
    """The squared distances between rounded rows and rounded centres."""
    starts = centres.cells + j.to(tl.int64)[None, :] * width + tl.arange(0, held.shape[1])[:, None]
    if HELD:
        products = tl.dot(held, tl.load(starts))
    else:
        products = tl.zeros((held.shape[0], j.shape[0]), tl.float32)
        for first in range(0, width, held.shape[1]):
            products = tl.dot(tl.load(held + first), tl.load(starts + first), products)
    return products * -2.0 + tl.load(centres.squares + j)[None, :] + squares[:, None]


@triton.jit
def keyed(scores: Lanes) -> Lanes:
    """With each score's column in its lowest bits, so that a minimum is an argmin too."""
    return scores.to(tl.int32, bitcast=True) & -scores.shape[1] | tl.arange(0, scores.shape[1])[None, :]
