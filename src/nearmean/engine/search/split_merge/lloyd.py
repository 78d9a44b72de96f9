"""A partition that improves by Lloyd's iteration on the rows as they are, with trimming and blanks too."""

from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels, squared_lengths
from nearmean.engine.lloyd.driver import lloyd
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.search.split_merge.partition import Partition, renumbered, ward_factor
from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory

_CENTRES_AT_ONCE = 512


class LloydPartition(Partition):
    """Each row is at the nearest of `centres`."""

    def __init__(self, rows: Memory) -> None:
        super().__init__(rows.settings.cosine)
        self.rows, self.block = rows, rows.block
        self._halves = rows.block.twin()  # so that summing 2k halves leaves the block's own sums alone

    @property
    def sse(self) -> float:
        return self.totals.cost

    def save(self) -> Floats:
        return self.centres

    def restore(self, saved: Floats, k: int) -> None:
        self.centres, self.k, self.totals = saved, k, self.rows.measure(saved)
        self.labels = self.rows.labels(saved, self.totals.cutoff)
        self.mass, self.wcss = self.totals.weights, self.totals.wcss

    def renumber(self, numbers: Labels, k: int, among: Labels | None = None) -> None:
        former = np.resize(self.centres, (k, self.block.d))
        former[numbers] = self.centres
        means = self._halves.means(former, renumbered(self.labels, numbers, among))
        self.restore(self.rows.admissible(means, former), k)

    def improve(self, sweeps: int, neighbours: int) -> None:
        self.restore(lloyd(self.rows, self.centres, Stopping(sweeps - 1)).centres, self.k)

    def bisect(self, steps: int, rng: np.random.Generator) -> tuple[Floats, Any]:
        """By 2-means in each cluster. The first cut is across the line to a row drawn as k-means++ would."""
        block, labels, k, means = self.block, self.labels, self.k, self.totals.means
        homes = np.maximum(labels, 0)
        # In each cluster, the row with the greatest key is a draw by weighted squared distance.
        keys = (
            block.distances(self.centres) * block.weights * (labels >= 0) / rng.standard_exponential(block.n)
        )
        drawn, order = np.zeros(k, np.intp), np.argsort(keys)
        drawn[homes[order]] = order
        offsets = 0.1 * np.nan_to_num(block.take(drawn) - means)
        halves = np.concatenate([means + offsets, means - offsets])
        for _ in range(steps):
            is_beyond = self._halves.distances_to(halves, homes + k) < self._halves.distances_to(
                halves, homes
            )
            sides: Labels = np.where(is_beyond & (labels >= 0), labels + k, labels)
            halves = self._halves.means(halves, sides)
        one, other = np.bincount(sides + 1, block.weights, 2 * k + 1)[1:].astype(np.float64).reshape(2, k)
        return ward_factor(one, other) * squared_lengths(halves[:k] - halves[k:]), is_beyond

    def merge_partners(self) -> tuple[Labels, Floats]:
        means, settings = self.totals.means, BlockSettings(threads=self.block.settings.threads)
        partners = np.empty(self.k, np.int32)
        for first in range(0, self.k, _CENTRES_AT_ONCE):
            span = slice(first, first + _CENTRES_AT_ONCE)
            squares = DenseBlock(means[span], None, settings, checked=True).all_distances(means) ** 2
            costs = squares * ward_factor(self.mass[span, None], self.mass)
            np.fill_diagonal(costs[:, first:], np.inf)
            partners[span] = costs.argmin(axis=1)
        return partners, squared_lengths(means - means[partners])
