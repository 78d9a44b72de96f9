"""The proven optimum for one column, by dynamic programming (Wu 1991; Grønlund et al. 2017).

The best start of the last cluster never moves left as values or clusters are added, so each layer (number of
clusters) is solved by divide and conquer, in O(n log n). A line is one column's values, in ascending order.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import kernel, part, record
from nearmean.engine.kernels.arrays import Floats, Labels

MOST_STATES = 2**27
"""Distinct values times clusters. Each takes four bytes."""
WEIGHT_RANGE = 1e9
"""Past this ratio, running sums lose the light values, and with them the proof."""

_CANCELLED = 1e-4
"""If the SSE turns out below this share of what was known, the sums have cancelled, and it is solved
again."""


@record
class LineScratch(NamedTuple):
    sums: Floats
    """(3, n + 1) cumulative sums of the weights, the weighted values and the weighted squares."""
    earliest_starts: Labels
    """(n,) for each value, where its cluster begins at the earliest."""
    before: Floats
    """(n + 1,) the last layer's `costs`, less the cumulative squares."""
    costs: Floats
    """(n + 1,) the least SSE of the first i values, in this layer's number of clusters."""
    starts: Labels
    """(k + 1, n + 1) where the last cluster of that partition starts, for each layer."""
    layers: Floats
    """(k + 1, n + 1) the `costs` of each layer; or empty."""


def scratch_for(n: int, k: int, layers: int = 0) -> LineScratch:
    before, costs = np.empty((2, n + 1))
    earliest_starts, starts = np.empty(n, np.int32), np.zeros((k + 1, n + 1), np.int32)
    return LineScratch(
        np.zeros((3, n + 1)), earliest_starts, before, costs, starts, np.zeros((layers, n + 1))
    )


def solve_line(
    values: Floats, weights: Floats, k: int, known_cost: float, keep_layers: bool = False
) -> tuple[Floats, Floats]:
    """The centres of ascending values; and if asked, the least cost of the first i values in j clusters.

    `known_cost` is that of any k centres. A cost that is clearly above it may be left infinite.
    """
    centres, scratch = np.empty(k), scratch_for(len(values), k, (k + 1) * keep_layers)
    solve_into(values, weights, known_cost, scratch, centres)
    return centres, scratch.layers


@kernel
def solve_into(
    values: Floats, weights: Floats, known_cost: float, scratch: LineScratch, centres: Floats
) -> None:
    """Write the centres of ascending values. The scratch may be for more values."""
    known, cost = known_cost, _solve(values, weights, known_cost, scratch, centres)
    while 0 < cost < _CANCELLED * min(known, scratch.sums[2, len(values)]):
        known, cost = cost, _solve(values, weights, cost, scratch, centres)


@part
def _cumulate(values: Floats, weights: Floats, known_cost: float, scratch: LineScratch) -> None:
    """No optimal cluster spans a gap that alone costs more than a known answer.

    Centring each stretch between such gaps keeps the running sums small, however far apart the stretches lie.
    """
    sums, first = scratch.sums, 0
    for stop in range(1, len(values) + 1):
        if stop < len(values):
            gap = values[stop] - values[stop - 1]
            if gap * gap / (1 / weights[stop] + 1 / weights[stop - 1]) <= 2 * known_cost:
                continue
        for i in range(first, stop):
            offset, scratch.earliest_starts[i] = values[i] - values[(first + stop) // 2], first
            sums[0, i + 1] = sums[0, i] + weights[i]
            sums[1, i + 1] = sums[1, i] + weights[i] * offset
            sums[2, i + 1] = sums[2, i] + weights[i] * offset * offset
        first = stop


@part
def _solve(
    values: Floats, weights: Floats, known_cost: float, scratch: LineScratch, centres: Floats
) -> float:
    """Write the centres of ascending values, and give their cost."""
    n, k = len(values), min(len(centres), len(values))
    _cumulate(values, weights, known_cost, scratch)
    for stop in range(n + 1):
        scratch.costs[stop] = np.inf if stop else 0.0
    for layer in range(1, k + 1):
        for stop in range(n + 1):
            scratch.before[stop], scratch.costs[stop] = scratch.costs[stop] - scratch.sums[2, stop], np.inf
        _add_cluster(
            scratch, n, layer, n if layer == k else layer, 1.001 * known_cost + 1e-10 * scratch.sums[2, n]
        )
        for stop in range(layer, n + 1 if len(scratch.layers) else 0):
            scratch.layers[layer, stop] = scratch.costs[stop]
    stop, cost = n, 0.0
    for j in range(k - 1, -1, -1):
        first, mass, moment = scratch.starts[j + 1, stop], 0.0, 0.0
        for i in range(first, stop):
            mass, moment = mass + weights[i], moment + weights[i] * (values[i] - values[first])
        centres[j] = values[first] + moment / mass
        for i in range(first, stop):
            cost += weights[i] * (values[i] - centres[j]) * (values[i] - centres[j])
        stop = first
    for j in range(k, len(centres)):
        centres[j] = centres[k - 1]
    return cost


@part
def _add_cluster(scratch: LineScratch, n: int, layer: int, first: int, limit: float) -> None:
    """The best cost of the first `stop` values in `layer` clusters, for each stop from `first` on.

    It grows with `stop`, and is left infinite past the limit.
    """
    sums, earliest_starts, before, costs = (
        scratch.sums,
        scratch.earliest_starts,
        scratch.before,
        scratch.costs,
    )
    weights, moments, earlier, starts = sums[0], sums[1], scratch.starts[layer - 1], scratch.starts[layer]
    step, end = 1, n + 1
    while 2 * step <= n - first + 1:
        step *= 2
    while step:
        for stop in range(first - 1 + step, end, 2 * step):
            low = max(
                starts[stop - step] if stop - step >= first else 0, max(earliest_starts[stop - 1], layer - 1)
            )
            high = min(starts[stop + step] if stop + step <= n else n, stop - 1)
            if before[stop] < np.inf:
                low = max(low, min(earlier[stop], high))
            best, where = np.inf, high
            for start in range(np.uintp(low), np.uintp(high + 1)):
                moment = moments[stop] - moments[start]
                cost = before[start] - moment * moment / max(weights[stop] - weights[start], 1e-300)
                if cost < best:
                    best, where = cost, np.intp(start)
            costs[stop], starts[stop] = best + sums[2, stop], where
            if costs[stop] > limit:
                costs[stop], end = np.inf, stop  # its start may be wrong, and must not bound the next layer's
                break
        step //= 2
