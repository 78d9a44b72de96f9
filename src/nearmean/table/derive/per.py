"""One row for each name of a log. Arrow groups the lines.

A line is first cut down to its keys and the arguments of the aggregates. Lines that outgrow their share of
the memory are dealt by name into scratch files, each of which is then grouped by itself, as in a Grace hash
join. So every aggregate is exact, `distinct` too.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import CellBlock, Column, Heading, Mask
from nearmean.table.derive import dates
from nearmean.table.derive.formula import Term, evaluate
from nearmean.table.derive.lines import Lines, split_formulas, zero_if_none
from nearmean.table.derive.texts import texts_of
from nearmean.table.formats.arrow import from_table
from nearmean.table.select import hints
from nearmean.table.shape.spread import Spread
from nearmean.table.stream.scratch import Scratch
from nearmean.table.value import Matrix
from nearmean.wording import InputError, Language, Text
from nearmean.wording.table import deriving as say

_PARTS, _PARTS_AT_ONCE = 64, 2
_BYTES_AT_ONCE = 2**22
_SHARE_OF_MEMORY = 16
"""The lines that wait take one part in so many."""
_PERIOD_RATIO = 1.5
_LINES_OF_A_PERIOD = 20
"""Fewer lines, such as one new customer's, need not span the period that they were taken from."""
_IN_ARROW: dict[str, tuple[Any, ...]] = {
    "count": ("count",),
    "distinct": ("count_distinct",),
    "sd": ("stddev", pc.VarianceOptions(ddof=1)),
    "days_since": ("max",),
}
_LINE, _ACROSS = "line", "across"
"""Columns of the cut-down lines. The others are numbered, so that no name of the file's can clash."""


class _Partitions:
    """Tables of lines, given back in parts that each hold all the lines of their names."""

    def __init__(self, memory: int) -> None:
        self._room = memory // _SHARE_OF_MEMORY
        self._waiting: list[Any] = []
        self._bytes = 0
        self._files: list[Scratch] = []

    def add(self, lines: Any) -> None:
        """The first column holds the names."""
        self._waiting.append(lines)
        self._bytes += lines.nbytes
        if not self._files and self._bytes > self._room:
            self._files = [Scratch() for _ in range(_PARTS)]
            for scratch in self._files:
                scratch.write(lines.schema.serialize())
        if self._files and self._bytes > min(self._room, _BYTES_AT_ONCE):
            self._spill()

    def map(self, work: Callable[[Any], Any]) -> list[Any]:
        if not self._files:
            return [work(pa.Table.from_batches(self._waiting))]

        def on_file(scratch: Scratch) -> Any:
            with closing(scratch):
                scratch.file.seek(0)
                return work(pa.ipc.open_stream(scratch.file.read()).read_all())

        self._spill()
        with ThreadPoolExecutor(_PARTS_AT_ONCE) as threads:
            return list(threads.map(on_file, self._files))

    def _spill(self) -> None:
        for lines in filter(
            len, pa.Table.from_batches(self._waiting).combine_chunks().to_batches() if self._waiting else ()
        ):
            parts = _byte_sums(lines.column(0)) % _PARTS
            ordered, counts = (
                lines.take(np.argsort(parts, kind="stable")),
                np.bincount(parts, minlength=_PARTS),
            )
            for scratch, count, end in zip(self._files, counts, counts.cumsum(), strict=True):
                scratch.write(ordered.slice(end - count, count).serialize())
        self._waiting, self._bytes = [], 0


def _byte_sums(names: Any) -> Any:
    """A hash of each name, none of which is empty. Arrow offers none."""
    _, offsets, data = names.buffers()
    starts = np.frombuffer(offsets, np.int32, len(names) + 1, 4 * names.offset)
    codes = np.frombuffer(data, np.uint8, starts[-1])
    # Plain sums of a few digits would crowd into a few parts.
    return np.add.reduceat(codes * codes * codes + (codes >> 1), starts[:-1], dtype=np.uint8)


