"""Put a recipe between a file's blocks and the choice of columns: a new one, or a saved model's."""

from collections import deque
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import TypeVar, cast

import numpy as np

from nearmean.table import limits
from nearmean.table.cells.blanks import sentinels
from nearmean.table.cells.column import Blocks, CellBlock, Column, Heading, Origin, joined, joined_and_emptied
from nearmean.table.derive.lines import Lines, split_formulas, zero_if_none
from nearmean.table.derive.plan import Plan, named_by
from nearmean.table.options import ReadOptions, row_numbers
from nearmean.table.pick import by_name, find_span, pick, wished
from nearmean.table.recipe import Recipe
from nearmean.table.select.names import joined_name
from nearmean.table.select.roles import MOST_LEVELS, as_category, holds_numbers
from nearmean.table.select.signs import sampled
from nearmean.table.select.surveys import MOST_POINTS
from nearmean.table.shape.keys import combined, is_determined
from nearmean.table.shape.where import filtered_names
from nearmean.table.stream.budget import Budget
from nearmean.table.stream.passes import StreamedTable
from nearmean.table.value import Category, Measure, Rows, Table
from nearmean.table.watching import Watcher, unwatched
from nearmean.wording import InputError, Style, questions, reading, terminal
from nearmean.wording.table import deriving as say

_Table = TypeVar("_Table", bound=Table)
_MOST_CODES, _BLOCKS_AHEAD = 6, 4


class Derivation:
    """`blocks` are the table after the steps, and `options` are left to apply to it."""

    def __init__(
        self, blocks: Blocks, options: ReadOptions, origin: Origin, watch: Watcher = unwatched
    ) -> None:
        head, blocks, is_whole = _head(blocks, options, origin)
        plan = Plan(head, options, is_whole)
        self._header = tuple(column.name for column in head.columns)
        self.recipe, self._survey = plan.recipe, plan.survey
        origin.notes += plan.notes
        if self.recipe.per:
            grouped, measures, periods = _grouped(blocks, plan.block, plan.recipe, options, origin, watch)
            self.recipe = replace(self.recipe, periods=periods)
            self.blocks, columns = iter([grouped]), grouped.columns
            options = _for_names(options, plan.block, grouped, measures, self.recipe)
        else:
            self.blocks, columns = _line_by_line(blocks, self.recipe, origin), plan.block.columns
            options = _for_lines(options, plan.block, self.recipe)
        self._asked = [column.name for column in pick(columns, options.profile)]
        for name in named_by(columns, *options.categories, *options.keep).intersection(self._asked):
            raise InputError(questions.TWO_ROLES(column=name, option="--profile"))
        self._background = [name for name in plan.background if not self.recipe.per]
        if self._background:
            origin.notes.append(say.BACKGROUND(columns=reading.some(self._background, 12)))
        self.options = replace(options, drop=(*options.drop, *self._asked, *self._background))

    def described(self, table: _Table) -> _Table:
        rows = table.specimen if isinstance(table, StreamedTable) else table
        columns = {one.name: cast("Column", one) for one in rows.original}
        profiled = []
        for name in (*self._asked, *self._background):
            if found := name in columns and _profiled(columns[name].take(rows.kept)):
                profiled.append(found)
            elif name in self._asked and not self.options.by:
                raise InputError(say.NO_PROFILE(column=name, most=4 * MOST_LEVELS))
        return replace(
            table,
            recipe=self.recipe,
            survey=self._survey,
            profiled=tuple(profiled),
            source_header=self._header,
        )


