"""The error as a function of k, and the elbows in it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from nearmean import fit as engine
from nearmean.analysis.prepare.space import Space
from nearmean.fit import Fit, Settings

LOOK_AHEAD = 2
"""Fits past the largest k asked for, since an elbow shows only against what follows it."""
SMALLEST_DROP = 1e-3
ROUGH_SEARCH = 0.08


@dataclass(frozen=True)
class Curve:
    space: Space
    settings: Settings
    watch: Callable[[int, int], None] = lambda done, total: None
    fits: dict[int, Fit] = field(default_factory=dict)
    searched: set[int] = field(default_factory=set)

    def quick(self, k: int) -> Settings:
        """Each k gets a short search at first, and the full one only where it matters."""
        settings = replace(self.settings, k=k)
        return replace(settings, refine=engine.search_effort(settings) * ROUGH_SEARCH, history="none")

    def fit(self, k: int) -> Fit:
        if k not in self.fits:
            self.fits[k] = self.space.fit(self.quick(k))
        return self.fits[k]

    def polish(self, k: int) -> bool:
        """Search this k in full. Returns whether that was still to do."""
        if k in self.searched:
            return False
        self.searched.add(k)
        self.fits[k] = self.space.fit(replace(self.settings, k=k))
        return True

    def polished(self, k: int) -> Fit:
        """The fit that the settings ask for, which serves as the answer where the curve has all rows."""
        self.polish(k)
        return self.fit(k)

    def around(self, ks: Sequence[int]) -> list[int]:
        """Those of `ks` that the rows allow, and their neighbours."""
        most = min(
            self.space.count_distinct(max(ks, default=0) + LOOK_AHEAD),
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

    def is_exact(self, k: int) -> bool:
        """Whether the rows are only k values, over and over."""
        return 2 * k <= len(self.space) and k + 1 not in self.fits and self.space.count_distinct(k + 1) == k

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

    def _drop(self, k: int) -> float:
        return -math.log(max(1 - self.fall(k), 1e-12))
