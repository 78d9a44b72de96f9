"""A partition of wide rows that can be split, merged and settled, whatever form the rows have."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels

MOST_NOISE = 0.25
"""The share of the error that may come from rounding the rows."""


class Division(ABC):
    labels: Any
    """-1 for a row that takes no part."""
    mass: Floats
    within: Floats

    def __init__(self, spherical: bool) -> None:
        self.spherical, self.k = spherical, 0

    def costs(self, mass: Floats, within: Floats) -> Floats:
        """`cost_of` for many clusters."""
        if not self.spherical:
            return within
        costs: Floats = 2 * within / (1 + np.sqrt(np.maximum(1 - within / mass, 1e-12)))
        return costs

    @property
    def cost(self) -> float:
        return float(self.costs(self.mass, self.within).sum())

    @abstractmethod
    def begin(self, k: int, rng: np.random.Generator) -> None:
        """With up to k clusters."""

    @abstractmethod
    def admit(self, clusters: float) -> bool:
        """Take in rows enough for so many clusters, and say whether the rows are clear enough to go on."""

    @abstractmethod
    def saved_labels(self) -> Any:
        """The labels as they are now, to go back to."""

    @abstractmethod
    def relabel(self, labels: Any, k: int) -> None: ...

    @abstractmethod
    def renumber(self, numbers: Labels, k: int, among: Any = None) -> None:
        """Give each cluster's rows its new number: all of them, or those marked."""

    @abstractmethod
    def bisect(self, steps: int, rng: np.random.Generator) -> tuple[Floats, Any]:
        """What cutting each cluster would gain at least, and a mark on each row beyond the cut."""

    @abstractmethod
    def settle(self, sweeps: int, reach: int) -> None:
        """Offer each row at least `reach` clusters, so many times."""

    @abstractmethod
    def partners(self) -> tuple[Labels, Floats]:
        """The cluster with which each could merge most cheaply, and the squared distance between them."""
