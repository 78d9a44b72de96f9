"""Open whatever the user brings. A file's first bytes name its format, whatever its suffix says."""

import os
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any, Literal

from nearmean.table.cells.column import Blocks, Origin
from nearmean.table.formats.errors import reading_errors
from nearmean.table.formats.frames import read_frame, read_npy
from nearmean.table.options import ReadOptions
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

Format = Literal[
    "text",
    "Excel",
    "Parquet",
    "NumPy",
    "SPSS",
    "Stata",
    "HTML",
    "JSON",
    "MATLAB",
    "zip",
    "gzip",
    "bzip2",
    "xz",
]

_SIGNATURES: dict[Format, bytes] = {
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
    "Excel": rb"\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1[\x00-\x1f(,]",
    "NumPy": rb"\x93NUMPY",
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\x00",
    "MATLAB": rb"MATLAB \d\.\d MAT-file",
    "HTML": rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|!--|html|head|meta|style|table|div)",
    "JSON": rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(\s*(```|//).*\n)*[\s\0]*(\{[\s\0]*["}]|\[[\s\0]*[][{])',
}
_PACKINGS = ("zip", "gzip", "bzip2", "xz")
_WITH_PARTS = ("Excel", "JSON", "MATLAB")
_REFUSED = {
    rb"(?s)Rar!|7z\xbc\xaf|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": unreadable.PACKED,
    rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]": unreadable.R_DATA,
    rb"%PDF|\x89PNG|\xff\xd8\xff|GIF8|\x7fELF|SQLite format|\x89HDF|\x80[\x02-\x05]": unreadable.NOT_A_TABLE,
    rb"(?s).{8}ENCRYPTEDSAV": unreadable.PASSWORD,
}
_OFFICE_PART = re.compile(r"\[Content_Types]\.xml|content\.xml|mimetype|(?i:xl)[/\\]|_rels/|docProps/")


def format_of(file: IO[bytes]) -> Format:
    head = file.read(512)
    file.seek(0)
    if not head:
        raise InputError(unreadable.EMPTY_FILE())
    for start, refusal in _REFUSED.items():
        if re.match(start, head):
            raise InputError(refusal())
    found: Format = next((name for name, start in _SIGNATURES.items() if re.match(start, head)), "text")
    return "Excel" if found == "zip" and _is_office(file, head) else found


def _is_office(file: IO[bytes], head: bytes) -> bool:
    """A workbook is a zip too. One that is cut off has only its first part's name to go by."""
    names = [head[30:].decode("latin-1")]
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(file) as archive:
        names = archive.namelist()
    file.seek(0)
    return any(map(_OFFICE_PART.match, names))


def read_blocks(source: Any, options: ReadOptions, origin: Origin) -> Blocks:
    """The rows of a path, of "-" for standard input, of a DataFrame or of an array."""
    if not isinstance(source, str | os.PathLike):
        yield from read_frame(source, options.decimal)
        return
    origin.path = None if source == "-" else Path(source)
    if origin.path and os.path.isdir(origin.path):
        with reading_errors("Parquet"):
            from nearmean.table.formats.parquet import read_parquet

            origin.quick_to_reread = True
            yield from read_parquet(origin.path, origin)
        return
    with ExitStack() as stack:
        file = stack.enter_context(opened(origin.path))
        found = format_of(file)
        origin.quick_to_reread = found in ("Parquet", "NumPy") and os.path.isfile(source)
        if found in _PACKINGS:
            from nearmean.table.formats.packed import unpacked

            with reading_errors(found):
                file, options = stack.enter_context(unpacked(file, found, options, origin))
            if (found := format_of(file)) in _PACKINGS:
                raise InputError(unreadable.PACKED())
        if options.sheet is not None and found not in _WITH_PARTS:
            raise InputError(reading.NO_SHEETS())
        size = os.fstat(file.fileno()).st_size
        with reading_errors(found):
            for block in _reader(file, found, options, origin):
                if found not in ("Parquet", "MATLAB") and not file.closed:
                    origin.share_read = file.tell() / max(size, 1)
                yield block


def _reader(file: IO[bytes], found: Format, options: ReadOptions, origin: Origin) -> Blocks:
    """Each reader is imported here, so that a run pays for one library only."""
    if found == "text":
        from nearmean.table.formats.delimited import read_delimited

        return read_delimited(file, options, origin)
    if found == "Excel":
        from nearmean.table.formats.excel.workbook import read_workbook

        return read_workbook(file, options, origin)
    if found == "HTML":
        from nearmean.table.formats.markup import read_markup

        return read_markup(file, options, origin)
    if found == "JSON":
        from nearmean.table.formats.records import read_json

        return read_json(file, options, origin)
    if found == "MATLAB":
        from nearmean.table.formats.matlab import read_matlab

        return read_matlab(file, options, origin)
    if found == "Parquet":
        from nearmean.table.formats.parquet import read_parquet

        return read_parquet(file, origin)
    if found == "NumPy":
        return read_npy(file, options.decimal)
    from nearmean.table.formats.statistical import read_statistical

    return read_statistical(file, options, stata=found == "Stata")


@contextmanager
def opened(path: Path | None) -> Iterator[IO[bytes]]:
    """A file that can be read twice. A pipe is copied to a nameless scratch file."""
    try:
        file = sys.stdin.buffer if path is None else path.open("rb")
    except FileNotFoundError as error:
        raise InputError(unreadable.NO_SUCH_FILE(path=str(path))) from error
    except OSError as error:
        raise InputError(unreadable.UNREADABLE(path=str(path), reason=error.strerror)) from error
    with file if path else nullcontext():
        if path and file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            try:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
            except OSError as error:
                raise InputError(
                    unreadable.UNREADABLE(path=str(path or "-"), reason=error.strerror)
                ) from error
            yield copy
