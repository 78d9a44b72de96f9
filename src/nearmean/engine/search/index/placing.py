"""Try several sets of centres on queries that trained none of them, and keep the one that scans least."""

from collections.abc import Callable, Iterable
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
_HUB_SHARE = 0.2
"""Where hubs are this share of the neighbours, the gain lies in placing them, which a small sample shows.
Elsewhere it lies in the lists' borders, which take many rows to learn."""


def best_centres(
    means: Floats, samples: Iterable[Points], admissible: Callable[[Floats, Floats], Floats], threads: int
) -> Floats:
    """(k, d) the means, the means on a sphere, or what training makes of the better of those two.

    `samples` grow in size, and the next is drawn only if it is needed.
    """
    for sample in samples:
        if len(sample) < _LEAST_POINTS or len(means) == 1:
            return means
        held_out = min(_QUERIES, len(sample) // 5)
        queries, points = sample.cells[:held_out], sample[held_out:]
        neighbours = exact_neighbours(queries, points.cells, threads)
        hubs = hubs_among(neighbours[1::2])
        if np.isin(neighbours[::2], hubs).mean() > _HUB_SHARE:
            break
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
