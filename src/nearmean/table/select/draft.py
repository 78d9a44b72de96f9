"""A table while its rows and columns are being chosen."""

from collections.abc import Sequence

import numpy as np

from nearmean.table.cells import blanks
from nearmean.table.cells.column import Block, Column, Mask, Origin
from nearmean.table.select import hints
from nearmean.table.select.extract import Extract, listed_rows
from nearmean.table.select.roles import as_category
from nearmean.table.value import Blanks, Rows, Table
from nearmean.wording import Language, Phrase

_NAMES_JUDGED = 200


class Draft:
    def __init__(self, block: Block, origin: Origin) -> None:
        self.block, self.origin = block, origin
        self.kept: Rows = np.arange(len(block))
        self.name: Column | None = None
        self.used: list[Column] = []
        self.categories: list[Column] = []
        self.blanks = Blanks()
        self.notes = list(origin.notes)

    def kept_part(self, columns: Sequence[Column]) -> list[Column]:
        whole = len(self.kept) == len(self.block)
        return [column if whole else column.take(self.kept) for column in columns]

    def leave_out(self, rows: Mask, reason: Phrase) -> None:
        """`rows` has an entry for each row still kept."""
        if rows.any():
            self.notes.append(reason(**listed_rows(self.block, self.kept[rows], self.name).values()))
            self.kept = self.kept[~rows]

    def finish(self) -> Table:
        extract = Extract(self.block, self.kept, self.used, self.name, self.blanks.rule)
        extract.require_rows()
        flaws, values, kept = extract.flaws(), extract.values, extract.kept
        if self.blanks.rule == "zero":
            blanks.fill(values, self.blanks)
        means, sds = blanks.moments(values)
        blanks.fill(values, self.blanks)
        names = row_names(self.name, kept, kept)
        return Table(
            columns=tuple(column.name for column in self.used),
            values=values,
            means=means,
            sds=sds,
            blank_cells=flaws.blank_cells,
            blanks=self.blanks,
            names=names,
            name_column=self.name.name if self.name else None,
            categories=tuple(filter(None, (as_category(column.take(kept)) for column in self.categories))),
            decisions=(*self.notes, *flaws.notes(self.blanks.rule)),
            language=self._language((names or [])[:_NAMES_JUDGED]),
            original=tuple(column for column in self.block.columns if _exists(column)),
            original_rows=len(self.block),
            kept=kept,
            path=self.origin.path,
            sheet=self.origin.sheet,
            title=self.origin.title,
        )

    def _language(self, names: list[str]) -> Language | None:
        header = " ".join(column.name for column in self.block.columns if column.heading.named)
        words = " ".join([header, *names])
        if hints.KANA_OR_HANGUL.search(words):
            return None
        if hints.CHINESE.search(header) or 2 * sum(bool(hints.CHINESE.search(n)) for n in names) > len(names):
            return "zh"
        return "en" if hints.LATIN_WORD.search(words) else None


def row_names(column: Column | None, rows: Rows, places: Rows) -> list[str] | None:
    """A row with a blank for its name goes by its place in the file."""
    if column is None:
        return None
    return [name or f"#{places[row] + 1}" for row, name in enumerate(column.take(rows).texts())]


def _exists(column: Column) -> bool:
    return column.heading.named or column.typed is not None or not np.isnan(column.numbers).all()
