"""Columns that together tell the rows apart, as a country and a year do."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from nearmean.table.cells.column import Column, firsts, in_order_met
from nearmean.table.value import Rows

_MOST_CANDIDATES = 10
_ROWS_TRIED_FIRST = 2000
_REPEATS_BY_CHANCE = 4
"""Unrelated columns would repeat a combination at least this often, so that no repeat is evidence."""


def combined(columns: Sequence[Column]) -> Rows:
    """For each row, the number of its combination of cells, counted in the order met."""
    codes = columns[0].levels.codes
    for column in columns[1:]:
        codes = in_order_met(codes * len(codes) + column.levels.codes)
    return codes


def is_determined(column: Column, codes: Rows) -> bool:
    """Whether rows with one code have one cell."""
    own = column.levels.codes
    return bool((own == own[firsts(codes)][codes]).all())


def key_candidates(columns: Sequence[Column]) -> list[Column]:
    """Those whose cells differ and repeat. Of a name and its code, the name."""
    found: dict[bytes, Column] = {}
    for column in columns:
        codes = column.levels.codes
        if 1 < len(column.levels) < len(codes):
            twin = found.setdefault(codes.tobytes(), column)
            if _is_worded(column) and not _is_worded(twin):
                found[codes.tobytes()] = column
    kept = sorted(found.values(), key=lambda column: "" in column.levels.texts)[:_MOST_CANDIDATES]
    return sorted(kept, key=lambda column: column.heading.position)


def find_key(columns: Sequence[Column], rows: int, density: float, most: int) -> list[Column]:
    """The fewest columns, from two, with no combination twice and `density` of all that could be there.

    The columns may hold a sample of the table's `rows`.
    """
    if len(columns) < 2:
        return []
    count = len(columns[0].numbers)
    tops = {one.name: one.take(np.arange(min(count, _ROWS_TRIED_FIRST))) for one in columns}
    if not _is_unique(list(tops.values())):
        return []
    candidates = key_candidates(columns)
    widest = min(rows / density, count**2 / (2 * _REPEATS_BY_CHANCE))

    def room(key: Sequence[Column]) -> int:
        return math.prod(len(column.levels) for column in key)

    for size in range(2, most + 1):
        for key in sorted(combinations(candidates, size), key=room):
            if (
                count <= room(key) <= widest
                and _is_unique([tops[one.name] for one in key])
                and _is_unique(key)
            ):
                return list(key)
    return []


def _is_unique(columns: Sequence[Column]) -> bool:
    codes = combined(columns)
    return bool(codes.max() + 1 == len(codes))


def _is_worded(column: Column) -> bool:
    return any(
        text != text.upper() or not text.isascii()
        for text in column.take(np.arange(min(len(column.numbers), 20))).texts()
    )
