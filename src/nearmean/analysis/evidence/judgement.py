"""The rules by which a result is judged. Every such word in a report comes from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nearmean.analysis.evidence.effects import most_important_first
from nearmean.analysis.evidence.sensitivity import Variation
from nearmean.engine.kernels.arrays import Floats

Firmness = Literal["firm", "fragile", "failed"]

STABLE_JACCARD, UNRELIABLE_JACCARD = 0.75, 0.6
"""A cluster is stable from the first, and not to be trusted below the second, as is usual after Hennig."""
HOLDING_ARI = 0.8
"""A check holds where the partition agrees with the reported one this well."""
MISSES_OF_A_FAILURE = 3
"""A firm result may miss one check, if it passes more. A failed one misses so many, and most."""
SPARE_VARIABLES = 4
"""With fewer variables, dropping one asks another question, and is no check."""
FAINT_SILHOUETTE = 0.25
"""Up to this mean, the clusters are barely separated."""
REDUNDANT_R, NO_VARIANCE = 0.9, 1e-4
"""The correlation of a redundant pair, and the eigenvalue below which a column is a sum of others."""
DOMINANT_SHARE, MANY_VARIABLES = 0.5, 8
EVEN_LEAD = 1.25
"""Times the mean share."""
FAR_CENTRE = 1.0
"""Standard deviations. The small offsets of a middling cluster are led by one column only by chance."""


@dataclass(frozen=True)
class Judgement:
    """Figures are compared as they are printed, to two decimals."""

    jaccards: Floats
    """(k,) each cluster's mean Jaccard index under resampling."""
    checks: list[Variation]
    """See `counted_checks`."""
    is_in_doubt: bool = False
    """A fault in the data comes back in every refit, so that no check would show it."""

    def clusters_below(self, jaccard: float) -> list[int]:
        """Their numbers."""
        return [number for number, own in enumerate(self.jaccards, 1) if not round(own, 2) >= jaccard]

    @property
    def unreliable(self) -> list[int]:
        return self.clusters_below(UNRELIABLE_JACCARD)

    @property
    def unstable(self) -> list[int]:
        """Those between the two marks."""
        return [number for number in self.clusters_below(STABLE_JACCARD) if number not in self.unreliable]

    @property
    def misses(self) -> list[Variation]:
        """The checks that do not hold, the worst first."""
        return sorted((each for each in self.checks if not holds(each)), key=lambda each: each.ari)

    @property
    def held(self) -> int:
        return len(self.checks) - len(self.misses)

    @property
    def fails_resampling(self) -> bool:
        return 2 * len(self.unreliable) >= len(self.jaccards)

    @property
    def fails_checks(self) -> bool:
        return len(self.misses) >= max(MISSES_OF_A_FAILURE, self.held + 1)

    @property
    def firmness(self) -> Firmness:
        if self.fails_resampling or self.fails_checks:
            return "failed"
        is_firm = not self.clusters_below(STABLE_JACCARD) and len(self.misses) <= (self.held > 1)
        return "firm" if is_firm and not self.is_in_doubt else "fragile"


def holds(check: Variation) -> bool:
    return round(check.ari, 2) >= HOLDING_ARI


def counted_checks(variations: Sequence[Variation], variables: int) -> list[Variation]:
    """Dropping a variable counts once, by its worst case, or many idle ones would flatter the result.
    Another k must give another partition, so it does not count."""
    drops = [each for each in variations if each.change == "drop" and variables >= SPARE_VARIABLES]
    others = [each for each in variations if each.change in ("scale", "outliers")]
    return others + sorted(drops, key=lambda each: each.ari)[:1]


def is_faint(silhouette: float) -> bool:
    return round(silhouette, 2) <= FAINT_SILHOUETTE


def dominant(shares: Floats) -> list[int]:
    """The variable that has most of these (variables,) `shares`, or the two that have it among many."""
    order = most_important_first(shares)
    for count, among in ((1, 3), (2, MANY_VARIABLES)):
        if len(shares) >= among and shares[order[:count]].sum() > DOMINANT_SHARE * shares.sum():
            return list(order[:count].tolist())
    return []


def is_even(shares: Floats) -> bool:
    """Whether three or more variables have such like shares that to name the first would mislead."""
    return len(shares) > 2 and shares.max() < EVEN_LEAD * shares.mean()


def setting_apart(squares: Floats) -> list[int]:
    """The `dominant` variables of one cluster, from its centre's (variables,) squared standard scores."""
    return dominant(squares) if squares.max() >= FAR_CENTRE**2 else []
