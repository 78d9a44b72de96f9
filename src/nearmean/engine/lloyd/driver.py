"""Lloyd's iteration (Lloyd 1982): sweep, move the centres, and stop when they stay."""

from collections.abc import Callable
from typing import NamedTuple

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.record import Stop
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.lloyd.update import next_centres
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.totals import Totals

Watcher = Callable[[int, Floats, Totals, Floats], None]
"""Told of each iteration: its number, the centres swept, their totals and the moved centres."""


class Run(NamedTuple):
    centres: Floats
    totals: Totals
    """With each row at the nearest of these centres."""
    n_iter: int
    stop: Stop


def lloyd(source: Source, centres: Floats, stopping: Stopping, watch: Watcher | None = None) -> Run:
    should_stop = stopping.judge()
    iteration, stop = 0, None
    while stop is None:
        iteration += 1
        totals = source.sweep(centres)
        moved = next_centres(source, centres, totals)
        if watch:
            watch(iteration, centres, totals, moved)
        stop = should_stop(iteration, centres, totals, moved)
        if stop != "converged":
            centres = moved
    return Run(centres, source.measure(centres), iteration, stop)
