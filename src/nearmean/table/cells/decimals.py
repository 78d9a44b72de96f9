"""Whether 1,234 is about one or about a thousand."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Heading
from nearmean.table.cells.numbers import Cell, Decimal
from nearmean.table.select.hints import CHINESE
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

_SAMPLE = 500
_BYTE = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_ADDRESS = re.compile(rf"{_BYTE}(?:\.{_BYTE}){{3}}")


def decimal_marks(
    headings: Sequence[Heading], columns: Sequence[Sequence[Cell]], lines: Sequence[int], separator: str
) -> list[Decimal]:
    """Each column's decimal mark: from its own cells where they tell, else from the whole table's."""
    votes: list[Counter[Decimal]] = []
    doubts: list[int | None] = []
    overall: Counter[Decimal] = Counter()
    for column in columns:
        texts = list(islice((cell for cell in column if isinstance(cell, str) and cell), _SAMPLE))
        if _are_addresses(texts) or _are_ticks(texts, separator):
            vote, doubt = Counter[Decimal](["point"]), None  # under which they are words
        else:
            vote, doubt = _evidence(column)
            kinds = Counter(map(cells.kind, texts)) if vote else Counter()
            if vote and kinds[cells.NUMBER] >= kinds[cells.WORD]:
                overall[vote.most_common(1)[0][0]] += 1
        votes.append(vote)
        doubts.append(doubt)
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
            raise InputError(unreadable.AMBIGUOUS_DECIMAL(place=place, cell=cell))
    return [vote.most_common(1)[0][0] if vote else usual for vote in votes]


def _are_addresses(texts: Sequence[str]) -> bool:
    """192.168.100.101 could be a number with thousands points, but few such have every group below 256."""
    return 0 < 0.8 * len(texts) <= sum(_ADDRESS.match(text) is not None for text in texts)


def _are_ticks(texts: Sequence[str], separator: str) -> bool:
    """1,3 among 2 and 1,3,6. Without a longer list, the options must always rise, which decimals do not."""
    lists = [[*map(int, re.findall(r"\d+", text))] for text in texts if cells.is_listing(text)]
    singles = sum(len(text) <= 2 and text.isdecimal() for text in texts)
    if not lists or len(lists) + singles < 0.9 * sum(not cells.is_mark(text) for text in texts):
        return False
    rising = all(ticks == sorted(set(ticks)) for ticks in lists)
    longer = sum(len(ticks) > 2 for ticks in lists)
    # Halves, as in 1,5 and 2,5, rise too.
    varied = len({ticks[-1] for ticks in lists}) >= 2 and singles >= len(lists) / 4
    varied &= len(lists) >= (3 if separator == "," else 12)
    return longer >= 2 or (rising and bool(longer or varied))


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
