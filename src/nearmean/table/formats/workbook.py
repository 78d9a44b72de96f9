"""Read the sheet of an Excel or OpenDocument workbook that holds the table."""

import inspect
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import python_calamine as calamine

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Blocks, Origin
from nearmean.table.formats.grid import Grid
from nearmean.table.locate.body import first_block
from nearmean.table.options import ReadOptions
from nearmean.wording import InputError, reading

# The stream that holds a locked .xlsx, and the FilePass record at the start of a locked .xls.
_LOCKED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08\x10\x00.{16}(\x86\0{3})?\x2f\0", re.DOTALL
)
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*><[^/]')
_CHUNK = 2**20


def read_workbook(file: IO[bytes], options: ReadOptions, origin: Origin) -> Blocks:
    has_merges = _inspect(file)
    try:
        with calamine.CalamineWorkbook.from_filelike(file) as book:
            filled = []
            best: tuple[tuple[bool, int], str, Grid] | None = None
            for name, visible in _candidates(book, options.sheet):
                grid = _grid(book, name, has_merges)
                numbers = int((grid.kinds == cells.NUMBER).sum())
                filled += [name] * bool(grid.rows)
                rank = (visible and numbers > 0, numbers)
                if best is None or rank > best[0]:
                    best = rank, name, grid
    except calamine.CalamineError as error:
        if _is_locked(file):
            raise InputError(reading.PASSWORD()) from error
        raise
    if best is None:
        raise InputError(reading.NO_NUMBERS())
    _, origin.sheet, grid = best
    if others := [name for name in filled if name != origin.sheet]:
        origin.notes.append(reading.SHEET(sheet=origin.sheet, others=reading.some(others)))
    yield first_block(grid, options, origin)[0]


def _is_locked(file: IO[bytes]) -> bool:
    """Given an open file, calamine only says that it knows no such format."""
    file.seek(0)
    head = file.read(2**26)
    if not head.startswith(b"PK"):
        return _LOCKED.search(head) is not None
    with zipfile.ZipFile(file) as archive:
        manifest = "META-INF/manifest.xml"
        return manifest in archive.namelist() and b"encryption-data" in archive.read(manifest)


def _inspect(file: IO[bytes]) -> bool:
    """Refuse what is no workbook or unpacks too large. Returns whether merged cells can be read."""
    zipped = file.read(2) == b"PK"
    file.seek(0)
    if not zipped:
        return True
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        if "content.xml" not in names and not any(name.lower().startswith("xl") for name in names):
            raise InputError(reading.NOT_A_TABLE() if "[Content_Types].xml" in names else reading.PACKED())
        limits.check_bytes(sum(entry.file_size for entry in archive.infolist()), limits.WORKBOOK_BYTES)
        for name in names:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    _check_span(sheet)
    file.seek(0)
    return "content.xml" not in names


def _check_span(sheet: IO[bytes]) -> None:
    """Calamine sets aside room for the whole span, and an old one aborts the process if there is none."""
    text = sheet.read(_CHUNK)
    declared = _DIMENSION.search(text)
    if not declared or _column_number(declared[1]) * int(declared[2]) <= limits.WORKBOOK_CELLS:
        return
    # The declared span takes in cells that are only formatted.
    columns = rows = 0
    while True:
        for letters, row in _FILLED_CELL.findall(text):
            columns, rows = max(columns, _column_number(letters)), max(rows, int(row))
        limits.check_cells(columns * rows)
        if not (following := sheet.read(_CHUNK)):
            return
        text = text[-200:] + following


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _candidates(book: calamine.CalamineWorkbook, wanted: str | None) -> Iterator[tuple[str, bool]]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    if wanted is None:
        yield from ((sheet.name, sheet.visible == calamine.SheetVisibleEnum.Visible) for sheet in sheets)
        return
    names = [sheet.name for sheet in sheets]
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {cells.folded(name): name for name in names}
    name = wanted if wanted in names else known.get(cells.folded(wanted))
    if name is None:
        raise InputError(reading.NO_SUCH_SHEET(sheet=wanted, sheets=reading.some(names, 30)))
    yield name, True


def _grid(book: calamine.CalamineWorkbook, name: str, has_merges: bool) -> Grid:
    # The last calamine for Python 3.10 has no such option, and always loads the merges.
    optional = "load_merged_cells" in inspect.signature(book.get_sheet_by_name).parameters
    sheet = book.get_sheet_by_name(name, **({"load_merged_cells": has_merges} if optional else {}))
    bottom, right = sheet.end or (0, 0)
    limits.check_cells((bottom + 1) * (right + 1))
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for row in rows:
        row[:] = [cell.strip(cells.PADDING) if isinstance(cell, str) else cell for cell in row]
    return Grid(rows, merges=sheet.merged_cell_ranges if has_merges else ())
