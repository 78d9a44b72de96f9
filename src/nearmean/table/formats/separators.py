"""Find what separates the cells of a text file, and cut its lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.numbers import NUMBER, PADDING, WORD, Cell, Decimal
from nearmean.table.shape.positions import is_fine_position
from nearmean.wording import InputError, reading

_MARKS = ("\t", ";", "|", ",", "，", "；")
_RUNS = (re.compile(r"[^\t]+"), re.compile(r'"[^"]*"|[^ \t\u3000]+'))
_LONGEST_NAME = 20
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 50_000


@dataclass(frozen=True)
class Separator:
    mark: str
    """A space stands for any run of blanks."""
    run: re.Pattern[str] | None = None
    """What one cell looks like, between runs of blanks."""
    fields: int = 0

    def split(
        self, lines: list[str], first: int, *, strict: bool = True
    ) -> tuple[list[list[Cell]], list[int]]:
        """The rows, and the line on which each starts. The first line's number is `first`."""
        if self.run:
            return [self._split_runs(self.run, line) for line in lines], [*range(first, first + len(lines))]
        cleaned = (line.replace("\0", "") for line in lines)
        reader = csv.reader(cleaned, delimiter=self.mark, skipinitialspace=True, strict=strict)
        rows: list[list[Cell]] = []
        starts = [first]
        try:
            for row in reader:
                rows.append([_unwrapped(cell.strip(PADDING)) for cell in row])
                starts.append(first + reader.line_num)
        except csv.Error as error:
            if strict:
                raise InputError(reading.BAD_QUOTES(line=starts[-1], detail=error)) from error
        return rows, starts[:-1]

    def _split_runs(self, run: re.Pattern[str], line: str) -> list[Cell]:
        line = line.strip(PADDING).removeprefix("# ")
        row: list[Cell] = [cell.strip(PADDING + '"') for cell in run.findall(line)]
        if not self.fields or len(row) == self.fields:
            return row
        kinds = [cells.kind(cell) for cell in row]
        extra = len(row) - self.fields
        start, stop = _name_span(row)
        if extra > 0 and stop - start == extra + 1 and 2 * kinds.count(NUMBER) >= self.fields - 1:
            return [*row[:start], " ".join(map(str, row[start:stop])), *row[stop:]]
        if not row or 2 * kinds.count(NUMBER) >= len(row) > 2 or (extra == -1 and kinds[-1] == NUMBER):
            return row
        wide: list[Cell] = [*re.split(r"\s{2,}|\t", line)]
        if len(wide) in (self.fields, self.fields - 1):
            return wide
        return row if extra == -1 and NUMBER not in kinds else [line]


def _unwrapped(cell: str) -> str:
    """Exports write ="007" to keep Excel from dropping the zeros, and '=1+1 to keep it from running."""
    if cell[:1] == "'" and re.match(cells.FORMULA, cell[1:]):
        return cell[1:].strip(PADDING)
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def find_separator(lines: list[str], decimal: Decimal | None, header: str | None) -> Separator:
    """The separator under which lines of one length hold the most digits as numbers."""
    sample = _sample(lines)
    marks = [mark for mark in _MARKS if any(mark in line for line in sample)]
    if decimal == "comma" and not any('"' in line for line in sample):
        marks = [mark for mark in marks if mark != ","]
    for separator in map(Separator, marks):
        if _keeps_positions(separator, sample):
            return separator
    best, digits, evenness = Separator("\x1f"), 0, 0.0  # one column
    for candidate in [*map(Separator, marks), *(Separator(" ", run) for run in _RUNS)]:
        found, even, fields = _score(candidate, sample)
        if found > digits and (not candidate.run or not digits or even >= max(evenness, 0.9)):
            best, digits, evenness = Separator(candidate.mark, candidate.run, fields), found, even
    if not digits and marks and NUMBER not in (cells.kind(line.strip(PADDING + '"')) for line in sample):
        return Separator(marks[0])  # no numbers yet
    if best.mark == "," and best.fields == 2 and decimal is None and header is None:
        filled = [line.strip() for line in sample if line.strip()]
        if "," not in filled[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in filled[1:]):
            raise InputError(reading.ONE_COLUMN_OR_TWO(cell=next(line for line in filled if "," in line)))
    return best


def _sample(lines: list[str]) -> list[str]:
    size = 0
    for count, line in enumerate(lines[:_SAMPLE_LINES]):
        size += len(line)
        if size > _SAMPLE_CHARACTERS and count >= 5:
            return lines[:count]
    return lines[:_SAMPLE_LINES]


def _keeps_positions(separator: Separator, sample: list[str]) -> bool:
    """Whether it gives even lines with a position in each. Cut inside, those would pass for numbers."""
    header, *rows = [row for row in separator.split(sample, 1, strict=False)[0] if row] or [[]]
    if len(header) < 2 or any(len(row) != len(header) for row in rows):
        return False
    if any(re.search(r"\d\.\d", str(cell)) for cell in header):
        return False  # with no header, nothing says that two numbers are one cell
    placed = sum(any(is_fine_position(str(cell)) for cell in row) for row in rows)
    return placed > 0.9 * len(rows)


def _score(separator: Separator, sample: list[str]) -> tuple[int, float, int]:
    """The digits read as numbers in lines of the best length, the share of such lines, and that length."""
    digits, count = Counter[int](), Counter[int]()
    rows = [row for row in separator.split(sample, 1, strict=False)[0] if NUMBER in map(cells.kind, row)]
    for row, length in zip(rows, _lengths(rows) if separator.run else map(len, rows), strict=True):
        digits[length] += sum(
            map(str.isdigit, "".join(str(cell) for cell in row if cells.kind(cell) == NUMBER))
        )
        count[length] += 1
    fields = max(count, key=lambda length: (digits[length], -length), default=0)
    if fields < 2:
        return 0, 0.0, 0
    return digits[fields], count[fields] / count.total(), fields


def _name_span(row: list[Cell]) -> tuple[int, int]:
    """Where the words are that open a line of numbers, perhaps after a serial number: New York 1 2 3."""
    kinds = [cells.kind(cell) for cell in row[:_LONGEST_NAME]]
    start = int(kinds[:2] == [NUMBER, WORD])
    return start, kinds.index(NUMBER, start) if NUMBER in kinds[start:] else start


def _lengths(rows: list[list[Cell]]) -> list[int]:
    """A name with spaces in it is one cell, if another line has as many cells with a name of one word."""
    names = [row[slice(*_name_span(row))] for row in rows]
    words = [len(name) if all(cells.kind(cell) == WORD for cell in name) else 0 for name in names]
    plain = {len(row) for row, count in zip(rows, words, strict=True) if count == 1}
    joined = [len(row) - max(count - 1, 0) for row, count in zip(rows, words, strict=True)]
    return [length if length in plain else len(row) for row, length in zip(rows, joined, strict=True)]
