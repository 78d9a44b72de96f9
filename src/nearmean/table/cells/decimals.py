"""Whether 1,234 is about one or about a thousand."""

import re
from collections import Counter
from collections.abc import Sequence

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Heading
from nearmean.table.cells.numbers import Cell, Decimal
from nearmean.table.select.hints import CHINESE
from nearmean.wording import InputError, reading

_SAMPLE = 500


def decimal_marks(
    headings: Sequence[Heading], columns: Sequence[Sequence[Cell]], lines: Sequence[int], separator: str
) -> list[Decimal]:
    """Each column's decimal mark: from its own cells where they tell, else from the whole table's."""
    votes: list[Counter[Decimal]] = []
    doubts: list[int | None] = []
    for column in columns:
        vote, doubt = _evidence(column)
        votes.append(vote)
        doubts.append(doubt)
    overall: Counter[Decimal] = Counter(vote.most_common(1)[0][0] for vote in votes if vote)
    usual: Decimal = "comma" if overall["comma"] > overall["point"] else "point"
    settled = bool(overall) or separator == "," or any(CHINESE.search(heading.name) for heading in headings)
    for heading, column, vote, doubt in zip(headings, columns, votes, doubts, strict=True):
        if vote or doubt is None:
            continue
        cell = str(column[doubt])
        if usual == "comma":
            # The other columns have decimal commas, but beside 987 this one looks like thousands.
            ambiguous = "," in cell and _has_whole(column, r"\d{3}")
        else:
            ambiguous = not settled and (
                separator == ";" or ("," in cell and not _has_whole(column, r"\d{1,3}"))
            )
        if ambiguous:
            place = reading.CELL(line=lines[doubt], column=heading.name)
            raise InputError(reading.AMBIGUOUS_DECIMAL(place=place, cell=cell))
    return [vote.most_common(1)[0][0] if vote else usual for vote in votes]


def _evidence(column: Sequence[Cell]) -> tuple[Counter[Decimal], int | None]:
    """Count the cells that read one way only, and find the first that reads both ways."""
    votes: Counter[Decimal] = Counter()
    doubt, seen = None, 0
    for row, cell in enumerate(column):
        if not isinstance(cell, str) or not ("," in cell or "." in cell):
            continue
        point, comma = cells.parse(cell, "point"), cells.parse(cell, "comma")
        if point and comma:
            doubt = row if doubt is None and point != comma else doubt
        elif point or comma:
            votes["point" if point else "comma"] += 1
        if (seen := seen + 1) >= _SAMPLE and votes:
            break
    return votes, doubt


def _has_whole(column: Sequence[Cell], digits: str) -> bool:
    return any(re.fullmatch(rf"\D?{digits}", cells.shown(cell)) for cell in column)
