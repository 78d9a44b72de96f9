"""Draw the rows that seeding and searches see, and check that they stood for all rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.stream import Stream
from nearmean.fit.opening import working_sets
from nearmean.fit.result import Stage
from nearmean.fit.stages.base import FitState, PlannedStage, Unsuited

_LEAST_SIZE = 0.04
"""A cluster with under this share of the mean size is too small for an even sample to show well."""
_MOST_SURPRISE = 0.5
"""The most by which a cluster's SSE on all rows may exceed the sample's estimate, as a share of the mean."""


@dataclass
class Sample(PlannedStage):
    size: int
    method: Literal["even", "sensitivity", "far from centres"]
    """An even sample is the quickest, but may miss a few far rows. The others favour the rows that are far
    from some rough centres, or from the present ones. A stream draws its first sample as it is opened."""

    def run(self, state: FitState) -> Iterator[Stage]:
        source, kind = state.source, working_sets(state.source)
        if isinstance(source, Stream) and source.reservoir and self.method != "far from centres":
            block, places = source.reservoir.sample(self.size, replace(source.settings, algorithm="auto"))
            state.working, source.reservoir = kind(block, state.rng, places), None
            yield Stage("sample", block.n, {"method": "priority"})
            return
        if self.method == "far from centres":
            state.working = kind.drawn(source, self.size, state.rng, state.centres)
        else:
            state.working = kind.of(source, self.size, state.settings.k, state.rng, self.method == "even")
        yield Stage("sample", state.working.block.n, {"method": self.method})


class CheckSampleSizes(PlannedStage):
    """Unsuited if a cluster has very few of the sample's rows: there may be others like it."""

    def run(self, state: FitState) -> Iterator[Stage]:
        sizes = np.bincount(state.working.on_host.block.nearest(state.centres), minlength=state.settings.k)
        if sizes.min() < _LEAST_SIZE * sizes.mean():
            raise Unsuited
        yield from ()


class CheckSampleErrors(PlannedStage):
    """Unsuited if a cluster is much worse on all rows than on the sample, which then missed far rows."""

    def run(self, state: FitState) -> Iterator[Stage]:
        sample, centres = state.working.on_host.rows, state.centres
        expected, found = _cluster_errors(sample, centres), _cluster_errors(state.source, centres)
        noise = 6 / np.sqrt(np.bincount(sample.block.nearest(centres), minlength=len(centres)) + 1)
        if (found - expected * (1 + noise)).max() > _MOST_SURPRISE * expected.mean():
            raise Unsuited
        yield from ()


def _cluster_errors(rows: Source, centres: Floats) -> Floats:
    totals = rows.measure(centres)
    errors: Floats = totals.wcss + ((totals.means - centres) ** 2 * totals.mass).sum(axis=1)
    return errors
