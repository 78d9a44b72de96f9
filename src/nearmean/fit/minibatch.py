"""Mini-batch k-means (Sculley 2010), on the same blocks and kernels as a full fit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.engine.lloyd.update import admissible
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.memory import Memory
from nearmean.fit.opening import open_block
from nearmean.fit.plan import is_given, run_count, search_effort
from nearmean.fit.refining import swapped
from nearmean.fit.running import given_start
from nearmean.fit.settings import Settings

_REVIEW_ROWS_PER_CLUSTER = 10
_SEARCH_EFFORT = 0.1


class BatchResult(NamedTuple):
    """What one batch did."""

    mean_error: float
    shift: float
    """The centres' squared moves, summed."""


@dataclass
class Learner:
    centres: Floats
    counts: Floats
    """The weight that each centre has absorbed."""
    rng: np.random.Generator
    rows_since_review: int = 0

    def learn(self, batch: Block, reassignment_ratio: float) -> BatchResult:
        """Each centre becomes the mean of all the rows that it was ever given."""
        batch.forget()
        totals = batch.totals(self.centres, batch.nearest(self.centres))
        self.rows_since_review += batch.n
        review = (
            self.rows_since_review >= _REVIEW_ROWS_PER_CLUSTER * len(self.counts) or not self.counts.all()
        )
        self.counts = self.counts + totals.weights
        step = (totals.means - self.centres) * (totals.weights / np.maximum(self.counts, 1e-300))[:, None]
        self.centres = self.centres + step
        shift = float(np.einsum("ij,ij", step, step))
        if review:
            self.rows_since_review = 0
            shift += self._reassign(batch, reassignment_ratio)
        return BatchResult(totals.cost / totals.weights.sum(), shift)

    def _reassign(self, batch: Block, ratio: float) -> float:
        """Move the starved centres to rows of the batch, as scikit-learn does."""
        starved = np.flatnonzero(self.counts < ratio * self.counts.max())
        if not len(starved):
            return 0.0
        counted = np.flatnonzero(batch.weights)
        starved = starved[np.argsort(self.counts[starved])[: min(len(counted) // 2, len(self.counts) - 1)]]
        former = self.centres[starved]
        self.centres[starved] = batch.take(self.rng.choice(counted, len(starved), replace=False))
        self.counts[starved] = np.delete(self.counts, starved).min()
        return float(((self.centres[starved] - former) ** 2).sum())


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
        yield open_block(_rows(whole.X, rows), None, block_settings)


def _rows(X: Any, rows: Indices) -> Any:
    return X.take(rows, axis=0) if isinstance(X, np.ndarray) and X.flags.c_contiguous else X[rows]


def first_centres(whole: Block, settings: Settings, init_size: int, rng: np.random.Generator) -> Floats:
    """The best of the starts on `init_size` rows, and then a short search there."""
    if is_given(settings):
        return given_start(Memory(whole), settings, rng)
    working = WorkingSet(whole if init_size >= whole.n else next(batches(whole, init_size, rng)), rng)

    def start() -> Floats:
        if isinstance(settings.init, str):
            return working.seed(settings.init, settings.k)
        return given_start(working.rows, settings, rng)

    centres = min(
        (start() for _ in range(run_count(settings))), key=lambda each: working.rows.measure(each).cost
    )
    if search_effort(settings):
        centres, _ = swapped(
            working.rows, working, centres, replace(settings, refine=_SEARCH_EFFORT), rough=True
        )
    return admissible(working.rows, centres, centres)
