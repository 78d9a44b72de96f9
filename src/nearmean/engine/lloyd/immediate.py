"""Sweeps in which the two centres follow each row that moves: MacQueen (1967), Hartigan and Wong (1979)."""

import numpy as np

from nearmean.engine.jit.memory import OCTET
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.moves import Clusters
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.totals import Totals


class ImmediateStep(Step):
    def __init__(self, block: DenseBlock, hartigan: bool) -> None:
        self.block, self.hartigan = block, hartigan

    def sweep(self, source: Source, centres: Floats) -> Totals:
        """Each row starts at its nearest centre, and then moves by the algorithm's rule."""
        before, block = source.measure(centres), self.block
        self._members: Labels = source.labels(centres, before.cutoff)
        counts = np.bincount(self._members + 1, block.weights > 0, len(centres) + 1)[1:].astype(np.float64)
        means = np.pad(before.means, ((0, 0), (0, round_up(block.d, OCTET) - block.d)))
        clusters = Clusters(means, before.weights.copy(), before.wcss.copy(), counts, block.settings.cosine)
        block.move_rows(clusters, self._members, self.hartigan)
        return block.totals(centres, self._members, before.cutoff)

    def members(self, source: Source, last: Iteration) -> Labels:
        return self._members
