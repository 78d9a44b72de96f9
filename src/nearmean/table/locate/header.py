"""Column names from the rows of a header."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Heading
from nearmean.table.locate.grid import CellGrid

_SPACED_CHINESE = re.compile("(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff(（])")
_LONGEST_JOINED = 80


def header_names(grid: CellGrid, rows: Sequence[int]) -> list[str]:
    """Join each column's header cells from the top down. A group's name goes to all its columns."""
    levels = [[_tidied(cell) for cell in grid.rows[row]] for row in rows]
    if any(row in grid.spans for row in rows):
        for row, level in zip(rows, levels, strict=True):
            for left, right in grid.spans.get(row, []):
                level[left : right + 1] = [level[left]] * (right + 1 - left)
    else:
        _spread_groups(levels)
    if not levels:
        return [""] * grid.width
    names = [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]
    # A survey's export puts the whole question under each short name.
    if max(map(len, names)) > _LONGEST_JOINED and len(set(levels[0]) - {""}) == len(names):
        return levels[0]
    return names


def _spread_groups(levels: list[list[str]]) -> None:
    """Where the file records no merges, a group reaches right until the next one starts."""
    starts: set[int] = set()
    for depth, level in enumerate(levels[:-1]):
        starts |= {column for column, cell in enumerate(level) if cell}
        for column in range(1, len(level)):
            below = [lower[column - 1 : column + 1] for lower in levels[depth + 1 :]]
            if column not in starts and all(map(any, zip(*below, strict=True))):
                level[column] = level[column - 1]


def _tidied(cell: cells.Cell) -> str:
    text = " ".join(cells.shown(cell).removeprefix("# ").split()).removesuffix(" 00:00:00")
    text = year[1] if (year := cells.NOTED_YEAR.fullmatch(text)) else text
    return "" if not text.strip("-—:") else _SPACED_CHINESE.sub("", text)


def headings(names: Sequence[str], kinds: Container[int] = (), index: Container[int] = ()) -> list[Heading]:
    """Give every column a name of its own: V3 where there is none, "x (2)" for a second x."""
    limits.check_columns(len(names))
    taken, seen, repeats = set(names), set(), Counter[str]()
    made = []
    for position, given in enumerate(names):
        name = base = given or f"V{position + 1}"
        if not given or given in seen:
            while name in taken:
                repeats[base] = max(repeats[base], 1) + 1
                name = f"{base} ({repeats[base]})"
            taken.add(name)
        seen.add(given)
        corner = not given and position == 0 and len(names) > 1 and all(names[1:2])
        made.append(Heading(name, position, bool(given), position in kinds, position in index, corner))
    return made
