"""For each pair of clusters, the few rows that are cheapest to move from the one to the other."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, part, record
from nearmean.engine.jit.memory import load
from nearmean.engine.jit.vector import bits, fma, lane_of, lowest_bit, splat
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.rows import cell, prefetch_row
from nearmean.engine.sizes.movable import Movable

_LANES = 16
_MOST_DEPTH, _MOST_ENTRIES = 32, 2**20


@record
class Edges(NamedTuple):
    costs: Floats
    """(k, k) the extra cost of each pair's cheapest row. Where its queue has run out, only a lower bound."""
    counts: Labels
    """(k, k) the length of each pair's queue."""
    limits: Floats
    """(k, lanes) no row outside a pair's queue costs less."""
    movers: Labels
    """(k, k, depth) the queues, the dearest row first. A row that has left is dropped once it comes last."""
    extra_costs: Floats
    """(k, k, depth) what moving each of those rows would add to the SSE."""
    is_filled: Labels
    """(k,) whether a cluster's queues have been filled."""
    centre_columns: Floats
    """(d, lanes) the centres, transposed."""

    @inline
    def enqueue(self, home: int, j: int, i: int, cost: float) -> None:
        """For a cost below the pair's limit."""
        movers, extra_costs, place = self.movers[home, j], self.extra_costs[home, j], self.counts[home, j]
        if place == len(movers):  # the dearest makes room
            self.limits[home, j], place = max(extra_costs[0], cost), 0
            if cost >= extra_costs[0]:
                return
            while place + 1 < len(movers) and extra_costs[place + 1] > cost:
                movers[place], extra_costs[place] = movers[place + 1], extra_costs[place + 1]
                place += 1
        else:
            self.counts[home, j] += 1
            while place and extra_costs[place - 1] < cost:
                movers[place], extra_costs[place] = movers[place - 1], extra_costs[place - 1]
                place -= 1
        movers[place], extra_costs[place], self.costs[home, j] = i, cost, min(self.costs[home, j], cost)

    @part
    def enqueue_row(self, movable: Movable, i: int) -> None:
        """Put row i in each queue from its cluster for which it is cheap enough."""
        home, lanes = movable.labels[i], self.centre_columns.shape[1]
        for start in range(0, lanes, _LANES):
            costs = splat(self.centre_columns, -movable.own[i], _LANES)
            for t in range(movable.rows.d):
                value = cell(movable.rows, i, t)
                differences = load(self.centre_columns, t * lanes + start, _LANES) - value
                costs = fma(differences, differences, costs) if value == value else costs
            cheap = bits(costs < load(self.limits, home * lanes + start, _LANES))
            while cheap:
                self.enqueue(home, start + lowest_bit(cheap), i, lane_of(costs, lowest_bit(cheap)))
                cheap &= cheap - 1

    @part
    def fill(self, movable: Movable, home: int, first: int, last: int) -> None:
        """Refill the queues from `home` to the clusters `first` to `last`, which are one or all."""
        for j in range(first, last):
            self.costs[home, j], self.limits[home, j], self.counts[home, j] = (
                np.inf,
                np.inf if j != home else -np.inf,
                0,
            )
        i = movable.firsts[home]
        while i >= 0:
            prefetch_row(movable.rows, max(movable.nexts[i], 0))
            if last - first > 1:
                self.enqueue_row(movable, i)
            elif movable.extra_cost(i, first) < self.limits[home, first]:
                self.enqueue(home, first, i, movable.extra_cost(i, first))
            i = movable.nexts[i]

    @part
    def move(self, movable: Movable, home: int, target: int) -> int:
        """Move the cheapest row along this edge, and say which it was."""
        i: int = self.movers[home, target, self.counts[home, target] - 1]
        movable.move(i, target)
        for j in range(len(self.costs)):
            count = self.counts[home, j]
            while count and movable.labels[self.movers[home, j, count - 1]] != home:
                count -= 1
            self.counts[home, j] = count
            self.costs[home, j] = self.extra_costs[home, j, count - 1] if count else self.limits[home, j]
        if self.is_filled[target]:
            self.enqueue_row(movable, i)
        return i


def edges_for(centres: Floats, moves: float) -> Edges:
    """With queues deep enough that so many moves seldom exhaust one."""
    k, lanes = len(centres), round_up(len(centres), _LANES)
    depth = int(max(min(moves / k, _MOST_DEPTH, _MOST_ENTRIES // k**2), 1))
    costs, limits, shape = np.empty((k, k)), np.full((k, lanes), -np.inf), (k, k, depth)
    centre_columns = np.zeros((centres.shape[1], lanes))
    centre_columns[:, :k] = centres.T
    return Edges(
        costs,
        np.empty((k, k), np.int32),
        limits,
        np.empty(shape, np.int32),
        np.empty(shape),
        np.zeros(k, np.int32),
        centre_columns,
    )
