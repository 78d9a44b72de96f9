"""Clusters that are updated as single rows move, and the exact cost of a move (Hartigan and Wong 1979)."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.jit.memory import OCTET, load, store
from nearmean.engine.jit.vector import fma, splat, total
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.rows import Rows, octet, weight_of


@record
class Clusters(NamedTuple):
    means: Floats
    """(k, d) padded with zeros to whole octets, as are the rows that move."""
    mass: Floats
    """(k,) the total weight of each cluster."""
    wcss: Floats
    """(k,) each cluster's sum of squares about its mean."""
    counts: Floats
    """(k,) its number of rows."""
    spherical: bool
    """The rows are unit vectors, and a centre is their mean scaled to unit length."""


@inline
def square_to_mean(clusters: Clusters, j: int, points: Floats, i: int) -> float:
    width = points.shape[1]
    squares = splat(points, 0.0, OCTET)
    for t in range(0, width, OCTET):
        difference = load(points, i * width + t, OCTET) - load(clusters.means, j * width + t, OCTET)
        squares = fma(difference, difference, squares)
    distance: float = total(squares)
    return distance


@inline
def mean_length(clusters: Clusters, mass: float, wcss: float) -> float:
    """On the sphere, the length of a cluster's mean; else 1. The mean over this is the centre."""
    return np.sqrt(max(1 - wcss / mass, 1e-12)) if clusters.spherical and mass > 0 else 1.0


@inline
def cluster_sse(clusters: Clusters, mass: float, wcss: float) -> float:
    """About the centre. Only on the sphere is that not `wcss`."""
    return 2 * wcss / (1 + mean_length(clusters, mass, wcss))


@inline
def joining_cost(clusters: Clusters, j: int, weight: float, square: float) -> float:
    """The change in SSE if a row joins cluster j, or with a negative weight leaves. `square` is to the
    mean."""
    mass, wcss = clusters.mass[j], clusters.wcss[j]
    change: float = weight * square * mass / (mass + weight)
    if clusters.spherical:
        return cluster_sse(clusters, mass + weight, wcss + change) - cluster_sse(clusters, mass, wcss)
    return change


@inline
def can_leave(clusters: Clusters, j: int, weight: float) -> bool:
    return bool(clusters.counts[j] > 1 and clusters.mass[j] > weight * (1 + 1e-12))


@inline
def count_point(clusters: Clusters, j: int, weight: float, square: float) -> float:
    """Add a row to all but the mean of cluster j. Returns the share of the way to the row that the mean must
    go."""
    if weight < 0 and not can_leave(clusters, j, -weight):
        clusters.counts[j] = clusters.mass[j] = clusters.wcss[j] = 0
        return 0.0
    share: float = weight / (clusters.mass[j] + weight)
    clusters.wcss[j] = max(clusters.wcss[j] + share * square * clusters.mass[j], 0.0)
    clusters.mass[j] += weight
    clusters.counts[j] += 1 if weight > 0 else -1
    return share


@inline
def add_point(clusters: Clusters, j: int, points: Floats, i: int, weight: float, square: float) -> None:
    """Add row i to cluster j, or with a negative weight take it out."""
    width, share = points.shape[1], count_point(clusters, j, weight, square)
    for t in range(0, width, OCTET):
        mean, point = load(clusters.means, j * width + t, OCTET), load(points, i * width + t, OCTET)
        store(clusters.means, j * width + t, point if share == 1 else fma(point - mean, share, mean))


@inline
def _to_centre(clusters: Clusters, j: int, square: float) -> float:
    """The squared distance to the centre, from that to the mean. They differ on the sphere."""
    length = mean_length(clusters, clusters.mass[j], clusters.wcss[j])
    return (square - (1 - length) ** 2) / length


@kernel
def move_each_row(
    rows: Rows, clusters: Clusters, hartigan: bool, point: Floats, labels: Labels, start: int, stop: int
) -> None:
    """One sweep of Hartigan's algorithm, or of MacQueen's. `point`, (1, d), is scratch."""
    for i in range(start, stop):
        home, weight = labels[i], weight_of(rows, i)
        if home < 0 or not weight or not can_leave(clusters, home, weight):
            continue
        for t in range(0, rows.d, OCTET):
            store(point, t, octet(rows, i, t))
        to_home = square_to_mean(clusters, home, point, 0)
        stay = (
            -joining_cost(clusters, home, -weight, to_home)
            if hartigan
            else _to_centre(clusters, home, to_home)
        )
        target, to_target, lowest = home, to_home, stay * (1 - 1e-12)
        for j in range(len(clusters.mass)):
            square = square_to_mean(clusters, j, point, 0)
            cost = joining_cost(clusters, j, weight, square) if hartigan else _to_centre(clusters, j, square)
            if cost < lowest and j != home and clusters.mass[j] > 0:
                target, to_target, lowest = j, square, cost
        if target != home:
            add_point(clusters, home, point, 0, -weight, to_home)
            add_point(clusters, target, point, 0, weight, to_target)
            labels[i] = target
