"""Sweeps in random batches, after each of which the means move (e-means: Bessa et al. 2026).

A mean is a moving average over the batches, whose step falls to 0. With many rows to a cluster, one such
sweep does the work of many whole ones.
"""

import math
from itertools import pairwise

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.moves import Clusters
from nearmean.engine.search.split_merge.coded import group
from nearmean.engine.search.split_merge.members import Members, members_of
from nearmean.engine.search.split_merge.neighbours import (
    code_clusters,
    find_neighbours,
    propose,
    propose_among_all,
)
from nearmean.engine.search.split_merge.tiered import TIERS, TieredPoints

_CLUSTER_ROWS, _LEAST_ROWS = 32, 1024
"""A batch has so many for each cluster, and at least so many in all."""
_PACED_ROWS = 16
"""A cluster with fewer in a batch takes shorter steps, or it would forget the few far rows that it is for."""
_LEAST_BATCHES, _MOST_BATCHES = 4, 32
_FIRST_STEP = 2.0
"""Over the root of the number of batches."""


def batches_for(n: int, k: int) -> int:
    """0 where there would be too few to pay."""
    batches = n // max(_CLUSTER_ROWS * k, _LEAST_ROWS)
    return min(batches, _MOST_BATCHES) if batches >= _LEAST_BATCHES else 0


def sweep_in_batches(
    tiered: TieredPoints, weights: Floats, labels: Labels, clusters: Clusters, sweeps: int, neighbours: int
) -> Labels:
    """From the `labels` and `clusters` of the first so many points, to labels for all."""
    k, known, codes, threads = len(clusters.mass), len(labels), tiered.points.codes, tiered.threads
    batches, labels, factor = (
        batches_for(tiered.n, k),
        np.pad(labels, (0, tiered.n - known)),
        tiered.n / known,
    )
    means, mass, wcss, counts, spherical = clusters
    clusters = Clusters(means := means.copy(), mass * factor, wcss * factor, counts * factor, spherical)
    recent_mass = clusters.mass / batches
    paces = np.minimum(clusters.counts / (batches * _PACED_ROWS), 1)
    edges = np.union1d(tiered.edges[np.arange(batches + 1) * TIERS // batches], [known])
    spans = list(pairwise(edges.tolist()))[::-1]  # the points that have no label yet come first
    steps = np.linspace(_FIRST_STEP / math.sqrt(batches), 0, sweeps * len(spans), endpoint=False)
    for sweep, sweep_steps in enumerate(steps.reshape(sweeps, -1)):
        candidates = None
        for (start, stop), step in zip(spans, sweep_steps, strict=True):
            coded = code_clusters(tiered.frame, clusters)
            if k <= neighbours or (start >= known and not sweep):
                propose_among_all(codes, weights, coded, start, stop, threads, labels)
            else:
                candidates = (
                    find_neighbours(tiered.frame, clusters, neighbours, threads)
                    if candidates is None
                    else candidates
                )
                propose(codes, weights, coded, _members(labels, start, stop, k), candidates, threads, labels)
            batch = group(
                tiered.points, weights, labels, _members(labels, start, stop, k), spherical, threads
            ).clusters
            recent_mass += step * paces * (batch.mass - recent_mass)
            shares = step * paces * batch.mass / np.maximum(recent_mass, 1e-300)
            means += (batch.means - means) * shares.astype(np.float32)[:, None]
    return labels


def _members(labels: Labels, start: int, stop: int, k: int) -> Members:
    members = members_of(labels[start:stop], k)
    return members._replace(order=members.order + np.int32(start))
