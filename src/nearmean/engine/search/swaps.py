"""Independent chains of swaps, side by side. Their number and budget never depend on the threads."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Labels
from nearmean.engine.kernels.threads import run_all, run_aside
from nearmean.engine.search.chain import BEST, FIRST, Manner, advance, chain_for
from nearmean.engine.search.partition import HALT
from nearmean.engine.seeding.tiled import TiledPoints

_PAUSE_WORK = 2e8
"""Chains pause this often, to tell of their progress."""


class Budget(NamedTuple):
    chains: int
    trials: float
    work: float
    """For each chain, in vector instructions."""
    manner: Manner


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
            step = partial(advance, tiled, budget.manner, budget.trials, budget.work, rounds * _PAUSE_WORK)
            report(progress := min(run_aside(partial(run_all, step, chains, threads))))
            if progress == 1:
                break
    finally:
        for chain in chains:
            chain.partition.terms[HALT] = 1
    costs = np.array([chain.figures[BEST] for chain in chains])
    agreeing = np.flatnonzero(costs <= costs.min() * (1 + 1e-9))
    best = chains[agreeing[0]]
    return SwapResult(
        best.best,
        max(float(1 - costs.min() / best.figures[FIRST]), 0.0) if costs.min() else 0.0,
        len(agreeing),
    )
