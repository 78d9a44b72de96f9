"""Silhouette widths (Rousseeuw 1987, "Silhouettes: a graphical aid to the interpretation and validation
of cluster analysis")."""

import numpy as np

from nearmean.analysis.prepare.space import blocks, generator
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table.moments import Moments, taken


def silhouettes(
    points: Floats,
    labels: Indices,
    reference_size: int | None = None,
    seed: int = 0,
    weights: Floats | None = None,
) -> Floats:
    """A width for each row: NaN if trimmed or if there is one cluster, and 0 if alone in its cluster.

    With `reference_size`, mean distances are to about that many rows, drawn from every cluster. `weights`
    say how many times each row is repeated.
    """
    widths = np.full(len(points), np.nan)
    repeats = np.ones(len(points)) if weights is None else weights
    groups = _reference(np.where(repeats > 0, labels, -1), reference_size, seed)
    if len(groups) < 2:
        return widths
    reference = np.concatenate(list(groups.values()))
    sizes = np.array([len(rows) for rows in groups.values()])
    totals = np.array([repeats[rows].sum() for rows in groups.values()])
    place = np.full(len(points), -1)
    place[reference] = np.arange(len(reference))
    # Each cluster is measured from one of its own rows, so that the expanded square keeps its digits.
    for own, (label, chosen) in enumerate(groups.items()):
        members = np.flatnonzero(labels == label)
        origin = points[chosen[0]]
        others = points[reference] - origin
        others = np.column_stack([-2 * others, (others**2).sum(axis=1), np.ones(len(others))])
        for block in blocks(len(members), 8 * len(reference)):
            rows = members[block]
            sums = _summed_distances(
                points[rows] - origin, others, place[rows], sizes, taken(weights, reference)
            )
            companions = totals[own] - np.minimum(repeats[rows], 1) * (place[rows] >= 0)
            inside = sums[:, own] / np.where(companions > 0, companions, 1)
            outside = np.delete(sums / totals, own, axis=1).min(axis=1)
            larger = np.maximum(np.maximum(inside, outside), np.finfo(float).tiny)
            widths[rows] = (outside - inside) / larger * (companions > 0)
    return widths


def mean_width(widths: Floats, weights: Floats | None = None) -> float:
    return float(Moments.of(widths[:, None], weights).means[0])


def _summed_distances(
    rows: Floats, others: Floats, places: Indices, sizes: Indices, weights: Floats | None
) -> Floats:
    """From each row to the reference rows of each cluster. `places` finds a row among those, if it is one."""
    squares = np.column_stack([rows, np.ones(len(rows)), (rows**2).sum(axis=1)]) @ others.T
    squares[places >= 0, places[places >= 0]] = 0
    np.sqrt(np.abs(squares, out=squares), out=squares)
    if weights is not None:
        squares *= weights
    return np.add.reduceat(squares, np.cumsum(sizes) - sizes, axis=1)


def _reference(labels: Indices, size: int | None, seed: int) -> dict[int, Indices]:
    groups = {int(label): np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0])}
    if size is None:
        return dict(groups)
    rng, each = generator(seed), max(size // len(groups), 10)
    return {label: rng.choice(rows, min(each, len(rows)), replace=False) for label, rows in groups.items()}
