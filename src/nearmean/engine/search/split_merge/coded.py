"""Dense rows held as bytes, and the means of their clusters."""

from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.jit.bytes import BLOCK_COLUMNS, hadamard, load_row_bytes
from nearmean.engine.jit.memory import load, store
from nearmean.engine.jit.vector import Lanes, equal, fma, splat, total, where
from nearmean.engine.kernels.arrays import Floats, Labels, aligned
from nearmean.engine.kernels.codes import (
    ROUNDED_SQUARED_LENGTH,
    STEP,
    ByteFrame,
    encode,
    prefetch_code,
    shift,
)
from nearmean.engine.kernels.moves import Clusters
from nearmean.engine.kernels.rows import Rows
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.split_merge.members import Members

NO_LABELS = np.empty(0, np.int32)
_AHEAD = 8
"""Rows are prefetched so many before their turn."""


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


@record
class Grouping(NamedTuple):
    """A partition in the three forms that are kept of it."""

    labels: Labels
    members: Members
    clusters: Clusters


def group(
    points: CodedPoints,
    weights: Floats,
    labels: Labels,
    members: Members,
    spherical: bool,
    threads: int,
    former: Grouping | None = None,
) -> Grouping:
    """Sum up the members' clusters: sooner, given a `former` grouping of the same points and weights."""
    k, counts = len(members.edges) - 1, np.diff(members.edges)
    means, (mass, wcss) = aligned(k * points.width).reshape(k, -1), np.zeros((2, k))
    new = Grouping(labels, members, Clusters(means, mass, wcss, counts.astype(float), spherical))
    old, room = former or new._replace(labels=NO_LABELS), 3 * int(counts.max()) + 1

    def span(start: int, stop: int) -> None:
        _sum_clusters(points, weights, old, new, np.empty(room, np.int32), start, stop)

    run_spans(span, k, read_work(points) * len(members.order) / k, threads)
    return new


def read_work(points: CodedPoints) -> float:
    """What it costs to read a point, in multiply-adds."""
    return 200 + 4 * points.width


@inline
def _list_strangers(rows: Labels, labels: Labels, j: int, listed: Labels, count: int) -> int:
    """Add to the `count` rows listed those whose label is not j, and return the new count."""
    for i in rows:
        listed[count] = i
        count += labels[np.uint32(i)] != j
    return count


@inline
def _add_rows(
    points: CodedPoints, rows: Labels, weights: Floats, sign: float, sums: Floats
) -> tuple[float, float]:
    """Returns the rows' weight, and their weighted squared lengths."""
    mass = squares = 0.0
    for place in range(-_AHEAD, len(rows)):
        if place + _AHEAD < len(rows):
            points.prefetch_point(rows[place + _AHEAD])
        if place >= 0:
            i = rows[place]
            points.add_to(sums, i, sign * weights[i])
            mass, squares = mass + weights[i], squares + weights[i] * points.codes[i, ROUNDED_SQUARED_LENGTH]
    return mass, squares


@inline
def _scale(source: Floats, factor: float, out: Floats) -> float:
    """Returns the squared length of `out`."""
    squares = splat(out, 0.0, BLOCK_COLUMNS)
    for t in range(0, len(out), BLOCK_COLUMNS):
        cells = load(source, t, BLOCK_COLUMNS) * factor
        store(out, t, cells)
        squares = fma(cells, cells, squares)
    return np.float64(total(squares))


@kernel
def _sum_clusters(
    points: CodedPoints, weights: Floats, old: Grouping, new: Grouping, listed: Labels, start: int, stop: int
) -> None:
    """Fill in the new clusters from `start` to `stop`. One that is much like an old one is worked out from
    the rows that came and went. `listed` is scratch."""
    for j in range(start, stop):
        rows, mean = new.members.order[new.members.edges[j] : new.members.edges[j + 1]], new.clusters.means[j]
        if not len(rows):
            continue
        origin, mass, squares = old.labels[rows[0]] if rows[-1] < len(old.labels) else -1, 0.0, 0.0
        if origin >= 0 and old.clusters.counts[origin] < 2 * len(rows):
            former = old.members.order[old.members.edges[origin] : old.members.edges[origin + 1]]
            came = _list_strangers(rows, old.labels, origin, listed, 0)
            changes = _list_strangers(former, new.labels, j, listed, came)
            if changes < len(rows):
                mass, old_mean = old.clusters.mass[origin], old.clusters.means[origin]
                squares = old.clusters.wcss[origin] + _scale(old_mean, 1.0, mean) * mass
                _scale(mean, mass, mean)
                lost_mass, lost_squares = _add_rows(points, listed[came:changes], weights, -1.0, mean)
                mass, squares = mass - lost_mass, squares - lost_squares
                if lost_mass < mass and lost_squares < squares:
                    rows = listed[:came]
                else:  # too many digits may have cancelled
                    mass, squares = 0.0, 0.0
                    points.clear(mean, rows)
        added_mass, added_squares = _add_rows(points, rows, weights, 1.0, mean)
        new.clusters.mass[j] = mass = mass + added_mass
        new.clusters.wcss[j] = max(squares + added_squares - mass * _scale(mean, 1 / mass, mean), 0.0)


def squares_to_means(points: CodedPoints, means: Floats, labels: Labels, threads: int) -> Floats:
    """For each point that has a label."""
    squares = np.empty(len(labels), np.float32)
    run_spans(partial(_measure, points, means, labels, squares), len(labels), read_work(points), threads)
    return squares


@kernel
def _measure(
    points: CodedPoints, means: Floats, labels: Labels, squares: Floats, start: int, stop: int
) -> None:
    for i in range(start, stop):
        sums, step = splat(means, 0.0, BLOCK_COLUMNS), -points.codes[i, STEP]
        for t in range(0, points.width, BLOCK_COLUMNS):
            differences = fma(
                points.block(i, t), step, load(means, labels[i] * points.width + t, BLOCK_COLUMNS)
            )
            sums = fma(differences, differences, sums)
        squares[i] = total(sums)


@kernel
def encode_points(
    rows: Rows,
    chosen: Labels,
    places: Labels,
    frame: ByteFrame,
    means: Floats,
    labels: Labels,
    values: Floats,
    codes: Floats,
) -> None:
    """Encode each chosen row i as point `places[i]`. Given `means`, a blank is taken from the point's mean,
    where it adds nothing to the SSE (k-POD: Chi, Chi and Baraniuk 2016), or else from the origin."""
    for turn in range(len(chosen)):
        place = places[chosen[turn]]
        prefetch_code(codes, places[chosen[min(turn + 2, len(chosen) - 1)]])
        shift(rows, chosen[turn], frame, values)
        for t in range(0, len(values), BLOCK_COLUMNS):
            cells = load(values, t, BLOCK_COLUMNS)
            if len(means):
                filler = splat(values, 0.0, BLOCK_COLUMNS)
                if place < len(labels):
                    filler = hadamard(load(means, labels[place] * len(values) + t, BLOCK_COLUMNS))
                cells = where(equal(cells, cells), cells, filler * (1 / BLOCK_COLUMNS))
            store(values, t, hadamard(cells))
        encode(values, frame, False, codes, place)
