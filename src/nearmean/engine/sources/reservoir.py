"""A weighted sample from one pass over rows whose number need not be known.

It is priority sampling (Duffield, Lund and Thorup 2007). A row's key is a uniform draw over its importance,
and the rows with the lowest keys are kept. With t the lowest key left out, a row's chance was its importance
times t.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.engine.kernels.dtypes import widened
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.dense import DenseBlock

_TRIED_ROWS = 31
_FARTHEST_ROWS, _FARTHEST_SHARE = 8, 1 / 64
_MOST_ROUNDING = 1e-5
"""The share of the rows' spread, in squares, that holding them as float16 may cost."""


class Candidates(NamedTuple):
    """The rows of one block that may enter the sample."""

    cells: NDArray[Any]
    keys: Floats
    importances: Floats
    weights: Floats
    rows: Indices
    """Their numbers in the block."""


@dataclass
class Draw:
    """The part of the work that is done where a block is."""

    seed: int
    mean_weight: float
    in_float16: bool
    bound: float
    """No row with a key this high will be kept."""
    is_by_block: bool
    """Each block gives about as many rows, whatever its size."""

    def __call__(self, block: Block) -> Candidates:
        importances = _importances(block) * (
            0.5 * block.weights / self.mean_weight + 0.5 * (block.weights > 0)
        )
        importances /= block.n if self.is_by_block else 1
        with np.errstate(divide="ignore"):
            keys = np.random.default_rng([self.seed, block.first]).random(block.n) / importances
        rows = np.flatnonzero(keys < self.bound)
        cells = _in_float16(block, rows) if self.in_float16 else block.cells(rows)
        return Candidates(cells, keys[rows], importances[rows], block.weights[rows], rows)


def _some_rows(block: Block) -> Indices:
    return np.arange(0, block.n, -(-block.n // _TRIED_ROWS))


def _importances(block: Block) -> Floats:
    """(n,) about 1 on average. Half follows the squared distance from the block's middle, so that a small far
    group is not missed (Bachem, Lucic and Krause 2018)."""
    if block.settings.trim:  # the far rows would be trimmed anyway
        return np.ones(block.n)
    some = np.sort(np.nan_to_num(block.take(_some_rows(block))), axis=0)
    squares = block.distances_to(some[None, len(some) // 2].copy(), np.zeros(block.n, np.int32))
    if not squares.any():
        return np.ones(block.n)
    importances: Floats = 0.5 + 0.5 * squares / squares.mean()
    # The farthest rows may differ by orders of magnitude, and each may deserve a centre.
    place = max(block.n - 1 - _FARTHEST_ROWS, 0)
    order = np.argpartition(squares, place)
    farthest, usual = order[place + 1 :], max(squares[order[place]], 1e-300 * squares.max(), 1e-300)
    lead = np.minimum(squares[farthest] / usual, _FARTHEST_SHARE * block.n)
    importances[farthest] = np.maximum(importances[farthest], lead)
    return importances


def _in_float16(block: Block, rows: Indices) -> Any:
    """These rows' cells, as they are if float16 would blur them or overflow."""
    cells, some = block.cells(rows), np.nan_to_num(widened(block.cells(_some_rows(block))))
    try:
        with np.errstate(over="raise"):
            lost = ((some.astype(np.float16) - some) ** 2).sum()
            is_harmless = (
                lost <= _MOST_ROUNDING * ((some - np.median(some, axis=0)) ** 2).sum() or len(some) < 4
            )
            return cells.astype(np.float16) if is_harmless else cells
    except FloatingPointError:
        return cells


class Reservoir:
    def __init__(self, size: int, wide_size: int, d: int, dtype: Any, draw: Draw) -> None:
        """It holds `size` rows, or `wide_size` once a block has proved unfit for float16."""
        self.draw, self._wide_size = draw, wide_size
        self._cells = np.empty((size, d), np.float16 if draw.in_float16 else dtype)
        self._keys, self._importances, self._weights = np.full(size, np.inf), np.empty(size), np.empty(size)
        self._places = np.empty(size, np.intp)

    def add(self, found: Candidates, first: int) -> None:
        """From the block whose first row has this number."""
        if found.cells.itemsize > self._cells.itemsize:
            self._widen(found.cells.dtype)
        self.draw.bound = self._bound_for(len(self._keys), np.append(self._keys, found.keys))
        self._keys[self._keys >= self.draw.bound] = np.inf
        entering = np.flatnonzero(found.keys < self.draw.bound)
        slots = np.flatnonzero(self._keys == np.inf)[: len(entering)]
        self._cells[slots], self._keys[slots] = found.cells[entering], found.keys[entering]
        self._importances[slots], self._weights[slots] = found.importances[entering], found.weights[entering]
        self._places[slots] = first + found.rows[entering]

    def sample(self, most: int, settings: BlockSettings) -> tuple[Block, Indices]:
        """Up to `most` rows, each weighted by the inverse of its chance, and their places in the source."""
        bound = self._bound_for(most, self._keys)
        kept = np.flatnonzero(self._keys < bound)
        cells = self._cells[: len(kept)] if kept[-1] < len(kept) else self._cells[kept]
        weights = self._weights[kept] / np.minimum(self._importances[kept] * bound, 1)
        return DenseBlock(cells, weights, settings), self._places[kept]

    def _bound_for(self, size: int, keys: Floats) -> float:
        return min(self.draw.bound, float(np.partition(keys, size)[size]) if size < len(keys) else np.inf)

    def _widen(self, dtype: Any) -> None:
        self.draw.bound = self._bound_for(self._wide_size, self._keys)
        kept = np.flatnonzero(self._keys < self.draw.bound)
        halves = self._cells[kept]
        del self._cells
        self._cells = np.empty((self._wide_size, halves.shape[1]), dtype)
        self._cells[: len(kept)] = halves
        self._keys, self._importances, self._weights, self._places = (
            np.pad(values[kept], (0, self._wide_size - len(kept)))
            for values in (self._keys, self._importances, self._weights, self._places)
        )
        self._keys[len(kept) :] = np.inf
