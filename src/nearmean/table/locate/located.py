"""Cut the table out of a grid, as named columns of raw cells."""

from collections import Counter
from dataclasses import dataclass

from nearmean.table.cells.numbers import NUMBER, Cell
from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.header import header_names
from nearmean.table.locate.layout import Layout, find_layout
from nearmean.wording import InputError, Text, reading
from nearmean.wording.table import unreadable


@dataclass(frozen=True)
class LocatedTable:
    """A table's cells, column by column."""

    grid: CellGrid
    layout: Layout
    names: list[str]
    columns: list[list[Cell]]
    lines: list[int]
    fields: int
    notes: list[Text]


def find_table(grid: CellGrid, header: str | None, *, whole: bool = True) -> LocatedTable:
    layout = find_layout(grid, header, whole=whole)
    if not layout.body:
        raise InputError(reading.NO_NUMBERS())
    names, fields = header_names(grid, layout.header), grid.width
    notes: list[Text] = []
    if grid.separator:
        names, fields = _fit_to_lines(grid, layout, names, notes)
    lines = [grid.lines[row] for row in layout.body]
    return LocatedTable(
        grid, layout, names, body_columns(grid, layout.body, len(names)), lines, fields, notes
    )


def body_columns(grid: CellGrid, body: list[int], width: int) -> list[list[Cell]]:
    return [[grid.rows[row][position] for row in body] for position in range(width)]


def _fit_to_lines(
    grid: CellGrid, layout: Layout, names: list[str], notes: list[Text]
) -> tuple[list[str], int]:
    """Hold a text file's lines to one length: a separator too many shifts every later cell."""
    data = [row for row in layout.body if (grid.kinds[row] == NUMBER).any()] or layout.body
    lengths = Counter(grid.lengths[row] for row in data)
    fields = max(lengths, key=lambda length: (lengths[length], -length))
    width = fields
    if layout.header:
        named = max(grid.lengths[row] for row in layout.header)
        reach = max(grid.filled(row)[-1] + 1 for row in data)
        firsts = {grid.rows[row][0] for row in data}
        if reach == named + 1 and len(lengths) == 1 and len(firsts) == len(data) and names[0]:
            names, named = ["", *names], reach  # as R writes row names
            notes.append(reading.SHIFTED_HEADER())
        width = max(position + 1 for position, name in enumerate(names) if name or not position)
        fields = max(fields, width) if reach <= named else named
        width = max(width, min(fields, named))
    check_lengths(grid, data, fields, width)
    if short := [grid.lines[row] for row in data if grid.lengths[row] < min(fields, width)]:
        notes.append(reading.SHORT_LINES(lines=reading.some(short)))
    return names[:width], fields


def check_lengths(grid: CellGrid, rows: list[int], fields: int, width: int) -> None:
    for row in rows:
        length = grid.lengths[row]
        long = length > width and any(cell != "" for cell in grid.rows[row][width:])
        # Between runs of spaces, nothing shows which cell is missing.
        unplaced = grid.separator == " " and 1 < length < fields and (grid.kinds[row] == NUMBER).any()
        if long or unplaced:
            raise InputError(unreadable.RAGGED(line=grid.lines[row], found=length, expected=width))
