"""Unpack a gzip, bzip2 or xz file, or the one table of a zip, into a nameless scratch file."""

import bz2
import gzip
import io
import lzma
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO, Any

from nearmean.table import limits
from nearmean.table.cells.column import Origin
from nearmean.table.options import ReadOptions
from nearmean.table.select.pick import pick_sheet
from nearmean.table.stream.scratch import scratch_errors
from nearmean.wording import InputError, reading

_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_TABLE = re.compile(
    r"\.(?:csv|tsv|tab|txt|data?|xls[xmb]?|ods|sav|dta|parquet|npy|jsonl?|ndjson|arff|mat|rda|rds|rdata)$",
    re.I,
)
_WITH_PARTS = re.compile(r"\.(?:xls[xmb]?|ods|json|mat)$", re.I)
_ABOUT = re.compile(r"read ?me|meta ?data|licen[cs]e|code ?book|datapackage|description|names|说明", re.I)
_BYTES_AT_ONCE = 2**20


@contextmanager
def unpacked(
    file: IO[bytes], packing: str, options: ReadOptions, origin: Origin
) -> Iterator[tuple[IO[bytes], ReadOptions]]:
    """The content, and the options that are left for it: --sheet may be spent on choosing a zip's file."""
    packed_size = file.seek(0, io.SEEK_END)
    if packing == "gzip":  # it ends in its unpacked size, modulo 4 GB
        file.seek(max(0, packed_size - 4))
        claimed = int.from_bytes(file.read(4), "little")
        if claimed <= limits.DEFLATE_RATIO * packed_size:  # else the end is cut off
            limits.check_unpacked(claimed, packed_size)
    file.seek(0)
    if packing == "zip":
        archive = zipfile.ZipFile(file)
        member, options = _member(archive, options, origin)
        limits.check_unpacked(member.file_size, packed_size)
        content = archive.open(member)
    else:
        content = _OPENERS[packing](file)
    with content, tempfile.TemporaryFile() as copy:
        while part := content.read(_BYTES_AT_ONCE):
            limits.check_unpacked(copy.tell() + len(part), packed_size)
            with scratch_errors():
                copy.write(part)
                copy.flush()
        copy.seek(0)
        yield copy, options


def _member(
    archive: zipfile.ZipFile, options: ReadOptions, origin: Origin
) -> tuple[zipfile.ZipInfo, ReadOptions]:
    files = [info.filename for info in archive.infolist() if not info.is_dir() and not _is_hidden(info)]
    if not files:
        raise InputError(reading.EMPTY_FILE())
    tables = [name for name in files if _TABLE.search(name)] or files
    name, *rivals = [one for one in tables if not _ABOUT.search(PurePosixPath(one).stem)] or tables
    # Beside only its read-me, a workbook keeps --sheet for its own sheets.
    keeps_sheet = not rivals and _WITH_PARTS.search(name) and options.sheet not in tables
    if options.sheet is not None and len(tables) > 1 and not keeps_sheet:
        name, options = pick_sheet(tables, options.sheet), replace(options, sheet=None)
    elif rivals:
        raise InputError(reading.SEVERAL_FILES(files=reading.some(tables, 30)))
    if len(tables) > 1:
        others = [one for one in tables if one != name]
        origin.notes.append(reading.MEMBER(file=name, others=reading.some(others)))
    member = archive.getinfo(name)
    if member.flag_bits & 1:
        raise InputError(reading.PASSWORD())
    return member, options


def _is_hidden(info: zipfile.ZipInfo) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(info.filename).parts)
