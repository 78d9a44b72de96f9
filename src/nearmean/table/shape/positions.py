"""Latitude and longitude in one cell, as two columns after the file's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nearmean.table.cells.column import CellBlock, Column, Heading
from nearmean.table.select import hints
from nearmean.table.value import Matrix

_DEGREES = r"([+-]?\d{1,3}(?:\.\d+)?) ?°? ?([NSEW]?)"
_PAIR = re.compile(rf"(?:POINT ?)?[(\[]? ?{_DEGREES}(?: ?[,;，] ?| +){_DEGREES} ?[)\]]?")
_FINE = re.compile(r"\.\d{4}")
"""Ten metres. The two ends of an interval are rarely given so finely."""
_CELLS_JUDGED = 200


@dataclass(frozen=True)
class Split:
    column: str
    longitude_first: bool

    @property
    def names(self) -> list[str]:
        """They tell the order in the cell, so that a saved model splits new cells alike."""
        axes = ("纬度", "经度") if hints.CHINESE.search(self.column) else ("latitude", "longitude")
        ordered = axes[::-1] if self.longitude_first else axes
        return [f"{self.column}[{place}] {axis}" for place, axis in enumerate(ordered, 1)]


def is_fine_position(text: str) -> bool:
    return len(_FINE.findall(text)) == 2 and _PAIR.fullmatch(text) is not None


def find_splits(block: CellBlock) -> list[Split]:
    return [split for column in block.columns if column.typed is not None and (split := _split(column))]


def splits_named(block: CellBlock, names: Sequence[str]) -> list[Split]:
    wanted = set(names) - {column.name for column in block.columns}
    splits = (Split(column.name, order) for column in block.columns for order in (False, True))
    return [split for split in splits if wanted.intersection(split.names)]


def with_positions(block: CellBlock, splits: Sequence[Split]) -> CellBlock:
    columns = list(block.columns)
    for split in splits:
        texts = next(column for column in columns if column.name == split.column).texts()
        for name, degrees in zip(split.names, _degrees(texts).T, strict=True):
            heading = Heading(name, len(columns), measured=True, part_of=split.column)
            # What is no position stays, to be reported as a stray word.
            words = [
                text if text and np.isnan(one) else None for text, one in zip(texts, degrees, strict=True)
            ]
            columns.append(Column(heading, degrees.copy(), np.array(words, object) if any(words) else None))
    return CellBlock(columns, block.lines)


def _split(column: Column) -> Split | None:
    top = column.take(np.flatnonzero(column.typed_rows())[:_CELLS_JUDGED])
    texts = top.take(top.word_rows()).texts()
    pairs = [text for text in texts if "." in text and _PAIR.fullmatch(text)]
    if len(pairs) < max(3, 0.9 * len(texts)):
        return None
    lettered = 2 * sum(text[-1] in "NSEW" or text[0] == "P" for text in pairs) > len(pairs)
    fine = 2 * sum(map(is_fine_position, pairs)) > len(pairs)
    first, second = np.abs(_degrees(pairs)).max(axis=0)
    if min(first, second) > 90 or max(first, second) > 180:
        return None
    if not (fine or lettered or hints.POSITION.search(hints.words(column.name))):
        return None
    told = re.search(r"^POINT|[EW].*[NS]", pairs[0]) or hints.LONGITUDE_FIRST.search(column.name)
    return Split(column.name, bool(first > 90 or (second <= 90 and told)))


def _degrees(texts: Sequence[str]) -> Matrix:
    def signed(number: str, side: str) -> float:
        return -float(number) if side in ("S", "W") else float(number)

    found = np.full((len(texts), 2), np.nan)
    for row, text in enumerate(texts):
        if pair := _PAIR.fullmatch(text):
            found[row] = signed(pair[1], pair[2]), signed(pair[3], pair[4])
    return found
