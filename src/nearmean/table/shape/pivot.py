"""Decide how a table is spread: as --pivot says, because it is long, or as a saved model's was."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from nearmean.table.cells.column import CellBlock, Column
from nearmean.table.options import ReadOptions
from nearmean.table.pick import find_span, pick, wished
from nearmean.table.select import hints
from nearmean.table.select.names import given_names, joined_name, saved_names
from nearmean.table.select.roles import KEY_ROLES, Role, holds_numbers, judge
from nearmean.table.select.signs import sampled_rows
from nearmean.table.shape.keys import combined, find_key, is_determined, key_candidates
from nearmean.table.shape.spread import Spread
from nearmean.wording import InputError, Text, shaping

_WIDEST_LONG_TABLE = 120
_FEWEST_NAMES = 5
_FULL, _SPARSE = 0.5, 0.05
"""The least share of its cells that the spread table must fill: without a header that tells, and with one."""


def pivoted(
    block: CellBlock, options: ReadOptions, notes: list[Text], memory: int | None
) -> tuple[CellBlock, ReadOptions]:
    """The spread table, and the options that are left to apply to it."""
    spread = _asked(block, options) if options.pivots else find_long(block, options, len(block))
    if spread is None:
        return block, options
    wide = spread.applied(block, notes, memory, may_be_sparse=options.missing == "zero")

    def carried_over(wishes: Sequence[str]) -> tuple[str, ...]:
        left: list[str] = []
        for wish in wished([*block.columns, *wide.columns], wishes):
            found = [column.name for column in find_span(block.columns, wish)]
            left += [column.name for column in wide.columns if column.name in found] if found else [wish]
            measures = [measure for measure in spread.measures if measure.name in found]
            left += replace(spread, measures=measures).titles()
        return tuple(left)

    name = "none" if (options.name or "").lower() == "none" else joined_name(spread.names)
    columns, categories, drop, keep = map(
        carried_over, (options.columns, options.categories, options.drop, options.keep)
    )
    return wide, replace(options, columns=columns, categories=categories, drop=drop, keep=keep, name=name)


def find_long(block: CellBlock, options: ReadOptions, rows: int) -> Spread | None:
    """One column of values, and others that say of whom and of what. `block` may be a sample of `rows`."""
    if options.pivot is not None or options.categories or not 3 <= len(block.columns) <= _WIDEST_LONG_TABLE:
        return None
    if all(column.typed is None for column in block.columns) and len(block.columns) > 4:
        return None  # a matrix of numbers is spared the search
    roles = _roles(block)
    numeric = [one for one in block.columns if roles[one.name] == "measurement" and _varies(one)]
    measures = _long_measures(numeric)
    is_chosen = any(find_span(measures, wish) for wish in wished(block.columns, options.columns))
    if not measures or (is_chosen and len(measures) == 1):
        return None
    labels = [column for column in block.columns if roles[column.name] in KEY_ROLES]
    is_named = hints.VALUE.fullmatch(hints.words(measures[0].name)) or any(map(_is_indicator, labels))
    key = find_key(labels, rows, _SPARSE if is_named else _FULL, most=5)
    texts = (column for column in labels if roles[column.name] == "text")
    if not key or (not is_named and any(len(column.levels) == len(block) for column in texts)):
        return None  # each row has a name of its own
    subjects = [column for column in key if roles[column.name] != "date" and not _is_indicator(column)]
    if not subjects or (len(measures) > 1 and not any(map(_is_indicator, key))):
        return None
    subject = max(subjects, key=lambda column: (_is_subject(column), len(column.levels)))
    rest = [column for column in key if column is not subject]
    across = [column for column in rest if roles[column.name] != "date"] or rest
    names = [subject, *(column for column in rest if all(column is not one for one in across))]
    if not _FEWEST_NAMES <= combined(names).max() + 1 <= rows / 1.5:
        return None
    beside = [column for column in numeric if all(column is not one for one in measures)]
    return Spread(names, across, measures) if all(_is_attribute(column, key) for column in beside) else None


def as_fitted(block: CellBlock, columns: Sequence[str], named_by: str | None, notes: list[Text]) -> CellBlock:
    """New rows, spread if that gives the columns of the model. It may have 0.5 where the file has 0.50."""
    names = saved_names(block, named_by)
    if not names or set(columns) <= {column.name for column in block.columns}:
        return block
    others = [column for column in block.columns if all(column is not name for name in names)]
    ways = (others, [column.without_spelling() for column in others])
    spreads = [spread for way in ways if (spread := _spread_giving(columns, names, way))]
    if not spreads:
        return block
    return max(spreads, key=lambda spread: len({*columns} & {*spread.titles()})).applied(block, notes)


def _spread_giving(columns: Sequence[str], names: list[Column], others: list[Column]) -> Spread | None:
    wanted = set(columns)
    titles = f" {' '.join(columns)} "
    keys = [one for one in others if any(text and f" {text} " in titles for text in _first_levels(one))]
    numeric = [column for column in others if holds_numbers(column)]
    measures = [column for column in numeric if f" {column.name} " in titles] or _long_measures(numeric)
    for across in (list(some) for size in range(1, 5) for some in combinations(keys[:12], size)):
        spread = Spread(names, across, measures)
        if math.prod(len(one.levels) for one in across) <= 100 * len(wanted) and wanted & {*spread.titles()}:
            return spread
    return None


def _first_levels(column: Column) -> list[str]:
    return [text.removesuffix(" 00:00:00") for text in column.levels.texts[:1000]]


def _asked(block: CellBlock, options: ReadOptions) -> Spread:
    across, roles = pick(block.columns, [str(options.pivot)]), _roles(block)
    others = [column for column in block.columns if all(column is not one for one in across)]
    if not (names := given_names(block, options.name)):
        found = _names_across(others, across, roles)
        names = [column for column in found if not _is_indicator(column)] or found
        across += [column for column in found if all(column is not name for name in names)]
    rows, wishes = combined(names), wished(block.columns, options.columns)
    chosen = {column.name for wish in wishes for column in find_span(others, wish) if holds_numbers(column)}
    measures = [
        column
        for column in others
        if (roles[column.name] == "measurement" or column.name in chosen) and not is_determined(column, rows)
    ]
    if not measures:
        raise InputError(shaping.NOTHING_TO_SPREAD(across=[column.name for column in across]))
    return Spread(names, sorted(across, key=lambda column: column.heading.position), measures)


def _names_across(others: list[Column], across: list[Column], roles: dict[str, Role]) -> list[Column]:
    """The fewest columns that tell the rows apart at each value; else the likeliest, for the refusal."""
    labels = key_candidates([column for column in others if roles[column.name] in KEY_ROLES])
    # A shop may go by a number under any header, if that stands in front.
    labels += key_candidates([one for one in others[:1] if roles[one.name] == "measurement"])
    count = len(across[0].numbers)
    for size in (1, 2, 3):
        unique = [
            some for some in combinations(labels, size) if combined([*some, *across]).max() + 1 == count
        ]
        if unique:
            return list(min(unique, key=lambda some: combined(some).max()))
    if not labels:
        raise InputError(shaping.NO_NAMES(across=[column.name for column in across]))
    return [max(labels, key=lambda column: (_is_subject(column), roles[column.name] in KEY_ROLES))]


def _roles(block: CellBlock) -> dict[str, Role]:
    rows = sampled_rows(np.arange(len(block)))
    sample = block.take(rows)
    return dict(zip((one.name for one in block.columns), judge(sample.columns, sample.lines), strict=True))


def _long_measures(numeric: list[Column]) -> list[Column]:
    """The column called "value", the only one, or one for each year as the World Bank has them."""
    named = [column for column in numeric if hints.VALUE.fullmatch(hints.words(column.name))]
    by_year = all(hints.YEAR_TITLE.fullmatch(hints.words(column.name)) for column in numeric)
    return named[:1] or (numeric if len(numeric) == 1 or by_year else [])


def _is_attribute(column: Column, key: list[Column]) -> bool:
    """A bound of the value, or a number that belongs to one key, such as an indicator's power of ten."""
    is_bound = hints.BOUND.search(hints.words(column.name))
    return bool(is_bound) or any(is_determined(column, one.levels.codes) for one in key)


def _varies(column: Column) -> bool:
    return bool(np.fmax.reduce(column.numbers) > np.fmin.reduce(column.numbers))


def _is_indicator(column: Column) -> bool:
    is_dimension = column.heading.part_of is not None and not _is_subject(column)
    return is_dimension or hints.INDICATOR.search(hints.words(column.name)) is not None


def _is_subject(column: Column) -> bool:
    name = hints.words(column.name)
    return bool(hints.AREA.search(name) or hints.NAME.search(name) or "case word" in hints.header_signs(name))
