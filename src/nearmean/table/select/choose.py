"""Choose the columns and rows to cluster, and say why the others are left out."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from nearmean.table import limits
from nearmean.table.cells import blanks
from nearmean.table.cells.column import Block, Column, Origin
from nearmean.table.cells.levels import levels_of
from nearmean.table.options import Missing, ReadOptions
from nearmean.table.select import hints, overweight, surveys, totals
from nearmean.table.select.draft import Draft, Unseen
from nearmean.table.select.marked import marked_averages, marked_totals
from nearmean.table.select.names import given_names, name_columns
from nearmean.table.select.pick import pick, pick_one
from nearmean.table.select.roles import Role, judge, likeliest_vectors
from nearmean.table.shape.positions import find_splits
from nearmean.wording import InputError, questions, reading

_LABEL_COLUMNS = 3
_FEW_LEVELS = 10
"""A category may have so many, even if that is one for every other row."""


def choose(block: Block, origin: Origin, options: ReadOptions, unseen: Unseen | None = None) -> Draft:
    draft = Draft(block, origin, unseen, keep_codes=options.keep_codes, splits=find_splits(block))
    choice = _Choice(draft, options)
    choice.judge()
    if not choice.used() and not options.keep_totals:
        choice.leave_out_marked_totals()
    if not choice.used() or any(column.heading.length for column in choice.used()):
        draft.rule = options.missing or "skip"
    else:
        if not options.keep_totals:
            choice.leave_out_totals()
        draft.rule = options.missing or choice.rule_for_blanks()
        choice.leave_out_idle_columns()
        choice.leave_out_overweight_columns()
        draft.measurements = choice.measurements
    draft.used = (choice.wanted or choice.used()) + choice.added
    draft.categories = choice.of("category") + choice.of("flag")
    choice.take_levels()
    choice.note_columns()
    return draft


def counted_levels(column: Column, option: str, most: int) -> tuple[str, ...]:
    levels = levels_of(column)
    if not 2 <= len(levels) <= most:
        raise InputError(
            questions.LEVEL_COUNT(option=option, most=most, column=column.name, count=len(levels))
        )
    return levels


def _is_worded(column: Column) -> bool:
    numbers = int(np.count_nonzero(~np.isnan(column.numbers)))
    return not column.heading.nested and len(column.word_rows()) > numbers


class _Choice:
    def __init__(self, draft: Draft, options: ReadOptions) -> None:
        self.draft, self.options = draft, options
        columns = draft.block.columns
        self.names = given_names(draft.block, options.name)
        dropped = {column.name for column in self.picked(options.drop)}
        self.label, self.weight = (
            None if wish is None else pick_one(columns, wish, option)
            for option, wish in (("--label", options.label), ("--weight", options.weight))
        )
        draft.weight = self.weight.name if self.weight else None
        self.wanted = [column for column in self.picked(options.columns) if column.name not in dropped]
        kinds = [column for column in self.picked(options.categories) if column.name not in dropped]
        named = {column.name for column in self.wanted}
        self.added = [column for column in kinds if column.name not in named]
        """The categories that take part beside the columns wanted or found."""
        if self.label and self.label.name in (column.name for column in self.wanted + kinds):
            raise InputError(questions.TWO_ROLES(column=self.label.name, option="--label"))
        self.worded = {column.name for column in self.wanted if _is_worded(column)}
        self.worded |= {column.name for column in kinds}
        if options.columns and not self.wanted:
            raise InputError(reading.ALL_DROPPED())
        settled = dropped | {column.name for column in self.wanted + kinds + self.names}
        settled |= {column.name for column in (self.label, self.weight) if column}
        settled |= {column.heading.part_of for column in columns if column.heading.part_of}
        self.open = [column for column in columns if column.name not in settled]
        self.roles: dict[str, Role] = {}
        self.measurements: list[Column] = []
        """Of the whole table, with those that --columns and --drop leave out."""

    def picked(self, wishes: Sequence[str]) -> list[Column]:
        """A column that was cut in two stands for both."""
        columns, parts = self.draft.block.columns, defaultdict(list)
        for column in columns:
            parts[column.heading.part_of].append(column)
        return [part for column in pick(columns, wishes) for part in parts.get(column.name, [column])]

    def judge(self) -> None:
        draft = self.draft
        kept = draft.kept_part(draft.block.columns)
        places = draft.block.lines if self.options.where else draft.places
        roles = dict(zip((column.name for column in kept), judge(kept, places[draft.kept]), strict=True))
        roles |= dict.fromkeys(surveys.bookkeeping(kept, roles), "bookkeeping")
        roles |= dict.fromkeys((column.name for column in self.names), "id")
        self.roles = {column.name: roles[column.name] for column in self.open}
        roles |= dict.fromkeys(self.worded, "category")
        self.measurements = [one for one in draft.block.columns if roles[one.name] == "measurement"]
        rated = {column.name for column in self.measurements + self.wanted}
        draft.answer_codes = surveys.answer_codes([column for column in kept if column.name in rated])
        draft.names = self.names
        if self.options.name is None:
            rows = len(draft.kept) + (draft.unseen.rows if draft.unseen else 0)
            found = name_columns(
                [one for one in kept if one.name in self.roles], [*self.roles.values()], rows
            )
            draft.names = [draft.block.columns[column.heading.position] for column in found]

    def of(self, role: Role) -> list[Column]:
        return [column for column in self.open if self.roles[column.name] == role]

    def used(self) -> list[Column]:
        """Without the categories."""
        numeric = [column for column in self.wanted if column.name not in self.worded]
        for column in self.draft.kept_part(numeric):
            if np.isnan(column.numbers).all() and not column.heading.length:
                phrase = reading.NOT_VECTORS if column.heading.nested else reading.NOT_NUMBERS
                raise InputError(phrase(column=column.name))
        if self.wanted:
            return numeric
        used = likeliest_vectors(self.of("vectors")) or self.of("measurement")
        if used or self.added:
            return used
        self.draft.notes.clear()
        self.draft.names = []
        self.note_columns()
        raise InputError(reading.NO_COLUMNS(reasons=reading.sentences(self.draft.notes)))

    def take_levels(self) -> None:
        draft, levels = self.draft, {}
        for column in draft.kept_part([one for one in draft.used if one.name in self.worded]):
            levels[column.name] = found = levels_of(column)
            if len(found) > min(limits.LEVELS, max(_FEW_LEVELS, len(draft.kept) // 2)):
                raise InputError(questions.TOO_MANY_LEVELS(column=column.name, count=len(found)))
        draft.levels = levels
        if self.label:
            draft.label = (
                self.label.name,
                counted_levels(self.label.take(draft.kept), "--label", limits.CLASSES),
            )

    def leave_out_marked_totals(self) -> list[Column]:
        """Returns the columns in which a mark was sought."""
        draft, before = self.draft, len(self.draft.kept)
        first_used = min((column.heading.position for column in self.used()), default=0)
        labels = draft.block.columns[: min(first_used, _LABEL_COLUMNS)]
        labels += [*draft.names, draft.block.columns[0]]
        labels = list({column.name: column for column in labels}.values())
        draft.leave_out(marked_totals(labels, before, sampled=draft.is_partial), reading.MARKED_TOTALS)
        if len(draft.kept) < before:
            self.judge()
        return labels

    def leave_out_totals(self) -> None:
        draft, labels = self.draft, self.leave_out_marked_totals()
        if not draft.is_partial:
            averages = marked_averages(draft.kept_part(labels), draft.numbers(self.used())[0])
            draft.leave_out(averages, reading.MARKED_TOTALS)
            if averages.any():
                self.judge()
        values, coded = draft.numbers(used := self.used())
        measured = np.flatnonzero(blanks.measured_rows(values))
        nameless = np.zeros(len(values), bool)
        if draft.names:
            name = draft.kept_part(draft.names[:1])[0]
            nameless = np.isnan(name.numbers) & ~name.typed_rows()
        summed = np.zeros(len(values), bool)
        values = values if len(measured) == len(values) else values[measured]
        unseen = draft.unseen.counts_and_sums(used, coded) if draft.is_partial and draft.unseen else None
        summed[measured] = totals.summed_totals(values, nameless[measured], unseen)
        draft.leave_out(summed, reading.SUMMED_TOTALS)
        if summed.any():
            self.judge()

    def rule_for_blanks(self) -> Missing:
        """What a blank means is a fact about the whole table, whichever columns are clustered."""
        if self.measurements and np.isnan(self.draft.numbers(self.used())[0]).any():
            values = self.draft.numbers(self.measurements)[0]
            if blanks.are_compositions(values[blanks.measured_rows(values)]):
                self.draft.notes.append(reading.COMPOSITIONS())
                return "zero"
        return "skip"

    def leave_out_idle_columns(self) -> None:
        """Constant columns, and mostly blank ones unless that would leave next to none."""
        if self.wanted:
            return
        values = self.draft.numbers(used := self.used())[0]
        measured = blanks.measured_rows(values)
        values = values if measured.all() else values[measured]
        if self.draft.rule == "zero":
            values = np.nan_to_num(values)
        varies = np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)
        sparse = 2 * np.isnan(values).sum(axis=0) > len(values)
        if (varies & ~sparse).sum() < min(2, varies.sum() / 2):
            sparse &= ~varies
        for column, is_sparse, is_varied in zip(used, sparse, varies, strict=True):
            if is_sparse or not is_varied:
                self.roles[column.name] = "sparse" if is_sparse else "constant"

    def leave_out_overweight_columns(self) -> None:
        if self.wanted or not self.used():
            return
        draft = self.draft
        values, codes = draft.numbers(used := self.used())
        titled = [place for place, column in enumerate(used) if hints.SUM.search(hints.words(column.name))]
        if found := overweight.summed_column(values, titled):
            column, parts = used[found[0]], [used[part].name for part in found[1]]
            self.roles[column.name] = "sum"
            draft.notes.append(reading.SUMMED_COLUMN(column=column.name, parts=reading.some(parts)))
            values, codes = draft.numbers(used := self.used())
        unseen = draft.unseen.counts_and_sums(used, codes) if draft.unseen else None
        for place in np.flatnonzero(overweight.flags(values, unseen)):
            self.roles[used[place].name] = "flag"

    def note_columns(self) -> None:
        draft = self.draft
        naming = [column.name for column in draft.names]
        if naming and not self.names:
            draft.notes.append((reading.PANEL_NAMES if naming[1:] else reading.NAMES)(column=naming))
        if self.wanted:
            return
        for used in likeliest_vectors(self.of("vectors")):
            draft.notes.append(reading.VECTORS(column=used.name, length=used.heading.length))
            if others := [one.name for one in self.of("vectors") + self.of("measurement") if one is not used]:
                draft.notes.append(reading.BESIDE_VECTORS(columns=reading.some(others, 12)))
        for role, reason in reading.LEFT_OUT.items():
            columns = [column for column in self.open if self.roles[column.name] == role]
            names = [
                one.name
                for one in columns
                if one.name not in naming and (one.heading.named or role != "empty")
            ]
            if names:
                draft.notes.append(reason(columns=reading.some(names, 12)))
