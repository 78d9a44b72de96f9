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
    """Of the cells, but for those of no weight."""
    weights: Floats
    """Their total weight, which is their count if the rows have none."""
    means: Floats
    """NaN where there is no cell, as are `lows` and `highs`."""
    norms: Floats
    """The root of the sum of squared deviations: the sum itself may leave the range of a float."""
    lows: Floats
    highs: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None) -> "Moments":
        if weights is not None and not weights.all():
            values, weights = values[weights > 0], weights[weights > 0]
        step = max(_FEWEST_ROWS, _CACHED_CELLS // values.shape[1])
        spans = (slice(row, row + step) for row in range(0, len(values) or 1, step))
        return reduce(add, (_measured(values[span], taken(weights, span)) for span in spans))

    @classmethod
    def by_cluster(
        cls, values: Floats, labels: NDArray[Any], k: int, weights: Floats | None = None
    ) -> "Moments":
        """Label -1 is no cluster."""
        members = split_by_cluster(labels, k)
        each = (vars(cls.of(values[rows], taken(weights, rows))).values() for rows in members)
        return cls(*map(np.array, zip(*each, strict=True)))

    def __add__(self, other: "Moments") -> "Moments":
        """Chan, Golub and LeVeque 1979, "Updating formulae and a pairwise algorithm for computing sample
        variances", which loses no digits far from the origin."""
        weights = self.weights + other.weights
        gap = np.where((self.counts > 0) & (other.counts > 0), other.means - self.means, 0)
        share = other.weights / np.where(weights > 0, weights, 1)
        means = np.where(self.counts > 0, self.means + gap * share, other.means)
        norms = np.hypot(np.hypot(self.norms, other.norms), gap * np.sqrt(share * self.weights))
        lows, highs = np.fmin(self.lows, other.lows), np.fmax(self.highs, other.highs)
        return Moments(self.counts + other.counts, weights, _tidied(means, lows, highs), norms, lows, highs)

    def __getitem__(self, clusters: Any) -> "Moments":
        return Moments(*(array[clusters] for array in vars(self).values()))

    def pooled(self) -> "Moments":
        """Of all the clusters together."""
        return reduce(add, (self[label] for label in range(len(self.counts))))

    def with_zeros(self, rows: int, weight: float) -> "Moments":
        """As they are once the blanks among so many rows, of this total weight, are zeros."""
        cells = np.where(self.counts < rows, 0.0, np.nan)
        lacking = np.where(self.counts < rows, np.maximum(weight - self.weights, 0), 0.0)
        return self + Moments(rows - self.counts, lacking, cells, np.zeros(len(cells)), cells, cells)

    def stretched(self, factor: Floats, offset: Floats) -> "Moments":
        """Of `factor * cell + offset`, for positive factors."""
        moved, lows, highs = (factor * array + offset for array in (self.means, self.lows, self.highs))
        means = _tidied(moved, lows, highs, offset)
        return Moments(self.counts, self.weights, means, factor * self.norms, lows, highs)

    @property
    def squares(self) -> Floats:
        """Sums of squared deviations from `means`."""
        return self.norms**2

    @property
    def repeats(self) -> Floats:
        """How many cells they stand for: see `as_repeats`."""
        return np.maximum(self.weights, self.counts)

    @property
    def sds(self) -> Floats:
        """Sample SDs; NaN below two cells."""
        repeats = np.where(self.repeats > 1, self.repeats, np.nan)
        return np.asarray(self.norms / np.sqrt(self.weights - self.weights / repeats))


def taken(weights: Floats | None, rows: Any) -> NDArray[Any] | None:
    return None if weights is None else weights[rows]


def as_repeats(weights: Floats | None, rows: int) -> Floats:
    """How many times each row counts. Weights that average below 1, as shares do, are raised to that mean."""
    if weights is None or not weights.any():
        return np.ones(rows)
    return np.asarray(weights / min(1.0, weights.sum() / np.count_nonzero(weights)))


def quantiles(values: Floats, shares: Sequence[float], weights: Floats | None) -> NDArray[np.float64]:
    """A row for each share: those of each column's cells, repeated by their weights."""
    if weights is None:
        return np.asarray(np.nanquantile(values, shares, axis=0))

    def of_column(cells: Floats) -> Floats:
        order = np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))]
        if not len(order := order[weights[order] > 0]):
            return np.full(len(shares), np.nan)
        ends = as_repeats(weights[order], len(order)).cumsum()
        places = np.multiply(shares, ends[-1] - 1)
        ranks = np.searchsorted(ends, np.array([np.floor(places), np.ceil(places)]) + 0.5)
        lower, upper = cells[order[np.minimum(ranks, len(order) - 1)]]
        return np.asarray(lower + (upper - lower) * (places % 1))

    return np.column_stack([of_column(cells) for cells in values.T])


def split_by_cluster(labels: NDArray[Any], k: int) -> list[NDArray[np.intp]]:
    """Each cluster's rows, ascending. Label -1 is no cluster."""
    order = np.argsort(labels.astype(np.min_scalar_type(-k)), kind="stable")  # up to 16 bits, by radix
    return np.split(order, np.searchsorted(labels[order], np.arange(k)))[1:]


def _measured(values: Floats, weights: Floats | None) -> Moments:
    columns = np.array(values.T, np.float64, order="C")
    lows, highs = (end.reduce(columns, axis=1, initial=np.nan) for end in (np.fmin, np.fmax))
    blank = np.isnan(columns)
    counts = len(values) - np.count_nonzero(blank, axis=1)
    columns[blank] = 0
    totals = counts.astype(np.float64) if weights is None else ~blank @ weights
    sums = columns.sum(axis=1) if weights is None else columns @ weights
    means = _tidied(sums / np.where(counts > 0, totals, 1), lows, highs)
    ranges = np.where(highs > lows, highs - lows, 1.0)
    columns -= means[:, None]
    columns /= ranges[:, None]
    columns[blank] = 0
    squares = np.einsum("ij,ij->i", columns, columns if weights is None else columns * weights)
    return Moments(counts, totals, means, ranges * np.sqrt(squares), lows, highs)


def _tidied(means: Floats, lows: Floats, highs: Floats, offset: Floats | float = 0.0) -> Floats:
    """Equal cells have exactly their value for a mean, and cells that cancel have exactly 0."""
    noise = _ROUNDING * (np.maximum(-lows, highs) + np.abs(offset))
    return np.where(np.abs(means) <= noise, 0.0, np.clip(means, lows, highs))
