"""Iterated local search under the bounds: perturb some centres, converge, and keep what is better."""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.lloyd.driver import iterate
from nearmean.engine.lloyd.record import Stop
from nearmean.engine.lloyd.step import Iteration
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.lloyd.update import next_centres
from nearmean.engine.sizes.step import SizedStep, Unmet
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.totals import Totals

_PATIENCE = 12.0
"""A trial is abandoned once this many more sweeps as good as its last would not reach the goal."""
_NEAR_BEST = 0.02
"""A trial gets exchanges if it ends within this share of one cluster's SSE of the best."""
_MOST_EXCHANGE_ROUNDS = 200


class SizedSolution(NamedTuple):
    centres: Floats
    labels: Labels
    totals: Totals
    """About these centres."""
    prices: Floats
    n_iter: int
    stop: Stop


def converge(
    step: SizedStep,
    centres: Floats,
    stopping: Stopping,
    goal: float = np.inf,
    watch: Callable[[Iteration], None] | None = None,
) -> SizedSolution:
    """Lloyd's iteration, and then exchanges, from these centres. It gives up if `goal` is out of reach."""
    source, errors = Memory(step.block), [np.inf]
    stop_test = stopping.stop_test(source)

    def should_stop(last: Iteration) -> Stop | None:
        errors.append(float(last.totals.wcss.sum()))
        hopeless = errors[-1] - _PATIENCE * (errors[-2] - errors[-1]) > goal
        return stop_test(last) or ("min_gain" if hopeless else None)

    last, stop = iterate(source, centres, step, should_stop, watch)
    centres, totals = last.moved, last.totals
    for _ in range(_MOST_EXCHANGE_ROUNDS if stop == "converged" and errors[-1] <= goal else 0):
        if not step.exchange_round(totals, centres):
            break
        totals = step.block.totals(centres, cast(Labels, step.labels))
        centres = next_centres(source, centres, totals)
    labels = cast(Labels, step.labels)
    return SizedSolution(
        centres, labels, step.block.totals(centres, labels), step.priced.prices, last.number, stop
    )


def search_sized(
    step: SizedStep,
    best: SizedSolution,
    stopping: Stopping,
    sweeps: float,
    rng: np.random.Generator,
    report: Callable[[float], None],
) -> SizedSolution:
    block, k, spent = step.block, step.k, 0
    while spent < sweeps and best.totals.cost > 0:
        centres, step.priced.prices, step.labels = best.centres.copy(), best.prices.copy(), None
        # Under bounds a centre cannot simply go elsewhere, as its rows must too. So it goes part of the way.
        moved = rng.choice(k, rng.integers(1, min(k, 4) + 1), replace=False)
        way = np.nan_to_num(block.take(rng.integers(block.n, size=len(moved))) - centres[moved])
        centres[moved] += way * rng.uniform(0.3, 1)
        try:
            start = Memory(block).admissible(centres, best.centres)
            trial = converge(step, start, stopping, best.totals.cost * (1 + _NEAR_BEST / k))
        except Unmet:
            trial = best
        best = trial if trial.totals.cost < best.totals.cost * (1 - 1e-11) else best
        spent += trial.n_iter + 2
        report(min(spent / sweeps, 1.0))
    return best
