"""How many rows a search of an inverted file scans to find the true neighbours."""

import numpy as np

from nearmean.engine.assign.distances import centre_panels, measure_all
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.rows import rows_of
from nearmean.engine.kernels.threads import run_all
from nearmean.engine.search.index.points import Points, nearest

_RECALLS = 0.8, 0.9, 0.95
_COUNTED_POINTS = 2**14
"""So many points give the lists' sizes. The cost is a sum over many lists, so their errors cancel."""
_RANKED_DISTANCES = 2**17


def search_cost(centres: Floats, points: Points, queries: Floats, neighbours: Labels, threads: int) -> float:
    """The share of the points scanned, as a geometric mean over some usual recalls.

    `neighbours` (queries, m) has each query's nearest points. All queries probe as many lists.
    """
    k, counted, panels = len(centres), points[:_COUNTED_POINTS], centre_panels(centres)
    sizes = np.bincount(nearest(counted.cells, centres, 1, threads)[0][:, 0], counted.copies, k)
    wanted, places = np.unique(neighbours.ravel(), return_inverse=True)
    lists = nearest(points.cells[wanted], centres, 1, threads)[0][places].reshape(neighbours.shape)

    def by_probe(first: int) -> Floats:
        """(2, k) the neighbours found and the points scanned at each probe, by some of the queries."""
        some = queries[first : first + step]
        distances, ranks = np.empty((len(some), k)), np.empty((len(some), k), np.intp)
        measure_all(rows_of(some), centres, panels, 1, distances)
        order = np.argsort(distances, axis=1, kind="stable")
        np.put_along_axis(ranks, order, np.arange(k), axis=1)
        found_at = np.take_along_axis(ranks, lists[first : first + step], axis=1)
        return np.array([np.bincount(found_at.ravel(), minlength=k), sizes[order].sum(axis=0)])

    step = max(_RANKED_DISTANCES // k, 16)
    found, scanned = np.sum(run_all(by_probe, range(0, len(queries), step), threads), axis=0).cumsum(axis=1)
    shares = np.interp(_RECALLS, found / found[-1], scanned / scanned[-1])
    return float(shares.prod() ** (1 / len(shares)))
