"""How much memory a run may use."""

import os
import re
from contextlib import suppress
from pathlib import Path

from nearmean.wording import InputError, large

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_ASSUMED_MEMORY = 8 * 2**30
"""Where the system does not tell."""


def budget(size: str | int | None) -> int:
    """Bytes, from a size such as "500MB". By default, half of the machine's or the container's memory."""
    if size is None:
        return _machine_memory() // 2
    parts = re.fullmatch(r"(\d{1,18}(?:\.\d*)?) ?([KMGT]?)I?B?", str(size).strip().upper())
    found = int(float(parts[1]) * 1024 ** " KMGT".index(parts[2] or " ")) if parts else 0
    if found < 2**20:
        raise InputError(large.BAD_MEMORY(size=size))
    return found


def _machine_memory() -> int:
    sizes = []
    with suppress(AttributeError, ValueError):
        sizes.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_text()))
    return min(sizes, default=_ASSUMED_MEMORY)
