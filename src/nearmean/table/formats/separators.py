"""Find what separates the cells of a text file, and cut its lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Origin
from nearmean.table.cells.numbers import NUMBER, PADDING, WORD, Cell, Decimal
from nearmean.table.shape.positions import is_fine_position
from nearmean.wording import InputError
from nearmean.wording.table import unreadable

_MARKS = ("\t", ";", "|", ",", "，", "；")
_ANY_MARK = rf" *[{''.join(_MARKS)}][ \t]*| {{2,}}"
_RUNS = (re.compile(r"[^\t]+"), re.compile(r'"[^"]*"|[^ \t\u3000]+'))
_LONGEST_NAME = 20
_SAMPLE_LINES, _POSITION_LINES = 200, 50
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
                raise InputError(unreadable.BAD_QUOTES(line=starts[-1], detail=error)) from error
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


_ONE_COLUMN = Separator("\x1f")


def _unwrapped(cell: str) -> str:
    """Exports write ="007" to keep Excel from dropping the zeros, and '=1+1 to keep it from running."""
    if cell[:1] == "'" and re.match(cells.FORMULA, cell[1:]):
        return cell[1:].strip(PADDING)
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def find_separator(
    lines: list[str], decimal: Decimal | None, header: str | None, origin: Origin
) -> Separator:
    """The separator under which lines of one length hold the most digits as numbers."""
    sample = _sample(lines)
    marks = [mark for mark in _MARKS if any(mark in line for line in sample)]
    if decimal == "comma" and not any('"' in line for line in sample):
        marks = [mark for mark in marks if mark != ","]
    for separator in map(Separator, marks):
        if _keeps_positions(separator, sample):
            return separator
    best, digits, evenness = _ONE_COLUMN, 0, 0.0
    runs = [run for run in _RUNS if any(len(run.findall(line)) > 1 for line in sample)]
    for candidate in [*map(Separator, marks), *(Separator(" ", run) for run in runs)]:
        found, even, fields = _score(candidate, sample)
        if found > digits and (not candidate.run or not digits or even >= max(evenness, 0.9)):
            best, digits, evenness = Separator(candidate.mark, candidate.run, fields), found, even
    if not digits and marks and NUMBER not in (cells.kind(line.strip(PADDING + '"')) for line in sample):
        return Separator(marks[0])  # no numbers yet
    is_one = best.mark == "," and not origin.is_wide and _is_one_column(sample, decimal, header, origin)
    return _ONE_COLUMN if is_one else best


def with_header_separated(lines: list[str], separator: Separator) -> list[str]:
    """A header may be split by another mark than its rows, as by tabs over commas. It is given theirs."""
    sample = _sample(lines)
    start = next((place for place, line in enumerate(sample) if separator.mark in line), 0)
    above = next((place for place in reversed(range(start)) if sample[place].strip(PADDING)), None)
    if separator.run or above is None:
        return lines
    (first,) = separator.split([sample[start]], 1, strict=False)[0] or [[]]
    names = re.split(_ANY_MARK, sample[above].strip(PADDING))
    if len(names) != len(first) or NUMBER not in map(cells.kind, first):
        return lines
    return [*lines[:above], separator.mark.join(names) + "\n", *lines[above + 1 :]]


def _is_one_column(sample: list[str], decimal: Decimal | None, header: str | None, origin: Origin) -> bool:
    """Whether the commas are inside numbers, as in 1,200 or 1,5. If they may be either, it asks."""
    filled = [line.strip(PADDING) for line in sample if line.strip(PADDING)]
    body = dropwhile(lambda line: "," not in line and cells.kind(line) == WORD, filled)
    texts = [line for line in body if not cells.is_mark(line)]
    marks: tuple[Decimal, ...] = (decimal,) if decimal else ("point", "comma")
    if not any(all(cells.parse(text, mark) for text in texts) for mark in marks):
        return False
    commas = Counter(text.count(",") for text in texts[1:])  # the first line may be a count of the rows
    if commas.total() - max(commas.values(), default=0) > len(texts) // 20:
        return True  # as columns, the lines would be ragged
    # A sheet writes a fixed number of decimals, or none that end in 0. Of integers, a tenth do.
    ends = [re.sub(r"\D", "", text.rpartition(",")[2]) for text in texts if "," in text]
    zeros = sum(end.endswith("0") for end in ends)
    are_integers = len(set(map(len, ends))) > 1 and 1 + len(ends) / 25 < zeros < len(ends) / 4
    if (header or "").lower() == "none" or are_integers:
        return False
    if decimal:
        return True
    cell = cells.quoted(next(text for text in texts if "," in text))
    # Standard input comes from programs, which write no decimal commas.
    if origin.path is None and not all(cells.parse(text, "point") for text in texts):
        origin.notes.append(unreadable.TWO_COLUMNS(cell=cell))
        return False
    raise InputError(unreadable.ONE_COLUMN_OR_TWO(cell=cell))


def _sample(lines: list[str]) -> list[str]:
    size = 0
    for count, line in enumerate(lines[:_SAMPLE_LINES]):
        size += len(line)
        if size > _SAMPLE_CHARACTERS and count >= 5:
            return lines[:count]
    return lines[:_SAMPLE_LINES]


def _keeps_positions(separator: Separator, sample: list[str]) -> bool:
    """Whether it gives even lines with a position in each. Cut inside, those would pass for numbers."""
    header, *rows = [row for row in separator.split(sample[:_POSITION_LINES], 1, strict=False)[0] if row] or [
        []
    ]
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
        numbers = "".join([str(cell) for cell in row if cells.kind(cell) == NUMBER])
        digits[length] += sum(map(str.isdigit, numbers))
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
