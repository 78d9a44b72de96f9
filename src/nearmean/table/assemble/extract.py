"""Apply the reading decisions to a chunk of the file, and keep count of what was wrong with it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from operator import itemgetter

import numpy as np

from nearmean.table.cells import blanks
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import CellBlock, Column, Mask
from nearmean.table.cells.levels import as_levels, indicators
from nearmean.table.moments import Moments
from nearmean.table.options import Missing
from nearmean.table.shape.positions import Split
from nearmean.table.value import Blanks, Chunk, Codes, LevelsOf, Matrix, Rows, indicator
from nearmean.wording import InputError, Text, questions, reading


def dimensions(column: Column, levels: LevelsOf) -> list[str]:
    return [indicator(column.name, level) for level in levels.get(column.name, ())] or column.dimensions


def matrix(columns: Sequence[Column], codes: Codes | None = None, levels: LevelsOf | None = None) -> Matrix:
    """The columns' numbers side by side, with NaN for blanks, words, and `codes`."""
    levels = levels or {}
    starts = [0, *accumulate(len(levels.get(one.name, ())) or one.heading.width for one in columns)]
    values = np.empty((len(columns[0].numbers), starts[-1]))
    for column, start in zip(columns, starts, strict=False):
        if own := levels.get(column.name):
            values[:, start : start + len(own)] = indicators(column, own)
            continue
        if column.vectors:
            np.concatenate(column.vectors, out=values[:, start : start + column.heading.length])
            continue
        values[:, start] = column.numbers
        if codes and column.name in codes:
            values[np.isin(column.numbers, codes[column.name]), start] = np.nan
    return values


@dataclass(frozen=True)
class Selection:
    """The decisions, taken once for the file and small enough to send to a worker. Columns go by name."""

    used: tuple[str, ...]
    splits: tuple[Split, ...]
    codes: Codes
    levels: LevelsOf
    weight: str | None
    label: tuple[str, tuple[str, ...]] | None
    """The column of known classes, and those classes."""
    vouching: tuple[str, ...]
    """Unused columns in which a number shows that a row was measured, so that its blanks are zeros."""
    names: tuple[str, ...]
    exported: tuple[str, ...]
    spelt: frozenset[str]
    """The exported columns whose numbers are names or levels, and keep their text."""
    rule: Missing
    totals: Rows
    """The rows left out, by index in the file."""


@dataclass(frozen=True)
class Instances:
    """How many there are of something, and the first few with their rank."""

    count: int = 0
    first: tuple[tuple[tuple[int, int], Text], ...] = ()

    @classmethod
    def of(cls, rows: Rows, lines: Rows, describe: Callable[[int], Text], column: int = 0) -> "Instances":
        first = rows[: reading.LISTED]
        return cls(len(rows), tuple(((column, int(lines[row])), describe(row)) for row in first))

    def __add__(self, other: "Instances") -> "Instances":
        first = sorted(self.first + other.first, key=itemgetter(0))[: reading.LISTED]
        return Instances(self.count + other.count, tuple(first))

    def values(self) -> dict[str, object]:
        items = reading.some([text for _, text in self.first], total=self.count)
        return {"count": self.count, "items": items}


def listed_rows(block: CellBlock, rows: Rows, names: Sequence[Column]) -> Instances:
    def describe(row: int) -> Text:
        line, name = int(block.lines[row]), "".join(_names(names, np.array([row])))
        return reading.NAMED_ROW(line=line, name=cells.quoted(name)) if name else reading.ROW(line=line)

    return Instances.of(rows, block.lines, describe)


def strays(column: Column, rows: Rows, lines: Rows, position: int) -> Instances:
    """Only their places: a cell that was typed in the wrong column may hold a name or a telephone number."""

    def describe(row: int) -> Text:
        return reading.STRAY(line=int(lines[row]), column=column.name)

    return Instances.of(rows, lines, describe, position)


def row_names(columns: Sequence[Column], rows: Rows, lines: Rows, some: slice = slice(None)) -> list[str]:
    """A row with a blank for its name goes by its number."""
    rows = rows[some]
    return [name or f"#{lines[row]}" for row, name in zip(rows, _names(columns, rows), strict=True)]


def _names(columns: Sequence[Column], rows: Rows) -> list[str]:
    parts = [column.take(rows).texts() for column in columns]
    if len(parts) == 1:
        return parts[0]
    return [" ".join(texts).removesuffix(" 00:00:00").strip() for texts in zip(*parts, strict=True)]


