"""Try several sets of centres on queries that trained none of them, and keep the one that scans least."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nearmean.engine.kernels.arrays import Floats, squared_lengths
from nearmean.engine.search.index.cost import search_cost
from nearmean.engine.search.index.neighbours import exact_neighbours, hubs_among, rough_neighbours
from nearmean.engine.search.index.points import Points
from nearmean.engine.search.index.training import trained

_QUERIES = 1200
"""Half of them judge the centres, and half find the hubs."""
_LEAST_POINTS = 200
"""Fewer cannot tell one set of centres from another."""


def best_centres(
    means: Floats, points: Points, admissible: Callable[[Floats, Floats], Floats], threads: int
) -> Floats:
    """(k, d) the means, the means on a sphere, or what training makes of the better of those two."""
    if len(points) < _LEAST_POINTS or len(means) == 1:
        return means
    held_out = min(_QUERIES, len(points) // 5)
    queries, points = points.cells[:held_out], points[held_out:]
    neighbours = exact_neighbours(queries, points.cells, threads)
    hubs = hubs_among(neighbours[1::2])
    cost = partial(
        search_cost, points=points, queries=queries[::2], neighbours=neighbours[::2], threads=threads
    )

    tried = [means, admissible(_on_sphere(means, queries.mean(axis=0, dtype=np.float64)), means)]
    costs = [cost(centres) for centres in tried]
    start = tried[np.argmin(costs)]
    tried.append(
        trained(start, points, rough_neighbours(points.cells, start, hubs, threads), admissible, threads)
    )
    costs.append(cost(tried[-1]))
    return tried[np.argmin(costs)]


def _on_sphere(means: Floats, middle: Floats) -> Floats:
    """All at one distance from the middle of the data.

    A diffuse cluster's mean lies near the middle, where most queries would probe it.
    """
    lengths = np.sqrt(squared_lengths(means - middle))
    placed: Floats = middle + (means - middle) * (np.median(lengths) / np.where(lengths, lengths, 1))[:, None]
    return placed
