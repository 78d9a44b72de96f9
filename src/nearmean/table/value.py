"""A table as the analysis sees it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from nearmean.table.options import Missing
from nearmean.wording import Language, Text

Matrix = NDArray[np.float64]
Rows = NDArray[np.intp]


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


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    values: Matrix
    """Kept rows by used columns, in C order. NaN occurs only under the rule "skip", and never fills a row."""
    means: Matrix
    sds: Matrix
    """Sample SDs. These and the means are over the cells present; under "zero" every cell is present."""
    blank_cells: int
    """How many cells of `values` were blank in the file."""
    blanks: Blanks
    names: list[str] | None
    name_column: str | None
    categories: tuple[Category, ...]
    decisions: tuple[Text, ...]
    language: Language | None
    """None where the table has no words to judge by."""
    original: tuple[OriginalColumn, ...]
    """Every column under the header, with the rows that were left out too. Names are unique."""
    original_rows: int
    kept: Rows
    """For each row of `values`, its index among the original rows."""
    path: Path | None = None
    sheet: str | None = None
    title: str | None = None
    """The first line above the header."""
