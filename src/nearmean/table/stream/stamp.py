"""Notice that a file which is read more than once has changed in between."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from nearmean.table.formats.folder import part_files
from nearmean.wording import InputError, large


class Stamp:
    """Taken before the first read. Anything but a path has nothing to change."""

    def __init__(self, source: Any) -> None:
        self._path = Path(source).absolute() if isinstance(source, str | os.PathLike) else None
        self._state = self._now()

    def check(self) -> None:
        if self._now() != self._state:
            raise InputError(large.CHANGED())

    def _now(self) -> list[tuple[Path, int, int, int]]:
        if self._path is None:
            return []
        with suppress(OSError, InputError):  # the reader names the cause, and a file that is gone has changed
            files = part_files(self._path) if self._path.is_dir() else [self._path]
            stats = zip(files, map(os.stat, files), strict=True)
            return [(file, stat.st_ino, stat.st_size, stat.st_mtime_ns) for file, stat in stats]
        return []
