"""Bring the clusters' loads (total weights) within the bounds, by shortest paths on the graph of clusters
(Tomizawa 1971; Tokuyama and Nakano 1995).

It is a minimum-cost flow. Each cluster has a quota within the bounds. An edge is a row that could move from
its cluster to one of its candidates, and the prices keep every edge's cost from being negative. A search goes
forward from a cluster above its quota, or backward from one below. It ends at a cluster that errs the other
way, or whose quota can give. With equal weights the result is the optimum among the candidates. Unequal rows
move whole, and leave some imbalance.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.sizes.candidates import CandidateLists
from nearmean.engine.sizes.queues import Queues, queues_for

_UNSEEN, _SETTLED = -1, -2
_LEAST_NEED = 0.25
"""A path may end at a cluster that is off its quota by this share of a typical row."""
_EDGES_AT_ONCE = 20_000_000


class Bounds(NamedTuple):
    """In units of a typical row's weight."""

    low: float
    high: float
    slack: float = 0.5
    """An imbalance up to this is left."""


@record
class Flow(NamedTuple):
    candidates: CandidateLists
    labels: Labels
    own: Floats
    """(n,) each row's cost in its cluster."""
    starts: Indices
    """(k + 1,) where each cluster's entries begin."""
    entries: Labels
    """(n × m,) the rows that have each cluster as a candidate."""
    entry_costs: Floats
    queues: Queues
    low: float
    high: float
    slack: float
    loads: Floats
    """(k,) counting the rows that have no candidates too."""
    quotas: Floats
    prices: Floats
    free_prices: Floats
    """(k,) the price at which a cluster's quota may be anywhere within the bounds. It may be `prices`."""
    rises: Floats
    """(k + 2,) how much each price has risen; then the least and the greatest of those."""


