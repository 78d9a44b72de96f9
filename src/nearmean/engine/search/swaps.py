"""Independent chains of swaps, side by side. Their number and budget never depend on the threads."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Labels
from nearmean.engine.kernels.threads import run_all, run_aside
from nearmean.engine.search.chain import BEST, FIRST, Manner, advance, chain_for, follow
from nearmean.engine.search.partition import HALT
from nearmean.engine.seeding.tiled import TiledPoints

_PAUSE_WORK = 2e8
"""Chains pause this often, to tell of their progress."""
_THREADED_WORK, _BRIEF_WORK = 1e5, 2e7
"""Below the first, a chain ends before a thread wakes. Below the second, Ctrl-C need not reach it."""


class Budget(NamedTuple):
    chains: int
    trials: float
    work: float
    """For each chain, in vector instructions."""
    manner: Manner
    pause: float = _PAUSE_WORK
    """At a shorter pause than the usual, all chains follow the best."""


class SwapResult(NamedTuple):
    labels: Labels
    gain: float
    """As a share of the cost at the first local optimum."""
    agreed: int


def search_swaps(
    tiled: TiledPoints,
    labels: Labels,
    k: int,
    cap: float,
    budget: Budget,
    rng: np.random.Generator,
    threads: int,
    report: Callable[[float], None],
) -> SwapResult:
    chains = [chain_for(tiled, labels, k, cap, int(seed)) for seed in rng.integers(2**63, size=budget.chains)]
    try:
        for rounds in count(1):
            step = partial(
                advance,
                tiled,
                budget.manner,
                float(budget.trials),
                float(budget.work),
                rounds * min(budget.pause, _PAUSE_WORK),
            )
            job = partial(run_all, step, chains, threads if budget.work > _THREADED_WORK else 1)
            report(progress := min(run_aside(job) if budget.work > _BRIEF_WORK else job()))
            lowest = float(min(chain.figures[BEST] for chain in chains))
            agreeing = [chain for chain in chains if chain.figures[BEST] <= lowest * (1 + 1e-9)]
            if progress == 1:
                break
            for chain in chains if budget.pause < _PAUSE_WORK else ():
                follow(chain, agreeing[0])
    finally:
        for chain in chains:
            chain.partition.terms[HALT] = 1
    gain = max(1 - lowest / float(agreeing[0].figures[FIRST]), 0.0) if lowest else 0.0
    return SwapResult(agreeing[0].best, gain, len(agreeing))
