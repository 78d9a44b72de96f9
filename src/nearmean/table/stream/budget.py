"""How much memory a run may use."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from nearmean.table.cells.column import CellBlock
from nearmean.wording import InputError, large

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
"""psutil tells the host's memory, even inside a container."""
_COPIES = 8
"""An analysis in memory holds up to this many copies of a number."""
_BYTES_OF_A_WORD = 128
FEWEST_SAMPLED = 2_000


class Budget:
    def __init__(self, size: str | int | None) -> None:
        """`size` is such as "500MB". None is half of the machine's or the container's memory."""
        self._given = None if size is None else size_in_bytes(size)
        if size is not None and not self._given:
            raise InputError(large.BAD_MEMORY(size=size))
        self._spent = 0

    @cached_property
    def bytes(self) -> int:
        return self._given or _machine_memory() // 2

    def admits(self, block: CellBlock) -> bool:
        """Whether the rows still fit with these. The first block always does."""
        is_first = not self._spent
        words = sum(int(np.count_nonzero(one.typed_rows() | one.spelt_rows())) for one in block.columns)
        numbers = len(block) * sum(column.heading.width for column in block.columns)
        kept = sum(
            cells.nbytes for column in block.columns if column.heading.nested for cells in column.stored
        )
        self._spent += analysis_bytes(numbers) + words * _BYTES_OF_A_WORD + kept
        return is_first or self._spent <= self.bytes


def analysis_bytes(cells: int) -> int:
    """What an analysis in memory needs for so many numbers."""
    return 8 * _COPIES * cells


def least_bytes(rows: int, width: int) -> int:
    """What a table needs even as a stream, whose sample is analysed in memory."""
    return analysis_bytes(min(rows, FEWEST_SAMPLED) * width)


def size_in_bytes(size: str | int) -> int | None:
    """From such as "500MB". None if it is no size, or under 1 MB."""
    parts = re.fullmatch(r"(\d{1,18}(?:\.\d*)?) ?([KMGT]?)I?B?", str(size).strip().upper())
    found = int(float(parts[1]) * 1024 ** " KMGT".index(parts[2] or " ")) if parts else 0
    return found if found >= 2**20 else None


def _machine_memory() -> int:
    import psutil

    sizes = [int(psutil.virtual_memory().total)]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_text()))
    return min(sizes)
