"""Rows with blank cells on the screens of `assign/scorers.py`.

A blank is staged as the origin, 0, so its column t wrongly adds e_t² to the score of each centre e. That is
taken off again, for a panel of centres at a time.
"""

import numpy as np

from nearmean.engine.jit import part
from nearmean.engine.jit.bytes import PANEL
from nearmean.engine.jit.memory import OCTET, load, store
from nearmean.engine.jit.vector import bits, equal, lowest_bit, splat
from nearmean.engine.kernels.arrays import Floats, Labels, aligned
from nearmean.engine.kernels.rows import Rows, octet

NO_CELL_SQUARES = np.empty((0, 0, PANEL), np.float32)
"""For rows that have no blanks."""


def cell_squares(centres: Floats, origin: Floats, scale: float, members: Labels) -> Floats:
    """(panels, d, PANEL) each e_t², for the centres in the order of `members`. Padding lanes hold 0."""
    k, d = centres.shape
    squares = np.zeros((k + 1, d), np.float32)
    squares[:k] = ((centres - origin[:d]) * scale) ** 2
    panels = aligned(len(members) * d).reshape(-1, d, PANEL)
    panels[:] = squares[members].reshape(-1, PANEL, d).transpose(0, 2, 1)
    return panels


@part
def list_blanks(rows: Rows, i: int, columns: Labels) -> int:
    """Write the columns in which row i is blank, and return how many there are."""
    count = 0
    for t in range(0, rows.d, OCTET):
        cells = octet(rows, i, t)
        blanks = ~bits(equal(cells, cells)) & ((1 << OCTET) - 1)
        while blanks:
            columns[count] = t + lowest_bit(blanks)
            blanks &= blanks - 1
            count += 1
    return count


@part
def take_off_blanks(squares: Floats, columns: Labels, first: int, last: int, scores: Floats) -> None:
    """Correct one row's scores, in the lanes from `first` to `last`, for its blank columns."""
    for lane in range(first, last, PANEL):
        excess = splat(squares, 0.0, PANEL)
        for t in columns:
            excess = excess + load(squares, lane * squares.shape[1] + t * PANEL, PANEL)
        store(scores, lane, load(scores, lane, PANEL) - excess)
