"""How far from the best of all partitions this one can at most be."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nearmean.analysis.prepare.space import Space
from nearmean.fit import Fit, Settings
from nearmean.wording import InputError, Text, large
from nearmean.wording import evidence as say

TOLERANCE = 1e-4
"""A partition within this share of the bound counts as proven."""
MOST_ROWS, WORK = 500, 2e10
"""Work is in matrix entries multiplied. Iris takes 3e8."""


@dataclass(frozen=True)
class Proof:
    bound: float
    """No partition of the clustered rows into k clusters has a lower SSE."""
    gap: float
    """The share of this partition's SSE that lies above the bound."""
    method: Literal["exact", "relaxation"]
    better: float | None = None
    """The SSE of a better partition, if one was found on the way."""

    @property
    def is_optimal(self) -> bool:
        return self.gap <= TOLERANCE and self.better is None


def obstacle(space: Space, trim: float) -> Text | None:
    """Why the bound does not hold for this objective, if it does not."""
    if space.metric != "euclidean":
        return say.NOT_COVERED(option=f"--metric {space.metric}")
    if space.balance:
        return say.NOT_COVERED(option="--size")
    if trim:
        return say.NOT_COVERED(option=f"--trim {trim:g}")
    return say.BLANKS_NOT_COVERED() if space.has_blanks else None


def check_provable(space: Space, trim: float, rows: int, may_be_exact: bool) -> None:
    if cause := obstacle(space, trim):
        raise InputError(cause)
    if rows > MOST_ROWS and not may_be_exact:
        raise InputError(say.TOO_LARGE_TO_PROVE(most=MOST_ROWS, rows=rows))
    if rows > len(space):
        raise InputError(large.NEEDS_MEMORY(what="--prove"))


def is_exact(fit: Fit) -> bool:
    """Whether it is the best by construction: one cluster, one column solved exactly, or no error at all."""
    return len(fit.centres) == 1 or fit.sse == 0 or bool(fit.search and fit.search.proven)


def prove(
    space: Space, fit: Fit, work: float = WORK, report: Callable[[float], None] = lambda share: None
) -> Proof:
    """Over the rows that were not set aside. `report` is told the share of the `work` that is spent."""
    if is_exact(fit):
        return Proof(fit.sse, 0.0, "exact")
    from nearmean.analysis.evidence.relaxation import lower_bound

    # The bound can only meet the best partition, so one that was not searched for is given a rival.
    rival = fit if fit.search else space.fit(Settings(len(fit.centres), refine=1))
    best = rival if rival.sse < fit.sse * (1 - 1e-9) else fit
    rows, k = np.flatnonzero(space.own_weights), len(fit.centres)
    points, labels, weights = space.points[rows], best.labels[rows], space.own_weights[rows]
    bound = lower_bound(points, weights, labels, k, best.sse, TOLERANCE, work, report) if best.sse else 0.0
    bound = min(bound, best.sse)
    return Proof(bound, 1 - bound / fit.sse, "relaxation", None if best is fit else best.sse)
