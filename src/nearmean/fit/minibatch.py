"""Mini-batch k-means (Sculley 2010), on the same blocks and kernels as a full fit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, squared_lengths
from nearmean.engine.lloyd.record import Stop
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.sparse import SparseBlock, spread_out
from nearmean.engine.sources.totals import Totals
from nearmean.fit.budgets import thorough_budget
from nearmean.fit.plan import is_given, plan_for
from nearmean.fit.refining import grown, swapped
from nearmean.fit.running import start_of
from nearmean.fit.settings import Settings

_REVIEW_ROWS_PER_CLUSTER = 10
_SEARCH_EFFORT = 0.1
_LEAST_FACTOR = 1e-30


@dataclass
class Learner:
    centres: Floats
    """Each is still to be multiplied by its factor, if there are any."""
    counts: Floats
    """The weight that each centre has absorbed."""
    rng: np.random.Generator
    rows_since_review: int = 0
    factors: Floats | None = None
    """A sparse batch shrinks a centre alike in all the columns that it does not use. That is noted here."""
    lengths: Floats | None = None
    """Of the centres, squared, while there are factors."""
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
        """One more column stands for all the others, with each centre's length in them."""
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
            self.rows_since_review >= _REVIEW_ROWS_PER_CLUSTER * len(self.counts) or not self.counts.all()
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
        """Move the starved centres to rows of the batch, as scikit-learn does, and say which they were."""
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
class Patience:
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


def first_centres(whole: Block, settings: Settings, init_size: int, rng: np.random.Generator) -> Floats:
    """The best of the starts on `init_size` rows, and then a short search there."""
    if is_given(settings):
        return start_of(Memory(whole), settings, lambda: WorkingSet(whole, rng))
    block = whole if init_size >= whole.n else next(batches(whole, init_size, rng))
    if isinstance(block, SparseBlock) and isinstance(settings.init, str):
        compact, used = block.compacted()
        return spread_out(_searched_start(compact, settings, rng), used, block.d)
    return _searched_start(block, settings, rng)


def _searched_start(block: Block, settings: Settings, rng: np.random.Generator) -> Floats:
    working = WorkingSet(block, rng)
    rows, plan = working.rows, plan_for(working.rows, settings)
    if plan.grown and (found := grown(rows, block, settings, plan.grown.growth, rng)):
        return found[0]
    starts = (start_of(rows, settings, lambda: working) for _ in range(plan.runs))
    centres = min(starts, key=lambda each: rows.measure(each).cost)
    if plan.search != "none":
        budget = thorough_budget(rows, rows.census[1], settings.k, _SEARCH_EFFORT, rough=True)
        centres, _ = swapped(working, centres, settings, replace(plan, budget=budget, rough=True))
    return rows.admissible(centres, centres)
