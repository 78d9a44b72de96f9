"""Rows in memory: one block, which keeps its bounds and sums from sweep to sweep."""

from collections.abc import Callable

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.threads import filled
from nearmean.engine.sources.base import Answer, Source
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.trimming import cutoff_of


class Memory(Source):
    def __init__(self, block: Block) -> None:
        super().__init__((block.n, block.d), block.dtype, len(block.given_weights) > 0, block.settings)
        self.block = self.held = block

    def each(self, job: Callable[[Block], Answer]) -> list[Answer]:
        return [job(self.block)]

    def labels(self, centres: Floats, cutoff: float) -> Labels:
        return filled(np.empty(self.n, np.int32), self.block.labels(centres, cutoff), self.settings.threads)

    def sample(self, choose: Callable[[Block], tuple[Indices, Floats]]) -> tuple[Block, Indices]:
        rows, weights = choose(self.block)
        return self.block.subset(rows, weights, self.settings), rows

    def forget(self) -> None:
        super().forget()
        self.block.forget()

    def cutoff(self, centres: Floats) -> float:
        return cutoff_of(self.block.distances(centres), self.block.given_weights, self.settings.trim)
