"""The ways to read: a table to cluster, whole or in parts, new rows for a saved model, and start centres."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np

from nearmean.table.assemble.draft import Draft
from nearmean.table.assemble.extract import matrix
from nearmean.table.cells.column import Blocks, CellBlock, Column, Origin
from nearmean.table.derive.steps import Derivation, gathered, replayed
from nearmean.table.formats.source import read_blocks
from nearmean.table.options import ReadOptions
from nearmean.table.pick import by_name
from nearmean.table.recipe import Recipe
from nearmean.table.select.choose import choose
from nearmean.table.select.names import given_names, name_columns, saved_names
from nearmean.table.select.roles import Role, judge
from nearmean.table.shape.pivot import as_fitted, pivoted
from nearmean.table.shape.positions import splits_named
from nearmean.table.shape.split import Parts, split
from nearmean.table.shape.transpose import transposed
from nearmean.table.shape.where import meeting
from nearmean.table.stream.budget import Budget
from nearmean.table.stream.opening import stream_file
from nearmean.table.stream.stamp import Stamp
from nearmean.table.value import Blanks, LevelsOf, Matrix, Table, indicated
from nearmean.table.watching import Watcher, unwatched
from nearmean.wording import InputError, Style, Text, reading, shaping
from nearmean.wording.table.roles import MOSTLY_TEXT

_DEFAULTS = ReadOptions()
_Read = TypeVar("_Read")
_FEWEST_ROWS, _SHEETS_TRIED = 3, 10
_NOT_THE_TABLE = (
    reading.NO_NUMBERS,
    reading.NO_COLUMNS,
    MOSTLY_TEXT,
    reading.NO_MEASURED_ROW,
    reading.FEW_ROWS,
    reading.NO_SUCH_COLUMN,
    reading.MISSING_COLUMNS,
)
"""Refusals after which a workbook's next sheet is tried. Any other is about a table that should be mended."""


def read_table(
    source: Any,
    options: ReadOptions = _DEFAULTS,
    memory: str | int | None = None,
    wanted: Sequence[str] = (),
    watch: Watcher = unwatched,
) -> Table:
    """Read a path, "-" for standard input, a DataFrame or an array.

    Rows that outgrow their share of `memory` are streamed. The sample then holds the `wanted` rows.
    """

    def read(options: ReadOptions, origin: Origin) -> Table:
        stamp, budget = Stamp(source), Budget(memory)
        origin.memory = budget.bytes
        steps = Derivation(_blocks(source, options, origin), options, origin, watch)
        blocks, options = steps.blocks, steps.options
        held: list[CellBlock] = []
        for block in blocks:
            held.append(block)
            if not budget.admits(block):
                options = _with_own_weights(options, origin)
                return steps.described(
                    stream_file(held, blocks, origin, options, stamp, budget, wanted, watch)
                )
        table = _decided(gathered(held), origin, _with_own_weights(options, origin))
        if table.n_rows < _FEWEST_ROWS and (origin.next_sheets or options.sheet != asked_sheet):
            raise InputError(reading.FEW_ROWS(count=table.n_rows))
        return steps.described(table)

    asked_sheet = options.sheet
    return _from_a_usable_sheet(read, options)


def read_parts(source: Any, options: ReadOptions, memory: str | int | None) -> Parts:
    """A table for each value of the column `by`."""

    def read(options: ReadOptions, origin: Origin) -> Parts:
        budget, held = Budget(memory), []
        origin.memory = budget.bytes
        steps = Derivation(_blocks(source, options, origin), options, origin)
        for block in steps.blocks:
            held.append(block)
            if not budget.admits(block):
                raise InputError(shaping.NEEDS_MEMORY(option="--by"))
        parts = split(gathered(held), origin, _with_own_weights(steps.options, origin))
        tables = {value: steps.described(table) for value, table in parts.tables.items()}
        return Parts(parts.column, tables, steps.described(parts.whole))

    return _from_a_usable_sheet(read, options)


def read_new_rows(
    source: Any,
    columns: Sequence[str],
    blanks: Blanks,
    options: ReadOptions = _DEFAULTS,
    named_by: str | None = None,
    levels: LevelsOf | None = None,
    recipe: Recipe | None = None,
) -> Table:
    """Read the named columns, in that order. None is judged, and no row is taken for a total."""
    read = partial(_new_rows, source, columns, blanks, named_by, levels or {}, recipe or Recipe())
    return _from_a_usable_sheet(read, options)