def replayed(
    blocks: Blocks, recipe: Recipe, columns: Sequence[str], options: ReadOptions, origin: Origin
) -> Blocks:
    """New rows after a model's recipe. Rows that have its `columns`, and not what these are made of, pass."""
    options = replace(options, per=",".join(recipe.per) or None)
    head, blocks, is_whole = _head(blocks, options, origin)
    inputs = _inputs(recipe)
    found = dict(zip(inputs, by_name(head.columns, inputs), strict=True))
    if missing := [name for name in inputs if not found[name]]:
        if not all(by_name(head.columns, columns)):
            present = reading.some([column.name for column in head.columns], 30)
            raise InputError(reading.MISSING_COLUMNS(missing=reading.some(missing, 30), columns=present))
        recipe = Recipe(recipe.codes, recipe.ratings, recipe.reversed)
    wanted = [*inputs, *recipe.ratings, *recipe.reversed]
    names = {one.name: name for name, one in zip(wanted, by_name(head.columns, wanted), strict=True) if one}
    head, blocks = _renamed(head, names), (_renamed(block, names) for block in blocks)
    if recipe.dates:
        from nearmean.table.derive.dates import find_format

        dated = [column for column in head.columns if column.name in recipe.dates]
        recipe = replace(
            recipe, dates={one.name: find_format(one, is_whole, recipe.dates[one.name]) for one in dated}
        )
    if not recipe.per:
        return _line_by_line(blocks, recipe, origin)
    grouped = _grouped(blocks, Lines(recipe).applied(head), recipe, options, origin, unwatched)[0]
    # New lines may lack an hour or a month.
    absent = [name for name, one in zip(columns, by_name(grouped.columns, columns), strict=True) if not one]
    for name in absent if recipe.across else ():
        is_zero = _formula_of(name, recipe) in zero_if_none(recipe.formulas)
        numbers = np.full(len(grouped), 0.0 if is_zero else np.nan)
        grouped.columns.append(Column(Heading(name, len(grouped.columns), measured=True), numbers))
    return iter([grouped])


def _head(blocks: Blocks, options: ReadOptions, origin: Origin) -> tuple[CellBlock, Blocks, bool]:
    """The rows to decide on, all the blocks again, and whether those rows are all there are."""
    budget, held, rows = Budget(origin.memory), [], 0
    for block in blocks:
        held.append(block)
        rows += len(block)
        if not budget.admits(block) or (options.groups and rows >= limits.LOG_HEAD):
            starts = np.cumsum([0, *map(len, held)])
            head = joined(held[: np.searchsorted(starts, limits.STREAM_HEAD)])
            return head, chain((held.pop(0) for _ in range(len(held))), blocks), False
    whole = gathered(held)
    return whole, iter([whole]), True


def gathered(blocks: list[CellBlock]) -> CellBlock:
    """Join the blocks, and empty the list so that their memory is free again."""
    if not any(len(block) and block.columns for block in blocks):
        raise InputError(reading.NO_NUMBERS())
    return joined_and_emptied(blocks)


def _line_by_line(blocks: Blocks, recipe: Recipe, origin: Origin) -> Blocks:
    if not recipe:
        yield from blocks
        return
    origin.quick_to_reread = False  # a stream keeps the rows with their new columns
    lines = Lines(recipe)
    yield from map(lines.applied, blocks)
    origin.notes += lines.notes()


def _grouped(
    blocks: Blocks, head: CellBlock, recipe: Recipe, options: ReadOptions, origin: Origin, watch: Watcher
) -> tuple[CellBlock, list[str], dict[str, tuple[float, ...]]]:
    """The rows, the names of the columns that the formulas gave, and the recipe's `periods`."""
    from nearmean.table.derive.per import Grouping

    keys = pick(head.columns, [*recipe.per, *filter(None, [options.by])])
    codes, spent = combined(keys), {recipe.across, *(column.name for column in keys)}
    others = [one for one in head.columns if one.name not in spent and not one.heading.nested]
    named = np.union1d(keys[0].word_rows(), np.flatnonzero(~np.isnan(keys[0].numbers)))
    attributes = [one.heading for one in others if _is_attribute(one.take(named), codes[named])]
    lines, dropped = Lines(recipe), row_numbers(options.drop_rows)
    parsed = {*lines.numeric_inputs, *recipe.ratings, *filtered_names(options.where, head.columns)}
    origin.verbatim = {
        one.heading.position for one in head.columns if one.name not in parsed and sampled(one).is_worded()
    }
    grouping = Grouping(lines, [one.heading for one in keys], attributes, Budget(origin.memory).bytes)

    def add(block: CellBlock) -> None:
        grouping.add(lines.applied(block), np.isin(block.lines, dropped) if dropped else None)

    waiting: deque[Future[None]] = deque()
    with ThreadPoolExecutor(1) as thread:  # so that the file is read meanwhile
        for block in filter(len, blocks):
            waiting.append(thread.submit(add, block))
            if len(waiting) > _BLOCKS_AHEAD:
                waiting.popleft().result()
            watch(terminal.READING(), int(1000 * origin.share_read), 1000)
    for added in waiting:
        added.result()
    origin.quick_to_reread = False
    block = grouping.grouped()
    first, *later = grouping.notes
    # The option that undoes the grouping is of no use to one who asked for it.
    origin.notes += [first.styled(Style.NO_OPTION) if options.per else first, *lines.notes(), *later]
    return block, grouping.measures, grouping.periods


