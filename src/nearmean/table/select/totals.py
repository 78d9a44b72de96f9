"""Find the rows that are sums or means of other rows, by arithmetic. Matrices are (rows, columns)."""

from bisect import bisect_left

import numpy as np

from nearmean.table.cells.column import Mask
from nearmean.table.value import Matrix, Rows

EDGE = 3
"""How many rows at either end of a table count as its edge."""
_ROUNDING = 0.6
"""Twice the SD of one rounding error, in units of the last place."""
_SLACK = 0.005
"""A published total may miss the sum of its parts by this share."""
_AGREEING = 0.7
_LONGEST_BREAKDOWN = 10
_DEEPEST = 3
"""So many levels of subtotals may stand apart from their parts."""
# Evidence is counted in digits that agree: a chance match to six digits takes a million tries.
_EDGE_EVIDENCE, _INNER_EVIDENCE = 3.5, 6.0
_SHARED = 1.5
"""Columns rise and fall together, so the first digits of each are no evidence of a subtotal."""


def tallies(values: Matrix) -> Matrix:
    """(columns, 2) the count and the sum of each column's cells."""
    present = ~np.isnan(values)
    return np.column_stack([present.sum(axis=0), values.sum(axis=0, where=present)])


def _last_places(values: Matrix) -> Matrix:
    """The place of each number's last digit that is not 0: 0.1 for 3.5, and 100 for 2,400."""
    places = 10.0 ** np.arange(-6, 7).reshape(-1, *[1] * values.ndim)
    return np.asarray(
        np.where(
            np.abs(values - np.rint(values / places) * places) < 1e-9 + 1e-15 * np.abs(values), places, 1e-7
        ).max(axis=0)
    )


