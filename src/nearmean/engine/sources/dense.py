"""A block of dense rows."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nearmean.engine.assign.base import brute_work
from nearmean.engine.assign.choice import assigner_for
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.rows import measure_all, measure_lengths, measure_own, rows_of
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.sources.block import Block, BlockSettings, precision_of
from nearmean.engine.sources.sums import RunningSums
from nearmean.engine.sources.totals import Totals


def as_floats(X: Floats) -> Floats:
    """As kernels read it. Native float32 and float64 are not copied, whatever their layout."""
    X = np.asarray(X, precision_of(X))
    return X if X.flags.aligned else X.copy()


class DenseBlock(Block):
    def __init__(
        self,
        X: Floats,
        weights: Floats | None,
        settings: BlockSettings,
        first: int = 0,
        checked: bool = False,
    ) -> None:
        super().__init__(as_floats(X), weights, settings, first)
        self.rows = rows_of(self.X, weights=self.given_weights)
        self._reading = brute_work(self.d, 0)
        if settings.cosine or not checked:
            lengths = np.empty(self.n * settings.cosine)
            greatest = run_spans(
                partial(measure_lengths, self.rows, settings.blanks, lengths),
                self.n,
                self._reading,
                settings.threads,
            )
            self._accept(greatest[0] if len(greatest) == 1 else float(np.max(greatest)), lengths)
            self.rows = self.rows._replace(scales=self.scales)
        self._assigner: Callable[[Floats], Labels] | None = None
        self._sums: RunningSums | None = None

    def forget(self) -> None:
        super().forget()
        self._assigner = self._sums = None

    def _assign(self, centres: Floats) -> Labels:
        if self._assigner is None:
            settings = self.settings
            self._assigner = assigner_for(
                self.rows, len(centres), settings.algorithm, settings.blanks, settings.threads
            )
        return self._assigner(centres)

    def distances_to(self, centres: Floats, labels: Labels) -> Floats:
        out = np.empty(self.n)
        run_spans(
            partial(measure_own, self.rows, centres, labels, out),
            self.n,
            self._reading,
            self.settings.threads,
        )
        return out

    def totals(self, centres: Floats, labels: Labels, cutoff: float = np.inf) -> Totals:
        if self._sums is None:
            self._sums = RunningSums(self.rows, len(centres), self.settings.blanks, self.settings.threads)
        return self._sums.totals(labels, centres, cutoff)

    def take(self, indices: Indices) -> Floats:
        rows: Floats = self.X[indices].astype(np.float64, order="C", copy=False)
        return rows * self.scales[indices, None] if self.settings.cosine else rows

    def all_distances(self, centres: Floats) -> Floats:
        out = np.empty((self.n, len(centres)), self.X.dtype)
        work = len(centres) * self._reading / 3
        run_spans(partial(measure_all, self.rows, centres, out), self.n, work, self.settings.threads)
        return out

    def _nonzero(self, start: int, stop: int) -> tuple[Indices, Indices, Floats]:
        rows, columns = self.X[start:stop].nonzero()
        return rows, columns, self.X[start + rows, columns]
