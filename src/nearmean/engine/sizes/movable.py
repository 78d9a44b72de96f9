"""The rows that may change cluster, listed by cluster, and the load of every cluster."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.rows import Rows, squared_distance, weight_of


@record
class Movable(NamedTuple):
    rows: Rows
    centres: Floats
    labels: Labels
    own: Floats
    """Each row's squared distance from its centre."""
    firsts: Labels
    """A linked list for each cluster, which ends in -1."""
    nexts: Labels
    previous: Labels
    loads: Floats
    """(k,) each cluster's total weight, counting the rows that are not listed too."""

    @inline
    def enter(self, i: int, j: int) -> None:
        self.labels[i], self.own[i] = j, squared_distance(self.rows, i, self.centres, j)
        self.nexts[i], self.previous[i] = self.firsts[j], -1
        if self.firsts[j] >= 0:
            self.previous[self.firsts[j]] = i
        self.firsts[j] = i

    @inline
    def move(self, i: int, j: int) -> None:
        home, after, before = self.labels[i], self.nexts[i], self.previous[i]
        if after >= 0:
            self.previous[after] = before
        if before >= 0:
            self.nexts[before] = after
        else:
            self.firsts[home] = after
        self.loads[home] -= weight_of(self.rows, i)
        self.loads[j] += weight_of(self.rows, i)
        self.enter(i, j)

    @inline
    def extra_cost(self, i: int, j: int) -> float:
        """How much farther centre j is than the row's own, in squares."""
        extra: float = squared_distance(self.rows, i, self.centres, j) - self.own[i]
        return extra


def movable_rows(rows: Rows, centres: Floats, labels: Indices, loads: Floats) -> Movable:
    nexts, previous = np.empty((2, rows.n), np.int32)
    firsts = np.full(len(centres), -1, np.int32)
    movable = Movable(
        rows, centres, labels.astype(np.int32), np.empty(rows.n), firsts, nexts, previous, loads
    )
    _enter_all(movable)
    return movable


@kernel
def _enter_all(movable: Movable) -> None:
    for i in range(movable.rows.n - 1, -1, -1):
        movable.enter(i, movable.labels[i])
