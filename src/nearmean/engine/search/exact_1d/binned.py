"""The proven optimum for a long column: solve it in bins, and again with only those opened that may be cut.

An optimal cut lies midway between two centres. Moving it to the start of its bin costs at most twice the
bin's weight, times its width, times the centres' distance. So some partition of whole bins is within a known
slack of the optimum, and a bin at whose start no such partition cuts holds no optimal cut.
"""

import math

import numpy as np

from nearmean.engine.jit import kernel
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.engine.search.exact_1d.dynamic import MOST_STATES, WEIGHT_RANGE, solve_line

_MOST_SLACK, _MOST_BINNED_STATES = 5e-4, 2**24


def optimal_centres(values: Floats, weights: Floats, k: int, known_cost: float) -> Floats | None:
    """Ascending, or None if the problem is too large or too uneven. `known_cost` is that of any k centres."""
    if len(weights):
        values, places = np.unique(values[weights > 0], return_inverse=True)
        weights = np.bincount(places, weights[weights > 0]).astype(np.float64)
    else:
        values, counts = np.unique(values, return_counts=True)
        weights = counts.astype(np.float64)
    if weights.max() > WEIGHT_RANGE * weights.min():
        return None
    origin = 0.0
    if (firsts := _uncut_stretches(values, weights, k, known_cost)) is not None:
        origin = values[len(values) // 2]
        values, weights = _merged(values, weights, firsts, origin)
    return None if len(values) * k > MOST_STATES else solve_line(values, weights, k, known_cost)[0] + origin


def _uncut_stretches(values: Floats, weights: Floats, k: int, known_cost: float) -> Indices | None:
    """The first value of each stretch that the optimum leaves whole. None where bins would not pay."""
    n = len(values)
    if n < 500 * k or not known_cost < np.inf:
        return None
    slack = known_cost * min(10 * math.sqrt(k) / n, _MOST_SLACK)  # about as many bins as values left open
    firsts = np.empty(min(n // 4, _MOST_BINNED_STATES // k), np.intp)
    count = cut_into_bins(values, weights, slack / (2 * (values[-1] - values[0])), firsts)
    if not k < count < len(firsts):
        return None
    means, masses = _merged(values, weights, firsts[:count], values[n // 2])
    ahead = solve_line(means, masses, k, known_cost, keep_layers=True)[1]
    if ahead[k, count] < known_cost / 100:  # the solver may then have pruned by less than the slack
        return None
    behind = solve_line(-means[::-1], masses[::-1].copy(), k, known_cost, keep_layers=True)[1][::-1, ::-1]
    limit = ahead[k, count] + slack + 1e-10 * np.einsum("i,i,i", masses, means, means)
    is_open = (ahead[1:k, :count] + behind[1:k, :count] <= limit).any(axis=0)
    begins = np.repeat(is_open, np.diff(firsts[:count], append=n))
    begins[1:] |= begins[:-1]
    begins[0] = True
    return np.flatnonzero(begins)


def _merged(values: Floats, weights: Floats, firsts: Indices, origin: float) -> tuple[Floats, Floats]:
    """Each stretch's mean, from the origin, and its weight."""
    masses = np.add.reduceat(weights, firsts)
    return np.add.reduceat((values - origin) * weights, firsts) / masses, masses


@kernel
def cut_into_bins(values: Floats, weights: Floats, most: float, firsts: Indices) -> int:
    """Bins whose weight times width is within `most`, for as long as there is room."""
    count, mass, low = 0, 0.0, 0.0
    for i in range(len(values)):
        mass += weights[i]
        if not count or mass * (values[i] - low) > most:
            if count == len(firsts):
                break
            firsts[count], mass, low = i, weights[i], values[i]
            count += 1
    return count
