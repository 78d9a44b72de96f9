"""Keep the rows that meet --where. A condition is parsed, and never run as code."""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nearmean.declaring import list_items
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Blocks, CellBlock, Column, Mask, Origin
from nearmean.table.cells.levels import level_key
from nearmean.table.options import ReadOptions
from nearmean.table.pick import find_column, no_such_column, with_nearest
from nearmean.table.stream.scratch import Spill
from nearmean.wording import InputError, reading, shaping

_SIGN = re.compile("[!<>=！＜＞]?[=＝]|[<>＜＞≠≤≥]")
_SPELLINGS = str.maketrans({"！": "!", "＜": "<", "＞": ">", "＝": "=", "≠": "!=", "≤": "<=", "≥": ">="})
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_LEVELS_REMEMBERED = 10_000
_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)
_Match = str | float
"""The cells with this text, or those with this number."""


def meeting(blocks: Blocks, options: ReadOptions, origin: Origin) -> Blocks:
    """The blocks with only the rows that meet every condition.

    What a value means can depend on cells further down: see `_Equality`. Until that is known, the rows that
    may meet the conditions wait.
    """
    if not options.where:
        yield from blocks
        return
    conditions: list[_Condition] = []
    waiting, read, kept = _Waiting(), 0, 0

    def released() -> Blocks:
        nonlocal kept
        for block in waiting.taken():
            chosen = _subset(block, [condition.met(block) for condition in conditions])
            kept += len(chosen)
            yield from filter(len, [chosen])

    for block in blocks:
        origin.quick_to_reread = False  # a stream keeps the rows that are left
        conditions = conditions or [_condition(text, block.columns) for text in options.where]
        read += len(block)
        block = selecting(block, [one.column.name for one in conditions if isinstance(one, _Equality)])
        waiting.add(_subset(block, [condition.observe(block) for condition in conditions]))
        if all(condition.is_settled for condition in conditions):
            yield from released()
    for condition in conditions:
        condition.require_values()
    yield from released()
    if read and not kept:
        for condition in conditions:
            condition.require_rows()
        raise InputError(shaping.NO_ROW_MEETS_ALL(conditions=options.where))
    origin.notes.append(shaping.WHERE(kept=kept, rows=read, conditions=options.where))


def selecting(block: CellBlock, names: Collection[str]) -> CellBlock:
    """The block, with these columns marked as the ones by which rows were selected."""
    columns = [
        replace(one, heading=replace(one.heading, selects_rows=True)) if one.name in names else one
        for one in block.columns
    ]
    return CellBlock(columns, block.lines)


def filtered_names(conditions: Sequence[str], columns: Sequence[Column]) -> list[str]:
    return [_condition(text, columns).column.name for text in conditions]


def equated_names(conditions: Sequence[str]) -> list[str]:
    """Whatever may be a column's name before = or != in the conditions."""
    signs = ((text, sign) for text in conditions for sign in _SIGN.finditer(text))
    return [_unquoted(text[: sign.start()]) for text, sign in signs if _plain(sign[0]) not in _ORDERS]


def _subset(block: CellBlock, masks: Sequence[Mask]) -> CellBlock:
    rows = np.flatnonzero(np.all(masks, axis=0))
    if len(rows) == len(block):
        return block
    columns = [
        replace(column.take(rows), stored=tuple(part.take(rows) for part in column.stored))
        for column in block.columns
    ]
    return CellBlock(columns, block.lines[rows])


class _Waiting:
    """Blocks in their order: the last in memory, and any before it in a scratch file."""

    def __init__(self) -> None:
        self._spill: Spill | None = None
        self._last: list[CellBlock] = []

    def add(self, block: CellBlock) -> None:
        if not len(block):
            return
        if self._last:
            self._spill = self._spill or Spill()
            self._spill.add(self._last.pop())
        self._last.append(block)

    def taken(self) -> Blocks:
        spill, last, self._spill, self._last = self._spill, self._last, None, []
        yield from spill.blocks() if spill else ()
        yield from last


