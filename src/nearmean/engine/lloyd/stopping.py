"""When to stop iterating."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.record import Stop
from nearmean.engine.lloyd.step import Iteration
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.totals import Totals

StopTest = Callable[[Iteration], Stop | None]
"""Called after each iteration of one run. Returns why to stop, if it is time."""


class Stopping(NamedTuple):
    max_iter: int
    shift: float = 0.0
    """Stop when the centres' squared moves sum to no more than this: scikit-learn's rule."""
    relative_gain: float = 0.0
    """Stop when the clusters that move gain, on average, no more than this share of their own error."""
    min_gain: float | None = None

    def parameters(self) -> dict[str, float]:
        """The rules that are in force."""
        rules = {name: value for name, value in zip(self._fields, self, strict=True) if value}
        return rules if self.min_gain is None else rules | {"min_gain": self.min_gain}

    def stop_test(self, source: Source) -> StopTest:
        errors: list[float] = []
        # With blanks, a mean scaled to unit length need not lower the SSE, so the labels can go round in a
        # cycle.
        may_cycle, seen = source.settings.cosine and source.settings.blanks, set[bytes]()

        def should_stop(last: Iteration) -> Stop | None:
            number, centres, totals, moved = last
            if not source.differ(centres, moved):
                return "converged"
            if may_cycle:
                if (state := totals.weights.tobytes() + np.float32(totals.cost).tobytes()) in seen:
                    return "tol"
                seen.add(state)
            if self.shift or self.relative_gain:
                moves = source.moves(centres, moved)
                if moves.sum() <= self.shift or relative_gain(moves, totals) <= self.relative_gain:
                    return "tol"
            if self.min_gain is not None:
                before = errors[-1] if errors else totals.cost
                errors.append(totals.error_about(moved))
                if before - errors[-1] <= self.min_gain and totals.weights.all():
                    return "min_gain"
            return "max_iter" if number >= self.max_iter else None

        return should_stop


def relative_gain(moves: Floats, totals: Totals) -> float:
    """Each cluster is held to its own error, so a far outlier or a wide cluster elsewhere loosens nothing."""
    moving = moves > 0
    gains = (totals.weights * moves)[moving]
    if not len(gains) or not gains.all():  # an empty cluster was refilled
        return np.inf
    return float((gains / (gains + totals.wcss[moving])).sum()) / len(gains)
