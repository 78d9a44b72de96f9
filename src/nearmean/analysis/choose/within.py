"""Learn the covariance within clusters together with the clusters.

Z-scores divide by a column's whole spread, which includes the distance between groups, and leave in what all
columns share, such as body size. Friedman and Rubin 1967, "On some invariant criteria for grouping data",
minimise the determinant of the pooled scatter instead. Here that is done by turns: measure the covariance
around the present clusters, then give each row the nearest mean by it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearmean.analysis.choose.widening import ward_costs
from nearmean.analysis.prepare.space import Space
from nearmean.analysis.prepare.whitening import Whitening
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Settings

MOST_TURNS = 30
LEAST_SHRINKAGE, MOST_SHRINKAGE = 0.01, 0.5
LEAST_VARIANCE = 1e-4
MERGED_FROM = 10
"""Solutions are merged down from this k, since parallel groups often show only when they are cut finely."""


@dataclass(frozen=True)
class Solution:
    labels: Indices
    means: Floats
    sizes: Floats
    covariance: Floats

    @property
    def log_volume(self) -> float:
        return float(np.linalg.slogdet(self.covariance)[1])

    @property
    def whitening(self) -> Whitening:
        return Whitening.of(self.covariance, self.means)


@dataclass(frozen=True)
class Learner:
    points: Floats
    """(n, d) z-scores with no blanks, and with their ties spread."""
    weights: Floats
    tie_shares: Floats
    """(d,) see `ties.tie_shares`."""
    seed: int

    def whitenings(self, starts: dict[int, Floats]) -> Iterator[tuple[int, Whitening]]:
        """One or two for each k: from its (k, d) start, and from a fit without the shared trends."""
        sphered = self.points @ self._solution(np.zeros(len(self.points), int)).whitening.matrix
        finer = None
        for k in sorted(
            {*starts, *range(min(starts), min(MERGED_FROM, len(self.points) // 3) + 1)}, reverse=True
        ):
            tried = [self._cut(sphered, k)]
            if k <= min(MERGED_FROM, self._least_normal.shape[1]):
                tried.append(self._cut(self._least_normal[:, : max(k - 1, 1)], k))
            if finer and len(finer.means) == k + 1:
                tried.append(self._merged(finer))
            finer = min(map(self._settled, tried), key=lambda solution: solution.log_volume)
            if k in starts:
                near = self.settled(starts[k])
                yield k, near.whitening
                if not np.isclose(near.log_volume, finer.log_volume):
                    yield k, finer.whitening

    def settled(self, centres: Floats) -> Solution:
        return self._settled(Space(self.points).nearest(centres)[0])

    def _cut(self, points: Floats, k: int) -> Indices:
        space = Space(np.ascontiguousarray(points))
        return np.asarray(space.fit(Settings(space.count_distinct(k), refine=0, seed=self.seed)).labels)

    @cached_property
    def _least_normal(self) -> Floats:
        """(n, r) the rows on uncorrelated axes, lightest tails first, since groups side by side have light
        tails (Tyler, Critchley, Dümbgen and Oja 2009, "Invariant co-ordinate selection")."""
        axes, lengths, _ = np.linalg.svd(self.points - self.points.mean(axis=0), full_matrices=False)
        axes = axes[:, lengths > 1e-6 * lengths[0]]
        return np.asarray(axes @ np.linalg.eigh((axes.T * (axes**2).sum(axis=1)) @ axes)[1])

    @cached_property
    def _typical_variance(self) -> float:
        """The median over the principal axes. The mean would be mostly the trend that the columns share."""
        variances = np.linalg.eigvalsh(np.atleast_2d(np.cov(self.points.T, aweights=self.weights, ddof=0)))
        return float(np.median(variances[-max(1, len(self.points) - 1) :]))

    @cached_property
    def _scatter(self) -> Floats:
        return np.asarray((self.points.T * self.weights) @ self.points)

    def _solution(self, labels: Indices) -> Solution:
        """The covariance is shrunk towards a sphere, the more so the fewer rows there are for a column."""
        (rows, columns), total = self.points.shape, self.weights.sum()
        labels = (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
        members = np.zeros((labels.max() + 1, rows))
        members[labels, np.arange(rows)] = self.weights
        sizes = members.sum(axis=1)
        means = members @ self.points / sizes[:, None]
        pooled = (self._scatter - (means.T * sizes) @ means) / total
        shrinkage = min(max(columns / rows / 2, LEAST_SHRINKAGE), MOST_SHRINKAGE)
        # A column with few values has no spread in clusters that follow it, and would drown the others.
        ridge = shrinkage * self._typical_variance + LEAST_VARIANCE + self.tie_shares**2
        return Solution(labels, means, sizes, (1 - shrinkage) * pooled + np.diag(ridge))

    def _settled(self, labels: Indices) -> Solution:
        found = self._solution(labels)
        for _ in range(MOST_TURNS):
            directions = np.linalg.solve(found.covariance, found.means.T)
            nearest = (self.points @ directions - (found.means.T * directions).sum(axis=0) / 2).argmax(axis=1)
            if (nearest == found.labels).all() or not np.bincount(nearest, minlength=len(found.means)).all():
                break
            found = self._solution(nearest)
        return found

    def _merged(self, found: Solution) -> Indices:
        costs = ward_costs(found.means @ found.whitening.matrix, found.sizes)
        kept, gone = divmod(int(costs.argmin()), len(costs))
        return np.where(found.labels == gone, kept, found.labels)
