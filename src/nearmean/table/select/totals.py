"""Find the rows that only sum up other rows, by arithmetic."""

from collections import Counter

import numpy as np

from nearmean.table.cells.column import Mask
from nearmean.table.value import Matrix, Rows

EDGE = 3
"""How many rows at either end of a table count as its edge."""
LONGEST_WITH_SUBTOTALS = 20_000
_MOST_COLUMNS = 60
_ROUNDING = 0.6
"""Twice the SD of one rounding error, in units of the last place."""
_SLACK = 0.005
"""A published total may miss the sum of its parts by this share."""
# Evidence is counted in digits that agree: a chance match to six digits takes a million tries.
_EDGE_EVIDENCE, _INNER_EVIDENCE, _SUBTOTAL_EVIDENCE = 3.5, 6.0, 8.0
_DIGITS_A_COLUMN = 2.2
"""Columns rise and fall together, so many small matches are not many pieces of evidence."""


def summed_totals(values: Matrix, nameless: Mask, unseen: Matrix | None = None) -> Mask:
    """Rows that are the sum of their neighbours, the sum of all others, or a nameless mean of them.

    Where `values` is a sample, `unseen` holds each column's count of cells in the other rows, and their sum.
    """
    found = np.zeros(len(values), bool)
    if len(values) < 4:
        return found
    values = values[:, :_MOST_COLUMNS]
    units = rounding_units(values)
    if len(values) <= LONGEST_WITH_SUBTOTALS and unseen is None:
        found[_subtotals(values, units)] = True
    while len(rows := np.flatnonzero(~found)) >= 4:
        rest = values[rows] if found.any() else values
        seen = np.array([(np.count_nonzero(~np.isnan(column)), np.nansum(column)) for column in rest.T])
        counts, sums = (seen if unseen is None else seen + unseen[:_MOST_COLUMNS]).T
        total = _grand_total(rest, sums, max(len(rows), int(counts.max())), units)
        means = sums / np.maximum(counts, 1)
        total = _nameless_mean(rest, means, units, nameless[rows]) if total is None else total
        if total is None:
            break
        found[rows[total]] = True
    return found


def rounding_units(values: Matrix) -> Matrix:
    """The last decimal place that each column uses. A mean at either end may have more."""
    sample = np.nan_to_num(values[1 : -1 : max(1, len(values) // 200)])
    units = np.full(values.shape[1], 1e-7)
    for places in range(6, -1, -1):
        units[(np.abs(sample - sample.round(places)) < 1e-9).all(axis=0)] = 10.0**-places
    return units


def _digits(claimed: Matrix, error: Matrix, units: Matrix) -> Matrix:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(np.maximum(np.abs(claimed) / np.maximum(2 * error, units), 1))


def _grand_total(values: Matrix, sums: Matrix, count: int, units: Matrix) -> int | None:
    peaks = Counter(int(np.argmax(np.nan_to_num(np.abs(column)))) for column in values.T)
    for row in dict.fromkeys([len(values) - 1, 0, peaks.most_common(1)[0][0]]):
        own = values[row]
        at_edge = row < EDGE or row >= len(values) - EDGE
        error = np.abs(2 * own - sums)
        exact = error <= units * np.sqrt(count) * _ROUNDING
        agrees = exact | (error <= _SLACK * np.abs(own) * at_edge)
        # With slack, a column or two agree by chance.
        needed = _EDGE_EVIDENCE if at_edge and (exact == agrees).all() else _INNER_EVIDENCE
        if _digits(own, error, units)[agrees].sum() < needed:
            continue
        # Where a total is no sum, as in a rate, it lies among the other rows.
        rest = np.delete(values, row, axis=0)
        outside = (own > np.fmax.reduce(rest)) | (own < np.fmin.reduce(rest))
        if outside.any() and agrees[outside].mean() >= 0.75:
            return row
    return None


def _nameless_mean(values: Matrix, means: Matrix, units: Matrix, nameless: Mask) -> int | None:
    for row in (len(values) - 1, 0):
        if nameless[row]:
            error = np.abs(values[row] - means)
            if (error <= units).all() and _digits(values[row], error, units).sum() >= _INNER_EVIDENCE:
                return row
    return None


def _subtotals(values: Matrix, units: Matrix) -> Rows:
    """Rows that are the sum of the rows just below them, or just above. Inner ones are found first."""
    usable = ~(values < 0).any(axis=0)
    amounts, units = np.nan_to_num(values[:, usable]), units[usable]
    rows = np.arange(len(values))
    for _ in range(EDGE if amounts.shape[1] >= 2 else 0):
        below, above = _runs(amounts[rows], units), _runs(amounts[rows[::-1]], units)[::-1]
        # Subtotals are a way of laying out a whole table. A lone match is chance.
        runs = max(below, above, key=np.sum)
        if 3 * runs.sum() < len(rows):
            break
        rows = rows[runs == 0]
    return np.setdiff1d(np.arange(len(values)), rows)


def _runs(amounts: Matrix, units: Matrix) -> Rows:
    """For each row, how many of the next rows it is the sum of, or 0."""
    count = len(amounts)
    running = np.cumsum(amounts, axis=0)
    starts = np.arange(count)
    found = np.zeros(count, np.intp)
    # Each of the most finely measured columns proposes where the run ends, and all columns check it.
    for guide in np.argsort(-running[-1] / units)[:3]:
        target = running[:, guide] + amounts[:, guide]
        after = np.minimum(np.searchsorted(running[:, guide], target), count - 1)
        nearer = target - running[after - 1, guide] < running[after, guide] - target
        ends = np.maximum(after - nearer, starts)
        error = np.abs(running[ends] - running - amounts)
        # A sum is larger than its parts, and a repeated row is not.
        larger = amounts > np.maximum(amounts[np.minimum(starts + 1, count - 1)], amounts[ends])
        agrees = (error <= units * _ROUNDING * np.sqrt(ends - starts)[:, None]) & larger
        evidence = np.where(agrees, _digits(amounts, error, units), 0).sum(axis=1)
        most = agrees.sum(axis=1) >= np.maximum(2, 0.5 * (amounts > 0).sum(axis=1))
        strong = evidence >= np.maximum(_SUBTOTAL_EVIDENCE, _DIGITS_A_COLUMN * agrees.sum(axis=1))
        found = np.where((ends - starts >= 2) & most & strong, ends - starts, found)
    return found
