"""Choose the columns and rows to cluster, and say why the others are left out.

Roles are decided on the whole table. Options only pick from it, and change no other column's role.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

import numpy as np

from nearmean.table import limits
from nearmean.table.assemble.draft import Draft, Unseen
from nearmean.table.cells import blanks
from nearmean.table.cells.column import CellBlock, Column, Origin
from nearmean.table.cells.levels import levels_of
from nearmean.table.options import Missing, ReadOptions, row_numbers
from nearmean.table.pick import pick, pick_one
from nearmean.table.select import overweight, surveys
from nearmean.table.select.names import given_names, name_columns
from nearmean.table.select.roles import Role, likeliest_vectors, weigh, words_per_cell
from nearmean.table.select.scoring import Suspicion
from nearmean.table.select.signs import sampled_rows
from nearmean.table.select.summaries import suspected_rows
from nearmean.table.shape.positions import find_splits
from nearmean.wording import InputError, questions, reading
from nearmean.wording.table import roles as say

_FEW_LEVELS = 10
"""A category may have so many, even if that is one for every other row."""
_SENTENCE = 6
"""In words."""


def choose(block: CellBlock, origin: Origin, options: ReadOptions, unseen: Unseen | None = None) -> Draft:
    draft = Draft(block, origin, unseen, keep_codes=options.keep_codes, splits=find_splits(block))
    choice = _Choice(draft, options)
    choice.judge()
    are_vectors = any(column.heading.length for column in choice.used())
    if _leave_out_rows(draft, [] if are_vectors else choice.measurements or choice.used(), options):
        choice.judge()
    if are_vectors or not choice.used():
        draft.rule = options.missing or "skip"
    else:
        draft.rule, draft.measurements = options.missing or choice.rule_for_blanks(), choice.measurements
        if not choice.wanted:
            choice.leave_out_idle_columns()
            choice.leave_out_overweight_columns()
            choice.refuse_free_text()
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


def _leave_out_rows(draft: Draft, measurements: Sequence[Column], options: ReadOptions) -> bool:
    """Totals, and the rows of --drop-rows. Returns whether there were any."""
    lines, dropped, kept = draft.block.lines, row_numbers(options.drop_rows), row_numbers(options.keep_rows)
    for number in (number for number in dropped if number not in lines):
        raise InputError(say.NO_SUCH_ROW(row=number))
    reasons = {reading.MARKED_TOTALS: [], reading.SUMMED_TOTALS: [], say.DROPPED_ROWS: dropped}
    alike: defaultdict[tuple[str, Suspicion], list[int]] = defaultdict(list)
    suspects = suspected_rows(draft, measurements) if measurements and not options.keep_totals else ()
    for row, found, is_proven in suspects:
        if (line := int(lines[row])) not in dropped + kept:
            reasons[reading.SUMMED_TOTALS if is_proven else reading.MARKED_TOTALS] += [line] * found.decides
            label = draft.names[0].take(np.array([row])).texts()[0] if draft.names else ""
            alike[label, found].append(line)
    for (label, found), own in alike.items():
        draft.doubts += found.doubts(row=label or None, lines=tuple(own))
    for reason, own in reasons.items():
        draft.leave_out(np.isin(lines[draft.kept], own), reason)
    return len(draft.kept) < len(lines)


class _Choice:
    def __init__(self, draft: Draft, options: ReadOptions) -> None:
        self.draft, self.options = draft, options
        columns = draft.block.columns
        self.names = given_names(draft.block, options.name)
        self.dropped = {column.name for column in self.picked(options.drop)}
        self.label, self.weight = (
            None if wish is None else pick_one(columns, wish, option)
            for option, wish in (("--label", options.label), ("--weight", options.weight))
        )
        draft.weight = self.weight.name if self.weight else None
        self.wanted, kinds, kept = (
            [column for column in self.picked(wishes) if column.name not in self.dropped]
            for wishes in (options.columns, options.categories, options.keep)
        )
        if options.columns and not self.wanted:
            raise InputError(reading.ALL_DROPPED())
        self.worded = {one.name for one in self.wanted + kept if one.is_worded() and not one.heading.nested}
        self.worded |= {column.name for column in kinds}
        self.kept = {column.name for column in kept} - self.worded
        asked = {column.name: column for column in self.wanted + kept + kinds}
        rest = list(asked.values())[len(self.wanted) :]
        self.added = [column for column in rest if self.wanted or column.name in self.worded]
        """What takes part beside the columns wanted, or the categories beside those found."""
        if self.label and self.label.name in asked:
            raise InputError(questions.TWO_ROLES(column=self.label.name, option="--label"))
        self.settled = {*asked, *(one.name for one in (*self.names, self.label, self.weight) if one)}
        self.settled |= {column.heading.part_of for column in columns if column.heading.part_of}
        self.roles: dict[str, Role] = {}
        self.suspicions: dict[str, Suspicion] = {}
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
        columns = draft.kept_part(draft.block.columns)
        self.roles, self.suspicions = weigh(columns, draft.places[draft.kept], draft.block.lines[draft.kept])
        self.roles |= dict.fromkeys((column.name for column in self.names), "id")
        self.roles |= dict.fromkeys(self.worded, "category")
        self.measurements = [one for one in draft.block.columns if self.roles[one.name] == "measurement"]
        rated = {column.name for column in self.measurements + self.wanted} | self.kept
        draft.answer_codes = surveys.answer_codes([column for column in columns if column.name in rated])
        draft.names = self.names
        if self.options.name is None:
            rows = len(draft.kept) + (draft.unseen.rows if draft.unseen else 0)
            free = [column for column in columns if column.name not in self.settled]
            found = name_columns(free, [self.roles[column.name] for column in free], rows)
            draft.names = [
                draft.block.columns[one.heading.position] for one in found if one.name not in self.dropped
            ]

    def is_open(self, name: str) -> bool:
        """Whether no option has given it a role."""
        return name not in self.settled and name not in self.dropped

    def of(self, role: Role) -> list[Column]:
        return [
            one for one in self.draft.block.columns if self.roles[one.name] == role and self.is_open(one.name)
        ]

    def used(self) -> list[Column]:
        """Without the categories."""
        kept = [column for column in self.draft.block.columns if column.name in self.kept]
        numeric = [column for column in self.wanted if column.name not in self.worded]
        for column in self.draft.kept_part(numeric + kept):
            if np.isnan(column.numbers).all() and not column.heading.length:
                phrase = reading.NOT_VECTORS if column.heading.nested else reading.NOT_NUMBERS
                raise InputError(phrase(column=column.name))
        if self.wanted:
            return numeric
        used = (likeliest_vectors(self.of("vectors")) or self.of("measurement")) + kept
        if used or self.added:
            return sorted(used, key=lambda column: column.heading.position)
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

    def rule_for_blanks(self) -> Missing:
        """What a blank means is a fact about the whole table, whichever columns are clustered."""
        if (
            self.measurements
            and np.isnan(self.draft.numbers(self.used() if self.wanted else self.measurements)[0]).any()
        ):
            values = self.draft.numbers(self.measurements)[0]
            if blanks.are_compositions(values[blanks.measured_rows(values)]):
                self.draft.notes.append(reading.COMPOSITIONS())
                return "zero"
        return "skip"

    def leave_out_idle_columns(self) -> None:
        """Constant columns, and mostly blank ones unless that would leave next to none."""
        if not (columns := self.measurements):
            return
        values = self.draft.numbers(columns)[0]
        measured = blanks.measured_rows(values)
        values = values if measured.all() else values[measured]
        if self.draft.rule == "zero":
            values = np.nan_to_num(values)
        varies = np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)
        sparse = 2 * np.isnan(values).sum(axis=0) > len(values)
        if (varies & ~sparse).sum() < min(2, varies.sum() / 2):
            sparse &= ~varies
        for column, is_sparse, is_varied in zip(columns, sparse, varies, strict=True):
            if is_sparse or not is_varied:
                self.roles[column.name] = "sparse" if is_sparse else "constant"

    def leave_out_overweight_columns(self) -> None:
        draft = self.draft
        if not (columns := [one for one in self.measurements if self.roles[one.name] == "measurement"]):
            return
        values, codes = draft.numbers(columns)
        names, judged = [column.name for column in columns], sampled_rows(draft.places[draft.kept])
        for place, parts, found in overweight.summed_columns(values[judged], names):
            self.suspicions[name := names[place]] = found
            if found.decides:
                self.roles[name] = "sum"
            if found.decides and self.is_open(name):
                draft.notes.append(
                    reading.SUMMED_COLUMN(column=name, parts=reading.some([names[at] for at in parts]))
                )
        unseen = draft.unseen.counts_and_sums(columns, codes) if draft.unseen else None
        for place in np.flatnonzero(overweight.flags(values, unseen)).tolist():
            self.roles[names[place]] = "flag"

    def refuse_free_text(self) -> None:
        """Beside comments, a count or two of likes is not what the table is about."""
        numbers = [name for name, role in self.roles.items() if role == "measurement"]
        if len(numbers) > 2 or self.kept or self.added:
            return
        for column in self.of("text"):
            if words_per_cell(column) >= max(_SENTENCE * len(numbers), len(self.roles)):
                raise InputError(say.MOSTLY_TEXT(column=column.name, columns=numbers))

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
        used_names = {column.name for column in draft.used}
        for name, found in self.suspicions.items():
            # A column that is left out for another reason anyway is in no doubt.
            if self.is_open(name) and (name in used_names or self.roles[name] == found.role):
                draft.doubts += found.doubts(column=name)
        for role, reason in reading.LEFT_OUT.items():
            columns = self.of(cast("Role", role))
            names = [
                one.name
                for one in columns
                if one.name not in naming and (one.heading.named or role != "empty")
            ]
            if names:
                draft.notes.append(reason(columns=reading.some(names, 12)))
