"""Clusters that follow single rows as they move, and the exact price of a move (Hartigan and Wong 1979)."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.compiling import inline, kernel, record
from nearmean.engine.kernels.memory import OCTET, load, store
from nearmean.engine.kernels.rows import Rows, octet, weight_of
from nearmean.engine.kernels.vector import fma, splat, total


@record
class Clusters(NamedTuple):
    means: Floats
    """Padded with zeros to whole octets, as are the rows that move."""
    mass: Floats
    within: Floats
    counts: Floats
    spherical: bool


@inline
def gap_to_mean(clusters: Clusters, j: int, points: Floats, i: int) -> float:
    width = points.shape[1]
    squares = splat(points, 0.0, OCTET)
    for t in range(0, width, OCTET):
        gap = load(points, i * width + t, OCTET) - load(clusters.means, j * width + t, OCTET)
        squares = fma(gap, gap, squares)
    distance: float = total(squares)
    return distance


@inline
def resultant(clusters: Clusters, mass: float, within: float) -> float:
    """The length of the mean of unit rows, by which it is divided to give their centre."""
    return np.sqrt(max(1 - within / mass, 1e-12)) if clusters.spherical and mass > 0 else 1.0


@inline
def cost_of(clusters: Clusters, mass: float, within: float) -> float:
    return 2 * within / (1 + resultant(clusters, mass, within))


@inline
def price(clusters: Clusters, j: int, weight: float, gap: float) -> float:
    """What it costs if a row at squared distance `gap` joins cluster j, or with a negative weight leaves."""
    mass, within = clusters.mass[j], clusters.within[j]
    change: float = weight * gap * mass / (mass + weight)
    if clusters.spherical:
        return cost_of(clusters, mass + weight, within + change) - cost_of(clusters, mass, within)
    return change


@inline
def can_leave(clusters: Clusters, j: int, weight: float) -> bool:
    return bool(clusters.counts[j] > 1 and clusters.mass[j] > weight * (1 + 1e-12))


@inline
def tally(clusters: Clusters, j: int, weight: float, gap: float) -> float:
    """Count a row into cluster j, or out. Gives the share of the way to the row that the mean must go."""
    if weight < 0 and not can_leave(clusters, j, -weight):
        clusters.counts[j] = clusters.mass[j] = clusters.within[j] = 0
        return 0.0
    share: float = weight / (clusters.mass[j] + weight)
    clusters.within[j] = max(clusters.within[j] + share * gap * clusters.mass[j], 0.0)
    clusters.mass[j] += weight
    clusters.counts[j] += 1 if weight > 0 else -1
    return share


@inline
def shift(clusters: Clusters, j: int, points: Floats, i: int, weight: float, gap: float) -> None:
    """Add row i to cluster j, or with a negative weight take it out."""
    width, share = points.shape[1], tally(clusters, j, weight, gap)
    for t in range(0, width, OCTET):
        mean, point = load(clusters.means, j * width + t, OCTET), load(points, i * width + t, OCTET)
        store(clusters.means, j * width + t, point if share == 1 else fma(point - mean, share, mean))


@inline
def _to_centre(clusters: Clusters, j: int, gap: float) -> float:
    """The squared distance to the centre, from that to the mean. They differ on the sphere."""
    length = resultant(clusters, clusters.mass[j], clusters.within[j])
    return (gap - (1 - length) ** 2) / length


@kernel
def move_each_row(
    rows: Rows, clusters: Clusters, hartigan: bool, point: Floats, labels: Labels, start: int, stop: int
) -> None:
    for i in range(start, stop):
        home, weight = labels[i], weight_of(rows, i)
        if home < 0 or not weight or not can_leave(clusters, home, weight):
            continue
        for t in range(0, rows.d, OCTET):
            store(point, t, octet(rows, i, t))
        home_gap = gap_to_mean(clusters, home, point, 0)
        stay = -price(clusters, home, -weight, home_gap) if hartigan else _to_centre(clusters, home, home_gap)
        target, target_gap, lowest = home, home_gap, stay * (1 - 1e-12)
        for j in range(len(clusters.mass)):
            gap = gap_to_mean(clusters, j, point, 0)
            cost = price(clusters, j, weight, gap) if hartigan else _to_centre(clusters, j, gap)
            if cost < lowest and j != home and clusters.mass[j] > 0:
                target, target_gap, lowest = j, gap, cost
        if target != home:
            shift(clusters, home, point, 0, -weight, home_gap)
            shift(clusters, target, point, 0, weight, target_gap)
            labels[i] = target
