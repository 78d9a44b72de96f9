"""A whole fit: start, iterate, search."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from nearmean.engine.gpu.device import running_on
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.threads import thread_count
from nearmean.engine.lloyd.driver import Run, lloyd
from nearmean.engine.lloyd.immediate import ImmediateStep
from nearmean.engine.lloyd.record import Snapshot
from nearmean.engine.lloyd.step import LLOYD, Step
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.colours import is_image, palette_of
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.sparse import SparseBlock, spread_out
from nearmean.fit.checks import check_error, check_settings, checked_start
from nearmean.fit.history import History, tell
from nearmean.fit.opening import gpu_for, is_lazy, open_source, working_sets
from nearmean.fit.plan import GrowthPlan, Plan, counts_colours, is_given, plan_for
from nearmean.fit.refining import grown, head_start, refine, relaxed, with_gain
from nearmean.fit.result import Fit, Search
from nearmean.fit.settings import IMMEDIATE, Settings


class _Outcome(NamedTuple):
    run: Run
    start: Floats
    steps: list[Snapshot]
    search: Search | None


def open_checked(X: Any, settings: Settings, weights: Any) -> Source:
    check_settings(settings)
    threads = thread_count(settings.n_jobs)
    device = gpu_for(X, settings.device, settings.blanks, settings)
    block_settings = BlockSettings(
        settings.metric == "cosine", settings.blanks, settings.trim, settings.algorithm, threads, device
    )
    source = open_source(X, weights, block_settings, settings.memory)
    if source.n < settings.k:
        raise ValueError(f"n_samples={source.n} should be >= n_clusters={settings.k}.")
    if not source.census[1]:
        raise ValueError("Every row that has weight is all zeros, and so has no direction for the cosine.")
    return source


def open_whole(X: Any, settings: Settings, weights: Any) -> Memory:
    """For work that picks rows at random: a memory map is not streamed."""
    if is_lazy(X):
        raise ValueError("This needs rows in memory or in a memory map. KMeans takes Dask input.")
    source = open_checked(X, replace(settings, memory=sys.maxsize), weights)
    assert isinstance(source, Memory)
    return source


def start_of(source: Source, settings: Settings, working: Callable[[], WorkingSet]) -> Floats:
    """The working set is not made unless the start needs it."""
    if isinstance(settings.init, str):
        return working().seed(
            settings.init,
            settings.k,
            settings.progress and (lambda done: tell(settings, "seeding", done, settings.k)),
        )
    centres = settings.init if is_given(settings) else settings.init()
    centres = checked_start(centres, settings.k, source.d, source.settings.cosine)
    return source.admissible(centres, centres)


def _step_for(source: Source, algorithm: str) -> Step:
    if algorithm not in IMMEDIATE:
        return LLOYD
    if not (isinstance(source, Memory) and isinstance(source.block, DenseBlock)) or source.settings.blanks:
        raise ValueError(f"algorithm={algorithm!r} needs all rows in memory, dense, and with no blank cell.")
    return ImmediateStep(source.block, algorithm == "hartigan")


def fit(X: Any, settings: Settings, weights: Any = None) -> Fit:
    """Cluster an array, a sparse matrix, a memory map or a Dask collection."""
    if settings.is_sized:
        from nearmean.fit.sizing import fit_sized  # loaded only if needed, as start-up is most of a small job

        return fit_sized(open_whole(X, settings, weights), settings, _fit_source)
    source = open_checked(X, settings, weights)
    if source.settings.device:
        with running_on(source.settings.device):
            return _fit_source(source, settings)
    if (
        isinstance(source, Memory)
        and isinstance(source.block, SparseBlock)
        and isinstance(settings.init, str)
    ):
        return _fit_compacted(source, source.block, settings)
    if isinstance(source, Memory) and is_image(X) and counts_colours(source, settings):
        palette = palette_of(X, source.settings.threads)
        if len(palette.counts) >= settings.k:
            found = _fit_source(open_source(palette.colours, palette.counts, source.settings), settings)
            return replace(found, labels=palette.pixel_labels(found.labels, source.settings.threads))
    return _fit_source(source, settings)


def _fit_compacted(source: Memory, block: SparseBlock, settings: Settings) -> Fit:
    """Centres stay zero in the columns that no row uses, which under hashing are nearly all."""
    compact, used = block.compacted()
    if 2 * compact.d > block.d:
        return _fit_source(source, settings)
    tol = settings.tol if settings.tol == "auto" else settings.tol * compact.d / block.d
    found = _fit_source(Memory(compact), replace(settings, tol=tol))
    spread = partial(spread_out, used=used, d=block.d)
    history = [replace(step, centres=spread(step.centres)) for step in found.history]
    return replace(found, centres=spread(found.centres), start=spread(found.start), history=history)


def _fit_source(source: Source, settings: Settings) -> Fit:
    step, plan = _step_for(source, settings.algorithm), plan_for(source, settings)
    outcome = _from_growth(source, settings, plan.grown) if plan.grown else None
    outcome = outcome or _from_starts(source, settings, plan, step)
    run, totals = outcome.run, outcome.run.totals
    check_error(source, totals.cost)
    labels = source.labels(run.centres, totals.cutoff) if settings.keep_labels else None
    return Fit(
        run.centres,
        labels,
        totals.cost,
        totals.weights,
        run.n_iter,
        run.stop,
        totals.cutoff,
        outcome.start,
        outcome.steps,
        outcome.search,
    )


def _from_growth(source: Source, settings: Settings, plan: GrowthPlan) -> _Outcome | None:
    rng = np.random.default_rng(settings.seed)
    block = working_sets(source).of(source, plan.sample, settings.k, rng).block
    if not (found := grown(source, block, settings, plan.growth, rng)):
        return None
    (start, share), history = found, History(source, settings, LLOYD)
    if plan.relaxed:
        start = relaxed(source, start, settings, plan.stopping).centres
    run = lloyd(source, start, plan.stopping, history.watcher)
    search = Search(share, 1, 1, False, block.n if plan.sample else None)
    return _Outcome(run, start, history.end_at(run, False), with_gain(search, share, run))


def _from_starts(source: Source, settings: Settings, plan: Plan, step: Step) -> _Outcome:
    @cache
    def working() -> WorkingSet:
        rng, evenly = np.random.default_rng(settings.seed), plan.frugal and plan.search == "before"
        return working_sets(source).of(source, plan.sample, settings.k, rng, evenly)

    search = None
    best: tuple[Run, Floats, History] | None = None
    for _ in range(plan.runs):
        start = start_of(source, settings, working)
        source.forget()
        if plan.search == "before":
            start, search = head_start(source, working().on_host, start, settings, plan)
        history = History(source, settings, step)
        run = lloyd(source, start, plan.first_stopping, history.watcher, step)
        if best is None or run.totals.cost < best[0].totals.cost * (1 - 1e-11):
            best = run, start, history
    assert best is not None
    run, start, history = best
    if searched := plan.search in ("line", "after"):
        run, search = refine(source, working().on_host, run, settings, plan, step)
    return _Outcome(run, start, history.end_at(run, searched), search)
