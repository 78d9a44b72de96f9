"""The float32 screen: fast distances with a proven error, so that only near ties need float64.

Let y be a row and e a centre, both less a common origin and times a common scale. In float32,
|y|² + |e|² - 2 y·e is within `slop * (|y|² + |e|²)` of the true |y - e|² (Higham 2002, section 3.1). Both
squared lengths are shrunk by the share `slop` beforehand, so the result, the score, is a lower bound.
`upper_bound` turns a score into an upper bound.

A blank cell of y is taken as 0, and e's squares in those columns are then subtracted. A product with 0 adds
no rounding, which leaves room in `slop` for that of the subtraction.
"""

import math
from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.jit.memory import OCTET, load, load_octet
from nearmean.engine.jit.vector import Lanes, maximum, most, splat
from nearmean.engine.kernels.arrays import Floats, round_up
from nearmean.engine.kernels.rows import Rows, cell, octet

UNDERFLOW = 1e-30
"""More than all that float32 can lose near zero, given centres scaled to at most 1."""
_ORIGIN_ROWS = 31


@record
class Rounding(NamedTuple):
    """How far float32 may be off."""

    slop: float
    inflation: float
    """The factor in `upper_bound`."""


def rounding_for(slop: float) -> Rounding:
    return Rounding(slop, 1 / (1 - 19 * slop) if slop < 0.05 else np.inf)


@record
class Screen(NamedTuple):
    centres: Floats
    """(k, d) exact. A copy, kept to measure their next move."""
    lines: Floats
    """(k + 1, 1 + d) float32: each centre's shrunk |e|², then -2e. The last, infinitely far, pads lists."""
    origin: Floats
    """(d,) padded to whole octets."""
    scale: Floats
    """(1,) a power of two that brings the centres' cells within ±1."""
    rounding: Rounding
    moves: Floats
    """(k,) how far each centre moved in the last `load_centres`."""


def median_row(rows: Rows) -> Floats:
    """The columns' medians over a few rows, padded to whole octets. Unlike a mean, one huge row cannot move
    it."""
    sample = np.zeros((min(rows.n, _ORIGIN_ROWS), round_up(rows.d, OCTET)))
    _copy_some(rows, sample)
    sample.sort(axis=0)
    median: Floats = sample[len(sample) // 2]
    return median


def screen_for(rows: Rows, k: int) -> Screen:
    lines = np.zeros((k + 1, rows.d + 1), np.float32)
    lines[k, 0] = np.inf
    rounding = rounding_for((2 * rows.d + 16) * 2.0**-24)
    return Screen(np.zeros((k, rows.d)), lines, median_row(rows), np.ones(1), rounding, np.zeros(k))


@kernel
def _copy_some(rows: Rows, sample: Floats) -> None:
    for place in range(len(sample)):
        for t in range(rows.d):
            value = cell(rows, place * (rows.n // len(sample)), t)
            sample[place, t] = value if value == value else 0.0


@kernel
def load_centres(screen: Screen, centres: Floats) -> None:
    k, d = centres.shape
    extents = splat(centres, 1e-150, OCTET)
    for j in range(k):
        for t in range(0, d, OCTET):
            gap = load_octet(centres, j * d + t, d - t) - load(screen.origin, t, OCTET)
            extents = maximum(maximum(gap, gap * -1.0), extents)
    scale = math.ldexp(1.0, -math.frexp(most(extents))[1])
    screen.scale[0] = scale
    for j in range(k):
        length = move = 0.0
        for t in range(d):
            value = centres[j, t]
            shifted = (value - screen.origin[t]) * scale
            length += shifted * shifted
            move += (value - screen.centres[j, t]) ** 2
            screen.lines[j, t + 1] = -2 * shifted
            screen.centres[j, t] = value
        screen.lines[j, 0] = length * (1 - screen.rounding.slop)
        screen.moves[j] = math.sqrt(move) * (1 + 1e-9)


@inline
def shifted(rows: Rows, screen: Screen, i: int, t: int) -> Lanes:
    """An octet of y, still in float64."""
    return (octet(rows, i, t) - load(screen.origin, t, OCTET)) * screen.scale[0]


@inline
def upper_bound(rounding: Rounding, score: Lanes, length: Lanes) -> Lanes:
    """The most that a squared distance can be, given its score and |y|². Uses |e|² <= 9|y|²/8 + 9|y-e|²."""
    return (score + length * (4.3 * rounding.slop) + UNDERFLOW) * rounding.inflation


@inline
def length_with_blanks(length: Lanes, centre_length: Lanes) -> Lanes:
    """What `upper_bound` needs in place of |y|² for a row with blanks, whose distance does not bound |e|²."""
    return length + centre_length
