"""Run chains of swaps side by side. Their number and their budget never depend on the threads."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Labels
from nearmean.engine.kernels.threads import run_all, run_aside
from nearmean.engine.search.random_swap.chain import Annealing, chain_for, follow, run_trials
from nearmean.engine.seeding.tiled import TiledPoints

_REPORT_WORK = 2e8
"""Chains pause at least this often, so that their progress can be reported."""
_THREADED_WORK = 1e5
"""With less work, a chain ends before another thread has woken."""
_INTERRUPTIBLE_WORK = 2e7
"""With more work, chains leave the calling thread free for Ctrl-C."""


class SwapBudget(NamedTuple):
    """A chain ends when its trials or its work run out."""

    chains: int
    trials: float
    work: float
    """In vector instructions, as the kernels count them. Unlike seconds, that gives a result that repeats."""
    annealing: Annealing
    follow_every: float = np.inf
    """After so much work, all chains go on from the best one's partition. By default they stay
    independent."""


class SwapResult(NamedTuple):
    labels: Labels
    """(points,) in the order of the tiles. Label k marks a trimmed point."""
    gain: float
    """The share of the SSE at the first local optimum that the swaps saved."""
    agreed: int
    """How many chains ended at the best SSE."""
    trials: int
    """Of all chains together."""


def search_swaps(
    tiled: TiledPoints,
    labels: Labels,
    k: int,
    trim_cost: float,
    budget: SwapBudget,
    rng: np.random.Generator,
    threads: int,
    report: Callable[[float], None],
) -> SwapResult:
    """Start from `labels`. A point is trimmed if its squared distance is above `trim_cost`."""
    seeds = rng.integers(2**63, size=budget.chains)
    chains = [chain_for(tiled, labels, k, trim_cost, int(seed)) for seed in seeds]
    run_until = partial(run_trials, tiled, budget.annealing, float(budget.trials), float(budget.work))
    try:
        pauses_to_follow = 1 + budget.follow_every // _REPORT_WORK if budget.follow_every < np.inf else np.inf
        work_between = budget.follow_every / pauses_to_follow if pauses_to_follow < np.inf else _REPORT_WORK
        for pauses in count(1):
            step = partial(run_until, pauses * work_between)
            job = partial(run_all, step, chains, threads if budget.work > _THREADED_WORK else 1)
            report(progress := min(run_aside(job) if budget.work > _INTERRUPTIBLE_WORK else job()))
            lowest = float(min(chain.best_sse[0] for chain in chains))
            agreeing = [chain for chain in chains if chain.best_sse[0] <= lowest * (1 + 1e-9)]
            if progress == 1:
                break
            if not pauses % pauses_to_follow:
                for chain in chains:
                    follow(chain, agreeing[0])
    finally:
        for chain in chains:
            chain.partition.interrupted[0] = 1
    first = float(agreeing[0].first_sse[0])
    gain = max(1 - lowest / first, 0.0) if first else 0.0
    return SwapResult(
        agreeing[0].best_labels, gain, len(agreeing), sum(int(chain.trials_made[0]) for chain in chains)
    )
