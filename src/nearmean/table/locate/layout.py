"""Find the table among raw cells: under titles, above footnotes, with a header of any depth."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Mask
from nearmean.table.cells.numbers import BLANK, NUMBER
from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.header_rows import DEEPEST_HEADER, find_header, given_header
from nearmean.table.locate.scan import BARE, DATA, EMPTY, LABELS, LONGEST_PREAMBLE, NOTE, RowScan
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

_LONGEST_NAME = 15
_FEWEST_WORDED_ROWS = 4


@dataclass(frozen=True)
class Layout:
    """Indices of a grid's rows."""

    above: list[int]
    header: list[int]
    body: list[int]
    below: list[int]
    other_tables: list[int]
    numeric: Mask
    """The columns that hold numbers."""


def find_layout(grid: CellGrid, header: str | None, *, whole: bool = True) -> Layout:
    """`header` is the option's value. `whole` is False when more of the file follows the grid."""

    def count_numbers(table: range) -> int:
        return int((grid.kinds[table.start : table.stop] == NUMBER).sum())

    given = given_header(grid, header)
    start = given[-1] + 1 if given else 0
    if not (grid.kinds[start:] == NUMBER).any():
        return _table_of_words(grid, given)
    scan = RowScan(grid, range(start, len(grid.rows)), guess=header is None)
    tables = _tables(scan)
    chosen = tables[0] if given else max(tables, key=count_numbers) if whole else tables[-1]
    others = [_first_row(scan, table) for table in tables if table != chosen and _is_table(scan, table)]
    if len(tables) > 1:
        scan = RowScan(grid, chosen, guess=header is None)
    if given is None:
        given, start = find_header(scan)
    elif not given:
        start = scan.first(DATA, chosen)
    stop = _end(scan, start) if whole else chosen.stop
    top = given[0] if given else start
    return Layout(
        above=[row for row in range(top) if grid.filled(row)],
        header=given,
        body=_body(scan, range(start, stop), {row_key(grid, row) for row in given}),
        below=[row for row in range(stop, len(grid.rows)) if grid.filled(row)],
        other_tables=others,
        numeric=scan.numeric,
    )


def continued(
    grid: CellGrid, numeric: Mask, header: set[tuple[str, ...]], *, last: bool
) -> tuple[list[int], list[int]]:
    """The body and the footnotes in a later block of a long file."""
    scan = RowScan(grid, range(len(grid.rows)), guess=False, numeric=numeric)
    stop = _end(scan, 0) if last and numeric.any() else len(grid.rows)
    body = _body(scan, range(stop), header)
    for row in body[:-1]:
        after_gap = row > 0 and scan.kinds[row - 1] != DATA
        if after_gap and scan.kinds[row] == LABELS and not scan.numbers[row] and scan.labels(row) >= 2:
            raise InputError(unreadable.SECOND_TABLE(line=grid.lines[row]))
    return body, [row for row in range(stop, len(grid.rows)) if grid.filled(row)]


def row_key(grid: CellGrid, row: int) -> tuple[str, ...]:
    return tuple(cells.folded(cells.shown(cell)) for cell in grid.rows[row] if cell != "")


def _table_of_words(grid: CellGrid, header: list[int] | None) -> Layout:
    """Categories and places need no number. The header is then the first row that is half full."""
    widths = np.count_nonzero(grid.kinds != BLANK, axis=1)
    full = np.flatnonzero(widths >= max(2, widths.max(initial=0) / 2))
    even = max(Counter(grid.lengths[row] for row in full).values(), default=0)  # as lines of prose are not
    if even < max(_FEWEST_WORDED_ROWS, 0.9 * len(full), np.count_nonzero(widths) / 2):
        raise InputError(reading.NO_NUMBERS())
    header = [int(full[0])] if header is None else header
    start, stop = header[-1] + 1 if header else int(full[0]), int(full[-1]) + 1
    numeric = np.zeros(grid.width, bool)
    scan = RowScan(grid, range(start, len(grid.rows)), guess=False, numeric=numeric)
    while stop < len(grid.rows) and _is_row_without_numbers(scan, stop):
        stop += 1
    return Layout(
        above=[row for row in range(header[0] if header else start) if widths[row]],
        header=header,
        body=_body(scan, range(start, stop), {row_key(grid, row) for row in header}),
        below=[row for row in range(stop, len(grid.rows)) if widths[row]],
        other_tables=[],
        numeric=numeric,
    )


