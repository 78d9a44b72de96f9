"""Independent chains of swaps, side by side. Their number and budget never depend on the threads."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nearmean.kernels.arrays import Labels
from nearmean.kernels.threads import run_all
from nearmean.search.chain import BEST, FIRST, advance, chain_for
from nearmean.seeding.cloud import Cloud

_PAUSE_WORK = 2e8
"""Chains pause this often, for Ctrl-C and progress."""
_THREADED_WORK = 3e5


class Budget(NamedTuple):
    chains: int
    trials: float
    work: float
    """For each chain, in vector instructions."""


class Found(NamedTuple):
    labels: Labels
    gain: float
    """As a share of the cost at the first local optimum."""
    agreed: int


def search_swaps(
    cloud: Cloud,
    labels: Labels,
    k: int,
    cap: float,
    budget: Budget,
    rng: np.random.Generator,
    threads: int,
    report: Callable[[float], None],
) -> Found:
    chains = [chain_for(cloud, labels, k, cap, int(seed)) for seed in rng.integers(2**63, size=budget.chains)]
    pause = progress = 0.0
    while progress < 1:
        pause += _PAUSE_WORK
        progress = min(
            run_all(lambda chain: advance(cloud, chain, budget.trials, budget.work, pause), chains, threads)
        )
        report(progress)
    costs = np.array([chain.figures[BEST] for chain in chains])
    agreeing = np.flatnonzero(costs <= costs.min() * (1 + 1e-9))
    best = chains[agreeing[0]]
    return Found(best.best, 1 - costs.min() / best.figures[FIRST] if costs.min() else 0.0, len(agreeing))
