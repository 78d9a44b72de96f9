"""How well the rows support one partition: the score that candidates are ranked by, and the verdict.

The constants were set on real labelled tables, planted groups and single clouds.
docs/explanations/choosing-k.md has the figures on other tables.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nearmean.analysis.choose.dips import MANY_ROWS, Dip

Structure = Literal["clear", "weak", "none"]

CHANCE = 0.8
"""About the evidence of a dip where k-means has cut one group in two: it cuts where rows happen to be few."""
SURE = 6.0
"""More evidence for one dip counts no more, or one wide gap would outweigh several plain ones."""
ELBOW_WEIGHT, BALANCE_WEIGHT = 3.0, 1.2
FEWER_WEIGHT = 2.0
"""Real tables more often hold two groups than three, and three than four."""
FLATTEST_ELBOW, SHARPEST_ELBOW = 0.3, 5.0
GROUPS = 2.4
"""The strength from which groups are claimed."""
ELBOW_STRENGTH = 0.7
FEW_ROWS = 5.0
"""This over the rows in a cluster is taken from the strength, since a few rows lie close by chance."""
GAP = 2.0
"""The evidence from which one pair of clusters is said to have a gap between them."""
DEEP = 0.25
"""Groups are clear when no valley is denser than this share of its lower peak."""


@dataclass(frozen=True)
class Support:
    k: int
    rows: int
    """Those that count as evidence."""
    dips: list[Dip]
    """Between neighbouring clusters: k - 1, less one for each cluster of one or two rows."""
    elbow: float
    smallest: float
    """The smallest cluster's size over the mean size."""

    @property
    def _log_elbow(self) -> float:
        return math.log(min(max(self.elbow, FLATTEST_ELBOW), SHARPEST_ELBOW))

    @property
    def score(self) -> float:
        """A further cluster adds to it only if its dip is more than chance."""
        if self.k == 1:
            return -math.inf
        evidence = sum(min(max(dip.evidence, 0), SURE) for dip in self.dips)
        return (
            evidence
            - CHANCE * (self.k - 1)
            - FEWER_WEIGHT * math.log(self.k - 1)
            + ELBOW_WEIGHT * self._log_elbow
            + BALANCE_WEIGHT * math.log(max(self.smallest, 1e-3))
        )

    @property
    def strength(self) -> float:
        """Like a z score for there being groups at all: by the best dip, allowing for how many were tried,
        or by all of them together. A sharp elbow adds to it."""
        if not self.dips:
            return -math.inf
        evidence = np.array([dip.evidence for dip in self.dips])
        best = evidence.max() - math.log(len(evidence)) / 2
        # Pooling is for small clusters. Among large ones it would add up the faint dips of any cut.
        pooled = evidence * np.sqrt([min(1, MANY_ROWS / dip.rows) for dip in self.dips])
        together = CHANCE + (pooled - CHANCE).sum() / math.sqrt(len(evidence))
        elbow = ELBOW_STRENGTH * max(self._log_elbow, 0) if math.isfinite(self.elbow) else 0.0
        return float(max(best, together)) + elbow - FEW_ROWS * self.k / self.rows

    @property
    def structure(self) -> Structure:
        if self.strength < GROUPS:
            return "none"
        return "clear" if max(dip.depth for dip in self.dips) <= DEEP else "weak"

    @property
    def gaps(self) -> int:
        return sum(dip.evidence >= GAP for dip in self.dips)