class _Condition(ABC):
    """It remembers what it has seen, so that it can say what is wrong with it at the file's end."""

    def __init__(self, text: str, column: Column, sign: str, value: str) -> None:
        self.text, self.column, self.sign, self.value = text, column, sign, value
        self._levels: dict[str, None] = {}
        self._low = self._high = np.nan
        self._is_met = False

    @property
    def is_settled(self) -> bool:
        """Whether no later cell can change which rows meet it."""
        return True

    @abstractmethod
    def met(self, block: CellBlock) -> Mask: ...

    def observe(self, block: CellBlock) -> Mask:
        """Take note of the block's cells, and return the rows that may turn out to meet the condition."""
        column, rows = self._cells(block), self.met(block)
        self._low = np.fmin.reduce(column.numbers, initial=self._low)
        self._high = np.fmax.reduce(column.numbers, initial=self._high)
        self._is_met |= bool(rows.any())
        if (not self._is_met or self._absent()) and (room := _LEVELS_REMEMBERED - len(self._levels)):
            examples = column.levels.examples.take(np.arange(min(len(column.levels), room)))
            self._levels |= dict.fromkeys(filter(None, examples.texts()))
        return rows

    def require_rows(self) -> None:
        if not self._is_met:
            span = shaping.SPAN(low=cells.shown(self._low), high=cells.shown(self._high))
            values = reading.some(list(self._levels), 12) if np.isnan(self._low) else span
            raise InputError(
                shaping.NO_ROW_MEETS(condition=self.text, column=self.column.name, values=values)
            )

    def require_values(self) -> None:
        levels = list(self._levels)
        for value in self._absent()[:1]:
            refusal = shaping.NO_SUCH_VALUE(
                column=self.column.name, value=value, values=reading.some(levels, 12)
            )
            gaps = {level: abs(cells.value(level) - cells.value(value)) for level in levels}
            if numeric := [level for level, gap in gaps.items() if gap == gap]:
                raise InputError(
                    reading.WITH_NEAREST(message=refusal, name=min(numeric, key=gaps.__getitem__))
                )
            raise InputError(with_nearest(refusal, value, levels))

    def _absent(self) -> list[str]:
        """The values that it asks for, and that no cell so far has had."""
        return []

    def _cells(self, block: CellBlock) -> Column:
        return block.columns[self.column.heading.position]

    def _number(self, text: str) -> float:
        """By the column's decimal mark, where that gives a number. NaN for a word."""
        number = cells.parse(text, self.column.heading.decimal) or cells.parse(text, "point")
        if number and self.column.heading.float32 and abs(number.value) <= _LARGEST_FLOAT32:
            return float(np.float32(number.value))
        return number.value if number else np.nan


class _Order(_Condition):
    """<, <=, > or >=, of numbers or of dates."""

    def __init__(self, text: str, column: Column, sign: str, value: str) -> None:
        super().__init__(text, column, sign, value)
        if np.isnan(self._number(value)) and not _moment(value):
            raise InputError(shaping.NOT_ORDERED(condition=text, value=value))

    def met(self, block: CellBlock) -> Mask:
        column, compare, number = self._cells(block), _ORDERS[self.sign], self._number(self.value)
        found: Mask = compare(column.numbers, number)
        if cells.is_code(self.value):  # long integers that differ can round to one float
            ties = np.flatnonzero(column.numbers == number)
            for row, text in zip(ties, column.take(ties).texts(), strict=True):
                found[row] = compare(int(text), int(self.value)) if cells.is_code(text) else found[row]
        if (bound := _moment(self.value)) and column.typed is not None:
            codes, levels = column.levels.codes, column.levels.texts
            # Only as finely as the bound is given: all of 2020-05 is <= 2020-05.
            moments = [_moment(level)[: len(bound)] for level in levels]
            dated = np.array([bool(moment and compare(moment, bound)) for moment in moments], bool)
            found |= dated[codes] & np.isnan(column.numbers)
        return found


