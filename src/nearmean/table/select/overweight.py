"""Measurements that would count for too much: 0/1 flags, and a sum of the other columns."""

from collections.abc import Sequence

import numpy as np

from nearmean.table.cells.column import Mask
from nearmean.table.select.roles import sampled_rows
from nearmean.table.select.totals import rounding_units
from nearmean.table.value import Matrix

_RARE = 0.05
_FEWEST_ROWS = 8
_WIDEST_WITH_RUNS = 300
_MOST_TITLED = 5
_AGREEING = 0.98


def flags(values: Matrix, unseen: Matrix | None) -> Mask:
    """0/1 columns beside true measurements. Scaled, their two values lie at least two SDs apart with nothing
    between, so the clusters split on them first. Where they are most of the table, only the rare ones go.

    `unseen` holds each column's count of cells outside a sample, and their sum.
    """
    found = _is_binary(values[:100])
    found[found] = _is_binary(values[:, found])
    others = (~found).sum()
    if others < 2 or len(values) < _FEWEST_ROWS:
        return np.zeros_like(found)
    if found.sum() > others:
        seen = np.array([(~np.isnan(values[:, found])).sum(axis=0), np.nansum(values[:, found], axis=0)])
        counts, ones = seen if unseen is None else seen + unseen[found].T
        found[found] = np.minimum(ones, counts - ones) < _RARE * counts
    return found


def _is_binary(values: Matrix) -> Mask:
    return np.asarray(((values == 0) | (values == 1) | np.isnan(values)).all(axis=0))


def summed_column(values: Matrix, titled: Sequence[int]) -> tuple[int, list[int]] | None:
    """A column that is the sum of all others, or of a run of half of them beside it; and its parts.

    One whose title says "total" may be the sum of any three or more.
    """
    width = values.shape[1]
    if width < 3 or len(values) < _FEWEST_ROWS:
        return None
    values = values[sampled_rows(len(values))]
    units, filled = rounding_units(values), np.nan_to_num(values)
    means, noise = filled.mean(axis=0), 0.5 * units.sum()
    running = np.r_[0, means.cumsum()]

    def is_near(sums: Matrix, claimed: Matrix | float) -> Mask:
        return np.asarray(np.abs(sums - claimed) <= noise + 0.02 * np.abs(claimed))

    for column in np.flatnonzero(is_near(running[-1] - means, means)).tolist():
        if _adds_up(values, units, column, parts := [*range(column), *range(column + 1, width)]):
            return column, parts
    for column in range(width if width <= _WIDEST_WITH_RUNS else 0):
        # The other end of the run is where the means add up.
        sums = running - np.where(np.arange(width + 1) > column, running[column + 1], running[column])
        for end in np.flatnonzero(is_near(np.abs(sums), abs(means[column]))).tolist():
            parts = [*range(end, column), *range(column + 1, end)]
            if len(parts) >= max(3, (width - 1) / 2) and _adds_up(values, units, column, parts):
                return column, parts
    for column in titled[:_MOST_TITLED] if width <= min(_WIDEST_WITH_RUNS, len(values) / 2) else []:
        others = np.delete(np.arange(width), column)
        weights = np.linalg.lstsq(filled[:, others], filled[:, column], rcond=None)[0]
        if len(parts := others[weights > 0.5].tolist()) >= 3 and _adds_up(values, units, column, parts):
            return column, parts
    return None


def _adds_up(values: Matrix, units: Matrix, column: int, parts: list[int]) -> bool:
    rows = values[~np.isnan(values[:, column])]
    claimed, amounts = rows[:, column], np.nan_to_num(rows[:, parts])
    if len(rows) < _FEWEST_ROWS:
        return False
    # Rounding is allowed for only where it is small beside the column's spread.
    allowed = min(0.5 * (units[column] + units[parts].sum()), 0.02 * claimed.std()) + 1e-9 * np.abs(claimed)
    agrees = np.abs(amounts.sum(axis=1) - claimed) <= allowed
    is_copy = (np.abs(amounts - claimed[:, None]) <= allowed[:, None]).mean(axis=0).max() > 0.9
    return bool(agrees.mean() >= _AGREEING and not is_copy)
