"""A partition of sparse rows. A move touches only the row's own columns.

Threads propose moves against centres that stand still. Each move is then checked again, in order, against
the clusters as they are by then. So the SSE only falls, and the thread count changes nothing.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.sparse import SparseRows, scale_of
from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.jit.memory import OCTET, load, prefetch, store
from nearmean.engine.jit.vector import bits, equal, fma, lane_of, least, lowest_bit, minimum, splat, where
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up
from nearmean.engine.kernels.moves import Clusters, can_leave, count_point, joining_cost, mean_length
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.split_merge.hartigan import HartiganPartition, move_costs
from nearmean.engine.search.split_merge.members import Members, members_of
from nearmean.engine.sources.sparse import SparseBlock

_PARTS = 4
"""A sweep's proposals are made in so many parts, each of which sees the moves before it."""
_FIRST_SWEEPS = 4
_AHEAD = 8


@record
class SparsePoints(NamedTuple):
    """With these, `Clusters.means` is (d + 1, k): each cluster's weighted sum of rows, then its squared
    length.

    A move changes a sum in the row's columns alone, where it would change a mean in all.
    """

    rows: SparseRows
    lengths: Floats

    @inline
    def prefetch_point(self, i: int) -> None:
        prefetch(self.rows.values, self.rows.starts[i])
        prefetch(self.rows.columns, self.rows.starts[i])

    @inline
    def dot(self, vector: Floats, i: int) -> float:
        rows, product = self.rows, 0.0
        for entry in range(rows.starts[i], rows.starts[i + 1]):
            product += rows.values[np.uintp(entry)] * vector[np.uintp(rows.columns[np.uintp(entry)])]
        return product * scale_of(rows, i)

    @inline
    def add_to(self, vector: Floats, i: int, factor: float) -> None:
        rows, step = self.rows, factor * scale_of(self.rows, i)
        for entry in range(rows.starts[i], rows.starts[i + 1]):
            vector[np.uintp(rows.columns[np.uintp(entry)])] += step * rows.values[np.uintp(entry)]

    @inline
    def clear(self, vector: Floats, members: Labels) -> None:
        for i in members:
            for entry in range(self.rows.starts[i], self.rows.starts[i + 1]):
                vector[np.uintp(self.rows.columns[np.uintp(entry)])] = 0

    @inline
    def square(self, clusters: Clusters, j: int, i: int) -> float:
        sums, mass = clusters.means[:, j], clusters.mass[j]
        square: float = max(self.lengths[i] + (sums[-1] / mass - 2 * self.dot(sums, i)) / mass, 0.0)
        return square

    @inline
    def add_point(self, clusters: Clusters, j: int, i: int, weight: float, square: float) -> None:
        sums = clusters.means[:, j]
        count_point(clusters, j, weight, square)
        sums[-1] += weight * (2 * self.dot(sums, i) + weight * self.lengths[i])
        self.add_to(sums, i, weight)


