"""The proven optimum for one column, by dynamic programming (Wu 1991; Grønlund et al. 2017).

The best start of the last cluster never moves left as values or clusters are added, so each layer is solved
by halving, in O(n log n).
"""

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.compiling import kernel

MOST_STATES = 2**27
"""Distinct values times clusters. Each takes four bytes."""
_WEIGHT_RANGE = 1e9
"""Past this ratio, running sums lose the light values, and with them the proof."""


def optimal_centres(values: Floats, weights: Floats, k: int, known_cost: float) -> Floats | None:
    """Ascending, or None if the problem is too large or too uneven. `known_cost` is that of any k centres."""
    values, places = np.unique(values[weights > 0], return_inverse=True)
    weights = np.bincount(places, weights[weights > 0]).astype(np.float64)
    n = len(values)
    if n <= k:
        return np.pad(values, (0, k - n), mode="edge")
    if n * k > MOST_STATES or weights.max() > _WEIGHT_RANGE * weights.min():
        return None

    # No optimal cluster spans a gap that alone costs more than a known answer. Centring each stretch between
    # such gaps keeps the running sums small, however far apart the stretches lie.
    pair_costs = np.diff(values) ** 2 / (1 / weights[1:] + 1 / weights[:-1])
    edges = np.concatenate([[0], 1 + np.flatnonzero(pair_costs > 2 * known_cost), [n]])
    floors = np.repeat(edges[:-1], np.diff(edges)).astype(np.int32)
    offsets = values - np.repeat(values[(edges[:-1] + edges[1:]) // 2], np.diff(edges))
    sums = np.zeros((3, n + 1))
    np.cumsum([weights, weights * offsets, weights * offsets**2], axis=1, out=sums[:, 1:])

    starts = np.zeros((k + 1, n + 1), np.int32)
    costs = np.append(0.0, np.full(n, np.inf))
    for layer in range(1, k + 1):
        before, costs = costs - sums[2], np.full(n + 1, np.inf)
        _add_cluster(
            sums, floors, before, starts[layer - 1], layer, n if layer == k else layer, costs, starts[layer]
        )
    cuts = [n]
    for layer in range(k, 0, -1):
        cuts.append(int(starts[layer, cuts[-1]]))
    firsts = np.array(cuts[:0:-1])
    spread = values - np.repeat(values[firsts], np.diff(cuts[::-1]))
    centres: Floats = values[firsts] + np.add.reduceat(weights * spread, firsts) / np.add.reduceat(
        weights, firsts
    )
    return centres


@kernel
def _add_cluster(
    sums: Floats,
    floors: Labels,
    before: Floats,
    earlier: Labels,
    layer: int,
    first: int,
    costs: Floats,
    starts: Labels,
) -> None:
    """The best cost of the first `stop` values in `layer` clusters, for each stop from `first` on."""
    n, step = len(floors), 1
    weights, moments = sums[0], sums[1]
    while 2 * step <= n - first + 1:
        step *= 2
    while step:
        for stop in range(first - 1 + step, n + 1, 2 * step):
            low = max(starts[stop - step] if stop - step >= first else 0, floors[stop - 1], layer - 1)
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
        step //= 2
