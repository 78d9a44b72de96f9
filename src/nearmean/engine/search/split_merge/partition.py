"""A partition whose clusters can be split, merged and improved, whatever form the rows have."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels

MOST_ROUNDING = 0.25
"""The share of the SSE that may come from holding the rows at a lower precision."""


def ward_factor(one: Floats, other: Floats) -> Floats:
    """Times the squared distance between the means of clusters of these weights, it is the cost of merging
    them (Ward 1963)."""
    factor: Floats = one * (other / np.maximum(one + other, 1e-300))
    return factor


def renumbered(labels: Labels, numbers: Labels, among: Any) -> Labels:
    """The labels after `Partition.renumber`."""
    changed = np.append(numbers, np.int32(-1)).take(labels)
    return changed if among is None else labels + (changed - labels) * among


class Partition(ABC):
    labels: Any
    """Each point's cluster, or -1. The points are the rows, in an order of the partition's own."""
    mass: Floats
    """(k,) each cluster's total weight."""
    wcss: Floats
    """(k,) each cluster's sum of squares about its mean."""

    def __init__(self, spherical: bool) -> None:
        self.spherical, self.k = spherical, 0

    def cluster_sse(self, mass: Floats, wcss: Floats) -> Floats:
        """`kernels.moves.cluster_sse`, for many clusters at once."""
        if not self.spherical:
            return wcss
        sse: Floats = 2 * wcss / (1 + np.sqrt(np.maximum(1 - wcss / np.maximum(mass, 1e-300), 1e-12)))
        return sse

    @property
    def sse(self) -> float:
        return float(self.cluster_sse(self.mass, self.wcss).sum())

    def start(self, k: int, rng: np.random.Generator) -> None:
        """Make the first partition for growth, of 1 to k clusters."""
        self.restore(self.labels, 1)

    def admit_rows(self, rows: float) -> bool:
        """Let at least so many rows take part. False if rounding blurs them too much to go on."""
        return True

    def row_labels(self) -> Any:
        """(n,) each row's cluster in the end; -1 if it took no part, or if trimming would leave it out."""
        return self.labels

    @abstractmethod
    def save(self) -> Any:
        """What `restore` needs to come back to this partition."""

    @abstractmethod
    def restore(self, saved: Any, k: int) -> None: ...

    @abstractmethod
    def renumber(self, numbers: Labels, k: int, among: Any = None) -> None:
        """Move the rows of each cluster j to cluster `numbers[j]`: all rows, or those marked in `among`."""

    @abstractmethod
    def bisect(self, steps: int, rng: np.random.Generator) -> tuple[Floats, Any]:
        """(k,) at least how much a cut would lower each `wcss`, and (n,) whether a row is beyond the cut."""

    @abstractmethod
    def improve(self, sweeps: int, neighbours: int) -> None:
        """Move rows to better clusters, trying at least the `neighbours` nearest to their own."""

    def settle(self, sweeps: int, neighbours: int) -> None:
        """The last `improve`: all rows take part, and it ends as near a local optimum as it can."""
        self.improve(sweeps, neighbours)

    @abstractmethod
    def merge_partners(self) -> tuple[Labels, Floats]:
        """(k,) the cluster that each would merge with most cheaply, and the squared distance of their
        means."""
