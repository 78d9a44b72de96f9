"""A partition of dense rows, held as bytes. A row is tried only in the clusters near its own.

All rows move at once, so every part of a sweep can be shared among threads, whose number changes nothing.
"""

from typing import Any

import numpy as np

from nearmean.engine.jit import kernel
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned
from nearmean.engine.kernels.codes import ROUNDED_SQUARED_LENGTH
from nearmean.engine.kernels.moves import Clusters
from nearmean.engine.kernels.rows import NONE
from nearmean.engine.search.split_merge.batches import batches_for, sweep_in_batches
from nearmean.engine.search.split_merge.coded import NO_LABELS, Grouping, group, read_work, squares_to_means
from nearmean.engine.search.split_merge.hartigan import HartiganPartition
from nearmean.engine.search.split_merge.members import Members
from nearmean.engine.search.split_merge.neighbours import (
    as_row_codes,
    code_clusters,
    find_neighbours,
    propose,
    propose_among_all,
)
from nearmean.engine.search.split_merge.partition import MOST_ROUNDING
from nearmean.engine.search.split_merge.tiered import TieredPoints
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.trimming import cutoff_of

_LEAST_ROWS, _LEAST_CLUSTER_ROWS = 2048, 48
_TEMPERATURE = 0.8
"""See `code_clusters`."""
_MOMENTUM, _SMALL_CLUSTER = 0.7, 20
"""Points are measured against means that are carried on by this share of their last move; by half of it in a
cluster of so few points, whose moves are mostly noise."""
_NEIGHBOURS_LAST = 3
"""Sweeps."""


