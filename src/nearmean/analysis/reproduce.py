"""The command or the Python call that gives an analysis again."""

import os
import shlex
from dataclasses import fields
from typing import Any

import numpy as np

from nearmean.analysis.options import Options, flag, typed


def command_line(argument: str, options: Options) -> str:
    if not isinstance(options.start, str | os.PathLike | None):
        return python_call(options, repr(argument))
    words = ["nearmean", f"./{argument}" if argument != "-" and argument.startswith("-") else argument]
    for name, value in _changed(options).items():
        for item in value if isinstance(value, tuple) else [value]:
            words += [flag(name)] if item is True else [flag(name), typed(item)]
    # shlex would quote every word that is not ASCII, which Windows' shell then takes literally.
    return " ".join(
        word if word.replace(".", "").replace(",", "").isalnum() else shlex.quote(word) for word in words
    )


def python_call(options: Options, source: str = "data") -> str:
    changed = _changed(options)
    if (start := changed.get("start")) is not None:
        changed["start"] = (
            os.fspath(start) if isinstance(start, str | os.PathLike) else np.asarray(start).tolist()
        )
    return (
        f"nearmean.analyze({', '.join([source, *(f'{name}={value!r}' for name, value in changed.items())])})"
    )


def _changed(options: Options) -> dict[str, Any]:
    """The options that are not at their defaults."""
    changed = {}
    for group in (options, options.reading):
        for field in fields(group):
            value = getattr(group, field.name)
            if field.name != "reading" and (
                value is not None if field.default is None else value != field.default
            ):
                changed[field.name] = value
    return changed
