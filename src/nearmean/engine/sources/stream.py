"""Rows in a memory map, read block by block in bounded memory."""

import mmap
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.dtypes import precision_of, readable
from nearmean.engine.sources.base import Answer, Source
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.dense import DenseBlock

_ROW_OVERHEAD = 64
_BLOCK_BYTES = 2**25
"""Larger blocks are no faster, and fall out of the cache between assigning and summing."""


class Stream(Source):
    def __init__(
        self, X: np.memmap[Any, Any], weights: Floats | None, settings: BlockSettings, memory: int
    ) -> None:
        # Bounds and trees pay only when they are kept from sweep to sweep.
        super().__init__(X.shape, precision_of(X), weights is not None, replace(settings, algorithm="lloyd"))
        self.X, self.weights = X, weights
        cell = X.itemsize if readable(X[:1]).dtype == X.dtype else 8
        self.step = max(1, min(memory // 2, _BLOCK_BYTES) // (cell * self.d + _ROW_OVERHEAD))
        self._checked = False

    def each(self, job: Callable[[Block], Answer]) -> Iterator[Answer]:
        for first in range(0, self.n, self.step):
            span = slice(first, first + self.step)
            weights = None if self.weights is None else self.weights[span]
            yield job(DenseBlock(self.X[span], weights, self.settings, first, self._checked))
            self._release()
        self._checked = True

    def _release(self) -> None:
        """Hand back the pages just read. Those of a copy-on-write map may hold the caller's changes."""
        mapping: Any = self.X
        while isinstance(mapping, np.ndarray):
            mapping = mapping.base
        if isinstance(mapping, mmap.mmap) and self.X.mode != "c" and hasattr(mmap, "MADV_DONTNEED"):
            mapping.madvise(mmap.MADV_DONTNEED)

    def labels(self, centres: Floats, cutoff: float) -> Labels:
        labels = np.empty(self.n, np.int32)
        for first, part in self.each(lambda block: (block.first, block.labels(centres, cutoff))):
            labels[first : first + len(part)] = part
        return labels
