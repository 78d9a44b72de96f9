"""Spread rows into columns: one row for each name, one column for each measure and value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nearmean.table import limits
from nearmean.table.assemble.extract import Instances, strays
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import CellBlock, Column, firsts
from nearmean.table.locate.header import headings
from nearmean.table.select import hints
from nearmean.table.shape.keys import combined, is_determined
from nearmean.table.stream.budget import analysis_bytes
from nearmean.table.value import Rows
from nearmean.wording import InputError, Text, reading, shaping


@dataclass(frozen=True)
class Spread:
    names: list[Column]
    """Together they name a row of the result."""
    across: list[Column]
    """Each combination of their values gives columns."""
    measures: list[Column]

    def titles(self) -> list[str]:
        """A column that is only called "value" adds nothing to the names."""
        starts = firsts(self._places)
        parts = [_title_parts(column.take(starts)) for column in self.across]
        levels = [" ".join(texts).removesuffix(" 00:00:00") for texts in zip(*parts, strict=True)]
        limits.check_columns(len(levels) * len(self.measures))
        if len(self.measures) == 1 and hints.VALUE.fullmatch(hints.words(self.measures[0].name)):
            return levels
        return [f"{measure.name} {level}" for measure in self.measures for level in levels]

    def applied(
        self, block: CellBlock, notes: list[Text], memory: int | None = None, *, may_be_sparse: bool = True
    ) -> CellBlock:
        """Columns that have one value for each name come along."""
        rows, places = combined(self.names), self._places
        self._refuse_repeats(rows * len(places) + places, block.lines)
        starts, width = firsts(rows), int(places.max()) + 1
        self._refuse_size(len(starts), width, len(block), memory, may_be_sparse)
        titles = self.titles()
        spent = {column.name for column in self.names + self.across + self.measures}
        others = [one for one in block.columns if one.name not in spent and not one.heading.nested]
        carried = [one.take(starts) for one in self.names + [o for o in others if is_determined(o, rows)]]
        heads = headings([column.name for column in carried] + titles)
        columns = [
            replace(column, heading=replace(column.heading, position=position, part_of=None))
            for position, column in enumerate(carried)
        ]
        for measure in self.measures:
            grid = np.full((width, len(starts)), np.nan)
            grid[places, rows] = measure.numbers
            for numbers in grid:
                columns.append(
                    Column(replace(heads[len(columns)], measured=True), numbers, units=measure.units)
                )
        names, across = ([column.name for column in part] for part in (self.names, self.across))
        notes.append(shaping.SPREAD(before=len(block), after=len(starts), names=names, across=across))
        found = (strays(one, one.word_rows(), block.lines, place) for place, one in enumerate(self.measures))
        if (words := sum(found, Instances())).count:
            notes.append(reading.STRAYS(**words.values()))
        return CellBlock(columns, block.lines[starts])

    @cached_property
    def _places(self) -> Rows:
        """Each row's column: in the order of the file, but years and dates in their own."""
        places = combined(self.across)
        if len(self.across) > 1:
            return places
        texts = self.across[0].take(firsts(places)).texts()
        values = [cells.value(text) for text in texts]
        if not np.isnan(values).any():
            return np.argsort(np.argsort(values))[places]
        is_dated = all(cells.is_date(text) and text[:4].isdecimal() for text in texts)
        return np.argsort(np.argsort(texts))[places] if is_dated else places

    def _refuse_size(
        self, rows: int, levels: int, lines: int, memory: int | None, may_be_sparse: bool
    ) -> None:
        """The result holds its blanks too, so it can be far larger than the file."""
        columns, across = levels * len(self.measures), [column.name for column in self.across]
        shape = shaping.SPREAD_SHAPE(
            across=across, rows=rows, columns=columns, filled=lines / (rows * levels)
        )
        if not may_be_sparse and rows * levels > max(limits.SMALL_SPREAD, limits.SPREAD_RATIO * lines):
            raise InputError(shaping.TOO_SPARSE(shape=shape))
        if rows * columns > limits.SPREAD_CELLS:
            raise InputError(shaping.SPREAD_TOO_LARGE(shape=shape, limit=limits.SPREAD_CELLS))
        limits.check_memory(analysis_bytes(rows * columns), memory, shaping.SPREAD_PAST_MEMORY, shape=shape)

    def _refuse_repeats(self, codes: Rows, lines: Rows) -> None:
        _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
        for row in np.flatnonzero(first[inverse] != np.arange(len(codes)))[:1]:
            keys: Sequence[Column] = self.names + self.across
            key = [
                f"{column.name}={cells.quoted(column.take(np.array([row])).texts()[0])}" for column in keys
            ]
            raise InputError(shaping.REPEATED(first=lines[first[inverse[row]]], second=lines[row], key=key))


def _title_parts(column: Column) -> list[str]:
    """pandas writes a column of years as 2020.0 once it has a blank."""
    texts = column.texts()
    is_whole = all(text.endswith(".0") for text in texts if text)
    return column.without_spelling().texts() if is_whole else texts
