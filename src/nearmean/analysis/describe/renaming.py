"""The user's own names for columns and clusters."""

from collections import Counter
from dataclasses import replace
from difflib import get_close_matches

from nearmean.declaring import list_items
from nearmean.table import Table
from nearmean.table.value import indicator
from nearmean.wording import InputError
from nearmean.wording import refusals as say


def column_names(table: Table, entries: tuple[str, ...]) -> dict[str, str]:
    """From `OLD=NEW`, for the clustered columns and the categories."""
    known, names = (
        [*table.variables, *(one.name for one in (*table.categories, *table.profiled, table.classes) if one)],
        {},
    )
    for item in list_items(entries, lambda entry: entry.rpartition("=")[0].strip() in known):
        old, _, new = map(str.strip, item.rpartition("="))
        if not old or not new:
            raise InputError(say.BAD_OPTION(option="--rename", wanted=say.A_RENAMING(), got=item))
        if old not in known:
            [nearest] = get_close_matches(old, known, n=1, cutoff=0)
            raise InputError(say.NOTHING_TO_RENAME(column=old, nearest=nearest))
        names[old] = new
    [(commonest, count)] = Counter(names.get(name, name) for name in known).most_common(1)
    if names and count > 1:
        raise InputError(say.RENAMED_ALIKE(name=commonest))
    return names


def renamed(table: Table, names: dict[str, str]) -> Table:
    if not names:
        return table

    def new(name: str) -> str:
        return names.get(name, name)

    return replace(
        table,
        columns=tuple(
            new(name) if level is None else indicator(new(name), level) for name, level in table.meanings
        ),
        levels={new(name): levels for name, levels in table.levels.items()},
        categories=tuple(replace(one, name=new(one.name)) for one in table.categories),
        profiled=tuple(replace(one, name=new(one.name)) for one in table.profiled),
        classes=table.classes and replace(table.classes, name=new(table.classes.name)),
    )


def cluster_names(entries: tuple[str, ...], k: int) -> dict[int, str]:
    """By cluster number: from a name for each cluster in turn, or from `NUMBER=NAME` for some."""

    def is_numbered(entry: str) -> bool:
        number, _, name = map(str.strip, entry.partition("="))
        return number.isdecimal() and len(number) < 10 and bool(name)

    items = list(list_items(entries, lambda entry: is_numbered(entry) and entry.count("=") == 1))
    if all(map(is_numbered, items)):
        names = {int(number): name.strip() for number, name in (item.split("=", 1) for item in items)}
        if strangers := [number for number in names if not 1 <= number <= k]:
            raise InputError(say.NO_SUCH_CLUSTER(number=strangers[0], k=k))
        return names
    if len(items) != k or any(map(is_numbered, items)):
        raise InputError(say.NAME_COUNT(count=len(items), k=k))
    return dict(enumerate(items, 1))
