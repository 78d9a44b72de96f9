"""A block of dense rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nearmean.engine.assign.base import brute_work
from nearmean.engine.assign.choice import assigner_for
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.moves import Clusters, move_each_row
from nearmean.engine.kernels.rows import measure_all, measure_lengths, measure_own, rows_of
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.sources.block import Block, BlockSettings, precision_of
from nearmean.engine.sources.sketch import dense_sketch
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
        self.rows = rows_of(self._X, weights=self.given_weights)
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
            self.rows = self.rows._replace(scales=self.scales, weights=self.given_weights)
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
        rows: Floats = self.cells(indices).astype(np.float64, order="C", copy=False)
        return rows * self.scales[indices, None] if self.settings.cosine else rows

    def all_distances(self, centres: Floats) -> Floats:
        out = np.empty((self.n, len(centres)), self._X.dtype)
        work = len(centres) * self._reading / 3
        run_spans(partial(measure_all, self.rows, centres, out), self.n, work, self.settings.threads)
        return out

    def cells(self, rows: Indices) -> Any:
        return self._X.take(rows, axis=0) if self._X.flags.c_contiguous else self._X[rows]

    def sketch(self, width: int, rng: np.random.Generator) -> Floats:
        return dense_sketch(self.rows, self.take, width, rng, self.settings.threads)

    def move_rows(self, clusters: Clusters, labels: Labels, hartigan: bool) -> None:
        """In order, move each row where that pays. The clusters and the labels follow."""
        point = np.zeros((1, clusters.means.shape[1]))
        job = partial(move_each_row, self.rows, clusters, hartigan, point, labels)
        run_spans(job, self.n, len(clusters.mass) * self._reading, 1)

    def _nonzero(self, rows: slice | Indices) -> tuple[Indices, Indices, Floats]:
        cells = self._X[rows]
        places = cells.nonzero()
        return *places, cells[places]
