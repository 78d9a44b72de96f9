"""Which columns of a long text file keep the text of their numbers. For all, that would double the cost."""

from collections.abc import Sequence

import numpy as np

from nearmean.table.cells.column import CellBlock, Column
from nearmean.table.options import ReadOptions
from nearmean.table.pick import find_span, wished
from nearmean.table.shape.where import equated_names


def spelt_columns(first: CellBlock, options: ReadOptions) -> list[bool]:
    """Those that an option names, and those that may hold names or levels to judge by the first block."""
    given = [
        options.name,
        options.label,
        options.by,
        options.pivot,
        options.per,
        *options.categories,
        *options.drop,
        *options.keep,
    ]
    wishes = [*wished(first.columns, [wish for wish in given if wish]), *equated_names(options.where)]
    named = {column.name for wish in wishes for column in find_span(first.columns, wish)}
    return [column.name in named or not _holds_amounts(column) for column in first.columns]


def with_spellings(block: CellBlock, spelt: Sequence[bool]) -> CellBlock:
    pairs = zip(block.columns, spelt, strict=True)
    return CellBlock([column if kept else column.without_spelling() for column, kept in pairs], block.lines)


def _holds_amounts(column: Column) -> bool:
    """Signs, fractions or units are usual in it, and each number is written in one way."""
    dressed = column.spelt_rows() | (column.numbers < 0) | (column.numbers > np.floor(column.numbers))
    filled = len(column.word_rows()) + np.count_nonzero(~np.isnan(column.numbers))
    return bool(4 * dressed.sum() > filled) and not column.has_lookalikes()
