"""A column of a file, and a block of rows made of such columns."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.numbers import Cell, Decimal
from nearmean.table.value import Matrix, Rows
from nearmean.wording import Text

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Heading:
    name: str
    position: int
    """From 0, as the file counts its columns."""
    named: bool = True
    """False where the file gives no name, and `name` is made from the position."""
    categorical: bool = False
    """The file itself says that these are kinds."""
    index: bool = False
    """A DataFrame's index."""
    corner: bool = False
    """The header's first cell, left blank while the others have names: the column labels the rows."""
    nested: bool = False
    """Its cells are lists, records or bytes."""
    length: int = 0
    """How many numbers each cell has, where the cells are vectors."""
    measured: bool = False
    """It was made of measurements, whatever its name suggests."""
    part_of: str | None = None
    """The file's column that it was cut from."""
    decimal: Decimal = "point"
    """The decimal mark of the numbers that it holds as text."""
    float32: bool = False
    """The source stores its numbers in single precision."""
    selects_rows: bool = False
    """--by, or an equality in --where, goes by its cells."""
    description: str = ""
    """The variable label of an SPSS or Stata file."""

    @property
    def width(self) -> int:
        return self.length or 1


@dataclass(frozen=True)
class Column:
    heading: Heading
    numbers: Matrix
    """NaN where a cell is no number."""
    typed: NDArray[np.object_] | None = None
    """The cells that `numbers` does not give back (words, marks, codes such as 007), else None."""
    units: frozenset[str] = frozenset()
    stored: tuple[Any, ...] = ()
    """The cells in the source's own type, for exports: arrays, or Arrow tables of one column."""
    vectors: tuple[NDArray[Any], ...] = ()
    """Where the cells are vectors: a row for each, in runs that share the memory of `stored`. `numbers` is
    then all NaN."""
    spelling: NDArray[np.object_] | None = None
    """(rows,) the text of each number that would be printed otherwise, such as 3.10 or 1,200; else None.

    It tells names and levels apart. Unlike `typed`, it is no sign that the column holds anything but numbers.
    """

    @property
    def name(self) -> str:
        return self.heading.name

    @property
    def dimensions(self) -> list[str]:
        """The names of the columns that it gives to a matrix."""
        return [f"{self.name}[{place + 1}]" for place in range(self.heading.length)] or [self.name]

    def typed_rows(self) -> Mask:
        return _present(self.typed, len(self.numbers))

    def spelt_rows(self) -> Mask:
        return _present(self.spelling, len(self.numbers))

    def word_rows(self) -> Rows:
        if self.typed is None:
            return np.empty(0, np.intp)
        rows = np.flatnonzero(self.typed_rows() & np.isnan(self.numbers))
        marks = [isinstance(cell, str) and cells.is_mark(cell) for cell in self.typed[rows]]
        return np.compress(~np.array(marks, bool), rows)

    def has_codes(self) -> bool:
        return bool((self.typed_rows() & ~np.isnan(self.numbers)).any())

    def cell(self, row: int) -> Cell:
        return self.take(np.array([row])).as_typed()[0]

    def as_typed(self) -> list[Cell]:
        """Each cell as the file has it: a float only where that gives the text back. None for a blank."""
        merged = np.full(len(self.numbers), None) if self.typed is None else self.typed.copy()
        plain = ~self.typed_rows() & ~np.isnan(self.numbers)
        numbers = self.numbers[plain]
        merged[plain] = (
            numbers.astype(np.float32).astype(str).astype(float) if self.heading.float32 else numbers
        )
        if self.spelling is not None:
            np.copyto(merged, self.spelling, where=self.spelt_rows())
        return list(merged.tolist())

    def cells(self) -> Matrix | list[Cell]:
        if self.spelt_rows().any():
            return [text or None for text in self.texts()]
        if self.typed is None:
            return self.numbers
        if self.has_codes() or np.isnan(self.numbers).all() or len(self.word_rows()):
            return self.as_typed()
        return self.numbers

    def texts(self) -> list[str]:
        return ["" if cell is None else cells.shown(cell) for cell in self.as_typed()]

    @cached_property
    def levels(self) -> "Levels":
        if self.typed is None and self.spelling is None:
            codes = in_order_met(self.numbers)
        else:
            known: defaultdict[Cell, int] = defaultdict(count().__next__)
            codes = np.fromiter(map(known.__getitem__, self.as_typed()), np.intp, len(self.numbers))
        return Levels(codes, self.take(firsts(codes)))

    def is_worded(self) -> bool:
        """Whether it has more words than numbers."""
        return len(self.word_rows()) > int(np.count_nonzero(~np.isnan(self.numbers)))

    def has_lookalikes(self) -> bool:
        """Whether one number is written in two ways, as 3.1 and 3.10."""
        if self.spelling is None:
            return False
        numbers = self.levels.examples.numbers
        return len(np.unique(numbers, equal_nan=False)) < len(numbers)

    def without_spelling(self) -> "Column":
        return self if self.spelling is None else replace(self, spelling=None)

    def take(self, rows: Rows) -> "Column":
        typed, spelling = (None if part is None else part[rows] for part in (self.typed, self.spelling))
        vectors = (_rows_of_runs(self.vectors, rows),) if self.vectors else ()
        return Column(self.heading, self.numbers[rows], typed, self.units, (), vectors, spelling)


