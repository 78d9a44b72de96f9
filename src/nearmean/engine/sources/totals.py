"""What a sweep reports."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats


class Totals(NamedTuple):
    """Means and not sums, which would lose their last digits far from the origin. All in float64."""

    means: Floats
    """Where no row has a say, the centre that was swept."""
    mass: Floats
    """The weight behind each mean: one column, or one for each cell if rows have blanks."""
    weights: Floats
    within: Floats
    """Each cluster's sum of squares about its mean."""
    cost: float
    """The sum of squares about the centres that were swept."""
    cutoff: float

    def merge(self, other: "Totals") -> "Totals":
        """Chan, Golub and LeVeque (1979)."""
        mass = self.mass + other.mass
        share = np.divide(other.mass, mass, out=np.zeros_like(mass), where=mass > 0)
        gap = other.means - self.means
        means = np.where(share == 1, other.means, self.means + gap * share)
        within = self.within + other.within + (gap * gap * (self.mass * share)).sum(axis=1)
        return Totals(means, mass, self.weights + other.weights, within, self.cost + other.cost, self.cutoff)

    def error_about(self, centres: Floats) -> float:
        return float(self.within.sum() + ((centres - self.means) ** 2 * self.mass).sum())
