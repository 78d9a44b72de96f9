"""Each point's nearest points: exactly for a few, and roughly for all."""

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.threads import run_all
from nearmean.engine.search.index.points import nearest

_NEIGHBOURS, _ROUGH_NEIGHBOURS = 10, 6
"""A rough search finds the nearest few well, and false neighbours would mislead the training."""
_PROBES, _FOUND_IN_A_LIST = 6, 4
_HUBS = 500
_LONGEST_LIST = 2048
_SEARCHED_CELLS = 2**20


def exact_neighbours(queries: Floats, points: Floats, threads: int) -> Labels:
    """(queries, 10) the nearest points. They are searched in parts, which bounds the memory."""
    found: Labels = np.empty((len(queries), 0), np.int32)
    squares: Floats = np.empty((len(queries), 0))
    for first in range(0, len(points), step := 1 + _SEARCHED_CELLS // points.shape[1]):
        more, more_squares = nearest(queries, points[first : first + step], _NEIGHBOURS, threads)
        found, squares = _closest(
            np.hstack([found, first + more]), np.hstack([squares, more_squares]), _NEIGHBOURS
        )
    return found


def hubs_among(neighbours: Labels) -> Indices:
    """The points that are most often a neighbour, given those of some queries.

    In many columns a few points are near to nearly all (Radovanović et al. 2010). In GPT-2's table of tokens,
    100 rows are over half of all neighbours.
    """
    points, counts = np.unique(neighbours, return_counts=True)
    return points[np.argsort(-counts, kind="stable")[:_HUBS]]


def rough_neighbours(points: Floats, centres: Floats, hubs: Indices, threads: int) -> Labels:
    """(n, 6) each point itself and its nearest, among the hubs and in the few nearest centres' lists."""
    n, k = len(points), len(centres)
    probed = nearest(points, centres, _PROBES, threads)[0]
    lists = probed[:, 0].copy()
    lists[hubs] = k
    members_of, probes_of = _places_of_each(lists, k), _places_of_each(probed.ravel(), k)
    shape = probed.size, _FOUND_IN_A_LIST
    found, squares = np.zeros(shape, np.int32), np.full(shape, np.inf)

    def search_list(j: int) -> None:
        members = members_of[j][:_LONGEST_LIST]
        for first in range(0, len(probes_of[j]) if len(members) else 0, step):
            probes = probes_of[j][first : first + step]
            near, near_squares = nearest(points[probes // probed.shape[1]], points[members], shape[1], 1)
            found[probes, : near.shape[1]], squares[probes, : near.shape[1]] = members[near], near_squares

    def merge_with_hubs(first: int) -> Labels:
        span = slice(first, first + step)
        near, near_squares = nearest(points[span], hub_cells, _ROUGH_NEIGHBOURS, 1)
        all_found = np.hstack([found.reshape(n, -1)[span], hubs[near].astype(np.int32)])
        all_squares = np.hstack([squares.reshape(n, -1)[span], near_squares])
        return _closest(all_found, all_squares, _ROUGH_NEIGHBOURS)[0]

    step, hub_cells = 1 + _SEARCHED_CELLS // (points.shape[1] + 64), points[hubs].astype(np.float64)
    run_all(search_list, range(k), threads)
    return np.concatenate(run_all(merge_with_hubs, range(0, n, step), threads))


def _places_of_each(labels: Labels, k: int) -> list[Indices]:
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(1, k + 1)))


def _closest(found: Labels, squares: Floats, count: int) -> tuple[Labels, Floats]:
    kept = np.argsort(squares, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(found, kept, axis=1), np.take_along_axis(squares, kept, axis=1)
