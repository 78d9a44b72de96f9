"""A listing as the text of a printed table, cut into parts that fit across a page."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from nearmean.analysis import Listing, format_numbers
from nearmean.report.plain import display_width
from nearmean.wording import Text, evidence
from nearmean.wording import listings as headings

PAGE_LETTERS = 106
_SQUEEZED_TEXT, _LONGEST_TEXT, _LONGEST_WORD, _PADDING = 12, 30, 44, 2
# A row of these is one variable in its own units, so its cells share their decimals.
_BY_ROW = ("centres", "initial_centres", "group_centres", "variables")
_ALL_DISTANCES = ("centre_distances", "history")
# The tables that have a column for each cluster, with the number of columns before those.
STUBS = {
    "centres": 1,
    "differences": 1,
    "categories": 2,
    "profile": 2,
    "loadings": 1,
    "classes": 2,
    "group_centres": 2,
    "changes": 1,
    "centre_distances": 1,
    "initial_centres": 1,
    "history": 2,
}
_ONE_DECIMAL = (
    headings.PERCENT,
    headings.EXPLAINED,
    evidence.SHARE,
    evidence.MOVED_SHARE,
    evidence.CUMULATIVE,
    evidence.PRECISION,
    evidence.RECALL,
)
_WITH_DASHES, _NO_VALUE = ("centres", "sensitivity", "group_centres", "changes"), "–"
Speaker = Callable[[Text | str], str]


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    """Which columns are set flush right."""
    marked: int | None = None
    """The row that is set in bold."""

    @cached_property
    def widths(self) -> list[int]:
        """In letters. Numbers never wrap; headings and long names may."""
        widths, narrowest = [], []
        for title, numeric, *cells in zip(self.header, self.numeric, *self.rows, strict=True):
            heading = min(display_width(title), max(map(display_width, [*title.split(), "x" * 12])))
            least = width = max(
                heading + 1, *(display_width(line) for cell in cells for line in cell.split("\n"))
            )
            if not numeric:
                word = min(max(map(display_width, re.split(r"[^!-~]", " ".join(cells)))), _LONGEST_WORD)
                least, width = (min(width, max(word, most)) for most in (_SQUEEZED_TEXT, _LONGEST_TEXT))
            padding = _PADDING if numeric else 2 * _PADDING
            widths.append(width + padding)
            narrowest.append(least + padding)
        if not sum(narrowest) <= PAGE_LETTERS < sum(widths):
            return widths
        # Text wraps sooner, where that keeps a table in one part.
        kept = (PAGE_LETTERS - sum(narrowest)) / (sum(widths) - sum(narrowest))
        return [least + int(kept * (width - least)) for least, width in zip(narrowest, widths, strict=True)]

    @property
    def lines(self) -> int:
        """About how many lines of type the rows take."""
        return sum(1 + max(display_width(cell) // 50 + cell.count("\n") for cell in row) for row in self.rows)

    def longest(self, column: int) -> int:
        return max(display_width(row[column]) for row in self.rows)

    @property
    def wraps(self) -> bool:
        return any(
            self.longest(column) > width
            for column, width in enumerate(self.widths)
            if not self.numeric[column]
        )

    def columns(self, chosen: Sequence[int]) -> "TextTable":
        header, *rows = ([row[column] for column in chosen] for row in (self.header, *self.rows))
        return TextTable(header, rows, [self.numeric[column] for column in chosen])


def as_text_table(listing: Listing, say: Speaker, marked: int | None = None) -> TextTable:
    if listing.key == "differences":
        return _differences(listing, say)
    columns = list(zip(*listing.rows, strict=True))
    if listing.key in _BY_ROW:
        rows = [_texts(row, say) for row in listing.rows]
    elif listing.key in _ALL_DISTANCES:
        stubs = STUBS[listing.key]
        distances = iter(_texts([cell for row in listing.rows for cell in row[stubs:]], say))
        heads = zip(*(_texts(cells, say) for cells in columns[:stubs]), strict=True)
        rows = [[*head, *islice(distances, len(columns) - stubs)] for head in heads]
    else:
        texts = [
            _column(listing, title, cells, say) for title, cells in zip(listing.header, columns, strict=True)
        ]
        rows = [list(row) for row in zip(*texts, strict=True)]
    if listing.key in _WITH_DASHES:
        rows = [[cell or _NO_VALUE for cell in row] for row in rows]
    if listing.key in ("sensitivity", "checks"):
        rows = [[change[:1].upper() + change[1:], *rest] for change, *rest in rows]
    if marked is not None:
        rows[marked][0] += "*"
    numeric = [
        at > 0 and not any(isinstance(cell, str | Text) for cell in cells) for at, cells in enumerate(columns)
    ]
    if listing.key == "profile":  # its counts and means come as text
        numeric[STUBS["profile"] :] = [True] * (len(numeric) - STUBS["profile"])
    return TextTable(list(map(say, listing.header)), rows, numeric, marked)


def _differences(listing: Listing, say: Speaker) -> TextTable:
    """Each mean and its SD in one cell, as papers print them: on two lines if one is too wide."""
    rows = []
    for name, *moments, f, p, effect in listing.rows:
        texts = _texts(moments, say, _digits_to_show_spread(moments))
        pairs = [f"{mean} ± {sd}" if sd else mean for mean, sd in zip(texts[::2], texts[1::2], strict=True)]
        cells = [*_texts([name], say), *pairs, _f_ratio(f), _probability(p), _fixed(effect, 2)]
        rows.append([cell or _NO_VALUE for cell in cells])
    clusters = [headings.CLUSTER_NUMBER(number=number) for number in range(1, len(rows[0]) - 3)]
    header = [listing.header[0], *clusters, *listing.header[-3:]]
    table = TextTable(list(map(say, header)), rows, [at > 0 for at in range(len(header))])
    if sum(table.widths) <= PAGE_LETTERS:
        return table
    return replace(
        table, rows=[[name, *(cell.replace(" ±", "\n±") for cell in cells)] for name, *cells in rows]
    )


def _digits_to_show_spread(moments: Sequence[Any]) -> int:
    """Of means and SDs in turn: three, or as many as give the largest SD two figures."""
    largest, spread = (
        max((abs(cell) for cell in cells if cell), default=0) for cells in (moments, moments[1::2])
    )
    return int(np.clip(2 + np.floor(np.log10(largest)) - np.floor(np.log10(spread)), 3, 10)) if spread else 4


def parts(table: TextTable, stubs: int) -> list[TextTable]:
    """A table with a column for each cluster, in even parts that each repeat the first `stubs` columns."""
    widths = table.widths
    rest = range(stubs, len(widths))
    if sum(widths) <= PAGE_LETTERS:
        return [table]
    for pieces in range(2, len(rest) + 1):
        shares = np.array_split(rest, pieces)
        if (
            max(sum(widths[column] for column in share) for share in shares) + sum(widths[:stubs])
            <= PAGE_LETTERS
        ):
            return [table.columns([*range(stubs), *share]) for share in shares]
    return [table.columns([*range(stubs), column]) for column in rest]


def _column(listing: Listing, title: Text | str, cells: Sequence[Any], say: Speaker) -> list[str]:
    if listing.key == "anova" and title in ("F", "p"):
        return list(map(_f_ratio if title == "F" else _probability, cells))
    if listing.key == "profile" and title == "p":
        return list(map(_probability, cells))
    if listing.key == "anova":
        # Mean squares are in each variable's own units.
        return [_texts([cell], say)[0] for cell in cells]
    if listing.key == "k_scores" and title in ("Gap", "SE"):
        return [_fixed(cell, 3) for cell in cells]
    if isinstance(title, Text) and title.phrase in _ONE_DECIMAL:
        return [_fixed(cell, 1) for cell in cells]
    return [_fixed(cell, 2) for cell in cells] if title in ("ARI", headings.JACCARD()) else _texts(cells, say)


def _fixed(cell: object, decimals: int) -> str:
    return f"{round(cell, decimals) + 0.0:,.{decimals}f}".replace("-", "−") if isinstance(cell, float) else ""


def _f_ratio(cell: object) -> str:
    return (
        "> 10⁹"
        if isinstance(cell, float) and cell >= 1e9
        else _fixed(cell, 0 if isinstance(cell, float) and cell >= 1000 else 2)
    )


def _probability(cell: object) -> str:
    return "" if not isinstance(cell, float) else "< 0.001" if cell < 0.001 else f"{cell:.3f}"


def _texts(cells: Sequence[object], say: Speaker, digits: int | None = None) -> list[str]:
    decimals = [cell for cell in cells if isinstance(cell, float)]
    # A silhouette of 0.412 needs no fourth place.
    formatted = iter(
        format_numbers(decimals, digits or (3 if all(abs(cell) < 1 for cell in decimals) else 4))
    )
    return [
        next(formatted).replace("-", "−") if isinstance(cell, float)
        else say(cell) if isinstance(cell, str | Text)
        else "" if cell is None
        else f"{cell:,}".replace("-", "−")
        for cell in cells
    ]  # fmt: skip
