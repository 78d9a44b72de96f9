"""How well each row sits in its cluster. Each measure is computed when first read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearmean.analysis.choose.silhouette import mean_width, silhouettes
from nearmean.analysis.choose.stability import Stability, bootstrap
from nearmean.analysis.prepare.space import Space
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Settings
from nearmean.table.moments import Moments

EXACT_ROWS = 20_000
REFERENCE_ROWS, FEWEST_REFERENCE_ROWS = 2000, 400
RESAMPLED_ROWS = 3000
"""A larger table is resampled from so many, which errs on the side of instability."""
MOST_PAIRS = 400_000_000
"""The silhouettes' reference shrinks to keep to so many distances."""


@dataclass(frozen=True)
class Diagnostics:
    space: Space
    centres: Floats
    labels: Indices
    settings: Settings

    @property
    def sample(self) -> int | None:
        """The size of the reference sample that silhouettes use on a large table."""
        if len(self.space) <= EXACT_ROWS:
            return None
        return min(REFERENCE_ROWS, max(FEWEST_REFERENCE_ROWS, round(MOST_PAIRS // len(self.space), -2)))

    @cached_property
    def silhouette(self) -> Floats:
        points = self.space.filled(self.centres, self.labels)
        repeats = None if self.space.weights is None else self.space.repeats
        return silhouettes(points, self.labels, self.sample, self.settings.seed, repeats)

    @property
    def mean_silhouette(self) -> float:
        return mean_width(self.silhouette, self.space.weights)

    @property
    def cluster_silhouettes(self) -> Floats:
        return Moments.by_cluster(
            self.silhouette[:, None], self.labels, len(self.centres), self.space.weights
        ).means[:, 0]

    @cached_property
    def second(self) -> Indices:
        """The number of the cluster with the second-nearest centre; 0 if trimmed or there is no other."""
        second = np.zeros(len(self.space), np.int32)
        if len(self.centres) > 1:
            for rows, distances in self.space.distances(self.centres):
                distances[np.arange(len(distances)), self.labels[rows]] = np.inf
                second[rows] = distances.argmin(axis=1) + 1
        return np.where(self.labels >= 0, second, 0)

    @property
    def resampled_rows(self) -> int | None:
        """How many rows the bootstrap draws from, if not all."""
        return RESAMPLED_ROWS if len(self.space) > RESAMPLED_ROWS else None

    @cached_property
    def _resampled(self) -> Stability:
        return bootstrap(self.space.narrowed(), self.labels, self.settings, RESAMPLED_ROWS)

    @property
    def stability(self) -> Floats:
        """For each row. See `Stability`."""
        return self._resampled.rows

    @property
    def jaccards(self) -> Floats:
        """For each cluster."""
        return self._resampled.clusters
