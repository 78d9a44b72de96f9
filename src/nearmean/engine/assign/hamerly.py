"""Brute force, and brute force only for the rows whose label may have changed (Hamerly 2010)."""

import threading

import numpy as np

from nearmean.engine.assign.base import Assigner, brute_force_work
from nearmean.engine.assign.screen import Screen
from nearmean.engine.assign.tiles import WIDTH, TileScratch, assign_tile
from nearmean.engine.jit import kernel
from nearmean.engine.jit.memory import OCTET, gather, load, prefetch
from nearmean.engine.jit.vector import bits, lowest_bit
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.rows import NONE, Rows
from nearmean.engine.kernels.threads import filled, per_thread, run_spans

_LISTED, _SCAN = 2048, 32
"""Rows that are due are listed so many at a time, and sought among so many at once."""
_MODEST = 1e100
"""Far from too large to square."""


class BruteForce(Assigner):
    margins: Floats = NONE
    drifts: Floats = NONE

    def __init__(self, rows: Rows, k: int, threads: int) -> None:
        super().__init__(rows, k, threads)
        self._overflowed, self._work = False, brute_force_work(rows.d, k)
        self._listed = per_thread(lambda: np.empty(_LISTED, np.int32))

    @property
    def rows_are_sound(self) -> bool:
        """Whether the sweeps so far show that every cell is finite, and far from too large to square."""
        screen = self.screen
        return not self._overflowed and max(1 / screen.scale[0], abs(screen.origin).max()) < _MODEST

    def _assign(self) -> int:
        return self.k * sum(run_spans(self._span, self.rows.n, self._work, self.threads))

    def _span(self, start: int, stop: int, bound_sums: Floats = NONE) -> int:
        listed, scratch = self._listed(), self._tile_scratch()
        measured = _assign_span(
            self.rows,
            self.screen,
            start,
            stop,
            self.all_centres,
            listed,
            self.margins,
            self.drifts,
            bound_sums,
            scratch,
            self.labels,
        )
        if scratch.overflows[0]:
            self._overflowed = True
        return measured


class Hamerly(BruteForce):
    """A row is skipped until the centres have drifted by as much as its margin over the runner-up.

    Each cluster's drift is summed from the first call on, and a margin is stored with the drift so far added
    to it. So a skipped row costs one comparison, and nothing is written for it.

    Only neighbours count towards a cluster's drift (Ryšavý and Hamerly 2016). A cluster's bound sum is the
    greatest sum of a row's distances to its two nearest centres. A centre that is farther than that from the
    cluster's own is farther from each of those rows than their runner-up.
    """

    def __init__(self, rows: Rows, k: int, threads: int) -> None:
        super().__init__(rows, k, threads)
        self.margins, self.drifts = np.empty(rows.n), np.zeros(k)
        local = k >= 16 and rows.n >= 4 * k * k  # else finding the neighbours costs more than it saves
        self.bound_sums = np.zeros(k) if local else NONE
        self._afresh, self._lock = True, threading.Lock()

    def _assign(self) -> int:
        if self._afresh:
            filled(self.margins, -np.inf, self.threads)
            self.bound_sums[:] = 0
        else:
            _add_drift(self.screen, self.bound_sums, self.drifts)
        job = self._span_among_neighbours if len(self.bound_sums) else self._span
        pairs = self.k * sum(run_spans(job, self.rows.n, self._work, self.threads))
        # Spans only grow, so while nearly every row is measured anyway, the early ones are dropped.
        self._afresh = 0.9 * self.rows.n * self.k < pairs and not self._afresh and len(self.bound_sums) > 0
        return pairs

    def _span_among_neighbours(self, start: int, stop: int) -> int:
        measured = self._span(start, stop, bound_sums := np.zeros(self.k))
        with self._lock:
            np.maximum(self.bound_sums, bound_sums, out=self.bound_sums)
        return measured


@kernel
def _add_drift(screen: Screen, bound_sums: Floats, drifts: Floats) -> None:
    """A margin shrinks by the move of the row's own centre, and by the longest move of another."""
    centres, moves = screen.centres, screen.moves
    fastest = runner_up = 0.0
    for move in moves:
        fastest, runner_up = max(fastest, move), max(runner_up, min(fastest, move))
    for j, move in enumerate(moves):
        others = runner_up if move == fastest else fastest
        if len(bound_sums):
            bound_sums[j], others = (bound_sums[j] + move) * (1 + 1e-9), 0.0
            for other in range(len(moves)):
                if other != j and moves[other] > others:
                    apart = 0.0
                    for t in range(centres.shape[1]):
                        apart += (centres[j, t] - centres[other, t]) ** 2
                    others = others if np.sqrt(apart) > bound_sums[j] else moves[other]
        drifts[j] = (drifts[j] + move + others) * (1 + 1e-15)


@kernel
def _assign_span(
    rows: Rows,
    screen: Screen,
    start: int,
    stop: int,
    all_centres: Labels,
    listed: Labels,
    margins: Floats,
    drifts: Floats,
    bound_sums: Floats,
    scratch: TileScratch,
    labels: Labels,
) -> int:
    """Assign the rows that are due, which is all if there are no margins. Returns how many."""
    unit, measured = 1 / screen.scale[0], 0
    while start < stop:
        count = 0
        if len(margins):
            while start < stop and count + _SCAN <= len(listed):
                due = (1 << min(stop - start, _SCAN)) - 1
                if start + _SCAN <= stop:
                    due &= ~bits(load(margins, start, _SCAN) > gather(drifts, load(labels, start, _SCAN)))
                while due:
                    listed[np.uintp(count)] = row = start + lowest_bit(due)
                    if rows.d < OCTET:  # wider rows are fetched a tile ahead
                        prefetch(rows.cells, row * rows.row_step)
                    due &= due - 1
                    count += 1
                start += _SCAN
        else:
            count = min(len(listed), stop - start)
            for place in range(count):
                listed[place] = start + place
            start += count
        for first in range(0, count, WIDTH):
            for lane in range(assign_tile(rows, screen, listed[:count], first, all_centres, scratch)):
                i, j = np.uint32(listed[np.uintp(first + lane)]), np.uint32(scratch.winners[lane])
                labels[i] = j
                if len(margins):
                    margins[i] = (drifts[j] + scratch.margins[lane] * unit) * (1 - 1e-15)
                if len(bound_sums) and scratch.bound_sums[lane] * unit > bound_sums[j]:
                    bound_sums[j] = scratch.bound_sums[lane] * unit
        measured += count
    return measured
