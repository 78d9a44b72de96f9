"""The command or the Python call that gives an analysis again."""

import os
import re
import shlex
import sys
from dataclasses import replace

import numpy as np

from nearmean.analysis.options import Options, typed_k
from nearmean.declaring import flag, typed
from nearmean.table import read_centres

_PLAIN = re.compile(r"-[\w-]*|[\w./\\][\w./\\:+-]*")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_LIVE_IN_SH = re.compile(r'[$`\\"!]')
"""What sh acts on between double quotes."""
_LIVE_ON_WINDOWS = re.compile(r'["“”„`]|\$[\w({?^$:]|%[\w()]+[%:]|\\$|^(--%)?$')
"""What cmd.exe or PowerShell acts on between double quotes, or loses. No escape suits both."""


def reproduce_line(argument: str | None, options: Options, columns: tuple[str, ...]) -> str:
    """The command, or the call where no command can say it. `argument` is None for data in memory."""
    if hasattr(options.start, "columns"):
        # A frame is matched by name, and the call spells it as an array.
        options = replace(options, start=read_centres(options.start, columns))
    changed = options.changed()
    if (start := options.start) is not None:
        is_path = isinstance(start, str | os.PathLike)
        changed["start"] = os.fspath(start) if is_path else np.asarray(start).tolist()
    if argument and not isinstance(changed.get("start"), list):
        is_mistakable = argument in ("predict", "compile", "app") or re.match("-.", argument)
        words = [f"./{argument}" if is_mistakable else argument]
        for name, value in changed.items():
            value = typed_k(value) if name == "k" else value
            for item in value if isinstance(value, tuple) else [value]:
                words += [flag(name)] if item is True else [flag(name), typed(item)]
        if all(map(_can_be_typed, words)):
            return " ".join(["nearmean", *map(quoted, words)])
    keywords = "".join(f", {name}={value!r}" for name, value in changed.items())
    return f"nearmean.analyze({repr(argument) if argument else 'data'}{keywords})"


def _can_be_typed(word: str) -> bool:
    if sys.platform == "win32" and not _PLAIN.fullmatch(word) and _LIVE_ON_WINDOWS.search(word):
        return False
    return not _CONTROL.search(word)


def quoted(word: str) -> str:
    """Double quotes where they will do, since sh, cmd.exe and PowerShell all read them."""
    if sys.platform != "win32" and _LIVE_IN_SH.search(word):
        return shlex.quote(word)
    return word if _PLAIN.fullmatch(word) else f'"{word}"'
