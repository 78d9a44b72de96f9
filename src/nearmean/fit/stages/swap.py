"""Random swap on the working rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels, squared_lengths
from nearmean.engine.search.random_swap.search import SwapBudget, search_swaps
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.trimming import cutoff_of
from nearmean.fit.history import report_search
from nearmean.fit.result import Stage
from nearmean.fit.stages.base import FitState, PlannedStage


@dataclass
class Swap(PlannedStage):
    budget: SwapBudget
    is_approximate: bool
    """The chains see a sample, or have too little work to converge. Their centres are then kept only if they
    are no worse on the working rows."""

    def run(self, state: FitState) -> Iterator[Stage]:
        settings, working, centres = state.settings, state.working.on_host, state.centres
        if settings.blanks:
            working.fill_blanks_from(centres)
        labels, trim_cost = _tile_labels(working, centres, settings.trim)
        threads, report = working.block.settings.threads, partial(report_search, settings)
        tiled = working.tiling[0]
        found = search_swaps(tiled, labels, settings.k, trim_cost, self.budget, working.rng, threads, report)
        if (
            self.is_approximate
            or settings.trim
            or settings.blanks
            or not np.array_equal(found.labels, labels)
        ):
            state.centres = working.centres_of(found.labels, centres)
        if (
            self.is_approximate
            and working.rows.measure(centres).cost < working.rows.measure(state.centres).cost
        ):
            state.centres = centres
        outcome = {"gain": found.gain, "agreed": found.agreed}
        parameters = {"chains": self.budget.chains, "independent": self.budget.follow_every == np.inf}
        yield Stage("swap", working.block.n, parameters, found.trials, outcome=outcome)


def _tile_labels(working: WorkingSet, centres: Floats, trim: float) -> tuple[Labels, float]:
    """Each tiled point's cluster, or k if it is trimmed; and the trimming cut-off in the tiles' own units."""
    (tiled, rows), k = working.tiling, len(centres)
    labels = working.block.nearest(centres)[rows]
    if not trim:
        return labels, np.inf
    squares = working.block.distances(centres)[rows]
    is_kept = squares <= cutoff_of(squares, tiled.weights, trim)
    means, weights = np.zeros((k, tiled.points.shape[1])), tiled.weights * is_kept
    np.add.at(means, labels, tiled.points * weights[:, None])
    lengths = np.sqrt(squared_lengths(means)) if tiled.spherical else np.bincount(labels, weights, k)
    means /= np.maximum(lengths, 1e-300)[:, None]
    cutoff = cutoff_of(squared_lengths(tiled.points - means[labels]), tiled.weights, trim)
    labels[~is_kept] = k
    return labels, cutoff
