"""Find the table among raw cells: under titles, above footnotes, with a header of any depth."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Mask
from nearmean.table.cells.numbers import BLANK, NUMBER, WORD
from nearmean.table.locate.grid import Grid
from nearmean.table.locate.header import header_names
from nearmean.table.select import hints
from nearmean.wording import InputError, reading

EMPTY, NOTE, LABELS, DATA, BARE = range(5)
"""LABELS has words where the table has numbers. BARE has neither there: a name alone, or blanks."""

_DEEPEST_HEADER = 8
_LONGEST_PREAMBLE = 30
_LONGEST_NAME = 15


@dataclass(frozen=True)
class Layout:
    """Indices of a grid's rows."""

    above: list[int]
    header: list[int]
    body: list[int]
    below: list[int]
    other_tables: list[int]
    numeric: Mask
    """The columns that hold numbers."""


def find_layout(grid: Grid, header: str | None, *, whole: bool = True) -> Layout:
    """`header` is the option's value. `whole` is False when more of the file follows the grid."""
    given = _given_header(grid, header)
    start = given[-1] + 1 if given else 0
    survey = _Survey(grid, range(start, len(grid.rows)), guess=header is None)
    tables = survey.tables()
    chosen = tables[0] if given else max(tables, key=survey.count_numbers) if whole else tables[-1]
    others = [survey.first_row(table) for table in tables if table != chosen and survey.is_table(table)]
    if len(tables) > 1:
        survey = _Survey(grid, chosen, guess=header is None)
    if given is None:
        given, start = survey.header()
    elif not given:
        start = survey.first(DATA, chosen)
    stop = survey.end(start) if whole else chosen.stop
    top = given[0] if given else start
    return Layout(
        above=[row for row in range(top) if grid.filled(row)],
        header=given,
        body=survey.body(range(start, stop), {row_key(grid, row) for row in given}),
        below=[row for row in range(stop, len(grid.rows)) if grid.filled(row)],
        other_tables=others,
        numeric=survey.numeric,
    )


def continued(
    grid: Grid, numeric: Mask, header: set[tuple[str, ...]], *, last: bool
) -> tuple[list[int], list[int]]:
    """The body and the footnotes in a later block of a long file."""
    survey = _Survey(grid, range(len(grid.rows)), guess=False, numeric=numeric)
    stop = survey.end(0) if last else len(grid.rows)
    body = survey.body(range(stop), header)
    for row in body[:-1]:
        after_gap = row > 0 and survey.types[row - 1] != DATA
        if after_gap and survey.types[row] == LABELS and not survey.numbers[row] and survey.labels(row) >= 2:
            raise InputError(reading.SECOND_TABLE(line=grid.lines[row]))
    return body, [row for row in range(stop, len(grid.rows)) if grid.filled(row)]


def row_key(grid: Grid, row: int) -> tuple[str, ...]:
    return tuple(cells.folded(cells.shown(cell)) for cell in grid.rows[row] if cell != "")


def _given_header(grid: Grid, header: str | None) -> list[int] | None:
    if header is None:
        return None
    if header.strip().lower() in ("none", "0"):
        return []
    span = re.fullmatch(r"\s*(\d{1,9})(?:(?:\.\.|-|,)(\d{1,9}))?\s*", header)
    first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
    rows = [row for row, line in enumerate(grid.lines) if first <= line <= last and grid.filled(row)]
    if not rows:
        raise InputError(reading.BAD_HEADER(header=header))
    return rows


