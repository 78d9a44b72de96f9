"""Balance the clusters by an offset on each, so that `predict` keeps the balance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.rows import lifted
from nearmean.engine.lloyd.driver import Run, iterate
from nearmean.engine.lloyd.record import Snapshot, Stop
from nearmean.engine.lloyd.step import LLOYD, Iteration
from nearmean.engine.sizes.balancing import BalancingStep
from nearmean.engine.sizes.border import corrected_prices
from nearmean.engine.sizes.paths import Bounds
from nearmean.engine.sizes.relocation import relocated
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.stream import Stream
from nearmean.engine.sources.totals import Totals
from nearmean.fit.history import History, report_progress
from nearmean.fit.result import Stage
from nearmean.fit.settings import Settings
from nearmean.fit.stages.base import FitState, PlannedStage, Solution

_SAMPLE_ROWS, _SAMPLE_CLUSTER_ROWS = 30_000, 400
_SWEEPS, _THOROUGH_SWEEPS = {"fast": 4, "auto": 12}, 100
_LEAST_GAIN = 1e-6
"""Sweeps end early once the centres' moves save less than this share of the SSE."""
_AIM = 0.9
"""Prices aim within this share of the tolerance, as a few rows choose a cluster that they did not list."""
_BORDER_CLUSTER_ROWS, _LEAST_BORDER_ROWS, _BORDER_ROW_BYTES = 128, 20_000, 400
_STALE, _MOST_LATE_MOVES = 0.02, 5
"""The last prices can draw rows from far off. Centres follow them where that saves this share of the SSE."""
_PATIENCE = 10
"""The fit fails after so many passes that leave the loads no nearer to the bounds."""


def balancing_sample_size(source: Source, k: int) -> int | None:
    """None where the rows are in memory, and a sample would save little."""
    size = max(_SAMPLE_ROWS, _SAMPLE_CLUSTER_ROWS * k)
    return None if source.held and source.n <= 2 * size else size


def balancing_sweeps(settings: Settings) -> int:
    refine = settings.refine
    sweeps = (
        _SWEEPS[refine] if isinstance(refine, str) else max(int(refine * _THOROUGH_SWEEPS), _SWEEPS["auto"])
    )
    return min(sweeps, settings.max_iter)


@dataclass(frozen=True)
class Shares:
    """The weight that some rows give each of k clusters, in `unit`s: the weight of a typical row."""

    mean: float
    heaviest: float
    unit: float

    @classmethod
    def of(cls, source: Source, k: int) -> "Shares":
        weight, rows = source.weight_and_count
        heaviest = max(source.each(lambda block: float(block.weights.max()))) if source.weighted else 1.0
        unit = heaviest if math.isclose(heaviest * rows, weight, rel_tol=1e-12) else weight / rows
        return cls(rows / k, heaviest / unit, unit)

    def excess(self, totals: Totals, balance: float) -> float:
        """The weight by which the clusters are further from the mean than is allowed."""
        tolerance = max(balance * self.mean, self.heaviest) * (1 + 1e-12)
        return float(np.maximum(np.abs(totals.weights / self.unit - self.mean) - tolerance, 0).sum())

    def bounds(self, balance: float) -> Bounds:
        """What to aim for. Where one row is more than the balance allows, that is half a row."""
        width = max(balance * self.mean, self.heaviest / 2) * (1 + 1e-13)
        low, high = max(self.mean - width, min(self.mean, 1) / 2), self.mean + width
        if self.heaviest > 1:
            return Bounds(low, high, slack=0)
        return Bounds(min(math.ceil(low), math.floor(self.mean)), max(math.floor(high), math.ceil(self.mean)))


