"""The rows of two clusters on the line that best tells the clusters apart.

Each row is left out of the line that it is placed on: with few rows and many columns it would tilt the line
its way, and any cloud would split in two.
"""

import numpy as np

from nearmean.engine.kernels.arrays import Floats

Placed = tuple[Floats, Floats]
"""The (n,) places of a cluster's rows on the line, and their (n,) weights."""
RIDGE = 0.25
MOST_COLUMNS = 64
"""Past this, a covariance costs more than the fits."""
COMPLETE_SHARE = 0.8
"""A covariance needs rows without blanks, and they must stand for their cluster."""


def positions(first: Floats, second: Floats, *weights: Floats) -> tuple[Placed, Placed]:
    """For each cluster's (n, d) rows, with the first cluster's mean at 0 and the second's at 1."""
    complete = [~np.isnan(rows).any(axis=1) for rows in (first, second)]
    if first.shape[1] <= MOST_COLUMNS and min(rows.mean() for rows in complete) >= COMPLETE_SHARE:
        first, second = first[complete[0]], second[complete[1]]
        weights, away = (weights[0][complete[0]], weights[1][complete[1]]), _along_discriminant
    else:
        away = _along_means
    with np.errstate(divide="ignore", invalid="ignore"):
        return (away(first, second), weights[0]), (1 - away(second, first), weights[1])


def _along_discriminant(own: Floats, other: Floats) -> Floats:
    """Fisher 1936, "The use of multiple measurements in taxonomic problems". Where columns are correlated,
    groups overlap on the line between their means though a gap parts them."""
    residuals = own - own.mean(axis=0)
    pooled = np.vstack([residuals, other - other.mean(axis=0)])
    scatter = pooled.T @ pooled
    if not (size := np.trace(scatter)):
        return np.zeros(len(own))
    # The ridge turns the line towards that between the means as rows get few for their columns.
    inverse = np.linalg.inv(scatter + RIDGE * size / len(pooled) * np.eye(len(scatter)))
    lines = other.mean(axis=0) - own.mean(axis=0) + residuals / (len(own) - 1)
    # Sherman and Morrison's formula takes each row out of the inverse.
    grown, turned = len(own) / (len(own) - 1), residuals @ inverse
    pull = grown * _dots(turned, lines) / (1 - grown * _dots(turned, residuals))
    weights = lines @ inverse + turned * pull[:, None]
    return grown * _dots(residuals, weights) / _dots(lines, weights)


def _along_means(own: Floats, other: Floats) -> Floats:
    origin = (np.nansum(own, axis=0) - own) / ((~np.isnan(own)).sum(axis=0) - 1)
    line = np.nansum(other, axis=0) / (~np.isnan(other)).sum(axis=0) - origin
    return np.asarray(np.nansum((own - origin) * line, axis=1) / np.nansum(line**2, axis=1))


def _dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", first, second))
