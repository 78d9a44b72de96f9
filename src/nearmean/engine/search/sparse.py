"""A division of sparse rows. A move touches only the row's own columns."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.sparse import SparseRows, scale_of
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up
from nearmean.engine.kernels.compiling import inline, kernel, record
from nearmean.engine.kernels.memory import OCTET, load, prefetch, store
from nearmean.engine.kernels.moves import Clusters, resultant, tally
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.kernels.vector import bits, equal, fma, lane_of, least, lowest_bit, minimum, splat, where
from nearmean.engine.search.members import Members, members_of
from nearmean.engine.search.threaded import ThreadedDivision, commit, offers
from nearmean.engine.sources.sparse import SparseBlock

_WAVES = 4
"""A sweep's proposals are made in so many parts, each of which sees the moves before it."""
_FIRST_SWEEPS = 4
_AHEAD = 8


@record
class SparsePoints(NamedTuple):
    """The clusters' `means` hold sums here: a line for each column, and then the squared lengths."""

    rows: SparseRows
    lengths: Floats

    @inline
    def fetch(self, i: int) -> None:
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
    def gap(self, clusters: Clusters, j: int, i: int) -> float:
        sums, mass = clusters.means[:, j], clusters.mass[j]
        gap: float = max(self.lengths[i] + (sums[-1] / mass - 2 * self.dot(sums, i)) / mass, 0.0)
        return gap

    @inline
    def shift(self, clusters: Clusters, j: int, i: int, weight: float, gap: float) -> None:
        sums = clusters.means[:, j]
        tally(clusters, j, weight, gap)
        sums[-1] += weight * (2 * self.dot(sums, i) + weight * self.lengths[i])
        self.add_to(sums, i, weight)


class SparseDivision(ThreadedDivision):
    def __init__(self, block: SparseBlock) -> None:
        super().__init__(block.weights, block.settings.cosine, block.settings.threads)
        self.points, self.width = SparsePoints(block.rows, block.squared_lengths()), block.d
        self.row_work = 300 + 60 * len(block.rows.values) / block.n
        counted = np.flatnonzero(self.weights).astype(np.int32)
        waves = np.array_split(counted, min(_WAVES, 1 + len(counted) // 2048))
        self._waves, self._gaps = (
            [Members(wave, np.arange(len(wave) + 1)) for wave in waves],
            np.empty(block.n),
        )

    def begin(self, k: int, rng: np.random.Generator) -> None:
        """From a random partition (Slonim, Friedman and Tishby 2002). Splits follow the commonest words."""
        counted = rng.permutation(np.flatnonzero(self.weights))
        self.labels[counted] = np.arange(len(counted)) % k
        self.relabel(self.labels, min(k, len(counted)))
        self.settle(_FIRST_SWEEPS, k)

    def admit(self, clusters: float) -> bool:
        """Expanded squares lose the error if it is a tiny part of the rows' lengths."""
        return bool(self.clusters.within.sum() > 1e-9 * np.einsum("i,i", self.weights, self.points.lengths))

    def _propose(self, groups: Members, are_rows: bool, out: Labels, gaps: Floats) -> None:
        lanes, count = self.clusters.means.shape[1], len(groups.edges) - 1

        def span(start: int, stop: int) -> None:
            room = aligned(5 * lanes, np.float64).reshape(5, lanes)
            _propose_span(
                self.points,
                self.clusters,
                self.weights,
                self.labels,
                groups,
                are_rows,
                start,
                stop,
                room,
                out,
                gaps,
            )

        run_spans(span, count, self.row_work * (2 + lanes / 8) * len(groups.order) / count / 4, self.threads)

    def settle(self, sweeps: int, reach: int) -> None:
        targets = self.labels.copy()
        for _ in range(sweeps):
            moved = 0
            for wave in self._waves:
                self._propose(wave, True, targets, self._gaps)
                moved += commit(self.points, self.clusters, self.weights, wave.order, targets, self.labels)
            if not moved:
                break
        self.members = members_of(self.labels, self.k)

    def partners(self) -> tuple[Labels, Floats]:
        partners, gaps = np.empty(self.k, np.int32), np.empty(self.k)
        self._propose(self.members, False, partners, gaps)
        return partners, gaps

    def scratch_vector(self) -> Floats:
        return np.zeros(self.width)

    def _recount(self) -> Clusters:
        sums = aligned((self.width + 1) * round_up(self.k, OCTET), np.float64).reshape(self.width + 1, -1)
        mass, within = np.zeros((2, self.k))
        clusters = Clusters(sums, mass, within, np.diff(self.members.edges).astype(float), self.spherical)
        _recount(self.points, self.members, self.weights, clusters)
        return clusters


@kernel
def _recount(points: SparsePoints, members: Members, weights: Floats, clusters: Clusters) -> None:
    for j in range(len(clusters.mass)):
        sums, squares = clusters.means[:, j], 0.0
        for place in range(members.edges[j], members.edges[j + 1]):
            i = members.order[place]
            sums[-1] += weights[i] * (2 * points.dot(sums, i) + weights[i] * points.lengths[i])
            points.add_to(sums, i, weights[i])
            clusters.mass[j] += weights[i]
            squares += weights[i] * points.lengths[i]
        clusters.within[j] = max(squares - sums[-1] / clusters.mass[j], 0.0)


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
    room: Floats,
    out: Labels,
    gaps: Floats,
) -> None:
    """The best cluster for each row, or for each cluster as if it were one row; and the gap to it."""
    rows, lanes, last = points.rows, room.shape[1], len(points.rows.columns) - 1
    scores, masses, resultants, lengths, factors = room[0], room[1], room[2], room[3], room[4]
    for j in range(lanes):
        masses[j], resultants[j], lengths[j] = 1e30, 1.0, np.inf
        if j < len(clusters.mass):
            masses[j], resultants[j] = (
                clusters.mass[j],
                resultant(clusters, clusters.mass[j], clusters.within[j]),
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
        floors, places = splat(scores, np.inf, OCTET), splat(out, 0, OCTET)
        for j in range(0, lanes, OCTET):
            apart = fma(load(scores, j, OCTET), load(factors, j, OCTET), load(lengths, j, OCTET)) + length
            store(scores, j, apart)
            prices = offers(
                apart, load(masses, j, OCTET), load(resultants, j, OCTET), weight, clusters.spherical
            )
            floors, places = minimum(prices, floors), where(prices < floors, j, places)
        masses[home] *= -1
        lane = lowest_bit(bits(equal(floors, least(floors))))
        out[own] = lane_of(places, lane) + lane if least(floors) < np.inf else home
        gaps[own] = max(scores[out[own]], 0.0)
