"""Every distance, or every distance of the rows that one bound cannot excuse (Hamerly 2010)."""

import numpy as np

from nearmean.assign.base import Assigner, brute_work
from nearmean.assign.screen import Screen
from nearmean.assign.tiles import WIDTH, Bench, assign_tile
from nearmean.kernels.arrays import Floats, Labels
from nearmean.kernels.compiling import kernel
from nearmean.kernels.rows import NONE, Rows
from nearmean.kernels.threads import run_spans

_LISTED = 2048


class Fused(Assigner):
    margins: Floats = NONE
    drifts: Floats = NONE

    def _assign(self) -> int:
        return self.k * sum(run_spans(self._span, self.rows.n, brute_work(self.rows.d, self.k), self.threads))

    def _span(self, start: int, stop: int) -> int:
        lists = self.everyone, np.empty(_LISTED, np.int32)
        bounds = self.margins, self.drifts
        return _assign_span(self.rows, self.screen, start, stop, *lists, *bounds, self._bench(), self.labels)


class Bounded(Fused):
    """A row is skipped until the centres have drifted by as much as its margin over the runner-up.

    Drift is summed for each cluster from the first call on, and a margin is stored with the drift of its day
    added. So a skipped row costs one comparison, and nothing is written for it.
    """

    def __init__(self, rows: Rows, k: int, threads: int) -> None:
        super().__init__(rows, k, threads)
        self.margins, self.drifts = np.full(rows.n, -np.inf), np.zeros(k)
        self._begun = False

    def _assign(self) -> int:
        if self._begun:
            _add_drift(self.screen.moves, self.drifts)
        self._begun = True
        return super()._assign()


@kernel
def _add_drift(moves: Floats, drifts: Floats) -> None:
    fastest = runner_up = 0.0
    for move in moves:
        fastest, runner_up = max(fastest, move), max(runner_up, min(fastest, move))
    for j, move in enumerate(moves):
        drifts[j] = (drifts[j] + move + (runner_up if move == fastest else fastest)) * (1 + 1e-15)


@kernel
def _assign_span(
    rows: Rows,
    screen: Screen,
    start: int,
    stop: int,
    everyone: Labels,
    listed: Labels,
    margins: Floats,
    drifts: Floats,
    bench: Bench,
    labels: Labels,
) -> int:
    unit, measured = 1 / screen.terms[0], 0
    while start < stop:
        count = 0
        if len(margins):
            while start < stop and count < len(listed):
                listed[count] = start
                count += margins[np.uintp(start)] <= drifts[np.uint32(labels[np.uintp(start)])]
                start += 1
        else:
            count = min(len(listed), stop - start)
            for place in range(count):
                listed[place] = start + place
            start += count
        for first in range(0, count, WIDTH):
            for lane in range(assign_tile(rows, screen, listed[:count], first, everyone, bench)):
                i, j = np.uint32(listed[np.uintp(first + lane)]), np.uint32(bench.winners[lane])
                labels[i] = j
                if len(margins):
                    margins[i] = (drifts[j] + bench.gaps[lane] * unit) * (1 - 1e-15)
        measured += count
    return measured
