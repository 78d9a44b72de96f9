"""Close the gaps in an .xlsx sheet before calamine sets aside room for every cell that it spans."""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree

from nearmean.table import limits

Places = tuple[Sequence[int], Sequence[int]]
"""Where the rows and the columns of a packed sheet were, from 0."""

_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_CELL = re.compile(rb"<(?:\w+:)?c[ >]")
_ADDRESS = re.compile(rb'(<(?:\w+:)?c (?:[^<>]* )?r=")([A-Z]{1,3})(\d{1,9})(?="([^<>/]*><[^/])?)')
_SMALL_SPAN = 2**14


def packed(archive: zipfile.ZipFile) -> tuple[IO[bytes] | None, dict[str, Places]]:
    """A copy of the workbook whose sparse sheets have no empty row or column, or None if it has none."""
    parts, places = {}, {}
    for entry in archive.infolist():
        is_sheet = re.fullmatch(r"xl/worksheets/[^/]+\.xml", entry.filename)
        if is_sheet and _may_be_sparse(archive, entry) and (sheet := _packed_sheet(archive.read(entry))):
            parts[entry.filename], places[PurePosixPath(entry.filename).name] = sheet
    if not parts:
        return None, {}
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as out:
        for name in archive.namelist():
            out.writestr(name, parts.get(name) or archive.read(name))
    copy.seek(0)
    return copy, {name: places[part] for name, part in _sheet_parts(archive).items() if part in places}


def _is_sparse(span: int, size: int) -> bool:
    """A cell takes about 32 bytes, in XML as in calamine."""
    return span > max(_SMALL_SPAN, size // 8)


def _may_be_sparse(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bool:
    with archive.open(entry) as sheet:
        declared = _DIMENSION.search(sheet.read(4096))
    return not declared or _is_sparse(_number(declared[1]) * int(declared[2]), entry.file_size)


def _packed_sheet(text: bytes) -> tuple[bytes, Places] | None:
    filled_rows, filled_columns, addresses = set(), set(), 0
    for cell in _ADDRESS.finditer(text):
        addresses += 1
        if cell[4]:  # more than a format
            filled_columns.add(cell[2])
            filled_rows.add(int(cell[3]))
    rows, columns = sorted(filled_rows), sorted(filled_columns, key=_number)
    if not rows or not _is_sparse(span := rows[-1] * _number(columns[-1]), len(text)):
        return None
    if addresses < len(_CELL.findall(text)):  # a cell with no address goes by the one before it
        limits.check_cells(span)
        return None
    limits.check_cells(len(rows) * len(columns))
    new_row = {row: number for number, row in enumerate(rows, 1)}
    new_column = {letters: _letters(number) for number, letters in enumerate(columns, 1)}
    text = _ADDRESS.sub(
        lambda cell: b"%b%b%d" % (cell[1], new_column.get(cell[2], b"A"), new_row.get(int(cell[3]), 1)), text
    )
    return text, ([row - 1 for row in rows], [_number(letters) - 1 for letters in columns])


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The file that holds each sheet."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): PurePosixPath(link.attrib["Target"]).name for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: parts.get(link, "")
        for sheet in sheets
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _letters(number: int) -> bytes:
    return _letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""