def _rows_of_runs(runs: Sequence[NDArray[Any]], rows: Rows) -> NDArray[Any]:
    """`np.concatenate(runs)[rows]`, without a copy of them all."""
    starts = np.cumsum([0, *map(len, runs)])
    rows = np.arange(starts[-1])[rows]
    taken = np.empty((len(rows), runs[0].shape[1]), np.result_type(*{run.dtype for run in runs}))
    homes = starts.searchsorted(rows, "right") - 1
    for home in np.unique(homes):
        taken[homes == home] = runs[home][rows[homes == home] - starts[home]]
    return taken


def _present(objects: NDArray[np.object_] | None, count: int) -> Mask:
    return np.zeros(count, bool) if objects is None else np.asarray(np.not_equal(objects, np.array(None)))


@dataclass(frozen=True)
class Levels:
    """A column's distinct cells, in the order met. A blank is one of them."""

    codes: Rows
    """For each row, the number of its cell among them."""
    examples: Column

    def __len__(self) -> int:
        return len(self.examples.numbers)

    @cached_property
    def texts(self) -> list[str]:
        return self.examples.texts()


def firsts(codes: Rows) -> Rows:
    """The first row of each code. Every code from 0 to the highest occurs."""
    rows = np.full(codes.max(initial=-1) + 1, len(codes))
    np.minimum.at(rows, codes, np.arange(len(codes)))
    return rows


def in_order_met(values: NDArray[Any]) -> Rows:
    _, starts, codes = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(starts))[codes]


def from_numbers(heading: Heading, stored: NDArray[np.generic]) -> Column:
    numbers = stored.astype(np.float64)
    whole = stored.dtype.kind in "iu"
    if stored.dtype == np.float32:
        heading = replace(heading, float32=True)
    odd = np.abs(numbers) > (2.0**53 if whole else cells.LARGEST)
    if not odd.any():
        return Column(heading, numbers)
    typed = np.full(len(numbers), None)
    typed[odd] = stored[odd].astype(str).astype(object)
    if not whole:
        numbers[odd] = np.nan
    return Column(heading, numbers, typed)


def from_integers(heading: Heading, integers: NDArray[np.generic], blank: Mask) -> Column:
    """Integers with blanks among them, which a cast to floats would round."""
    column = from_numbers(heading, integers)
    column.numbers[blank] = np.nan
    return column