@dataclass(frozen=True)
class Census:
    """What one chunk holds before its blanks are filled, or the sum over several."""

    rows: int
    counted: int
    """The rows, but for those whose weight is 0."""
    weight: float
    blank_cells: int
    moments: Moments
    unweighed: Instances
    unmeasured: Instances
    dropped: Instances
    strays: Instances
    spelt: Counter[str]
    """Of `Selection.spelt`, the columns that have a number such as 3.10."""

    def __add__(self, other: "Census") -> "Census":
        return Census(*(value + vars(other)[name] for name, value in vars(self).items()))

    def require_rows(self) -> None:
        if not self.counted and (self.rows or self.unweighed.count):
            raise InputError(questions.NO_WEIGHT())
        if not self.rows:
            raise InputError(
                reading.EVERY_ROW_HAS_BLANKS() if self.dropped.count else reading.NO_MEASURED_ROW()
            )

    def notes(self) -> list[Text]:
        lists = [
            (reading.NO_MEASUREMENT, self.unmeasured),
            (questions.UNWEIGHED, self.unweighed),
            (reading.STRAYS, self.strays),
            (reading.DROPPED_ROWS, self.dropped),
        ]
        return [phrase(**found.values()) for phrase, found in lists if found.count]


class Extract:
    """The numbers of the rows that stay. No blank is filled yet."""

    def __init__(
        self, block: CellBlock, selection: Selection, rows: Rows, values: Matrix | None = None
    ) -> None:
        """`rows` are those that are no totals, and `values` their numbers if these are at hand."""
        self._block, self._selection, self._rows = block, selection, rows
        self._columns = {column.name: column for column in block.columns}
        self._names = [self._columns[name] for name in selection.names]
        if values is None:
            values = matrix(self._at_rows(selection.used), selection.codes, selection.levels)
        self._measured = blanks.measured_rows(values)
        if selection.vouching and not self._measured.all():
            self._measured |= blanks.measured_rows(matrix(self._at_rows(selection.vouching), selection.codes))
        self._usable = (
            np.asarray(~np.isnan(values).any(axis=1)) if selection.rule == "drop" else self._measured
        )
        self._unweighed, self.weights = np.zeros(len(rows), bool), None
        if selection.weight is not None:
            weights = _weights(self._at_rows([selection.weight])[0], block.lines[rows], self._usable)
            self._unweighed = self._usable & np.isnan(weights)
            self.weights = weights[self._usable & ~self._unweighed]
        stays = self._usable & ~self._unweighed
        self.kept: Rows = rows[stays]
        self.values: Matrix = values if len(self.kept) == len(rows) else values[stays]

    def census(self) -> Census:
        used, levels, weights = self._at_rows(self._selection.used), self._selection.levels, self.weights
        rows, moments = len(self.kept), Moments.of(self.values, weights)
        blank = rows - moments.counts if weights is None else np.isnan(self.values).sum(axis=0)
        # A blank category is one cell, however many levels it has.
        is_cell = [
            not at or one.name not in levels for one in used for at in range(len(dimensions(one, levels)))
        ]
        worded = [
            pair for pair in enumerate(used) if pair[1].typed is not None and pair[1].name not in levels
        ]
        return Census(
            rows,
            rows if weights is None else int(np.count_nonzero(weights)),
            float(rows if weights is None else weights.sum()),
            int(blank[is_cell].sum()),
            moments,
            listed_rows(self._block, self._rows[self._unweighed], self._names),
            listed_rows(self._block, self._rows[~self._measured], self._names),
            listed_rows(self._block, self._rows[self._measured & ~self._usable], self._names),
            sum((self._strays(*pair) for pair in worded), Instances()),
            Counter(name for name in self._selection.spelt if self._columns[name].spelt_rows().any()),
        )

    def spellings(self) -> list[list[Column]]:
        """The distinct cells of each category that takes part, and then of the known classes."""
        label = self._selection.label
        names = [*self._selection.levels, *([label[0]] if label else [])]
        return [[column.levels.examples for column in self._at_rows(names)]]

    def chunk(self, fill: Blanks) -> Chunk:
        """Fills the blanks in place."""
        blanks.fill(self.values, fill)
        lines, levels, label = self._block.lines, self._selection.levels, self._selection.label
        return Chunk(
            columns=tuple(
                part for name in self._selection.used for part in dimensions(self._columns[name], levels)
            ),
            values=self.values,
            original=tuple(map(self._exported, self._selection.exported)),
            original_rows=len(self._block),
            kept=self.kept,
            lines=lines[self.kept],
            read_names=partial(row_names, self._names, self.kept, lines) if self._names else None,
            weights=self.weights,
            classes=as_levels(self._columns[label[0]].take(self.kept), label[1]) if label else None,
        )

    def _exported(self, name: str) -> Column:
        return (
            self._columns[name] if name in self._selection.spelt else self._columns[name].without_spelling()
        )

    def _at_rows(self, names: Sequence[str]) -> list[Column]:
        columns = [self._columns[name] for name in names]
        return columns if len(self._rows) == len(self._block) else [one.take(self._rows) for one in columns]

    def _strays(self, position: int, column: Column) -> Instances:
        rows = column.word_rows()
        return strays(column, rows[self._measured[rows]], self._block.lines[self._rows], position)


def _weights(column: Column, lines: Rows, usable: Mask) -> Matrix:
    faulty = column.numbers < 0
    faulty[column.word_rows()] = True
    for row in np.flatnonzero(faulty & usable)[:1]:
        place = reading.CELL(line=int(lines[row]), column=column.name)
        raise InputError(questions.BAD_WEIGHT(place=place, cell=cells.quoted(column.cell(row))))
    return column.numbers
