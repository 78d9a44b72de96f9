"""One pass over a large file, for a sample on which to take the reading decisions."""

from collections.abc import Callable, Iterator

import numpy as np

from nearmean.table.cells.column import Block, Column, Unseen, joined
from nearmean.table.select.totals import EDGE
from nearmean.table.value import Matrix, Rows


class Survey:
    """Keeps the `size` rows with the lowest draws, which depend on a row's place alone.

    So the sample is the same however the file is cut. It also takes in both ends of the file, the rows in
    `wanted`, and for each column the first row that shows it to vary or to hold fractions, words or codes.
    """

    def __init__(self, size: int, wanted: frozenset[str] = frozenset(), share: float = 1.0) -> None:
        """`share` is an upper bound on the share of rows that will be drawn, where that is known."""
        self.rows = 0
        self._size, self._wanted, self._bound = size, wanted, share
        self._sums: Matrix | float = 0.0
        self._parts: list[tuple[Block, Rows, Matrix]] = []
        self._tail: list[tuple[Block, Rows, Matrix]] = []
        self._firsts: dict[int, float] = {}
        self._shown: set[tuple[int, str]] = set()

    def add(self, block: Block, start: int) -> None:
        if not len(block):
            return
        places = np.arange(start, start + len(block))
        draws = _draws(places)
        draws[: EDGE * (self.rows == 0)] = -1
        for position, column in enumerate(block.columns):
            draws[list(self._witnesses(position, column))] = -1
        if self._wanted:
            draws[self._wanted_rows(block, places)] = -1
        self.rows += len(block)
        self._sums = self._sums + _sums(block)
        last = np.arange(len(block))[-EDGE:]
        self._tail = [(block.take(last), places[last], np.full(len(last), -1.0))]
        drawn = np.flatnonzero(draws < self._bound)
        self._keep([(block.take(drawn), places[drawn], draws[drawn])])

    def __add__(self, later: "Survey") -> "Survey":
        self.rows += later.rows
        self._sums = self._sums + later._sums
        self._tail = later._tail or self._tail
        self._keep(later._parts)
        return self

    def sample(self) -> tuple[Block, Unseen]:
        self._thin()
        blocks, places, _ = zip(*self._parts, *self._tail, strict=True)
        unique, rows = np.unique(np.concatenate(places), return_index=True)
        block = joined(blocks).take(rows)
        return block, Unseen(self.rows - len(block), self._sums - _sums(block), unique)

    def _keep(self, parts: list[tuple[Block, Rows, Matrix]]) -> None:
        self._parts += parts
        if len(self._parts) > 64 or sum(len(block) for block, _, _ in self._parts) > 2 * self._size:
            self._thin()

    def _thin(self) -> None:
        blocks, places, draws = zip(*self._parts, strict=True)
        all_places, all_draws = np.concatenate(places), np.concatenate(draws)
        if len(all_draws) > self._size:
            # The true draws, so that the rows which were forced in do not shift the bound.
            self._bound = min(self._bound, float(np.partition(_draws(all_places), self._size)[self._size]))
        rows = np.flatnonzero(all_draws < self._bound)
        self._parts = [(joined(blocks).take(rows), all_places[rows], all_draws[rows])]

    def _witnesses(self, position: int, column: Column) -> Iterator[int]:
        numbers = column.numbers
        tests: dict[str, Callable[[], Rows]] = {
            "number": lambda: np.flatnonzero(~np.isnan(numbers)),
            "varies": lambda: np.flatnonzero(np.abs(numbers - self._firsts.get(position, np.nan)) > 0),
            "fraction": lambda: np.flatnonzero((numbers > np.floor(numbers)) | (np.abs(numbers) > 2.0**53)),
            "word": column.word_rows,
            "code": lambda: np.flatnonzero(column.typed_rows() & ~np.isnan(numbers)),
        }
        for sign, test in tests.items():
            idle = (position, sign) in self._shown or (column.typed is None and sign == "code")
            if not idle and len(rows := test()):
                self._shown.add((position, sign))
                if sign == "number":
                    self._firsts[position] = numbers[rows[0]]
                yield int(rows[0])

    def _wanted_rows(self, block: Block, places: Rows) -> Rows:
        found = np.isin(
            places + 1, [int(word) for word in self._wanted if word.isdecimal() and len(word) < 18]
        )
        for column in block.columns:
            if column.typed is not None:
                named = [row for row, cell in enumerate(column.typed) if cell in self._wanted]
                found[named[:EDGE]] = True
        return np.flatnonzero(found)


def _sums(block: Block) -> Matrix:
    return np.array([np.nansum(column.numbers) for column in block.columns])


def _draws(places: Rows) -> Matrix:
    """SplitMix64's output function, as numbers from 0 to 1."""
    bits = (places.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((bits ^ (bits >> np.uint64(31))) / 2.0**64)
