"""For each pair of clusters, the few rows that are cheapest to move from the one to the other."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.compiling import inline, part, record
from nearmean.engine.kernels.memory import load
from nearmean.engine.kernels.rows import cell, fetch
from nearmean.engine.kernels.vector import bits, fma, lane_of, lowest_bit, splat
from nearmean.engine.sizes.roster import Roster

_LANES = 16
_MOST_DEPTH, _MOST_ENTRIES = 32, 2**20


@record
class Edges(NamedTuple):
    costs: Floats
    """The least of each pair. Where its queue has run out, only a lower bound."""
    counts: Labels
    limits: Floats
    """No row outside a queue costs less."""
    movers: Labels
    """pair × place, the dearest first. Rows that have left are dropped once they come last."""
    surcharges: Floats
    known: Labels
    """Whether a cluster's queues have been filled."""
    across: Floats
    """The centres, across the lanes."""

    @inline
    def enqueue(self, home: int, j: int, i: int, cost: float) -> None:
        """For a cost below the pair's limit."""
        movers, surcharges, place = self.movers[home, j], self.surcharges[home, j], self.counts[home, j]
        if place == len(movers):  # the dearest makes room
            self.limits[home, j], place = max(surcharges[0], cost), 0
            if cost >= surcharges[0]:
                return
            while place + 1 < len(movers) and surcharges[place + 1] > cost:
                movers[place], surcharges[place] = movers[place + 1], surcharges[place + 1]
                place += 1
        else:
            self.counts[home, j] += 1
            while place and surcharges[place - 1] < cost:
                movers[place], surcharges[place] = movers[place - 1], surcharges[place - 1]
                place -= 1
        movers[place], surcharges[place], self.costs[home, j] = i, cost, min(self.costs[home, j], cost)

    @part
    def offer(self, roster: Roster, i: int) -> None:
        """Row i could go from its cluster to any other."""
        home, lanes = roster.labels[i], self.across.shape[1]
        for start in range(0, lanes, _LANES):
            costs = splat(self.across, -roster.own[i], _LANES)
            for t in range(roster.rows.d):
                value = cell(roster.rows, i, t)
                gaps = load(self.across, t * lanes + start, _LANES) - value
                costs = fma(gaps, gaps, costs) if value == value else costs
            cheap = bits(costs < load(self.limits, home * lanes + start, _LANES))
            while cheap:
                self.enqueue(home, start + lowest_bit(cheap), i, lane_of(costs, lowest_bit(cheap)))
                cheap &= cheap - 1

    @part
    def fill(self, roster: Roster, home: int, first: int, last: int) -> None:
        """The queues from a cluster to those from first to last: one, or all."""
        for j in range(first, last):
            self.costs[home, j], self.limits[home, j], self.counts[home, j] = (
                np.inf,
                np.inf if j != home else -np.inf,
                0,
            )
        i = roster.firsts[home]
        while i >= 0:
            fetch(roster.rows, max(roster.nexts[i], 0))
            if last - first > 1:
                self.offer(roster, i)
            elif roster.surcharge(i, first) < self.limits[home, first]:
                self.enqueue(home, first, i, roster.surcharge(i, first))
            i = roster.nexts[i]

    @part
    def move(self, roster: Roster, home: int, target: int) -> int:
        """Move the cheapest row along this edge, and say which it was."""
        i: int = self.movers[home, target, self.counts[home, target] - 1]
        roster.move(i, target)
        for j in range(len(self.costs)):
            count = self.counts[home, j]
            while count and roster.labels[self.movers[home, j, count - 1]] != home:
                count -= 1
            self.counts[home, j] = count
            self.costs[home, j] = self.surcharges[home, j, count - 1] if count else self.limits[home, j]
        if self.known[target]:
            self.offer(roster, i)
        return i


def edges_for(centres: Floats, moves: float) -> Edges:
    """With queues deep enough that so many moves seldom exhaust one."""
    k, lanes = len(centres), round_up(len(centres), _LANES)
    depth = int(max(min(moves / k, _MOST_DEPTH, _MOST_ENTRIES // k**2), 1))
    costs, limits, shape = np.empty((k, k)), np.full((k, lanes), -np.inf), (k, k, depth)
    across = np.zeros((centres.shape[1], lanes))
    across[:, :k] = centres.T
    return Edges(
        costs,
        np.empty((k, k), np.int32),
        limits,
        np.empty(shape, np.int32),
        np.empty(shape),
        np.zeros(k, np.int32),
        across,
    )
