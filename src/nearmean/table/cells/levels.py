"""The kinds that a column sorts its rows into. Case and width do not make a new kind."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column
from nearmean.table.value import Category, Matrix

_BETWEEN_DIGITS = re.compile(r"(?<=[\d,])[\s_]+(?=\d)")
_ABBREVIATIONS = (re.compile(r"(?!(?:YES|NO|TRUE|FALSE|MALE)$)[A-Z]{2,5}"), re.compile(r"(?!No)[A-Z][a-z]"))
"""Codes such as EU and APAC, and symbols such as Mg."""


def level_key(text: str) -> str:
    """Cells with the same key are one level. 1_23 and 12_3 are two."""
    return "_".join(map(cells.folded, _BETWEEN_DIGITS.split(text.removesuffix(" 00:00:00"))))


def levels_of(column: Column) -> tuple[str, ...]:
    """As each is first spelt, numbers first and in order."""
    texts = [text.removesuffix(" 00:00:00") for text in column.levels.texts]
    blanks = _blanks(texts)
    first = {level_key(text): text for text in reversed(texts) if text not in blanks}
    sizes = np.nan_to_num([cells.value(text) for text in first.values()], nan=np.inf).tolist()
    return tuple(first[key] for _, key in sorted(zip(sizes, first, strict=True)))


def as_levels(column: Column, levels: Sequence[str]) -> Category:
    """A cell that is none of the levels is a blank. Where no level has its text, 1.0 is the level 1."""
    exact = {level_key(level): place for place, level in enumerate(levels)}
    loose = {_loose_key(level, cells.value(level)): place for place, level in enumerate(levels)}
    cases = zip(column.levels.texts, column.levels.examples.numbers.tolist(), strict=True)
    found = [exact.get(level_key(text), loose.get(_loose_key(text, number), -1)) for text, number in cases]
    return Category(column.name, tuple(levels), np.array(found, np.intp)[column.levels.codes])


def indicators(column: Column, levels: Sequence[str]) -> Matrix:
    codes = as_levels(column, levels).codes[:, None]
    return np.where(codes < 0, np.nan, codes == np.arange(len(levels)))


def _loose_key(text: str, number: float) -> str | float:
    return cells.folded(text) if np.isnan(number) or cells.is_code(text) else number


def _blanks(texts: Collection[str]) -> set[str]:
    """The marks for no level. "none" and 无 are answers, as are NA beside EU and Na beside Mg."""
    marks = {text for text in texts if not text or cells.is_mark(text)}
    answers = {text for text in marks if text.casefold() in ("none", "无")}
    for shape in _ABBREVIATIONS:
        alike = {text for text in marks if len(text) == 2 and shape.fullmatch(text)}
        if alike and any(shape.fullmatch(text) for text in texts if text not in marks):
            answers |= alike
    return marks - answers
