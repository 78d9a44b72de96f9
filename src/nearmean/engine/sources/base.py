"""What the driver asks of rows, wherever they live. A new source need only offer `each` and `labels`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.sources.block import Block, BlockSettings, is_beyond
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.totals import Totals
from nearmean.engine.sources.trimming import cutoff_by_passes

Answer = TypeVar("Answer")


class FarthestRows(NamedTuple):
    """Rows far from their centre, the farthest first."""

    distances: Floats
    rows: Floats
    weights: Floats
    labels: Labels


class Source(ABC):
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

    def forget(self) -> None:
        """The next centres are unrelated to the last."""
        self._measured = None

    @cached_property
    def census(self) -> tuple[float, int]:
        """The total weight, and the number of rows that have any."""
        if not (self.weighted or self.settings.cosine):
            return self.n, self.n
        parts = self.each(lambda block: (float(block.weights.sum()), int(np.count_nonzero(block.weights))))
        weights, counts = zip(*parts, strict=True)
        return sum(weights), sum(counts)

    def sample(self, choose: Callable[[Block], tuple[Indices, Floats]]) -> tuple[Block, Indices]:
        """A block of the rows and weights that `choose` takes from each block, and the rows' places."""

        def in_block(block: Block) -> tuple[Any, Floats, Indices]:
            rows, weights = choose(block)
            return block.cells(rows), weights, block.first + rows

        cells, weights, places = map(np.concatenate, zip(*self.each(in_block), strict=True))
        return DenseBlock(cells, weights, replace(self.settings, algorithm="auto")), places

    def mean_variance(self) -> float:
        """Of the columns, whatever the weights: the unit of scikit-learn's `tol`."""

        def in_block(block: Block) -> Totals:
            plain = block.twin(weighted=False)
            return plain.totals(np.nan_to_num(plain.take(np.arange(1))), np.zeros(block.n, np.int32))

        return float(reduce(Totals.merge, self.each(in_block)).within[0]) / (self.n * self.d)

    def measure(self, centres: Floats) -> Totals:
        """The totals with each row at its nearest centre."""
        if self._measured is None or self._measured[0] is not centres:
            cutoff = self.cutoff(centres) if self.settings.trim else np.inf
            parts = self.each(lambda block: block.totals(centres, block.labels(centres, cutoff), cutoff))
            self._measured = centres, reduce(Totals.merge, parts)
        return self._measured[1]

    def cutoff(self, centres: Floats) -> float:
        """The least squared distance beyond which lies no more than the trimmed share of the weight."""
        return cutoff_by_passes(self.each, centres, self.settings.trim)

    def farthest(self, centres: Floats, cutoff: float, count: int) -> FarthestRows:
        """Up to `count` of the rows farthest from their centre, among those that have a say."""

        def in_block(block: Block) -> FarthestRows:
            distances = block.distances(centres)
            distances = np.where(~is_beyond(distances, cutoff) & (block.weights > 0), distances, 0)
            least = np.partition(distances, -min(count, block.n))[-min(count, block.n)]
            far = np.flatnonzero((distances >= least) & (distances > 0))
            far = far[np.argsort(-distances[far], kind="stable")[:count]]
            return FarthestRows(
                distances[far], block.take(far), block.weights[far], block.nearest(centres)[far]
            )

        def merge(*both: FarthestRows) -> FarthestRows:
            fields = [np.concatenate(pair) for pair in zip(*both, strict=True)]
            farthest = np.argsort(-fields[0], kind="stable")[:count]
            return FarthestRows(*(field[farthest] for field in fields))

        return reduce(merge, self.each(in_block))