@dataclass
class Grouping:
    lines: Lines
    keys: Sequence[Heading]
    """The recipe's `per`, and the column of --by."""
    attributes: Sequence[Heading]
    """The columns that come along if they prove to have one value for each name."""
    memory: int
    notes: list[Text] = field(default_factory=list)
    measures: list[str] = field(default_factory=list)
    """The columns that the formulas gave."""
    periods: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """As in the recipe, once the lines are grouped."""

    def __post_init__(self) -> None:
        self._recipe = self.lines.recipe
        self._formulas = split_formulas(self._recipe.formulas)[1]
        self._aggregates = {one: name for name, term in self._formulas.items() for one in term.aggregates()}
        self._partitions = _Partitions(self.memory)
        self._line_count = 0

    def add(self, block: CellBlock, dropped: Mask | None) -> None:
        columns, recipe = {column.name: column for column in block.columns}, self._recipe

        def values_of(leaf: Term) -> Matrix:
            return self.lines.numbers(columns[leaf.text], block)

        arrays = [texts_of(columns[heading.name]) for heading in self.keys]
        for column in (columns[heading.name] for heading in self.attributes):
            arrays.append(
                texts_of(column if column.heading.decimal == "point" else column.without_spelling())
            )
        for aggregate, name in self._aggregates.items():
            if aggregate.text == "count":
                arrays.append(pa.array(np.ones(len(block), bool)))
            elif aggregate.text == "distinct":
                arrays.append(texts_of(columns[aggregate.arguments[0].text]))
            else:
                numbers, undefined = evaluate(aggregate.arguments[0], len(block), values_of)
                self.lines.undefined[name] += int(undefined.sum())
                if aggregate.text == "days_since":
                    numbers = np.floor(numbers)
                    self._widen_period(aggregate.arguments[0].text, numbers)
                arrays.append(pa.array(numbers, from_pandas=True))
        named = {str(place): array for place, array in enumerate(arrays)} | {_LINE: block.lines}
        if recipe.across and recipe.date_part:
            parts = dates.part_of(self.lines.numbers(columns[recipe.across], block), recipe.date_part)
            named[_ACROSS] = pa.array(parts, from_pandas=True)
        elif recipe.across:
            named[_ACROSS] = texts_of(columns[recipe.across])
        lines = pa.record_batch(named) if dropped is None else pa.record_batch(named).filter(~dropped)
        self._line_count += len(lines)
        for key in ("0", _ACROSS):
            if key in named and lines[key].null_count:
                lines = lines.filter(lines[key].is_valid())
        self._partitions.add(lines)

    def grouped(self) -> CellBlock:
        """The names in the order met, their attributes, and the formulas."""
        recipe, groups = self._recipe, pa.concat_tables(self._partitions.map(self._grouped))
        pa.default_memory_pool().release_unused()
        groups = _named(groups).sort_by(f"{_LINE}_min")
        used = pc.sum(groups[f"{_LINE}_count"]).as_py()
        if not used:
            raise InputError(say.NO_NAMED_LINE(columns=self._grouped_by))
        if used < self._line_count:
            self.notes.append(say.UNNAMED_LINES(count=self._line_count - used, columns=self._grouped_by))
        if recipe.date_part:
            groups = groups.sort_by(_ACROSS)
        labels = {heading: groups[str(place)] for place, heading in enumerate(self.keys)}
        for place, heading in enumerate(self.attributes, len(self.keys)):
            low, high = (pc.struct_field(groups[f"{place}_min_max"], end) for end in ("min", "max"))
            if low.equals(high) and heading.name not in self._formulas:
                labels[heading] = low
        columns = [_column(*pair) for pair in labels.items()] + self._measures(groups)
        block = CellBlock(_numbered(columns), np.asarray(groups[f"{_LINE}_min"]))
        self.measures = list(self._formulas)
        block = self._spread(block, groups[_ACROSS]) if recipe.across else block
        self.notes.insert(0, say.PER(before=used, after=len(block), names=[key.name for key in self.keys]))
        return block

    @property
    def _grouped_by(self) -> list[str]:
        return [self.keys[0].name, *filter(None, [self._recipe.across])]

    def _widen_period(self, column: str, days: Matrix) -> None:
        days = np.append(days, self.periods.get(column, np.nan))
        self.periods[column] = float(np.fmin.reduce(days)), float(np.fmax.reduce(days))

    def _grouped(self, lines: Any) -> Any:
        keys, first = len(self.keys), len(self.keys) + len(self.attributes)
        wanted: list[tuple[Any, ...]] = [(str(place), "min_max") for place in range(keys, first)]
        for place, aggregate in enumerate(self._aggregates, first):
            wanted.append((str(place), *_IN_ARROW.get(aggregate.text, (aggregate.text,))))
        by = [*map(str, range(keys)), *([_ACROSS] if self._recipe.across else [])]
        # On one thread the sums are added in the order of the lines, so that they repeat exactly.
        return lines.group_by(by, use_threads=False).aggregate([*wanted, (_LINE, "min"), (_LINE, "count")])

    def _measures(self, groups: Any) -> list[Column]:
        values: dict[Term, Matrix] = {}
        for place, aggregate in enumerate(self._aggregates, len(self.keys) + len(self.attributes)):
            function = _IN_ARROW.get(aggregate.text, (aggregate.text,))[0]
            values[aggregate] = np.array(groups[f"{place}_{function}"].cast(pa.float64()))
            if aggregate.text == "days_since":
                values[aggregate] = self._last_day(aggregate.arguments[0].text) - values[aggregate]
        measures = []
        for name, term in self._formulas.items():
            numbers, undefined = evaluate(term, len(groups), values.__getitem__)
            self.lines.undefined[name] += int(undefined.sum())
            values[Term("column", name)] = numbers
            measures.append(Column(Heading(name, 0, measured=True), numbers))
        return measures

    def _last_day(self, column: str) -> float:
        """New lines that end within a model's period are a part of its log, and count from its end."""
        last = self.periods[column][1]
        if np.isnan(last):
            raise InputError(say.NO_DATES(column=column))
        start, end = self._recipe.periods.get(column, self.periods[column])
        self._check_period(column, start, end)
        last = end if start <= last <= end else last
        self.notes.append(say.COUNTED_TO(column=column, day=dates.shown(last, self._recipe.dates[column])))
        return last

    def _check_period(self, column: str, start: float, end: float) -> None:
        """Counts and sums grow with the period, so a model's hold only for one about as long as its own."""
        first, last = self.periods[column]
        days, fitted = last - first + 1, end - start + 1
        is_part = start <= first and last <= end
        is_short = _PERIOD_RATIO * days < fitted and not is_part and self._line_count >= _LINES_OF_A_PERIOD
        grows = any(aggregate.text in ("count", "distinct", "sum") for aggregate in self._aggregates)
        if grows and (is_short or days > _PERIOD_RATIO * fitted):
            since, until = (dates.shown(day, self._recipe.dates[column]) for day in (first, last))
            raise InputError(
                say.OTHER_PERIOD(column=column, fitted=fitted, days=days, first=since, last=until)
            )

    def _spread(self, block: CellBlock, values: Any) -> CellBlock:
        name, part = str(self._recipe.across), self._recipe.date_part
        if part:
            language: Language = "zh" if hints.CHINESE.search(name) else "en"
            numbers = pc.unique(values)
            titles = pa.array([dates.part_title(int(one), part, language) for one in numbers.to_pylist()])
            values = titles.take(pc.index_in(values, numbers))
        across, measures = _column(Heading(name, 0), values), block.columns[-len(self._formulas) :]
        counted = np.isin(self.measures, zero_if_none(self._recipe.formulas))
        spread = Spread(block.columns[: len(self.keys)], [across], measures)
        wide = spread.applied(block, [], self.memory, may_be_sparse=all(counted))
        spread_columns = wide.columns[-len(across.levels) * len(measures) :]
        for column, is_counted in zip(spread_columns, np.repeat(counted, len(across.levels)), strict=True):
            column.numbers[np.isnan(column.numbers) & is_counted] = 0
        self.measures = [column.name for column in spread_columns]
        self.notes.append(say.ACROSS(across=say.PARTS[part](column=name), count=len(across.levels)))
        return wide


def _named(groups: Any) -> Any:
    """Without the names that are marks for a blank, such as NULL. NA among codes of two letters is a name."""
    names = groups["0"]
    if pc.max(pc.utf8_length(names)).as_py() == 2:
        return groups
    doubtful = pc.unique(names.filter(pc.match_substring_regex(names, r"^\D{1,12}$|^#")))
    marks = pa.array(filter(cells.is_mark, doubtful.to_pylist()), pa.string())
    return groups.filter(pc.invert(pc.is_in(names, marks))) if len(marks) else groups


def _column(heading: Heading, texts: Any) -> Column:
    column = from_table([heading], pa.table({heading.name: texts})).columns[0]
    return replace(column, stored=())


def _numbered(columns: Sequence[Column]) -> list[Column]:
    return [replace(one, heading=replace(one.heading, position=at)) for at, one in enumerate(columns)]
