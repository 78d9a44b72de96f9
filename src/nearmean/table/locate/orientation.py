"""Which level of an object of objects holds the rows.

pandas writes {column: {row: cell}} by default. Its orient="index", and most people, write rows first.
"""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, Literal

import numpy as np

_KEYS_JUDGED = 200
_FEW_FIELDS = 9
_ROW_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)\d+|\d{4}-\d\d-\d\d.*")
"""A counter, an id or a time stamp. A year may head a column."""


def outer_keys(table: dict[str, dict[str, Any]]) -> tuple[Literal["rows", "columns"], bool]:
    """What the outer keys are, and whether the table leaves no doubt of it."""
    parts = list(islice(table.values(), _KEYS_JUDGED))
    inner = list(dict.fromkeys(key for part in parts for key in part))
    grid = [[part.get(key) for key in inner[:_KEYS_JUDGED]] for part in parts]
    # A column's cells are of one type, and rows are numbered more often than columns are.
    for as_columns, as_rows in [
        (_have_one_type(grid), _have_one_type(zip(*grid, strict=True))),
        (_are_numbered(inner), _are_numbered(table)),
    ]:
        if as_columns != as_rows:
            return "columns" if as_columns else "rows", True
    if len(inner) > len(table):
        return "columns", True
    is_tall = len(inner) <= min(_FEW_FIELDS, len(table) / 3)
    return "rows" if is_tall or _differ_in_size(grid) else "columns", False


def _have_one_type(lines: Iterable[Iterable[Any]]) -> bool:
    """Whether most do. JavaScript writes 2.0 as 2, so a whole number is no type of its own."""
    mixed = [
        len({float if type(cell) is int else type(cell) for cell in line} - {type(None)}) > 1
        for line in lines
    ]
    return 2 * sum(mixed) < len(mixed)


def _are_numbered(keys: Iterable[str]) -> bool:
    judged = list(islice(keys, _KEYS_JUDGED))
    return 2 * sum(_ROW_NUMBER.fullmatch(key) is not None for key in judged) > len(judged)


def _differ_in_size(grid: list[list[Any]]) -> bool:
    """Whether the inner keys explain most of the spread in orders of magnitude, as unlike measurements do."""
    sizes = np.ma.masked_invalid(
        [
            [
                np.arcsinh(cell) if isinstance(cell, int | float) and abs(cell) < 2**63 else np.nan
                for cell in line
            ]
            for line in grid
        ]
    )
    return bool(2 * sizes.mean(axis=0).var() > sizes.var())
