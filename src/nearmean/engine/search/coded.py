"""A division of dense rows, held as bytes. A row is offered only the clusters near its own."""

from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.quantised import codes_of
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, squared_lengths
from nearmean.engine.kernels.bytes import BLOCK, load_row_bytes
from nearmean.engine.kernels.codes import (
    ROUNDED_LENGTH,
    STEP,
    encode_rotated,
    fetch_code,
    frame_about,
    rounding_errors,
)
from nearmean.engine.kernels.compiling import inline, kernel, record
from nearmean.engine.kernels.memory import load, store
from nearmean.engine.kernels.moves import Clusters, tally
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.kernels.vector import Lanes, fma, splat, total
from nearmean.engine.search.division import MOST_NOISE
from nearmean.engine.search.members import Members, members_of
from nearmean.engine.search.neighbours import (
    code_clusters,
    everyone_for,
    find_neighbours,
    propose,
)
from nearmean.engine.search.threaded import ThreadedDivision, commit
from nearmean.engine.sources.dense import DenseBlock

_LEAST_ROWS, _ROWS_PER_CLUSTER, _SAMPLED_CLUSTERS = 2048, 256, 128
"""While clusters are few, a sample serves. All rows take part by the time there are _SAMPLED_CLUSTERS."""


@record
class CodedPoints(NamedTuple):
    codes: Floats
    width: int

    @inline
    def fetch(self, i: int) -> None:
        fetch_code(self.codes, i)

    @inline
    def block(self, i: int, t: int) -> Lanes:
        return load_row_bytes(self.codes, i * self.codes.shape[1] + t // 4, BLOCK)

    @inline
    def dot(self, vector: Floats, i: int) -> float:
        products = splat(vector, 0.0, BLOCK)
        for t in range(0, self.width, BLOCK):
            products = fma(self.block(i, t), load(vector, t, BLOCK), products)
        product: float = total(products) * self.codes[i, STEP]
        return product

    @inline
    def add_to(self, vector: Floats, i: int, factor: float) -> None:
        step = factor * self.codes[i, STEP]
        for t in range(0, self.width, BLOCK):
            store(vector, t, fma(self.block(i, t), step, load(vector, t, BLOCK)))

    @inline
    def clear(self, vector: Floats, rows: Labels) -> None:
        for t in range(0, self.width, BLOCK):
            store(vector, t, splat(vector, 0.0, BLOCK))

    @inline
    def gap(self, clusters: Clusters, j: int, i: int) -> float:
        squares, step = splat(self.codes, 0.0, BLOCK), -self.codes[i, STEP]
        for t in range(0, self.width, BLOCK):
            gaps = fma(self.block(i, t), step, load(clusters.means, j * self.width + t, BLOCK))
            squares = fma(gaps, gaps, squares)
        return np.float64(total(squares))

    @inline
    def shift(self, clusters: Clusters, j: int, i: int, weight: float, gap: float) -> None:
        share, step = tally(clusters, j, weight, gap), -self.codes[i, STEP]
        for t in range(0, self.width, BLOCK):
            mean = load(clusters.means, j * self.width + t, BLOCK)
            store(clusters.means, j * self.width + t, fma(fma(self.block(i, t), step, mean), -share, mean))


class CodedDivision(ThreadedDivision):
    def __init__(self, block: DenseBlock) -> None:
        super().__init__(block.weights, block.settings.cosine, block.settings.threads)
        self._counted = np.flatnonzero(self.weights)
        some = block.take(self._counted[:: 1 + len(self._counted) // 128])
        self.frame = frame_about(some, scaled=not self.spherical, is_portable=True)
        self.points = CodedPoints(codes_of(block.rows, self.frame, self.threads), self.frame.blocks * BLOCK)
        self.row_work = 200 + 4 * self.points.width
        self._noise = rounding_errors(self.points.codes) * self.weights
        self._is_finite = np.isfinite(self._noise.sum())

    def begin(self, k: int, rng: np.random.Generator) -> None:
        self._waits = np.full(len(self.labels), np.inf, np.float32)
        self._waits[self._counted] = rng.random(len(self._counted), np.float32)
        self.labels[self._waits < self._share(1)] = 0
        self.relabel(self.labels, 1)

    def _share(self, clusters: float) -> float:
        n = len(self._counted)
        return min(max(_LEAST_ROWS / n, clusters * _ROWS_PER_CLUSTER / n, clusters / _SAMPLED_CLUSTERS), 2.0)

    def admit(self, clusters: float) -> bool:
        if not self._is_finite:
            return False
        if len(self.members.order) < len(self._counted):
            newcomers = np.flatnonzero((self._waits < self._share(clusters)) & (self.labels < 0)).astype(
                np.int32
            )
            if len(newcomers):
                k, edges = self.k, np.append(np.zeros(self.k + 1, np.int64), len(newcomers))
                offered = everyone_for(k, k + 1)
                self._propose(
                    self.points.codes, self.weights, Members(newcomers, edges), offered, self.labels
                )
                self.relabel(self.labels, k)
        return bool(self._noise[self.members.order].sum() <= MOST_NOISE * self.clusters.within.sum())

    def _propose(
        self, codes: Floats, weights: Floats, members: Members, offered: Labels, out: Labels
    ) -> None:
        propose(codes, weights, code_clusters(self.frame, self.clusters), members, offered, self.threads, out)

    def _neighbours(self, reach: int) -> Labels:
        if self.k <= reach:
            return everyone_for(self.k, self.k)
        return find_neighbours(self._as_rows(), code_clusters(self.frame, self.clusters), reach, self.threads)

    def _as_rows(self) -> Floats:
        codes = aligned(self.k * self.points.codes.shape[1]).reshape(self.k, -1)
        encode_rotated(self.clusters.means, self.frame, False, codes)
        return codes

    def settle(self, sweeps: int, reach: int) -> None:
        self._offered, targets = self._neighbours(reach), self.labels.copy()
        for _ in range(sweeps):
            self._propose(self.points.codes, self.weights, self.members, self._offered, targets)
            wishing = np.flatnonzero(targets != self.labels).astype(np.int32)
            if not commit(self.points, self.clusters, self.weights, wishing, targets, self.labels):
                break
            self.members = members_of(self.labels, self.k)

    def partners(self) -> tuple[Labels, Floats]:
        each, means = np.arange(self.k + 1, dtype=np.int32), self.clusters.means
        partners = each[:-1].copy()
        alone = Members(each[:-1], each.astype(np.int64))
        self._propose(self._as_rows(), self.clusters.mass, alone, self._offered, partners)
        return partners, squared_lengths(means - means[partners])

    def scratch_vector(self) -> Floats:
        return aligned(self.points.width)

    def _recount(self) -> Clusters:
        means = aligned(self.k * self.points.width).reshape(self.k, -1)
        mass, within = np.zeros((2, self.k))
        clusters = Clusters(means, mass, within, np.diff(self.members.edges).astype(float), self.spherical)
        job = partial(_recount, self.points, self.members, self.weights, clusters)
        run_spans(job, self.k, self.row_work * len(self.members.order) / self.k, self.threads)
        return clusters


@kernel
def _recount(
    points: CodedPoints, members: Members, weights: Floats, clusters: Clusters, start: int, stop: int
) -> None:
    last = len(members.order) - 1
    for j in range(start, stop):
        mean, mass, squares = clusters.means[j], 0.0, 0.0
        for place in range(members.edges[j], members.edges[j + 1]):
            points.fetch(members.order[min(place + 6, last)])
            i = members.order[place]
            points.add_to(mean, i, weights[i])
            mass, squares = mass + weights[i], squares + weights[i] * points.codes[i, ROUNDED_LENGTH]
        for t in range(0, points.width, BLOCK):
            cells = load(mean, t, BLOCK) * (1 / mass)
            store(mean, t, cells)
            squares -= mass * total(cells * cells)
        clusters.mass[j], clusters.within[j] = mass, max(squares, 0.0)
