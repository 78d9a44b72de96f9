"""Counts, means and sums of squares for each cluster and column, over the cells present."""

from dataclasses import dataclass

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices

CACHED_CELLS = 2**16


@dataclass(frozen=True)
class Moments:
    counts: Indices
    means: Floats
    """NaN where a cluster has no cell in the column."""
    squares: Floats
    """Sums of squared deviations from `means`."""

    @property
    def sds(self) -> Floats:
        return np.sqrt(self.squares / np.where(self.counts > 1, self.counts - 1, np.nan))

    @property
    def overall(self) -> Floats:
        """Each column's mean over all the clusters."""
        cells = self.counts.sum(axis=0)
        return np.asarray(np.nansum(self.counts * self.means, axis=0) / np.where(cells > 0, cells, np.nan))


def moments(values: Floats, labels: Indices, k: int) -> Moments:
    """Label -1 is no cluster."""
    counts, sums = _sums(values, labels, k, None)
    means = sums / np.where(counts > 0, counts, np.nan)
    return Moments(counts, means, _sums(values, labels, k, means)[1])


def group_means(values: Floats, labels: Indices, k: int) -> Floats:
    counts, sums = _sums(values, labels, k, None)
    return sums / np.where(counts > 0, counts, np.nan)


def split_by_cluster(order: Indices, labels: Indices, k: int) -> list[Indices]:
    """Each cluster's rows, given an order that sorts the labels. Label -1 is no cluster."""
    return np.split(order, np.searchsorted(labels[order], np.arange(k)))[1:]


def _sums(values: Floats, labels: Indices, k: int, means: Floats | None) -> tuple[Indices, Floats]:
    """Of the cells, or of their squared deviations from `means`."""
    width = values.shape[1]
    counts, sums = np.zeros(k * width, np.intp), np.zeros(k * width)
    step = max(k, CACHED_CELLS // width)
    for first in range(0, len(values), step):
        block, own = values[first : first + step], labels[first : first + step].astype(np.intp)
        cells = block if means is None else (block - means[own]) ** 2
        counted = ~np.isnan(block) & (own >= 0)[:, None]
        bins = (own[:, None] * width + np.arange(width))[counted]
        counts += np.bincount(bins, minlength=k * width)
        sums += np.bincount(bins, cells[counted], minlength=k * width)
    return counts.reshape(k, width), sums.reshape(k, width)