def rounding_units(values: Matrix) -> Matrix:
    """(columns,) the last place that each column commonly uses. A few cells, such as means, may have more."""
    sample = np.nan_to_num(values[:: max(1, len(values) // 200)])
    places = np.sort(np.where(sample != 0, _last_places(sample), 1e6), axis=0)
    return np.asarray(places[np.count_nonzero(sample, axis=0) // 5, np.arange(values.shape[1])].clip(max=1))


def _digits(claimed: Matrix, error: Matrix, units: Matrix) -> Matrix:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(np.maximum(np.abs(claimed) / np.maximum(2 * error, units), 1))


def _proof(own: Matrix, largest: Matrix, error: Matrix, allowed: Matrix, units: Matrix) -> Matrix:
    """The digits of each column in which a row is the sum of parts. `largest` is the largest part in each.

    Where a total is no sum, as in a rate, it lies among its parts, so only the other columns must agree.
    """
    above = np.abs(own) > largest
    agrees = above & (error <= allowed)
    if agrees.sum() < max(1, _AGREEING * above.sum()):
        return np.zeros(0)
    return np.asarray(_digits(own, error, np.maximum(units, _last_places(own) / 10))[agrees])


def is_sum_of_all(own: Matrix, rest: Matrix, unseen: Matrix | None, units: Matrix, at_edge: bool) -> bool:
    """`unseen` has the `tallies` of the rows that a sample lacks."""
    counts, sums = (tallies(rest) + (0 if unseen is None else unseen)).T
    largest, rounding = np.fmax.reduce(np.abs(rest)), units * np.sqrt(counts) * _ROUNDING
    # With slack, or away from the edge, a column or two agree by chance.
    trials = [(depth, rounding, _INNER_EVIDENCE) for depth in range(1, _DEEPEST + 1)]
    trials += [(1, rounding, _EDGE_EVIDENCE), (1, rounding + _SLACK * np.abs(own), _INNER_EVIDENCE)] * bool(
        at_edge
    )
    return any(
        _proof(own, largest, np.abs(own - sums / depth), allowed, units).sum() >= needed
        for depth, allowed, needed in trials
    )


def is_mean_of(own: Matrix, rest: Matrix, unseen: Matrix | None, units: Matrix) -> bool:
    """Plain, or weighted by one of the columns, as a nation's rates are by its regions' populations."""
    counts, sums = (tallies(rest) + (0 if unseen is None else unseen)).T
    present, filled = ~np.isnan(rest), np.nan_to_num(rest)
    weights = filled.T[(filled >= 0).all(axis=0) & (unseen is None)]
    with np.errstate(divide="ignore", invalid="ignore"):
        errors = np.abs(np.vstack([sums / counts, weights @ filled / (weights @ present)]) - own)
    # Here a match counts only as far as it is closer than the rows are to each other.
    # A mean of 0 is none: it is the middle of any symmetric design.
    agrees = errors <= _ROUNDING * units
    digits = np.where(agrees & (own != 0), _digits(filled.std(axis=0), errors, units), 0).sum(axis=1)
    return bool(((digits >= _EDGE_EVIDENCE) & (agrees.sum(axis=1) >= 0.8 * (~np.isnan(own)).sum())).any())


def short_breakdown(values: Matrix, units: Matrix) -> int:
    """How many rows under the first add up to it, if the many after them do too, as regions and states."""
    total, running = (
        values[0],
        np.nancumsum(values[1 : min(_LONGEST_BREAKDOWN, len(values) // 3) + 1], axis=0),
    )
    for count in np.flatnonzero((np.abs(running - total) <= 3 * units).mean(axis=1) >= 0.5) + 1:
        parts, rest = values[1 : count + 1], np.nansum(values[count + 1 :], axis=0)
        is_again = np.mean(np.abs(rest - total) <= 0.05 * np.abs(total)) >= 0.5
        if is_again and is_sum_of_all(total, parts, None, units, at_edge=True):
            return int(count)
    return 0


def subtotals(values: Matrix, units: Matrix) -> tuple[Mask, int]:
    """The rows that are the sum of those just above them, or just below; and how many rows they take in."""
    # Sums of values that often repeat, as ages and ratings do, match by chance however many digits they have.
    varied = [2 * len(np.unique(cells := column[column > 0])) > len(cells) for column in values.T]
    usable = ~(values < 0).any(axis=0) & np.array(varied)
    amounts, units = np.nan_to_num(values[:, usable]), units[usable]
    # A column of large and uneven amounts proposes where a run starts, and all columns check it.
    peaks = amounts.max(axis=0)
    guides = np.argsort(-np.minimum(peaks / units, 1e4) * peaks / (amounts.mean(axis=0) + units))[:2]
    found = [_spans(amounts[::way], units, guide)[::way] for guide in guides for way in (1, -1)]
    spans = max(found, key=np.sum, default=np.zeros(len(values), np.intp))
    return spans > 0, int(spans.sum())


def _best_plain_run(amounts: Matrix, units: Matrix, guide: int) -> float:
    """A bound on the evidence for a first subtotal, which spares most tables the loop of `_spans`."""
    running = np.vstack([np.zeros_like(units), amounts.cumsum(axis=0)])
    after = np.searchsorted(running[:, guide], running[:-1, guide] - amounts[:, guide])
    rows, starts = (
        np.tile(np.arange(len(amounts)), 3),
        np.r_[after - 1, after, after + 1].clip(0, len(amounts)),
    )
    rounding = _ROUNDING * np.sqrt(np.abs(rows - starts))
    gaps = np.abs(running[rows, guide] - running[starts, guide] - amounts[rows, guide])
    near = (rows - starts >= 2) & (gaps <= rounding * units[guide])
    own = amounts[rows[near]]
    errors = np.abs(running[rows[near]] - running[starts[near]] - own)
    digits = np.maximum(_digits(own, errors, units) - _SHARED, 0)
    return float(digits.sum(axis=1, where=errors <= rounding[near, None] * units).max(initial=0))


def _spans(amounts: Matrix, units: Matrix, guide: int) -> Rows:
    """(rows,) how many of the rows above it each row sums up, or 0.

    A subtotal takes the place of its parts on a stack, so one pass also finds totals of subtotals.
    """
    spans, running = np.zeros(len(amounts), np.intp), np.zeros((len(amounts) + 1, amounts.shape[1]))
    guiding, unit, needed = [0.0], float(units[guide]), _SHARED + np.log10(len(amounts))
    if _best_plain_run(amounts, units, guide) < needed:
        return spans
    for row, amount in enumerate(amounts[:, guide].tolist()):
        top, wanted = len(guiding) - 1, guiding[-1] - amount
        after = bisect_left(guiding, wanted)
        for start in range(max(after - 1, 0), min(after + 2, top - 1)):
            rounding = _ROUNDING * (top - start) ** 0.5
            if amount and abs(guiding[start] - wanted) <= rounding * unit:
                own, error = amounts[row], np.abs(running[top] - running[start] - amounts[row])
                largest = np.diff(running[start : top + 1], axis=0).max(axis=0)
                digits = _proof(own, largest, error, rounding * units, units)
                if np.maximum(digits - _SHARED, 0).sum() >= needed:
                    spans[row] = top - start
                    del guiding[start + 1 :]
                    break
        running[len(guiding)] = running[len(guiding) - 1] + amounts[row]
        guiding.append(guiding[-1] + amount)
    return spans
