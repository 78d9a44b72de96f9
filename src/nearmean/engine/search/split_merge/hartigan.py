"""A partition on the CPU that improves by Hartigan's moves.

Threads propose moves against centres that stand still. Each move is then checked again, in order, against
the clusters as they are by then. So the SSE only falls, and the thread count changes nothing.
"""

from abc import abstractmethod
from typing import Any

import numpy as np

from nearmean.engine.jit import inline, kernel
from nearmean.engine.jit.vector import Lanes, where
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.moves import Clusters, can_leave, joining_cost
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.split_merge.bisecting import BINS, bisect_span
from nearmean.engine.search.split_merge.members import Members, Points, members_of
from nearmean.engine.search.split_merge.partition import Partition


class HartiganPartition(Partition):
    points: Points
    clusters: Clusters
    members: Members
    row_work: float
    """What it costs to read a row, in multiply-adds."""

    def __init__(self, weights: Floats, spherical: bool, threads: int) -> None:
        super().__init__(spherical)
        self.weights: Floats = weights / (weights.sum() / np.count_nonzero(weights))
        self.labels, self.threads = np.full(len(weights), -1, np.int32), threads

    def save(self) -> Any:
        return self.labels.copy()

    def restore(self, saved: Labels, k: int) -> None:
        self.labels, self.k = saved, k
        self.members = members_of(saved, k)
        self.clusters = self._build_clusters()
        self.mass, self.wcss = self.clusters.mass, self.clusters.wcss

    def renumber(self, numbers: Labels, k: int, among: Any = None) -> None:
        labels = np.append(numbers, np.int32(-1))[self.labels]
        self.restore(labels if among is None else np.where(among, labels, self.labels), k)

    def bisect(self, steps: int, rng: np.random.Generator) -> tuple[Floats, Any]:
        gains, positions = np.zeros(self.k), rng.random(len(self.labels), np.float32)
        known = self.points, self.members, self.weights, steps

        def span(start: int, stop: int) -> None:
            bisect_span(*known, start, stop, self.scratch_vector(), np.empty((2, BINS)), positions, gains)

        run_spans(span, self.k, 2 * steps * self.row_work * len(self.members.order) / self.k, self.threads)
        return gains, positions >= 0

    @abstractmethod
    def scratch_vector(self) -> Floats:
        """Zeros, one for each column."""

    @abstractmethod
    def _build_clusters(self) -> Clusters:
        """From `members`."""


@inline
def move_costs(squares: Lanes, mass: Lanes, mean_lengths: Lanes, weight: float, spherical: bool) -> Lanes:
    """`joining_cost` for a unit of weight, to first order on the sphere, with a cluster in each lane.

    The row's own cluster is given with negative mass, which turns W / (W + w) into Hartigan's W / (W - w).
    """
    factors = mass / (mass + weight)
    costs = squares * factors
    if spherical:
        costs = (costs - (mean_lengths - 1.0) * (mean_lengths - 1.0)) / mean_lengths
    return where(factors > 0.0, where(factors < 1e30, costs, np.inf), np.inf)


@kernel
def make_moves(
    points: Points, clusters: Clusters, weights: Floats, rows: Labels, targets: Labels, labels: Labels
) -> int:
    """Move each of these rows to its target, if that still lowers the SSE. Returns how many moved."""
    moved = 0
    for place in range(len(rows)):
        points.prefetch_point(rows[min(place + 4, len(rows) - 1)])
        i = rows[place]
        home, target, weight = labels[i], targets[i], weights[i]
        if target != home and can_leave(clusters, home, weight):
            to_home, square = points.square(clusters, home, i), points.square(clusters, target, i)
            if joining_cost(clusters, target, weight, square) < -joining_cost(
                clusters, home, -weight, to_home
            ) * (1 - 1e-6):
                points.add_point(clusters, home, i, -weight, to_home)
                points.add_point(clusters, target, i, weight, square)
                labels[i] = target
                moved += 1
    return moved
