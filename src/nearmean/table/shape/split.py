"""Split a table by the values of one column. Its columns are judged once, so the parts are comparable."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import numpy as np

from nearmean.table import limits
from nearmean.table.assemble.extract import listed_rows
from nearmean.table.cells.column import CellBlock, Column, Origin
from nearmean.table.cells.levels import as_levels, levels_of
from nearmean.table.options import ReadOptions, row_numbers
from nearmean.table.pick import by_name, pick_one
from nearmean.table.select.choose import choose, counted_levels
from nearmean.table.select.names import given_names, joined_name
from nearmean.table.shape.pivot import pivoted
from nearmean.table.shape.where import selecting
from nearmean.table.value import Rows, Table
from nearmean.wording import InputError, Text, questions, reading
from nearmean.wording.table.roles import DROPPED_ROWS

_TOLD_BY_EACH_PART = (
    reading.NAMES,
    reading.PANEL_NAMES,
    reading.MARKED_TOTALS,
    reading.SUMMED_TOTALS,
    DROPPED_ROWS,
)


@dataclass(frozen=True)
class Parts:
    column: str
    tables: dict[str, Table]
    """By value, in ascending order."""
    whole: Table
    """For exports. Its `kept` are the parts' rows, one part after another."""


@contextmanager
def in_group(column: str, value: str) -> Iterator[None]:
    """A refusal says which group it is about."""
    try:
        yield
    except InputError as error:
        group = questions.GROUP(column=column, value=value)
        raise InputError(questions.IN_GROUP(group=group, cause=error.text)) from error


def split(block: CellBlock, origin: Origin, options: ReadOptions) -> Parts:
    name = pick_one(block.columns, str(options.by), "--by").name
    block, options = _shaped(block, name, options, origin)
    block = selecting(block, [name])
    column = pick_one(block.columns, name, "--by")
    options = replace(options, drop=(*options.drop, name))
    draft = choose(
        block, origin, replace(options, drop=(*options.drop, *_names_within(block, column, options)))
    )
    if options.where and len(levels_of(column.take(draft.kept))) == 1:
        raise InputError(questions.ONE_GROUP_LEFT(conditions=options.where, column=name))
    values = counted_levels(column.take(draft.kept), "--by", limits.GROUPS)
    codes = as_levels(column, values).codes
    notes = [note for note in draft.notes if note.phrase not in _TOLD_BY_EACH_PART]
    if (strays := listed_rows(block, np.flatnonzero(codes < 0), [])).count:
        notes.append(questions.NO_GROUP(column=name, **strays.values()))
    options = replace(options, columns=tuple(one.name for one in draft.used), missing=draft.rule)
    tables: dict[str, Table] = {}
    kept: list[Rows] = []
    for code, value in enumerate(values):
        rows = np.flatnonzero(codes == code)
        with in_group(name, value):
            part = choose(
                block.take(rows), replace(origin, notes=notes), _for_rows(options, block.lines[rows])
            )
            part.doubts += [doubt for doubt in draft.doubts if doubt.column]
            tables[value] = part.finish()
        kept.append(rows[tables[value].kept])
    return Parts(name, tables, replace(draft.finish(), kept=np.concatenate(kept)))


def _for_rows(options: ReadOptions, lines: Rows) -> ReadOptions:
    return replace(
        options, drop_rows=tuple(map(str, np.intersect1d(row_numbers(options.drop_rows), lines).astype(int)))
    )


def _names_within(block: CellBlock, by: Column, options: ReadOptions) -> list[str]:
    """The columns that name the rows of the largest group. Over all groups they would pass for others."""
    codes = by.levels.codes
    with suppress(InputError):  # the whole table or that group will be refused in its turn
        rows = np.flatnonzero(codes == np.bincount(codes).argmax())
        largest = choose(block.take(rows), Origin(), _for_rows(options, block.lines[rows]))
        return [] if options.name else [column.name for column in largest.names]
    return []


def _shaped(block: CellBlock, by: str, options: ReadOptions, origin: Origin) -> tuple[CellBlock, ReadOptions]:
    """A long table is spread first, though not unasked across the column `by`, which names no row either."""
    told: list[Text] = []
    wide, left = pivoted(block, options, told, origin.memory)
    if wide is block or not (options.pivots or by_name(wide.columns, [by])[0]):
        return block, options
    origin.notes += told
    names = [column for column in given_names(wide, left.name) if column.name != by]
    return wide, replace(left, name=joined_name(names) or "none")
