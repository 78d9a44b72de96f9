"""The column that names the rows, or the columns that do so together."""

from collections.abc import Sequence

import numpy as np

from nearmean.table.cells.column import CellBlock, Column
from nearmean.table.pick import by_name, pick
from nearmean.table.select import hints
from nearmean.table.select.roles import KEY_ROLES, Role
from nearmean.table.select.signs import sampled
from nearmean.table.shape.keys import find_key

_AND = " + "
_PANEL_DENSITY = 0.2


def joined_name(columns: Sequence[Column]) -> str | None:
    return _AND.join(column.name for column in columns) or None


def saved_names(block: CellBlock, name: str | None) -> list[Column]:
    """The columns of a `joined_name`, if all are there."""
    for names in [[name], name.split(_AND)] if name else []:
        if all(found := by_name(block.columns, names)):
            return list(filter(None, found))
    return []


def given_names(block: CellBlock, wish: str | None) -> list[Column]:
    if wish is None or wish.lower() == "none":
        return []
    return saved_names(block, wish) or pick(block.columns, [wish])


def name_columns(columns: Sequence[Column], roles: Sequence[Role], rows: int) -> list[Column]:
    """One that tells the rows apart, else a panel's key, else the best there is. `rows` are the file's."""
    best = _best_name(columns, roles)
    if best and len((few := sampled(best)).levels) >= 0.95 * len(few.numbers) and not _repeats(best):
        return [best]
    labels = [column for column, role in zip(columns, roles, strict=True) if role in KEY_ROLES]
    dates = {column.name for column, role in zip(columns, roles, strict=True) if role == "date"}
    key = find_key(labels, rows, _PANEL_DENSITY, most=3)
    return sorted(key, key=lambda column: column.name in dates) or ([best] if best else [])


def _repeats(column: Column) -> bool:
    """A sample of a long panel meets few names twice, but its first rows may."""
    top = column.take(np.arange(min(len(column.numbers), 1000)))
    return len(top.levels) < 0.8 * len(top.numbers)


def _best_name(columns: Sequence[Column], roles: Sequence[Role]) -> Column | None:
    """The column that tells the rows apart best in words; else an id, else a date."""

    def merit(pair: tuple[Column, Role]) -> tuple[int, bool, bool]:
        column, role = pair
        texts = sampled(column).texts()
        filled = list(filter(None, texts))
        distinct = len(set(filled)) / len(texts)
        if role not in ("text", "id", "date") or np.median([len(text) for text in filled]) > 60:
            return 0, False, False
        if role == "text":
            grade = 5 if distinct >= 0.8 else 4 if distinct > 0.5 else int(len(filled) > len(texts) / 2)
            if column is not columns[0] and all(text[0].isdigit() for text in filled):  # 95秒, 10.0.0.7
                grade = 1
        else:
            grade = (3 if role == "id" else 2) * (distinct >= 0.8)
        coded = all(text.isascii() and text == text.upper() and " " not in text for text in filled)
        is_abbreviated = coded and len({len(text) for text in filled}) == 1 and len(filled[0]) <= 3
        named = hints.NAME.search(hints.words(column.name)) is not None
        # A text id in front beats a column of remarks, but not one of names.
        return grade, column.heading.index or not is_abbreviated, column.heading.index or named

    candidates = [pair for pair in zip(columns, roles, strict=True) if pair[1] in ("text", "id", "date")]
    best = max(candidates, key=merit, default=None)
    return best[0] if best and merit(best)[0] else None
