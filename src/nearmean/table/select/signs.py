"""What the values of a column of numbers show, in any language. `scoring.py` weighs these signs."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nearmean.table.cells.column import Column, Mask
from nearmean.table.select import hints
from nearmean.table.value import Matrix, Rows

JUDGED_ROWS = 2000
SAMPLED_CELLS = 2_000_000
"""The sample of a stream has room for so many."""
_MOST_PEERS, _MOST_CODES = 30, 50
_SPANS = {
    "date word": (1800, np.inf),
    "year word": (1000, 2100),
    "time word": (1800, 2100),
    "month word": (1, 12),
    "day word": (0, 53),
}
_WORTH_RELATING = ("in front", "id word", "code word", "case word", "crowded")

Signs = defaultdict[str, Any]
"""A sign holds where its value is true."""


def draws_at(places: Rows) -> Matrix:
    """(rows,) a number from 0 to 1 that depends on a row's place alone: SplitMix64's output function."""
    bits = (places.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((bits ^ (bits >> np.uint64(31))) / 2.0**64)


def sampled_rows(places: Rows) -> Rows:
    """The rows with the lowest draws, which the sample of a stream holds too."""
    if len(places) <= JUDGED_ROWS:
        return np.arange(len(places))
    return np.sort(np.argpartition(draws_at(places), JUDGED_ROWS)[:JUDGED_ROWS])


@lru_cache(maxsize=1)
def _sample_of(count: int) -> Rows:
    return sampled_rows(np.arange(count))


def sampled(column: Column) -> Column:
    return column if len(column.numbers) <= JUDGED_ROWS else column.take(_sample_of(len(column.numbers)))


def is_whole(values: Matrix) -> bool:
    return not (values > np.floor(values)).any()


def _mostly(holds: Mask) -> bool:
    """A sign allows for a few odd cells."""
    return int(np.count_nonzero(holds)) >= 0.9 * len(holds)


def _ranked(values: Matrix) -> Matrix:
    """(rows,) mid-ranks about their mean, of unit length, with 0 for a blank."""
    ordered = np.sort(values[~np.isnan(values)])
    ranks = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right") - len(ordered)
    centred = np.where(np.isnan(values), 0.0, ranks)
    return np.asarray(centred / (np.linalg.norm(centred) or 1))


class Neighbours:
    """The columns that a column is compared with."""

    def __init__(self, columns: Sequence[Column], numeric: Set[str]) -> None:
        self.filled = [one for one in columns if one.typed is not None or not np.isnan(one.numbers).all()]
        self.numeric = [column for column in columns if column.name in numeric]
        self.worded = [column for column in self.filled if column.name not in numeric][:_MOST_PEERS]

    @cached_property
    def sizes(self) -> Rows:
        """(peers,) how many distinct cells each has."""
        return np.array([len(column.levels) for column in self.numeric[:_MOST_PEERS]])

    @cached_property
    def ranks(self) -> Matrix:
        """(peers, rows), whose product with a column's ranks are Spearman's correlations."""
        return np.array([_ranked(column.numbers) for column in self.numeric[:_MOST_PEERS]])


def column_signs(column: Column, lines: Rows, neighbours: Neighbours) -> set[str]:
    """`lines` (rows,) are the rows' numbers in the file."""
    present, named = ~np.isnan(column.numbers), column.heading.named
    if not len(values := column.numbers[present]) or (len(neighbours.numeric) == 1 and not named):
        return set()
    words = hints.header_signs(column.name) if named else frozenset()
    has = Signs(bool, dict.fromkeys(words, True), unnamed=not named, units=column.units)
    has["even steps"] = _has_even_steps(values, lines[present])
    count = len(values)
    if count >= 15 and values.sum() == count * (count + 1) / 2:  # as ranks do, with ties sharing their mean
        has["own ranks"] = values.min() >= 1 and count / 2 < values.max() <= count
    is_counted = has["even steps"] or _mostly(values == np.floor(values))
    if is_counted or words - {"amount word", "axis word"}:  # as few measurements are
        levels, counts = np.unique(values, return_counts=True)
        _add_calendar_signs(has, values, levels, counts)
        _add_level_signs(has, values, levels, counts)
        if is_counted:
            _add_id_signs(has, values, levels)
            _add_comparisons(has, column, levels, neighbours)
    return {sign for sign, holds in has.items() if holds}