def from_cells(heading: Heading, column: Sequence[Cell], decimal: Decimal) -> Column:
    numbers, typed = np.full(len(column), np.nan), np.full(len(column), None)
    spelling = np.full(len(column), None)
    units: dict[int, str] = {}
    stored = []
    for row, cell in enumerate(column):
        if type(cell) is float and abs(cell) <= cells.LARGEST:
            numbers[row] = cell
            stored.append(cell)
        elif isinstance(cell, str) and decimal == "point" and cells.AS_PRINTED.fullmatch(cell):
            numbers[row] = float(cell)
        elif isinstance(cell, str):
            number = cells.parse(cell, decimal) if cell else None
            if number:
                numbers[row] = number.value
                if number.unit:
                    units[row] = number.unit
            if cell and (not number or cells.is_code(cell)):
                typed[row] = cell
            elif number and cell != cells.shown(number.value):
                spelling[row] = cell
        elif not cells.is_stored_number(cell):
            typed[row] = cell
        elif abs(size := cells.value(cell)) > cells.LARGEST:
            typed[row] = str(cell)
        elif size == size:
            numbers[row] = size
            stored.append(size)
            if isinstance(cell, int) and cells.is_code(str(cell)):
                typed[row] = str(cell)
    usual = Counter(units.values()).most_common(1)[0][0] if units else ""
    for row in [row for row, unit in units.items() if unit != usual]:
        numbers[row], typed[row] = np.nan, column[row]  # 500 g among kilograms is no 500
    if usual == "%" and stored and np.median(np.abs(stored)) <= 1:
        numbers[list(units)] /= 100  # a workbook stores the cells that it shows as 12% as 0.12
        usual = ""
    spelling[np.isnan(numbers)] = None
    return Column(
        replace(heading, decimal=decimal),
        numbers,
        unless_empty(typed),
        frozenset([usual] if usual else []),
        spelling=unless_empty(spelling),
    )


def unless_empty(objects: NDArray[np.object_]) -> NDArray[np.object_] | None:
    return objects if _present(objects, len(objects)).any() else None


@dataclass(frozen=True)
class CellBlock:
    columns: list[Column]
    lines: Rows
    """The number of each row in the file, from 1."""

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Rows) -> "CellBlock":
        return CellBlock([column.take(rows) for column in self.columns], self.lines[rows])


def joined(blocks: Sequence[CellBlock]) -> CellBlock:
    return joined_and_emptied(list(blocks))


def joined_and_emptied(blocks: list[CellBlock]) -> CellBlock:
    """Each column's parts are let go as it is joined, so that the next can have their memory."""
    if len(blocks) == 1:
        return blocks.pop()
    lines = np.concatenate([block.lines for block in blocks])
    waiting = deque(zip(*(block.columns for block in blocks), strict=True))
    blocks.clear()
    return CellBlock([joined_column(waiting.popleft()) for _ in range(len(waiting))], lines)


def joined_column(parts: Sequence[Column]) -> Column:
    def objects(arrays: list[NDArray[np.object_] | None]) -> NDArray[np.object_] | None:
        if all(array is None for array in arrays):
            return None
        pairs = zip(parts, arrays, strict=True)
        return np.concatenate(
            [np.full(len(part.numbers), None) if own is None else own for part, own in pairs]
        )

    typed, spelling = objects([part.typed for part in parts]), objects([part.spelling for part in parts])
    units = frozenset().union(*(part.units for part in parts))
    stored = tuple(cells for part in parts for cells in part.stored)
    vectors = tuple(run for part in parts for run in part.vectors)
    numbers = np.concatenate([part.numbers for part in parts])
    return Column(parts[0].heading, numbers, typed, units, stored, vectors, spelling)


@dataclass
class Origin:
    """What opening a file found out. Notes are added as its blocks are read."""

    path: Path | None = None
    sheet: str | None = None
    title: str | None = None
    notes: list[Text] = field(default_factory=list)
    share_read: float = 0.0
    quick_to_reread: bool = False
    weight_column: str | None = None
    """The column in which the format itself gives each row's weight."""
    next_sheets: list[str] = field(default_factory=list)
    """A workbook's other visible sheets with numbers, the fullest first."""
    is_wide: bool = False
    """Several columns are expected of it, so 1,5 is two numbers."""
    memory: int | None = None
    """The bytes that the run may use, for a reader that cannot work in blocks."""
    verbatim: Collection[int] = ()
    """The positions of columns that a reader may now leave unparsed, with Arrow's cells in `stored`."""


Blocks = Iterator[CellBlock]
