"""How far the clusters differ in each column: one-way analysis of variance, and the column's importance."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table.moments import Moments

_ROUNDING = 1e-13
"""Means that differ by less than this share of the largest cell are equal."""


@dataclass(frozen=True)
class Effects:
    """Each array has an entry for each column, which is NaN or infinite where it is not defined."""

    between: Floats
    """A sum of squares, as is `within`."""
    within: Floats
    between_df: Indices
    within_df: Floats | Indices

    @classmethod
    def of(cls, clusters: Moments) -> "Effects":
        counts = clusters.counts
        whole = clusters.pooled()
        offsets = np.nan_to_num(clusters.means - whole.means)
        noise = _ROUNDING * np.maximum(-whole.lows, whole.highs)
        between = (clusters.weights * np.where(np.abs(offsets) > noise, offsets, 0) ** 2).sum(axis=0)
        groups = (counts > 0).sum(axis=0)
        repeats = whole.repeats if (whole.repeats % 1).any() else whole.repeats.astype(np.intp)
        return cls(between, clusters.squares.sum(axis=0), groups - 1, repeats - groups)

    @property
    def between_mean_square(self) -> Floats:
        return _ratio(self.between, self.between_df)

    @property
    def within_mean_square(self) -> Floats:
        return _ratio(self.within, self.within_df)

    @property
    def f(self) -> Floats:
        return _ratio(self.between_mean_square, self.within_mean_square)

    @property
    def p(self) -> Floats:
        from scipy.special import fdtrc

        return np.asarray(fdtrc(self.between_df, self.within_df, self.f))

    @property
    def eta_squared(self) -> Floats:
        """The share of the column's variance that lies between the clusters."""
        return _ratio(self.between, self.between + self.within)


def importances(scaled_clusters: Moments, variables: Iterable[list[int]]) -> Floats:
    """Each variable's share of the sum of squares between the clusters, which is what k-means maximises."""
    between = Effects.of(scaled_clusters).between
    return np.array([between[columns].sum() / (between.sum() or 1) for columns in variables])


def most_important_first(shares: Floats) -> Indices:
    return np.argsort(-shares, kind="stable")


def _ratio(top: Floats, bottom: Floats | Indices) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(top / bottom)
