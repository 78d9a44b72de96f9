"""Rows that are far from every cluster."""

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.prepare.space import Space
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table.moments import quantiles, taken


def reaches(distances: Floats, labels: Indices, k: int, weights: Floats | None) -> Floats:
    """How far from its centre a row of each cluster may lie and not be called far.

    A few rows say little of a cluster's width, so no reach is below that of all the rows together.
    """
    common = fence(distances, labels >= 0, weights)
    return np.array([max(common, fence(distances, labels == label, weights)) for label in range(k)])


def fence(distances: Floats, rows: NDArray[np.bool_], weights: Floats | None) -> float:
    """The outer fence of Tukey 1977, "Exploratory Data Analysis", or twice the root mean square if that
    is more, as it is where many rows are equal."""
    distances, weights = distances[rows], taken(weights, rows)
    if not len(distances) or (weights is not None and not weights.any()):
        return 0.0
    [lower], [upper] = quantiles(distances[:, None], [0.25, 0.75], weights)
    return float(max(upper + 3 * (upper - lower), 2 * np.sqrt(np.average(distances**2, weights=weights))))


def stray_clusters(
    centres: Floats, sizes: Floats, labels: Indices, distances: Floats, weights: Floats | None
) -> list[int]:
    """The labels of clusters that are only one or two rows, far from all the others.

    Where all clusters are small, two rows are a group like the rest.
    """
    tiny = sizes <= min(2, max(1, sizes.mean() / 3))
    if not tiny.any() or sizes[tiny].sum() > len(labels) / 4 or tiny.all():
        return []
    limit = fence(distances, np.isin(labels, np.flatnonzero(~tiny)), weights)
    apart = {int(j): np.linalg.norm(centres[~tiny] - centres[j], axis=1).min() for j in np.flatnonzero(tiny)}
    return [label for label, distance in apart.items() if distance > limit]


def far_rows(space: Space, centres: Floats, reach: Floats, nearest_distances: Floats) -> NDArray[np.bool_]:
    """Gross outliers are among them."""
    far = np.zeros(len(space), bool) if space.aside is None else space.aside.copy()
    suspects = np.flatnonzero(nearest_distances > reach.min())
    for rows, distances in space.take(suspects).distances(centres):
        far[suspects[rows]] = (distances > reach).all(axis=1)
    return far