class SparsePartition(HartiganPartition):
    def __init__(self, block: SparseBlock) -> None:
        super().__init__(block.weights, block.settings.cosine, block.settings.threads)
        self.points, self.width = SparsePoints(block.rows, block.squared_lengths()), block.d
        self.row_work = 300 + 60 * len(block.rows.values) / block.n
        counted = np.flatnonzero(self.weights).astype(np.int32)
        parts = np.array_split(counted, min(_PARTS, 1 + len(counted) // 2048))
        self._parts, self._squares = (
            [Members(rows_part, np.arange(len(rows_part) + 1)) for rows_part in parts],
            np.empty(block.n),
        )

    def start(self, k: int, rng: np.random.Generator) -> None:
        """From a random partition (Slonim, Friedman and Tishby 2002), as cuts would follow the commonest
        words."""
        counted = rng.permutation(np.flatnonzero(self.weights))
        self.labels[counted] = np.arange(len(counted)) % k
        self.restore(self.labels, min(k, len(counted)))
        self.improve(_FIRST_SWEEPS, k)

    def admit_rows(self, rows: float) -> bool:
        """|x|² + |c|² - 2 x·c cancels, if the SSE is a tiny part of the rows' squared lengths."""
        return bool(self.clusters.wcss.sum() > 1e-9 * np.einsum("i,i", self.weights, self.points.lengths))

    def _propose(self, groups: Members, are_rows: bool, out: Labels, squares: Floats) -> None:
        lanes, count = self.clusters.means.shape[1], len(groups.edges) - 1

        def span(start: int, stop: int) -> None:
            scratch = aligned(5 * lanes, np.float64).reshape(5, lanes)
            _propose_span(
                self.points,
                self.clusters,
                self.weights,
                self.labels,
                groups,
                are_rows,
                start,
                stop,
                scratch,
                out,
                squares,
            )

        run_spans(span, count, self.row_work * (2 + lanes / 8) * len(groups.order) / count / 4, self.threads)

    def improve(self, sweeps: int, neighbours: int) -> None:
        targets = self.labels.copy()
        for _ in range(sweeps):
            moved = 0
            for rows_part in self._parts:
                self._propose(rows_part, True, targets, self._squares)
                moved += _make_moves(
                    self.points, self.clusters, self.weights, rows_part.order, targets, self.labels
                )
            if not moved:
                break
        self.members = members_of(self.labels, self.k)

    def merge_partners(self) -> tuple[Labels, Floats]:
        partners, squares = np.empty(self.k, np.int32), np.empty(self.k)
        self._propose(self.members, False, partners, squares)
        return partners, squares

    def scratch_vector(self) -> Floats:
        return np.zeros(self.width)

    def _build_clusters(self) -> Clusters:
        sums = aligned((self.width + 1) * round_up(self.k, OCTET), np.float64).reshape(self.width + 1, -1)
        mass, wcss = np.zeros((2, self.k))
        clusters = Clusters(sums, mass, wcss, np.diff(self.members.edges).astype(float), self.spherical)
        _build_clusters(self.points, self.members, self.weights, clusters)
        return clusters


@kernel
def _make_moves(
    points: SparsePoints, clusters: Clusters, weights: Floats, rows: Labels, targets: Labels, labels: Labels
) -> int:
    """Move each of these rows to its target, if that still lowers the SSE. Returns how many moved."""
    moved = 0
    for place in range(len(rows)):
        points.prefetch_point(rows[min(place + 4, len(rows) - 1)])
        i = rows[place]
        home, target, weight = labels[i], targets[i], weights[i]
        if target != home and can_leave(clusters, home, weight):
            to_home, square = points.square(clusters, home, i), points.square(clusters, target, i)
            if joining_cost(clusters, target, weight, square) < -joining_cost(
                clusters, home, -weight, to_home
            ) * (1 - 1e-6):
                points.add_point(clusters, home, i, -weight, to_home)
                points.add_point(clusters, target, i, weight, square)
                labels[i] = target
                moved += 1
    return moved


@kernel
def _build_clusters(points: SparsePoints, members: Members, weights: Floats, clusters: Clusters) -> None:
    for j in range(len(clusters.mass)):
        sums, squares = clusters.means[:, j], 0.0
        for place in range(members.edges[j], members.edges[j + 1]):
            i = members.order[place]
            sums[-1] += weights[i] * (2 * points.dot(sums, i) + weights[i] * points.lengths[i])
            points.add_to(sums, i, weights[i])
            clusters.mass[j] += weights[i]
            squares += weights[i] * points.lengths[i]
        clusters.wcss[j] = max(squares - sums[-1] / clusters.mass[j], 0.0)


@kernel
def _propose_span(
    points: SparsePoints,
    clusters: Clusters,
    weights: Floats,
    labels: Labels,
    members: Members,
    are_rows: bool,
    start: int,
    stop: int,
    scratch: Floats,
    out: Labels,
    squares: Floats,
) -> None:
    """The best cluster for each row, or for each cluster as if it were one row; and the squared distance."""
    rows, lanes, last = points.rows, scratch.shape[1], len(points.rows.columns) - 1
    scores, masses, mean_lengths, lengths, factors = (
        scratch[0],
        scratch[1],
        scratch[2],
        scratch[3],
        scratch[4],
    )
    for j in range(lanes):
        masses[j], mean_lengths[j], lengths[j] = 1e30, 1.0, np.inf
        if j < len(clusters.mass):
            masses[j], mean_lengths[j] = (
                clusters.mass[j],
                mean_length(clusters, clusters.mass[j], clusters.wcss[j]),
            )
            lengths[j], factors[j] = clusters.means[-1, j] / masses[j] / masses[j], -2 / masses[j]
    for group in range(start, stop):
        first = members.edges[group]
        own = members.order[first] if are_rows else group
        home = labels[own] if are_rows else own
        weight, length = (weights[own], points.lengths[own]) if are_rows else (masses[own], lengths[own])
        for j in range(0, lanes, OCTET):
            store(scores, j, splat(scores, 0.0, OCTET))
        for place in range(first, members.edges[group + 1]):
            i = members.order[place]
            share = scale_of(rows, i) * weights[i] / weight
            for entry in range(rows.starts[i], rows.starts[i + 1]):
                value, line = rows.values[np.uintp(entry)] * share, rows.columns[np.uintp(entry)] * lanes
                later = rows.columns[np.uintp(min(entry + _AHEAD, last))] * lanes
                for j in range(0, lanes, OCTET):
                    prefetch(clusters.means, later + j)
                    store(
                        scores, j, fma(load(clusters.means, line + j, OCTET), value, load(scores, j, OCTET))
                    )
        masses[home] *= -1
        spherical = clusters.spherical and are_rows  # its first-order cost is far off for a whole cluster
        lowest_lanes, places = splat(scores, np.inf, OCTET), splat(out, 0, OCTET)
        for j in range(0, lanes, OCTET):
            squares_to = (
                fma(load(scores, j, OCTET), load(factors, j, OCTET), load(lengths, j, OCTET)) + length
            )
            store(scores, j, squares_to)
            mass = load(masses, j, OCTET)
            costs = move_costs(squares_to, mass / (mass + weight), load(mean_lengths, j, OCTET), spherical)
            lowest_lanes, places = minimum(costs, lowest_lanes), where(costs < lowest_lanes, j, places)
        masses[home] *= -1
        lane = lowest_bit(bits(equal(lowest_lanes, least(lowest_lanes))))
        out[own] = lane_of(places, lane) + lane if least(lowest_lanes) < np.inf else home
        squares[own] = max(scores[out[own]], 0.0)
