"""Which rows above the data are its header, and which are titles."""

import re

import numpy as np

from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.header import header_names
from nearmean.table.locate.scan import BARE, DATA, EMPTY, LABELS, NOTE, RowScan, are_years
from nearmean.table.select import hints
from nearmean.wording import InputError, reading

DEEPEST_HEADER = 8


def given_header(grid: CellGrid, header: str | None) -> list[int] | None:
    if header is None:
        return None
    if header.strip().lower() in ("none", "0"):
        return []
    span = re.fullmatch(r"\s*(\d{1,9})(?:(?:\.\.|-|,)(\d{1,9}))?\s*", header)
    first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
    rows = [row for row, line in enumerate(grid.lines) if first <= line <= last and grid.filled(row)]
    if not rows:
        raise InputError(reading.BAD_HEADER(header=header))
    return rows


def find_header(scan: RowScan) -> tuple[list[int], int]:
    """The header's rows, and where the body starts."""
    data = scan.first(DATA, scan.rows)
    labels = [row for row in scan.of(LABELS, range(scan.rows.start, data)) if not _is_title(scan, row)]
    if not labels:
        start = _headless_start(scan, data)
        # Words over words, and a blank over the row numbers.
        only_numbered = start == data - 1 and list(np.flatnonzero(scan.numeric)) == [0]
        return ([start], data) if only_numbered and scan.grid.rows[start][0] == "" else ([], start)
    # Under a full header, a row that has a number is data with stray words.
    while len(labels) > 1 and _is_wordy_data(scan, labels[-1]) and scan.is_complete(labels[-2:-1]):
        labels.pop()
    chosen = labels[-1:]
    for row in range(chosen[0] - 1, max(scan.rows.start, chosen[0] - DEEPEST_HEADER) - 1, -1):
        if scan.kinds[row] == NOTE:
            break
        if scan.kinds[row] == EMPTY:
            if all(scan.numeric_names(chosen)[1:]):
                break
            continue
        if _is_title(scan, row):
            # A yearbook sets the first column's name on a line between those of the others.
            if row - 1 not in labels or scan.is_complete(chosen):
                break
        elif scan.is_complete(chosen) and not _is_upper_header(scan, row, chosen):
            break
        chosen.insert(0, row)
    numbering = [row for row in chosen[1:] if _is_numbering(scan, row)]
    return [row for row in chosen if row not in numbering], labels[-1] + 1


def _headless_start(scan: RowScan, data: int) -> int:
    """Rows of blanks and marks just above the first number are data too."""
    while data > scan.rows.start and scan.kinds[data - 1] == BARE and scan.filled[data - 1] > 1:
        data -= 1
    return data


def _is_wordy_data(scan: RowScan, row: int) -> bool:
    return bool(scan.words[row]) and not (are_years(scan.present(row)).all() or _is_numbering(scan, row))


def _is_numbering(scan: RowScan, row: int) -> bool:
    values = scan.present(row)
    return bool(len(values) >= 3 and abs(values[0]) <= 1 and set(np.diff(values)) in ({1}, {-1}))


def _is_title(scan: RowScan, row: int) -> bool:
    return len(scan.used) > 1 and scan.filled[row] == 1 and scan.grid.filled(row)[0] <= scan.used[0]


def _is_upper_header(scan: RowScan, row: int, lower: list[int]) -> bool:
    """Whether a row belongs to a header whose lower rows would do without it."""
    filled, names = scan.grid.filled(row), header_names(scan.grid, lower)
    if len(scan.used) == 1 or hints.CAPTION.match(str(scan.grid.rows[row][filled[0]])):
        return False
    if len(filled) <= 2 and hints.UNITS_LINE.search(str(scan.grid.rows[row][filled[-1]])):
        return False
    if any(not names[column] for column in filled if column in scan.used):
        return True
    if any(left > scan.used[0] for left, _ in scan.grid.spans.get(row, [])):
        left, right = scan.grid.spans[row][0]
        return len(filled) > 1 or scan.numeric[left : right + 1].sum() < scan.numeric.sum()
    wide = filled[-1] >= scan.used[len(scan.used) // 2]
    return bool(wide and scan.words[row] + scan.numbers[row] >= min(2, scan.numeric.sum()))