def _new_rows(
    source: Any,
    columns: Sequence[str],
    blanks: Blanks,
    named_by: str | None,
    levels: LevelsOf,
    recipe: Recipe,
    options: ReadOptions,
    origin: Origin,
) -> Table:
    titles, origin.is_wide = tuple(columns), len(columns) > 1
    columns = list(dict.fromkeys(name for name, _ in indicated(titles, levels)))
    if hasattr(source, "iloc") and source.ndim == 1 and columns[0] in map(str, source.index):
        source = source.to_frame().T  # one row of a DataFrame
    # Named as categories, the model's levels and names keep their text in a long file too.
    labels = (*levels, *(named_by or "").split(" + "))
    blocks = _blocks(source, replace(options, categories=labels), origin)
    block = gathered(list(replayed(blocks, recipe, columns, options, origin) if recipe else blocks))
    if options.transpose:
        turned = _decided(block, origin, options)
        block = CellBlock(cast("list[Column]", list(turned.original)), turned.lines)
        origin.notes = list(turned.decisions)
    block = as_fitted(block, columns, named_by, origin.notes)
    keep_codes = options.keep_codes or blanks.keeps_codes
    draft = Draft(block, origin, keep_codes=keep_codes, splits=splits_named(block, columns))
    used = _matched(draft.block, columns)
    found = zip(by_name(used, list(levels)), levels.values(), strict=True)
    draft.levels = {column.name: own for column, own in found if column}
    for column in used:
        if column.name not in draft.levels and np.isnan(column.numbers).all() and len(column.word_rows()):
            raise InputError(reading.NOT_NUMBERS(column=column.name))
    draft.names = given_names(draft.block, options.name)
    if options.name is None:
        draft.names = saved_names(draft.block, named_by)
        draft.names = draft.names or name_columns(*_judged_others(draft.block, used), len(block))
    # Matched by name, since the file may spell a column otherwise than the model.
    coded = zip(by_name(used, list(blanks.codes)), blanks.codes.values(), strict=True)
    draft.answer_codes = {column.name: codes for column, codes in coded if column}
    draft.used, draft.rule = used, blanks.rule
    if blanks.rule == "zero":
        others, roles = _judged_others(draft.block, used)
        draft.measurements = [one for one, role in zip(others, roles, strict=True) if role == "measurement"]
    return replace(draft.finish(given=blanks), columns=titles, levels=levels)


def read_centres(source: Any, columns: Sequence[str]) -> Matrix:
    """A centre a row, in original units: by name under a header, else by position."""
    block = gathered(list(_blocks(source, _DEFAULTS, Origin(is_wide=len(columns) > 1))))
    if any(column.heading.named for column in block.columns):
        used = _matched(block, columns)
    else:
        used = [column for column in block.columns if not np.isnan(column.numbers).all()]
        if len(used) != len(columns):
            raise InputError(reading.CENTRE_WIDTH(found=len(used), columns=reading.some(columns, 30)))
    centres = matrix(used)
    for row, position in np.argwhere(np.isnan(centres))[:1]:
        place = reading.CELL(line=int(block.lines[row]), column=columns[position])
        raise InputError(reading.CENTRE_BLANK(place=place))
    return centres


def _from_a_usable_sheet(read: Callable[[ReadOptions, Origin], _Read], options: ReadOptions) -> _Read:
    """From a workbook's fullest sheet, or, if that is not the table, from the next that is."""
    origin = Origin()
    try:
        return read(options, origin)
    except InputError as refusal:
        cause = cast("Text", refusal.text.values.get("message", refusal.text))  # without "Did you mean"
        for sheet in origin.next_sheets[:_SHEETS_TRIED] if cause.phrase in _NOT_THE_TABLE else []:
            others = [origin.sheet, *(other for other in origin.next_sheets if other != sheet)]
            notes = [
                reading.UNUSABLE_SHEET(sheet=origin.sheet, cause=cause.styled(Style.NO_OPTION)),
                reading.PART(part=sheet, others=reading.some(others)),
            ]
            with suppress(InputError):
                return read(replace(options, sheet=sheet), Origin(notes=notes))
        raise


def _with_own_weights(options: ReadOptions, origin: Origin) -> ReadOptions:
    """The weights that a format gives its rows count, unless they are dropped or others are asked for."""
    own = origin.weight_column
    if own is None or options.weight == own:
        return options
    if options.weight is not None or options.transpose or own in options.drop:
        return replace(options, drop=(*options.drop, own))
    return replace(options, weight=own)


def _decided(block: CellBlock, origin: Origin, options: ReadOptions) -> Table:
    block, options = pivoted(block, options, origin.notes, origin.memory)
    table = choose(block, origin, options).finish()
    return transposed(table) if options.transpose else table


def _blocks(source: Any, options: ReadOptions, origin: Origin) -> Blocks:
    return meeting(read_blocks(source, options, origin), options, origin)


def _matched(block: CellBlock, names: Sequence[str]) -> list[Column]:
    """Names such as v[1], v[2] are together one column, where the file has lists called v."""
    stems = [re.sub(r"\[\d+\]$", "", name) for name in names]
    lists = by_name([column for column in block.columns if column.heading.nested], stems)
    widths = Counter(column.name if column else name for name, column in zip(names, lists, strict=True))
    for column in filter(None, lists):
        if column.heading.length != widths[column.name]:
            raise InputError(reading.VECTOR_LENGTH(column=column.name, length=widths[column.name]))
    names = list(widths)
    found = by_name(block.columns, names)
    if missing := [name for name, column in zip(names, found, strict=True) if column is None]:
        present = reading.some([column.name for column in block.columns], 30)
        raise InputError(reading.MISSING_COLUMNS(missing=reading.some(missing, 30), columns=present))
    return [column for column in found if column]


def _judged_others(block: CellBlock, used: Sequence[Column]) -> tuple[list[Column], list[Role]]:
    taken = {column.name for column in used}
    others = [column for column in block.columns if column.name not in taken]
    return others, judge(others, np.arange(len(block)))
