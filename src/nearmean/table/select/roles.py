"""What each column is: a measurement, or something that must not be clustered."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column
from nearmean.table.cells.levels import as_levels, levels_of
from nearmean.table.select import hints
from nearmean.table.value import Category, Matrix, Rows
from nearmean.wording.report import CLUSTER_COLUMN, DISTANCE_COLUMN

Role = Literal[
    "measurement",
    "id",
    "date",
    "category",
    "text",
    "vectors",
    "nested",
    "constant",
    "sparse",
    "empty",
    "result",
    "rank",
    "bookkeeping",
    "flag",
    "sum",
]
KEY_ROLES = ("id", "date", "category", "text")

MOST_LEVELS = 50
_EXPORTED = {(CLUSTER_COLUMN.en, DISTANCE_COLUMN.en), (CLUSTER_COLUMN.zh, DISTANCE_COLUMN.zh)}
_SAMPLE = 5000
_LONG = 50
"""The fewest rows on which a column with no name is judged by its values alone."""


def judge(columns: Sequence[Column], places: Rows) -> list[Role]:
    """`places` counts the rows through the file, so that a serial number shows in a sample too."""
    numeric = [column for column in columns if holds_numbers(column)]
    # Where most columns are padded with zeros, that is just how the numbers were printed.
    padded = len(numeric) > 2 and 2 * sum(column.has_codes() for column in numeric) > len(numeric)
    fractional = 2 * sum(bool((sampled(column).numbers % 1 > 0).any()) for column in numeric) > len(numeric)
    filled = [column for column in columns if column.typed is not None or not np.isnan(column.numbers).all()]
    names = {column.name for column in numeric}
    results = _earlier_results([column for column in numeric if not column.heading.measured])
    ranks = {column.name for column in numeric if _is_rank(column, first=column is numeric[0])}
    ranked = 2 * len(ranks) > max(len(numeric), 2)  # then the ranks are the data

    def role(column: Column) -> Role:
        if column.name not in names:
            return _word_role(column)
        if column.heading.measured or (ranked and column.name in ranks and not _is_sorted(column.numbers)):
            return "measurement"
        if column.name in results:
            return "result"
        if column.heading.categorical:
            return "category"
        if (
            column.heading.index
            or column.heading.corner
            or (column.has_codes() and not padded and _is_whole(column.numbers))
        ):
            return "id"
        if len(numeric) == 1 and not column.heading.named:
            return "measurement"
        present = ~np.isnan(column.numbers)
        first, last = column is filled[0], column is filled[-1]
        found = _number_role(column, column.numbers[present], places[present], first=first)
        if not found and column.name in ranks:
            return "rank"
        if found or column.heading.named or not (first or last) or not _is_whole(column.numbers):
            return found or "measurement"
        others = [other.numbers for other in numeric if other is not column]
        if first and _is_record_number(column.numbers, others):
            return "id"
        is_class = (fractional and _is_in_runs(column.numbers)) or (
            last and _is_outcome(column.numbers, others)
        )
        return "category" if is_class else "measurement"

    return [role(column) for column in columns]


def _earlier_results(numeric: Sequence[Column]) -> set[str]:
    """The cluster and the distance that an export adds to each row."""
    found: set[str] = set()
    for cluster, distance in zip(numeric[-2::-2], numeric[::-2], strict=False):
        names = tuple(re.sub(r"[\W\d_]+$", "", column.name) for column in (cluster, distance))
        if names not in _EXPORTED or not _is_whole(cluster.numbers) or _is_whole(distance.numbers):
            break
        found |= {cluster.name, distance.name}
    return found


def _is_sorted(values: Matrix) -> bool:
    return not (np.diff(values) < 0).any()


def _is_rank(column: Column, *, first: bool) -> bool:
    """Places in a ranking, with ties and gaps."""
    named = column.heading.named and hints.RANK.search(hints.words(column.name))
    if not (named or (first and np.nanmin(column.numbers[:3], initial=2) == 1)):
        return False
    values = column.numbers[~np.isnan(column.numbers)]
    count = len(values)
    # Ties may share the mean of their places.
    if count < 5 or values.min() < 1 or (values % 0.5).any() or len(np.unique(values)) < count / 2:
        return False
    if named:
        return True
    # 1, 2, 2, 4: each is its own place, or tied with the one before.
    tied = np.r_[False, np.diff(values) == 0]
    return bool(count >= 15 and tied.any() and (tied | (values == np.arange(1, count + 1))).all())


def sampled_rows(count: int) -> Rows:
    """Rows from all over a long table: enough to tell what kind a column is."""
    if count <= _SAMPLE:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, _SAMPLE, replace=False))


def sampled(column: Column) -> Column:
    return column if len(column.numbers) <= _SAMPLE else column.take(sampled_rows(len(column.numbers)))


def holds_numbers(column: Column) -> bool:
    """A few stray words, or one that stands for "not measured", do not make a column text."""
    if column.typed is None or np.isnan(column.numbers).all():
        return not np.isnan(column.numbers).all()
    column = sampled(column)
    words = column.take(column.word_rows()).texts()
    numbers = int((~np.isnan(column.numbers)).sum())
    if len({word for word in words if re.fullmatch(r"[A-Za-z]+\d+", word)}) >= 3:  # 5631, C5632: codes
        return False
    if sum(map(cells.is_listing, words)) >= 2 and np.isin(column.numbers, range(1, 30)).sum() == numbers:
        return False  # most ticked one option, and some several
    if len(words) <= max(1, numbers // 10):
        return len(words) <= numbers
    kinds = {word for word in words if not word.startswith(("<", "＜"))}
    # "3+" and "12A" are values of their own, where "absent" is a missing one.
    return len(words) <= numbers and len(kinds) <= 3 and not any(word[:1].isdigit() for word in kinds)


def _word_role(column: Column) -> Role:
    if column.heading.nested:
        return "vectors" if column.heading.length else "nested"
    sample = sampled(column)
    words = sample.take(sample.word_rows()).as_typed()
    if not words:
        return "text" if len(column.word_rows()) else "empty"
    if sum(map(cells.is_date, words)) >= 0.8 * len(words):
        return "date"
    texts = list(filter(None, sample.texts()))
    levels = len(set(texts))
    if levels == 1 and len(texts) == len(sample.numbers) > 1:
        return "constant"
    return "category" if levels <= min(MOST_LEVELS, len(texts) / 2) else "text"


def _is_whole(values: Matrix) -> bool:
    return not (values > np.floor(values)).any()


def _number_role(column: Column, values: Matrix, places: Rows, *, first: bool) -> Role | None:
    name = hints.words(column.name) if column.heading.named else ""
    if not column.units and _is_named_date(name, values):
        return "date"
    if not _is_whole(values) or column.units:
        return None
    low, high = values.min(), values.max()
    if _is_whole_date(name, values):
        return "date"
    if low < 0:
        return "category" if hints.CATEGORY.search(name) and high - low < 10 else None
    if hints.ID.search(name):
        return "id"
    levels = len(np.unique(values))
    if hints.CATEGORY.search(name) and 1 < levels <= min(20, len(values) / 2) and high < 100:
        return "category"
    count, steps = len(values), np.diff(values)
    distinct, rising = levels == count, bool((steps >= 0).all())
    digits = len(f"{low:.0f}") if len(f"{low:.0f}") == len(f"{high:.0f}") else 0
    shuffled = distinct and low <= 1 and high - low == count - 1
    if distinct and count >= 10 and hints.CASE.fullmatch(name) and (first or (steps > 0).mean() >= 0.9):
        return "id"
    if hints.MAYBE_ID.search(name) and count >= 3:
        serial = rising and levels >= 0.8 * count and (low <= 1 or (first and distinct))
        keyed = first or rising or (count >= 30 and levels >= 0.95 * count)
        if serial or (digits >= 5 and keyed) or (shuffled and first):
            return "id"
    counts_rows = bool((steps == 1).all() or (steps == -1).all() or (steps == np.diff(places)).all())
    # A short table may well measure 0, 1, 2, … deaths, or x = 1, 2, 3, …
    measures = count < 30 and (hints.AXIS.fullmatch(name) or (low == 0 and name))
    # Line numbers may start in the header, or count it.
    is_line = not name or name.isdecimal() or (low == 2 and count >= 30)
    if count >= 5 and counts_rows and not measures and (low <= 1 or (first and (low >= 1000 or is_line))):
        return "id"
    # Telephone and card numbers start alike, which large amounts do not.
    is_card_number = count >= 5 and distinct and digits >= 11 and high < 1.6 * low and (values % 1000).all()
    return "id" if is_card_number else None


def _is_named_date(name: str, values: Matrix) -> bool:
    """Years, serial days and timestamps, which may have fractions."""
    if hints.DATE.search(name):
        return bool(values.min() >= 1800)
    # A "time" or a "period" of 1,500 may well be measured.
    earliest = 1800 if re.search("time|period|时间", name) else 1000
    return bool(hints.YEAR.search(name) and ((values >= earliest) & (values <= 2100)).mean() >= 0.9)


def _is_whole_date(name: str, values: Matrix) -> bool:
    low, high = values.min(), values.max()
    if hints.MONTH.search(name) and (high <= 12 or low >= 190001):
        return True
    if low >= 19000101 and high <= 21001231 and len(values) >= 5:
        month, day = values // 100 % 100, values % 100
        return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
    return False


def _is_in_runs(values: Matrix) -> bool:
    """1 1 1 2 2 2 3 3 3: the class that a data set lists beside its measurements."""
    steps = np.diff(values)
    changes = int((steps != 0).sum())
    return values[0] in (0, 1) and bool(np.isin(steps, (0, 1, 2)).all()) and 1 <= changes <= len(values) // 15


def _is_outcome(values: Matrix, others: Sequence[Matrix]) -> bool:
    """Two or three small numbers after columns that all take many values."""
    if len(values) < _LONG or len(others) < 3 or not ((values >= -1) & (values <= 9)).all():
        return False
    return 2 <= len(np.unique(values)) <= 3 and all(len(np.unique(other[:_SAMPLE])) > 6 for other in others)


def _is_record_number(values: Matrix, others: Sequence[Matrix]) -> bool:
    """Long numbers that hardly repeat, ahead of many columns that are all far smaller."""
    if len(values) < _LONG or len(others) < 5 or not (values >= 1000).all():
        return False
    middle = np.median(values)
    far_above = middle >= 100_000 and not any((np.abs(other) > middle / 100).any() for other in others)
    return bool(far_above and len(np.unique(values)) >= 0.9 * len(values))


def likeliest_vectors(columns: Sequence[Column]) -> list[Column]:
    """One column or none: the longest, but embeddings before token numbers."""

    def merit(column: Column) -> tuple[bool, int]:
        return not _is_whole(np.asarray(sampled(column).vectors)), column.heading.length

    return [max(columns, key=merit)] if len(columns) > 1 else list(columns)


def as_category(column: Column) -> Category | None:
    """None if there are too many kinds to tabulate, or only one."""
    levels = levels_of(column) if len(column.levels) <= 4 * MOST_LEVELS else ()
    return as_levels(column, levels) if len(levels) > 1 else None
