"""Check an output path before the fit, and write a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from nearmean.wording import InputError, large, outputs

ROW_SUFFIXES = (".xlsx", ".csv", ".parquet")
FOLDER = "/"
SUFFIXES = (".html", ".docx", *ROW_SUFFIXES, FOLDER)
EXCEL_ROWS, EXCEL_COLUMNS = 2**20, 2**14


def kind_of(path: str | Path) -> str:
    """The suffix that decides what is written, or FOLDER."""
    suffix = Path(path).suffix.lower()
    if not suffix or str(path).endswith(("/", os.sep)) or (suffix not in SUFFIXES and os.path.isdir(path)):
        return FOLDER
    return suffix


def check_output(path: str | Path, inputs: Iterable[Path] = (), suffixes: Sequence[str] = SUFFIXES) -> None:
    """Raise InputError unless `path` is of a known kind and can be written without harm."""
    kind = kind_of(path)
    if kind not in suffixes or path in ("", "-"):
        phrase = outputs.UNKNOWN_KIND if FOLDER in suffixes else outputs.UNKNOWN_SUFFIX
        raise InputError(phrase(path=path, suffixes=[suffix for suffix in suffixes if suffix != FOLDER]))
    if kind != FOLDER:
        check_file(path, inputs)
        return
    folder = Path(path)
    with explaining_failure(path):
        if _exists(folder) and not folder.is_dir():
            raise InputError(outputs.NOT_A_FOLDER(path=path))
        _check_folder(folder if folder.exists() else folder.parent, path)


def check_file(path: str | Path, inputs: Iterable[Path] = ()) -> None:
    """Raise InputError unless a file can be written at `path`, and it is none of `inputs`."""
    target = Path(path)
    with explaining_failure(path):
        if any(_is_part_of(target, source) for source in inputs):
            raise InputError(outputs.IS_INPUT(path=path))
        if _exists(target):
            if not target.is_file():
                raise InputError(outputs.NOT_A_FILE(path=path))
            if not os.access(target, os.W_OK):
                raise InputError(outputs.READ_ONLY(path=path))
        _check_folder(Path(os.path.realpath(target)).parent, path)


def _exists(path: Path) -> bool:
    """From Python 3.14, `Path.exists` hides every error, such as a name that is too long."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def check_size(path: str | Path, rows: int, columns: int, added: int = 2, *, in_memory: bool = True) -> None:
    """Refuse a workbook for a table that Excel cannot hold with its header and the `added` columns."""
    if kind_of(path) == ".xlsx" and not in_memory:
        raise InputError(large.NO_WORKBOOK(path=path))
    rows, columns = rows + 1, columns + added
    if kind_of(path) == ".xlsx" and (rows > EXCEL_ROWS or columns > EXCEL_COLUMNS):
        raise InputError(
            outputs.PAST_EXCEL(
                path=path, rows=rows, columns=columns, most_rows=EXCEL_ROWS, most_columns=EXCEL_COLUMNS
            )
        )


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block ends well."""
    target = Path(os.path.realpath(path))
    with explaining_failure(path), _scratch_in(target.parent) as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


@contextmanager
def explaining_failure(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(outputs.FAILED(path=path, cause=error.strerror or error)) from error


def _is_part_of(target: Path, source: Path) -> bool:
    """An input may be a folder, whose Parquet files are all read."""
    if source.is_dir():
        return kind_of(target) == ".parquet" and source.resolve() in Path(os.path.realpath(target)).parents
    return source.exists() and target.exists() and target.samefile(source)


def _check_folder(folder: Path, path: str | Path) -> None:
    if not folder.is_dir():
        raise InputError(outputs.NO_FOLDER(path=path, folder=folder))
    _scratch_in(folder).cleanup()


def _scratch_in(folder: Path) -> "TemporaryDirectory[str]":
    return TemporaryDirectory(dir=folder, prefix=".nearmean-")
