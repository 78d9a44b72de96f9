"""From totals to the next centres."""

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.totals import Totals


def next_centres(source: Source, centres: Floats, totals: Totals) -> Floats:
    means = (
        totals.means
        if np.count_nonzero(totals.weights) == len(centres)
        else _refilled(source, centres, totals)
    )
    if source.settings.cosine and source.settings.blanks:
        # Where a cluster has no cell, its old centre would be scaled again with every iteration, for ever.
        means = np.where((totals.mass > 0) | (totals.weights == 0)[:, None], means, 0)
    return source.admissible(means, centres)


def _refilled(source: Source, centres: Floats, totals: Totals) -> Floats:
    """Each empty cluster takes one of the farthest rows out of its cluster, as in scikit-learn."""
    empty = np.flatnonzero(totals.weights == 0)
    farthest = source.farthest(centres, totals.cutoff, len(empty))
    means, mass = totals.means.copy(), {home: totals.mass[home] for home in farthest.labels}
    for j, row, weight, home in zip(empty, farthest.rows, farthest.weights, farthest.labels, strict=False):
        there = ~np.isnan(row)
        means[j] = np.where(there, row, means[home])
        left = mass[home] - weight * there
        step = np.divide(weight, left, out=np.zeros_like(left), where=left > 1e-9 * weight)
        means[home] += (means[home] - means[j]) * step
        mass[home] = left
    return means
