"""What a sweep, one pass that assigns every row, reports about the clusters."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats


class Totals(NamedTuple):
    """Means and not sums, which would lose their last digits far from the origin. All in float64."""

    means: Floats
    """(k, d). An empty cluster has its centre here."""
    mass: Floats
    """(k, 1) the weight behind each mean; (k, d) if rows have blanks."""
    weights: Floats
    """(k,) each cluster's total weight."""
    wcss: Floats
    """(k,) each cluster's sum of squares about its mean."""
    cost: float
    """The sum of squares about the centres to which the rows were assigned."""
    cutoff: float
    """Rows beyond this squared distance were trimmed."""

    def merge(self, other: "Totals") -> "Totals":
        """Chan, Golub and LeVeque (1979)."""
        mass = self.mass + other.mass
        share = np.divide(other.mass, mass, out=np.zeros_like(mass), where=mass > 0)
        difference = other.means - self.means
        means = np.where(share == 1, other.means, self.means + difference * share)
        wcss = self.wcss + other.wcss + (difference * difference * (self.mass * share)).sum(axis=1)
        return Totals(means, mass, self.weights + other.weights, wcss, self.cost + other.cost, self.cutoff)

    def error_about(self, centres: Floats) -> float:
        return float(self.wcss.sum() + ((centres - self.means) ** 2 * self.mass).sum())
