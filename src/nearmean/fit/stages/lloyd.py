"""Lloyd's iteration, as the main run, as a quick way to get near its end, and after a search."""

from collections.abc import Iterator
from dataclasses import dataclass

from nearmean.engine.lloyd.driver import Run, lloyd
from nearmean.engine.lloyd.immediate import ImmediateStep
from nearmean.engine.lloyd.relaxed import RelaxedStep
from nearmean.engine.lloyd.step import LLOYD, Step
from nearmean.engine.lloyd.stopping import Stopping, relative_gain
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.dense import DenseBlock
from nearmean.fit.history import History, in_order_of, iteration_reporter
from nearmean.fit.result import Stage
from nearmean.fit.stages.base import FitState, PlannedStage, Solution, Unsuited, is_lower

OVER_RELAXED = "over-relaxed lloyd"


@dataclass
class Iterate(PlannedStage):
    """The run on all rows whose iterations are counted, and can be traced."""

    method: str
    """ "lloyd", "macqueen" or "hartigan"."""
    stopping: Stopping

    def run(self, state: FitState) -> Iterator[Stage]:
        source, step = state.source, _step_for(self.method, state.source)
        history = History(source, state.settings, step)
        run = lloyd(source, state.centres, self.stopping, history.watcher, step)
        state.solution, state.centres = Solution(run, state.centres, history), run.centres
        if self.stopping.max_iter:
            yield _record(self.method, source, self.stopping, run)
        else:
            yield Stage("assign", source.n, sse=run.totals.cost, outcome={"stop": run.stop})


@dataclass
class CheckSettled(PlannedStage):
    """Unsuited unless moving the centres to their means would gain too little to be worth another sweep."""

    stopping: Stopping

    def run(self, state: FitState) -> Iterator[Stage]:
        source, centres = state.source, state.centres
        totals = source.measure(centres)
        moves = source.moves(centres, source.admissible(totals.means, centres))
        if not totals.weights.all() or (
            moves.any() and relative_gain(moves, totals) > self.stopping.relative_gain
        ):
            raise Unsuited
        yield from ()


@dataclass
class Relax(PlannedStage):
    """Over-relaxed iterations, which carry a search's centres to more rows."""

    stopping: Stopping
    on_sample: bool = False

    def run(self, state: FitState) -> Iterator[Stage]:
        rows = state.working.rows if self.on_sample else state.source
        stopping = self.stopping._replace(min_gain=None)
        run = lloyd(
            rows, state.centres, stopping, iteration_reporter(state.settings, "search"), RelaxedStep()
        )
        state.centres = run.centres
        yield _record(OVER_RELAXED, rows, stopping, run)


@dataclass
class Polish(PlannedStage):
    """Iterate from a search's centres on all rows. The result replaces the solution only if it is lower."""

    method: str
    stopping: Stopping
    keeps_numbers: bool
    """Each cluster takes the number of a near one of the solution."""

    def run(self, state: FitState) -> Iterator[Stage]:
        source, solution, centres = state.source, state.solution, state.centres
        best, solution.is_searched = solution.run, True
        if centres is best.centres and best.stop == "converged":
            return
        start = in_order_of(best.centres, centres) if self.keeps_numbers else centres
        report = iteration_reporter(state.settings, "search")
        run = lloyd(source, start, self.stopping, report, _step_for(self.method, source))
        if is_lower(run.totals.cost, best.totals.cost):
            solution.run = run._replace(n_iter=best.n_iter, stop=best.stop)
            yield _record(self.method, source, self.stopping, run)
        state.centres = solution.run.centres


def _step_for(method: str, source: Source) -> Step:
    if method in ("lloyd", OVER_RELAXED):
        return LLOYD if method == "lloyd" else RelaxedStep()
    assert isinstance(source.held, DenseBlock)
    return ImmediateStep(source.held, hartigan=method == "hartigan")


def _record(name: str, rows: Source, stopping: Stopping, run: Run) -> Stage:
    return Stage(name, rows.n, stopping.parameters(), run.n_iter, run.totals.cost, {"stop": run.stop})
