"""The partitions that are compared: each is a scale and a k, with its support."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.choose.curve import Curve
from nearmean.analysis.choose.dips import Dip, dip, dips
from nearmean.analysis.choose.positions import positions
from nearmean.analysis.choose.scores import fewest_rows
from nearmean.analysis.choose.support import Support
from nearmean.analysis.choose.ties import copies, spread_ties, tie_shares
from nearmean.analysis.choose.within import Learner
from nearmean.analysis.prepare.space import Space
from nearmean.analysis.prepare.whitening import Whitening
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit

SMALL_SHARE = 0.02
COMPLETE_SHARE = 0.5
"""A covariance is learnt from the rows without blanks if they are this share, or else with means in them."""


@dataclass(frozen=True, eq=False)
class View:
    """The rows on one scale that needs no clusters, such as z-scores or logarithms."""

    curve: Curve
    is_logged: bool = False
    """Whether these are logarithms that were not asked for."""
    _dips: dict[frozenset[int], Dip] = field(default_factory=dict)

    @cached_property
    def spread(self) -> Floats:
        return spread_ties(self.curve.space.points)

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        """The rows that are evidence: a copy of a row is none."""
        return ~copies(self.curve.space.points) & (self.curve.space.own_weights > 0)

    def dip_between(self, first: Indices, second: Indices) -> Dip:
        """Remembered, since the same two clusters turn up in many candidates."""
        key, weights = frozenset(hash(rows.tobytes()) for rows in (first, second)), self.curve.space.repeats
        if key not in self._dips:
            self._dips[key] = dip(
                *positions(self.spread[first], self.spread[second], weights[first], weights[second])
            )
        return self._dips[key]

    def plain(self, ks: Sequence[int]) -> list["Candidate"]:
        return [Candidate(self, self.curve, k) for k in self.curve.fit_around(ks)]

    @cached_property
    def learnt_from(self) -> NDArray[np.bool_]:
        """Without the rows that trimming would take, which would swell any covariance."""
        space, rows = self.curve.space, self.counted
        if self.curve.settings.trim:
            rows = rows & (self.curve.fit(min(self.curve.fits, default=1)).labels >= 0)
        complete = rows & ~np.isnan(space.points).any(axis=1)
        return complete if complete.sum() >= COMPLETE_SHARE * rows.sum() else rows

    @cached_property
    def _learner(self) -> Learner:
        space, rows = self.curve.space, self.learnt_from
        points = np.where(np.isnan(self.spread[rows]), space.middle, self.spread[rows])
        return Learner(points, space.repeats[rows], tie_shares(space.points[rows]), self.curve.settings.seed)

    def whitening_from(self, centres: Floats) -> Whitening:
        """The one that the clusters around these (k, d) centres lead to."""
        return self._learner.settled(centres).whitening

    def whitened(self, ks: Sequence[int]) -> Iterator["Candidate"]:
        """For those of `ks` that the rows allow."""
        if not (ks := self.curve.fit_around(ks)):
            return
        space, settings = self.curve.space, self.curve.settings
        for k, whitening in self._learner.whitenings({k: self.curve.fit(k).centres for k in ks}):
            whitened = replace(space, points=whitening.apply(space.points))
            curve = Curve(whitened, settings)
            if len(whitening.means) == k:
                centres = whitening.means @ whitening.matrix
                curve.fits[k] = whitened.fit(replace(curve.quick(k), init=centres, n_init=1, refine=0))
            yield Candidate(self, curve, k, whitening)


@dataclass(frozen=True, eq=False)
class Candidate:
    view: View
    curve: Curve
    """The view's own, or that of its rows after the whitening."""
    k: int
    whitening: Whitening | None = None

    @property
    def fit(self) -> Fit:
        return self.curve.fit(self.k)

    @property
    def rescalings(self) -> int:
        """How many steps its scale adds to the usual one."""
        return self.view.is_logged + (self.whitening is not None)

    @property
    def has_tiny_cluster(self) -> bool:
        sizes = self.fit.sizes
        return bool(fewest_rows(self.fit) < 3 or sizes.min() < SMALL_SHARE * sizes.sum())

    @property
    def support(self) -> Support:
        """The elbow is the view's, since a whitening that was learnt for this k would make one here."""
        return replace(self._support_of_fit, elbow=self.view.curve.elbow(self.k))

    def polish(self) -> bool:
        """Search in full, here and at the k before, where a poor fit would make a false elbow. Returns
        whether there was anything to do."""
        before = self.fit
        is_new = [self.curve.polish(self.k), self.k > 1 and self.view.curve.polish(self.k - 1)]
        if self.fit is not before:
            vars(self).pop("_support_of_fit", None)
        return any(is_new)

    @cached_property
    def _support_of_fit(self) -> Support:
        # A gap that only a whitening shows is lost on rows with blanks.
        fit, counted = self.fit, self.view.learnt_from if self.whitening else self.view.counted
        rows = np.flatnonzero(counted & (fit.labels >= 0))
        points = self.view.spread[rows]
        measured = Space(self.whitening.apply(points) if self.whitening else points)
        distances = np.vstack([block for _, block in measured.distances(fit.centres)])
        found = dips(distances, fit.centres, lambda a, b: self.view.dip_between(rows[a], rows[b]))
        return Support(self.k, len(points), found, 0.0, float(fit.sizes.min() / fit.sizes.mean()))
