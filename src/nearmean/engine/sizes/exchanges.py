"""Move one row, or swap two, between a pair of clusters: first to meet the bounds, then to lower the error.

Where the centres are the clusters' plain means, the cost of an exchange includes the shift of both means, as
in Hartigan's algorithm. That finds gains that no assignment to fixed centres can.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.memory import OCTET
from nearmean.engine.jit.vector import fma, splat, total
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.rows import octet, weight_of
from nearmean.engine.sizes.movable import Movable


@record
class Shortlists(NamedTuple):
    """For each cluster of a pair, its rows that are cheapest to move to the other. The first, -1, is no
    row."""

    rows: Labels
    extra_costs: Floats
    counts: Labels
    is_changed: Labels
    """(k,) whether an exchange has left a cluster's centre off its mean."""


def shortlists_for(k: int, depth: int) -> Shortlists:
    rows = np.full((2, depth + 1), -1, np.int32)
    return Shortlists(rows, np.zeros(rows.shape), np.zeros(2, np.int32), np.zeros(k, np.int32))


@part
def _collect(movable: Movable, shortlists: Shortlists, side: int, home: int, other: int) -> None:
    rows, extra_costs, count, i = shortlists.rows[side], shortlists.extra_costs[side], 1, movable.firsts[home]
    while i >= 0:
        extra_cost, place = movable.extra_cost(i, other), count
        while place > 1 and extra_cost < extra_costs[place - 1]:
            if place < len(rows):
                rows[place], extra_costs[place] = rows[place - 1], extra_costs[place - 1]
            place -= 1
        if place < len(rows):
            rows[place], extra_costs[place] = i, extra_cost
        count, i = min(count + 1, len(rows)), movable.nexts[i]
    shortlists.counts[side] = count


@inline
def _square_between(movable: Movable, i: int, other: int) -> float:
    squares = splat(movable.own, 0.0, OCTET)
    for t in range(0, movable.rows.d, OCTET):
        differences = octet(movable.rows, i, t) - octet(movable.rows, other, t)
        squares = fma(differences, differences, squares)
    distance: float = total(squares)
    return distance


@inline
def _breach(load: float, low: float, high: float) -> float:
    """How far a load is outside the bounds. Squared, so that sharing an excess with a full cluster lowers
    it."""
    return max(max(load - high, low - load), 0.0) ** 2


@inline
def _mean_shift_gain(
    out: float, to_out: float, back: float, to_back: float, between: float, load: float
) -> float:
    """What the SSE falls by when a mean follows an exchange: a row of weight `out` leaves, and one of `back`
    joins.

    `to_out` and `to_back` are their squared distances from the old mean, and `between` from each other.
    """
    return ((out - back) * (out * to_out - back * to_back) + out * back * between) / load


@kernel
def exchange(
    movable: Movable, shortlists: Shortlists, pairs: Indices, low: float, high: float, at_means: bool
) -> int:
    """Make the best exchange of each pair of clusters, if it helps. Returns how many were made."""
    made = 0
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        if shortlists.is_changed[a] or shortlists.is_changed[b]:
            continue
        _collect(movable, shortlists, 0, a, b)
        _collect(movable, shortlists, 1, b, a)
        breach = _breach(movable.loads[a], low, high) + _breach(movable.loads[b], low, high)
        lowest, sent, returned = np.inf if breach else 0.0, -1, -1
        for first in range(shortlists.counts[0]):
            for second in range(1 if first == 0 else 0, shortlists.counts[1]):
                i, other = shortlists.rows[0, first], shortlists.rows[1, second]
                out, own = (weight_of(movable.rows, i), movable.own[i]) if first else (0.0, 0.0)
                back, others = (weight_of(movable.rows, other), movable.own[other]) if second else (0.0, 0.0)
                load_a, load_b = movable.loads[a] - out + back, movable.loads[b] + out - back
                breach_removed = breach - _breach(load_a, low, high) - _breach(load_b, low, high)
                if breach_removed < 1e-9 * breach:
                    continue
                there, here = shortlists.extra_costs[0, first], shortlists.extra_costs[1, second]
                change = out * there + back * here + 1e-11 * (out * own + back * others)
                if at_means:
                    between = _square_between(movable, i, other) if first and second else 0.0
                    change -= _mean_shift_gain(out, own, back, others + here, between, load_a)
                    change -= _mean_shift_gain(out, own + there, back, others, between, load_b)
                change = change / breach_removed if breach and change > 0 else change
                if change < lowest:
                    lowest, sent, returned = change, i, other
        if sent >= 0:
            movable.move(sent, b)
        if returned >= 0:
            movable.move(returned, a)
        if sent >= 0 or returned >= 0:
            shortlists.is_changed[a] = shortlists.is_changed[b] = at_means
            made += 1
    return made
