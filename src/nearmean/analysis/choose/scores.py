"""The usual scores of a partition, for comparing values of k."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nearmean.analysis.choose.silhouette import mean_width, silhouettes
from nearmean.analysis.choose.stability import bootstrap, light
from nearmean.analysis.prepare.space import Space, generator, sample_rows
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit, Settings
from nearmean.table.moments import Moments, taken

SCORED_ROWS = 2000
"""Silhouette, gap and stability use at most this many rows."""
GAP_REFERENCES, GAP_REFERENCES_OF_FEW, FEW_ROWS = 5, 20, 300
"""Uniform tables of few rows differ more from each other, and cost little."""


@dataclass(frozen=True)
class KScore:
    """A score is NaN where it is not defined, such as the silhouette of one cluster."""

    k: int
    sse: float
    explained: float
    silhouette: float
    calinski_harabasz: float
    davies_bouldin: float
    gap: float
    stability: float
    """The clusters' mean Jaccard index under resampling."""
    smallest: int
    gap_se: float


def score(space: Space, fit: Fit, settings: Settings) -> KScore:
    k, kept = len(fit.centres), np.flatnonzero(fit.labels >= 0)
    points, labels = space.filled(fit.centres, fit.labels)[kept], fit.labels[kept]
    repeats = taken(None if space.weights is None else space.repeats, kept)
    few, any_few = (sample_rows(rows, SCORED_ROWS, settings.seed) for rows in (len(kept), len(space)))
    gap_value, gap_se = gap(points[few], labels[few], k, settings, taken(repeats, few))
    held = bootstrap(space.take(any_few), fit.labels[any_few], light(settings, k, -1), SCORED_ROWS)
    return KScore(
        k=k,
        sse=fit.sse,
        explained=explained(fit.sse, space.total_squares(kept)),
        silhouette=mean_width(
            silhouettes(points[few], labels[few], weights=taken(repeats, few)), taken(repeats, few)
        ),
        calinski_harabasz=calinski_harabasz(points, labels, k, repeats),
        davies_bouldin=davies_bouldin(points, labels, k, repeats),
        gap=gap_value,
        stability=mean_width(held.clusters),
        smallest=fewest_rows(fit),
        gap_se=gap_se,
    )


def fewest_rows(fit: Fit) -> int:
    return int(np.bincount(fit.labels + 1, minlength=len(fit.centres) + 1)[1:].min())


def explained(sse: float, total: float) -> float:
    return max(0.0, 1 - sse / total) if total > 0 else 0.0


def calinski_harabasz(points: Floats, labels: Indices, k: int, weights: Floats | None = None) -> float:
    """Caliński and Harabasz 1974, "A dendrite method for cluster analysis"."""
    within = _within(points, labels, k, weights)
    between = float(Moments.of(points, weights).squares.sum()) - within
    rows = len(points) if weights is None else float(weights.sum())
    return between * (rows - k) / (within * (k - 1)) if k > 1 and within > 0 else np.nan


def davies_bouldin(points: Floats, labels: Indices, k: int, weights: Floats | None = None) -> float:
    """Davies and Bouldin 1979, "A cluster separation measure"."""
    means = Moments.by_cluster(points, labels, k, weights).means
    offsets = np.linalg.norm(points - means[labels], axis=1, keepdims=True)
    radii = Moments.by_cluster(offsets, labels, k, weights).means
    apart = centre_distances(means)
    apart[apart == 0] = np.inf
    return float(((radii + radii.T) / apart).max(axis=1).mean()) if k > 1 else np.nan


def gap(
    points: Floats, labels: Indices, k: int, settings: Settings, weights: Floats | None = None
) -> tuple[float, float]:
    """Tibshirani, Walther and Hastie 2001, "Estimating the number of clusters in a data set via the gap
    statistic", against uniform rows in the box of the principal components. With its standard error."""
    within = _within(points, labels, k, weights)
    if within == 0 or k >= len(points):
        return np.nan, np.nan
    references = GAP_REFERENCES_OF_FEW if len(points) <= FEW_ROWS else GAP_REFERENCES
    left, lengths, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    sides = np.ptp(left, axis=0) * lengths
    rng, untrimmed = generator(settings.seed), Settings(k, seed=settings.seed)
    uniform = (
        Space(rng.random((len(points), len(sides))) * sides, weights=weights) for _ in range(references)
    )
    errors = np.log([space.fit(light(untrimmed, k, draw)).sse for draw, space in enumerate(uniform)])
    return float(errors.mean() - np.log(within)), float(errors.std() * np.sqrt(1 + 1 / references))


def first_by_gap(scores: Sequence[KScore]) -> int | None:
    """That paper's rule: the least k whose gap is at least the next one's less its standard error."""
    meeting = (one.k for one, later in pairwise(scores) if one.gap >= later.gap - later.gap_se)
    return next(meeting, None)


def centre_distances(centres: Floats) -> Floats:
    """Over the columns in which both have a value."""
    return np.sqrt([np.nansum((centres - centre) ** 2, axis=1) for centre in centres])


def _within(points: Floats, labels: Indices, k: int, weights: Floats | None = None) -> float:
    return float(Moments.by_cluster(points, labels, k, weights).squares.sum())
