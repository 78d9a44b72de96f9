"""Measurements that would count for too much: 0/1 flags, and sums of other columns.

Matrices are (rows, columns).
"""

from collections.abc import Iterator, Sequence

import numpy as np

from nearmean.table.cells.column import Mask
from nearmean.table.select import hints
from nearmean.table.select.scoring import SUM_WEIGHTS, Suspicion, strongest
from nearmean.table.select.totals import rounding_units, tallies
from nearmean.table.value import Matrix

_RARE = 0.05
_FEWEST_ROWS = 8
_WIDEST_SEARCHED, _MOST_TRIED = 300, 8
_AGREEING = 0.95
_MOST_ROUNDING = 0.02
"""Of a column's SD. Rounding is allowed for only where it is small beside the spread."""
_MOST_ENUMERATED_CELLS = 2**20


def flags(values: Matrix, unseen: Matrix | None) -> Mask:
    """Columns of 0 and 1, or of 1 and 2, beside true measurements.

    Scaled, their two values lie at least two SDs apart with nothing between, so the clusters split on them
    first. Where they are most of the table, only the rare ones go. `unseen` has the other rows' `tallies`.
    """
    lows = np.fmin.reduce(values)
    found = (np.fmax.reduce(values) == lows + 1) & np.isin(lows, (0, 1))
    found[found] = ~(values[:, found] % 1 > 0).any(axis=0)
    others = (~found).sum()
    if others < 2 or len(values) < _FEWEST_ROWS:
        return np.zeros(len(found), bool)
    if found.sum() > others:
        counts, sums = (tallies(values[:, found]) + (0 if unseen is None else unseen[found])).T
        found[found] = np.abs(sums / counts - lows[found] - 0.5) > 0.5 - _RARE
    return np.asarray(found)


def summed_columns(values: Matrix, names: Sequence[str]) -> Iterator[tuple[int, list[int], Suspicion]]:
    """Each column that is the sum of others, those others, and the case against it."""
    width = len(names)
    if width < 3 or len(values) < _FEWEST_ROWS:
        return
    likely = _likely_sums(values, names)
    sums = {column: own for column, parts in likely if (own := _parts_that_add_up(values, column, parts))}
    for column, parts in sums.items():
        signs = {
            "adds up": True,
            "sum word": "sum word" in hints.header_signs(names[column]),
            "three parts": len(parts) >= 3,
            "total of totals": any(part in sums for part in parts),
            "half of the columns": 2 * len(parts) >= width - 1,
            "all other columns": len(parts) == width - 1,
        }
        yield column, parts, strongest(set(filter(signs.get, signs)), SUM_WEIGHTS)


def _likely_sums(with_blanks: Matrix, names: Sequence[str]) -> Iterator[tuple[int, list[int]]]:
    """The column whose mean is all the others' together; else those that regression explains in full."""
    values = np.nan_to_num(with_blanks)
    means, spreads, everyone = values.mean(axis=0), values.std(axis=0), np.arange(values.shape[1])
    whole = int(np.abs(2 * means - means.sum()).argmin())
    if np.abs(2 * values[:, whole] - values.sum(axis=1)).mean() < 0.02 * spreads[whole]:
        yield whole, np.delete(everyone, whole).tolist()
    elif len(everyone) <= min(_WIDEST_SEARCHED, len(values) - 2):
        scores = (values - means) / np.where(spreads > 0, spreads, 1)
        inflation = np.linalg.inv(scores.T @ scores / len(values) + 1e-9 * np.eye(len(everyone))).diagonal()
        titled = ["sum word" in hints.header_signs(name) for name in names]
        explained = np.flatnonzero(inflation > 100).tolist()
        explained.sort(key=lambda at: (not titled[at], -abs(means[at])))
        for column in explained[:_MOST_TRIED]:
            if _is_surely_no_sum(with_blanks, column):
                continue
            from scipy.optimize import nnls  # slower to import than a small table is to cluster

            others = np.delete(everyone, column)
            terms, claimed = values[:, others], values[:, column]
            weights = nnls(terms, claimed, maxiter=100 * len(others))[0]
            # Again without the rows that fit worst, since one mistyped total hides the small parts.
            rows = np.argsort(np.abs(terms @ weights - claimed))[: int(_AGREEING * len(values)) + 1]
            weights = nnls(terms[rows], claimed[rows], maxiter=100 * len(others))[0]
            yield column, others[weights > 0.5].tolist()


def _is_surely_no_sum(values: Matrix, column: int) -> bool:
    """Whether the table is small enough to try every set of its other columns, and none comes near."""
    rows = values[~np.isnan(values[:, column])]
    claimed, terms = rows[:, [column]], np.nan_to_num(np.delete(rows, column, axis=1))
    width = terms.shape[1]
    if not 0 < len(rows) * 2**width <= _MOST_ENUMERATED_CELLS:
        return False
    errors = claimed - terms @ (np.arange(2**width) >> np.arange(width)[:, None] & 1)
    is_near = np.abs(errors) <= _MOST_ROUNDING * claimed.std() + 1e-9 * np.abs(claimed)
    return bool(is_near.mean(axis=0).max() < _AGREEING)


def _parts_that_add_up(values: Matrix, column: int, parts: list[int]) -> list[int]:
    """None if they do not. A column that is small enough to hide in the rounding is no part."""
    rows = values[~np.isnan(values[:, column])]
    claimed, amounts = rows[:, column], np.nan_to_num(rows[:, parts])
    if len(rows) < _FEWEST_ROWS:
        return []
    errors = claimed - amounts.sum(axis=1)
    needed = np.abs(errors[:, None] + amounts).mean(axis=0) > np.abs(errors).mean()
    parts, errors = np.compress(needed, parts).tolist(), claimed - amounts[:, needed].sum(axis=1)
    rounding = 0.5 * rounding_units(values[:, [column, *parts]]).sum() + 1e-4 * np.abs(claimed)
    allowed = np.minimum(rounding, _MOST_ROUNDING * claimed.std()) + 1e-9 * np.abs(claimed)
    is_copy = (np.abs(amounts - claimed[:, None]) <= allowed[:, None]).mean(axis=0).max(initial=0) > 0.9
    return parts if np.mean(np.abs(errors) <= allowed) >= _AGREEING and not is_copy else []
