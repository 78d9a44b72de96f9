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

import chardet

from nearmean.table import limits
from nearmean.table.cells.column import Origin
from nearmean.table.options import ReadOptions
from nearmean.table.pick import pick_sheet
from nearmean.table.stream.scratch import scratch_errors
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_TABLE = re.compile(
    r"\.(?:csv|tsv|tab|txt|data?|xls[xmb]?|ods|sav|dta|parquet|npy|jsonl?|ndjson|arff|mat|rda|rds|rdata)$",
    re.I,
)
_WITH_PARTS = re.compile(r"\.(?:xls[xmb]?|ods|json|mat)$", re.I)
_ABOUT = re.compile(r"read ?me|meta ?data|licen[cs]e|code ?book|datapackage|description|names|说明", re.I)
_BYTES_AT_ONCE = 2**20
_UTF8_NAME = 0x800
_CODE_PAGES = ("ascii", "utf-8", "gb18030", "big5", "cp932", "cp949", "cp437", "cp866")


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
    members = dict(zip(_names(archive.infolist()), archive.infolist(), strict=True))
    files = [name for name in members if not name.endswith("/") and not _is_hidden(name)]
    if not files:
        raise InputError(unreadable.EMPTY_FILE())
    tables = [name for name in files if _TABLE.search(name)] or files
    name, *rivals = [one for one in tables if not _ABOUT.search(PurePosixPath(one).stem)] or tables
    # Beside only its read-me, a workbook keeps --sheet for its own sheets.
    keeps_sheet = not rivals and _WITH_PARTS.search(name) and options.sheet not in tables
    if options.sheet is not None and len(tables) > 1 and not keeps_sheet:
        name, options = pick_sheet(tables, options.sheet), replace(options, sheet=None)
    elif rivals:
        raise InputError(unreadable.SEVERAL_FILES(files=reading.some(tables, 30)))
    if len(tables) > 1:
        others = [one for one in tables if one != name]
        origin.notes.append(reading.MEMBER(file=name, others=reading.some(others)))
    member = members[name]
    if member.flag_bits & 1:
        raise InputError(unreadable.PASSWORD())
    return member, options


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes them in its own code page, such as GBK, and zipfile reads those bytes as CP437."""
    legacy = {one: one.orig_filename.encode("cp437") for one in members if not one.flag_bits & _UTF8_NAME}
    encoding = chardet.detect(b"\n".join(legacy.values()), include_encodings=_CODE_PAGES)["encoding"]
    names = (
        legacy[one].decode(encoding or "cp437", "replace") if one in legacy else one.filename
        for one in members
    )
    return [name.replace("\\", "/") for name in names]


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(name).parts)