class DensePartition(HartiganPartition):
    """`labels` holds the points that take part so far."""

    def __init__(self, block: DenseBlock, rng: np.random.Generator) -> None:
        self.tiered = tiered = TieredPoints(block, rng)
        self._n_rows, self._trim, self._is_weighted = (
            block.n,
            block.settings.trim,
            len(block.given_weights) > 0,
        )
        weights = block.given_weights.take(tiered.rows) if self._is_weighted else np.ones(tiered.n)
        super().__init__(weights, block.settings.cosine, block.settings.threads)
        self.points, self.row_work, self.labels = tiered.points, read_work(tiered.points), NO_LABELS
        self._given_weights, self._is_finite = self.weights, np.isfinite(tiered.rounding.sum())
        self._summed: Grouping | None = None

    def start(self, k: int, rng: np.random.Generator) -> None:
        size = self.tiered.sample_size(_LEAST_ROWS)
        if self._trim:
            self._discount_far_points(self.points.codes[:size, ROUNDED_SQUARED_LENGTH])
        self.restore(np.zeros(size, np.int32), 1)

    def admit_rows(self, rows: float) -> bool:
        """This also lets the blanks and the trimming follow the means."""
        if not self._is_finite:
            return False
        tiered, known = self.tiered, len(self.labels)
        size = max(tiered.sample_size(max(rows, self.k * _LEAST_CLUSTER_ROWS)), known)
        if size > known:
            self.labels, coded = (
                np.pad(self.labels, (0, size - known)),
                code_clusters(tiered.frame, self.clusters),
            )
            propose_among_all(self.points.codes, self.weights, coded, known, size, self.threads, self.labels)
        if len(tiered.holed):
            tiered.fill_blanks(self.clusters.means, self.labels)
            self._summed = None
        if self._trim:
            self._discount_far_points(self._squares())
        if size > known or not self._summed:
            self.restore(self.labels, self.k)
        rounding = np.einsum("i,i", tiered.rounding[:size], self.weights[:size])
        return bool(rounding <= MOST_ROUNDING * self.wcss.sum())

    def _squares(self) -> Floats:
        return squares_to_means(self.points, self.clusters.means, self.labels, self.threads)

    def _cutoff(self, squares: Floats, share: float) -> float:
        return cutoff_of(squares, self._given_weights[: len(squares)] if self._is_weighted else NONE, share)

    def _discount_far_points(self, squares: Floats) -> None:
        """Weigh a point beyond the trimming cut-off so that it costs just the cut-off, as a trimmed one does.

        A stray row then pulls no mean and earns no centre, but a far group of many rows still can.
        """
        share = min(2 * self._trim, (1 + self._trim) / 2)  # a sample may hold more strays than its share
        far = np.flatnonzero(squares > (cutoff := self._cutoff(squares, share)))
        self.weights, self._summed = self._given_weights.copy(), None
        self.weights[far] *= np.maximum(cutoff / squares[far], 1e-20)

    def row_labels(self) -> Labels:
        labels, rows = np.full(self._n_rows, -1, np.int32), self.tiered.rows
        labels[rows] = self.labels
        if self._trim:
            squares = self._squares()
            labels[rows[squares > self._cutoff(squares, self._trim)]] = -1
        return labels

    def improve(self, sweeps: int, neighbours: int) -> None:
        self._sweep(np.full(sweeps, _TEMPERATURE), neighbours)

    def settle(self, sweeps: int, neighbours: int) -> None:
        tiered, is_batched = self.tiered, bool(batches_for(self.tiered.n, self.k))
        if self._trim or len(tiered.holed) or not is_batched:
            self.admit_rows(np.inf)  # before they move any mean, far rows are discounted and blanks filled
        if is_batched:
            labels = sweep_in_batches(tiered, self.weights, self.labels, self.clusters, sweeps, neighbours)
            self._move_to(labels, room=np.full(self.k, len(labels)))
        else:
            self._sweep(np.linspace(0, _TEMPERATURE, sweeps)[::-1], neighbours)

    def _sweep(self, temperatures: Floats, neighbours: int) -> None:
        frame, aims = self.tiered.frame, self.clusters.means
        for sweep, temperature in enumerate(temperatures):
            means, counts = self.clusters.means, self.clusters.counts
            if not sweep % _NEIGHBOURS_LAST:
                self._candidates = find_neighbours(frame, self.clusters, neighbours, self.threads)
            if sweep:
                momentum = (_MOMENTUM if temperature else _MOMENTUM / 2) * counts / (counts + _SMALL_CLUSTER)
                aims = means + (means - aims) * momentum.astype(np.float32)[:, None]
            coded, targets = (
                code_clusters(frame, self.clusters._replace(means=aims), temperature),
                self.labels.copy(),
            )
            propose(
                self.points.codes, self.weights, coded, self.members, self._candidates, self.threads, targets
            )
            # Each move was priced as the only one. That is far off for a crowd that joins a tiny cluster.
            if not self._move_to(targets, room=counts):
                break

    def _move_to(self, targets: Labels, room: Floats | Indices) -> bool:
        """No cluster gives up its last point, or takes in more than its `room`. False if nothing changes."""
        moved = _limit_moves(
            self.labels, targets, self.clusters.counts.astype(np.int64), room.astype(np.int64)
        )
        if has_changed := moved > 0 or len(targets) > len(self.labels):
            self.restore(targets, self.k)
        return has_changed

    def renumber(self, numbers: Labels, k: int, among: Any = None) -> None:
        """A merged cluster keeps the neighbours of one of its parts, for the next merges."""
        if among is None:
            former, self._candidates = self._candidates, np.empty((k, self._candidates.shape[1]), np.int32)
            self._candidates[numbers] = np.append(numbers, np.int32(k)).take(former)
        super().renumber(numbers, k, among)

    def merge_partners(self) -> tuple[Labels, Floats]:
        """Ward's cost is Hartigan's, for the cluster's mean as one row with all its weight. So it is on the
        sphere too, as the first-order cost of `move_costs` is far off for so heavy a row."""
        each, means, frame = np.arange(self.k + 1, dtype=np.int32), self.clusters.means, self.tiered.frame
        partners, alone = each[:-1].copy(), Members(each[:-1], each.astype(np.int64))
        coded = code_clusters(frame, self.clusters._replace(spherical=False))
        points = self.points._replace(codes=as_row_codes(frame, means))
        propose(points.codes, self.mass, coded, alone, self._candidates, self.threads, partners)
        return partners, squares_to_means(points, means, partners, self.threads)

    def scratch_vector(self) -> Floats:
        return aligned(self.points.width)

    def _build_clusters(self) -> Clusters:
        self._summed = group(
            self.points, self.weights, self.labels, self.members, self.spherical, self.threads, self._summed
        )
        return self._summed.clusters


@kernel
def _limit_moves(labels: Labels, targets: Labels, left: Indices, room: Indices) -> int:
    """Call off the moves that would leave a cluster empty or overfill one, and count the others."""
    moved = 0
    for i in range(len(labels)):
        home, target = labels[i], targets[i]
        if home != target:
            if left[home] > 1 and room[target]:
                left[home], room[target], moved = left[home] - 1, room[target] - 1, moved + 1
            else:
                targets[i] = home
    return moved