@dataclass
class Balance(PlannedStage):
    """Iterate with prices on the working rows, and then correct the prices until all rows meet the bounds."""

    balance: float
    sweeps: int

    def run(self, state: FitState) -> Iterator[Stage]:
        source, settings, start = state.source, state.settings, state.centres
        history, block = History(source, settings, LLOYD), state.working.block
        assert isinstance(block, DenseBlock)
        del state.working
        is_sampled, shares = block is not source.held, Shares.of(source, settings.k)
        own = Shares.of(Memory(block), settings.k) if is_sampled else shares
        step = BalancingStep(block, settings.k, own.bounds(_AIM * self.balance), own.unit)
        last, stop = balanced_run(step, start, self.sweeps, state, history)
        yield Stage(
            "balance", block.n, {"max_iter": self.sweeps}, last.number, last.totals.cost, {"stop": stop}
        )

        centres = last.moved
        best: Floats | None = None  # the priced centres that came nearest to the bounds
        least, misses, moves_left = np.inf, 0, 0 if is_sampled else _MOST_LATE_MOVES
        if is_sampled:
            any(step.settle(centres) for _ in range(_PATIENCE))
            prices, mean_margins = step.prices, step.mean_margins
            del step, block  # the passes need the sample's memory
            totals = _totals_at(source, centres, best := lifted(centres, prices))
            centres, least = source.admissible(totals.means, centres), shares.excess(totals, self.balance)
        for passes in count(1):
            # Identical rows can hold `settle` a row short, and the border's rows move as one.
            if is_sampled or misses % 2 or misses > _PATIENCE // 2:
                former, aim = best if misses or passes == 1 else None, shares.bounds(_AIM * self.balance)
                rows = _border_rows(source, settings.k, passes)
                prices = corrected_prices(
                    source, centres, prices, former, mean_margins, aim, shares.unit, rows
                )
            else:
                step.settle(centres)
                prices, mean_margins = step.prices, step.mean_margins
            offsets = prices - prices.min()
            totals = _totals_at(source, centres, priced_centres := lifted(centres, offsets))
            if not (excess := shares.excess(totals, self.balance)):
                means = source.admissible(totals.means, centres)
                if not moves_left or totals.cost <= (1 + _STALE) * totals.error_about(means):
                    break
                centres, moves_left, best, least, misses = means, moves_left - 1, None, np.inf, 0
                continue
            misses += 1
            if excess < 0.9 * least:
                best, least, misses = priced_centres, excess, 0
            if misses == _PATIENCE:
                error = np.abs(totals.weights / shares.unit / shares.mean - 1).max()
                raise ValueError(
                    f"balance={self.balance:g} was not met: a cluster stays {error:.0%} "
                    "off the mean size. Rows that are the same, or nearly so, always share a cluster. "
                    "Drop duplicates, raise balance, or use size_min and size_max, which can part them."
                )
        yield Stage("offsets", source.n, {"balance": self.balance}, passes, totals.cost)
        labels = source.labels(priced_centres, np.inf) if settings.keep_labels else None
        state.centres = centres
        state.solution = Solution(
            Run(centres, totals, last.number, stop), start, history, True, labels, offsets
        )


def _border_rows(source: Source, k: int, attempt: int) -> int:
    """Twice as many for each further attempt, if the memory allows."""
    rows = max(_LEAST_BORDER_ROWS, _BORDER_CLUSTER_ROWS * k, source.n // 8) << min(attempt - 1, 20)
    return min(rows, max(source.memory // _BORDER_ROW_BYTES, 16 * k)) if isinstance(source, Stream) else rows


def balanced_run(
    step: BalancingStep, centres: Floats, sweeps: int, state: FitState, history: History | None = None
) -> tuple[Iteration, Stop]:
    rows, settings = Memory(step.block), state.settings

    def should_stop(last: Iteration) -> Stop | None:
        report_progress(settings, "lloyd", last.number, sweeps, last.totals.cost)
        if history and settings.history != "none":
            is_whole = settings.history == "members" and step.block is state.source.held
            members = step.labels if is_whole else None
            if last.number == 1:
                history.steps.append(Snapshot("start", last.centres, last.totals.cost, members))
            history.steps.append(Snapshot("lloyd", last.moved, last.totals.error_about(last.moved), members))
        if last.totals.cost <= last.totals.wcss.sum() * (1 + _LEAST_GAIN):
            return "tol"
        return "max_iter" if last.number >= sweeps else None

    start = relocated(step.block, step.finder.weights, centres, step.bounds, state.rng)
    return iterate(rows, start, step, should_stop)


def _totals_at(source: Source, centres: Floats, priced_centres: Floats) -> Totals:
    """With each row in its cheapest cluster, but without the prices in the cost."""
    totals = source.measure(priced_centres)
    totals = totals._replace(means=np.ascontiguousarray(totals.means[:, : source.d]))
    return totals._replace(cost=totals.error_about(centres))
