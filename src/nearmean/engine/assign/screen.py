"""The float32 screen: fast distances with a proven error, so that only near ties need float64.

With y and e a row and a centre, shifted and scaled, the expanded square in float32 is within
`slop * (|y|² + |e|²)` of the true one (Higham 2002, section 3.1). Both squared lengths are shrunk by `slop`
beforehand, so a score is a lower bound, and `ceiling` turns it into an upper bound.
"""

import math
from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, round_up
from nearmean.engine.kernels.compiling import inline, kernel, record
from nearmean.engine.kernels.memory import OCTET, load, load_octet
from nearmean.engine.kernels.rows import Rows, cell, octet
from nearmean.engine.kernels.vector import Lanes, maximum, most, splat

UNDERFLOW = 1e-30
"""More than all that float32 can lose near zero, given centres scaled to at most 1."""
_ORIGIN_ROWS = 31


@record
class Screen(NamedTuple):
    centres: Floats
    """Exact. A copy, kept to measure the next move."""
    streams: Floats
    """For each centre its shrunk squared length, then -2e. One more, infinitely far, pads lists."""
    origin: Floats
    terms: Floats
    """The scale, the slop, and the factor in `ceiling`."""
    moves: Floats
    """How far each centre went in the last `aim`."""


def terms_for(scale: float, slop: float) -> Floats:
    return np.array([scale, slop, 1 / (1 - 19 * slop) if slop < 0.05 else np.inf])


def median_row(rows: Rows) -> Floats:
    """Of a few rows, padded to whole octets. A sentinel row cannot drag it away."""
    glance = np.zeros((min(rows.n, _ORIGIN_ROWS), round_up(rows.d, OCTET)))
    _copy_some(rows, glance)
    glance.sort(axis=0)
    median: Floats = glance[len(glance) // 2]
    return median


def screen_for(rows: Rows, k: int) -> Screen:
    streams = np.zeros((k + 1, rows.d + 1), np.float32)
    streams[k, 0] = np.inf
    terms = terms_for(1.0, (2 * rows.d + 10) * 2.0**-24)
    return Screen(np.zeros((k, rows.d)), streams, median_row(rows), terms, np.zeros(k))


@kernel
def _copy_some(rows: Rows, glance: Floats) -> None:
    for place in range(len(glance)):
        for t in range(rows.d):
            value = cell(rows, place * (rows.n // len(glance)), t)
            glance[place, t] = value if value == value else 0.0


@kernel
def aim(screen: Screen, centres: Floats) -> None:
    """Load new centres."""
    k, d = centres.shape
    extents = splat(centres, 1e-150, OCTET)
    for j in range(k):
        for t in range(0, d, OCTET):
            gap = load_octet(centres, j * d + t, 1, d - t) - load(screen.origin, t, OCTET)
            extents = maximum(maximum(gap, gap * -1.0), extents)
    scale = math.ldexp(1.0, -math.frexp(most(extents))[1])
    screen.terms[0] = scale
    for j in range(k):
        length = move = 0.0
        for t in range(d):
            value = centres[j, t]
            shifted = (value - screen.origin[t]) * scale
            length += shifted * shifted
            move += (value - screen.centres[j, t]) ** 2
            screen.streams[j, t + 1] = -2 * shifted
            screen.centres[j, t] = value
        screen.streams[j, 0] = length * (1 - screen.terms[1])
        screen.moves[j] = math.sqrt(move) * (1 + 1e-9)


@inline
def shifted(rows: Rows, screen: Screen, i: int, t: int) -> Lanes:
    """An octet of y, still in float64."""
    return (octet(rows, i, t) - load(screen.origin, t, OCTET)) * screen.terms[0]


@inline
def ceiling(terms: Floats, score: Lanes, length: Lanes) -> Lanes:
    """The most that a squared distance can be, given its score and |y|². Uses |e|² <= 9|y|²/8 + 9|y-e|²."""
    return (score + length * (4.3 * terms[1]) + UNDERFLOW) * terms[2]
