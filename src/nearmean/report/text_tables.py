"""A listing as the text of a printed table, cut into parts that fit across a page."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from nearmean.analysis import Listing, format_numbers
from nearmean.report.plain import display_width, spoken
from nearmean.wording import Language, Text, report
from nearmean.wording import listings as headings

PAGE_LETTERS = 100
_LONGEST_TEXT, _LONGEST_WORD, _PADDING = 30, 44, 2
# A row of these is one variable in its own units, so its cells share their decimals.
_BY_ROW = ("centres", "initial_centres")
_ALL_DISTANCES = ("centre_distances", "history")
# The tables that have a column for each cluster, with the number of columns before those.
STUBS = {
    "centres": 1,
    "spread": 1,
    "categories": 2,
    "centre_distances": 1,
    "initial_centres": 1,
    "history": 2,
}
_ONE_DECIMAL = (headings.PERCENT, headings.EXPLAINED)


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    """Which columns are set flush right."""

    @cached_property
    def widths(self) -> list[int]:
        """In letters. Numbers never wrap; headings and long names may."""
        widths = []
        for title, numeric, *cells in zip(self.header, self.numeric, *self.rows, strict=True):
            heading = min(display_width(title), max(map(display_width, [*title.split(), "x" * 12])))
            width = max(heading, *map(display_width, cells))
            if not numeric and width > _LONGEST_TEXT:
                word = max(display_width(word) for word in re.split(r"[^!-~]", " ".join(cells)))
                width = min(max(word, _LONGEST_TEXT), _LONGEST_WORD)
            widths.append(width + (_PADDING if numeric else 2 * _PADDING))
        return widths

    @property
    def lines(self) -> int:
        """About how many lines of type the rows take."""
        return sum(1 + max(map(display_width, row)) // (_LONGEST_TEXT + _PADDING) for row in self.rows)

    def columns(self, chosen: Sequence[int]) -> "TextTable":
        header, *rows = ([row[column] for column in chosen] for row in (self.header, *self.rows))
        return TextTable(header, rows, [self.numeric[column] for column in chosen])


def as_text_table(listing: Listing, language: Language) -> TextTable:
    columns = list(zip(*listing.rows, strict=True))
    if listing.key in _BY_ROW:
        rows = [_texts(row, language) for row in listing.rows]
    elif listing.key in _ALL_DISTANCES:
        stubs = STUBS[listing.key]
        distances = iter(_texts([cell for row in listing.rows for cell in row[stubs:]], language))
        heads = zip(*(_texts(cells, language) for cells in columns[:stubs]), strict=True)
        rows = [[*head, *islice(distances, len(columns) - stubs)] for head in heads]
    else:
        texts = [
            _column(listing, title, cells, language)
            for title, cells in zip(listing.header, columns, strict=True)
        ]
        rows = [list(row) for row in zip(*texts, strict=True)]
    wordless = [not any(isinstance(cell, str | Text) for cell in cells) for cells in columns]
    numeric = [at > 0 and (plain or listing.key == "spread") for at, plain in enumerate(wordless)]
    return TextTable([spoken(title, language) for title in listing.header], rows, numeric)


def with_plus_minus(spread: Listing) -> Listing:
    """Each mean and its SD in one cell, as papers print them."""
    rows = []
    for name, *numbers in spread.rows:
        texts = _texts(numbers, "en")
        pairs = zip(texts[::2], texts[1::2], strict=True)
        rows.append([name, *(f"{mean} ± {sd}" if sd else mean for mean, sd in pairs)])
    clusters = [headings.CLUSTER_NUMBER(number=number) for number in range(1, len(rows[0]))]
    return replace(spread, title=report.MEAN_AND_SD(), header=[spread.header[0], *clusters], rows=rows)


def parts(table: TextTable, stubs: int) -> list[TextTable]:
    """A table with a column for each cluster, in even parts that each repeat the first `stubs` columns."""
    widths = table.widths
    rest = range(stubs, len(widths))
    if sum(widths) <= PAGE_LETTERS:
        return [table]
    fitting = max(1, (PAGE_LETTERS - sum(widths[:stubs])) // max(widths[stubs:]))
    shares = np.array_split(rest, math.ceil(len(rest) / fitting))
    return [table.columns([*range(stubs), *share]) for share in shares]


def _column(listing: Listing, title: Text | str, cells: Sequence[Any], language: Language) -> list[str]:
    if listing.key == "anova" and title == "p":
        return [_probability(cell) for cell in cells]
    if listing.key == "anova" and title == "F":
        return ["" if cell is None else f"{cell:,.2f}" if cell < 1e9 else f"{cell:.2e}" for cell in cells]
    if listing.key == "anova":
        # Mean squares are in each variable's own units.
        return [_texts([cell], language)[0] for cell in cells]
    if isinstance(title, Text) and title.phrase in _ONE_DECIMAL:
        return ["" if cell is None else f"{cell:.1f}" for cell in cells]
    return _texts(cells, language)


def _probability(cell: object) -> str:
    return "" if not isinstance(cell, float) else "< 0.001" if cell < 0.001 else f"{cell:.3f}"


def _texts(cells: Sequence[object], language: Language) -> list[str]:
    decimals = [cell for cell in cells if isinstance(cell, float)]
    # A silhouette of 0.412 needs no fourth place.
    formatted = iter(format_numbers(decimals, 3 if all(abs(cell) < 1 for cell in decimals) else 4))
    return [
        next(formatted).replace("-", "−") if isinstance(cell, float)
        else spoken(cell, language) if isinstance(cell, str | Text)
        else "" if cell is None
        else f"{cell:,}"
        for cell in cells
    ]  # fmt: skip
