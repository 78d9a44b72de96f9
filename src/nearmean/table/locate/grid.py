"""The raw cells of a sheet or a text file, before anything is known of the table in them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.numbers import Cell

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
        return np.fromiter(flat, np.int8, len(self.rows) * self.width).reshape(len(self.rows), self.width)

    def filled(self, row: int) -> list[int]:
        return [column for column, cell in enumerate(self.rows[row]) if cell != ""]

    def text(self, row: int) -> str:
        return " ".join(cells.shown(cell) for cell in self.rows[row] if cell != "")