@record
class Frontier(NamedTuple):
    """Dijkstra's arrays, each (k,)."""

    reached: Floats
    parents: Labels
    through: Labels
    """The row on the edge from the parent."""
    heap: Labels
    places: Labels
    """Where each cluster is in the heap, or _UNSEEN or _SETTLED."""
    seen: Labels
    counts: Indices
    """(3,) the lengths of `heap` and `seen`, and the edges looked at."""

    @inline
    def put(self, place: int, j: int) -> None:
        self.heap[place], self.places[j] = j, place

    @part
    def reach(self, j: int, distance: float, parent: int, i: int) -> None:
        """By a shorter way than any so far."""
        place = self.places[j]
        if place == _UNSEEN:
            place, self.seen[self.counts[1]] = self.counts[0], j
            self.counts[0] += 1
            self.counts[1] += 1
        self.reached[j], self.parents[j], self.through[j] = distance, parent, i
        while place and self.reached[self.heap[(place - 1) // 2]] > distance:
            self.put(place, self.heap[(place - 1) // 2])
            place = (place - 1) // 2
        self.put(place, j)

    @inline
    def settle_nearest(self) -> int:
        size = self.counts[0] = self.counts[0] - 1
        nearest: int = self.heap[0]
        last, place = self.heap[size], 0
        while 2 * place + 1 < size:
            child = 2 * place + 1
            child += child + 1 < size and self.reached[self.heap[child + 1]] < self.reached[self.heap[child]]
            if self.reached[self.heap[child]] >= self.reached[last]:
                break
            self.put(place, self.heap[child])
            place = child
        self.put(place, last)
        self.places[nearest] = _SETTLED
        return nearest


def quotas_for(loads: Floats, prices: Floats, bounds: Bounds) -> Floats:
    low, high, _ = bounds
    return np.where(prices > 0, high, np.where(prices < 0, low, loads.clip(low, high)))


def meet_bounds(
    candidates: CandidateLists,
    labels: Labels,
    loads: Floats,
    prices: Floats,
    bounds: Bounds,
    is_optimal: bool = False,
    leeway: float = np.inf,
) -> bool:
    """Change the labels, loads and prices. Each label must be the cheapest at its price, and stays so.

    Unless `is_optimal`, only clusters outside the bounds are mended, and other prices are taken as they are.
    Returns False if the candidates were too few, or two prices would have to rise by amounts that differ by
    over `leeway`.
    """
    k, size = len(prices), candidates.clusters.size
    free_prices = np.zeros(k) if is_optimal else prices
    quotas = quotas_for(loads, prices - free_prices, bounds)
    if (imbalances := np.abs(loads - quotas)).max() <= bounds.slack:
        return True
    index = np.empty(len(labels)), np.zeros(k + 1, np.int64), np.empty(size, np.int32), np.empty(size)
    flow = Flow(
        candidates,
        labels,
        *index,
        queues_for(candidates, k),
        float(bounds.low),
        float(bounds.high),
        float(bounds.slack),
        loads,
        quotas,
        prices,
        free_prices,
        np.zeros(k + 2),
    )
    _index(flow)
    parents, through, heap, places, seen = np.full((5, k), _UNSEEN, np.int32)
    search = Frontier(np.full(k, np.inf), parents, through, heap, places, seen, np.zeros(3, np.int64))
    paths, is_stuck = int(2 * imbalances.sum()) + k, np.zeros(k, np.int32)
    while paths > 0 and (made := _augment_some(flow, search, float(leeway), paths, is_stuck)):
        paths -= made
    return not is_stuck.any()


@kernel
def _index(flow: Flow) -> None:
    """List the rows by candidate, with a counting sort. Those of no weight are left out."""
    clusters, costs, starts = flow.candidates.clusters, flow.candidates.costs, flow.starts
    weights = flow.candidates.weights
    for i in range(len(clusters)):
        flow.own[i] = flow.candidates.cost_of(i, flow.labels[i])
        for j in clusters[i]:
            starts[np.uint32(j)] += weights[i] > 0
    for j in range(1, len(starts)):
        starts[j] += starts[j - 1]
    for i in range(len(clusters)):
        for place in range(clusters.shape[1] if weights[i] else 0):
            j = clusters[i, place]
            entry = starts[np.uint32(j)] = starts[np.uint32(j)] - 1
            flow.entries[np.uintp(entry)], flow.entry_costs[np.uintp(entry)] = i, costs[i, place]
    for j in range(len(flow.queues.limits)):
        _fill_queues(flow, j)


@part
def _fill_queues(flow: Flow, home: int) -> None:
    flow.queues.clear(home)
    for i in flow.entries[flow.starts[home] : flow.starts[home + 1]]:
        if flow.labels[i] == home:
            flow.queues.add(flow.candidates, int(i), home, flow.own[i])


@inline
def _follow_queues(flow: Flow, search: Frontier, node: int, sign: int, shortest: float) -> None:
    """As `_follow_edges`, but only the cheapest edge of each pair."""
    so_far, prices = search.reached[node], flow.prices
    search.counts[2] += len(prices)
    for other in range(len(prices)):
        home, j = (node, other) if sign > 0 else (other, node)
        distance = so_far + max(flow.queues.costs[0, home, j] + prices[j] - prices[home], 0.0)
        if distance < min(search.reached[other], shortest):
            search.reach(other, distance, node, flow.queues.rows[0, home, j])


@inline
def _follow_edges(flow: Flow, search: Frontier, node: int, sign: int, shortest: float) -> None:
    """Those that leave a cluster if `sign` is 1, and those that enter it if -1."""
    clusters, costs, prices = flow.candidates.clusters, flow.candidates.costs, flow.prices
    so_far, price = search.reached[node], prices[node]
    search.counts[2] += flow.starts[node + 1] - flow.starts[node]
    for entry in range(np.uintp(flow.starts[node]), np.uintp(flow.starts[node + 1])):
        i = np.uint32(flow.entries[entry])
        home = np.uint32(flow.labels[i])
        if sign < 0:
            distance = so_far + max(flow.entry_costs[entry] + price - flow.own[i] - prices[home], 0.0)
            if distance < min(search.reached[home], shortest):
                search.reach(int(home), distance, node, int(i))
        elif home == node:
            for place in range(np.uintp(clusters.shape[1])):
                j = np.uint32(clusters[i, place])
                distance = so_far + max(costs[i, place] + prices[j] - flow.own[i] - price, 0.0)
                if distance < min(search.reached[j], shortest):
                    search.reach(int(j), distance, node, int(i))


@part
def _shortest_path(flow: Flow, search: Frontier, source: int, sign: int) -> tuple[int, float]:
    """Dijkstra's search. Gives the cluster at which the path ends, or -1, and its length."""
    for j in search.seen[: search.counts[1]]:
        search.reached[j], search.places[j] = np.inf, _UNSEEN
    search.counts[0] = search.counts[1] = 0
    search.reach(source, 0.0, -1, -1)
    end, shortest = -1, np.inf
    while search.counts[0] and search.reached[search.heap[0]] < shortest:
        node = search.settle_nearest()
        if sign * (flow.quotas[node] - flow.loads[node]) > _LEAST_NEED:
            return node, search.reached[node]
        room = flow.high - flow.quotas[node] if sign > 0 else flow.quotas[node] - flow.low
        weight = 0.0 if node == source else flow.candidates.weights[search.through[node]]
        if room > 0 and room + flow.slack >= weight:
            length = search.reached[node] + max(sign * (flow.free_prices[node] - flow.prices[node]), 0.0)
            if length < shortest:
                end, shortest = node, length
        if search.reached[node] < shortest and len(flow.queues.limits):
            _follow_queues(flow, search, node, sign, shortest)
        elif search.reached[node] < shortest:
            _follow_edges(flow, search, node, sign, shortest)
    return end, shortest


@inline
def _reprice(flow: Flow, search: Frontier, sign: int, length: float, leeway: float) -> bool:
    """Make the path's edges cost nothing, unless that exceeds the leeway."""
    rises, seen = flow.rises, search.seen[: search.counts[1]]
    lowest, highest = rises[-2], rises[-1]
    for j in seen:
        rise = rises[j] + sign * max(length - search.reached[j], 0.0)
        lowest, highest = min(lowest, rise), max(highest, rise)
    if highest - lowest > leeway:
        return False
    rises[-2], rises[-1] = lowest, highest
    for j in seen:
        rises[j] += sign * max(length - search.reached[j], 0.0)
        flow.prices[j] += sign * max(length - search.reached[j], 0.0)
    return True


@inline
def _move_along(flow: Flow, search: Frontier, end: int, sign: int) -> None:
    node, gives = end, sign * (flow.quotas[end] - flow.loads[end]) <= _LEAST_NEED
    while search.parents[node] >= 0:
        i, target = search.through[node], node if sign > 0 else search.parents[node]
        home = int(flow.labels[i])
        flow.loads[home] -= flow.candidates.weights[i]
        flow.loads[target] += flow.candidates.weights[i]
        flow.labels[i], flow.own[i] = target, flow.candidates.cost_of(i, target)
        if len(flow.queues.limits):
            flow.queues.add(flow.candidates, int(i), int(target), flow.own[i])
            if flow.queues.remove(flow.candidates, int(i), home):
                search.counts[2] += flow.starts[home + 1] - flow.starts[home]
                _fill_queues(flow, home)
        node = search.parents[node]
    if gives:
        flow.prices[end] = flow.free_prices[end]
    node = end
    while node >= 0:
        if flow.prices[node] == flow.free_prices[node]:
            flow.quotas[node] = min(max(flow.loads[node], flow.low), flow.high)
        node = search.parents[node]


@kernel
def _augment_some(flow: Flow, search: Frontier, leeway: float, paths: int, is_stuck: Labels) -> int:
    """Move rows along up to so many paths, and return how many. It pauses now and then, for Ctrl-C."""
    made = search.counts[2] = 0
    for source in range(len(flow.loads)):
        while abs(flow.loads[source] - flow.quotas[source]) > flow.slack and not is_stuck[source]:
            if made == paths or (made and search.counts[2] > _EDGES_AT_ONCE):
                return made
            sign = 1 if flow.loads[source] > flow.quotas[source] else -1
            end, length = _shortest_path(flow, search, source, sign)
            if end >= 0 and _reprice(flow, search, sign, length, leeway):
                _move_along(flow, search, end, sign)
                made += 1
            else:
                is_stuck[source] = 1
    return made