class _Equality(_Condition):
    """= or !=. A value means the cells with its text, or, if the file has none, those with its number.

    So 3.1 does not take 3.10 beside it, but 2020 finds 2020.0. A value with commas is a list, unless the file
    has it as one cell. An empty value means the blanks.
    """

    def __init__(self, text: str, column: Column, sign: str, value: str) -> None:
        super().__init__(text, column, sign, value)
        self._items = list(list_items([value], is_name=lambda whole: False)) or [value]
        self._seen: set[_Match] = set()
        self._has_fractions = False

    @property
    def is_settled(self) -> bool:
        return self.value in self._seen

    def met(self, block: CellBlock) -> Mask:
        matches = [self._match(value) for value in self._values()]
        rows = self._rows(self._cells(block), [match for match in matches if match is not None])
        return np.asarray(np.any([np.zeros(len(block), bool), *rows], axis=0) != (self.sign == "!="))

    def observe(self, block: CellBlock) -> Mask:
        column = self._cells(block)
        matches = list({match for value in (self.value, *self._items) for match in self._matches(value)})
        rows = self._rows(column, matches)
        self._seen |= {match for match, found in zip(matches, rows, strict=True) if found.any()}
        self._has_fractions |= bool((column.numbers > np.floor(column.numbers)).any())
        met = super().observe(block)
        return met if self.is_settled else np.asarray(np.any(rows, axis=0) | (self.sign == "!="))

    def _absent(self) -> list[str]:
        return [value for value in self._values() if self._match(value) is None]

    def _values(self) -> list[str]:
        """The value as a whole, or its items, by the cells seen so far."""
        has_decimal_commas = self.column.heading.decimal == "comma" and self._has_fractions
        if self.is_settled or (has_decimal_commas and cells.parse(self.value, "comma")):
            return [self.value]
        is_list = all(self._match(item) is not None for item in self._items)
        return self._items if is_list or self._match(self.value) is None else [self.value]

    def _matches(self, value: str) -> list[_Match]:
        """What a value may mean, the likeliest first. Past 2**53, equal floats do not mean equal numbers."""
        number = self._number(value)
        return (
            [value]
            if np.isnan(number) or (cells.is_code(value) and abs(number) >= 2**53)
            else [value, number]
        )

    def _match(self, value: str) -> _Match | None:
        return next((match for match in self._matches(value) if match in self._seen), None)

    def _rows(self, column: Column, matches: Sequence[_Match]) -> list[Mask]:
        worded = np.flatnonzero(column.typed_rows() | column.spelt_rows())
        levels = column.take(worded).levels
        keys = np.array([level_key(text) for text in levels.texts], object)

        def with_text(text: str) -> Mask:
            rows = np.isnan(column.numbers) & (text == "")
            equal = np.flatnonzero(column.numbers == self._number(text))
            plain = np.setdiff1d(equal, worded, assume_unique=True)
            rows[plain] = [level_key(text)] == column.take(plain[:1]).texts()
            rows[worded] = (keys == level_key(text))[levels.codes]
            return rows

        return [with_text(match) if isinstance(match, str) else column.numbers == match for match in matches]


def _condition(text: str, columns: Sequence[Column]) -> _Condition:
    """A name may hold a sign itself, as in age<18=1."""
    signs = list(_SIGN.finditer(text))
    if not signs or not text[: signs[-1].start()].strip():
        raise InputError(shaping.BAD_CONDITION(condition=text))
    for sign in reversed(signs):
        if column := find_column(columns, _unquoted(text[: sign.start()])):
            kind = _Order if _plain(sign[0]) in _ORDERS else _Equality
            return kind(text, column, _plain(sign[0]), _unquoted(text[sign.end() :]))
    raise InputError(no_such_column(columns, _unquoted(text[: signs[0].start()])))


def _unquoted(text: str) -> str:
    return re.sub(r"""^(['"])(.*)\1$""", r"\2", text.strip())


def _plain(sign: str) -> str:
    return sign.translate(_SPELLINGS)


def _moment(text: str) -> tuple[int, ...]:
    """A date that starts with its year, as numbers from the year down. Empty for anything else."""
    is_date = re.match(r"\d{4}(?!\d)", text) and (len(text) == 4 or cells.is_date(text))
    return tuple(map(int, re.findall(r"\d+", text)[:6])) if is_date else ()
