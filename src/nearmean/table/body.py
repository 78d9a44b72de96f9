"""Turn the table that was found in a grid into typed columns."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from nearmean.table import cells, column
from nearmean.table.cells import NUMBER, Cell, Decimal
from nearmean.table.column import Block, Heading, Mask, Origin
from nearmean.table.decimals import decimal_marks
from nearmean.table.grid import Grid
from nearmean.table.header import header_names, headings
from nearmean.table.layout import Layout, continued, find_layout, row_key
from nearmean.table.options import ReadOptions
from nearmean.wording import InputError, reading


@dataclass(frozen=True)
class Form:
    """What the first block of a file tells about reading the others."""

    headings: list[Heading]
    decimals: list[Decimal]
    numeric: Mask
    header: set[tuple[str, ...]]
    fields: int
    """How many cells a full line of text has."""
    separator: str


def first_block(
    grid: Grid, options: ReadOptions, origin: Origin, *, whole: bool = True
) -> tuple[Block, Form]:
    layout = find_layout(grid, options.header, whole=whole)
    if not layout.body:
        raise InputError(reading.NO_NUMBERS())
    _note_layout(grid, layout, origin)
    names = header_names(grid, layout.header)
    fields = grid.width
    if grid.separator:
        names, fields = _fit_to_lines(grid, layout, names, origin)
    lines = [grid.lines[row] for row in layout.body]
    columns = _columns(grid, layout.body, len(names))
    if whole and not options.columns and (period := _period(names, layout.numeric)):
        names, columns, lines = _stacked(names, columns, lines, period)
        origin.notes.append(reading.STACKED())
    heads = headings(names)
    if options.decimal:
        decimals = [options.decimal] * len(heads)
    else:
        decimals = decimal_marks(heads, columns, lines, grid.separator)
        if "comma" in decimals:
            origin.notes.append(reading.DECIMAL_COMMA())
    header = {row_key(grid, row) for row in layout.header}
    form = Form(heads, decimals, layout.numeric[: len(heads)], header, fields, grid.separator)
    return _typed(form, columns, lines), form


def later_block(rows: list[list[Cell]], lines: list[int], form: Form, origin: Origin, *, last: bool) -> Block:
    width = len(form.headings)
    grid = Grid([*rows, [""] * width], [*lines, 0], separator=form.separator)
    body, below = continued(grid, np.pad(form.numeric, (0, grid.width - width)), form.header, last=last)
    _check_lengths(grid, body, form.fields, width)
    _note_footnotes(grid, below, origin)
    return _typed(form, _columns(grid, body, width), [lines[row] for row in body])


def _columns(grid: Grid, body: list[int], width: int) -> list[list[Cell]]:
    return [[grid.rows[row][position] for row in body] for position in range(width)]


def _typed(form: Form, columns: list[list[Cell]], lines: list[int]) -> Block:
    parts = zip(form.headings, columns, form.decimals, strict=True)
    return Block([column.from_cells(*part) for part in parts], np.array(lines, np.intp))


def _fit_to_lines(grid: Grid, layout: Layout, names: list[str], origin: Origin) -> tuple[list[str], int]:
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
            origin.notes.append(reading.SHIFTED_HEADER())
        width = max(position + 1 for position, name in enumerate(names) if name or not position)
        fields = max(fields, width) if reach <= named else named
        width = max(width, min(fields, named))
    _check_lengths(grid, data, fields, width)
    if short := [grid.lines[row] for row in data if grid.lengths[row] < min(fields, width)]:
        origin.notes.append(reading.SHORT_LINES(lines=reading.some(short)))
    return names[:width], fields


def _check_lengths(grid: Grid, rows: list[int], fields: int, width: int) -> None:
    for row in rows:
        length = grid.lengths[row]
        long = length > width and any(cell != "" for cell in grid.rows[row][width:])
        # Between runs of spaces, nothing shows which cell is missing.
        unplaced = grid.separator == " " and 1 < length < fields and (grid.kinds[row] == NUMBER).any()
        if long or unplaced:
            raise InputError(reading.RAGGED(line=grid.lines[row], found=length, expected=width))


def _period(names: list[str], numeric: Mask) -> int:
    """The width of a narrow table that was printed in several panels side by side, or 0."""
    named = [position for position, name in enumerate(names) if name]
    if not named or named[0] or names[0] not in names[1:]:
        return 0
    period = names.index(names[0], 1)
    repeats = all(name == names[position % period] for position, name in enumerate(names))
    has_names = any(name and not numeric[position] for position, name in enumerate(names[:period]))
    return period if repeats and has_names and len(named) % len([p for p in named if p < period]) == 0 else 0


def _stacked(
    names: list[str], columns: list[list[Cell]], lines: list[int], period: int
) -> tuple[list[str], list[list[Cell]], list[int]]:
    panels = -(-len(names) // period)
    columns = columns + [[""] * len(lines)] * (panels * period - len(names))
    tall = [[cell for part in columns[position::period] for cell in part] for position in range(period)]
    rows = [row for row, found in enumerate(zip(*tall, strict=True)) if any(cell != "" for cell in found)]
    kept = [[part[row] for row in rows] for part in tall]
    return names[:period], kept, [lines[row % len(lines)] for row in rows]


def _note_layout(grid: Grid, layout: Layout, origin: Origin) -> None:
    notes = origin.notes
    if layout.above:
        origin.title = grid.text(layout.above[0])
        notes.append(reading.ABOVE(count=len(layout.above), first=cells.quoted(origin.title)))
    if not layout.header:
        notes.append(reading.NO_HEADER())
    elif len(layout.header) > 1:
        first, last = grid.lines[layout.header[0]], grid.lines[layout.header[-1]]
        notes.append(reading.DEEP_HEADER(first=first, last=last))
    elif layout.above or (grid.kinds[layout.header[0]] == NUMBER).any():
        notes.append(reading.HEADER(line=grid.lines[layout.header[0]]))
    _note_footnotes(grid, layout.below, origin)
    if layout.other_tables:
        notes.append(
            reading.OTHER_TABLES(lines=reading.some([grid.lines[row] for row in layout.other_tables]))
        )


def _note_footnotes(grid: Grid, below: list[int], origin: Origin) -> None:
    if below:
        first = cells.quoted(grid.text(below[0]))
        origin.notes.append(reading.BELOW(count=len(below), line=grid.lines[below[0]], first=first))
