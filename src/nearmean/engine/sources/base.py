"""What the driver asks of rows, wherever they live. A new source need only offer `each` and `labels`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, TypeVar

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, squared_lengths
from nearmean.engine.sources.block import Block, BlockSettings, FarthestRows
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.totals import Totals
from nearmean.engine.sources.trimming import cutoff_by_passes

Answer = TypeVar("Answer")


def weight_and_count_of(block: Block) -> tuple[float, int]:
    given = block.given_weights
    return (float(given.sum()), int(np.count_nonzero(given))) if len(given) else (block.n, block.n)


class Source(ABC):
    held: Block | None = None
    """The block that holds all rows, if there is one."""
    spare_rows = 0
    """How large a sample there is room for, where that is known."""

    def __init__(
        self, shape: tuple[int, int], dtype: type[np.floating[Any]], weighted: bool, settings: BlockSettings
    ) -> None:
        self.n, self.d = shape
        self.dtype = dtype
        """The precision of the centres."""
        self.weighted, self.settings = weighted, settings
        self._measured: tuple[Floats, Totals] | None = None

    @abstractmethod
    def each(self, job: Callable[[Block], Answer]) -> Iterable[Answer]:
        """Do the job on every block that has rows. Answers come in the order of the blocks."""

    @abstractmethod
    def labels(self, centres: Floats, cutoff: float) -> Any: ...

    def by_row(self, job: Callable[[Block], tuple[Any, ...]]) -> list[Any]:
        """Each of the job's answers, joined over the blocks."""
        answers = zip(*self.each(job), strict=True)
        return [parts[0] if len(parts) == 1 else np.concatenate(parts) for parts in answers]

    def admissible(self, means: Floats, fallback: Floats) -> Floats:
        """Means as centres: of unit length under the cosine, and rounded to the precision in which they are
        returned, so that labels are exact for what the caller gets. `fallback` replaces a mean with no
        direction."""
        if self.settings.cosine:
            lengths = np.sqrt(squared_lengths(means))
            means = means / np.where((lengths > 0) & (abs(lengths - 1) > 1e-15), lengths, 1)[:, None]
            means[lengths == 0] = fallback[lengths == 0]
        return means if self.dtype is np.float64 else means.astype(self.dtype).astype(np.float64)

    def extrapolated(self, centres: Floats, moved: Floats, factor: float) -> Floats:
        """Admissible centres that lie past the moved ones, by this share of their move."""
        return self.admissible(moved + factor * (moved - centres), moved)

    def differ(self, centres: Floats, moved: Floats) -> bool:
        return bool(np.count_nonzero(moved != centres))

    def moves(self, centres: Floats, moved: Floats) -> Floats:
        """(k,) each centre's squared move."""
        return squared_lengths(moved - centres)

    def forget(self) -> None:
        """The next centres are unrelated to the last."""
        self._measured = None

    @cached_property
    def weight_and_count(self) -> tuple[float, int]:
        """The total weight, and the number of rows that have any."""
        if self.n and not (self.weighted or self.settings.cosine):
            return self.n, self.n
        weights, counts = zip(*self.each(weight_and_count_of), strict=True)
        return sum(weights), sum(counts)

    def sample(self, choose: Callable[[Block], tuple[Indices, Floats]]) -> tuple[Block, Indices]:
        """A block of the rows and weights that `choose` takes from each block, and the rows' places."""

        def in_block(block: Block) -> tuple[Any, Floats, Indices]:
            rows, weights = choose(block)
            return block.cells(rows), weights, block.first + rows

        cells, weights, places = zip(*self.each(in_block), strict=True)
        return self._block_of(cells, np.concatenate(weights)), np.concatenate(places)

    def _block_of(self, cells: tuple[Any, ...], weights: Floats) -> Block:
        return DenseBlock(np.concatenate(cells), weights, replace(self.settings, algorithm="auto"))

    def mean_variance(self) -> float:
        """The mean of the columns' unweighted variances, which is the unit of scikit-learn's `tol`."""

        def in_block(block: Block) -> Totals:
            plain = block.twin(weighted=False)
            return plain.totals(np.nan_to_num(plain.take(np.arange(1))), np.zeros(block.n, np.int32))

        return float(reduce(Totals.merge, self.each(in_block)).wcss[0]) / (self.n * self.d)

    def measure(self, centres: Floats) -> Totals:
        """The totals with each row at its nearest centre."""
        if self._measured is None or self._measured[0] is not centres:
            cutoff = self.cutoff(centres) if self.settings.trim else np.inf
            self._measured = None  # its means can go before the next are made
            self._measured = centres, self.totals(centres, cutoff)
        return self._measured[1]

    def totals(self, centres: Floats, cutoff: float) -> Totals:
        """One pass, without the rows beyond the cutoff."""
        parts = self.each(lambda block: block.totals(centres, block.labels(centres, cutoff), cutoff))
        return reduce(Totals.merge, parts)

    def cutoff(self, centres: Floats) -> float:
        """The least squared distance beyond which lies no more than the trimmed share of the weight."""
        return cutoff_by_passes(self.each, centres, self.settings.trim)

    def farthest(self, centres: Floats, cutoff: float, count: int) -> FarthestRows:
        """Up to `count` of the rows farthest from their centre, among those that have weight and are not
        trimmed."""

        def merge(*both: FarthestRows) -> FarthestRows:
            fields = [np.concatenate(pair) for pair in zip(*both, strict=True)]
            farthest = np.argsort(-fields[0], kind="stable")[:count]
            return FarthestRows(*(field[farthest] for field in fields))

        return reduce(merge, self.each(lambda block: block.farthest(centres, cutoff, count)))
