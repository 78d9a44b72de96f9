"""A partition on the CPU that improves by Hartigan's moves: what dense and sparse rows share."""

from abc import abstractmethod
from typing import Any

import numpy as np

from nearmean.engine.jit import inline
from nearmean.engine.jit.vector import Lanes, where
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.moves import Clusters
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.split_merge.bisecting import BINS, bisect_span
from nearmean.engine.search.split_merge.members import Members, Points, members_of
from nearmean.engine.search.split_merge.partition import Partition, renumbered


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
        self.restore(renumbered(self.labels, numbers, among), k)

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
def move_costs(squares: Lanes, factors: Lanes, mean_lengths: Lanes, spherical: bool) -> Lanes:
    """`joining_cost` for a unit of weight, to first order on the sphere, with a cluster in each lane.

    The factors are Hartigan's: W / (W + w), but W / (W - w) for the row's own cluster, which is therefore
    given with negative mass.
    """
    costs = squares * factors
    if spherical:
        costs = (costs - (mean_lengths - 1.0) * (mean_lengths - 1.0)) / mean_lengths
    return where(factors > 0.0, where(factors < 1e30, costs, np.inf), np.inf)
