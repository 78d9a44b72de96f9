"""A partition of dense rows, held as bytes. A row is tried only in the clusters near its own."""

from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.byte_screen import codes_of
from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.jit.bytes import BLOCK_COLUMNS, load_row_bytes
from nearmean.engine.jit.memory import load, store
from nearmean.engine.jit.vector import Lanes, fma, splat, total
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, squared_lengths
from nearmean.engine.kernels.codes import (
    ROUNDED_SQUARED_LENGTH,
    STEP,
    encode_rotated,
    frame_about,
    prefetch_code,
    rounding_errors,
)
from nearmean.engine.kernels.moves import Clusters, count_point
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.split_merge.hartigan import HartiganPartition, make_moves
from nearmean.engine.search.split_merge.members import Members, members_of
from nearmean.engine.search.split_merge.neighbours import (
    all_clusters_for,
    code_clusters,
    find_neighbours,
    propose,
)
from nearmean.engine.search.split_merge.partition import MOST_ROUNDING
from nearmean.engine.sources.dense import DenseBlock

_LEAST_ROWS, _ROWS_PER_CLUSTER, _SAMPLED_CLUSTERS = 2048, 256, 128
"""While clusters are few, a sample serves. All rows take part by the time there are _SAMPLED_CLUSTERS."""


