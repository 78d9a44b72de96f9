"""A fit whose clusters' sizes are bounded: search on a sample, and carry the result to ever more rows."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nearmean.engine.kernels.arrays import Indices
from nearmean.engine.lloyd.record import Snapshot
from nearmean.engine.lloyd.step import Iteration
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.sizes.search import Settled, search_sized, settle
from nearmean.engine.sizes.step import SizedStep, Unmet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory
from nearmean.fit.budgets import sized_sweeps
from nearmean.fit.history import tell
from nearmean.fit.plan import plan_for, search_effort
from nearmean.fit.result import Fit, Search
from nearmean.fit.settings import IMMEDIATE, Settings

MOST_SIZED_CLUSTERS = 5_000
"""The graph of clusters takes 32 bytes for each pair."""
_SAMPLE_ROWS, _ROWS_PER_CLUSTER, _WIDENING = 4000, 150, 5
_GAIN, _LATER_GAIN = 1e-4, 3e-4


def fit_sized(source: Memory, settings: Settings, fit_free: Callable[[Source, Settings], Fit]) -> Fit:
    whole, k = source.block, settings.k
    _check(source, settings)
    free = fit_free(source, replace(settings, size_min=None, size_max=None, keep_labels=True))
    if (settings.size_min or 0) <= free.sizes.min() and free.sizes.max() <= _highest(settings):
        return free

    rng, counted = np.random.default_rng(settings.seed), np.flatnonzero(whole.weights)
    stopping, steps = plan_for(source, settings).stopping, list[Snapshot]()
    stopping = replace(stopping, relative_gain=stopping.relative_gain and _GAIN)
    later = replace(stopping, relative_gain=stopping.relative_gain and _LATER_GAIN)
    found, search = None, None
    try:
        for rows in _levels(counted, k, rng):
            step, unit = _step_on(source, rows, len(counted), settings)
            start = free.centres if found is None else found.centres
            step.priced.prices = step.priced.prices if found is None else found.prices
            is_last = len(rows) == len(counted)
            watch = _recorder(step, unit, rows, free, steps, settings) if is_last else None
            first, found = (
                found is None,
                settle(step, start, stopping if found is None else later, watch=watch),
            )
            if first and (
                sweeps := search_effort(settings) * sized_sweeps(len(rows), source.d, k, step.is_even)
            ):
                found, search = _searched(step, found, stopping, sweeps, rng, settings)
                scale = unit * len(counted) / len(rows)
                search = replace(search, gain=search.gain * scale, sample=None if is_last else len(rows))
    except Unmet:
        raise Unmet(
            f"No way was found to share these weights among {k} clusters within the bounds. Widen them."
        ) from None
    assert found is not None
    labels = source.labels(found.centres, np.inf) if len(counted) < whole.n else free.labels
    labels[counted], sse = found.labels, found.totals.cost * unit
    if steps:
        steps.append(
            Snapshot("search", found.centres, sse, labels if settings.history == "members" else None)
        )
    sizes = np.bincount(found.labels, whole.weights[counted], k).astype(np.float64)
    return Fit(found.centres, labels, sse, sizes, found.n_iter, found.stop, np.inf, start, steps, search)


def _searched(
    step: SizedStep,
    first: Settled,
    stopping: Stopping,
    sweeps: float,
    rng: np.random.Generator,
    settings: Settings,
) -> tuple[Settled, Search]:
    best = search_sized(
        step, first, stopping, sweeps, rng, lambda share: tell(settings, "search", int(100 * share), 100)
    )
    search = Search(first.totals.cost - best.totals.cost, 1, 1, False, None)
    return best._replace(n_iter=first.n_iter, stop=first.stop), search


def _highest(settings: Settings) -> float:
    return np.inf if settings.size_max is None else settings.size_max


def _levels(counted: Indices, k: int, rng: np.random.Generator) -> list[Indices]:
    """Nested samples, and then all rows."""
    levels, least = [counted], max(_SAMPLE_ROWS, _ROWS_PER_CLUSTER * k)
    while len(rows := levels[0]) > 2 * least:
        levels.insert(0, rows[rng.random(len(rows), np.float32) < max(1 / _WIDENING, least / len(rows))])
    return levels


def _step_on(source: Memory, rows: Indices, n: int, settings: Settings) -> tuple[SizedStep, float]:
    """The step for these of the n rows that count, and the weight that is its unit."""
    whole, k = source.block, settings.k
    weights = whole.weights[rows]
    is_even = weights.min() == weights.max()
    unit, share = float(weights[0] if is_even else weights.mean()), weights.sum() / source.census[0]
    low = max((settings.size_min or 0) * share, weights.min()) / unit
    high = min(_highest(settings) * share / unit, len(rows))
    if len(rows) < n:  # a sample need only come near the bounds
        slack = 0 if is_even else weights.max() / unit
        low, high = max(math.floor(low) - slack, weights.min() / unit), math.ceil(high) + slack
    elif is_even:
        low, high = _whole_rows(low, high)
    block = whole.twin(weighted=False) if is_even and len(rows) == whole.n else None
    block = block or whole.subset(rows, None if is_even else weights / unit, whole.settings)
    assert isinstance(block, DenseBlock)
    return SizedStep(block, k, float(low), float(high)), unit


def _whole_rows(low: float, high: float) -> tuple[int, int]:
    return math.ceil(low * (1 - 1e-12)), math.floor(high * (1 + 1e-12))


def _recorder(
    step: SizedStep, unit: float, rows: Indices, free: Fit, steps: list[Snapshot], settings: Settings
) -> Callable[[Iteration], None]:
    def record(last: Iteration) -> None:
        tell(settings, "lloyd", last.number, settings.max_iter, last.totals.cost * unit)
        if settings.history == "none":
            return
        members = None
        if settings.history == "members":
            members = free.labels.copy()
            members[rows] = step.labels
        if last.number == 1:
            steps.append(Snapshot("start", last.centres, last.totals.cost * unit, members))
        steps.append(Snapshot("lloyd", last.moved, last.totals.error_about(last.moved) * unit, members))

    return record


def _check(source: Memory, settings: Settings) -> None:
    block, k, low, high = source.block, settings.k, settings.size_min or 0, _highest(settings)
    if not isinstance(block, DenseBlock) or settings.trim or settings.algorithm in IMMEDIATE:
        raise ValueError(
            f"Size bounds need dense rows, and go with neither trim nor the algorithms {IMMEDIATE}."
        )
    if k > MOST_SIZED_CLUSTERS:
        raise ValueError(f"Size bounds take at most {MOST_SIZED_CLUSTERS:,} clusters, not {k:,}.")
    (total, n), heaviest = source.census, float(block.weights.max())
    whole = f"the {n} rows" if not source.weighted else f"the total weight, {total:g}"
    if low > high:
        raise ValueError(f"size_min={low:g} is above size_max={high:g}.")
    if n < k:
        raise ValueError(f"Only {n} rows have any weight, which cannot fill {k} clusters.")
    if heaviest > high:
        raise ValueError(
            f"Row {block.weights.argmax()} weighs {heaviest:g}, which is above size_max={high:g}."
        )
    if math.isclose(heaviest * n, total, rel_tol=1e-13):
        low, high = (heaviest * rows for rows in _whole_rows(low / heaviest, min(high, total) / heaviest))
    if k * low > total * (1 + 1e-12):
        raise ValueError(f"{k} clusters of at least {low:g} need {k * low:g}, which is more than {whole}.")
    if k * high < total * (1 - 1e-12):
        raise ValueError(f"{k} clusters of at most {high:g} hold {k * high:g}, which is less than {whole}.")
