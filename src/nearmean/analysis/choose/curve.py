"""The error as a function of k, and the elbows in it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from nearmean.analysis.choose.dips import Structure, dips, structure
from nearmean.analysis.prepare.space import Space
from nearmean.fit import Fit, Settings
from nearmean.fit.plan import search_effort

LOOK_AHEAD = 2
"""Fits past the largest k asked for, since an elbow shows only against what follows it."""
SMALLEST_DROP = 1e-3
SHARP_ELBOW = 2.5
ROUGH_SEARCH = 0.08


@dataclass(frozen=True)
class Curve:
    space: Space
    settings: Settings
    watch: Callable[[int, int], None]
    rough: bool
    """Search only a little at each k, and in full only where it matters."""
    fits: dict[int, Fit] = field(default_factory=dict)
    searched: set[int] = field(default_factory=set)

    def fit(self, k: int) -> Fit:
        if k not in self.fits:
            settings = replace(self.settings, k=k)
            if self.rough:
                settings = replace(settings, refine=search_effort(settings) * ROUGH_SEARCH, history="none")
            self.fits[k] = self.space.fit(settings)
        return self.fits[k]

    def polish(self, k: int) -> bool:
        """Search this k in full. Returns whether that was still to do."""
        if not self.rough or k in self.searched:
            return False
        self.searched.add(k)
        self.fits[k] = self.space.fit(replace(self.settings, k=k))
        return True

    def polished(self, k: int) -> Fit:
        """The fit that the settings ask for, which serves as the answer where the curve has all rows."""
        self.polish(k)
        return self.fit(k)

    def sharpest_first(self, ks: Sequence[int]) -> list[int]:
        """A poor fit makes a false elbow just after it, so the fit before the sharpest is polished."""
        while True:
            ranked = sorted((k for k in ks if k > 1), key=self.elbow, reverse=True)
            if not ranked or not self.polish(ranked[0] - 1):
                return ranked

    def extended(self) -> "Curve":
        """A copy to fit more values of k on, which leaves this one's elbows as they are."""
        return replace(self, fits=dict(self.fits), searched=set(self.searched))

    def around(self, ks: Sequence[int]) -> list[int]:
        """Those of `ks` that the rows allow, and their neighbours."""
        most = min(
            self.space.count_distinct(max(ks) + LOOK_AHEAD),
            math.ceil((len(self.space) - len(self.space.undirected)) * (1 - self.settings.trim)),
        )
        return sorted(
            {j for k in ks if k <= most for j in range(k - 1, k + LOOK_AHEAD + 1) if 1 <= j <= most}
        )

    def fit_around(self, ks: Sequence[int]) -> list[int]:
        """Fit the values `around` these, and return those of `ks` among them."""
        wanted = self.around(ks)
        for done, k in enumerate(wanted):
            self.watch(done, len(wanted))
            self.fit(k)
        return sorted({*ks} & {*wanted})

    def total(self, k: int) -> float:
        return self.space.total_squares(np.flatnonzero(self.fit(k).labels >= 0))

    def is_exact(self, k: int) -> bool:
        """Whether the rows are only k values, over and over."""
        return 2 * k <= len(self.space) and self.space.count_distinct(k + 1) == k

    def fall(self, k: int) -> float:
        """The share of the error that cluster k removes."""
        before = self.fits[k - 1].sse
        return 1 - self.fits[k].sse / before if before else 0.0

    def later(self, k: int) -> list[int]:
        """The larger values that have a fall, short of those where clusters are single rows."""
        return [j for j in self.fits if k < j <= max(k + 1, len(self.space) / 2) and j - 1 in self.fits]

    def elbow(self, k: int) -> float:
        """The drop in log error at k, over the largest later drop."""
        if k == 1:
            return 0.0
        if self.is_exact(k):
            return math.inf
        later = [self._drop(j) for j in self.later(k)]
        return self._drop(k) / max(*later, SMALLEST_DROP) if later and 2 * k <= len(self.space) else 0.0

    def structure(self, k: int) -> Structure:
        return structure(dips(self.space, self.fit(k)), self.is_sharp(k))

    def is_sharp(self, k: int) -> bool:
        return SHARP_ELBOW <= self.elbow(k) < math.inf

    def _drop(self, k: int) -> float:
        return -math.log(max(1 - self.fall(k), 1e-12))
