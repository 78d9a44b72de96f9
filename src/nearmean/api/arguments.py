"""Options from what a person types, at a prompt or in Python."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from typing import Any

import numpy as np

from nearmean.analysis import Options
from nearmean.table import ReadOptions

LISTS = ("columns", "drop", "start_rows")
WORDS = ("name", "sheet", "header")
NUMBERS = ("k", "n_init", "refine", "max_iter", "tol", "min_gain", "trim", "seed")


def make_options(**given: Any) -> Options:
    """None leaves an option at its default."""
    reading_names = {field.name for field in fields(ReadOptions)}
    if (
        unknown := given.keys()
        - reading_names
        - {field.name for field in fields(Options) if field.name != "reading"}
    ):
        raise TypeError(f"unknown option {min(unknown)!r}")
    values = {name: _converted(name, value) for name, value in given.items() if value is not None}
    reading = ReadOptions(**{name: values.pop(name) for name in reading_names & values.keys()})
    options = Options(reading=reading, **values)
    options.check()
    return options


def _converted(name: str, value: Any) -> Any:
    """What cannot be converted stays as it is, for `Options.check` to refuse."""
    if isinstance(value, np.generic):
        value = value.item()
    if name in LISTS:
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        return (str(value),) if is_one else tuple(map(str, value))
    if name in WORDS:
        return str(value)
    if name == "refine" and (isinstance(value, bool) or value == "off"):
        return "auto" if value is True else 0
    if name == "k" and (span := re.fullmatch(r"(\d{1,9})(?:\.\.|-)(\d{1,9})", str(value))):
        return range(int(span[1]), int(span[2]) + 1)
    if name in NUMBERS and isinstance(value, str):
        for kind in (int, float):
            with suppress(ValueError):
                return kind(value)
    return value
