"""What a file holds before any choice is made: its sheets, its first rows, and its columns' values.

It needs no answer, so the page has a table to show and values to pick from whatever was refused.
"""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from nearmean.app.work import kinds
from nearmean.app.work.preview import MOST_COLUMNS, SHOWN_ROWS, first_rows, listed
from nearmean.table import ReadOptions
from nearmean.table.cells.column import CellBlock, Column, Origin, joined
from nearmean.table.cells.levels import as_levels, levels_of
from nearmean.table.derive.formula import quoted
from nearmean.table.formats.source import read_blocks
from nearmean.table.select.roles import Role, judge
from nearmean.table.select.signs import sampled_rows
from nearmean.wording import InputError, Text, reading

_MOST_CELLS = 2_000_000
_MOST_VALUES = 1000
_NO_SHEET = "\0"


def described(path: Path, options: ReadOptions) -> dict[str, Any]:
    origin = Origin()
    try:
        block, is_whole = _beginning(path, options, origin)
    except InputError:  # The answer's own refusal says why.
        if options.decimal is None:  # Cells keep their spelling, so either mark will do to show them.
            return described(path, replace(options, decimal="point"))
        return {"sheets": _sheets(path), "columns": [], "preview": None}
    sample = block.take(sampled_rows(np.arange(len(block))))
    roles = judge(sample.columns, sample.lines)[:MOST_COLUMNS]
    preview = first_rows(
        block.columns, [(at, int(line), "") for at, line in enumerate(block.lines[:SHOWN_ROWS])]
    )
    for column, role in zip(preview["columns"], roles, strict=True):
        column["role"] = "measurement" if role == "measurement" else "unused"
    return kinds.of_the_file(block, roles) | {
        "sheets": _sheets(path),
        "rows": len(block),
        "isWhole": is_whole,
        "columns": [_values(column, role) for column, role in zip(block.columns, roles, strict=False)],
        "preview": preview | {"sheet": origin.sheet, "decisions": []},
    }


def _sheets(path: Path) -> list[str]:
    """Or variables, or packed files. Every reader lists its own when it is asked for one that it lacks."""
    try:
        next(iter(read_blocks(path, ReadOptions(sheet=_NO_SHEET), Origin())), None)
    except InputError as refusal:
        cause = cast("Text", refusal.text.values.get("message", refusal.text))  # without "Did you mean"
        if cause.phrase == reading.NO_SUCH_SHEET:
            return list(map(str, listed(cause.values["sheets"])))
    return []


def _beginning(path: Path, options: ReadOptions, origin: Origin) -> tuple[CellBlock, bool]:
    """The first blocks, and whether they are all."""
    held: list[CellBlock] = []
    with closing(cast("Any", read_blocks(path, options, origin))) as blocks:
        for block in blocks:
            if sum(len(one) * len(one.columns) for one in held) >= _MOST_CELLS:
                return joined(held), False
            held.append(block)
    if not any(len(block) and block.columns for block in held):
        raise InputError(reading.NO_NUMBERS())
    return joined(held), True


def _values(column: Column, role: Role) -> dict[str, Any]:
    """Few values are listed with their counts. Numbers and dates have a span."""
    found: dict[str, Any] = {"name": column.name, "term": quoted(column.name), "role": role, "distinct": 0}
    if column.heading.nested:
        return found
    found["distinct"] = len(column.levels)
    if len(column.levels) <= _MOST_VALUES:
        levels = levels_of(column)
        counts = np.bincount(as_levels(column, levels).codes + 1, minlength=len(levels) + 1)[1:]
        found["values"] = list(zip(levels, counts.tolist(), strict=True))
    found["hasNumbers"] = bool(not column.is_worded() and np.isfinite(column.numbers).any())
    if found["hasNumbers"]:
        found["span"] = column.take(
            np.array([np.nanargmin(column.numbers), np.nanargmax(column.numbers)])
        ).texts()
    elif role == "date":
        days = [text.partition(" ")[0] for text in column.levels.texts if text[:4].isdecimal()]
        found["span"] = [min(days), max(days)] if days else None
    return found
