"""A block of dense rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.assign.byte_screen import nearest_n
from nearmean.engine.assign.choice import assigner_for
from nearmean.engine.assign.distances import centre_panels, measure_all
from nearmean.engine.assign.hamerly import BruteForce
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.dtypes import readable, widened
from nearmean.engine.kernels.moves import Clusters, move_each_row
from nearmean.engine.kernels.rows import (
    NONE,
    ROWS_IN_A_SUM,
    Rows,
    measure_lengths,
    rows_against,
    rows_of,
    squares_to_own,
    sum_squares_to_own,
)
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.sources.block import Block, BlockSettings, cutoff_with_ties
from nearmean.engine.sources.sketch import dense_sketch
from nearmean.engine.sources.sums import RunningSums
from nearmean.engine.sources.totals import Totals

_CHECKED_CELLS = 256
_WIDENED_CELLS = 2**16
"""Fewer are read from a float64 copy, which spares compiling the kernels for another type."""


class DenseBlock(Block):
    def __init__(
        self,
        X: Floats,
        weights: Floats | None,
        settings: BlockSettings,
        first: int = 0,
        checked: bool = False,
    ) -> None:
        super().__init__(readable(X), weights, settings, first)
        is_small = self.X.size <= _WIDENED_CELLS and self.X.dtype != np.float64
        self.rows = rows_of(
            widened(self.X) if is_small else self.X, NONE, self.given_weights, settings.blanks
        )
        self._row_work = brute_force_work(self.d, 0)
        self._is_checked = not settings.cosine and (checked or self.X.dtype.kind in "iu")
        # Predicting is a single sweep, which may show the cells to be sound, so its check waits.
        if settings.cosine or not settings.centre_cache.are_fixed:
            self._check()
        self._assigner: Callable[[Floats], Labels] | None = None
        self._assigned: tuple[int, ...] = ()
        self._sums: RunningSums | None = None

    def _check(self) -> None:
        if self._is_checked:
            return
        X, parts, lengths = self.X, [self.rows], np.empty(self.n * self.settings.cosine)
        if not len(lengths) and X.size > _WIDENED_CELLS and X.flags.forc:  # as long rows, it is read faster
            flat, whole = X.ravel("K"), X.size - X.size % _CHECKED_CELLS
            parts = [rows_of(flat[:whole].reshape(-1, _CHECKED_CELLS)), rows_of(flat[None, whole - 1 :])]
        greatest = []
        for rows in parts:
            job = partial(measure_lengths, rows, self.settings.blanks, lengths)
            greatest += run_spans(job, rows.n, brute_force_work(rows.d, 0), self.settings.threads)
        self._check_lengths(sum(greatest), lengths)
        self._is_checked = True
        if len(lengths):
            self.rows = self.rows._replace(scales=self.scales, weights=self.given_weights)

    def forget(self) -> None:
        super().forget()
        self._assigner = self._sums = None

    def _assign(self, centres: Floats) -> Labels:
        if self._assigner is None or self._assigned != centres.shape:  # its buffers have one size
            self._assigned = centres.shape
            settings = self.settings
            self._assigner = assigner_for(
                rows_against(self.rows, centres),
                len(centres),
                settings.algorithm,
                settings.threads,
                settings.centre_cache,
            )
        if not self._is_checked and isinstance(self._assigner, BruteForce):  # the others need sound cells
            labels = self._assigner(centres)
            if not self._assigner.rows_are_sound:
                self._check()
            return labels
        self._check()
        return self._assigner(centres)

    def error(self, centres: Floats, cutoff: float) -> float:
        parts = np.empty(-(-self.n // ROWS_IN_A_SUM))
        job = partial(
            sum_squares_to_own, self.rows, centres, self.nearest(centres), cutoff_with_ties(cutoff), parts
        )
        run_spans(job, len(parts), ROWS_IN_A_SUM * self._row_work, self.settings.threads)
        return float(parts.sum())

    def distances_to(self, centres: Floats, labels: Labels) -> Floats:
        out = np.empty(self.n)
        run_spans(
            partial(squares_to_own, self.rows, centres, labels, out),
            self.n,
            self._row_work,
            self.settings.threads,
        )
        return out

    def totals(self, centres: Floats, labels: Labels, cutoff: float = np.inf) -> Totals:
        if self._sums is None or self._sums.k != len(centres):
            self._sums = RunningSums(self.rows, len(centres), self.settings.blanks, self.settings.threads)
        return self._sums.totals(labels, np.ascontiguousarray(centres[:, : self.d]), cutoff)

    def take(self, indices: Indices) -> Floats:
        rows: Floats = widened(self.cells(indices))
        return rows * self.scales[indices, None] if self.settings.cosine else rows

    def all_distances(self, centres: Floats) -> Floats:
        self._check()
        out = np.empty((self.n, len(centres)), self.dtype)
        measure_all(
            self.rows,
            centres,
            self.settings.centre_cache.of(centre_panels, centres),
            self.settings.threads,
            out,
        )
        return out

    def nearest_n(self, centres: Floats, count: int) -> tuple[Labels, Floats]:
        self._check()
        return nearest_n(
            rows_against(self.rows, centres),
            centres,
            count,
            self.settings.threads,
            self.settings.centre_cache,
        )

    def extent(self) -> float:
        return super().extent() if self.dtype is np.float64 else 1.0  # no narrower type gets near the limits

    def cells(self, rows: Indices) -> Any:
        X, cells = self.X, np.empty((len(rows), self.d), self.X.dtype)

        def span(start: int, stop: int) -> None:
            if X.flags.c_contiguous:  # "wrap" spares a buffer
                X.take(rows[start:stop], axis=0, out=cells[start:stop], mode="wrap")
            else:
                cells[start:stop] = X[rows[start:stop]]

        run_spans(span, len(rows), self._row_work, self.settings.threads)
        return cells

    def rows_among(self, indices: Indices) -> Rows:
        """A packed copy of some rows, as they are measured."""
        weights = self.weights[indices] if len(self.given_weights) else NONE
        return rows_of(self.take(indices), NONE, weights, self.settings.blanks)

    def sketch(self, width: int, rng: np.random.Generator) -> Floats:
        return dense_sketch(self.rows, self.take, width, rng, self.settings.threads)

    def move_rows(self, clusters: Clusters, labels: Labels, hartigan: bool) -> None:
        """In order, move each row where that pays. The clusters and the labels follow."""
        point = np.zeros((1, clusters.means.shape[1]))
        job = partial(move_each_row, self.rows, clusters, hartigan, point, labels)
        run_spans(job, self.n, len(clusters.mass) * self._row_work, 1)

    def _nonzero(self, rows: slice | Indices) -> tuple[Indices, Indices, Floats]:
        cells = widened(self.X[rows])
        down, across = cells.nonzero()
        return down, across, cells[down, across]
