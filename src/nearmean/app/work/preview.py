"""The first rows as they were read, with each of the table's decisions beside what it is about."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np

from nearmean.analysis import Analysis
from nearmean.analysis.doubts import SHOWN, questions_on
from nearmean.app.work.advice import with_controls
from nearmean.report.plain import spoken
from nearmean.table import Table
from nearmean.table.cells.column import Column
from nearmean.table.value import indicated
from nearmean.wording import Language, Style, Text, reading, shaping
from nearmean.wording.table.roles import ASK

SHOWN_ROWS, MOST_COLUMNS, _CELL = 10, 300, 60
_ABOUT_COLUMNS = (*reading.LEFT_OUT.values(), reading.BESIDE_VECTORS)
_WORD_ROLES = ("category", "name", "label", "profile", "unused")
_NUMBER_ROLES = ("measurement", "weight", *_WORD_ROLES)
"""Numbers may be codes for levels, but words are no measurement."""
_PART = re.compile(r"\[\d+\][^[]*$")


def preview(analysis: Analysis, language: Language) -> dict[str, Any]:
    def reason(text: Text | None) -> str:
        """Beside a column, its control takes the place of the option."""
        return spoken(text.styled(Style.NO_OPTION), language) if text else ""

    table = analysis.table
    columns, rows = cast("list[Column]", list(table.original)), _rows(table)
    shown = first_rows(columns, [(place, line, reason(why)) for place, line, why in rows])
    roles, reasons = _other_roles(table) | _clustered(analysis), _column_reasons(table.decisions)
    is_spread = table.recipe.per or any(text.phrase == shaping.SPREAD for text in table.decisions)
    scored = {
        item: name for name, items in table.recipe.scores.items() for item in items if item not in roles
    }
    for column in shown["columns"]:
        column["role"] = roles.get(column["name"], "unused")
        column["reason"] = reason(reasons.get(column["name"]))
        if score := scored.get(column["name"]):
            column |= {"role": "item", "reason": score, "canBe": []}
        elif analysis.asked.reading.transpose or (is_spread and column["role"] == "name"):
            column["canBe"] = []
        elif is_spread:  # The names made the rows, so no other column can take their place.
            column["canBe"].remove("name")
    return shown | {
        "sheet": table.sheet,
        "decisions": [with_controls(text, language) for text in table.decisions],
    }


def first_rows(columns: Sequence[Column], rows: Sequence[tuple[int, int, str]]) -> dict[str, Any]:
    """`rows` gives each one's index, its line in the file, and why it is left out."""
    places = np.array([place for place, _, _ in rows], np.intp)
    cells = [column.take(places).texts() for column in columns[:MOST_COLUMNS]]
    return {
        "columns": [
            {
                "name": column.name,
                "hasNumbers": _has_numbers(column),
                "canBe": list(_WORD_ROLES if column.is_worded() else _NUMBER_ROLES),
            }
            for column in columns[:MOST_COLUMNS]
        ],
        "rows": [
            {"line": line, "cells": [texts[at][:_CELL] for texts in cells], "reason": why}
            for at, (_, line, why) in enumerate(rows)
        ],
        "moreColumns": max(0, len(columns) - MOST_COLUMNS),
    }


def questions(analyses: Iterable[Analysis], language: Language) -> list[dict[str, Any]]:
    """The doubts that the page lists, each with the option that either answer adds to."""
    return [
        {
            "text": spoken(ASK(doubt=question.text.styled(Style.NO_OPTION)), language),
            "include": question.option(keep=True),
            "leaveOut": question.option(keep=False),
        }
        for question in questions_on(analyses)[:SHOWN]
        if question.is_keep_or_drop
    ]


def listed(value: object) -> list[Any]:
    """The items of a phrase's value, with those that `reading.some` does not show."""
    if isinstance(value, Text):
        value = value.values.get("whole", value.values.get("items"))
    return list(value) if isinstance(value, list | tuple) else [value]


def _has_numbers(column: Column) -> bool:
    return bool(column.vectors) or not np.isnan(column.numbers).all()


def _clustered(analysis: Analysis) -> dict[str, str]:
    """By the file's columns: v stands for v[1] and v[2], the parts of a vector or of a position."""
    known = {column.name for column in analysis.table.original}
    return {
        name if name in known else _PART.sub("", name): "measurement" if level is None else "category"
        for name, level in indicated(analysis.source_columns, analysis.source_levels)
    }


def _other_roles(table: Table) -> dict[str | None, str]:
    naming = [table.name_column, *(table.name_column or "").split(" + ")]
    label = table.classes.name if table.classes else None
    profiled: dict[str | None, str] = {column.name: "profile" for column in table.profiled}
    return profiled | dict.fromkeys(naming, "name") | {label: "label", table.weight_column: "weight"}


def _column_reasons(decisions: Iterable[Text]) -> dict[str, Text]:
    reasons: dict[str, Text] = {}
    for text in decisions:
        if text.phrase in _ABOUT_COLUMNS:
            reasons |= {name: text.phrase(columns=name) for name in listed(text.values["columns"])}
        elif text.phrase == reading.SUMMED_COLUMN:
            reasons[str(text.values["column"])] = text
    return reasons


def _rows(table: Table) -> list[tuple[int, int, Text | None]]:
    """The first rows kept and the first left out: each one's index, its line, and why it is left out."""
    rows: list[tuple[int, int, Text | None]] = [
        (int(place), int(line), None)
        for place, line in zip(table.kept[:SHOWN_ROWS], table.lines, strict=False)
    ]
    noted = {
        item.values["line"]: text.phrase(count=1, items=item)
        for text in table.decisions
        for item in listed(text.values.get("items"))
        if isinstance(item, Text) and item.phrase in (reading.ROW, reading.NAMED_ROW)
    }
    if not table.is_sample:
        # A decision names its first few rows, so the first few left out are all named.
        places = np.setdiff1d(np.arange(table.original_rows), table.kept)[: reading.LISTED]
        lines = sorted(cast("dict[int, Text]", noted))
        rows += [(int(place), line, noted[line]) for place, line in zip(places, lines, strict=False)]
    return sorted(rows, key=lambda row: row[0])
