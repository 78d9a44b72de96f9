"""Keep the steps of a run, and tell of its progress."""

from typing import Literal

import numpy as np

from nearmean.fit.assigning import nearest
from nearmean.fit.settings import Settings
from nearmean.kernels.arrays import Floats
from nearmean.lloyd.driver import Run, Watcher
from nearmean.lloyd.record import Progress, Step
from nearmean.sources.base import Source
from nearmean.sources.totals import Totals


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
    return lambda iteration, _, totals, __: tell(settings, stage, iteration, settings.max_iter, totals.cost)


class History:
    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self.settings = source, settings
        self.steps: list[Step] = []
        self.watcher = teller(settings, "lloyd") if settings.history == "none" else self._note

    def _note(self, iteration: int, centres: Floats, totals: Totals, moved: Floats) -> None:
        source, with_members = self.source, self.settings.history == "members"
        if iteration == 1:
            start = source.measure(centres)
            labels = source.labels(centres, start.cutoff) if with_members else None
            self.steps.append(Step("start", centres, start.cost, labels))
        members = source.members(centres, totals.cutoff) if with_members else None
        self.steps.append(Step("lloyd", moved, totals.error_about(moved), members))
        tell(self.settings, "lloyd", iteration, self.settings.max_iter, totals.cost)

    def end_at(self, run: Run, searched: bool) -> list[Step]:
        """The steps, ending at the result. A run cut short ends with its rows at their nearest centres."""
        if self.steps:
            with_members = self.settings.history == "members"
            labels = self.source.labels(run.centres, run.totals.cutoff) if with_members else None
            if searched:
                self.steps.append(Step("search", run.centres, run.totals.cost, labels))
            else:
                self.steps[-1] = Step("lloyd", run.centres, run.totals.cost, labels)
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
