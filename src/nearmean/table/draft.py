"""A table while its rows and columns are being chosen."""

from collections.abc import Sequence

import numpy as np

from nearmean.table import blanks, cells, hints
from nearmean.table.column import Block, Column, Mask, Origin
from nearmean.table.roles import as_category
from nearmean.table.value import Blanks, Matrix, Rows, Table
from nearmean.wording import InputError, Language, Phrase, reading


def matrix(columns: Sequence[Column]) -> Matrix:
    """The columns' numbers side by side, with NaN for blanks, words and codes for "not measured"."""
    values = np.empty((len(columns[0].numbers), len(columns)))
    for position, column in enumerate(columns):
        values[:, position] = column.numbers
        if (sentinels := blanks.sentinel_rows(column.numbers)) is not None:
            values[sentinels, position] = np.nan
    return values


class Draft:
    def __init__(self, block: Block, origin: Origin) -> None:
        if not len(block) or not block.columns:
            raise InputError(reading.NO_NUMBERS())
        self.block, self.origin = block, origin
        self.kept: Rows = np.arange(len(block))
        self.name: Column | None = None
        self.notes = list(origin.notes)

    def kept_part(self, columns: Sequence[Column]) -> list[Column]:
        whole = len(self.kept) == len(self.block)
        return [column if whole else column.take(self.kept) for column in columns]

    def leave_out(self, rows: Mask, reason: Phrase) -> None:
        """`rows` has an entry for each row still kept."""
        if rows.any():
            gone = self.kept[rows]
            listed = reading.some([self._label(row) for row in gone[: reading.LISTED]], total=len(gone))
            self.notes.append(reason(count=len(gone), rows=listed))
            self.kept = self.kept[~rows]

    def _label(self, row: int) -> object:
        line = int(self.block.lines[row])
        name = self.name.cell(row) if self.name else None
        return (
            reading.ROW(line=line) if name is None else reading.NAMED_ROW(line=line, name=cells.quoted(name))
        )

    def leave_out_unmeasured(self, used: Sequence[Column]) -> None:
        self.leave_out(~blanks.usable_rows(matrix(self.kept_part(used)), "skip"), reading.NO_MEASUREMENT)
        if not len(self.kept):
            raise InputError(reading.NO_MEASURED_ROW())

    def finish(self, used: Sequence[Column], rule: Blanks, categories: Sequence[Column] = ()) -> Table:
        self._note_cells(self.kept_part(used))
        values = matrix(self.kept_part(used))
        if rule.rule == "drop":
            usable = blanks.usable_rows(values, "drop")
            self.leave_out(~usable, reading.DROPPED_ROWS)
            if not usable.any():
                raise InputError(reading.EVERY_ROW_HAS_BLANKS())
            values = values[usable]
        blank_cells = int(np.isnan(values).sum())
        if blank_cells:
            self.notes.append(reading.BLANKS[rule.rule](count=blank_cells))
        means, sds = blanks.moments(values)
        blanks.fill(values, rule)
        if rule.rule == "zero" and blank_cells:
            means, sds = blanks.moments(values)
        names = self._names()
        return Table(
            columns=tuple(column.name for column in used),
            values=values,
            means=means,
            sds=sds,
            blank_cells=blank_cells,
            blanks=rule,
            names=names,
            name_column=self.name.name if self.name else None,
            categories=tuple(filter(None, map(as_category, self.kept_part(categories)))),
            decisions=tuple(self.notes),
            language=self._language(names or []),
            original=tuple(column for column in self.block.columns if _exists(column)),
            original_rows=len(self.block),
            kept=self.kept,
            path=self.origin.path,
            sheet=self.origin.sheet,
            title=self.origin.title,
        )

    def _names(self) -> list[str] | None:
        if self.name is None:
            return None
        names = self.kept_part([self.name])[0].texts()
        return [name or f"#{self.kept[place] + 1}" for place, name in enumerate(names)]

    def _note_cells(self, used: Sequence[Column]) -> None:
        """Name the cells that were not read as the numbers they show."""
        strays: list[object] = []
        count = 0
        for column in used:
            rows = column.word_rows()
            count += len(rows)
            for row in rows[: reading.LISTED - len(strays)]:
                place = reading.CELL(line=int(self.block.lines[self.kept[row]]), column=column.name)
                strays.append(reading.STRAY(place=place, cell=cells.quoted(column.cell(row))))
        if count:
            self.notes.append(reading.STRAYS(count=count, cells=reading.some(strays, total=count)))
        if coded := [column.name for column in used if blanks.sentinel_rows(column.numbers) is not None]:
            self.notes.append(reading.SENTINELS(columns=reading.some(coded)))
        if dressed := [column for column in used if column.units]:
            units = sorted(frozenset().union(*(column.units for column in dressed)))
            self.notes.append(reading.UNITS(units=units, columns=reading.some([one.name for one in dressed])))

    def _language(self, names: list[str]) -> Language | None:
        header = " ".join(column.name for column in self.block.columns if column.heading.named)
        if hints.KANA_OR_HANGUL.search(header + "".join(names[:200])):
            return None
        if hints.CHINESE.search(header) or 2 * sum(map(bool, map(hints.CHINESE.search, names[:200]))) > len(
            names[:200]
        ):
            return "zh"
        return "en" if hints.LATIN_WORD.search(" ".join([header, *names[:200]])) else None


def _exists(column: Column) -> bool:
    return column.heading.named or column.typed is not None or not np.isnan(column.numbers).all()