def _has_even_steps(values: Matrix, lines: Rows) -> bool:
    """As line numbers and an instrument's axis have; or as 1, 2, 2, 4, where ties share a place."""
    steps = np.diff(values)
    if len(values) < 5 or min(map(np.count_nonzero, (steps > 0, steps < 0))) > 0.02 * len(steps):
        return False
    for each in (steps, steps / np.diff(lines)):
        step = np.sort(each)[len(each) // 2]
        if step and _mostly(np.abs(each - step) <= 0.01 * abs(step)):
            return True
    in_place = values[1:] == np.arange(2, len(values) + 1)
    return bool(len(values) >= 15 and in_place.mean() >= 0.4 and (in_place | (steps == 0)).all())


def _add_calendar_signs(has: Signs, values: Matrix, levels: Matrix, counts: Rows) -> None:
    def within(low: float, high: float) -> bool:
        return levels[-1] >= low and _mostly((values >= low) & (values <= high))

    def has_part(unit: int, most: int) -> bool:
        return is_whole(levels) and bool(np.isin(levels // unit % 100, range(1, most + 1)).all())

    has["years"] = within(1900, 2040) and is_whole(levels) and len(levels) > 1
    has["fits the calendar"] = has["years"] or any(
        has[word] and within(*span) for word, span in _SPANS.items()
    )
    # Each of evenly spaced values comes about as often, as a panel's years do.
    if (has["fits the calendar"] or has["year word"]) and len(levels) > 1 and np.ptp(np.diff(levels)) < 1e-3:
        has["balanced"] = counts.max() <= 2 * np.median(counts) <= 4 * counts.min()
    as_days = within(19000101, 21001231) and has_part(100, 12) and has_part(1, 31)
    has["written as dates"] = len(values) >= 5 and (as_days or (within(190001, 210012) and has_part(1, 12)))


def _add_level_signs(has: Signs, values: Matrix, levels: Matrix, counts: Rows) -> None:
    count, kinds = len(values), len(levels)
    # Ties may share the mean of their places.
    has["places"] = (
        has["rank word"] and levels[0] >= 1 and is_whole(2 * levels) and kinds >= min(8, count / 2) > 2
    )
    if not 1 < kinds <= min(_MOST_CODES if is_whole(levels) else 20, count / 2):
        return
    changes, has["repeats"] = np.count_nonzero(values[1:] != values[:-1]), True
    has["numbered levels"] = (
        kinds <= 20 and is_whole(levels) and -1 <= levels[0] <= 2 and levels[-1] <= 2 * kinds
    )
    # Counts start from 0 too, but get rarer as they rise.
    from_zero = levels[-1] == kinds - 1 < 4 and (np.diff(counts) > 0).any()
    has["like codes"] = has["numbered levels"] and 2 < kinds <= count / 4 and (levels[0] == 1 or from_zero)
    has["two levels"] = kinds == 2
    has["in runs"] = changes == kinds - 1 <= min(9, count // 15)
    # Neighbouring rows differ less than half as often as they would if shuffled.
    has["clumped"] = kinds > 2 and 2 * changes < count - counts @ counts / count
    has["equal counts"] = kinds > 2 and np.ptp(counts) <= 1 and count >= 3 * kinds


def _add_id_signs(has: Signs, values: Matrix, levels: Matrix) -> None:
    if levels[0] < 0 and not has["even steps"]:
        return
    count, kinds, steps, gaps = len(values), len(levels), np.diff(values), np.diff(levels)
    has["whole"], has["distinct"] = True, kinds >= 0.95 * count >= 2
    has["rising"] = has["even steps"] or (kinds >= min(5, count) > 2 and _mostly(steps[steps != 0] > 0))
    has["from one"] = has["rising"] and levels[0] in (0, 1) and 1 <= np.median(gaps) <= 2
    # Measurements that often differ by exactly 1 would often be equal too.
    has["crowded"] = not has["even steps"] and (gaps == 1).sum() >= 8 + 20 * (count - kinds)
    # Telephone and card numbers start alike and are not round, unlike large amounts.
    low, high = levels[kinds // 20], levels[-1 - kinds // 20]
    has["long number"] = low >= 1e8 and high < 1.6 * low and kinds >= 5 and np.mean(levels % 100 > 0) > 0.8
    # A short table may well measure x = 1, 2, 3, …, or 0, 1, 2, … deaths.
    is_short = count < 30 if has["axis word"] else count < 15 and levels[0] != 1
    has["short series"] = has["even steps"] and is_short and not (has["unnamed"] or has["id word"])


def _add_comparisons(has: Signs, column: Column, levels: Matrix, neighbours: Neighbours) -> None:
    numeric, rows, kinds = neighbours.numeric, len(column.numbers), len(levels)
    has["in front"] = first = column is neighbours.filled[0]
    has["unnamed in front"] = first and has["unnamed"]
    if first and len(peers := [one.numbers for one in numeric[1:_MOST_PEERS]]) >= 5:
        has["far above the rest"] = np.nanmax(np.abs(peers)) < np.median(levels) / 100
    if has["numbered levels"] or has["in runs"]:
        sizes = neighbours.sizes[[one is not column for one in numeric[:_MOST_PEERS]]]
        has["among measurements"] = (sizes > 12).sum() >= max(2, 2 * ((sizes > 3) & (sizes <= 12)).sum())
        at_edge = has["unnamed"] and has["among measurements"] and (first or column is neighbours.filled[-1])
        has["unnamed at the edge"] = at_edge and (kinds <= 3 or has["like codes"] or has["in runs"])
    if has["numbered levels"] and 4 <= kinds <= 11:  # and two columns beside it have its range
        at = bisect_left(numeric, column.heading.position, key=lambda one: one.heading.position)
        beside = [one.numbers for one in numeric[max(at - 2, 0) : at + 3]]
        ranges = zip(np.fmin.reduce(beside, axis=1), np.fmax.reduce(beside, axis=1), strict=True)
        has["rating item"] = list(ranges).count((levels[0], levels[-1])) >= 3
    # Where every row has a name of its own, only the header can tell a code from an amount.
    words = hints.words(column.name) if has["code word"] else ""
    names = (
        one for one in neighbours.worded if 2 * kinds <= rows or (words and hints.words(one.name) in words)
    )
    has["paired with words"] = kinds > 2 and any(
        np.array_equal(one.levels.codes, column.levels.codes) for one in names
    )
    # A table that is sorted by a measurement relates its serial numbers to it.
    if any(has[sign] for sign in _WORTH_RELATING) and not (has["rising"] or has["in runs"]):
        sizes = np.abs(neighbours.ranks @ _ranked(column.numbers))
        has["related"] = ((sizes > max(0.3, 3.5 / np.sqrt(rows))) & (sizes < 1 - 1e-9)).any()
    is_key = rows >= 15 and (has["distinct"] or has["clumped"])
    has["key in front"] = first and is_key and not has["related"]
