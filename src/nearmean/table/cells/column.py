"""A column of a file, and a block of rows made of such columns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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
    vectors: NDArray[Any] | None = None
    """A row for each cell, where the cells are vectors. `numbers` is then all NaN."""

    @property
    def name(self) -> str:
        return self.heading.name

    @property
    def dimensions(self) -> list[str]:
        """The names of the columns that it gives to a matrix."""
        return [f"{self.name}[{place + 1}]" for place in range(self.heading.length)] or [self.name]

    def typed_rows(self) -> Mask:
        if self.typed is None:
            return np.zeros(len(self.numbers), bool)
        return np.asarray(np.not_equal(self.typed, np.array(None)))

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
        """None for a blank."""
        merged = np.full(len(self.numbers), None) if self.typed is None else self.typed.copy()
        plain = ~self.typed_rows() & ~np.isnan(self.numbers)
        merged[plain] = self.numbers[plain]
        return list(merged.tolist())

    def cells(self) -> Matrix | list[Cell]:
        if self.typed is None:
            return self.numbers
        if self.has_codes() or np.isnan(self.numbers).all() or len(self.word_rows()):
            return self.as_typed()
        return self.numbers

    def texts(self) -> list[str]:
        return ["" if cell is None else cells.shown(cell) for cell in self.as_typed()]

    @cached_property
    def levels(self) -> "Levels":
        if self.typed is None:
            codes = in_order_met(self.numbers)
        else:
            known: defaultdict[Cell, int] = defaultdict(count().__next__)
            codes = np.fromiter(map(known.__getitem__, self.as_typed()), np.intp, len(self.numbers))
        return Levels(codes, self.take(firsts(codes)))

    def take(self, rows: Rows) -> "Column":
        typed = None if self.typed is None else self.typed[rows]
        vectors = None if self.vectors is None else self.vectors[rows]
        return replace(self, numbers=self.numbers[rows], typed=typed, stored=(), vectors=vectors)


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
    odd = np.abs(numbers) > (2.0**53 if whole else cells.LARGEST)
    if not odd.any():
        return Column(heading, numbers)
    typed = np.full(len(numbers), None)
    typed[odd] = stored[odd].astype(str).astype(object)
    if not whole:
        numbers[odd] = np.nan
    return Column(heading, numbers, typed)


def from_cells(heading: Heading, column: Sequence[Cell], decimal: Decimal) -> Column:
    numbers, typed = np.full(len(column), np.nan), np.full(len(column), None)
    units: dict[int, str] = {}
    stored = []
    for row, cell in enumerate(column):
        if isinstance(cell, str):
            number = cells.parse(cell, decimal) if cell else None
            if number:
                numbers[row] = number.value
                if number.unit:
                    units[row] = number.unit
            if cell and (not number or cells.is_code(cell)):
                typed[row] = cell
        elif not cells.is_stored_number(cell):
            typed[row] = cell
        elif abs(size := cells.value(cell)) > cells.LARGEST:
            typed[row] = str(cell)
        elif size == size:
            numbers[row] = size
            stored.append(size)
    usual = Counter(units.values()).most_common(1)[0][0] if units else ""
    for row in [row for row, unit in units.items() if unit != usual]:
        numbers[row], typed[row] = np.nan, column[row]  # 500 g among kilograms is no 500
    if usual == "%" and stored and np.median(np.abs(stored)) <= 1:
        numbers[list(units)] /= 100  # a workbook stores the cells that it shows as 12% as 0.12
        usual = ""
    made = Column(heading, numbers, typed, frozenset([usual] if usual else []))
    parsed = np.flatnonzero(~np.isnan(numbers))
    if 0 < len(parsed) < len(made.word_rows()):  # among names, 1.10 is not 1.1
        typed[parsed] = [column[row] for row in parsed.tolist()]
    return made if made.typed_rows().any() else replace(made, typed=None)


@dataclass(frozen=True)
class Block:
    columns: list[Column]
    lines: Rows
    """The number of each row in the file, from 1."""

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Rows) -> "Block":
        return Block([column.take(rows) for column in self.columns], self.lines[rows])


def joined(blocks: Sequence[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    columns = [joined_column(parts) for parts in zip(*(block.columns for block in blocks), strict=True)]
    return Block(columns, np.concatenate([block.lines for block in blocks]))


def joined_column(parts: Sequence[Column]) -> Column:
    typed = None
    if any(part.typed is not None for part in parts):
        typed = np.concatenate([np.full(len(p.numbers), None) if p.typed is None else p.typed for p in parts])
    units = frozenset().union(*(part.units for part in parts))
    stored = tuple(cells for part in parts for cells in part.stored)
    vectors = [part.vectors for part in parts if part.vectors is not None]
    numbers = np.concatenate([part.numbers for part in parts])
    return Column(
        parts[0].heading, numbers, typed, units, stored, np.concatenate(vectors) if vectors else None
    )


@dataclass
class Origin:
    """What opening a file found out. Notes are added as its blocks are read."""

    path: Path | None = None
    sheet: str | None = None
    title: str | None = None
    notes: list[Text] = field(default_factory=list)
    share_read: float = 0.0
    quick_to_reread: bool = False


Blocks = Iterator[Block]
