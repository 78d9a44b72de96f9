"""A partition of wide rows that can be split, merged and settled, whatever form the rows have.

Threads propose Hartigan moves against centres that stand still. Each move is then priced again, in order,
against the clusters as they are by then. So the cost only falls, and the thread count changes nothing.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.compiling import inline, kernel, record
from nearmean.engine.kernels.moves import Clusters, can_leave, price
from nearmean.engine.kernels.vector import Lanes, where

Points: TypeAlias = Any
"""`CodedPoints` or `SparsePoints`."""


@record
class Members(NamedTuple):
    order: Labels
    """The rows, cluster by cluster."""
    edges: Indices


class Division(ABC):
    points: Points
    clusters: Clusters
    members: Members
    row_work: float
    """What it costs to read a row, in multiply-adds."""

    def __init__(self, weights: Floats, spherical: bool, threads: int) -> None:
        self.weights: Floats = weights / (weights.sum() / np.count_nonzero(weights))
        self.spherical, self.threads = spherical, threads
        self.labels = np.full(len(weights), -1, np.int32)
        """-1 for a row that takes no part."""
        self.k = 0

    def relabel(self, labels: Labels, k: int) -> None:
        self.labels, self.k = labels, k
        self.members = members_of(labels, k)
        self.clusters = self._recount()

    def costs(self, mass: Floats, within: Floats) -> Floats:
        """`cost_of` for many clusters."""
        if not self.spherical:
            return within
        costs: Floats = 2 * within / (1 + np.sqrt(np.maximum(1 - within / mass, 1e-12)))
        return costs

    @property
    def cost(self) -> float:
        return float(self.costs(self.clusters.mass, self.clusters.within).sum())

    @abstractmethod
    def begin(self, k: int, rng: np.random.Generator) -> None:
        """With up to k clusters."""

    @abstractmethod
    def admit(self, clusters: float) -> bool:
        """Take in rows enough for so many clusters, and say whether the rows are clear enough to go on."""

    @abstractmethod
    def settle(self, sweeps: int, reach: int) -> None:
        """Offer each row at least `reach` clusters, so many times."""

    @abstractmethod
    def partners(self) -> tuple[Labels, Floats]:
        """The cluster with which each could merge most cheaply, and the squared distance between them."""

    @abstractmethod
    def scratch_vector(self) -> Floats: ...

    @abstractmethod
    def _recount(self) -> Clusters: ...


def members_of(labels: Labels, k: int) -> Members:
    members = Members(np.empty(len(labels), np.int32), np.zeros(k + 2, np.int64))
    _sort_by_label(labels, members)
    return Members(members.order[: members.edges[k]], members.edges[: k + 1])


@kernel
def _sort_by_label(labels: Labels, members: Members) -> None:
    edges = members.edges
    for i in range(len(labels)):
        edges[labels[i] + 2] += labels[i] >= 0
    for j in range(2, len(edges)):
        edges[j] += edges[j - 1]
    for i in range(len(labels)):
        if labels[i] >= 0:
            members.order[edges[labels[i] + 1]] = i
            edges[labels[i] + 1] += 1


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
