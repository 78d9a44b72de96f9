"""Take the chosen columns' numbers out of a block, and keep count of what was wrong with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from nearmean.table.cells import blanks
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Block, Column
from nearmean.table.options import Missing
from nearmean.table.value import Matrix, Rows
from nearmean.wording import InputError, Text, reading


def matrix(columns: Sequence[Column]) -> Matrix:
    """The columns' numbers side by side, with NaN for blanks, words and codes for "not measured"."""
    values = np.empty((len(columns[0].numbers), len(columns)))
    for position, column in enumerate(columns):
        values[:, position] = column.numbers
        if (sentinels := blanks.sentinel_rows(column.numbers)) is not None:
            values[sentinels, position] = np.nan
    return values


@dataclass(frozen=True)
class Listed:
    """How many there are of something, and the first few."""

    count: int = 0
    first: tuple[Text, ...] = ()

    def __add__(self, other: "Listed") -> "Listed":
        return Listed(self.count + other.count, (self.first + other.first)[: reading.LISTED])

    def values(self) -> dict[str, object]:
        return {"count": self.count, "items": reading.some(self.first, total=self.count)}


def _listed(rows: Rows, describe: Callable[[int], Text]) -> Listed:
    return Listed(len(rows), tuple(map(describe, rows[: reading.LISTED])))


def listed_rows(block: Block, rows: Rows, name: Column | None) -> Listed:
    def describe(row: int) -> Text:
        line, cell = int(block.lines[row]), name.cell(row) if name else None
        return (
            reading.ROW(line=line) if cell is None else reading.NAMED_ROW(line=line, name=cells.quoted(cell))
        )

    return _listed(rows, describe)


@dataclass(frozen=True)
class Flaws:
    unmeasured: Listed = Listed()
    dropped: Listed = Listed()
    strays: Listed = Listed()
    blank_cells: int = 0
    sentinels: dict[str, bool] = field(default_factory=dict)
    units: dict[str, frozenset[str]] = field(default_factory=dict)

    def __add__(self, other: "Flaws") -> "Flaws":
        return Flaws(
            self.unmeasured + other.unmeasured,
            self.dropped + other.dropped,
            self.strays + other.strays,
            self.blank_cells + other.blank_cells,
            self.sentinels | other.sentinels,
            self.units | other.units,
        )

    def notes(self, rule: Missing) -> list[Text]:
        lists = [
            (reading.NO_MEASUREMENT, self.unmeasured),
            (reading.STRAYS, self.strays),
            (reading.DROPPED_ROWS, self.dropped),
        ]
        notes = [phrase(**listed.values()) for phrase, listed in lists if listed.count]
        if self.sentinels:
            notes.append(reading.SENTINELS(columns=reading.some(list(self.sentinels))))
        if self.units:
            units = sorted(frozenset().union(*self.units.values()))
            notes.append(reading.UNITS(units=units, columns=reading.some(list(self.units))))
        if self.blank_cells:
            notes.append(reading.BLANKS[rule](count=self.blank_cells))
        return notes


class Extract:
    """The numbers of those among `rows` that the rule for blanks lets stay. No blank is filled yet."""

    def __init__(
        self, block: Block, rows: Rows, used: Sequence[Column], name: Column | None, rule: Missing
    ) -> None:
        self._block, self._rows, self._name = block, rows, name
        self._used = used if len(rows) == len(block) else [column.take(rows) for column in used]
        values = matrix(self._used)
        self._measured = blanks.usable_rows(values, "skip")
        self._usable = blanks.usable_rows(values, "drop") if rule == "drop" else self._measured
        self.kept: Rows = rows[self._usable]
        self.values: Matrix = values if self._usable.all() else values[self._usable]

    def require_rows(self) -> None:
        if not len(self.kept):
            raise InputError(
                reading.EVERY_ROW_HAS_BLANKS() if self._measured.any() else reading.NO_MEASURED_ROW()
            )

    def flaws(self) -> Flaws:
        return Flaws(
            listed_rows(self._block, self._rows[~self._measured], self._name),
            listed_rows(self._block, self._rows[self._measured & ~self._usable], self._name),
            sum(map(self._strays, self._used), Listed()),
            int(np.isnan(self.values).sum()),
            {column.name: True for column in self._used if blanks.sentinel_rows(column.numbers) is not None},
            {column.name: column.units for column in self._used if column.units},
        )

    def _strays(self, column: Column) -> Listed:
        def describe(row: int) -> Text:
            place = reading.CELL(line=int(self._block.lines[self._rows[row]]), column=column.name)
            return reading.STRAY(place=place, cell=cells.quoted(column.cell(row)))

        rows = column.word_rows()
        return _listed(rows[self._measured[rows]], describe)
