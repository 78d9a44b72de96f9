"""A whole fit: start, iterate, search."""

import sys
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.threads import thread_count
from nearmean.engine.lloyd.driver import Run, lloyd
from nearmean.engine.lloyd.update import admissible
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.memory import Memory
from nearmean.fit.checks import check_error, check_settings, checked_start
from nearmean.fit.history import History, tell
from nearmean.fit.opening import is_lazy, open_source
from nearmean.fit.plan import is_given, is_rough, run_count, search_effort, stopping_for
from nearmean.fit.refining import head_start, is_line, refine
from nearmean.fit.result import Fit
from nearmean.fit.settings import Settings


def open_checked(X: Any, settings: Settings, weights: Any) -> Source:
    check_settings(settings)
    threads = thread_count(settings.n_jobs)
    block_settings = BlockSettings(
        settings.metric == "cosine", settings.blanks, settings.trim, settings.algorithm, threads
    )
    source = open_source(X, weights, block_settings, settings.memory)
    if source.n < settings.k:
        raise ValueError(f"n_samples={source.n} should be >= n_clusters={settings.k}.")
    return source


def open_whole(X: Any, settings: Settings, weights: Any) -> Memory:
    """For work that picks rows at random: a memory map is not streamed."""
    if is_lazy(X):
        raise ValueError("This needs rows in memory or in a memory map. KMeans takes Dask input.")
    source = open_checked(X, replace(settings, memory=sys.maxsize), weights)
    assert isinstance(source, Memory)
    return source


def given_start(source: Source, settings: Settings, rng: Any) -> Floats:
    centres = settings.init if is_given(settings) else settings.init(rng)
    centres = checked_start(centres, settings.k, source.d, source.settings.cosine)
    return admissible(source, centres, centres)


def fit(X: Any, settings: Settings, weights: Any = None) -> Fit:
    """Cluster an array, a sparse matrix, a memory map or a Dask collection."""
    source = open_checked(X, settings, weights)
    stopping, runs, effort = stopping_for(source, settings), run_count(settings), search_effort(settings)
    rng = cache(lambda: np.random.default_rng(settings.seed))
    working = cache(lambda: WorkingSet.of(source, settings.k, rng()))

    def seed() -> Floats:
        if isinstance(settings.init, str):
            return working().seed(
                settings.init, settings.k, lambda done: tell(settings, "seeding", done, settings.k)
            )
        return given_start(source, settings, None if is_given(settings) else rng())

    search = None
    best: tuple[Run, Floats, History] | None = None
    for _ in range(runs):
        start = seed()
        source.forget()
        if (
            effort
            and runs == 1
            and isinstance(settings.init, str)
            and is_rough(source, working(), settings.k)
            and not is_line(source)
        ):
            start, search = head_start(source, working(), start, settings, stopping)
        history = History(source, settings)
        run = lloyd(source, start, stopping, history.watcher)
        if best is None or run.totals.cost < best[0].totals.cost * (1 - 1e-11):
            best = run, start, history
    assert best is not None
    run, start, history = best

    searched = bool(effort) and search is None
    if searched:
        run, search = refine(source, working(), run, settings, stopping)
    totals = run.totals
    check_error(source, totals.cost)
    labels = source.labels(run.centres, totals.cutoff) if settings.keep_labels else None
    steps = history.end_at(run, searched)
    return Fit(
        run.centres,
        labels,
        totals.cost,
        totals.weights,
        run.n_iter,
        run.stop,
        totals.cutoff,
        start,
        steps,
        search,
    )