def _tables(scan: RowScan) -> list[range]:
    """Cut the rows wherever a new header follows data."""
    starts = [scan.rows.start]
    for row in scan.of(LABELS, scan.rows):
        gap = row > 0 and scan.kinds[row - 1] != DATA
        if scan.filled[row] < 2 or not (gap or row - starts[-1] < LONGEST_PREAMBLE):
            continue
        data = scan.of(DATA, range(starts[-1], row))
        if not data:
            continue
        headers = scan.of(LABELS, range(starts[-1], data[0]))[-DEEPEST_HEADER:]
        if any(row_key(scan.grid, row) == row_key(scan.grid, other) for other in headers):
            continue
        narrow = scan.filled[headers + data].max() < scan.filled[row] or (not headers and len(data) < 5)
        if scan.labels(row) >= 2:
            opens = gap or narrow
        else:
            opens = gap and len(data) < 5 and scan.filled[data].max() <= 2 and not scan.numbers[row]
        if opens:
            starts.append(data[-1] + 1)
    tables = [range(*ends) for ends in pairwise([*starts, scan.rows.stop])]
    return [table for table in tables if scan.of(DATA, table)] or [scan.rows]


def _is_table(scan: RowScan, rows: range) -> bool:
    data = scan.of(DATA, rows)
    return len(data) >= 2 and scan.numbers[data].max() >= 2


def _first_row(scan: RowScan, table: range) -> int:
    data = scan.first(DATA, table)
    return (scan.of(LABELS, range(table.start, data)) or [data])[-1]


def _end(scan: RowScan, start: int) -> int:
    """Where the body stops and the footnotes start."""
    data = scan.of(DATA, range(start, scan.rows.stop))
    stop = data[-1] + 1 if data else start
    gaps = scan.of(EMPTY, range(start, stop))
    if gaps and len(scan.used) > 3 and gaps[-1] - start > stop - gaps[-1] <= 6:
        narrow = scan.filled[gaps[-1] : stop].max() <= 2 < np.median(scan.filled[data])
        if narrow:  # "Rows exported, 200"
            return gaps[-1]
    while stop < scan.rows.stop and _is_row_without_numbers(scan, stop):
        stop += 1
    return stop


def _is_row_without_numbers(scan: RowScan, row: int) -> bool:
    if scan.kinds[row] == LABELS:
        return bool(scan.filled[row] >= len(scan.used))
    short = len(scan.grid.text(row)) <= _LONGEST_NAME and not re.search("[:：]", scan.grid.text(row))
    return bool(scan.kinds[row] == BARE and (scan.filled[row] > 1 or short))


def _body(scan: RowScan, rows: range, header: set[tuple[str, ...]]) -> list[int]:
    """The rows, less empty lines, notes, and the header where a new page repeats it."""
    sizes = {len(key) for key in header}
    firsts = {key[0] for key in header}

    def repeats_header(row: int) -> bool:
        if scan.filled[row] not in sizes or (scan.kinds[row] == DATA and scan.numeric[scan.used[0]]):
            return False
        first = next(cell for cell in scan.grid.rows[row] if cell != "")
        return cells.folded(cells.shown(first)) in firsts and row_key(scan.grid, row) in header

    return [row for row in rows if scan.kinds[row] not in (EMPTY, NOTE) and not repeats_header(row)]
