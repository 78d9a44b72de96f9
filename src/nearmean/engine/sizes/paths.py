"""Mend the loads by shortest paths on the graph of clusters (Tomizawa 1971; Tokuyama and Nakano 1995).

It is a minimum-cost flow. Each cluster passes a quota, within the bounds, to a sink. An edge from one
cluster to another is the row that is cheapest to move there, and the prices keep every edge's cost from being
negative. With equal weights the result is the optimum. Unequal rows move whole, and leave some imbalance.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.rows import weight_of
from nearmean.engine.sizes.roster import Roster

MENDED, TOO_FEW_ROWS, PAUSED = range(3)
_SLACK = 0.5
"""An imbalance below half a typical row is left."""


@record
class Flow(NamedTuple):
    """Node k is the sink."""

    low: float
    high: float
    quotas: Floats
    rises: Floats
    """Of each node's price, since the rows were last assigned."""
    prices: Floats
    costs: Floats
    movers: Labels
    """For each pair of clusters, the row that is cheapest to move, or -1."""
    known: Labels
    """Whether a cluster's edges have been worked out."""
    reached: Floats
    parents: Labels
    settled: Labels


def flow_for(loads: Floats, prices: Floats, low: float, high: float) -> Flow:
    k = len(loads)
    quotas = np.where(prices > 0, high, np.where(prices < 0, low, loads.clip(low, high)))
    rises, reached = np.zeros((2, k + 1))
    known, parents, settled = np.zeros((3, k + 1), np.int32)
    edges = np.empty((k, k)), np.empty((k, k), np.int32)
    return Flow(low, high, quotas, rises, np.append(prices, 0), *edges, known, reached, parents, settled)


@inline
def _consider(roster: Roster, flow: Flow, i: int, j: int) -> None:
    home, cost = np.uint32(roster.labels[i]), roster.surcharge(i, j)
    if cost < flow.costs[home, j]:
        flow.costs[home, j], flow.movers[home, j] = cost, i


@part
def _find_edges(roster: Roster, flow: Flow, home: int, departed: int) -> None:
    """All of a cluster's edges, or only those of a row that has left it."""
    for j in range(len(flow.quotas)):
        if departed < 0 or flow.movers[home, j] == departed:
            flow.costs[home, j], flow.movers[home, j] = np.inf, -1
            i = roster.firsts[home] if j != home else -1
            while i >= 0:
                _consider(roster, flow, i, j)
                i = roster.nexts[i]
    flow.known[home] = 1


@inline
def _excess(roster: Roster, flow: Flow, node: int) -> float:
    k, excess = len(flow.quotas), 0.0
    for j in range(k if node == k else 0):
        excess += flow.quotas[j] - roster.loads[j]
    return excess if node == k else roster.loads[node] - flow.quotas[node]


@inline
def _cost(flow: Flow, tail: int, head: int) -> float:
    k = len(flow.quotas)
    if tail == k or head == k:
        is_open = flow.quotas[head] > flow.low if tail == k else flow.quotas[tail] < flow.high
        cost = 0.0 if is_open else np.inf
    else:
        cost = flow.costs[tail, head]
    reduced: float = max(cost + flow.prices[head] - flow.prices[tail], 0.0)
    return reduced


@part
def _shortest_path(roster: Roster, flow: Flow, source: int, shortfall: float) -> int:
    """Dijkstra's search, to the nearest node that is short by so much. Gives -1 if none is in reach."""
    k = len(flow.quotas)
    for node in range(k + 1):
        flow.reached[node], flow.settled[node] = np.inf, 0
    tail, flow.reached[source] = source, 0.0
    while tail >= 0 and _excess(roster, flow, tail) > -shortfall:
        flow.settled[tail], nearest, following = 1, np.inf, -1
        if tail < k and not flow.known[tail]:
            _find_edges(roster, flow, tail, -1)
        for head in range(k + 1):
            if not flow.settled[head]:
                through = flow.reached[tail] + _cost(flow, tail, head)
                if through < flow.reached[head]:
                    flow.reached[head], flow.parents[head] = through, tail
                if flow.reached[head] < nearest:
                    nearest, following = flow.reached[head], head
        tail = following
    return tail


@part
def _augment(roster: Roster, flow: Flow, source: int, head: int) -> None:
    k, amount = len(flow.quotas), 1.0
    while head != source:
        tail = flow.parents[head]
        if tail == k:
            flow.quotas[head] = max(flow.quotas[head] - amount, flow.low)
        elif head == k:
            flow.quotas[tail] = min(flow.quotas[tail] + amount, flow.high)
        else:
            i = flow.movers[tail, head]
            amount = weight_of(roster.rows, i)
            roster.move(i, head)
            _find_edges(roster, flow, tail, i)
            for j in range(k if flow.known[head] else 0):
                if j != head:
                    _consider(roster, flow, i, j)
        head = tail


@kernel
def mend(roster: Roster, flow: Flow, margin: float, paths: int) -> int:
    """Rows that are not listed stay put, which is right until two prices part by over `margin`."""
    k = len(flow.quotas)
    for _ in range(paths):
        source, greatest, least = 0, 0.0, 0.0
        for node in range(k + 1):
            excess = _excess(roster, flow, node)
            source, greatest, least = (
                node if excess > greatest else source,
                max(excess, greatest),
                min(excess, least),
            )
        if max(greatest, -least) <= _SLACK:
            return MENDED
        target = _shortest_path(roster, flow, source, min(_SLACK, -least))
        if target < 0:
            return TOO_FEW_ROWS
        lowest, highest, length = np.inf, 0.0, flow.reached[target]
        for node in range(k + 1):
            flow.reached[node] = max(length - flow.reached[node], 0.0)
        for j in range(k):
            lowest, highest = (
                min(flow.rises[j] + flow.reached[j], lowest),
                max(flow.rises[j] + flow.reached[j], highest),
            )
        if highest - lowest > margin:
            return TOO_FEW_ROWS
        for node in range(k + 1):
            flow.rises[node] += flow.reached[node]
            flow.prices[node] += flow.reached[node]
        _augment(roster, flow, source, target)
    return PAUSED