@record
class CodedPoints(NamedTuple):
    """The rows in the rotated space of their codes. `SparsePoints` has the same methods."""

    codes: Floats
    """(n, words)"""
    width: int
    """The columns, padded to whole blocks."""

    @inline
    def prefetch_point(self, i: int) -> None:
        prefetch_code(self.codes, i)

    @inline
    def block(self, i: int, t: int) -> Lanes:
        return load_row_bytes(self.codes, i * self.codes.shape[1] + t // 4, BLOCK_COLUMNS)

    @inline
    def dot(self, vector: Floats, i: int) -> float:
        products = splat(vector, 0.0, BLOCK_COLUMNS)
        for t in range(0, self.width, BLOCK_COLUMNS):
            products = fma(self.block(i, t), load(vector, t, BLOCK_COLUMNS), products)
        product: float = total(products) * self.codes[i, STEP]
        return product

    @inline
    def add_to(self, vector: Floats, i: int, factor: float) -> None:
        step = factor * self.codes[i, STEP]
        for t in range(0, self.width, BLOCK_COLUMNS):
            store(vector, t, fma(self.block(i, t), step, load(vector, t, BLOCK_COLUMNS)))

    @inline
    def clear(self, vector: Floats, rows: Labels) -> None:
        for t in range(0, self.width, BLOCK_COLUMNS):
            store(vector, t, splat(vector, 0.0, BLOCK_COLUMNS))

    @inline
    def square(self, clusters: Clusters, j: int, i: int) -> float:
        squares, step = splat(self.codes, 0.0, BLOCK_COLUMNS), -self.codes[i, STEP]
        for t in range(0, self.width, BLOCK_COLUMNS):
            differences = fma(self.block(i, t), step, load(clusters.means, j * self.width + t, BLOCK_COLUMNS))
            squares = fma(differences, differences, squares)
        return np.float64(total(squares))

    @inline
    def add_point(self, clusters: Clusters, j: int, i: int, weight: float, square: float) -> None:
        share, step = count_point(clusters, j, weight, square), -self.codes[i, STEP]
        for t in range(0, self.width, BLOCK_COLUMNS):
            mean = load(clusters.means, j * self.width + t, BLOCK_COLUMNS)
            store(clusters.means, j * self.width + t, fma(fma(self.block(i, t), step, mean), -share, mean))


class DensePartition(HartiganPartition):
    def __init__(self, block: DenseBlock) -> None:
        super().__init__(block.weights, block.settings.cosine, block.settings.threads)
        self._counted = np.flatnonzero(self.weights)
        some = block.take(self._counted[:: 1 + len(self._counted) // 128])
        self.frame = frame_about(some, scaled=not self.spherical, is_portable=True)
        self.points = CodedPoints(
            codes_of(block.rows, self.frame, self.threads), self.frame.blocks * BLOCK_COLUMNS
        )
        self.row_work = 200 + 4 * self.points.width
        self._rounding_sse = rounding_errors(self.points.codes) * self.weights
        self._is_finite = np.isfinite(self._rounding_sse.sum())

    def start(self, k: int, rng: np.random.Generator) -> None:
        self._entry_keys = np.full(len(self.labels), np.inf, np.float32)
        self._entry_keys[self._counted] = rng.random(len(self._counted), np.float32)
        self.labels[self._entry_keys < self._share(1)] = 0
        self.restore(self.labels, 1)

    def _share(self, clusters: float) -> float:
        """Of the rows, that take part at so many clusters: those whose random entry key is below it."""
        n = len(self._counted)
        return min(max(_LEAST_ROWS / n, clusters * _ROWS_PER_CLUSTER / n, clusters / _SAMPLED_CLUSTERS), 2.0)

    def admit_rows(self, clusters: float) -> bool:
        if not self._is_finite:
            return False
        if len(self.members.order) < len(self._counted):
            newcomers = np.flatnonzero((self._entry_keys < self._share(clusters)) & (self.labels < 0)).astype(
                np.int32
            )
            if len(newcomers):
                # As the members of an extra cluster, they are tried in all the real ones.
                k, edges = self.k, np.append(np.zeros(self.k + 1, np.int64), len(newcomers))
                candidates = all_clusters_for(k, k + 1)
                self._propose(
                    self.points.codes, self.weights, Members(newcomers, edges), candidates, self.labels
                )
                self.restore(self.labels, k)
        return bool(self._rounding_sse[self.members.order].sum() <= MOST_ROUNDING * self.clusters.wcss.sum())

    def _propose(
        self, codes: Floats, weights: Floats, members: Members, candidates: Labels, out: Labels
    ) -> None:
        propose(
            codes, weights, code_clusters(self.frame, self.clusters), members, candidates, self.threads, out
        )

    def _neighbours(self, neighbours: int) -> Labels:
        if self.k <= neighbours:
            return all_clusters_for(self.k, self.k)
        return find_neighbours(
            self._means_as_row_codes(), code_clusters(self.frame, self.clusters), neighbours, self.threads
        )

    def _means_as_row_codes(self) -> Floats:
        codes = aligned(self.k * self.points.codes.shape[1]).reshape(self.k, -1)
        encode_rotated(self.clusters.means, self.frame, False, codes)
        return codes

    def improve(self, sweeps: int, neighbours: int) -> None:
        self._candidates, targets = self._neighbours(neighbours), self.labels.copy()
        for _ in range(sweeps):
            self._propose(self.points.codes, self.weights, self.members, self._candidates, targets)
            movers = np.flatnonzero(targets != self.labels).astype(np.int32)
            if not make_moves(self.points, self.clusters, self.weights, movers, targets, self.labels):
                break
            self.members = members_of(self.labels, self.k)

    def merge_partners(self) -> tuple[Labels, Floats]:
        """Ward's cost is Hartigan's, for the cluster's mean as one row with all its weight."""
        each, means = np.arange(self.k + 1, dtype=np.int32), self.clusters.means
        partners = each[:-1].copy()
        alone = Members(each[:-1], each.astype(np.int64))
        self._propose(self._means_as_row_codes(), self.clusters.mass, alone, self._candidates, partners)
        return partners, squared_lengths(means - means[partners])

    def scratch_vector(self) -> Floats:
        return aligned(self.points.width)

    def _build_clusters(self) -> Clusters:
        means = aligned(self.k * self.points.width).reshape(self.k, -1)
        mass, wcss = np.zeros((2, self.k))
        clusters = Clusters(means, mass, wcss, np.diff(self.members.edges).astype(float), self.spherical)
        job = partial(_build_clusters, self.points, self.members, self.weights, clusters)
        run_spans(job, self.k, self.row_work * len(self.members.order) / self.k, self.threads)
        return clusters


@kernel
def _build_clusters(
    points: CodedPoints, members: Members, weights: Floats, clusters: Clusters, start: int, stop: int
) -> None:
    last = len(members.order) - 1
    for j in range(start, stop):
        mean, mass, squares = clusters.means[j], 0.0, 0.0
        for place in range(members.edges[j], members.edges[j + 1]):
            points.prefetch_point(members.order[min(place + 6, last)])
            i = members.order[place]
            points.add_to(mean, i, weights[i])
            mass, squares = mass + weights[i], squares + weights[i] * points.codes[i, ROUNDED_SQUARED_LENGTH]
        for t in range(0, points.width, BLOCK_COLUMNS):
            cells = load(mean, t, BLOCK_COLUMNS) * (1 / mass)
            store(mean, t, cells)
            squares -= mass * total(cells * cells)
        clusters.mass[j], clusters.wcss[j] = mass, max(squares, 0.0)
