"""How far two partitions of the same rows agree. Label -1 is no cluster."""

import math

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table.moments import taken


def cross_table(
    first: Indices, second: Indices, weights: Floats | None = None, shape: tuple[int, int] | None = None
) -> Floats:
    """The rows that both put in a cluster, counted or weighed."""
    both = (first >= 0) & (second >= 0)
    height, width = shape or (int(first.max()) + 1, int(second.max()) + 1)
    pairs = first[both].astype(np.intp) * width + second[both]
    return np.bincount(pairs, taken(weights, both), height * width).reshape(height, width).astype(np.float64)


def adjusted_rand(counts: Floats) -> float:
    """Hubert and Arabie 1985, "Comparing partitions": 1 for the same partition, about 0 by chance."""
    together, first, second, pairs = (
        math.fsum((sizes * (sizes - 1)).flat)
        for sizes in (counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum(keepdims=True))
    )
    room = first * (pairs - second) + second * (pairs - first)
    return min(1.0, 2 * (together * (pairs - second) + second * (together - first)) / room) if room else 1.0


def best_pairs(gains: Floats) -> Indices:
    """For each column a row of its own, or -1, at the greatest sum (Kuhn 1955, "The Hungarian method")."""
    favourites = gains == gains.max(axis=0)
    if (favourites.sum(axis=0) == 1).all() and (favourites.sum(axis=1) <= 1).all():  # no two columns compete
        return np.asarray(favourites.argmax(axis=0))
    from scipy.optimize import linear_sum_assignment  # slow to import

    rows, columns = linear_sum_assignment(gains, maximize=True)
    paired = np.full(gains.shape[1], -1)
    paired[columns] = rows
    return paired


def jaccards(counts: Floats) -> Floats:
    """For each of the first partition's clusters, its largest intersection over union with another's."""
    unions = counts.sum(axis=1, keepdims=True) + counts.sum(axis=0) - counts
    return np.asarray((counts / np.maximum(unions, 1)).max(axis=1))


def changing_sides(old: Indices, new: Indices, counts: Floats) -> Indices:
    """The rows that leave their companions. A cluster that is only split or joined loses none."""
    old_of, new_of = counts.argmax(axis=0), counts.argmax(axis=1)
    split, joined = old_of[new] != old, new_of[old] != new
    if len(new_of) == len(old_of):
        moved = best_pairs(counts)[new] != old
    else:
        moved = split if len(old_of) > len(new_of) else joined
    return np.flatnonzero(moved & (old >= 0) & (new >= 0))
