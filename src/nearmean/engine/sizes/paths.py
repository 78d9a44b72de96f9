"""Bring the clusters' loads (total weights) within the bounds, by shortest paths on the graph of clusters
(Tomizawa 1971; Tokuyama and Nakano 1995).

It is a minimum-cost flow. Each cluster passes a quota, within the bounds, to a sink. An edge from one
cluster to another is the row that is cheapest to move there, and the prices keep every edge's cost from being
negative. With equal weights the result is the optimum. Unequal rows move whole, and leave some imbalance.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.rows import weight_of
from nearmean.engine.sizes.edges import Edges
from nearmean.engine.sizes.movable import Movable

BALANCED, TOO_FEW_ROWS, PAUSED = range(3)
_SLACK = 0.5
"""An imbalance below half a typical row is left."""


@record
class Flow(NamedTuple):
    """Nodes 0 to k - 1 are the clusters, and node k is the sink."""

    low: float
    high: float
    quotas: Floats
    """(k,) the load that each cluster passes to the sink."""
    rises: Floats
    """(k + 1,) how much each node's price has risen since the rows were last assigned."""
    prices: Floats
    reached: Floats
    """(k + 1,) Dijkstra's distances, as `parents` and `settled` are his other two arrays."""
    parents: Labels
    settled: Labels


def flow_for(loads: Floats, prices: Floats, low: float, high: float) -> Flow:
    k = len(loads)
    quotas = np.where(prices > 0, high, np.where(prices < 0, low, loads.clip(low, high)))
    rises, reached = np.zeros((2, k + 1))
    parents, settled = np.zeros((2, k + 1), np.int32)
    return Flow(low, high, quotas, rises, np.append(prices, 0), reached, parents, settled)


@inline
def _excess(movable: Movable, flow: Flow, node: int) -> float:
    k, excess = len(flow.quotas), 0.0
    for j in range(k if node == k else 0):
        excess += flow.quotas[j] - movable.loads[j]
    return excess if node == k else movable.loads[node] - flow.quotas[node]


@inline
def _cost(flow: Flow, edges: Edges, tail: int, head: int) -> float:
    k = len(flow.quotas)
    if tail == k or head == k:
        is_open = flow.quotas[head] > flow.low if tail == k else flow.quotas[tail] < flow.high
        cost = 0.0 if is_open else np.inf
    else:
        cost = edges.costs[tail, head]
    reduced: float = max(cost + flow.prices[head] - flow.prices[tail], 0.0)
    return reduced


@part
def _shortest_path(movable: Movable, flow: Flow, edges: Edges, source: int, shortfall: float) -> int:
    """Dijkstra's search, to the nearest node that is short by so much. Gives -1 if none is in reach."""
    k = len(flow.quotas)
    for node in range(k + 1):
        flow.reached[node], flow.settled[node] = np.inf, 0
    tail, flow.reached[source] = source, 0.0
    while tail >= 0 and _excess(movable, flow, tail) > -shortfall:
        flow.settled[tail], nearest, following = 1, np.inf, -1
        if tail < k and not edges.is_filled[tail]:
            edges.fill(movable, tail, 0, k)
            edges.is_filled[tail] = 1
        for head in range(k + 1):
            if not flow.settled[head]:
                through = flow.reached[tail] + _cost(flow, edges, tail, head)
                if through < flow.reached[head]:
                    flow.reached[head], flow.parents[head] = through, tail
                if flow.reached[head] < nearest:
                    nearest, following = flow.reached[head], head
        tail = following
    return tail


@part
def _is_real(movable: Movable, flow: Flow, edges: Edges, source: int, head: int) -> bool:
    """Whether each edge of the path has a row at its cost. Queues that have run out are filled again."""
    is_real = True
    while head != source:
        tail = flow.parents[head]
        if max(tail, head) < len(flow.quotas) and not edges.counts[tail, head]:
            edges.fill(movable, tail, head, head + 1)
            is_real = False
        head = tail
    return is_real


@part
def _augment(movable: Movable, flow: Flow, edges: Edges, source: int, head: int) -> None:
    k, amount = len(flow.quotas), 1.0
    while head != source:
        tail = flow.parents[head]
        if tail == k:
            flow.quotas[head] = max(flow.quotas[head] - amount, flow.low)
        elif head == k:
            flow.quotas[tail] = min(flow.quotas[tail] + amount, flow.high)
        else:
            amount = weight_of(movable.rows, edges.move(movable, tail, head))
        head = tail


@kernel
def balance(movable: Movable, flow: Flow, edges: Edges, margin: float, paths: int) -> int:
    """Augment along up to so many paths.

    Only the movable rows move. That is optimal until two prices have risen by amounts that differ by over
    `margin`.
    """
    k = len(flow.quotas)
    while paths:
        source, greatest, least = 0, 0.0, 0.0
        for node in range(k + 1):
            excess = _excess(movable, flow, node)
            source, greatest, least = (
                node if excess > greatest else source,
                max(excess, greatest),
                min(excess, least),
            )
        if max(greatest, -least) <= _SLACK:
            return BALANCED
        target = _shortest_path(movable, flow, edges, source, min(_SLACK, -least))
        if target < 0:
            return TOO_FEW_ROWS
        if not _is_real(movable, flow, edges, source, target):
            continue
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
        _augment(movable, flow, edges, source, target)
        paths -= 1
    return PAUSED
