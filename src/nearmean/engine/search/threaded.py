"""A division on the CPU.

Threads propose Hartigan moves against centres that stand still. Each move is then priced again, in order,
against the clusters as they are by then. So the cost only falls, and the thread count changes nothing.
"""

from abc import abstractmethod
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.compiling import inline, kernel
from nearmean.engine.kernels.moves import Clusters, can_leave, price
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.kernels.vector import Lanes, where
from nearmean.engine.search.bisecting import BINS, bisect_span
from nearmean.engine.search.division import Division
from nearmean.engine.search.members import Members, Points, members_of


class ThreadedDivision(Division):
    points: Points
    clusters: Clusters
    members: Members
    row_work: float
    """What it costs to read a row, in multiply-adds."""

    def __init__(self, weights: Floats, spherical: bool, threads: int) -> None:
        super().__init__(spherical)
        self.weights: Floats = weights / (weights.sum() / np.count_nonzero(weights))
        self.labels, self.threads = np.full(len(weights), -1, np.int32), threads

    def saved_labels(self) -> Any:
        return self.labels.copy()

    def relabel(self, labels: Labels, k: int) -> None:
        self.labels, self.k = labels, k
        self.members = members_of(labels, k)
        self.clusters = self._recount()
        self.mass, self.within = self.clusters.mass, self.clusters.within

    def renumber(self, numbers: Labels, k: int, among: Any = None) -> None:
        labels = np.append(numbers, np.int32(-1))[self.labels]
        self.relabel(labels if among is None else np.where(among, labels, self.labels), k)

    def bisect(self, steps: int, rng: np.random.Generator) -> tuple[Floats, Any]:
        gains, along = np.zeros(self.k), rng.random(len(self.labels), np.float32)
        known = self.points, self.members, self.weights, steps

        def span(start: int, stop: int) -> None:
            bisect_span(*known, start, stop, self.scratch_vector(), np.empty((2, BINS)), along, gains)

        run_spans(span, self.k, 2 * steps * self.row_work * len(self.members.order) / self.k, self.threads)
        return gains, along >= 0

    @abstractmethod
    def scratch_vector(self) -> Floats: ...

    @abstractmethod
    def _recount(self) -> Clusters: ...


@inline
def offers(gaps: Lanes, mass: Lanes, resultants: Lanes, weight: float, spherical: bool) -> Lanes:
    """`price` for a unit of weight, to first order on the sphere. A row's own cluster has negative mass."""
    pulls = mass / (mass + weight)
    prices = gaps * pulls
    if spherical:
        prices = (prices - (resultants - 1.0) * (resultants - 1.0)) / resultants
    return where(pulls > 0.0, where(pulls < 1e30, prices, np.inf), np.inf)


@kernel
def commit(
    points: Points, clusters: Clusters, weights: Floats, rows: Labels, targets: Labels, labels: Labels
) -> int:
    """Move each of these rows to its target, if that still pays."""
    moved = 0
    for place in range(len(rows)):
        points.fetch(rows[min(place + 4, len(rows) - 1)])
        i = rows[place]
        home, target, weight = labels[i], targets[i], weights[i]
        if target != home and can_leave(clusters, home, weight):
            home_gap, gap = points.gap(clusters, home, i), points.gap(clusters, target, i)
            if price(clusters, target, weight, gap) < -price(clusters, home, -weight, home_gap) * (1 - 1e-6):
                points.shift(clusters, home, i, -weight, home_gap)
                points.shift(clusters, target, i, weight, gap)
                labels[i] = target
                moved += 1
    return moved
