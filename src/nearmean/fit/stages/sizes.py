"""Bound the clusters' sizes: search on a sample, and carry the result to ever more rows."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.lloyd.driver import Run
from nearmean.engine.lloyd.record import Snapshot
from nearmean.engine.lloyd.step import LLOYD, Iteration
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.sizes.balancing import BalancingStep
from nearmean.engine.sizes.paths import Bounds
from nearmean.engine.sizes.search import converge, search_sized
from nearmean.engine.sizes.step import SizedStep, Unmet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.dense import DenseBlock
from nearmean.fit.effort import sized_sweeps
from nearmean.fit.history import History, report_progress, report_search
from nearmean.fit.result import Stage
from nearmean.fit.settings import IMMEDIATE, Settings
from nearmean.fit.stages.balance import balanced_run, balancing_sweeps
from nearmean.fit.stages.base import FitState, PlannedStage, Solution

_SAMPLE_ROWS, _ROWS_PER_CLUSTER = 4000, 150
_FAST_SWEEPS = 3
_SAMPLE_GROWTH = 5
"""Each sample has this many times the rows of the last."""
_FIRST_GAIN, _LATER_GAIN = 1e-4, 3e-4
"""Where tol="auto" stops on the first sample, and on the later ones."""


@dataclass
class BoundSizes(PlannedStage):
    """From the solution without bounds. If that meets them, there is nothing to do."""

    stopping: Stopping
    effort: float

    def run(self, state: FitState) -> Iterator[Stage]:
        settings, sizes = state.settings, state.solution.run.totals.weights
        if (settings.size_min or 0) <= sizes.min() and sizes.max() <= _highest(settings):
            return
        try:
            yield from self._on_growing_samples(state)
        except Unmet:
            raise Unmet(
                f"No way was found to share these weights among {settings.k} clusters within the bounds. "
                "Widen them."
            ) from None

    def _on_growing_samples(self, state: FitState) -> Iterator[Stage]:
        source, settings, k = state.source, state.settings, state.settings.k
        assert source.held
        weights, rng = source.held.weights, np.random.default_rng(settings.seed)
        counted, history = np.flatnonzero(weights), History(source, settings, LLOYD)
        prices: Floats = np.zeros(k)
        for level, rows in enumerate(_nested_samples(counted, k, rng)):
            (step, unit), start = _step_on(source, rows, len(counted), settings), state.centres
            if not level:  # rough prices are cheaper, and centres are carried to where the rows are
                rough = BalancingStep(step.block, k, Bounds(step.low, step.high), 1.0)
                last, stop = balanced_run(rough, start, balancing_sweeps(settings), state)
                yield Stage("balance", len(rows), {}, last.number, last.totals.cost * unit, {"stop": stop})
                start, prices = last.moved, rough.prices
            step.priced.prices, is_last = prices, len(rows) == len(counted)
            gain = self.stopping.relative_gain and (_LATER_GAIN if level else _FIRST_GAIN)
            stopping, n = self.stopping._replace(relative_gain=gain), source.n if is_last else len(rows)
            if settings.refine == "fast":
                stopping = stopping._replace(max_iter=min(stopping.max_iter, _FAST_SWEEPS))
            watch = _recorder(step, unit, history) if is_last else None
            found = first = converge(step, start, stopping, watch=watch)
            outcome = {"stop": first.stop}
            yield Stage(
                "size bounds", n, stopping.parameters(), first.n_iter, first.totals.cost * unit, outcome
            )
            if self.effort and not level and settings.refine != "fast":
                sweeps = self.effort * sized_sweeps(len(rows), source.d, k, step.has_equal_weights)
                found = search_sized(step, first, stopping, sweeps, rng, partial(report_search, settings))
                saved = 1 - found.totals.cost / first.totals.cost if first.totals.cost else 0.0
                yield Stage("bounded search", n, sse=found.totals.cost * unit, outcome={"gain": saved})
            state.centres, prices = found.centres, found.prices
        labels = _with_weightless(source, found.labels, found.centres)
        sizes = np.bincount(found.labels, weights[counted], k).astype(np.float64)
        totals = found.totals._replace(cost=found.totals.cost * unit, weights=sizes)
        state.solution = Solution(
            Run(found.centres, totals, first.n_iter, first.stop), start, history, True, labels
        )


def _highest(settings: Settings) -> float:
    return np.inf if settings.size_max is None else settings.size_max


def _nested_samples(counted: Indices, k: int, rng: np.random.Generator) -> list[Indices]:
    """The smallest first, and last all rows."""
    levels, least = [counted], max(_SAMPLE_ROWS, _ROWS_PER_CLUSTER * k)
    while len(rows := levels[0]) > 2 * least:
        levels.insert(0, rows[rng.random(len(rows), np.float32) < max(1 / _SAMPLE_GROWTH, least / len(rows))])
    return levels


def _step_on(source: Source, rows: Indices, n: int, settings: Settings) -> tuple[SizedStep, float]:
    """The step for these of the n rows that have weight, and the typical weight, in which it counts."""
    whole, k = source.held, settings.k
    assert whole
    weights = whole.weights[rows]
    has_equal_weights = weights.min() == weights.max()
    unit, share = (
        float(weights[0] if has_equal_weights else weights.mean()),
        weights.sum() / source.weight_and_count[0],
    )
    low = max((settings.size_min or 0) * share, weights.min()) / unit
    high = min(_highest(settings) * share / unit, len(rows))
    if len(rows) < n:  # a sample need only come near the bounds
        slack = 0 if has_equal_weights else weights.max() / unit
        low, high = max(math.floor(low) - slack, weights.min() / unit), math.ceil(high) + slack
    elif has_equal_weights:
        low, high = _whole_rows(low, high)
    block = whole.twin(weighted=False) if has_equal_weights and len(rows) == whole.n else None
    block = block or whole.subset(rows, None if has_equal_weights else weights / unit, whole.settings)
    assert isinstance(block, DenseBlock)
    return SizedStep(block, k, float(low), float(high)), unit


def _whole_rows(low: float, high: float) -> tuple[int, int]:
    return math.ceil(low * (1 - 1e-12)), math.floor(high * (1 + 1e-12))


def _with_weightless(source: Source, counted_labels: Labels, centres: Floats) -> Labels:
    """Labels for all rows. One of no weight fills no cluster, and so goes to its nearest centre."""
    assert source.held
    block, labels = source.held, np.empty(source.n, np.int32)
    labels[block.weights > 0] = counted_labels
    if len(weightless := np.flatnonzero(block.weights == 0)):
        labels[weightless] = block.subset(weightless, None, block.settings).labels(centres, np.inf)
    return labels


def _recorder(step: SizedStep, unit: float, history: History) -> Callable[[Iteration], None]:
    settings, steps = history.settings, history.steps

    def record(last: Iteration) -> None:
        report_progress(settings, "lloyd", last.number, settings.max_iter, last.totals.cost * unit)
        if settings.history == "none":
            return
        members = None
        if settings.history == "members" and step.labels is not None:
            members = _with_weightless(history.source, step.labels, last.centres)
        if last.number == 1:
            steps.append(Snapshot("start", last.centres, last.totals.cost * unit, members))
        steps.append(Snapshot("lloyd", last.moved, last.totals.error_about(last.moved) * unit, members))

    return record


def check_size_bounds(source: Source, settings: Settings) -> None:
    block, k, low, high = source.held, settings.k, settings.size_min or 0, _highest(settings)
    if not isinstance(block, DenseBlock) or settings.trim or settings.algorithm in IMMEDIATE:
        raise ValueError(
            f"Size bounds need dense rows, and go with neither trim nor the algorithms {IMMEDIATE}."
        )
    (total, n), heaviest = source.weight_and_count, float(block.weights.max())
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
