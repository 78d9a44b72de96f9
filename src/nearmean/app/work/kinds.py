"""Which kind of job a table is, so that the page can offer that job's few choices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nearmean.analysis import Analysis
from nearmean.analysis.prepare.places import named_latitude
from nearmean.table.cells.column import CellBlock, Column
from nearmean.table.derive.logs import Log
from nearmean.table.ordered import is_ordered
from nearmean.table.select.roles import KEY_ROLES, Role
from nearmean.table.shape.keys import combined

_MOST_PERIODS = 60
_FEWEST_NAMES = 5
_NEARLY_ALL = 0.95


def of_the_file(block: CellBlock, roles: Sequence[Role]) -> dict[str, Any]:
    """A "panel" has a line for each name and period. In a "log", each name has several lines."""
    keys = [(one, role) for one, role in zip(block.columns, roles, strict=False) if role in KEY_ROLES]
    dates = [one for one, role in keys if role == "date"]
    names = [
        one for one, role in keys if role != "date" and _FEWEST_NAMES <= len(one.levels) <= len(block) / 1.5
    ]
    for time in (one for one in dates if 1 < len(one.levels) <= _MOST_PERIODS):
        if name := next((one for one in names if _tell_apart([one, time], len(block))), None):
            return {"panel": {"name": name.name, "time": time.name}, "log": None}
    log = Log(block)
    subjects = log.subjects()
    owners = list(dict.fromkeys(one.name for one in (*subjects, *names)))
    date = log.date([*subjects, *names][:1]) if owners else None
    return {
        "panel": None,
        "log": {"owners": owners, "date": date and date.name} if subjects or date else None,
    }


def _tell_apart(columns: list[Column], rows: int) -> bool:
    return bool(combined(columns).max() + 1 >= _NEARLY_ALL * rows)


def of_the_answer(analysis: Analysis) -> dict[str, Any]:
    table, survey = analysis.table, analysis.table.survey
    return {
        "per": " + ".join(table.recipe.per),
        "formulas": list(table.recipe.formulas.items()),
        "survey": survey
        and {
            "items": survey.items,
            "scores": [
                vars(one) | {"alpha": None if np.isnan(one.alpha) else one.alpha} for one in survey.scores
            ],
        },
        "isOrdered": is_ordered(analysis.source_columns),
        "places": _coordinates(analysis),
    }


def _coordinates(analysis: Analysis) -> list[str] | None:
    columns = analysis.source_columns
    if analysis.scaling.globe:
        return list(columns)
    north = [name for name in columns if named_latitude((name, "longitude")) == 0]
    east = [name for name in columns if named_latitude(("latitude", name)) == 0]
    return [north[0], east[0]] if north and east and north[0] != east[0] else None
