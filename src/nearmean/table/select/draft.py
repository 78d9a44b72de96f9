"""A table while its rows and columns are being chosen."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearmean.table.cells import blanks
from nearmean.table.cells.column import Block, Column, Mask, Origin
from nearmean.table.options import Missing
from nearmean.table.select import hints
from nearmean.table.select.extract import Census, Extract, Selection, listed_rows, matrix, row_names
from nearmean.table.select.roles import as_category
from nearmean.table.value import Blanks, Matrix, Rows, Table
from nearmean.wording import InputError, Language, Phrase, Text, reading

_NAMES_JUDGED = 200


@dataclass(frozen=True)
class Unseen:
    """The rest of a file, where a block is a sample of it that takes in both its ends."""

    rows: int
    places: Rows
    """The index in the file of each row of the sample."""
    tallies: Matrix
    """For each column, the count and the sum of its numbers; then the same of those that may be sentinels."""

    def counts_and_sums(self, columns: Sequence[Column], coded: Collection[str]) -> Matrix:
        numbers, sentinels = self.tallies[[column.heading.position for column in columns]].swapaxes(0, 1)
        return np.asarray(numbers - sentinels * [[column.name in coded] for column in columns])


class Draft:
    def __init__(self, block: Block, origin: Origin, unseen: Unseen | None = None) -> None:
        self.block, self.origin, self.unseen = block, origin, unseen
        self.is_partial = bool(unseen and unseen.rows)
        self.kept: Rows = np.arange(len(block))
        self.places = unseen.places if unseen else self.kept
        self.name: Column | None = None
        self.used: list[Column] = []
        self.measurements: list[Column] = []
        self.categories: list[Column] = []
        self.rule: Missing = "skip"
        self.notes = list(origin.notes)
        self._numbers: dict[tuple[object, ...], tuple[Matrix, list[str]]] = {}

    def kept_part(self, columns: Sequence[Column]) -> list[Column]:
        whole = len(self.kept) == len(self.block)
        return [column if whole else column.take(self.kept) for column in columns]

    def numbers(self, columns: Sequence[Column]) -> tuple[Matrix, list[str]]:
        """The kept rows' matrix, and the columns that have sentinels. The next decision gets the same one."""
        key = (len(self.kept), *(column.name for column in columns))
        if key not in self._numbers:
            self._numbers.clear()
            kept = self.kept_part(columns)
            coded = _coded(kept)
            self._numbers[key] = matrix(kept, set(coded)), coded
        return self._numbers[key]

    def leave_out(self, rows: Mask, reason: Phrase) -> None:
        """`rows` has an entry for each row still kept."""
        if rows.any():
            self.notes.append(reason(**listed_rows(self.block, self.kept[rows], self.name).values()))
            self.kept = self.kept[~rows]

    @cached_property
    def selection(self) -> Selection:
        used = dict.fromkeys(column.name for column in self.used)
        vouching = [one for one in self.measurements if one.name not in used] if self.rule == "zero" else []
        return Selection(
            used=tuple(used),
            coded=(*self.numbers(self.used)[1], *_coded(self.kept_part(vouching))),
            vouching=tuple(column.name for column in vouching),
            name=self.name.name if self.name else None,
            exported=tuple(column.name for column in self.block.columns if _exists(column)),
            rule=self.rule,
            totals=np.delete(self.places, self.kept),
        )

    def finish(
        self,
        census: Census | None = None,
        medians: Callable[[Matrix], Matrix] = lambda values: np.nanmedian(values, axis=0),
        given: Blanks | None = None,
    ) -> Table:
        """For a sample, `census` and `medians` tell of the whole file. A model's fill is `given`."""
        extract = Extract(self.block, self.selection, self.kept, self.numbers(self.used)[0])
        census = census or extract.census()
        census.require_rows()
        moments, kept = census.moments, extract.kept
        blank_cells = int((census.rows - moments.counts).sum())
        fill = given or self._fill(census, lambda: medians(extract.values))
        names = row_names(self.name, kept[:_NAMES_JUDGED], self.block.lines) if self.name else []
        return Table(
            **vars(extract.chunk(fill)),
            n_rows=census.rows,
            moments=moments.filled(census.rows, fill.fill) if self.rule == "zero" else moments,
            blank_cells=blank_cells,
            blanks=fill,
            vector_column=self.used[0].name if len(self.used) == 1 and self.used[0].heading.length else None,
            name_column=self.selection.name,
            categories=tuple(filter(None, (as_category(column.take(kept)) for column in self.categories))),
            decisions=(*self.notes, *census.notes(), *self._cell_notes(blank_cells)),
            language=self._language(names),
            path=self.origin.path,
            sheet=self.origin.sheet,
            title=self.origin.title,
        )

    def _fill(self, census: Census, medians: Callable[[], Matrix]) -> Blanks:
        if self.rule == "zero":
            return Blanks("zero", (0.0,) * len(census.moments.counts))
        if not census.moments.counts.all():
            names = [name for column in self.used for name in column.dimensions]
            raise InputError(reading.NOT_NUMBERS(column=names[census.moments.counts.argmin()]))
        if self.rule in ("skip", "drop"):
            return Blanks(self.rule)
        return Blanks(self.rule, tuple((census.moments.means if self.rule == "mean" else medians()).tolist()))

    def _cell_notes(self, blank_cells: int) -> list[Text]:
        notes = []
        if coded := self.numbers(self.used)[1]:
            notes.append(reading.SENTINELS(columns=reading.some(coded)))
        if units := {column.name: column.units for column in self.used if column.units}:
            found = sorted(frozenset().union(*units.values()))
            notes.append(reading.UNITS(units=found, columns=reading.some(list(units))))
        if blank_cells:
            notes.append(reading.BLANKS[self.rule](count=blank_cells))
        return notes

    def _language(self, names: list[str]) -> Language | None:
        header = " ".join(column.name for column in self.block.columns if column.heading.named)
        words = " ".join([header, *names])
        if hints.KANA_OR_HANGUL.search(words):
            return None
        if hints.CHINESE.search(header) or 2 * sum(bool(hints.CHINESE.search(n)) for n in names) > len(names):
            return "zh"
        return "en" if hints.LATIN_WORD.search(words) else None


def _coded(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns if blanks.has_sentinels(column.numbers)]


def _exists(column: Column) -> bool:
    return column.heading.named or column.typed is not None or not np.isnan(column.numbers).all()
