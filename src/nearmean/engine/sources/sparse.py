"""A block of sparse rows."""

from copy import copy
from functools import partial
from typing import Any

import numpy as np

from nearmean.engine.assign.sparse import (
    SparseRows,
    assign_sparse,
    measure_sparse,
    rank_sparse,
    scale_of,
    sparse_centres,
    sparse_squares_to_own,
)
from nearmean.engine.jit import kernel
from nearmean.engine.jit.memory import OCTET, load, store
from nearmean.engine.jit.vector import splat, total
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned, squared_lengths
from nearmean.engine.kernels.dtypes import precision_of
from nearmean.engine.kernels.threads import run_all, run_spans
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.sketch import sparse_sketch
from nearmean.engine.sources.totals import Totals


def expand_columns(centres: Floats, used: Indices, d: int) -> Floats:
    """Centres of compacted rows, over all the columns."""
    whole = np.zeros((len(centres), d))
    whole[:, used] = centres[:, : len(used)]
    return whole


def check_indices(X: Any) -> None:
    """SciPy takes a matrix's index arrays on trust, as the kernels do, and both would write outside
    memory."""
    if X.format == "coo":
        axes = zip((X.row, X.col), X.shape, ("row", "column"), strict=True)
    elif X.format in ("csr", "csc", "bsr"):
        lines, width = np.array(X.shape[:: -1 if X.format == "csc" else 1]) // getattr(X, "blocksize", 1)
        starts, stored = X.indptr, min(len(X.indices), len(X.data))
        if len(starts) != lines + 1 or starts[0] or starts[-1] > stored or (starts[1:] < starts[:-1]).any():
            raise ValueError(
                "The sparse matrix X is damaged: its indptr does not ascend from 0 to its entries."
            )
        axes = zip(
            [X.indices[: starts[-1]]], [width], ["row" if X.format == "csc" else "column"], strict=True
        )
    else:
        return
    for indices, size, name in axes:
        # As unsigned, a negative index is large, so one pass finds both kinds.
        if len(indices) and (unsigned := indices.view(f"u{indices.itemsize}")).max() >= size:
            entry = int((unsigned >= size).argmax())
            raise ValueError(
                f"Entry {entry} of the sparse matrix X is in {name} {indices[entry]}, of {size} {name}s."
            )


def _canonical(X: Any) -> Any:
    """CSR of floats, with sorted and distinct columns in each row. The caller's matrix is left as it is."""
    check_indices(X)
    X = X.tocsr().astype(precision_of(X), copy=False)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


