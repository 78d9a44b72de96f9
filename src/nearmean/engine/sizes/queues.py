"""For each pair of clusters, the few rows that are cheapest to move from the one to the other.

A shortest path then reads k × k costs, however many rows there are.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, part, record
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.sizes.candidates import CandidateLists

_DEEPEST = 16


@record
class Queues(NamedTuple):
    costs: Floats
    """(depth, k, k) what each move adds, without prices. The cheapest come first, and infinity pads."""
    rows: Labels
    limits: Floats
    """(k, k) no row outside a queue costs less."""

    @inline
    def clear(self, home: int) -> None:
        for j in range(len(self.limits)):
            self.limits[home, j] = np.inf if j != home else -np.inf
            for slot in range(len(self.costs)):
                self.costs[slot, home, j], self.rows[slot, home, j] = np.inf, -1

    @part
    def add(self, candidates: CandidateLists, i: int, home: int, own_cost: float) -> None:
        costs, rows = self.costs, self.rows
        for place in range(candidates.clusters.shape[1]):
            j, cost = np.uint32(candidates.clusters[i, place]), candidates.costs[i, place] - own_cost
            if cost < self.limits[home, j]:
                slot = len(costs) - 1
                self.limits[home, j] = min(self.limits[home, j], max(costs[slot, home, j], cost))
                if cost < costs[slot, home, j]:
                    while slot and costs[slot - 1, home, j] > cost:
                        costs[slot, home, j] = costs[slot - 1, home, j]
                        rows[slot, home, j] = rows[slot - 1, home, j]
                        slot -= 1
                    costs[slot, home, j], rows[slot, home, j] = cost, i

    @part
    def remove(self, candidates: CandidateLists, i: int, home: int) -> bool:
        """Returns whether a queue ran out, though other rows could fill it."""
        costs, rows, ran_out = self.costs, self.rows, False
        for j in candidates.clusters[i]:
            kept = 0
            for slot in range(len(costs)):
                costs[kept, home, j], rows[kept, home, j] = costs[slot, home, j], rows[slot, home, j]
                kept += rows[slot, home, j] != i
            if kept < len(costs):
                costs[kept, home, j], rows[kept, home, j] = np.inf, -1
                ran_out |= rows[0, home, j] < 0 and self.limits[home, j] < np.inf
        return ran_out


def queues_for(candidates: CandidateLists, k: int) -> Queues:
    """They hold no more than the candidates do, and so are empty if there are more pairs than those."""
    depth = min(candidates.clusters.size // k**2, _DEEPEST)
    shape = (depth, k, k) if depth else (0, 0, 0)
    return Queues(np.empty(shape), np.empty(shape, np.int32), np.empty(shape[1:]))
