"""Turn the table that was found in a grid into typed columns."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from nearmean.table.cells import column
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import CellBlock, Heading, Mask, Origin
from nearmean.table.cells.decimals import decimal_marks
from nearmean.table.cells.numbers import NUMBER, Cell, Decimal
from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.header import headings
from nearmean.table.locate.layout import Layout, continued, row_key
from nearmean.table.locate.located import body_columns, check_lengths, find_table
from nearmean.table.locate.panels import stacked, with_sequels
from nearmean.table.options import ReadOptions
from nearmean.wording import reading


@dataclass(frozen=True)
class TextSchema:
    """What the first block of a file tells about reading the others."""

    headings: list[Heading]
    decimals: list[Decimal]
    numeric: Mask
    header: set[tuple[str, ...]]
    fields: int
    """How many cells a full line of text has."""
    separator: str


def first_block(
    grid: CellGrid,
    options: ReadOptions,
    origin: Origin,
    *,
    whole: bool = True,
    categorical: Container[int] = (),
) -> tuple[CellBlock, TextSchema]:
    found = with_sequels(grid) if whole and options.header is None else None
    found = found or find_table(grid, options.header, whole=whole)
    if whole and not options.columns:
        found = stacked(found)
    _note_layout(found.grid, found.layout, origin)
    origin.notes += found.notes
    columns, lines, numeric = found.columns, found.lines, found.layout.numeric
    heads = headings(found.names, categorical)
    if options.decimal:
        decimals = [options.decimal] * len(heads)
    else:
        decimals = decimal_marks(heads, columns, lines, grid.separator)
        if "comma" in decimals:
            origin.notes.append(reading.DECIMAL_COMMA())
    header = {row_key(found.grid, row) for row in found.layout.header}
    schema = TextSchema(heads, decimals, numeric[: len(heads)], header, found.fields, grid.separator)
    return _typed(schema, columns, lines), schema


def later_block(
    rows: list[list[Cell]], lines: list[int], schema: TextSchema, origin: Origin, *, last: bool
) -> CellBlock:
    width = len(schema.headings)
    grid = CellGrid([*rows, [""] * width], [*lines, 0], separator=schema.separator)
    body, below = continued(grid, np.pad(schema.numeric, (0, grid.width - width)), schema.header, last=last)
    check_lengths(grid, body, schema.fields, width)
    _note_footnotes(grid, below, origin)
    return _typed(schema, body_columns(grid, body, width), [lines[row] for row in body])


def _typed(schema: TextSchema, columns: list[list[Cell]], lines: list[int]) -> CellBlock:
    parts = zip(schema.headings, columns, schema.decimals, strict=True)
    return CellBlock([column.from_cells(*part) for part in parts], np.array(lines, np.intp))


def _note_layout(grid: CellGrid, layout: Layout, origin: Origin) -> None:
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


def _note_footnotes(grid: CellGrid, below: list[int], origin: Origin) -> None:
    if below:
        first = cells.quoted(grid.text(below[0]))
        origin.notes.append(reading.BELOW(count=len(below), line=grid.lines[below[0]], first=first))
