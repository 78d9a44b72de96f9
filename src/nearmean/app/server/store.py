"""Uploads and outputs, in a private folder. A request knows a file only by a random key."""

import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import IO

from nearmean.table.formats.source import opened
from nearmean.table.stream.scratch import scratch_errors
from nearmean.wording import InputError
from nearmean.wording import app as say

MOST_BYTES = 2**30
"""Of one upload. docs/reference/command.md states it."""
_LONGEST_NAME = 60
_FORBIDDEN = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)")


class Store:
    def __init__(self) -> None:
        with scratch_errors():
            self._root = Path(tempfile.mkdtemp(prefix="nearmean-app-"))
        self._folders: dict[str, Path] = {}
        # Away from the terminal, whose closing would end it too.
        self._sweeper = subprocess.Popen(
            [sys.executable, "-I", "-S", Path(__file__).with_name("sweeper.py"), self._root],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def close(self) -> None:
        self._sweeper.communicate()

    def new_folder(self) -> Path:
        """For one file, whose key is the folder's name."""
        folder = self._root / secrets.token_hex(16)
        with scratch_errors():
            folder.mkdir()
        self._folders[folder.name] = folder
        return folder

    def discard(self, folder: Path) -> None:
        del self._folders[folder.name]
        shutil.rmtree(folder, ignore_errors=True)

    def path(self, key: str) -> Path:
        if key in self._folders and (path := next(self._folders[key].iterdir(), None)):
            return path
        raise InputError(say.GONE())

    async def receive(self, name: str, pieces: AsyncIterator[bytes]) -> Path:
        with self._writing(name) as file:
            async for piece in pieces:
                check_size(file.tell() + len(piece))
                file.write(piece)
        return Path(file.name)

    def copy(self, source: str) -> Path:
        with opened(Path(source)) as original, self._writing(Path(source).name) as file:
            check_size(original.seek(0, 2))
            original.seek(0)
            shutil.copyfileobj(original, file)
        return Path(file.name)

    @contextmanager
    def _writing(self, name: str) -> Iterator[IO[bytes]]:
        folder = self.new_folder()
        try:
            with scratch_errors(), (folder / plain_name(name)).open("xb") as file:
                yield file
        except BaseException:
            self.discard(folder)
            raise


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(say.PAGE["tooLarge"]())


def plain_name(name: str) -> str:
    """The file's own name, which reports and the command show, in a form that every system can store."""
    name = _FORBIDDEN.sub("_", PureWindowsPath(name).name).rstrip(". ")
    if len(name.encode()) > 4 * _LONGEST_NAME:
        name = name[-_LONGEST_NAME:]
    return f"_{name}" if not name or name == "-" or _DEVICE.match(name) else name
