"""Equal cells and equal rows, which must not be taken for groups."""

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.prepare.space import blocks, generator, sample_rows
from nearmean.engine.kernels.arrays import Floats

FINE_GRID = 20
"""Equal rows are copies where the columns' steps leave room for this many times the different rows."""
MOSTLY = 0.8
_STEP_ROWS = 5000


def spread_ties(points: Floats) -> Floats:
    """(n, d) with equal cells spread evenly halfway to the next value on either side. Otherwise the space
    between the marks of a rating scale, or between the logarithms of small counts, would be a gap."""
    spread, rng = points.copy(), generator(0)
    for column in np.flatnonzero((np.diff(np.sort(points, axis=0), axis=0) == 0).any(axis=0)):
        rows = np.flatnonzero(~np.isnan(points[:, column]))
        values, places, counts = np.unique(points[rows, column], return_inverse=True, return_counts=True)
        if len(values) > 1:
            halves = np.pad(np.diff(values) / 2, 1, mode="edge")
            offsets = rng.uniform(-halves[:-1][places], halves[1:][places])
            spread[rows, column] += offsets * (counts[places] > 1)
    return spread


def tie_shares(points: Floats) -> Floats:
    """(d,) the chance that two different rows are equal in the column."""
    counts = (np.unique(cells, return_counts=True, equal_nan=False)[1] for cells in points.T)
    return np.array([each @ (each - 1) for each in counts]) / len(points) ** 2


def copies(points: Floats) -> NDArray[np.bool_]:
    """(n,) the rows that repeat an earlier one, though rounding cannot account for it.

    Equal rows are expected among ratings or ages. Nor are the customers who bought nothing copies: rows
    at the lowest value throughout, where these are most of the repeats.
    """
    is_copy = np.ones(len(points), bool)
    is_copy[np.unique(_fingerprints(points), return_index=True)[1]] = False
    if not is_copy.any():
        return is_copy
    distinct = np.flatnonzero(~is_copy)
    room = sum(
        np.log(_steps_across(cells))
        for cells in points[distinct[sample_rows(len(distinct), _STEP_ROWS, 0)]].T
    )
    is_lowest = ~(points > np.fmin.reduce(points)).any(axis=1)
    if is_lowest[is_copy].mean() > MOSTLY:
        is_copy &= ~is_lowest
    return np.asarray(is_copy & (room > np.log(FINE_GRID * len(distinct))))


def _steps_across(cells: Floats) -> float:
    """About how many different values the column could hold, going by the steps in its middle half."""
    if not len(cells := np.sort(cells[~np.isnan(cells)])):
        return 1.0
    middle = np.unique(cells[len(cells) // 4 : len(cells) - len(cells) // 4])
    if len(middle) < 2 or np.count_nonzero(np.diff(cells)) == 1:  # yes and no have no values beyond them
        return float(len(middle))
    return float(1 + 2 * np.ptp(middle) / np.diff(middle).min())


def _fingerprints(points: Floats) -> NDArray[np.uint64]:
    """(n,) a 64-bit hash of each row, which sorts far faster than the rows do."""
    factors = generator(0).integers(2**63, size=points.shape[1], dtype=np.uint64) * np.uint64(2) + np.uint64(
        1
    )
    parts = []
    for rows in blocks(*points.shape):
        bits = (np.nan_to_num(points[rows], nan=np.inf) + 0.0).view(np.uint64)
        parts.append(((bits ^ bits >> np.uint64(32)) * factors).sum(axis=1))
    return np.concatenate(parts)
