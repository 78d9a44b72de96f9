"""Keep the steps of a run, and tell of its progress."""

from typing import Literal

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.driver import Run, Watcher
from nearmean.engine.lloyd.record import Progress, Snapshot
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.totals import Totals
from nearmean.fit.assigning import nearest
from nearmean.fit.settings import Settings


def tell(
    settings: Settings,
    stage: Literal["seeding", "lloyd", "search"],
    done: int,
    total: int,
    sse: float | None = None,
) -> None:
    if settings.progress:
        settings.progress(Progress(stage, done, total, sse))


def teller(settings: Settings, stage: Literal["lloyd", "search"]) -> Watcher | None:
    if not settings.progress:
        return None
    return lambda last: tell(settings, stage, last.number, settings.max_iter, last.totals.cost)


class History:
    def __init__(self, source: Source, settings: Settings, step: Step) -> None:
        self.source, self.settings, self.step = source, settings, step
        self.steps: list[Snapshot] = []
        self.watcher = teller(settings, "lloyd") if settings.history == "none" else self._note

    def _note(self, last: Iteration) -> None:
        iteration, centres, totals, moved = last
        source, with_members = self.source, self.settings.history == "members"
        if iteration == 1:
            self.steps.append(self._at_nearest("start", centres, source.measure(centres)))
        if totals.weights.all():
            members = self.step.members(source, last) if with_members else None
            self.steps.append(Snapshot("lloyd", moved, totals.error_about(moved), members))
        else:  # a refilled cluster has no members until the rows are assigned again
            self.steps.append(self._at_nearest("lloyd", moved, source.measure(moved)))
        tell(self.settings, "lloyd", iteration, self.settings.max_iter, totals.cost)

    def _at_nearest(
        self, kind: Literal["start", "lloyd", "search"], centres: Floats, totals: Totals
    ) -> Snapshot:
        with_members = self.settings.history == "members"
        return Snapshot(
            kind, centres, totals.cost, self.source.labels(centres, totals.cutoff) if with_members else None
        )

    def end_at(self, run: Run, searched: bool) -> list[Snapshot]:
        """The steps, ending at the result. A run cut short ends with its rows at their nearest centres."""
        if self.settings.history != "none":
            last = self._at_nearest("search" if searched else "lloyd", run.centres, run.totals)
            self.steps[len(self.steps) - (not searched) :] = [last]
        return self.steps


def matched(found: Floats, former: Floats) -> Floats:
    """The centres found, each in the place of a near former one, so that clusters keep their numbers."""
    order, free, left = np.empty(len(found), np.intp), np.arange(len(found)), np.arange(len(found))
    while len(left):
        wanted, gaps = nearest(found[left], former[free])
        by_gap = np.argsort(gaps, kind="stable")
        taken, winners = np.unique(wanted[by_gap], return_index=True)
        order[free[taken]] = left[by_gap[winners]]
        free, left = np.delete(free, taken), np.delete(left, by_gap[winners])
    return found[order]
