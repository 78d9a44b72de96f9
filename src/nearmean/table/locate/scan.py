"""Tell the rows of a grid apart: empty ones, notes, labels and data."""

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Mask
from nearmean.table.cells.numbers import BLANK, NUMBER, WORD
from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.header import header_names
from nearmean.table.select import hints
from nearmean.wording import InputError, reading

EMPTY, NOTE, LABELS, DATA, BARE = range(5)
"""LABELS has words where the table has numbers. BARE has neither there: a name alone, or blanks."""

LONGEST_PREAMBLE = 30
_NUMBERING_STUBS = ("", "甲", "(甲)", "（甲）", "栏次", "(1)", "（1）")


class RowScan:
    """The kind of each row in a stretch of a grid. `guess` lets a row of numbers be a header."""

    def __init__(self, grid: CellGrid, rows: range, *, guess: bool, numeric: Mask | None = None) -> None:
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
        self.kinds = np.select(
            [self.filled == 0, self.words > self.numbers, self.numbers > 0], [EMPTY, LABELS, DATA], BARE
        )
        for row in np.flatnonzero(inside & words.any(axis=1)):
            first = next(cell for cell in grid.rows[row] if cell != "")
            if isinstance(first, str) and hints.NOTE.match(first):
                self.kinds[row] = NOTE
        self.used = np.flatnonzero((grid.kinds[inside & (self.kinds == DATA)] != BLANK).any(axis=0))
        if not len(self.used) and guess:
            raise InputError(reading.NO_NUMBERS())
        if guess:
            self._mark_preamble()
            self._mark_numeric_labels()

    def of(self, kind: int, rows: range) -> list[int]:
        return [rows.start + int(row) for row in np.flatnonzero(self.kinds[rows.start : rows.stop] == kind)]

    def first(self, kind: int, rows: range) -> int:
        return next(iter(self.of(kind, rows)), rows.stop)

    def labels(self, row: int) -> int:
        return len({self.grid.rows[row][column] for column in np.flatnonzero(self.numeric)} - {""})

    def present(self, row: int) -> np.ndarray:
        values = self._values(row)
        return np.compress(~np.isnan(values), values)

    def numeric_names(self, rows: list[int]) -> list[str]:
        names = header_names(self.grid, rows)
        return [names[column] for column in np.flatnonzero(self.numeric)]

    def is_complete(self, rows: list[int]) -> bool:
        names = self.numeric_names(rows)
        return all(names[1:]) and len(set(names)) == len(names)

    def _values(self, row: int) -> np.ndarray:
        return np.array([cells.value(self.grid.rows[row][column]) for column in np.flatnonzero(self.numeric)])

    def _mark_preamble(self) -> None:
        """A short line of words with a number in it, ahead of any header, is no data."""
        data = self.of(DATA, self.rows)
        usual = np.median(self.filled[data])
        for row in self.rows[:LONGEST_PREAMBLE]:
            if self.filled[row] >= usual:
                return
            is_subheader = row > 0 and self.kinds[row - 1] == LABELS and self.filled[row] >= usual - 1 > 2
            if self.kinds[row] == DATA and self.words[row] and not is_subheader:
                self.kinds[row] = NOTE

    def _mark_numeric_labels(self) -> None:
        """Years, wavelengths or column numbers make a header look like data."""
        data = self.of(DATA, self.rows)
        for place, row in enumerate(data[:-1][:LONGEST_PREAMBLE]):
            opens = place == 0 or self.kinds[row - 1] != DATA or self.filled[row - 1] < self.filled[row]
            if opens and self._is_numeric_label(row, data[place + 1 : place + 21]):
                self.kinds[row] = LABELS

    def _is_numeric_label(self, row: int, later: list[int]) -> bool:
        values, rest = self._values(row), np.array([self._values(other) for other in later])
        present = ~np.isnan(values)
        values, rest = values[present], rest[:, present]
        steps = np.diff(values)
        monotone = bool((steps > 0).all() or (steps < 0).all())
        under_header = row > 0 and self.kinds[row - 1] == LABELS and self.is_complete([row - 1])
        if are_years(values).all() and are_years(rest).mean() < 0.5:
            if under_header:
                return len(values) >= 3 and bool(np.abs(steps).max() == 1)
            return bool(self.words[row]) or (len(values) >= 2 and (monotone or abs(steps).max() <= 10))
        stub = self.grid.rows[row][self.used[0]]
        stubs = self.grid.kinds[later, self.used[0]]
        named_below = (stubs == WORD).all() or (stub == "" and len(values) >= 5 and (stubs != BLANK).all())
        if stub == "" and named_below and self._numbers_replicates(row, values, rest):
            return True
        titled = self.first(LABELS, range(self.rows.start, row)) < row
        if named_below and not titled and len(values) >= 2 and monotone:
            label = cells.shown(stub)
            if stub == "" or "id word" in hints.header_signs(label) or hints.NAME.search(hints.words(label)):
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

    def _numbers_replicates(self, row: int, values: np.ndarray, rest: np.ndarray) -> bool:
        """1, 2, 1, 2 under a header that names groups of columns only."""
        if not row or self.kinds[row - 1] != LABELS or self.is_complete([row - 1]):
            return False
        is_count = (values % 1 == 0) & (values >= 1) & (values <= self.numeric.sum())
        restarts = len(values) >= 4 and bool(((np.diff(values) == 1) | (values[1:] == 1)).all())
        return bool(is_count.all() and (restarts or (rest % 1 > 0).mean() > 0.5))


def are_years(values: np.ndarray) -> Mask:
    years: Mask = (values % 1 == 0) & (values >= 1900) & (values <= 2100)
    return years


def _is_even(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(steps[0] != 0 and np.allclose(steps, steps[0]))
