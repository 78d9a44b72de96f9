"""Carry a sample's centres to all rows of a stream, in few passes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nearmean.engine.kernels.arrays import squared_lengths
from nearmean.engine.sources.stream import Stream
from nearmean.fit.history import report_progress
from nearmean.fit.result import Stage
from nearmean.fit.stages.base import FitState, PlannedStage

_PRIOR_SHARE = 0.15
"""Of the mean cluster's weight."""


@dataclass
class RunningMeans(PlannedStage):
    """In a pass, each centre follows the mean of the rows that it has been given so far (MacQueen 1967).

    Rows are often sorted by topic, and a run of like rows would drag every near centre to itself. So a
    centre begins the pass with some weight of its own, and no row of the pass is forgotten. At the end that
    first weight is taken out again.
    """

    most_passes: int
    least_gain: float
    """A pass whose moves save less than this share of the SSE is the last."""

    @classmethod
    def for_effort(cls, refine: float | str) -> "RunningMeans":
        """With the sample's pass and the labels', "fast" reads the rows at most four times."""
        return cls(2, 0.01) if refine == "fast" else cls(4, 0.002)

    def run(self, state: FitState) -> Iterator[Stage]:
        source, passes, gain = state.source, 0, np.inf
        assert isinstance(source, Stream)
        del state.working  # the passes need the sample's memory
        prior = _PRIOR_SHARE * source.weight_and_count[0] / state.settings.k
        while passes < self.most_passes and gain >= self.least_gain:
            gain, passes = _move(state, source, prior), passes + 1
            report_progress(state.settings, "search", passes, self.most_passes)
        yield Stage("running means", source.n, iterations=passes)


def _move(state: FitState, source: Stream, prior: float) -> float:
    """One pass. Returns the share of the SSE that it saved, judged by the centres' moves."""
    totals = source.running_means(state.centres, prior)
    weights, moves = totals.weights - prior, totals.means
    moves -= state.centres
    moves *= np.divide(totals.weights, weights, out=np.zeros_like(weights), where=weights > 1e-6 * prior)[
        :, None
    ]
    saved = float(np.einsum("i,i", squared_lengths(moves), weights))
    moves += state.centres
    state.centres = source.admissible(moves, state.centres)
    return saved / (saved + float(totals.wcss.sum()) or 1.0)
