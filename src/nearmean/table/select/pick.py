"""Find the columns that a user or a saved model names."""

from collections.abc import Sequence

from nearmean.declaring import list_items
from nearmean.table.cells.column import Column
from nearmean.table.cells.numbers import folded
from nearmean.wording import InputError, reading


def by_name(columns: Sequence[Column], names: Sequence[str]) -> list[Column | None]:
    """An exact match, else the one column that differs only in case, width or spacing."""
    exact = {column.name: column for column in columns}
    alike: dict[str, list[Column]] = {}
    for column in columns:
        alike.setdefault(folded(column.name), []).append(column)

    def nearly(name: str) -> Column | None:
        found = [column for column in alike.get(folded(name), []) if column.name not in wanted]
        return found[0] if len(found) == 1 else None

    wanted = set(names)
    return [exact.get(name) or nearly(name) for name in names]


def pick(columns: Sequence[Column], wishes: Sequence[str]) -> list[Column]:
    """Columns by name, by number from 1, or by a span of either. A name wins over a number."""
    found: dict[str, Column] = {}
    for wish in list_items(wishes, lambda entry: by_name(columns, [entry])[0]):
        found |= {column.name: column for column in _span(columns, wish)}
    return list(found.values())


def _span(columns: Sequence[Column], wish: str) -> list[Column]:
    if column := _one(columns, wish):
        return [column]
    for sign in ("..", "-"):
        ends = [_one(columns, end) for end in wish.split(sign)]
        if len(ends) == 2 and ends[0] and ends[1]:
            first, last = sorted([ends[0].heading.position, ends[1].heading.position])
            return [column for column in columns if first <= column.heading.position <= last]
    names = reading.some([column.name for column in columns], 30)
    raise InputError(reading.NO_SUCH_COLUMN(column=wish, columns=names))


def _one(columns: Sequence[Column], wish: str) -> Column | None:
    numbered = (column for column in columns if str(column.heading.position + 1) == wish.strip())
    return by_name(columns, [wish])[0] or next(numbered, None)
