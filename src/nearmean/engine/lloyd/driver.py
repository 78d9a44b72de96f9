"""Lloyd's iteration (Lloyd 1982): sweep, move the centres, and stop when they stay."""

from collections.abc import Callable
from typing import NamedTuple

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.record import Stop
from nearmean.engine.lloyd.step import LLOYD, Iteration, Step
from nearmean.engine.lloyd.stopping import Stopping, StopTest
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.totals import Totals

Watcher = Callable[[Iteration], None]


class Run(NamedTuple):
    centres: Floats
    totals: Totals
    """With each row at the nearest of these centres."""
    n_iter: int
    stop: Stop


def iterate(
    source: Source, centres: Floats, step: Step, should_stop: StopTest, watch: Watcher | None = None
) -> tuple[Iteration, Stop]:
    number = 0
    while True:
        totals = step.sweep(source, centres)
        last = Iteration(number := number + 1, centres, totals, step.move(source, centres, totals))
        if watch:
            watch(last)
        if stop := should_stop(last):
            return last, stop
        centres = step.resume(source, last)


def lloyd(
    source: Source, centres: Floats, stopping: Stopping, watch: Watcher | None = None, step: Step = LLOYD
) -> Run:
    if not stopping.max_iter:  # the centres are final, and one sweep labels the rows
        return Run(centres, source.measure(centres), 1, "tol")
    last, stop = iterate(source, centres, step, stopping.stop_test(source), watch)
    centres = last.centres if stop == "converged" else last.moved
    return Run(centres, source.measure(centres), last.number, stop)
