"""Statistics of the cells present, which add up from chunk to chunk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.kernels.arrays import Floats

_CACHED_CELLS, _FEWEST_ROWS = 2**17, 512
_ROUNDING = 64 * np.finfo(float).eps
"""A mean below this share of its largest cell is what rounding left of a zero."""


@dataclass(frozen=True)
class Moments:
    """Each array has an entry for each column, or for each cluster and column."""

    counts: NDArray[np.intp]
    means: Floats
    """NaN where there is no cell, as are `lows` and `highs`."""
    norms: Floats
    """The root of the sum of squared deviations: the sum itself may leave the range of a float."""
    lows: Floats
    highs: Floats

    @classmethod
    def of(cls, values: Floats) -> "Moments":
        step = max(_FEWEST_ROWS, _CACHED_CELLS // values.shape[1])
        return reduce(add, (_measured(values[row : row + step]) for row in range(0, len(values) or 1, step)))

    @classmethod
    def by_cluster(cls, values: Floats, labels: NDArray[Any], k: int) -> "Moments":
        """Label -1 is no cluster."""
        members = split_by_cluster(np.argsort(labels, kind="stable"), labels, k)
        return cls(
            *map(np.array, zip(*(vars(cls.of(values[rows])).values() for rows in members), strict=True))
        )

    def __add__(self, other: "Moments") -> "Moments":
        """Chan, Golub and LeVeque 1979, "Updating formulae and a pairwise algorithm for computing sample
        variances", which loses no digits far from the origin."""
        counts = self.counts + other.counts
        gap = np.where((self.counts > 0) & (other.counts > 0), other.means - self.means, 0)
        share = other.counts / np.maximum(counts, 1)
        means = np.where(self.counts > 0, self.means + gap * share, other.means)
        norms = np.hypot(np.hypot(self.norms, other.norms), gap * np.sqrt(share * self.counts))
        lows, highs = np.fmin(self.lows, other.lows), np.fmax(self.highs, other.highs)
        return Moments(counts, _tidied(means, lows, highs), norms, lows, highs)

    def __getitem__(self, clusters: Any) -> "Moments":
        return Moments(*(array[clusters] for array in vars(self).values()))

    def pooled(self) -> "Moments":
        """Of all the clusters together."""
        return reduce(add, (self[label] for label in range(len(self.counts))))

    def filled(self, rows: int, fill: Sequence[float] | None) -> "Moments":
        """As they are once each column's blanks hold its `fill`."""
        if fill is None:
            return self
        cells = np.where(self.counts < rows, fill, np.nan)
        return self + Moments(rows - self.counts, cells, np.zeros(len(cells)), cells, cells)

    def stretched(self, factor: Floats, offset: Floats) -> "Moments":
        """Of `factor * cell + offset`, for positive factors."""
        means, lows, highs = (factor * array + offset for array in (self.means, self.lows, self.highs))
        return Moments(self.counts, _tidied(means, lows, highs, offset), factor * self.norms, lows, highs)

    @property
    def squares(self) -> Floats:
        """Sums of squared deviations from `means`."""
        return self.norms**2

    @property
    def sds(self) -> Floats:
        """Sample SDs; NaN below two cells."""
        return self.norms / np.sqrt(np.where(self.counts > 1, self.counts - 1, np.nan))


def split_by_cluster(order: NDArray[np.intp], labels: NDArray[Any], k: int) -> list[NDArray[np.intp]]:
    """Each cluster's rows, given an order that sorts the labels. Label -1 is no cluster."""
    return np.split(order, np.searchsorted(labels[order], np.arange(k)))[1:]


def _measured(values: Floats) -> Moments:
    columns = np.array(values.T, np.float64, order="C")
    lows, highs = (end.reduce(columns, axis=1, initial=np.nan) for end in (np.fmin, np.fmax))
    blank = np.isnan(columns)
    counts = len(values) - np.count_nonzero(blank, axis=1)
    columns[blank] = 0
    means = _tidied(columns.sum(axis=1) / np.maximum(counts, 1), lows, highs)
    ranges = np.where(highs > lows, highs - lows, 1.0)
    columns -= means[:, None]
    columns /= ranges[:, None]
    columns[blank] = 0
    return Moments(counts, means, ranges * np.sqrt(np.einsum("ij,ij->i", columns, columns)), lows, highs)


def _tidied(means: Floats, lows: Floats, highs: Floats, offset: Floats | float = 0.0) -> Floats:
    """Equal cells have exactly their value for a mean, and cells that cancel have exactly 0."""
    noise = _ROUNDING * (np.maximum(-lows, highs) + np.abs(offset))
    return np.where(np.abs(means) <= noise, 0.0, np.clip(means, lows, highs))
