"""The raw cells of a sheet or a text file, before anything is known of the table in them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.numbers import Cell

_FEWEST_FILLERS = 5

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last (row, column) of a merged cell."""


class CellGrid:
    def __init__(
        self,
        rows: list[list[Cell]],
        lines: Sequence[int] | None = None,
        merges: Sequence[Merge] = (),
        separator: str = "",
    ) -> None:
        """`lines` numbers the rows as the file does. `separator` is that of a text file."""
        self.lengths = [len(row) for row in rows]
        self.width = max(self.lengths, default=0)
        limits.check_columns(self.width)
        limits.check_cells(self.width * len(rows))
        self.rows = [row + [""] * (self.width - len(row)) for row in rows]
        self.lines = range(1, len(rows) + 1) if lines is None else lines
        self.separator = separator
        self.spans: dict[int, list[tuple[int, int]]] = {}
        """For a row, the first and last column of each cell that is merged across."""
        for (top, left), (bottom, right) in merges:
            for row in range(top, min(bottom + 1, len(rows)) if left < self.width else top):
                self.rows[row][left] = self.rows[top][left]
                if right > left:
                    self.spans.setdefault(row, []).append((left, min(right, self.width - 1)))

    def part(self, start: int, stop: int) -> "CellGrid":
        rows = [self.rows[row][: self.lengths[row]] for row in range(start, stop)]
        part = CellGrid(rows, self.lines[start:stop], separator=self.separator)
        part.spans = {row - start: self.spans[row] for row in range(start, stop) if row in self.spans}
        return part

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        flat = (cells.kind(cell) for row in self.rows for cell in row)
        kinds = np.fromiter(flat, np.int8, len(self.rows) * self.width).reshape(len(self.rows), self.width)
        self._mark_fillers(kinds)
        return kinds

    def _mark_fillers(self, kinds: NDArray[np.int8]) -> None:
        """A word such as "absent" that recurs among the numbers stands for a blank, and makes no header."""
        numbers, words = kinds == cells.NUMBER, kinds == cells.WORD
        numeric = numbers.sum(axis=0) > words.sum(axis=0)
        places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for row, column in np.argwhere(words & numeric).tolist():
            places[str(self.rows[row][column])].append((row, column))
        for rows, columns in (np.array(own).T for own in places.values() if len(own) >= _FEWEST_FILLERS):
            if (
                len(set(rows)) >= 3
                and len(set(columns)) >= 2
                and numbers[np.unique(rows)][:, np.unique(columns)].any()
            ):
                kinds[rows, columns] = cells.MARK

    def filled(self, row: int) -> list[int]:
        return [column for column, cell in enumerate(self.rows[row]) if cell != ""]

    def text(self, row: int) -> str:
        return " ".join(cells.shown(cell) for cell in self.rows[row] if cell != "")
