"""A partition whose clusters can be split, merged and improved, whatever form the rows have."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels

MOST_ROUNDING = 0.25
"""The share of the SSE that may come from holding the rows at a lower precision."""


class Partition(ABC):
    labels: Any
    """(n,) with -1 for a row that takes no part."""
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

    @abstractmethod
    def start(self, k: int, rng: np.random.Generator) -> None:
        """Make the first partition, of 1 to k clusters."""

    @abstractmethod
    def admit_rows(self, clusters: float) -> bool:
        """Let enough rows take part for so many clusters. False if rounding blurs them too much to go on."""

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

    @abstractmethod
    def merge_partners(self) -> tuple[Labels, Floats]:
        """(k,) the cluster that each would merge with most cheaply, and the squared distance of their
        means."""
