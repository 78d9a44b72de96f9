"""Sums of squares in twice float64's precision (Dekker 1971; Ogita, Rump and Oishi 2005).

Rounded to float64, such a sum no longer depends on the order of its terms, so dense and sparse rows break
their near ties alike. Each function takes scalars or lanes.
"""

from nearmean.engine.jit import inline
from nearmean.engine.jit.vector import Lanes

_SPLITTER = 2.0**27 + 1


@inline
def two_sum(a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """The rounded sum, and what the rounding lost."""
    rounded = a + b
    back = rounded - a
    return rounded, (a - (rounded - back)) + (b - back)


@inline
def add_squared_difference(high: Lanes, low: Lanes, a: Lanes, b: Lanes, sign: float) -> tuple[Lanes, Lanes]:
    """high + low + sign × (a - b)², as a new high and low."""
    difference, lost = two_sum(a, b * -1.0)
    spread = difference * _SPLITTER
    head = spread - (spread - difference)
    tail, square = difference - head, difference * difference
    rest = ((head * head - square) + head * tail * 2.0 + tail * tail) + difference * lost * 2.0
    high, carried = two_sum(high, square * sign)
    return high, low + (carried + rest * sign)
