"""Choose the columns and rows to cluster, and say why the others are left out."""

import numpy as np

from nearmean.table.cells import blanks
from nearmean.table.cells.column import Block, Column, Origin, Unseen
from nearmean.table.options import MISSING, Missing, ReadOptions
from nearmean.table.select import totals
from nearmean.table.select.draft import Draft
from nearmean.table.select.extract import matrix
from nearmean.table.select.marked import marked_totals
from nearmean.table.select.pick import pick
from nearmean.table.select.roles import Role, judge, name_column
from nearmean.wording import InputError, reading

_LABEL_COLUMNS = 3


def choose(block: Block, origin: Origin, options: ReadOptions, unseen: Unseen | None = None) -> Draft:
    if options.missing not in (None, *MISSING):
        raise InputError(reading.BAD_RULE(rule=options.missing, rules=MISSING))
    choice = _Choice(Draft(block, origin), options, unseen)
    draft = choice.draft
    choice.judge()
    if not options.keep_totals:
        choice.leave_out_totals()
    rule = choice.rule()
    choice.leave_out_idle_columns(rule)
    draft.used, draft.categories = choice.used(), choice.of("category")
    draft.blanks = blanks.blanks_for(rule, (matrix([column]) for column in draft.kept_part(draft.used)))
    choice.note_columns()
    return draft


def given_name(block: Block, wish: str | None) -> Column | None:
    if wish is None or wish.lower() == "none":
        return None
    found = pick(block.columns, [wish])
    if len(found) != 1:
        raise InputError(reading.ONE_NAME_COLUMN())
    return found[0]


class _Choice:
    def __init__(self, draft: Draft, options: ReadOptions, unseen: Unseen | None) -> None:
        self.draft, self.options, self.unseen = draft, options, unseen
        columns = draft.block.columns
        self.name = given_name(draft.block, options.name)
        dropped = {column.name for column in pick(columns, options.drop)}
        self.wanted = [column for column in pick(columns, options.columns) if column.name not in dropped]
        if options.columns and not self.wanted:
            raise InputError(reading.ALL_DROPPED())
        settled = dropped | {column.name for column in [*self.wanted, self.name] if column}
        self.open = [column for column in columns if column.name not in settled]
        self.roles: dict[str, Role] = {}

    def judge(self) -> None:
        draft = self.draft
        kept = draft.kept_part(draft.block.columns)
        places = self.unseen.places[draft.kept] if self.unseen else draft.kept
        roles = dict(zip((column.name for column in kept), judge(kept, places), strict=True))
        self.roles = {column.name: roles[column.name] for column in self.open}
        draft.name = self.name
        if self.options.name is None:
            found = name_column(draft.kept_part(self.open), list(self.roles.values()))
            draft.name = next((column for column in self.open if found and column.name == found.name), None)

    def of(self, role: Role) -> list[Column]:
        return [column for column in self.open if self.roles[column.name] == role]

    def used(self) -> list[Column]:
        for column in self.draft.kept_part(self.wanted):
            if np.isnan(column.numbers).all():
                raise InputError(reading.NOT_NUMBERS(column=column.name))
        if used := self.wanted or self.of("measurement"):
            return used
        self.draft.notes.clear()
        self.draft.name = None
        self.note_columns()
        raise InputError(reading.NO_COLUMNS(reasons=reading.sentences(self.draft.notes)))

    def leave_out_totals(self) -> None:
        draft, before = self.draft, len(self.draft.kept)
        first_used = min(column.heading.position for column in self.used())
        labels = draft.block.columns[: min(first_used, _LABEL_COLUMNS)]
        labels += [column for column in [draft.name, draft.block.columns[0]] if column]
        labels = list({column.name: column for column in labels}.values())
        draft.leave_out(marked_totals(labels, before, sampled=bool(self.unseen)), reading.MARKED_TOTALS)
        if len(draft.kept) < before:
            self.judge()
        values = matrix(draft.kept_part(self.used()))
        measured = np.flatnonzero(blanks.usable_rows(values, "skip"))
        nameless = np.zeros(len(values), bool)
        if draft.name:
            name = draft.kept_part([draft.name])[0]
            nameless = np.isnan(name.numbers) & ~name.typed_rows()
        summed = np.zeros(len(values), bool)
        values = values if len(measured) == len(values) else values[measured]
        positions = [column.heading.position for column in self.used()]
        unseen = (self.unseen.sums[positions], self.unseen.rows) if self.unseen else (None, 0)
        summed[measured] = totals.summed_totals(values, nameless[measured], *unseen)
        draft.leave_out(summed, reading.SUMMED_TOTALS)
        if summed.any():
            self.judge()

    def rule(self) -> Missing:
        if self.options.missing:
            return self.options.missing
        values = matrix(self.draft.kept_part(self.used()))
        if np.isnan(values).any() and blanks.are_compositions(values[blanks.usable_rows(values, "skip")]):
            self.draft.notes.append(reading.COMPOSITIONS())
            return "zero"
        return "skip"

    def leave_out_idle_columns(self, rule: Missing) -> None:
        """Constant columns, and mostly blank ones unless that would leave next to none."""
        if self.wanted:
            return
        used = self.used()
        values = matrix(self.draft.kept_part(used))
        measured = blanks.usable_rows(values, "skip")
        values = values if measured.all() else values[measured]
        if rule == "zero":
            np.nan_to_num(values, copy=False)
        varies = np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)
        sparse = 2 * np.isnan(values).sum(axis=0) > len(values)
        if (varies & ~sparse).sum() < min(2, varies.sum() / 2):
            sparse &= ~varies
        for column, is_sparse, is_varied in zip(used, sparse, varies, strict=True):
            if is_sparse or not is_varied:
                self.roles[column.name] = "sparse" if is_sparse else "constant"

    def note_columns(self) -> None:
        draft = self.draft
        if draft.name and not self.name:
            draft.notes.append(reading.NAMES(column=draft.name.name))
        if self.wanted:
            return
        for role, reason in reading.LEFT_OUT.items():
            columns = [column for column in self.open if self.roles[column.name] == role]
            names = [
                one.name
                for one in columns
                if one is not draft.name and (one.heading.named or role != "empty")
            ]
            if names:
                draft.notes.append(reason(columns=reading.some(names, 12)))
