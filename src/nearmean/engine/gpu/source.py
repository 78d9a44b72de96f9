"""Rows for the GPU. Those that fit stay there from sweep to sweep, and the others pass through in blocks."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nearmean.engine.gpu.block import DeviceBlock
from nearmean.engine.gpu.device import as_tensor, home_of, like, running_on
from nearmean.engine.gpu.halves import width_for
from nearmean.engine.gpu.transfer import downloaded, free_bytes, mirrored, original, uploaded
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.dtypes import precision_of, readable
from nearmean.engine.sources.base import Answer, Source
from nearmean.engine.sources.block import Block, BlockSettings

_ROW_OVERHEAD = 112
"""Bytes for a row's labels, weight and limit, and for sorting."""
_WHOLE, _KEPT, _BLOCK = 0.8, 0.5, 0.2
"""The shares of the free memory for all rows in one block; or else for the blocks that stay, and for each."""
_MOST_ROWS = 2**30


class DeviceSource(Source):
    def __init__(self, X: Any, weights: Floats | None, settings: BlockSettings) -> None:
        super().__init__(X.shape, precision_of(X), weights is not None, settings)
        assert settings.device
        self.given, self.weights, self.device = X, weights, settings.device
        self.X = as_tensor(X) if home_of(X) else X
        cell = 0 if home_of(X) else readable(X[:1]).itemsize
        room = free_bytes(self.device) / (cell * self.d + 2 * width_for(self.d) + _ROW_OVERHEAD)
        is_whole = self.n <= min(_WHOLE * room, _MOST_ROWS)
        self.step = self.n if is_whole else int(np.clip(_BLOCK * room, 1024, _MOST_ROWS))
        self.spare_rows, self._kept_rows = self.step // 2, self.n if is_whole else _KEPT * room
        self._kept: dict[int, DeviceBlock] = {}
        self._checked = False
        if is_whole:
            with running_on(self.device):
                self.held = self._block(0)

    def _block(self, first: int) -> DeviceBlock:
        if first in self._kept:
            return self._kept[first]
        span, is_there = slice(first, first + self.step), isinstance(self.X, Tensor)
        cells = self.X[span] if is_there else uploaded(self.X[span], self.device, self.settings.threads)
        weights = None if self.weights is None else self.weights[span]
        block = DeviceBlock(cells, weights, self.settings, first, self._checked)
        block.tables_on = self.device if is_there else "cpu"
        if first + block.n <= self._kept_rows:
            self._kept[first] = block
        return block

    def each(self, job: Callable[[Block], Answer]) -> Iterator[Answer]:
        for first in range(0, self.n, self.step):
            with running_on(self.device):
                answer = job(self._block(first))
            yield answer
        self._checked = True

    def by_row(self, job: Callable[[Block], tuple[Any, ...]]) -> list[Any]:
        """In the kind of array that the rows came in."""
        home = self.device if isinstance(self.X, Tensor) else "cpu"
        answers = zip(*self.each(lambda block: [part.to(home) for part in job(block)]), strict=True)
        return [like(self.given, parts[0] if len(parts) == 1 else torch.cat(parts)) for parts in answers]

    def labels(self, centres: Floats, cutoff: float) -> Any:
        return self.by_row(lambda block: (block.labels(centres, cutoff),))[0]

    def forget(self) -> None:
        super().forget()
        for block in self._kept.values():
            block.forget()

    def _block_of(self, cells: tuple[Tensor, ...], weights: Floats) -> Block:
        return DeviceBlock(torch.cat(cells), weights, self.settings, checked=True)

    # With thousands of wide centres, NumPy would take longer over these than the GPU over a sweep.

    def admissible(self, means: Floats, fallback: Floats) -> Floats:
        if self.dtype is np.float64 and not self.settings.cosine:
            return means
        return self._admitted(original(means, self.device), fallback)

    def extrapolated(self, centres: Floats, moved: Floats, factor: float) -> Floats:
        before, after = original(centres, self.device), original(moved, self.device)
        return self._admitted(after + factor * (after - before), moved)

    def differ(self, centres: Floats, moved: Floats) -> bool:
        return not torch.equal(original(centres, self.device), original(moved, self.device))

    def moves(self, centres: Floats, moved: Floats) -> Floats:
        steps = original(moved, self.device) - original(centres, self.device)
        moves: Floats = downloaded(steps.square_().sum(dim=1))
        return moves

    def _admitted(self, means: Tensor, fallback: Floats) -> Floats:
        if self.settings.cosine:
            lengths = means.norm(dim=1, keepdim=True)
            units = means / torch.where((lengths - 1).abs() > 1e-15, lengths, 1)
            means = torch.where(lengths > 0, units, original(fallback, self.device))
        return mirrored(means if self.dtype is np.float64 else means.float().double())
