"""Read the sheet of an Excel or OpenDocument workbook that holds the table."""

import inspect
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import IO

import python_calamine as calamine

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Blocks, Origin
from nearmean.table.formats.excel.sparse_sheets import Places, packed
from nearmean.table.locate.body import first_block
from nearmean.table.locate.grid import CellGrid
from nearmean.table.options import ReadOptions
from nearmean.table.pick import pick_sheet
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

# The stream that holds a locked .xlsx, and the FilePass record at the start of a locked .xls.
_LOCKED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08\x10\x00.{16}(\x86\0{3})?\x2f\0", re.DOTALL
)
_LONGEST_GAP, _SHRUNK_GAP = 25, 8
"""A longer run of empty rows or columns is read as a short one."""


def read_workbook(file: IO[bytes], options: ReadOptions, origin: Origin) -> Blocks:
    readable, places, has_merges = _prepared(file)
    try:
        with calamine.CalamineWorkbook.from_filelike(readable) as book:
            filled, sizes = [], {}
            best: tuple[tuple[bool, int], str, CellGrid] | None = None
            for name, visible in _candidates(book, options.sheet):
                grid = _grid(book, name, places.get(name), has_merges)
                numbers = int((grid.kinds == cells.NUMBER).sum())
                filled += [name] * bool(grid.rows)
                sizes[name] = numbers * visible
                rank = (visible and numbers > 0, numbers)
                if best is None or rank > best[0]:
                    best = rank, name, grid
    except calamine.CalamineError as error:
        if _is_locked(file):
            raise InputError(unreadable.PASSWORD()) from error
        raise
    if best is None:
        raise InputError(reading.NO_NUMBERS())
    _, origin.sheet, grid = best
    ranked = sorted(sizes, key=sizes.__getitem__, reverse=True)
    origin.next_sheets = [name for name in ranked if sizes[name] and name != origin.sheet]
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


def _prepared(file: IO[bytes]) -> tuple[IO[bytes], dict[str, Places], bool]:
    """The file for calamine, its packed sheets, and whether merged cells can be read."""
    zipped = file.read(2) == b"PK"
    names, copy, places = [], None, dict[str, Places]()
    if zipped:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            if "content.xml" not in names and not any(name.lower().startswith("xl") for name in names):
                raise InputError(unreadable.NOT_A_TABLE())
            limits.check_bytes(sum(entry.file_size for entry in archive.infolist()), limits.WORKBOOK_BYTES)
            copy, places = packed(archive)
    file.seek(0)
    return copy or file, places, "content.xml" not in names


def _candidates(book: calamine.CalamineWorkbook, wanted: str | None) -> Iterator[tuple[str, bool]]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    if wanted is None:
        yield from ((sheet.name, sheet.visible == calamine.SheetVisibleEnum.Visible) for sheet in sheets)
        return
    yield pick_sheet([sheet.name for sheet in sheets], wanted), True


def _grid(book: calamine.CalamineWorkbook, name: str, places: Places | None, has_merges: bool) -> CellGrid:
    # The last calamine for Python 3.10 has no such option, and always loads the merges.
    optional = "load_merged_cells" in inspect.signature(book.get_sheet_by_name).parameters
    sheet = book.get_sheet_by_name(name, **({"load_merged_cells": has_merges} if optional else {}))
    if not sheet.start or not sheet.end:
        return CellGrid([])
    limits.check_cells(sheet.height * sheet.width)
    lines, positions = places or (range(sheet.end[0] + 1), range(sheet.end[1] + 1))
    # Calamine gives the empty rows above the first cell, but not the empty columns before it.
    filled = {
        line: row for line, row in zip(lines, sheet.iter_rows(), strict=True) if row.count("") < len(row)
    }
    stored = dict(zip(positions[sheet.start[1] :], zip(*filled.values(), strict=True), strict=False))
    used = {position: column for position, column in stored.items() if column.count("") < len(column)}
    lines, positions = _with_gaps(filled), _with_gaps(used)
    limits.check_cells(len(lines) * len(positions))
    columns = (map(_stripped, used.get(position, [""] * len(filled))) for position in positions)
    rows = dict(zip(filled, zip(*columns, strict=True), strict=True))
    merges = [
        (
            (bisect_left(lines, top), bisect_left(positions, left)),
            (bisect_right(lines, bottom) - 1, bisect_right(positions, right) - 1),
        )
        for (top, left), (bottom, right) in ((sheet.merged_cell_ranges or ()) if has_merges else ())
    ]
    return CellGrid([list(rows.get(line, ())) for line in lines], [line + 1 for line in lines], merges)


def _stripped(cell: cells.Cell) -> cells.Cell:
    return cell.strip(cells.PADDING) if isinstance(cell, str) else cell


def _with_gaps(filled: Iterable[int]) -> list[int]:
    kept: list[int] = []
    for before, place in pairwise([-1, *filled]):
        kept += range(before + 1 if place - before - 1 <= _LONGEST_GAP else place - _SHRUNK_GAP, place + 1)
    return kept
