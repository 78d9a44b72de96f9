"""How much to do: starts, stopping rule and search budget. Budgets count work, never seconds."""

from dataclasses import replace

import numpy as np

from nearmean.assign.base import brute_work
from nearmean.fit.settings import Settings
from nearmean.lloyd.stopping import Stopping
from nearmean.search.swaps import Budget
from nearmean.seeding.cloud import Cloud
from nearmean.sources.base import Source
from nearmean.sources.block import Block, Rules
from nearmean.sources.totals import Totals

_CHEAP_SWEEP = 2e7
"""Below this work for a sweep, tol="auto" runs until no centre moves."""
_RELATIVE_GAIN = 1e-5
KNOBS = {
    "B": 400,
    "small": 8,
    "chains": 2,
    "trials": 1.0,
    "passes": 600,
    "sweeps": 4,
    "floor": 2e7,
    "gain": 1e-5,
}


def is_given(settings: Settings) -> bool:
    return not isinstance(settings.init, str) and not callable(settings.init)


def run_count(settings: Settings) -> int:
    return 1 if settings.n_init == "auto" or is_given(settings) else settings.n_init


def search_effort(settings: Settings) -> float:
    if settings.k == 1:
        return 0.0
    if settings.refine == "auto":
        return 0.0 if is_given(settings) or settings.n_init == 1 else 1.0
    return float(settings.refine)


def stopping_for(source: Source, settings: Settings) -> Stopping:
    stopping = Stopping(settings.max_iter, min_gain=settings.min_gain)
    if settings.tol != "auto":
        return replace(stopping, shift=settings.tol and settings.tol * mean_variance(source))
    cheap = source.n * brute_work(source.d, settings.k) < _CHEAP_SWEEP
    return stopping if cheap else replace(stopping, relative_gain=KNOBS["gain"])


def mean_variance(source: Source) -> float:
    """Of the columns, whatever the weights: the unit of scikit-learn's `tol`."""

    def in_block(block: Block) -> Totals:
        plain = type(block)(
            block.X, None, Rules(block.rules.cosine, block.rules.blanks, threads=block.rules.threads)
        )
        return plain.totals(np.nan_to_num(plain.take(np.arange(1))), np.zeros(block.n, np.int32))

    parts = iter(source.each(in_block))
    totals = next(parts)
    for part in parts:
        totals = totals.merge(part)
    return float(totals.within[0]) / (source.n * source.d)


def budget_for(source: Source, cloud: Cloud, k: int, effort: float, rough: bool) -> Budget:
    """Generous where the cloud is the data itself. A sample's fine detail is not worth as much."""
    tiles, d, _ = cloud.tiles.shape
    chains = KNOBS["small"] if len(cloud.points) <= 512 else KNOBS["chains"]
    one_pass = tiles * (k * (d + 6) + KNOBS["B"])
    work = max(KNOBS["passes"] * one_pass, 3e6)
    if rough:
        work = min(
            work, max(KNOBS["floor"], KNOBS["sweeps"] * source.n * brute_work(min(source.d, 256), k) / 64)
        )
    return Budget(chains, effort * KNOBS["trials"] * (30 * k + 180) * 2 / chains, effort * work)
