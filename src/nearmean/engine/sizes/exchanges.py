"""Move one row, or swap two, between a pair of clusters: first to meet the bounds, then to lower the error.

Where the centres are the clusters' plain means, an exchange is priced with the means' moves counted in, as
Hartigan prices a move. That finds gains that no assignment to fixed centres can.
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.memory import OCTET
from nearmean.engine.kernels.rows import octet, weight_of
from nearmean.engine.kernels.vector import fma, splat, total
from nearmean.engine.sizes.roster import Roster


@record
class Offers(NamedTuple):
    """For each side of a pair, the rows that are cheapest to send over. The first is -1, for sending none."""

    rows: Labels
    surcharges: Floats
    counts: Labels
    busy: Labels
    """Clusters whose centre is no longer their mean."""


def offers_for(k: int, depth: int) -> Offers:
    rows = np.full((2, depth + 1), -1, np.int32)
    return Offers(rows, np.zeros(rows.shape), np.zeros(2, np.int32), np.zeros(k, np.int32))


@part
def _collect(roster: Roster, offers: Offers, side: int, home: int, other: int) -> None:
    rows, surcharges, count, i = offers.rows[side], offers.surcharges[side], 1, roster.firsts[home]
    while i >= 0:
        surcharge, place = roster.surcharge(i, other), count
        while place > 1 and surcharge < surcharges[place - 1]:
            if place < len(rows):
                rows[place], surcharges[place] = rows[place - 1], surcharges[place - 1]
            place -= 1
        if place < len(rows):
            rows[place], surcharges[place] = i, surcharge
        count, i = min(count + 1, len(rows)), roster.nexts[i]
    offers.counts[side] = count


@inline
def _apart(roster: Roster, i: int, other: int) -> float:
    squares = splat(roster.own, 0.0, OCTET)
    for t in range(0, roster.rows.d, OCTET):
        gaps = octet(roster.rows, i, t) - octet(roster.rows, other, t)
        squares = fma(gaps, gaps, squares)
    distance: float = total(squares)
    return distance


@inline
def _breach(load: float, low: float, high: float) -> float:
    """Squared, so that an excess can spread through clusters that are full."""
    return max(max(load - high, low - load), 0.0) ** 2


@inline
def _drift(out: float, to_out: float, back: float, to_back: float, apart: float, load: float) -> float:
    """What a mean saves by following two rows of these weights and squared distances, one each way."""
    return ((out - back) * (out * to_out - back * to_back) + out * back * apart) / load


@kernel
def exchange(roster: Roster, offers: Offers, pairs: Indices, low: float, high: float, at_means: bool) -> int:
    """Make the best exchange of each pair, if it helps, and count them."""
    made = 0
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        if offers.busy[a] or offers.busy[b]:
            continue
        _collect(roster, offers, 0, a, b)
        _collect(roster, offers, 1, b, a)
        breach = _breach(roster.loads[a], low, high) + _breach(roster.loads[b], low, high)
        lowest, sent, returned = np.inf if breach else 0.0, -1, -1
        for first in range(offers.counts[0]):
            for second in range(1 if first == 0 else 0, offers.counts[1]):
                i, other = offers.rows[0, first], offers.rows[1, second]
                out, own = (weight_of(roster.rows, i), roster.own[i]) if first else (0.0, 0.0)
                back, others = (weight_of(roster.rows, other), roster.own[other]) if second else (0.0, 0.0)
                load_a, load_b = roster.loads[a] - out + back, roster.loads[b] + out - back
                mended = breach - _breach(load_a, low, high) - _breach(load_b, low, high)
                if mended < 1e-9 * breach:
                    continue
                there, here = offers.surcharges[0, first], offers.surcharges[1, second]
                change = out * there + back * here + 1e-11 * (out * own + back * others)
                if at_means:
                    apart = _apart(roster, i, other) if first and second else 0.0
                    change -= _drift(out, own, back, others + here, apart, load_a)
                    change -= _drift(out, own + there, back, others, apart, load_b)
                change = change / mended if breach and change > 0 else change
                if change < lowest:
                    lowest, sent, returned = change, i, other
        if sent >= 0:
            roster.move(sent, b)
        if returned >= 0:
            roster.move(returned, a)
        if sent >= 0 or returned >= 0:
            offers.busy[a] = offers.busy[b] = at_means
            made += 1
    return made
