"""The kinds that a column sorts its rows into. Case and width do not make a new kind."""

from collections.abc import Sequence

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column
from nearmean.table.value import Category, Matrix


def levels_of(column: Column) -> tuple[str, ...]:
    """As each is first spelt, numbers first and in order."""
    first = {cells.folded(text): text for text in reversed(_spellings(column)) if not _is_blank(text)}
    sizes = np.nan_to_num([cells.value(key) for key in first], nan=np.inf).tolist()
    return tuple(first[key] for _, key in sorted(zip(sizes, first, strict=True)))


def as_levels(column: Column, levels: Sequence[str]) -> Category:
    """A cell that is none of the levels is a blank."""
    places = {cells.folded(level): place for place, level in enumerate(levels)}
    found = np.array([places.get(cells.folded(text), -1) for text in _spellings(column)], np.intp)
    return Category(column.name, tuple(levels), found[column.levels.codes])


def indicators(column: Column, levels: Sequence[str]) -> Matrix:
    codes = as_levels(column, levels).codes[:, None]
    return np.where(codes < 0, np.nan, codes == np.arange(len(levels)))


def _spellings(column: Column) -> list[str]:
    return [text.removesuffix(" 00:00:00") for text in column.levels.texts]


def _is_blank(text: str) -> bool:
    """Among kinds, "none" and 无 are answers."""
    return not text or (cells.is_mark(text) and text.casefold() not in ("none", "无"))
