"""A table while its rows and columns are being chosen."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nearmean.table.assemble.extract import (
    Census,
    Extract,
    Selection,
    dimensions,
    listed_rows,
    matrix,
    row_names,
)
from nearmean.table.cells import blanks
from nearmean.table.cells.column import CellBlock, Column, Mask, Origin, joined_column
from nearmean.table.cells.levels import levels_of
from nearmean.table.moments import quantiles
from nearmean.table.options import Missing
from nearmean.table.select import hints
from nearmean.table.select.names import joined_name
from nearmean.table.select.roles import as_category
from nearmean.table.shape.positions import Split, with_positions
from nearmean.table.value import Blanks, Codes, Doubt, LevelsOf, Matrix, Rows, Table
from nearmean.wording import InputError, Language, Phrase, Text, questions, reading, shaping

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
        """A column that was cut from another has no tally."""
        tallies = np.concatenate([self.tallies, np.zeros((1, 2, 2))])
        positions = [-1 if column.heading.part_of else column.heading.position for column in columns]
        numbers, sentinels = tallies[positions].swapaxes(0, 1)
        return np.asarray(numbers - sentinels * [[column.name in coded] for column in columns])


class Draft:
    def __init__(
        self,
        block: CellBlock,
        origin: Origin,
        unseen: Unseen | None = None,
        *,
        keep_codes: bool = False,
        splits: Sequence[Split] = (),
    ) -> None:
        self.block, self.origin, self.unseen = with_positions(block, splits), origin, unseen
        self._keep_codes, self._splits = keep_codes, tuple(splits)
        self.answer_codes: Codes = {}
        self.is_partial = bool(unseen and unseen.rows)
        self.kept: Rows = np.arange(len(block))
        self.places = unseen.places if unseen else self.kept
        self.names: list[Column] = []
        self.used: list[Column] = []
        self.measurements: list[Column] = []
        self.categories: list[Column] = []
        self.levels: LevelsOf = {}
        self.weight: str | None = None
        self.label: tuple[str, tuple[str, ...]] | None = None
        self.rule: Missing = "skip"
        self.notes = list(origin.notes)
        self.doubts: list[Doubt] = []
        self._numbers: dict[tuple[object, ...], tuple[Matrix, Codes]] = {}

    def kept_part(self, columns: Sequence[Column]) -> list[Column]:
        whole = len(self.kept) == len(self.block)
        return [column if whole else column.take(self.kept) for column in columns]

    def numbers(self, columns: Sequence[Column]) -> tuple[Matrix, Codes]:
        """The kept rows' matrix, and the codes that are blanks in it. The next decision gets the same one."""
        key = (len(self.kept), *(column.name for column in columns))
        if key not in self._numbers:
            self._numbers.clear()
            kept = self.kept_part(columns)
            codes = self._codes([column for column in kept if column.name not in self.levels])
            self._numbers[key] = matrix(kept, codes, self.levels), codes
        return self._numbers[key]

    def leave_out(self, rows: Mask, reason: Phrase) -> None:
        """`rows` has an entry for each row still kept."""
        if rows.any():
            self.notes.append(reason(**listed_rows(self.block, self.kept[rows], self.names).values()))
            self.kept = self.kept[~rows]

    @cached_property
    def selection(self) -> Selection:
        used = dict.fromkeys(column.name for column in self.used)
        vouching = [one for one in self.measurements if one.name not in used] if self.rule == "zero" else []
        return Selection(
            used=tuple(used),
            splits=self._splits,
            codes={**self.numbers(self.used)[1], **self._codes(self.kept_part(vouching))},
            levels=self.levels,
            weight=self.weight,
            label=self.label,
            vouching=tuple(column.name for column in vouching),
            names=tuple(column.name for column in self.names),
            exported=tuple(column.name for column in self.block.columns if _exists(column)),
            spelt=self._spelt(),
            rule=self.rule,
            totals=np.delete(self.places, self.kept),
        )

    def widen_levels(self, spellings: list[list[Column]]) -> None:
        """To those of a whole file, of which a sample may miss the rare. See `Extract.spellings`."""
        found = [levels_of(joined_column(parts)) for parts in zip(*spellings, strict=True)]
        self.levels = dict(zip(self.levels, found, strict=False))
        self.label = self.label and (self.label[0], found[-1])
        self._numbers.clear()
        del self.selection

    def finish(
        self,
        census: Census | None = None,
        medians: Callable[[Extract], Matrix] = lambda rows: quantiles(rows.values, [0.5], rows.weights)[0],
        given: Blanks | None = None,
    ) -> Table:
        """For a sample, `census` and `medians` tell of the whole file. A model's fill is `given`."""
        extract = Extract(self.block, self.selection, self.kept, self.numbers(self.used)[0])
        census = census or extract.census()
        census.require_rows()
        moments, kept = census.moments, extract.kept
        filled_cells = np.flatnonzero(np.isnan(extract.values) if self.rule == "mean" else ())
        fill = given or self._fill(census, lambda: medians(extract))
        no_codes: Codes = dict.fromkeys(self.selection.used, ())
        fill = replace(fill, codes=no_codes if self._keep_codes else self.numbers(self.used)[1])
        names = row_names(self.names, kept[:_NAMES_JUDGED], self.block.lines) if self.names else []
        return Table(
            **vars(extract.chunk(fill)),
            n_rows=census.rows,
            moments=moments.with_zeros(census.counted, census.weight) if self.rule == "zero" else moments,
            weight_column=self.weight,
            total_weight=census.weight,
            levels=self.levels,
            blank_cells=census.blank_cells,
            filled_cells=filled_cells,
            blanks=fill,
            vector_column=self.used[0].name if len(self.used) == 1 and self.used[0].heading.length else None,
            standardised=False,
            name_column=joined_name(self.names),
            categories=tuple(filter(None, (as_category(column.take(kept)) for column in self.categories))),
            decisions=(*self.notes, *census.notes(), *self._cell_notes(census)),
            doubts=tuple(self.doubts),
            language=self._language(names),
            path=self.origin.path,
            sheet=self.origin.sheet,
            title=self.origin.title,
            descriptions={one.name: told for one in self.block.columns if (told := one.heading.description)},
        )

    def _spelt(self) -> frozenset[str]:
        """Columns that name, group or filter rows, and any other whose cells would merge as numbers."""

        def has_own_text(column: Column) -> bool:
            return column.spelling is not None and (column.is_worded() or column.has_lookalikes())

        amounts = {column.name for column in self.used if column.name not in self.levels} | {self.weight}
        labels = {*self.levels, *(self.label or ())[:1], *(one.name for one in self.names + self.categories)}
        return frozenset(
            one.name
            for one in self.block.columns
            if (one.heading.measured and one.spelling is not None)  # marks keep the file's words
            or (
                one.name not in amounts
                and (one.name in labels or one.heading.selects_rows or has_own_text(one))
            )
        )

    def _codes(self, columns: Sequence[Column]) -> Codes:
        if self._keep_codes:
            return {}
        codes = {
            one.name: {*blanks.sentinels(one.numbers), *self.answer_codes.get(one.name, ())}
            for one in columns
        }
        return {name: tuple(sorted(found)) for name, found in codes.items() if found}

    def _fill(self, census: Census, medians: Callable[[], Matrix]) -> Blanks:
        if self.rule == "zero":
            return Blanks("zero", (0.0,) * len(census.moments.counts))
        if not census.moments.counts.all():
            names = [name for column in self.used for name in dimensions(column, self.levels)]
            raise InputError(reading.NOT_NUMBERS(column=names[census.moments.counts.argmin()]))
        if self.rule in ("skip", "drop"):
            return Blanks(self.rule)
        fill = census.moments.means
        if self.rule == "median":  # levels have none, and take their shares
            is_level = [one.name in self.levels for one in self.used for _ in dimensions(one, self.levels)]
            fill = np.where(is_level, fill, medians())
        return Blanks(self.rule, tuple(fill.tolist()))

    def _cell_notes(self, census: Census) -> list[Text]:
        cut = {column.heading.part_of for column in self.used}
        notes = [
            shaping.POSITIONS(column=one.column, parts=one.names) for one in self._splits if one.column in cut
        ]
        codes = self.numbers(self.used)[1]
        coded = self.kept_part([column for column in self.used if column.name in codes])
        met = {one.name: [code for code in codes[one.name] if code in one.numbers] for one in coded}
        if names := [name for name in met if met[name]]:
            shown = [f"{code:g}" for code in sorted({code for name in names for code in met[name]})]
            notes.append(reading.CODES(codes=shown, columns=reading.some(names)))
        if units := {column.name: column.units for column in self.used if column.units}:
            found = sorted(frozenset().union(*units.values()))
            notes.append(reading.UNITS(units=found, columns=reading.some(list(units))))
        if self.levels:
            notes.append(questions.CODED(columns=reading.some(list(self.levels), 12)))
        if self.weight is not None:
            notes.append(questions.WEIGHED(column=self.weight, total=f"{census.weight:,.12g}"))
        if census.blank_cells:
            notes.append(reading.BLANKS[self.rule](count=census.blank_cells))
        return notes

    def _language(self, names: list[str]) -> Language | None:
        header = " ".join(column.name for column in self.block.columns if column.heading.named)
        words = " ".join([header, *names])
        if hints.KANA_OR_HANGUL.search(words):
            return None
        if hints.CHINESE.search(header) or 2 * sum(bool(hints.CHINESE.search(n)) for n in names) > len(names):
            return "zh"
        return "en" if hints.LATIN_WORD.search(words) else None


def _exists(column: Column) -> bool:
    """Whether the file has it."""
    if column.heading.part_of is not None:
        return False
    return column.heading.named or column.typed is not None or not np.isnan(column.numbers).all()
