"""The proven optimum for one column."""

from collections.abc import Iterator

import numpy as np

from nearmean.fit.result import Stage
from nearmean.fit.stages.base import FitState, PlannedStage, Unsuited


class SolveColumn(PlannedStage):
    """The solution's SSE prunes the dynamic programme. Unsuited if that is too large even so."""

    def run(self, state: FitState) -> Iterator[Stage]:
        from nearmean.engine.search.exact_1d.binned import optimal_centres  # only now, for a quick start-up

        block, known = state.source.held, state.solution.run
        assert block
        values = block.take(np.arange(block.n))[:, 0]
        centres = optimal_centres(values, block.given_weights, state.settings.k, known.totals.cost)
        if centres is None:
            raise Unsuited
        state.centres = state.source.admissible(centres[:, None].copy(), known.centres)
        yield Stage("exact", block.n)
