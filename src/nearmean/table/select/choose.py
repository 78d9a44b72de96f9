"""Choose the columns and rows to cluster, and say why the others are left out."""

import numpy as np

from nearmean.table.cells import blanks
from nearmean.table.cells.column import Block, Column, Origin
from nearmean.table.options import Missing, ReadOptions
from nearmean.table.select import totals
from nearmean.table.select.draft import Draft, Unseen
from nearmean.table.select.marked import marked_totals
from nearmean.table.select.pick import pick
from nearmean.table.select.roles import Role, judge, likeliest_vectors, name_column
from nearmean.wording import InputError, reading

_LABEL_COLUMNS = 3


def choose(block: Block, origin: Origin, options: ReadOptions, unseen: Unseen | None = None) -> Draft:
    draft = Draft(block, origin, unseen)
    choice = _Choice(draft, options)
    choice.judge()
    if any(column.heading.length for column in choice.used()):
        draft.rule = options.missing or "skip"
    else:
        if not options.keep_totals:
            choice.leave_out_totals()
        draft.rule = options.missing or choice.rule_for_blanks()
        choice.leave_out_idle_columns()
        draft.measurements = choice.measurements
    draft.used, draft.categories = choice.used(), choice.of("category")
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
    def __init__(self, draft: Draft, options: ReadOptions) -> None:
        self.draft, self.options = draft, options
        columns = draft.block.columns
        self.name = given_name(draft.block, options.name)
        dropped = {column.name for column in pick(columns, options.drop)}
        self.wanted = [column for column in pick(columns, options.columns) if column.name not in dropped]
        if options.columns and not self.wanted:
            raise InputError(reading.ALL_DROPPED())
        settled = dropped | {column.name for column in [*self.wanted, self.name] if column}
        self.open = [column for column in columns if column.name not in settled]
        self.roles: dict[str, Role] = {}
        self.measurements: list[Column] = []
        """Of the whole table, with those that --columns and --drop leave out."""

    def judge(self) -> None:
        draft = self.draft
        kept = draft.kept_part(draft.block.columns)
        roles = dict(
            zip((column.name for column in kept), judge(kept, draft.places[draft.kept]), strict=True)
        )
        self.roles = {column.name: roles[column.name] for column in self.open}
        columns = (column for column in draft.block.columns if column is not self.name)
        self.measurements = [column for column in columns if roles[column.name] == "measurement"]
        draft.name = self.name
        if self.options.name is None:
            found = name_column(draft.kept_part(self.open), list(self.roles.values()))
            draft.name = next((column for column in self.open if found and column.name == found.name), None)

    def of(self, role: Role) -> list[Column]:
        return [column for column in self.open if self.roles[column.name] == role]

    def used(self) -> list[Column]:
        for column in self.draft.kept_part(self.wanted):
            if np.isnan(column.numbers).all() and not column.heading.length:
                phrase = reading.NOT_VECTORS if column.heading.nested else reading.NOT_NUMBERS
                raise InputError(phrase(column=column.name))
        if used := self.wanted or likeliest_vectors(self.of("vectors")) or self.of("measurement"):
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
        draft.leave_out(marked_totals(labels, before, sampled=draft.is_partial), reading.MARKED_TOTALS)
        if len(draft.kept) < before:
            self.judge()
        values, coded = draft.numbers(used := self.used())
        measured = np.flatnonzero(blanks.measured_rows(values))
        nameless = np.zeros(len(values), bool)
        if draft.name:
            name = draft.kept_part([draft.name])[0]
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

    def note_columns(self) -> None:
        draft = self.draft
        if draft.name and not self.name:
            draft.notes.append(reading.NAMES(column=draft.name.name))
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
                if one is not draft.name and (one.heading.named or role != "empty")
            ]
            if names:
                draft.notes.append(reason(columns=reading.some(names, 12)))
