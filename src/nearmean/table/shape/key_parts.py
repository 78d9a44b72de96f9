r"""Keys joined in one cell, as Eurostat writes A,PC,AT under freq,unit,geo\time, taken apart."""

import re

import numpy as np

from nearmean.table.cells.column import CellBlock, Column, Heading

_JOINED = re.compile(r"(\w+(?:,\w+)+)\\\w+")


def with_key_parts(block: CellBlock) -> CellBlock:
    """They go after the file's own columns. The header alone decides, so that all blocks agree."""
    key, columns = block.columns[0], list(block.columns)
    joined = _JOINED.fullmatch(key.name)
    names = joined[1].split(",") if joined else []
    if not names or len({*names} - {column.name for column in columns}) < len(names):
        return block
    keys = [text.split(",") for text in key.texts()]
    for place, name in enumerate(names):
        parts = np.array([parts[place] if len(parts) == len(names) else None for parts in keys], object)
        heading = Heading(name, len(columns), part_of=key.name)
        columns.append(Column(heading, np.full(len(parts), np.nan), parts))
    return CellBlock(columns, block.lines)
