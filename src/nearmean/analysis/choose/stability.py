"""How well clusters and rows hold when the rows are drawn again (Hennig 2007, "Cluster-wise assessment of
cluster stability")."""

from dataclasses import dataclass, replace

import numpy as np

from nearmean.analysis.evidence.agreement import cross_table, jaccards
from nearmean.analysis.prepare.space import Space, generator, sample_rows
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Settings

RESAMPLES = 20
LIGHT_SEARCH = 0.05
"""The share of the usual search budget for the many fits behind a score."""


@dataclass(frozen=True)
class Stability:
    clusters: Floats
    """(k,) the mean Jaccard index with the most similar new cluster, over the rows that were drawn."""
    rows: Floats
    """(n,) the share of the fits in which the row stays with its cluster; NaN if it has none."""


def bootstrap(space: Space, labels: Indices, settings: Settings, most_rows: int) -> Stability:
    """Fit bootstrap samples of up to `most_rows` rows afresh, and assign all rows each time."""
    rng = generator(settings.seed)
    counted = np.flatnonzero(space.repeats)
    pool = counted[sample_rows(len(counted), most_rows, settings.seed)]
    kept = labels >= 0
    # A small cluster that the pool missed could not be judged.
    pool = np.union1d(pool, counted[np.unique(labels[counted], return_index=True)[1]])
    stays, (overlaps, appearances) = np.zeros(len(space)), np.zeros((2, settings.k))
    for draw in range(RESAMPLES):
        rows, repeats = np.unique(rng.choice(pool, len(pool)), return_counts=True)
        drawn = replace(space.take(rows), weights=repeats * space.repeats[rows])
        k = min(drawn.count_distinct(settings.k), max(1, int(len(rows) * (1 - settings.trim))))
        centres = drawn.fit(light(settings, k, draw)).centres
        found, _ = space.nearest(centres)
        # A row stays if its old and its new cluster are each other's largest overlap.
        counts = cross_table(labels, found, space.weights)
        stays += (counts.argmax(axis=0)[found] == labels) & (counts.argmax(axis=1)[labels] == found)
        shared = cross_table(labels[rows], found[rows], space.repeats[rows], (settings.k, k))
        overlaps += jaccards(shared)
        appearances += shared.any(axis=1)
    with np.errstate(invalid="ignore"):
        return Stability(overlaps / appearances, np.where(kept, stays / RESAMPLES, np.nan))


def light(settings: Settings, k: int, draw: int) -> Settings:
    """A quick fit of the same objective."""
    quick = Settings(k, refine=LIGHT_SEARCH, trim=settings.trim, n_jobs=settings.n_jobs)
    return replace(quick, seed=settings.seed + 1 + draw)
