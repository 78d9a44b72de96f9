"""A table as the analysis sees it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from nearmean.table.moments import Moments, quantiles
from nearmean.table.options import Missing
from nearmean.table.recipe import Recipe, Survey
from nearmean.wording import InputError, Language, Text, questions

Matrix = NDArray[np.float64]
Rows = NDArray[np.intp]
Codes = Mapping[str, tuple[float, ...]]
"""For a column, the numbers that stand for a blank in it, such as 99 or -999."""
LevelsOf = Mapping[str, tuple[str, ...]]
"""For each category that takes part, its levels. Each level is a column of 0 and 1, blank for a blank."""
Total = TypeVar("Total")
"""Whatever adds up from chunk to chunk."""
_NAMES_AT_ONCE = 512


def indicator(category: str, level: str) -> str:
    """The name of a level's column."""
    return f"{category}={level}"


def indicated(columns: Sequence[str], levels: LevelsOf) -> list[tuple[str, str | None]]:
    """For each column, its category and its level, or else its own name and None."""
    known = {indicator(name, level): (name, level) for name in levels for level in levels[name]}
    return [known.get(column, (column, None)) for column in columns]


class OriginalColumn(Protocol):
    """A column of the file, with a cell for every original row."""

    @property
    def name(self) -> str: ...

    def cells(self) -> Matrix | list[object]:
        """An array with NaN for blanks where all are numbers; else str, int, float, bool, date or None."""


@dataclass(frozen=True)
class Category:
    """A column that takes no part, and sorts the rows into kinds."""

    name: str
    levels: tuple[str, ...]
    codes: Rows
    """For each kept row, its index in `levels`, or -1 if blank."""


@dataclass(frozen=True)
class Measure:
    """A column of numbers that takes no part."""

    name: str
    numbers: Matrix
    """(kept rows,) with NaN for a blank."""


@dataclass(frozen=True)
class Doubt:
    """A column, or some rows of one label, with signs both for and against clustering it."""

    suspected: str
    """What it may be, if it is no data: "id", "date", "total" and so on."""
    is_kept: bool
    is_close: bool
    """If not, it is mentioned only where it alone decides the clusters."""
    column: str | None = None
    row: str | None = None
    """The rows' label, if they have one."""
    lines: tuple[int, ...] = ()
    """The rows' numbers in the file."""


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
    read_names: Callable[[slice], list[str]] | None
    weights: Matrix | None
    classes: Category | None
    """The known classes of --label."""

    @cached_property
    def names(self) -> list[str] | None:
        return self.read_names(slice(None)) if self.read_names else None

    def row_label(self, row: int) -> str:
        """A summary names a few rows of millions, so it does not wait for all the names."""
        if not self.read_names:
            return str(self.lines[row])
        page, place = divmod(int(row), _NAMES_AT_ONCE)
        if page not in self._pages:
            self._pages[page] = self.read_names(slice(page * _NAMES_AT_ONCE, (page + 1) * _NAMES_AT_ONCE))
        return self._pages[page][place]

    @cached_property
    def _pages(self) -> dict[int, list[str]]:
        return {}


@dataclass(frozen=True, repr=False)
class Table(Chunk):
    """What is known of a whole file. In memory it is its own one chunk; a `StreamedTable` has many."""

    n_rows: int
    """The rows kept, in all chunks."""
    moments: Moments
    """Over the cells present in all chunks; under "zero" every cell is present."""
    total_weight: float
    """The number of rows, if they have no weights."""
    weight_column: str | None
    levels: LevelsOf
    blank_cells: int
    filled_cells: Rows
    """Under "mean", where the blanks were in `values`, flattened."""
    blanks: Blanks
    vector_column: str | None
    """Its name, where `columns` are the numbers of one column of vectors, such as embeddings."""
    standardised: bool
    """Whether each row is a standardised column of the file, and wants no other scaling."""
    name_column: str | None
    """Or several that name the rows together, as "town + year"."""
    categories: tuple[Category, ...]
    decisions: tuple[Text, ...]
    doubts: tuple[Doubt, ...]
    language: Language | None
    """None where the table has no words to judge by."""
    path: Path | None
    sheet: str | None
    title: str | None
    """The first line above the header."""
    recipe: Recipe = field(default_factory=Recipe, kw_only=True)
    source_header: tuple[str, ...] = field(default=(), kw_only=True)
    """The file's columns before the recipe."""
    descriptions: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """The variable labels of an SPSS or Stata file, by column."""
    survey: Survey | None = field(default=None, kw_only=True)
    profiled: tuple[Category | Measure, ...] = field(default=(), kw_only=True)
    """The columns that are tested against the clusters."""

    is_sample: ClassVar[bool] = False
    """Whether `values` holds only some of the rows."""

    @cached_property
    def meanings(self) -> list[tuple[str, str | None]]:
        return indicated(self.columns, self.levels)

    @cached_property
    def variables(self) -> dict[str, list[int]]:
        """The places in `columns` of each number, and of each category's levels."""
        places: dict[str, list[int]] = {}
        for place, (name, _) in enumerate(self.meanings):
            places.setdefault(name, []).append(place)
        return places

    @property
    def is_number(self) -> NDArray[np.bool_]:
        return np.array([level is None for _, level in self.meanings])

    def require_numbers(self, option: str) -> None:
        for name in self.levels:
            category = questions.A_CATEGORY(column=name)
            raise InputError(
                questions.NOT_TOGETHER(first=category, second=option, why=questions.NEEDS_NUMBERS())
            )

    def refilled(self, means: Matrix | None) -> "Table":
        """With other means in the blanks, or with none."""
        values, width = self.values.copy(), len(self.columns)
        values.flat[self.filled_cells] = np.nan if means is None else means[self.filled_cells % width]
        fill = None if means is None else tuple(means.tolist())
        return replace(self, values=values, blanks=replace(self.blanks, fill=fill))

    def chunks(self, task: Text) -> Iterator[Chunk]:
        """All rows in order. `task` is what a user who waits is told."""
        yield self

    def total(self, measure: Callable[[Chunk], Total], task: Text) -> Total:
        """The sum of `measure` over the chunks."""
        return measure(self)

    def quantiles(self, shares: Sequence[float]) -> Matrix:
        """A row for each share, over all chunks."""
        return quantiles(self.values, shares, self.weights)