class SparseBlock(Block):
    def __init__(self, X: Any, weights: Floats | None, settings: BlockSettings, first: int = 0) -> None:
        super().__init__(_canonical(X), weights, settings, first)
        self.rows = SparseRows(self.X.data, self.X.indices, self.X.indptr, self.scales)
        lengths = self.squared_lengths()
        self._check_lengths(lengths.max(), lengths[: self.n * settings.cosine])
        self.rows = self.rows._replace(scales=self.scales)

    def _over_rows(self, job: Any, centres: Floats, *outputs: Any) -> None:
        laid = self.settings.centre_cache.of(sparse_centres, centres)
        width = len(laid.lengths)

        def span(start: int, stop: int) -> None:
            job(self.rows, laid, start, stop, aligned(width, np.float64), *outputs)

        run_spans(span, self.n, 8 * width * (1 + self.X.nnz / self.n), self.settings.threads)

    def _assign(self, centres: Floats) -> Labels:
        labels, self._distances = np.empty(self.n, np.int32), np.empty(self.n)
        self._over_rows(assign_sparse, centres, labels, self._distances)
        return labels

    def distances_to(self, centres: Floats, labels: Labels) -> Floats:
        out = np.empty(self.n)
        job = partial(sparse_squares_to_own, self.rows, sparse_centres(centres), labels, out)
        run_spans(job, self.n, 100 * self.X.nnz / self.n, self.settings.threads)
        return out

    def all_distances(self, centres: Floats) -> Floats:
        out = np.empty((self.n, len(centres)), self.X.dtype)
        self._over_rows(measure_sparse, centres, out)
        return out

    def nearest_n(self, centres: Floats, count: int) -> tuple[Labels, Floats]:
        indices, squares = np.empty((self.n, count), np.int32), np.empty((self.n, count))
        self._over_rows(rank_sparse, centres, indices, squares)
        return indices, squares

    def _averaged(self, centres: Floats, labels: Labels) -> tuple[Floats, Floats, Floats]:
        """Each cluster's mean, its mass, and the error saved by moving its centre there."""
        k, weights = len(centres), np.array(self.weights)
        mass = np.bincount(labels + 1, weights, k + 1)[1:].astype(np.float64)
        order = np.argsort(labels.astype(np.min_scalar_type(-k)), kind="stable")
        edges = np.searchsorted(labels[order], np.arange(k + 1))
        means = np.empty_like(centres)

        def average(j: int) -> float:
            return _average(self.rows, weights, order[edges[j] : edges[j + 1]], mass[j], centres[j], means[j])

        return (
            means,
            mass,
            np.array(run_all(average, range(k), self.settings.threads if self.X.nnz > 10**5 else 1)),
        )

    def means(self, centres: Floats, labels: Labels) -> Floats:
        return self._averaged(centres, labels)[0]

    def totals(self, centres: Floats, labels: Labels, cutoff: float = np.inf) -> Totals:
        means, mass, saved = self._averaged(centres, labels)
        costs = np.bincount(labels + 1, self.weights * self.distances(centres), len(centres) + 1)[1:]
        # Where the rows all but equal their centre, summing them again would only jiggle it for ever.
        settled = costs <= 1e-26 * mass * squared_lengths(centres)
        means[settled] = centres[settled]
        return Totals(means, mass[:, None], mass, np.maximum(costs - saved, 0), float(costs.sum()), cutoff)

    def take(self, indices: Indices) -> Floats:
        rows: Floats = self.X[indices].astype(np.float64).toarray()
        return rows * self.scales[indices, None] if self.settings.cosine else rows

    def compacted(self, spare: int = 0) -> tuple["SparseBlock", Indices]:
        """The same rows over only the columns that they use, and `spare` empty ones; and which those are."""
        X, occurs = self.X, np.zeros(self.d, bool)
        occurs[X.indices] = True
        used, places = np.flatnonzero(occurs), np.empty(self.d, X.indices.dtype)
        places[used] = np.arange(len(used))
        twin = copy(self)  # with the same scales, to the bit
        twin.d, twin._centres = max(len(used) + spare, 1), None
        twin.X = type(X)((X.data, places[X.indices], X.indptr), shape=(self.n, twin.d))
        twin.rows = self.rows._replace(columns=twin.X.indices, starts=twin.X.indptr)
        return twin, used

    def squared_lengths(self) -> Floats:
        lengths = np.empty(self.n)
        _measure_lengths(self.rows, np.empty(OCTET), lengths)
        return lengths * self.scales**2 if len(self.scales) else lengths

    def sketch(self, width: int, rng: np.random.Generator) -> Floats:
        return sparse_sketch(self.X, self.scales[:, None] if self.settings.cosine else 1.0, width, rng)

    def _nonzero(self, rows: slice | Indices) -> tuple[Indices, Indices, Floats]:
        entries = self.X[rows].tocoo()
        entries.eliminate_zeros()
        return entries.row, entries.col, entries.data


@kernel
def _measure_lengths(rows: SparseRows, lanes: Floats, lengths: Floats) -> None:
    """Summed in a dense row's order, so that both forms give the same unit vector."""
    for i in range(len(lengths)):
        store(lanes, 0, splat(lanes, 0.0, OCTET))
        for entry in range(rows.starts[i], rows.starts[i + 1]):
            lanes[rows.columns[entry] % OCTET] += np.float64(rows.values[entry]) ** 2
        lengths[i] = total(load(lanes, 0, OCTET))


@kernel
def _average(
    rows: SparseRows, weights: Floats, members: Indices, mass: float, centre: Floats, mean: Floats
) -> float:
    """Write the members' mean, and give their mass times its squared distance from the centre."""
    for t in range(len(mean)):
        mean[t] = 0
    for i in members:
        factor = weights[i] * scale_of(rows, i)
        for entry in range(rows.starts[i], rows.starts[i + 1]):
            mean[np.uintp(rows.columns[np.uintp(entry)])] += factor * rows.values[np.uintp(entry)]
    offset = 0.0
    for t in range(len(mean)):
        mean[t] = mean[t] / mass if mass else centre[t]
        offset += (mean[t] - centre[t]) ** 2
    return offset * mass
