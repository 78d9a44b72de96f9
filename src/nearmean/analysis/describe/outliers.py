"""Rows that are far from every cluster."""

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.prepare.space import Space
from nearmean.engine.kernels.arrays import Floats, Indices


def reaches(distances: Floats, labels: Indices, k: int) -> Floats:
    """How far from its centre a row of each cluster may lie and not be called far.

    A few rows say little of a cluster's width, so no reach is below that of all the rows together.
    """
    common = fence(distances[labels >= 0])
    return np.array([max(common, fence(distances[labels == label])) for label in range(k)])


def fence(distances: Floats) -> float:
    """The outer fence of Tukey 1977, "Exploratory Data Analysis", or twice the root mean square if that
    is more, as it is where many rows are equal."""
    if not len(distances):
        return 0.0
    lower, upper = np.percentile(distances, [25, 75])
    return float(max(upper + 3 * (upper - lower), 2 * np.sqrt(np.mean(distances**2))))


def far_rows(space: Space, centres: Floats, reach: Floats, nearest_distances: Floats) -> NDArray[np.bool_]:
    far = np.zeros(len(space), bool)
    suspects = np.flatnonzero(nearest_distances > reach.min())
    for rows, distances in space.take(suspects).distances(centres):
        far[suspects[rows]] = (distances > reach).all(axis=1)
    return far
