"""The sample on which an index's centres are trained and judged."""

from dataclasses import dataclass

import numpy as np

from nearmean.engine.assign.byte_screen import nearest_n
from nearmean.engine.assign.centre_cache import NO_CACHE
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.rows import rows_of
from nearmean.engine.kernels.threads import run_all
from nearmean.engine.sources.block import Block

_COPIED_CELLS = 2**18


@dataclass(frozen=True)
class Points:
    """Distinct rows in random order, so that any stretch of them is a fair sample."""

    cells: Floats
    """(n, d) the rows as they are measured."""
    copies: Indices
    """(n,) how many of the rows are equal to each."""

    @classmethod
    def of(cls, block: Block, rng: np.random.Generator) -> "Points":
        """Rows with a blank are left out, as no index takes them."""
        order, direction = rng.permutation(block.n), rng.normal(size=block.d)
        cells, fingerprints = np.empty((block.n, block.d), block.dtype), np.empty(block.n)
        step = 1 + _COPIED_CELLS // block.d

        def copy(first: int) -> None:
            cells[first : first + step] = part = block.take(order[first : first + step])
            fingerprints[first : first + step] = np.einsum("ij,j->i", part, direction)

        run_all(copy, range(0, block.n, step), block.settings.threads)
        # Equal rows tie in every search, and each tie is measured exactly, so only the first is kept.
        _, firsts, counts = np.unique(fingerprints, return_index=True, return_counts=True)
        copies = np.zeros(block.n, np.intp)
        copies[firsts] = np.where(np.isnan(fingerprints[firsts]), 0, counts)
        return cls(cells, copies) if copies.all() else cls(cells[copies > 0], copies[copies > 0])

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, stretch: slice) -> "Points":
        return Points(self.cells[stretch], self.copies[stretch])


def nearest(rows: Floats, targets: Floats, count: int, threads: int) -> tuple[Labels, Floats]:
    """(n, count) each row's nearest targets, or all if there are fewer, and their squared distances."""
    targets = np.ascontiguousarray(targets, np.float64)
    return nearest_n(rows_of(rows), targets, min(count, len(targets)), threads, NO_CACHE)
