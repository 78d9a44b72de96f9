"""From totals to the next centres."""

import numpy as np

from nearmean.engine.kernels.arrays import Floats, squared_lengths
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.totals import Totals


def next_centres(source: Source, centres: Floats, totals: Totals) -> Floats:
    means = (
        totals.means
        if np.count_nonzero(totals.weights) == len(centres)
        else _refilled(source, centres, totals)
    )
    return admissible(source, means, centres)


def admissible(source: Source, means: Floats, fallback: Floats) -> Floats:
    """Centres as they are returned, so that labels are exact for those: rounded, and unit for the cosine."""
    if source.settings.cosine:
        lengths = np.sqrt(squared_lengths(means))
        means = means / np.where((lengths > 0) & (abs(lengths - 1) > 1e-15), lengths, 1)[:, None]
        means[lengths == 0] = fallback[lengths == 0]
    return means if source.dtype is np.float64 else means.astype(source.dtype).astype(np.float64)


def _refilled(source: Source, centres: Floats, totals: Totals) -> Floats:
    """Each empty cluster takes one of the farthest rows out of its cluster, as in scikit-learn."""
    empty = np.flatnonzero(totals.weights == 0)
    farthest = source.farthest(centres, totals.cutoff, len(empty))
    means, mass = totals.means.copy(), np.broadcast_to(totals.mass, centres.shape).copy()
    for j, row, weight, home in zip(empty, farthest.rows, farthest.weights, farthest.labels, strict=False):
        there = ~np.isnan(row)
        means[j] = np.where(there, row, means[home])
        left = mass[home] - weight * there
        step = np.divide(weight, left, out=np.zeros_like(left), where=left > 1e-9 * weight)
        means[home] += (means[home] - means[j]) * step
        mass[home] = left
    return means
