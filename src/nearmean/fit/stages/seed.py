"""Choose the first centres."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from nearmean.fit.checks import checked_start
from nearmean.fit.history import report_progress
from nearmean.fit.result import Stage
from nearmean.fit.stages.base import FitState, PlannedStage


@dataclass
class Seed(PlannedStage):
    method: str
    """One of INITS."""

    def run(self, state: FitState) -> Iterator[Stage]:
        settings, working = state.settings, state.working
        report = settings.progress and partial(report_progress, settings, "seeding", total=settings.k)
        state.centres = working.seed(self.method, settings.k, report)
        state.source.forget()
        yield Stage(self.method, working.block.n, {"seed": settings.seed})


@dataclass
class GivenStart(PlannedStage):
    init: Any
    """Centres, or a function that returns them."""

    def run(self, state: FitState) -> Iterator[Stage]:
        source, given = state.source, self.init() if callable(self.init) else self.init
        centres = checked_start(given, state.settings.k, source.d, source.settings.cosine)
        state.centres = source.admissible(centres, centres)
        source.forget()
        yield Stage("given", source.n)


class Reseed(PlannedStage):
    """Start again by k-means++, if that beats the present centres on the working rows."""

    def run(self, state: FitState) -> Iterator[Stage]:
        working = state.working.on_host
        fresh = working.seed("k-means++", state.settings.k)
        if working.rows.measure(fresh).cost < working.rows.measure(state.centres).cost:
            state.centres = fresh
            yield Stage("k-means++", working.block.n, {"seed": state.settings.seed})
