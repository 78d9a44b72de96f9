"""Scratch files. They have no name, so they vanish however the process ends."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from nearmean.table.cells.column import Blocks, CellBlock
from nearmean.wording import InputError, large


@contextmanager
def scratch_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(large.NO_SCRATCH(folder=tempfile.gettempdir(), reason=error.strerror)) from error


class Scratch:
    def __init__(self) -> None:
        with scratch_errors():
            self.file: IO[bytes] = tempfile.TemporaryFile(prefix="nearmean-")  # noqa: SIM115
        self._closer = weakref.finalize(self, _close, self.file)

    def close(self) -> None:
        self._closer()

    def write(self, content: bytes | memoryview) -> None:
        with scratch_errors():
            self.file.write(content)
            self.file.flush()


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # on a full disk, closing tries the failed write again
        file.close()


class Spill:
    """Parsed blocks, kept so that text is parsed only once."""

    start = 0

    def __init__(self) -> None:
        self._scratch = Scratch()
        self._offsets: list[int] = []

    def add(self, block: CellBlock) -> None:
        self._offsets.append(self._scratch.file.tell())
        self._scratch.write(pickle.dumps(block, pickle.HIGHEST_PROTOCOL))

    def blocks(self) -> Blocks:
        for offset in self._offsets:
            self._scratch.file.seek(offset)
            yield pickle.load(self._scratch.file)
