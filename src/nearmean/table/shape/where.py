"""Keep the rows that meet --where. A condition is parsed, and never run as code."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nearmean.declaring import list_items
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Block, Blocks, Column, Mask, Origin
from nearmean.table.options import ReadOptions
from nearmean.table.select.pick import find_column, no_such_column, with_nearest
from nearmean.table.value import Rows
from nearmean.wording import InputError, Text, reading, shaping

_SIGN = re.compile("[!<>=！＜＞]?[=＝]|[<>＜＞≠≤≥]")
_SPELLINGS = str.maketrans({"！": "!", "＜": "<", "＞": ">", "＝": "=", "≠": "!=", "≤": "<=", "≥": ">="})
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_LEVELS_REMEMBERED = 10_000


def meeting(blocks: Blocks, options: ReadOptions, origin: Origin) -> Blocks:
    """The blocks with only the rows that meet every condition."""
    if not options.where:
        yield from blocks
        return
    conditions: list[_Condition] = []
    read = kept = 0
    for block in blocks:
        origin.quick_to_reread = False  # a stream keeps the rows that are left
        conditions = conditions or [_Condition(text, block.columns, options) for text in options.where]
        rows = np.flatnonzero(np.all([condition.met(block) for condition in conditions], axis=0))
        read, kept = read + len(block), kept + len(rows)
        if len(rows):
            yield Block([_subset(column, rows) for column in block.columns], block.lines[rows])
    for condition in conditions:
        condition.require_rows()
    if read and not kept:
        raise InputError(shaping.NO_ROW_MEETS_ALL(conditions=options.where))
    origin.notes.append(shaping.WHERE(kept=kept, rows=read, conditions=options.where))


def _subset(column: Column, rows: Rows) -> Column:
    return replace(column.take(rows), stored=tuple(part.take(rows) for part in column.stored))


class _Condition:
    """It remembers what it has met, so that it can say what is wrong with it at the file's end."""

    def __init__(self, text: str, columns: Sequence[Column], options: ReadOptions) -> None:
        self._text, self._decimal = text, options.decimal or "point"
        self._column, self._sign, self._value = _parsed(text, columns)
        self._items = list(list_items([self._value], lambda whole: cells.parse(whole, self._decimal)))
        self._seen: set[str] = set()
        self._levels: dict[str, None] = {}
        self._low = self._high = np.nan
        self._met = False
        if self._sign in _ORDERS and not (cells.parse(self._value, self._decimal) or _moment(self._value)):
            raise InputError(shaping.NOT_ORDERED(condition=text, value=self._value))

    def met(self, block: Block) -> Mask:
        column = block.columns[self._column.heading.position]
        self._low = np.fmin.reduce(column.numbers, initial=self._low)
        self._high = np.fmax.reduce(column.numbers, initial=self._high)
        rows = self._ordered(column) if self._sign in _ORDERS else self._equal(column) != (self._sign == "!=")
        self._met |= bool(rows.any())
        if not self._met or self._unknown():
            room = min(len(column.levels), _LEVELS_REMEMBERED - len(self._levels))
            self._levels |= dict.fromkeys(filter(None, column.levels.examples.take(np.arange(room)).texts()))
        return rows

    def require_rows(self) -> None:
        column, levels = self._column.name, list(self._levels)
        for item in self._unknown()[:1]:
            refusal = shaping.NO_SUCH_VALUE(column=column, value=item, values=reading.some(levels, 12))
            raise InputError(self._with_nearest(refusal, item))
        if not self._met:
            held = shaping.SPAN(low=cells.shown(self._low), high=cells.shown(self._high))
            values = reading.some(levels, 12) if np.isnan(self._low) else held
            raise InputError(shaping.NO_ROW_MEETS(condition=self._text, column=column, values=values))

    def _unknown(self) -> list[str]:
        is_known = self._sign in _ORDERS or self._value in self._seen
        return [] if is_known else [item for item in self._items if item not in self._seen]

    def _with_nearest(self, refusal: Text, item: str) -> Text:
        gaps = {level: abs(cells.value(level) - cells.value(item)) for level in self._levels}
        if numeric := [level for level, gap in gaps.items() if gap == gap]:
            return reading.WITH_NEAREST(message=refusal, name=min(numeric, key=gaps.__getitem__))
        return with_nearest(refusal, item, self._levels)

    def _equal(self, column: Column) -> Mask:
        """The value as a whole, or any of those that it lists. An empty one is a blank."""
        words = np.flatnonzero(column.typed_rows())
        levels = column.take(words).levels
        keys = np.array([_key(text) for text in levels.texts], object)
        found = np.zeros(len(column.numbers), bool)
        for item in {self._value, *self._items}:
            rows = np.isnan(column.numbers) & (item == "")
            rows[words] = (keys == _key(item))[levels.codes]
            if number := cells.parse(item, self._decimal):
                rows |= column.numbers == number.value
            if rows.any():
                self._seen.add(item)
            found |= rows
        return found

    def _ordered(self, column: Column) -> Mask:
        compare, found = _ORDERS[self._sign], np.zeros(len(column.numbers), bool)
        if number := cells.parse(self._value, self._decimal):
            found |= compare(column.numbers, number.value)
        if (bound := _moment(self._value)) and column.typed is not None:
            codes, levels = column.levels.codes, column.levels.texts
            # Only as finely as the bound is given: all of 2020-05 is <= 2020-05.
            moments = [_moment(level)[: len(bound)] for level in levels]
            dated = np.array([bool(moment and compare(moment, bound)) for moment in moments], bool)
            found |= dated[codes] & np.isnan(column.numbers)
        return found


def _parsed(text: str, columns: Sequence[Column]) -> tuple[Column, str, str]:
    """A name may hold a sign itself, as in age<18=1."""
    signs = list(_SIGN.finditer(text))
    if not signs or not text[: signs[-1].start()].strip():
        raise InputError(shaping.BAD_CONDITION(condition=text))
    for sign in reversed(signs):
        if column := find_column(columns, _unquoted(text[: sign.start()])):
            return column, sign[0].translate(_SPELLINGS), _unquoted(text[sign.end() :])
    raise InputError(no_such_column(columns, _unquoted(text[: signs[0].start()])))


def _unquoted(text: str) -> str:
    return re.sub(r"""^(['"])(.*)\1$""", r"\2", text.strip())


def _key(text: str) -> str:
    return cells.folded(text.removesuffix(" 00:00:00"))


def _moment(text: str) -> tuple[int, ...]:
    """A date that starts with its year, as numbers from the year down. Empty for anything else."""
    is_date = re.match(r"\d{4}(?!\d)", text) and (len(text) == 4 or cells.is_date(text))
    return tuple(map(int, re.findall(r"\d+", text)[:6])) if is_date else ()
