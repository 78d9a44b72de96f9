"""Mini-batch k-means (Sculley 2010), on the same blocks and kernels as a full fit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, squared_lengths
from nearmean.engine.lloyd.record import Stop
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.sparse import SparseBlock, expand_columns
from nearmean.engine.sources.totals import Totals
from nearmean.fit.plan import is_given, plan_first_batch
from nearmean.fit.result import Stage
from nearmean.fit.run import run_plan
from nearmean.fit.settings import Settings
from nearmean.fit.stages.base import FitState

_REASSIGN_ROWS_PER_CLUSTER = 10
_LEAST_FACTOR = 1e-30


@dataclass
class Learner:
    """Pickled estimators hold it, so its name and fields must stay."""

    centres: Floats
    """(k, d) each still to be multiplied by its entry of `factors`, if there are any."""
    counts: Floats
    """(k,) the total weight of the rows that each centre has been given."""
    rng: np.random.Generator
    rows_since_review: int = 0
    factors: Floats | None = None
    """(k,) a sparse batch multiplies a centre by one factor in all columns that it does not use. Keeping that
    factor here spares touching those columns."""
    lengths: Floats | None = None
    """(k,) the centres' squared lengths, while there are factors."""
    shift: float = 0.0
    """The centres' squared moves in the last batch, summed."""

    def current(self) -> Floats:
        return self.centres if self.factors is None else self.centres * self.factors[:, None]

    def place(self, centres: Floats) -> None:
        self.centres, self.factors, self.lengths = centres, None, None

    def learn(self, batch: Block, reassignment_ratio: float) -> Totals:
        """Each centre becomes the mean of all the rows that it was ever given."""
        if isinstance(batch, SparseBlock) and uses_few_columns(batch):
            return self._learn_in_own_columns(batch, reassignment_ratio)
        moved, _, totals = self._moved(self.current(), batch, reassignment_ratio)
        self.place(moved)
        return totals

    def _learn_in_own_columns(self, batch: SparseBlock, ratio: float) -> Totals:
        """In the batch's columns, and one more that holds each centre's length in all the others."""
        if self.factors is None or self.lengths is None:
            self.centres = self.centres.copy()
            self.factors, self.lengths = np.ones(len(self.counts)), squared_lengths(self.centres)
        compact, used = batch.compacted(spare=1)
        inside = self.centres.take(used, axis=1) * self.factors[:, None]
        outside = np.sqrt(np.maximum(self.lengths - squared_lengths(inside), 0))
        moved, kept, totals = self._moved(np.column_stack([inside, outside]), compact, ratio)
        self.factors, self.lengths = self.factors * kept, squared_lengths(moved)
        for j in np.flatnonzero(self.factors < _LEAST_FACTOR):
            self.centres[j] *= self.factors[j]
            self.factors[j] = 1
        self.centres[:, used] = moved[:, :-1] / self.factors[:, None]
        return totals

    def _moved(self, centres: Floats, batch: Block, ratio: float) -> tuple[Floats, Floats, Totals]:
        """The next centres, the share of each that is still the old one, and the batch's totals."""
        batch.forget()
        totals = batch.totals(centres, batch.nearest(centres))
        self.rows_since_review += batch.n
        review = (
            self.rows_since_review >= _REASSIGN_ROWS_PER_CLUSTER * len(self.counts) or not self.counts.all()
        )
        self.counts = self.counts + totals.weights
        shares = totals.weights / np.maximum(self.counts, 1e-300)
        moved = centres + (totals.means - centres) * shares[:, None]
        if review:
            self.rows_since_review = 0
            shares[self._reassign(moved, batch, ratio)] = 1
        self.shift = float(squared_lengths(moved - centres).sum())
        return moved, 1 - shares, totals

    def _reassign(self, centres: Floats, batch: Block, ratio: float) -> Indices:
        """Move the centres with the least counts to rows of the batch, as scikit-learn does. Returns
        which."""
        starved = np.flatnonzero(self.counts < ratio * self.counts.max())
        if len(starved):
            counted = np.flatnonzero(batch.weights)
            starved = starved[
                np.argsort(self.counts[starved])[: min(len(counted) // 2, len(self.counts) - 1)]
            ]
            centres[starved] = batch.take(self.rng.choice(counted, len(starved), replace=False))
            self.counts[starved] = np.delete(self.counts, starved).min()
        return starved


def uses_few_columns(batch: Block) -> bool:
    return isinstance(batch, SparseBlock) and 2 * len(batch.rows.values) < batch.d


def batches(whole: Block, size: int, rng: np.random.Generator) -> Iterator[Block]:
    """Rows drawn by weight, with replacement, for ever."""
    running = np.cumsum(whole.weights) if len(whole.given_weights) else None
    block_settings = replace(whole.settings, algorithm="lloyd")
    while True:
        draws = rng.random(size)
        rows: Indices = (
            (draws * whole.n).astype(np.intp)
            if running is None
            else running.searchsorted(draws * running[-1], "right")
        )
        yield whole.subset(rows, None, block_settings)


class BatchStep(Step):
    """Learns from the next batch in place of a sweep over all rows."""

    def __init__(self, learner: Learner, batches: Iterator[Block], reassignment_ratio: float) -> None:
        self.learner, self.batches, self.reassignment_ratio = learner, batches, reassignment_ratio

    def sweep(self, source: Source, centres: Floats) -> Totals:
        return self.learner.learn(next(self.batches), self.reassignment_ratio)

    def move(self, source: Source, centres: Floats, totals: Totals) -> Floats:
        return self.learner.centres


@dataclass
class EarlyStopping:
    """scikit-learn's rule for mini-batches: stop on a small move, or when the smoothed error stays up."""

    learner: Learner
    steps: int
    shift: float
    most_idle: int | None
    smoothing: float
    error: float = math.nan
    smoothed: float = math.nan
    lowest: float = math.inf
    idle: int = 0

    def __call__(self, last: Iteration) -> Stop | None:
        self.error = last.totals.cost / last.totals.weights.sum()
        # The first batch shows the start, not the progress.
        fresh = last.number <= 2
        self.smoothed = self.error if fresh else self.smoothed + (self.error - self.smoothed) * self.smoothing
        if last.number > 1:
            self.idle = 0 if self.smoothed < self.lowest else self.idle + 1
            self.lowest = min(self.lowest, self.smoothed)
            if self.shift and self.learner.shift <= self.shift:
                return "tol"
            if self.most_idle is not None and self.idle >= self.most_idle:
                return "min_gain"
        return "max_iter" if last.number >= self.steps else None


def first_centres(
    whole: Block, settings: Settings, init_size: int, rng: np.random.Generator
) -> tuple[Floats, list[Stage]]:
    """From `init_size` rows, with the stages that found them."""
    block = whole if init_size >= whole.n or is_given(settings) else next(batches(whole, init_size, rng))
    used = None
    if isinstance(block, SparseBlock) and isinstance(settings.init, str):
        block, used = block.compacted()
    state, stages = FitState(Memory(block), settings), list[Stage]()
    state.rng = rng
    run_plan(plan_first_batch(state.source, settings), state, stages)
    return state.centres if used is None else expand_columns(state.centres, used, whole.d), stages
