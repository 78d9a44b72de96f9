"""Check an output path before the fit, and write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import BinaryIO

from nearmean.analysis.options import home_expanded
from nearmean.wording import InputError, large, outputs

ROW_SUFFIXES = (".xlsx", ".csv", ".parquet")
FOLDER = "/"
SUFFIXES = (".html", ".docx", *ROW_SUFFIXES, FOLDER)
FIGURES = (
    "data",
    "clusters",
    "profiles",
    "importance",
    "choice",
    "elbow",
    "silhouette",
    "iterations",
    "flowchart",
)
IMAGE_FORMATS = ("png", "svg", "pdf")
EXCEL_ROWS, EXCEL_COLUMNS = 2**20, 2**14


def real_path(path: str | Path) -> Path:
    """With `~` expanded and links followed."""
    return Path(os.path.realpath(home_expanded(path)))


def kind_of(path: str | Path) -> str:
    """The suffix that decides what is written, or FOLDER."""
    suffix, is_marked = Path(path).suffix.lower(), str(path).endswith(("/", os.sep))
    if not suffix or is_marked or (suffix not in SUFFIXES and os.path.isdir(home_expanded(path))):
        return FOLDER
    return suffix


def check_output(path: str | Path, inputs: Sequence[Path] = (), suffixes: Sequence[str] = SUFFIXES) -> None:
    """Raise InputError unless `path` is of a known kind and can be written without harm."""
    kind = kind_of(path)
    if kind not in suffixes or path in ("", "-"):
        phrase = outputs.UNKNOWN_KIND if FOLDER in suffixes else outputs.UNKNOWN_SUFFIX
        raise InputError(phrase(path=path, suffixes=[suffix for suffix in suffixes if suffix != FOLDER]))
    if kind != FOLDER:
        check_file(path, inputs)
        return
    with explaining_failure(path):
        folder = real_path(path)
        if not _exists(folder):
            _check_folder(folder.parent, path)
            return
        if not folder.is_dir():
            raise InputError(outputs.NOT_A_FOLDER(path=path))
        _check_folder(folder, path)
    for name, suffix in product(FIGURES, IMAGE_FORMATS):
        check_file(Path(path, f"{name}.{suffix}"), inputs)


def check_file(path: str | Path, inputs: Iterable[Path] = ()) -> None:
    """Raise InputError unless a file can be written at `path`, and it is none of `inputs`."""
    with explaining_failure(path):
        target = real_path(path)
        if any(_is_part_of(target, source) for source in inputs):
            raise InputError(outputs.IS_INPUT(path=path))
        if _exists(target):
            if not target.is_file():
                raise InputError(outputs.NOT_A_FILE(path=path))
            if not os.access(target, os.W_OK):
                raise InputError(outputs.READ_ONLY(path=path))
            try:
                # Windows tells only in this way that a program holds the file, or that its rights forbid it.
                os.close(os.open(target, os.O_WRONLY))
            except PermissionError as error:
                raise InputError(outputs.IN_USE(path=path)) from error
        _check_folder(target.parent, path)


def check_size(path: str | Path, rows: int, columns: int, added: int = 3, *, in_memory: bool = True) -> None:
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
def whole_file(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a file to write to. It takes the place of `path` only if the block ends well."""
    target = real_path(path)
    draft = _unused_name(target.parent)
    with explaining_failure(path):
        try:
            with _scratch_in(target.parent) as scratch:
                yield scratch
                scratch.flush()
                _keep(scratch, draft, like=target)
            try:
                draft.replace(target)
            except PermissionError as error:
                # On Windows, even a program that only reads it stands in the way.
                raise InputError(outputs.IN_USE(path=path)) from error
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def explaining_failure(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(outputs.FAILED(path=path, cause=error.strerror or error)) from error


def _is_part_of(target: Path, source: Path) -> bool:
    """An input may be a folder, whose Parquet files are all read."""
    if source.is_dir():
        return kind_of(target) == ".parquet" and source.resolve() in target.parents
    return source.exists() and target.exists() and target.samefile(source)


def _exists(path: Path) -> bool:
    """From Python 3.14, `Path.exists` hides every error, such as a name that is too long."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def _check_folder(folder: Path, path: str | Path) -> None:
    if not folder.is_dir():
        raise InputError(outputs.NO_FOLDER(path=path, folder=folder))
    _scratch_in(folder).close()


def _scratch_in(folder: Path) -> BinaryIO:
    """A file that the system deletes when it is closed, even if the process is killed.

    `tempfile` would give it owner-only rights, and on Windows would retry a forbidden folder without end.
    """
    if nameless := getattr(os, "O_TMPFILE", 0):
        with suppress(OSError):  # Not every file system of Linux has it.
            return open(os.open(folder, nameless | os.O_RDWR, 0o666), "r+b")
    name, self_deleting = _unused_name(folder), getattr(os, "O_TEMPORARY", 0)
    try:
        return open(name, "x+b", opener=lambda file, flags: os.open(file, flags | self_deleting, 0o600))
    finally:
        if not self_deleting:
            name.unlink(missing_ok=True)


def _keep(scratch: BinaryIO, draft: Path, like: Path) -> None:
    """Give the scratch file's content a name, and the rights of `like` if that exists."""
    try:
        # Linux can name a nameless file. The unused `src_dir_fd` makes Python follow the link in /proc.
        os.link(f"/proc/self/fd/{scratch.fileno()}", draft, src_dir_fd=scratch.fileno())
        is_linked = True
    except (OSError, NotImplementedError):
        is_linked = False
    with draft.open("ab" if is_linked else "xb") as file:
        if like.exists():
            shutil.copymode(like, draft)
        if not is_linked:
            scratch.seek(0)
            shutil.copyfileobj(scratch, file)


def _unused_name(folder: Path) -> Path:
    return folder / f".nearmean-{os.urandom(8).hex()}"
