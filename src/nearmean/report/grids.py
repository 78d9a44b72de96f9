"""A listing as the text of a printed table, cut into parts that fit across a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nearmean.analysis import Listing, format_number, format_numbers
from nearmean.report.plain import display_width, spoken
from nearmean.wording import Language, Text, report
from nearmean.wording import listings as headings

PAGE_LETTERS = 96
_LONGEST_TEXT, _PADDING = 30, 3
# A row of these is one variable in its own units, so its cells share their decimals.
_BY_ROW = ("centres", "initial_centres")
_ONE_DECIMAL = (headings.PERCENT, headings.EXPLAINED)


@dataclass(frozen=True)
class Grid:
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    """Which columns are set flush right."""

    @property
    def widths(self) -> list[int]:
        """In letters. Numbers never wrap; headings and long names may."""
        widths = []
        for title, numeric, *cells in zip(self.header, self.numeric, *self.rows, strict=True):
            longest = max(map(display_width, cells), default=0)
            heading = min(display_width(title), max(12, *map(display_width, title.split() or [""])))
            widths.append(min(max(longest, heading), longest + 20 if numeric else _LONGEST_TEXT) + _PADDING)
        return widths

    def columns(self, chosen: Sequence[int]) -> "Grid":
        header, *rows = ([row[column] for column in chosen] for row in (self.header, *self.rows))
        return Grid(header, rows, [self.numeric[column] for column in chosen])


def as_grid(listing: Listing, language: Language) -> Grid:
    columns = list(zip(*listing.rows, strict=True))
    if listing.key in _BY_ROW:
        rows = [_texts(row, language) for row in listing.rows]
    else:
        texts = [
            _column(listing, title, cells, language)
            for title, cells in zip(listing.header, columns, strict=True)
        ]
        rows = [list(row) for row in zip(*texts, strict=True)]
    wordless = [not any(isinstance(cell, str | Text) for cell in cells) for cells in columns]
    numeric = [at > 0 and (plain or listing.key == "spread") for at, plain in enumerate(wordless)]
    return Grid([spoken(title, language) for title in listing.header], rows, numeric)


def with_plus_minus(spread: Listing) -> Listing:
    """Each mean and its SD in one cell, as papers print them."""
    rows = []
    for name, *numbers in spread.rows:
        texts = _texts(numbers, "en")
        pairs = zip(texts[::2], texts[1::2], strict=True)
        rows.append([name, *(f"{mean} ± {sd}" if sd else mean for mean, sd in pairs)])
    clusters = [headings.CLUSTER_NUMBER(number=number) for number in range(1, len(rows[0]))]
    return replace(spread, title=report.MEAN_AND_SD(), header=[spread.header[0], *clusters], rows=rows)


def parts(grid: Grid, stubs: int) -> list[Grid]:
    """A table with a column for each cluster, in even parts that each repeat the first `stubs` columns."""
    widths = grid.widths
    rest = range(stubs, len(widths))
    if sum(widths) <= PAGE_LETTERS:
        return [grid]
    fitting = max(1, (PAGE_LETTERS - sum(widths[:stubs])) // max(widths[stubs:]))
    each = math.ceil(len(rest) / math.ceil(len(rest) / fitting))
    return [grid.columns([*range(stubs), *rest[first : first + each]]) for first in range(0, len(rest), each)]


def _column(listing: Listing, title: Text | str, cells: Sequence[object], language: Language) -> list[str]:
    if listing.key == "anova" and title == "p":
        return [_probability(cell) for cell in cells]
    if listing.key == "anova" and title != "F":
        return [
            format_number(cell) if isinstance(cell, float) else _texts([cell], language)[0] for cell in cells
        ]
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
