"""One pass over a large file, for a sample on which to take the reading decisions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from nearmean.declaring import list_items
from nearmean.table.assemble.draft import Unseen
from nearmean.table.cells.blanks import low_rows
from nearmean.table.cells.column import CellBlock, Column, Heading, joined
from nearmean.table.select.signs import SAMPLED_CELLS, draws_at
from nearmean.table.select.surveys import MOST_POINTS
from nearmean.table.select.totals import EDGE
from nearmean.table.stream.budget import FEWEST_SAMPLED
from nearmean.table.value import Matrix, Rows

_MOST_SAMPLED = 100_000
_WITNESSES = EDGE + 1
"""More than the totals at the top of a file can use up."""
_VOTING_COLUMNS = 20


def sample_size(headings: Iterable[Heading]) -> int:
    width = sum(heading.width for heading in headings)
    return min(_MOST_SAMPLED, max(FEWEST_SAMPLED, SAMPLED_CELLS // width))


class Sampler:
    """Keeps the `size` rows with the lowest draws, which depend on a row's place alone.

    So the draw is the same however the file is cut. The sample also takes in both ends of the file, the rows
    in `wanted` and on `lines`, and each column's first rows with each kind of cell that may turn a decision.
    """

    def __init__(
        self, size: int, wanted: Sequence[str] = (), lines: Sequence[int] = (), share: float = 1.0
    ) -> None:
        """`share` is an upper bound on the share of rows that will be drawn, where that is known."""
        self.rows = 0
        self._size, self._bound, self._lines = size, share, lines
        self._wanted = frozenset([*wanted, *list_items(wanted, is_name=lambda entry: False)])
        self._tallies: Matrix | float = 0.0
        self._parts: list[tuple[CellBlock, Rows, Matrix]] = []
        self._tail: list[tuple[CellBlock, Rows, Matrix]] = []
        self._firsts: dict[int, float] = {}
        self._points: defaultdict[int, list[float]] = defaultdict(list)
        self._shown: Counter[tuple[int, str]] = Counter()

    def add(self, block: CellBlock, start: int) -> None:
        if not len(block):
            return
        places = np.arange(start, start + len(block))
        draws = draws_at(places)
        draws[: EDGE * (self.rows == 0)] = -1
        for position, column in enumerate(block.columns):
            draws[[*self._witnesses(position, column), *self._new_points(position, column.numbers)]] = -1
        draws[np.isin(block.lines, self._lines)] = -1
        if self._wanted:
            draws[self._wanted_rows(block, places)] = -1
        self.rows += len(block)
        self._tallies = self._tallies + (tallies := _tallies(block))
        draws[_towering_rows(block, tallies[:, 0, 1] - tallies[:, 1, 1])] = -1
        last = np.arange(len(block))[-EDGE:]
        self._tail = [(block.take(last), places[last], np.full(len(last), -1.0))]
        drawn = np.flatnonzero(draws < self._bound)
        self._keep([(block.take(drawn), places[drawn], draws[drawn])])

    def __add__(self, later: "Sampler") -> "Sampler":
        self.rows += later.rows
        self._tallies = self._tallies + later._tallies
        self._tail = later._tail or self._tail
        self._keep(later._parts)
        return self

    def sample(self) -> tuple[CellBlock, Unseen]:
        self._thin()
        blocks, places, _ = zip(*self._parts, *self._tail, strict=True)
        unique, rows = np.unique(np.concatenate(places), return_index=True)
        block = joined(blocks).take(rows)
        return block, Unseen(self.rows - len(block), unique, self._tallies - _tallies(block))

    def _keep(self, parts: list[tuple[CellBlock, Rows, Matrix]]) -> None:
        self._parts += parts
        if len(self._parts) > 64 or sum(len(block) for block, _, _ in self._parts) > 2 * self._size:
            self._thin()

    def _thin(self) -> None:
        blocks, places, draws = zip(*self._parts, strict=True)
        all_places, all_draws = np.concatenate(places), np.concatenate(draws)
        if len(all_draws) > self._size:
            # The true draws, so that the rows which were forced in do not shift the bound.
            self._bound = min(self._bound, float(np.partition(draws_at(all_places), self._size)[self._size]))
        rows = np.flatnonzero(all_draws < self._bound)
        self._parts = [(joined(blocks).take(rows), all_places[rows], all_draws[rows])]

    def _witnesses(self, position: int, column: Column) -> Iterator[int]:
        numbers = column.numbers
        tests: dict[str, Callable[[], Rows]] = {
            "number": lambda: np.flatnonzero(~np.isnan(numbers)),
            "varies": lambda: np.flatnonzero(np.abs(numbers - self._firsts.get(position, np.nan)) > 0),
            "fraction": lambda: np.flatnonzero((numbers > np.floor(numbers)) | (np.abs(numbers) > 2.0**53)),
            "blank": lambda: np.flatnonzero(np.isnan(numbers)),
            "sentinel": lambda: low_rows(numbers)[0],
            "low": lambda: low_rows(numbers)[1],
            "negative": lambda: np.flatnonzero((numbers < 0) & (numbers >= -100)),
        }
        if column.typed is not None:
            tests["word"] = column.word_rows
            tests["code"] = lambda: np.flatnonzero(column.typed_rows() & ~np.isnan(numbers))
        for sign, test in tests.items():
            if (lacking := _WITNESSES - self._shown[position, sign]) and len(rows := test()[:lacking]):
                self._shown[position, sign] += len(rows)
                if sign == "number":
                    self._firsts.setdefault(position, numbers[rows[0]])
                yield from rows.tolist()

    def _new_points(self, position: int, numbers: Matrix) -> Iterator[int]:
        """The first row with each value, for as long as the column may be a rating scale or a flag."""
        met = self._points[position]
        for part in (numbers[: 10 * MOST_POINTS], numbers):
            if len(met) > MOST_POINTS:
                return
            rows = np.flatnonzero(~np.isnan(part) & ~np.isin(part, met))
            rows = rows[np.unique(part[rows], return_index=True)[1][: MOST_POINTS + 1]]
            met += part[rows].tolist()
            if (part[rows] % 1).any():  # the rows with a fraction tell the rest
                met += [np.nan] * MOST_POINTS
                return
            yield from rows.tolist()

    def _wanted_rows(self, block: CellBlock, places: Rows) -> Rows:
        found = np.isin(
            places + 1, [int(word) for word in self._wanted if word.isdecimal() and len(word) < 18]
        )
        for column in block.columns:
            for texts in (part for part in (column.typed, column.spelling) if part is not None):
                named = [row for row, cell in enumerate(texts) if cell in self._wanted]
                found[named[:EDGE]] = True
        return np.flatnonzero(found)


def _tallies(block: CellBlock) -> Matrix:
    """See `Unseen.tallies`."""

    def tally(numbers: Matrix) -> tuple[int, float]:
        present = ~np.isnan(numbers)
        return int(np.count_nonzero(present)), numbers.sum(where=present)

    columns = (column.numbers for column in block.columns)
    return np.array([(tally(numbers), tally(numbers[low_rows(numbers)[0]])) for numbers in columns])


def _towering_rows(block: CellBlock, sums: Matrix) -> Rows:
    """The rows that are as much as all the others in most columns, as a total is wherever it stands."""
    pairs = [(column.numbers, total) for column, total in zip(block.columns, sums, strict=True) if total > 0]
    votes = sum(numbers >= 0.499 * total for numbers, total in pairs[:_VOTING_COLUMNS])
    return np.flatnonzero(2 * votes > min(len(pairs), _VOTING_COLUMNS))[:EDGE]
