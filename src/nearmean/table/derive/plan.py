"""Decide a table's recipe from the options and its first rows."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import cast, get_args

import numpy as np

from nearmean.table.cells import blanks
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import CellBlock, Column, Heading
from nearmean.table.derive import ratings, scores
from nearmean.table.derive.formula import Term, quoted, with_exact_names
from nearmean.table.derive.lines import Lines, split_formulas
from nearmean.table.derive.logs import Log
from nearmean.table.options import ReadOptions, is_none
from nearmean.table.pick import find_column, find_span, no_such_column, pick_items, pick_one, wished
from nearmean.table.recipe import DateFormat, DatePart, Recipe, Survey
from nearmean.table.select import hints, surveys
from nearmean.table.select.names import given_names
from nearmean.table.select.signs import sampled
from nearmean.table.value import Codes, Matrix
from nearmean.wording import InputError, Language, Text, reading
from nearmean.wording.table import deriving as say

_WIDEST_SURVEY = 2000
_ABOUT_LINES = ("columns", "categories", "keep", "label", "weight", "name", "pivot", "transpose", "derive")
_EXAMPLES = {"--derive": '"each=income / people"', "--score": '"drive=q1..q4"'}


class Plan:
    def __init__(self, head: CellBlock, options: ReadOptions, is_whole: bool) -> None:
        """`is_whole` says that `head` is the whole table."""
        self.options, self._is_whole = options, is_whole
        self.recipe, self.notes = Recipe(), list[Text]()
        self.survey: Survey | None = None
        self.background: list[str] = []
        """The columns that say who answered a questionnaire."""
        self._head = self.block = head
        """`block` is the head with the steps so far."""
        self._take_ratings()
        self._take_scores()
        self._take_formulas()

    def _extend(self, **steps: object) -> None:
        if any(steps.values()):
            self.recipe = replace(self.recipe, **steps)  # type: ignore[arg-type]
            self.block = Lines(self.recipe).applied(self._head)

    def _named_by(self, *wishes: str | None) -> set[str]:
        return named_by(self.block.columns, *wishes)

    def _take_ratings(self) -> None:
        options = self.options
        if options.ratings and is_none(options.ratings[0]) and len(options.ratings) == 1:
            return
        labels = (options.name, options.label, options.by, options.per, options.pivot)
        words = self._named_by(*labels, *options.categories, *options.drop, *options.profile)
        columns = [one for one in self.block.columns if one.typed is not None and one.name not in words]
        given = ratings.given_marks(columns, options.ratings) if options.ratings else {}
        others = [column for column in columns if column.name not in given]
        usual = ratings.usual_marks(others)
        self._extend(
            ratings=usual | given if usual and scores.are_items(usual, self.block.columns) else given
        )
        self.notes += ratings.notes(columns, self.recipe.ratings)

    def _take_scores(self) -> None:
        options, columns = self.options, self.block.columns
        sets = {name: pick_items(columns, [items]) for name, items in _definitions(options.score, "--score")}
        _refuse_taken(sets, [column.name for column in columns])
        turned = pick_items(columns, options.reverse)
        scored = {one.name: one for own in (*sets.values(), turned) for one in own}
        for column in scored.values():
            if np.isnan(column.numbers).all():
                raise InputError(say.NOT_MARKS(column=column.name))
        found = scores.find_items(columns, self.recipe.ratings) if len(columns) <= _WIDEST_SURVEY else []
        dropped = self._named_by(*options.drop, *options.profile, *options.categories)
        if not (items := {one.name: one for one in found if one.name not in dropped} | scored):
            return
        codes = {} if options.keep_codes else surveys.answer_codes(list(items.values()))

        def answers(names: Collection[str]) -> Matrix:
            lines = Lines(Recipe(codes=codes))
            return np.column_stack([lines.numbers(items[name], self.block) for name in names])

        def ends(item: Column) -> float:
            """From the items of its score, or of the questionnaire, as one item may not reach both ends."""
            if marks := self.recipe.ratings.get(item.name):
                return 1 + max(marks.values())
            own = next((own for own in sets.values() if any(one is item for one in own)), None)
            return scores.scale_ends(answers([one.name for one in own] if own else items))

        uniform = scores.uniform_rows(answers(items))
        self._add_codes(list(scored.values()), codes)
        self._extend(
            reversed={item.name: ends(item) for item in turned},
            scores={name: tuple(one.name for one in own) for name, own in sets.items()},
        )
        items = {column.name: column for column in self.block.columns if column.name in items}
        measured = [
            scores.reliability(name, dict(zip(own, answers(own).T, strict=True)))
            for name, own in self.recipe.scores.items()
        ]
        self.survey = Survey(tuple(items), tuple(measured), uniform)
        self.notes += scores.notes(self.survey, self.recipe.reversed, len(self.block))
        if not self._is_whole and (measured or uniform):
            self.notes.append(say.FIRST_ROWS(rows=len(self.block)))
        taken = self._named_by(options.name, options.label, options.by, options.weight, *options.keep)
        taken |= {*items, *dropped}
        if not options.columns and (len(items) >= scores.FEWEST_ITEMS or measured):
            self.background = [
                one.name for one in columns if scores.is_background(one) and one.name not in taken
            ]

    def _take_formulas(self) -> None:
        formulas: dict[str, str] = {}
        header = {column.name for column in self.block.columns}
        for name, text in _definitions(self.options.derive, "--derive"):
            earlier = [Column(Heading(one, -2), np.empty(0)) for one in formulas if one not in header]
            formulas[name] = with_exact_names(
                name, text, partial(_column_for, [*self.block.columns, *earlier])
            )
        of_lines, of_names = split_formulas(formulas)
        _refuse_taken(of_lines, header)
        self._read(of_lines.values())
        self._extend(formulas={name: formulas[name] for name in of_lines})
        log = Log(self.block, self._is_whole)
        across, part = self._pivot(is_grouped=self.options.groups or bool(of_names))
        if names := self._names(log, is_needed=bool(of_names or part)):
            per = tuple(column.name for column in names)
            formulas |= {} if of_names else self._usual_formulas(log, names, across)
            of_names = split_formulas(formulas)[1]
            _refuse_taken(of_names, per)
            self._read(of_names.values(), [across] if across and part else [])
            undated = ("days",) if part == "hour" else ("days", "hm")
            if across and part and self.recipe.dates[across] in undated:
                raise InputError(say.NO_DATES(column=across))
            self.recipe = replace(self.recipe, formulas=formulas, per=per, across=across, date_part=part)
        elif of_names:
            raise InputError(say.NEEDS_PER(what=next(iter(of_names))))
        elif part:
            raise InputError(say.NEEDS_PER(what=f"--pivot {self.options.pivot}"))

    def _pivot(self, is_grouped: bool) -> tuple[str | None, DatePart | None]:
        options, columns = self.options, self.block.columns
        wish = str(options.pivot)
        column, _, part = wish.replace("：", ":").rpartition(":")
        if options.pivots and column and not find_column(columns, wish):
            if part.strip().lower() not in get_args(DatePart):
                raise InputError(say.NO_SUCH_PART(part=part, parts=get_args(DatePart)))
            return pick_one(columns, column, "--pivot").name, cast("DatePart", part.strip().lower())
        return pick_one(columns, wish, "--pivot").name if options.pivots and is_grouped else None, None

    def _names(self, log: Log, is_needed: bool) -> list[Column]:
        """Unasked, a log stays as it is under any option that is about its lines."""
        options = self.options
        if options.per is not None:
            return given_names(self.block, options.per)
        if is_needed:
            return given_names(self.block, options.name) or log.subjects()[:1]
        if self.survey or any(getattr(options, name) for name in _ABOUT_LINES):
            return []
        subject = log.subject()
        return [subject] if subject and subject.name not in self._named_by(options.by, *options.drop) else []

    def _usual_formulas(self, log: Log, names: list[Column], across: str | None) -> dict[str, str]:
        besides = {across, *self._named_by(self.options.by, self.options.label, *self.options.drop)}
        besides |= {item for items in self.recipe.scores.values() for item in items}
        if across:
            amounts = [column.name for column in log.amounts(names, besides)]
            chosen = [name for name in amounts if name in self._named_by(*self.options.columns)]
            formulas = {name: f"mean({quoted(name)})" for name in chosen or amounts}
            return formulas or {say.FREQUENCY().render(self._language): "count()"}
        averaged = {*self.recipe.ratings, *self.recipe.scores, *(self.survey.items if self.survey else ())}
        if formulas := log.usual_formulas(names, besides, averaged, self._language):
            return formulas
        raise InputError(say.NOTHING_PER(names=[column.name for column in names]))

    @property
    def _language(self) -> Language:
        return "zh" if any(hints.CHINESE.search(column.name) for column in self._head.columns) else "en"

    def _read(self, terms: Collection[Term], dated: Sequence[str] = ()) -> None:
        """Decide how the columns that these formulas take are read: as dates, or as numbers."""
        dated = [*dated, *(name for term in terms for name in term.dated_columns())]
        wanted = {*dated, *(name for term in terms for name in term.numeric_columns())}
        columns = [column for column in self.block.columns if column.name in wanted]
        formats: dict[str, DateFormat] = {}
        for column in columns:
            few = sampled(column)
            first = few.take(few.word_rows()[:1]).as_typed() if few.is_worded() else []
            if column.name in dated or any(map(cells.is_date, first)):
                from nearmean.table.derive.dates import find_format

                formats[column.name] = found = find_format(column, self._is_whole)
                if found in ("dmy", "mdy"):
                    self.notes.append(say.DATE_ORDER(column=column.name, order=say.ORDERS[found]()))
            elif first or column.heading.nested:
                raise InputError(reading.NOT_NUMBERS(column=column.name))
        self.recipe = replace(self.recipe, dates={**self.recipe.dates, **formats})
        self._add_codes([column for column in columns if column.name not in formats], {})

    def _add_codes(self, columns: Sequence[Column], answer_codes: Codes) -> None:
        codes, met = dict(self.recipe.codes), dict[str, set[float]]()
        for column in () if self.options.keep_codes else columns:
            if found := {*blanks.sentinels(column.numbers), *answer_codes.get(column.name, ())}:
                codes[column.name] = tuple(sorted(found))
                met[column.name] = {code for code in found if code in column.numbers}
        if names := [name for name in met if met[name]]:
            shown = [f"{code:g}" for code in sorted(set().union(*met.values()))]
            self.notes.append(reading.CODES(codes=shown, columns=reading.some(names)))
        self.recipe = replace(self.recipe, codes=codes)


def named_by(columns: Sequence[Column], *wishes: str | None) -> set[str]:
    """The names of the columns that these options' values name. A value that names none is passed over."""
    return {one.name for wish in wished(columns, [*filter(None, wishes)]) for one in find_span(columns, wish)}


def _definitions(entries: Sequence[str], option: str) -> list[tuple[str, str]]:
    found: dict[str, str] = {}
    for entry in entries:
        name, _, text = map(str.strip, entry.replace("＝", "=").partition("="))
        if not name or not text or name in found or not name.isprintable():
            raise InputError(
                say.BAD_DEFINITION(option=option, example=_EXAMPLES[option], entry=cells.quoted(entry))
            )
        found[name] = text
    return list(found.items())


def _refuse_taken(names: Collection[str], taken: Collection[str]) -> None:
    for name in (name for name in names if name in taken):
        raise InputError(say.NAME_TAKEN(name=name))


def _column_for(columns: Sequence[Column], wish: str) -> str:
    if column := find_column(columns, wish):
        return column.name
    raise InputError(no_such_column(columns, wish))
