"""Keep a snapshot of each iteration of a run, and report a fit's progress."""

from typing import Literal

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.lloyd.driver import Run, Watcher
from nearmean.engine.lloyd.record import Progress, Snapshot
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.totals import Totals
from nearmean.fit.predicting import nearest
from nearmean.fit.settings import Settings


def report_progress(
    settings: Settings,
    stage: Literal["seeding", "lloyd", "search"],
    done: int,
    total: int,
    sse: float | None = None,
) -> None:
    if settings.progress:
        settings.progress(Progress(stage, done, total, sse))


def report_search(settings: Settings, share_done: float) -> None:
    report_progress(settings, "search", int(100 * share_done), 100)


def iteration_reporter(settings: Settings, stage: Literal["lloyd", "search"]) -> Watcher | None:
    if not settings.progress:
        return None
    return lambda last: report_progress(settings, stage, last.number, settings.max_iter, last.totals.cost)


class History:
    def __init__(self, source: Source, settings: Settings, step: Step) -> None:
        self.source, self.settings, self.step = source, settings, step
        self.steps: list[Snapshot] = []
        self.watcher = iteration_reporter(settings, "lloyd") if settings.history == "none" else self._record

    def _record(self, last: Iteration) -> None:
        iteration, centres, totals, moved = last
        source, with_members = self.source, self.settings.history == "members"
        if iteration == 1:
            self.steps.append(self._at_nearest("start", centres, source.measure(centres)))
        if totals.weights.all():
            members = self.step.members(source, last) if with_members else None
            self.steps.append(Snapshot("lloyd", moved, totals.error_about(moved), members))
        else:  # a refilled cluster has no members until the rows are assigned again
            self.steps.append(self._at_nearest("lloyd", moved, source.measure(moved)))
        report_progress(self.settings, "lloyd", iteration, self.settings.max_iter, totals.cost)

    def _at_nearest(
        self, kind: Literal["start", "lloyd", "search"], centres: Floats, totals: Totals
    ) -> Snapshot:
        with_members = self.settings.history == "members"
        return Snapshot(
            kind, centres, totals.cost, self.source.labels(centres, totals.cutoff) if with_members else None
        )

    def ended_at(self, run: Run, is_searched: bool, labels: Labels | None) -> list[Snapshot]:
        """The snapshots, the last of which is the result. Without `labels`, rows are at their nearest
        centre."""
        if self.settings.history == "none":
            return []
        kind: Literal["search", "lloyd"] = "search" if is_searched else "lloyd"
        if labels is None:
            last = self._at_nearest(kind, run.centres, run.totals)
        else:
            last = Snapshot(
                kind, run.centres, run.totals.cost, labels if self.settings.history == "members" else None
            )
        return [*(self.steps if is_searched else self.steps[:-1]), last]


def in_order_of(former: Floats, found: Floats) -> Floats:
    """The centres found, each in the place of a near former one: the nearest pairs first, without a k × k
    table."""
    order, free, left = np.empty(len(found), np.intp), np.arange(len(found)), np.arange(len(found))
    while len(left):
        wanted, squares = nearest(found[left], former[free])
        nearest_first = np.argsort(squares, kind="stable")
        taken, winners = np.unique(wanted[nearest_first], return_index=True)
        order[free[taken]] = left[nearest_first[winners]]
        free, left = np.delete(free, taken), np.delete(left, nearest_first[winners])
    return found[order]
