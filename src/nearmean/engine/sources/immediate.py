"""Sweeps in which the two centres follow each row that moves: MacQueen (1967), Hartigan and Wong (1979)."""

from functools import partial

import numpy as np

from nearmean.engine.assign.base import brute_work
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.compiling import inline, kernel
from nearmean.engine.kernels.memory import OCTET, store
from nearmean.engine.kernels.moves import Clusters, can_leave, gap_to_mean, price, resultant, shift
from nearmean.engine.kernels.rows import Rows, octet, weight_of
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.totals import Totals


class Immediate(Memory):
    def __init__(self, block: DenseBlock, hartigan: bool) -> None:
        super().__init__(block)
        self.rows, self.hartigan = block.rows, hartigan

    def sweep(self, centres: Floats) -> Totals:
        """Each row starts at its nearest centre, and then moves if that pays."""
        before = self.measure(centres)
        labels = self.labels(centres, before.cutoff)
        k, width = len(centres), round_up(self.d, OCTET)
        counts = np.bincount(labels + 1, self.block.weights > 0, k + 1)[1:].astype(np.float64)
        means = np.pad(before.means, ((0, 0), (0, width - self.d)))
        clusters = Clusters(means, before.weights.copy(), before.within.copy(), counts, self.settings.cosine)
        point = np.zeros((1, width))
        work = k * brute_work(self.d, 0)
        run_spans(partial(_pass, self.rows, clusters, self.hartigan, point, labels), self.n, work, 1)
        self._members = labels
        return self.block.totals(centres, labels, before.cutoff)

    def members(self, centres: Floats, cutoff: float) -> Labels:
        return self._members


@inline
def _to_centre(clusters: Clusters, j: int, gap: float) -> float:
    """The squared distance to the centre, from that to the mean. They differ on the sphere."""
    length = resultant(clusters, clusters.mass[j], clusters.within[j])
    return (gap - (1 - length) ** 2) / length


@kernel
def _pass(
    rows: Rows, clusters: Clusters, hartigan: bool, point: Floats, labels: Labels, start: int, stop: int
) -> None:
    for i in range(start, stop):
        home, weight = labels[i], weight_of(rows, i)
        if home < 0 or not weight or not can_leave(clusters, home, weight):
            continue
        for t in range(0, rows.d, OCTET):
            store(point, t, octet(rows, i, t))
        home_gap = gap_to_mean(clusters, home, point, 0)
        stay = -price(clusters, home, -weight, home_gap) if hartigan else _to_centre(clusters, home, home_gap)
        target, target_gap, lowest = home, home_gap, stay * (1 - 1e-12)
        for j in range(len(clusters.mass)):
            gap = gap_to_mean(clusters, j, point, 0)
            cost = price(clusters, j, weight, gap) if hartigan else _to_centre(clusters, j, gap)
            if cost < lowest and j != home and clusters.mass[j] > 0:
                target, target_gap, lowest = j, gap, cost
        if target != home:
            shift(clusters, home, point, 0, -weight, home_gap)
            shift(clusters, target, point, 0, weight, target_gap)
            labels[i] = target
