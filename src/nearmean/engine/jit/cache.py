"""Machine code on disk, one file for each kernel and signature.

Numba's own cache follows only a kernel's own file, and keeps an index that one bad write breaks for good.
"""

import hashlib
import os
import pickle
import shutil
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.misc.appdirs import user_cache_dir

_ENGINE = Path(__file__).parents[1]


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


# Taken on import, so that it describes the source that this process runs.
_SOURCE = _digest(*(hashlib.sha256(file.read_bytes()).digest() for file in sorted(_ENGINE.rglob("*.py"))))
_TOOLS = numba.__version__, llvmlite.__version__, sys.implementation.cache_tag, sys.platform


@cache
def cache_folders() -> tuple[Path, ...]:
    """Kernels are looked for in each, and written to the first that takes them."""
    installation = f"nearmean-{_digest(_ENGINE)}"
    if numba.config.CACHE_DIR:
        return (Path(numba.config.CACHE_DIR, installation, _SOURCE),)
    return _ENGINE / "__pycache__" / "kernels" / _SOURCE, Path(user_cache_dir("numba"), installation, _SOURCE)


def claim_empty_cache() -> bool:
    """True for the one process that finds no cache and makes its folder."""
    if not any(folder.exists() for folder in cache_folders()):
        for folder in cache_folders():
            with suppress(OSError):
                return _make(folder)
    return False


def _make(folder: Path) -> bool:
    """Whether this call made it. Kernels of other versions of the engine go."""
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        return False
    for outdated in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    return True


def filled_folder() -> Path | None:
    """The last that holds kernels, which is the one that took those just compiled."""
    return next((folder for folder in reversed(cache_folders()) if any(folder.glob("*"))), None)


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        self.module, self.name = function.__module__, function.__qualname__

    def _file_name(self, signature: Any, context: Any) -> str:
        cpu, options = context.codegen().magic_tuple(), (numba.config.BOUNDSCHECK, int(numba.config.OPT))
        return f"{self.name}-{_digest(self.module, str(signature), _TOOLS, cpu, options)}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        for folder in cache_folders():
            # zlib's checksum rejects a damaged entry, which is then compiled again.
            with suppress(OSError, zlib.error):
                entry = zlib.decompress((folder / self._file_name(signature, context)).read_bytes())
                return CompileResult._rebuild(context, *pickle.loads(entry))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        entry = zlib.compress(dumps(compiled._reduce()), 1)
        for folder in cache_folders():
            with suppress(OSError):
                return _write(folder / self._file_name(signature, compiled.target_context), entry)
        return None


def _write(file: Path, entry: bytes) -> None:
    """Whole or not at all, however many processes write at once."""
    _make(file.parent)
    draft = file.with_name(uuid4().hex)
    try:
        draft.write_bytes(entry)
        os.replace(draft, file)
    finally:
        draft.unlink(missing_ok=True)
