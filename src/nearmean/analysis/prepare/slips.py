"""Cells that look mistyped, as by a slipped decimal point, though they are no gross outliers.

Such a cell may lie within its column's range. What gives it away is its row, which is ordinary but for that
cell: the rows that are most like it all have a value of another order of magnitude there.
"""

from dataclasses import dataclass

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.table.moments import Moments

FEWEST_ROWS, MOST_ROWS = 12, 100
"""In a longer table, a cell that is no gross outlier can move little but its own row."""
FEWEST_COLUMNS, MOST_COLUMNS = 3, 100
NEIGHBOURS = 3
RATIO = 5.0
"""The cell is this many times its neighbours' median, or as many times less."""
GAP = 2.0
"""It misses that median by this many times as much as any other cell of its column misses its own."""


@dataclass(frozen=True)
class Slip:
    row: int
    column: int
    expected: float
    """The median of the most similar rows."""


def find_slips(values: Floats) -> list[Slip]:
    """At most one in each column of the (n, d) measurements. Rows with blanks are passed over."""
    rows = np.flatnonzero(~np.isnan(values).any(axis=1))
    if not (FEWEST_ROWS <= len(rows) <= MOST_ROWS and FEWEST_COLUMNS <= values.shape[1] <= MOST_COLUMNS):
        return []
    values = values[rows]
    sds = Moments.of(values).sds
    squares = ((values[:, None] - values) / np.where(sds > 0, sds, 1)) ** 2
    # Without the column in which two rows differ most, so that one wrong cell does not part them.
    apart = squares.sum(axis=2) - squares.max(axis=2)
    np.fill_diagonal(apart, np.inf)
    nearest = np.argsort(apart, axis=1, kind="stable")[:, :NEIGHBOURS]
    isolation = np.take_along_axis(apart, nearest, axis=1).sum(axis=1)
    is_ordinary = isolation <= np.quantile(isolation, 0.9) * GAP
    expected = np.median(values[nearest], axis=1)
    misses, found = np.abs(values - expected), []
    for column, (second, row) in enumerate(np.argsort(misses, axis=0)[-2:].T):
        low, high = sorted((values[row, column], expected[row, column]))
        stands_alone = misses[row, column] > GAP * misses[second, column]
        if is_ordinary[row] and stands_alone and 0 < RATIO * low <= high:
            found.append(Slip(int(rows[row]), column, float(expected[row, column])))
    return found
