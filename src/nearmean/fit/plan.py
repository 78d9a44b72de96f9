"""How much to do: starts, stopping rule and search budget. Budgets count work, never seconds."""

from dataclasses import replace
from functools import reduce

import numpy as np

from nearmean.engine.assign.base import brute_work
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.search.swaps import Budget
from nearmean.engine.seeding.tiled import LANES, TiledPoints
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.totals import Totals
from nearmean.fit.settings import Settings

_CHEAP_SWEEP = 2e7
"""Below this work for a sweep, tol="auto" runs until no centre moves."""
_RELATIVE_GAIN = 1e-5
_SMALL_POINTS = 512
_PASSES, _LEAST_WORK, _MOST_WORK, _SAMPLE_WORK = 450, 3e6, 4e8, 8e7
"""A chain's work, in brute-force passes over the cloud, and its limits in vector instructions."""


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
    return stopping if cheap else replace(stopping, relative_gain=_RELATIVE_GAIN)


def mean_variance(source: Source) -> float:
    """Of the columns, whatever the weights: the unit of scikit-learn's `tol`."""

    def in_block(block: Block) -> Totals:
        plain = type(block)(
            block.X,
            None,
            BlockSettings(block.settings.cosine, block.settings.blanks, threads=block.settings.threads),
        )
        return plain.totals(np.nan_to_num(plain.take(np.arange(1))), np.zeros(block.n, np.int32))

    totals = reduce(Totals.merge, source.each(in_block))
    return float(totals.within[0]) / (source.n * source.d)


def pass_work(n: int, d: int, k: int) -> float:
    """What it takes a chain to try every point against every centre."""
    return -(-n // LANES) * (k * (d + 6) + 400)


def is_rough(source: Source, working: WorkingSet, k: int) -> bool:
    """Whether the search can only give a head start: it sees a sample or a sketch, or has few passes."""
    return (
        working.sketched or working.block.n < source.n or 20 * pass_work(source.n, source.d, k) > _MOST_WORK
    )


def budget_for(source: Source, tiled: TiledPoints, k: int, effort: float, rough: bool) -> Budget:
    """Generous where the cloud is the data itself. A sample's fine detail is not worth as much."""
    n = len(tiled.points)
    chains, most = 8 if n <= _SMALL_POINTS else 4, _MOST_WORK
    if rough:  # about what a few sweeps over all rows cost
        chains, most = 2, max(_SAMPLE_WORK, source.n * brute_work(min(source.d, 256), k) / 16)
    work = min(max(_PASSES * pass_work(n, tiled.tiles.shape[1], k), _LEAST_WORK), most)
    return Budget(chains, effort * (27 * k + 160), effort * work)