class _Survey:
    """The kind of each row in a stretch of a grid. `guess` lets a row of numbers be a header."""

    def __init__(self, grid: Grid, rows: range, *, guess: bool, numeric: Mask | None = None) -> None:
        self.grid, self.rows = grid, rows
        numbers, words = grid.kinds == NUMBER, grid.kinds == WORD
        inside = np.zeros(len(grid.rows), bool)
        inside[rows.start : rows.stop] = True
        if numeric is None:
            counted = inside & numbers.any(axis=1)
            numeric = numbers[counted].sum(axis=0) >= np.maximum(words[counted].sum(axis=0), 1)
            if not numeric.any():
                raise InputError(reading.NO_NUMBERS())
        self.numeric = numeric
        self.numbers, self.words = numbers[:, numeric].sum(axis=1), words[:, numeric].sum(axis=1)
        self.filled = (grid.kinds != BLANK).sum(axis=1)
        self.types = np.select(
            [self.filled == 0, self.words > self.numbers, self.numbers > 0], [EMPTY, LABELS, DATA], BARE
        )
        for row in np.flatnonzero(inside & words.any(axis=1)):
            first = next(cell for cell in grid.rows[row] if cell != "")
            if isinstance(first, str) and hints.NOTE.match(first):
                self.types[row] = NOTE
            elif first in ("@data", "@DATA") and self.filled[row] == 1:
                self.types[: row + 1] = NOTE  # the preamble of an ARFF file
        self.used = np.flatnonzero((grid.kinds[inside & (self.types == DATA)] != BLANK).any(axis=0))
        if not len(self.used) and guess:
            raise InputError(reading.NO_NUMBERS())
        if guess:
            self._mark_preamble()
            self._mark_numeric_labels()

    def _of(self, kind: int, rows: range) -> list[int]:
        return [rows.start + int(row) for row in np.flatnonzero(self.types[rows.start : rows.stop] == kind)]

    def first(self, kind: int, rows: range) -> int:
        return next(iter(self._of(kind, rows)), rows.stop)

    def _values(self, row: int) -> np.ndarray:
        return np.array([cells.value(self.grid.rows[row][column]) for column in np.flatnonzero(self.numeric)])

    def _present(self, row: int) -> np.ndarray:
        values = self._values(row)
        return np.compress(~np.isnan(values), values)

    def _mark_preamble(self) -> None:
        """A short line of words with a number in it, ahead of any header, is no data."""
        data = self._of(DATA, self.rows)
        usual = np.median(self.filled[data])
        for row in self.rows[:_LONGEST_PREAMBLE]:
            if self.filled[row] >= usual:
                return
            if self.types[row] == DATA and self.words[row]:
                self.types[row] = NOTE

    def _mark_numeric_labels(self) -> None:
        """Years, wavelengths or column numbers make a header look like data."""
        data = self._of(DATA, self.rows)
        for place, row in enumerate(data[:-1][:_LONGEST_PREAMBLE]):
            opens = place == 0 or self.types[row - 1] != DATA or self.filled[row - 1] < self.filled[row]
            if opens and self._is_numeric_label(row, data[place + 1 : place + 21]):
                self.types[row] = LABELS

    def _is_numeric_label(self, row: int, later: list[int]) -> bool:
        values, rest = self._values(row), np.array([self._values(other) for other in later])
        present = ~np.isnan(values)
        values, rest = values[present], rest[:, present]
        steps = np.diff(values)
        monotone = bool((steps > 0).all() or (steps < 0).all())
        under_header = row > 0 and self.types[row - 1] == LABELS and self._is_complete([row - 1])
        if _are_years(values).all() and _are_years(rest).mean() < 0.5:
            if under_header:
                return len(values) >= 3 and bool(np.abs(steps).max() == 1)
            return bool(self.words[row]) or (len(values) >= 2 and (monotone or abs(steps).max() <= 10))
        stub = self.grid.rows[row][self.used[0]]
        stubs = self.grid.kinds[later, self.used[0]]
        named_below = (stubs == WORD).all() or (stub == "" and len(values) >= 5 and (stubs != BLANK).all())
        titled = self.first(LABELS, range(self.rows.start, row)) < row
        if named_below and not titled and len(values) >= 2 and monotone:
            label = hints.words(cells.shown(stub))
            if stub == "" or hints.ID.search(label) or hints.NAME.search(label):
                return True
        unlike = (values % 1 == 0) & ((rest % 1 > 0).mean(axis=0) > 0.8)
        if len(values) < 3:  # as pandas names two columns
            return values.tolist() == [0, 1] and not under_header and len(later) >= 5 and bool(unlike.all())
        if not _is_even(values) or _is_even(rest[0]):
            return False
        unlike |= (values < np.fmin.reduce(rest)) | (values > np.fmax.reduce(rest))
        counts = abs(values[0]) <= 1 and abs(steps[0]) == 1
        if under_header:
            return bool(counts and unlike.mean() > 0.5 and stub in _NUMBERING_STUBS)
        enough = 3 if counts else 5
        return bool(len(values) >= enough and len(later) >= 5 and (unlike.mean() > 0.5 or len(values) >= 10))

    def tables(self) -> list[range]:
        """Cut the rows wherever a new header follows data."""
        starts = [self.rows.start]
        for row in self._of(LABELS, self.rows):
            gap = row > 0 and self.types[row - 1] != DATA
            if self.filled[row] < 2 or not (gap or row - starts[-1] < _LONGEST_PREAMBLE):
                continue
            data = self._of(DATA, range(starts[-1], row))
            if not data:
                continue
            headers = self._of(LABELS, range(starts[-1], data[0]))[-_DEEPEST_HEADER:]
            if any(row_key(self.grid, row) == row_key(self.grid, other) for other in headers):
                continue
            narrow = self.filled[headers + data].max() < self.filled[row] or (not headers and len(data) < 5)
            if self.labels(row) >= 2:
                opens = gap or narrow
            else:
                opens = gap and len(data) < 5 and self.filled[data].max() <= 2 and not self.numbers[row]
            if opens:
                starts.append(data[-1] + 1)
        tables = [range(*ends) for ends in pairwise([*starts, self.rows.stop])]
        return [table for table in tables if self._of(DATA, table)] or [self.rows]

    def labels(self, row: int) -> int:
        return len({self.grid.rows[row][column] for column in np.flatnonzero(self.numeric)} - {""})

    def count_numbers(self, table: range) -> int:
        return int((self.grid.kinds[table.start : table.stop] == NUMBER).sum())

    def is_table(self, rows: range) -> bool:
        data = self._of(DATA, rows)
        return len(data) >= 2 and self.numbers[data].max() >= 2

    def first_row(self, table: range) -> int:
        data = self.first(DATA, table)
        return (self._of(LABELS, range(table.start, data)) or [data])[-1]

    def header(self) -> tuple[list[int], int]:
        """The header's rows, and where the body starts."""
        data = self.first(DATA, self.rows)
        labels = [row for row in self._of(LABELS, range(self.rows.start, data)) if not self._is_title(row)]
        if not labels:
            start = self._headless_start(data)
            # Words over words, and a blank over the row numbers.
            only_numbered = start == data - 1 and list(np.flatnonzero(self.numeric)) == [0]
            return ([start], data) if only_numbered and self.grid.rows[start][0] == "" else ([], start)
        # Under a full header, a row that has a number is data with stray words.
        while len(labels) > 1 and self._is_wordy_data(labels[-1]) and self._is_complete(labels[-2:-1]):
            labels.pop()
        chosen = labels[-1:]
        for row in range(chosen[0] - 1, max(self.rows.start, chosen[0] - _DEEPEST_HEADER) - 1, -1):
            if self.types[row] == NOTE:
                break
            if self.types[row] == EMPTY:
                if all(self._numeric_names(chosen)[1:]):
                    break
                continue
            if self._is_title(row):
                # A yearbook sets the first column's name on a line between those of the others.
                if row - 1 not in labels or self._is_complete(chosen):
                    break
            elif self._is_complete(chosen) and not self._is_upper_header(row, chosen):
                break
            chosen.insert(0, row)
        numbering = [row for row in chosen[1:] if self._is_numbering(row)]
        return [row for row in chosen if row not in numbering], labels[-1] + 1

    def _headless_start(self, data: int) -> int:
        """Rows of blanks and marks just above the first number are data too."""
        while data > self.rows.start and self.types[data - 1] == BARE and self.filled[data - 1] > 1:
            data -= 1
        return data

    def _is_wordy_data(self, row: int) -> bool:
        return bool(self.words[row]) and not (_are_years(self._present(row)).all() or self._is_numbering(row))

    def _is_numbering(self, row: int) -> bool:
        values = self._present(row)
        return bool(len(values) >= 3 and abs(values[0]) <= 1 and (np.abs(np.diff(values)) == 1).all())

    def _is_title(self, row: int) -> bool:
        return len(self.used) > 1 and self.filled[row] == 1 and self.grid.filled(row)[0] <= self.used[0]

    def _numeric_names(self, rows: list[int]) -> list[str]:
        names = header_names(self.grid, rows)
        return [names[column] for column in np.flatnonzero(self.numeric)]

    def _is_complete(self, rows: list[int]) -> bool:
        names = self._numeric_names(rows)
        return all(names[1:]) and len(set(names)) == len(names)

    def _is_upper_header(self, row: int, lower: list[int]) -> bool:
        """Whether a row belongs to a header whose lower rows would do without it."""
        filled, names = self.grid.filled(row), header_names(self.grid, lower)
        if len(self.used) == 1 or hints.CAPTION.match(str(self.grid.rows[row][filled[0]])):
            return False
        if any(not names[column] for column in filled if column in self.used):
            return True
        if any(left > self.used[0] for left, _ in self.grid.spans.get(row, [])):
            left, right = self.grid.spans[row][0]
            return len(filled) > 1 or self.numeric[left : right + 1].sum() < self.numeric.sum()
        wide = filled[-1] >= self.used[len(self.used) // 2]
        return bool(wide and self.words[row] + self.numbers[row] >= min(2, self.numeric.sum()))

    def end(self, start: int) -> int:
        """Where the body stops and the footnotes start."""
        data = self._of(DATA, range(start, self.rows.stop))
        stop = data[-1] + 1 if data else start
        gaps = self._of(EMPTY, range(start, stop))
        if gaps and len(self.used) > 3 and gaps[-1] - start > stop - gaps[-1] <= 6:
            narrow = self.filled[gaps[-1] : stop].max() <= 2 < np.median(self.filled[data])
            if narrow:  # "Rows exported, 200"
                return gaps[-1]
        while stop < self.rows.stop and self._is_row_without_numbers(stop):
            stop += 1
        return stop

    def _is_row_without_numbers(self, row: int) -> bool:
        if self.types[row] == LABELS:
            return bool(self.filled[row] >= len(self.used))
        short = len(self.grid.text(row)) <= _LONGEST_NAME and not re.search("[:：]", self.grid.text(row))
        return bool(self.types[row] == BARE and (self.filled[row] > 1 or short))

    def body(self, rows: range, header: set[tuple[str, ...]]) -> list[int]:
        """The rows, less empty lines, notes, and the header where a new page repeats it."""
        sizes = {len(key) for key in header}
        firsts = {key[0] for key in header}

        def repeats_header(row: int) -> bool:
            if self.filled[row] not in sizes or (self.types[row] == DATA and self.numeric[self.used[0]]):
                return False
            first = next(cell for cell in self.grid.rows[row] if cell != "")
            return cells.folded(cells.shown(first)) in firsts and row_key(self.grid, row) in header

        return [row for row in rows if self.types[row] not in (EMPTY, NOTE) and not repeats_header(row)]


_NUMBERING_STUBS = ("", "甲", "(甲)", "（甲）", "栏次", "(1)", "（1）")


def _are_years(values: np.ndarray) -> Mask:
    years: Mask = (values % 1 == 0) & (values >= 1900) & (values <= 2100)
    return years


def _is_even(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(steps[0] != 0 and np.allclose(steps, steps[0]))