def _is_attribute(column: Column, codes: Rows) -> bool:
    """Whether the cells that are filled have one value for each code."""
    filled = np.flatnonzero(column.typed_rows() | ~np.isnan(column.numbers))
    return bool(len(filled)) and is_determined(
        column.take(filled), np.unique(codes[filled], return_inverse=True)[1]
    )


def _for_lines(options: ReadOptions, block: CellBlock, recipe: Recipe) -> ReadOptions:
    """Scores take the place of their items, and formulas take part."""
    items = {item for own in recipe.scores.values() for item in own}
    if options.columns and items:
        chosen = [column.name for column in pick(block.columns, options.columns)]
        columns = [name for name in chosen if name not in items] + list(recipe.scores)
        return replace(options, columns=tuple(dict.fromkeys(columns)))
    if options.columns:
        return options
    taken = named_by(
        block.columns, options.label, options.weight, options.by, *options.profile, *options.categories
    )
    new = [name for name in (*recipe.scores, *recipe.formulas) if name not in taken]
    unused = sorted(items - named_by(block.columns, *options.keep))
    return replace(options, keep=(*options.keep, *new), drop=(*options.drop, *unused))


def _for_names(
    options: ReadOptions, lines: CellBlock, grouped: CellBlock, measures: Sequence[str], recipe: Recipe
) -> ReadOptions:
    """A column of the log that an option names stands for the new columns that are made of it."""
    terms, present = split_formulas(recipe.formulas)[1], {column.name for column in grouped.columns}

    def made_of(names: Collection[str]) -> list[str]:
        formulas = {name for name, term in terms.items() if {name, *term.columns()}.intersection(names)}
        return [name for name in measures if _formula_of(name, recipe) in formulas]

    def carried_over(wishes: Sequence[str], are_lost: bool = False) -> tuple[str, ...]:
        left: list[str] = []
        for wish in wished([*lines.columns, *grouped.columns], wishes):
            own = [column.name for column in find_span(lines.columns, wish)]
            if not own or wish in present:
                left += made_of([wish]) if wish in terms else [wish]
            elif found := [name for name in own if name in present] or made_of(own):
                left += found
            elif not are_lost:
                raise InputError(say.VARIES(column=wish, names=recipe.per))
        return tuple(left)

    for wish in filter(None, (options.label, options.weight)):
        carried_over([wish])
    categories, keep, profile = map(carried_over, (options.categories, options.keep, options.profile))
    taken = named_by(grouped.columns, options.label, options.weight, *profile)
    return replace(
        options,
        columns=carried_over(options.columns) or tuple(name for name in measures if name not in taken),
        categories=categories,
        keep=keep,
        profile=profile,
        drop=carried_over(options.drop, are_lost=True),
        drop_rows=(),
        name=options.name if options.name in present else joined_name(grouped.columns[: len(recipe.per)]),
        pivot="none",
        keep_codes=True,
    )


def _formula_of(column: str, recipe: Recipe) -> str:
    """A spread column is called by its formula's name and a value, or by the value alone."""
    names = list(split_formulas(recipe.formulas)[1])
    return max((name for name in names if f"{column} ".startswith(f"{name} ")), key=len, default=names[0])


def _inputs(recipe: Recipe) -> list[str]:
    """The file's columns that the scores and the formulas need."""
    of_lines, of_names = split_formulas(recipe.formulas)
    names = [item for items in recipe.scores.values() for item in items] + [*recipe.per, recipe.across or ""]
    names += [name for term in of_lines.values() for name in term.columns()]
    names += [name for term in of_names.values() for one in term.aggregates() for name in one.columns()]
    return [name for name in dict.fromkeys(names) if name and name not in {*recipe.scores, *of_lines}]


def _renamed(block: CellBlock, names: dict[str, str]) -> CellBlock:
    headings = (replace(one.heading, name=names.get(one.name, one.name)) for one in block.columns)
    return CellBlock(
        [replace(one, heading=new) for one, new in zip(block.columns, headings, strict=True)], block.lines
    )


def _profiled(column: Column) -> Category | Measure | None:
    """A few whole numbers are kinds, as 1 and 2 for the sexes are. So are a few numbers among words."""
    numbers = column.numbers
    if not holds_numbers(column) or column.heading.categorical:
        return as_category(column)
    values = np.unique(numbers[~np.isnan(numbers)])
    most = MOST_POINTS if len(column.word_rows()) else _MOST_CODES
    if len(values) <= most and not (values % 1).any():
        return as_category(column)
    return Measure(column.name, np.where(np.isin(numbers, sentinels(numbers)), np.nan, numbers))
