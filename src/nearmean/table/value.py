"""A table as the analysis sees it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from nearmean.table.moments import Moments
from nearmean.table.options import Missing
from nearmean.wording import Language, Text

Matrix = NDArray[np.float64]
Rows = NDArray[np.intp]
Codes = Mapping[str, tuple[float, ...]]
"""For a column, the numbers that stand for a blank in it, such as 99 or -999."""
Total = TypeVar("Total")
"""Whatever adds up from chunk to chunk."""


class OriginalColumn(Protocol):
    """A column of the file, with a cell for every original row."""

    @property
    def name(self) -> str: ...

    def cells(self) -> Matrix | list[object]:
        """An array with NaN for blanks where all are numbers; else str, int, float, bool, date or None."""


@dataclass(frozen=True)
class Category:
    """A column that was left out because it sorts the rows into kinds."""

    name: str
    levels: tuple[str, ...]
    codes: Rows
    """For each kept row, its index in `levels`, or -1 if blank."""


@dataclass(frozen=True)
class Blanks:
    """What was done with blank cells, and is to be done with those of new rows."""

    rule: Missing = "skip"
    fill: tuple[float, ...] | None = None
    """For each column, the value that takes a blank's place under "mean", "median" and "zero"."""
    codes: Codes = field(default_factory=dict)
    """Under --keep-codes every column has an empty entry."""

    @property
    def keeps_codes(self) -> bool:
        return bool(self.codes) and not any(self.codes.values())


@dataclass(frozen=True, repr=False)
class Chunk:
    """Rows of a file that are in memory together."""

    columns: tuple[str, ...]
    values: Matrix
    """Kept rows by used columns, in C order. NaN occurs only under the rule "skip", and never fills a row."""
    original: tuple[OriginalColumn, ...]
    """Every column under the header, with the rows that were left out too. Names are unique."""
    original_rows: int
    kept: Rows
    """For each row of `values`, its index among the original rows."""
    lines: Rows
    """For each row of `values`, its number as a spreadsheet shows the file."""
    read_names: Callable[[], list[str]] | None

    @cached_property
    def names(self) -> list[str] | None:
        return self.read_names() if self.read_names else None

    def row_label(self, row: int) -> str:
        return self.names[row] if self.names else str(self.lines[row])


@dataclass(frozen=True, repr=False)
class Table(Chunk):
    """What is known of a whole file. In memory it is its own one chunk; a `StreamedTable` has many."""

    n_rows: int
    """The rows kept, in all chunks."""
    moments: Moments
    """Over the cells present in all chunks; under "zero" every cell is present."""
    blank_cells: int
    blanks: Blanks
    vector_column: str | None
    """Its name, where `columns` are the numbers of one column of vectors, such as embeddings."""
    standardised: bool
    """Whether each row is a standardised column of the file, and wants no other scaling."""
    name_column: str | None
    """Or several that name the rows together, as "town + year"."""
    categories: tuple[Category, ...]
    decisions: tuple[Text, ...]
    language: Language | None
    """None where the table has no words to judge by."""
    path: Path | None
    sheet: str | None
    title: str | None
    """The first line above the header."""

    is_sample: ClassVar[bool] = False
    """Whether `values` holds only some of the rows."""

    def chunks(self, task: Text) -> Iterator[Chunk]:
        """All rows in order. `task` is what a user who waits is told."""
        yield self

    def total(self, measure: Callable[[Chunk], Total], task: Text) -> Total:
        """The sum of `measure` over the chunks."""
        return measure(self)

    def quantiles(self, shares: Sequence[float]) -> Matrix:
        """A row for each share, over all chunks."""
        return np.asarray(np.nanquantile(self.values, shares, axis=0))
