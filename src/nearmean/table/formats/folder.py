"""Find the Parquet files of a folder, as Spark, Hive, Dask and pandas lay them out."""

import re
from pathlib import Path
from urllib.parse import unquote

from nearmean.wording import InputError
from nearmean.wording.table import unreadable

_LOGS = {"Delta Lake": "_delta_log", "Hudi": ".hoodie", "Iceberg": "metadata/*.metadata.json*"}
_LEFTOVERS = ("~", ".bak", ".old", ".orig", ".tmp", ".part", ".crdownload", ".inprogress", "._copying_")


def part_files(folder: Path) -> list[Path]:
    files = [path for path in folder.rglob("*") if _is_part(path, folder)]
    if not files:
        raise InputError(unreadable.EMPTY_FOLDER(path=str(folder)))
    _refuse_logged(folder, files)
    return in_natural_order(files)


def in_natural_order(files: list[Path]) -> list[Path]:
    """By name, with 2 before 10."""
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda run: run[0].zfill(20), str(path)))


def partition(file: Path, folder: Path) -> dict[str, str | None]:
    """The cells that Hive keeps in the names of folders, such as region=north, and not in the file."""
    pairs = (name.split("=", 1) for name in file.parent.relative_to(folder).parts if "=" in name)
    return {
        unquote(key): None if cell == "__HIVE_DEFAULT_PARTITION__" else unquote(cell) for key, cell in pairs
    }


def is_listed(path: Path, folder: Path) -> bool:
    """Whether it is a file of data. Bookkeeping has names that start with _ or a dot."""
    hidden = any(name.startswith(("_", ".")) and "=" not in name for name in path.relative_to(folder).parts)
    return not (hidden or path.name.lower().endswith(_LEFTOVERS)) and path.is_file()


def _is_part(path: Path, folder: Path) -> bool:
    """Hive and Trino give their parts no suffix."""
    if not is_listed(path, folder):
        return False
    with path.open("rb") as file:
        return path.suffix.lower() in (".parquet", ".parq", ".pq") or file.read(4) == b"PAR1"


def _refuse_logged(folder: Path, files: list[Path]) -> None:
    """These tables keep deleted and outdated rows in their files, and only a log tells which."""
    roots = {folder / parent for file in files for parent in file.relative_to(folder).parents}
    above = folder.resolve()
    while "=" in above.name or above.name == "data":
        roots.add(above := above.parent)
    for root in sorted(roots):
        for name, log in _LOGS.items():
            if any(root.glob(log)):
                raise InputError(unreadable.LOGGED_TABLE(path=str(root), format=name))
