"""The one runner: it carries out a plan, and returns the stages that ran."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from nearmean.engine.gpu.device import running_on
from nearmean.fit.checks import check_error
from nearmean.fit.opening import open_checked, open_whole
from nearmean.fit.plan import plan_for, search_effort
from nearmean.fit.result import Fit, Search, Stage
from nearmean.fit.settings import Settings
from nearmean.fit.stages.base import Attempt, BestOf, FitState, Plan, Unsuited, is_lower


def fit(X: Any, settings: Settings, weights: Any = None) -> Fit:
    """Cluster an array, a sparse matrix, a memory map or a Dask collection."""
    source = (open_whole if settings.is_sized else open_checked)(X, settings, weights)
    with running_on(source.settings.device) if source.settings.device else nullcontext():
        state, stages = FitState(source, settings), list[Stage]()
        run_plan(plan_for(source, settings), state, stages)
        result = _result_of(state, stages)
    return state.restore(result) if state.restore else result


def run_plan(plan: Plan, state: FitState, ran: list[Stage]) -> None:
    """Each stage is added to `ran` once it has run."""
    for item in plan:
        if not isinstance(item, tuple):
            ran += item.run(state)
        elif isinstance(item, Attempt):
            try:
                run_plan(item.stages, state, ran)
                continue
            except Unsuited:
                pass  # the fallback runs outside this clause, which holds on to the failed stage's memory
            run_plan(item.fallback, state, ran)
        elif isinstance(item, BestOf):
            ran += _best_of(item, state)
        else:
            for _ in range(item.most):
                before = state.solution.run
                run_plan(item.stages, state, ran)
                if state.solution.run is before:
                    break


def _best_of(item: BestOf, state: FitState) -> list[Stage]:
    """Only the best run's stages are told."""
    best, best_stages = None, list[Stage]()
    for _ in range(item.runs):
        run_plan(item.stages, state, stages := list[Stage]())
        if best is None or is_lower(state.solution.run.totals.cost, best.run.totals.cost):
            best, best_stages = state.solution, stages
    assert best
    state.solution, state.centres = best, best.run.centres
    return [*best_stages, Stage("best of", state.source.n, {"runs": item.runs}, sse=best.run.totals.cost)]


def _result_of(state: FitState, stages: list[Stage]) -> Fit:
    source, settings, solution = state.source, state.settings, state.solution
    run, totals, labels = solution.run, solution.run.totals, solution.labels
    check_error(source, totals.cost)
    history = solution.history.ended_at(run, solution.is_searched, labels)
    if labels is None and settings.keep_labels:
        labels = source.labels(run.centres, totals.cutoff)
    return Fit(
        run.centres,
        labels,
        totals.cost,
        totals.weights,
        run.n_iter,
        run.stop,
        totals.cutoff,
        solution.start,
        history,
        Search.of(stages, source.n, totals.cost) if search_effort(settings) else None,
        stages,
        np.zeros(settings.k) if solution.offsets is None else solution.offsets,
    )
