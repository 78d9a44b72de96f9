"""A column's cells as Arrow text, by which lines are grouped."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column
from nearmean.table.formats.arrow import may_be_padded, plain


def texts_of(column: Column) -> Any:
    """Null for a blank. 17850.0 is 17850, since pandas writes ids so once one of them is missing."""
    numbers = column.numbers
    is_blank = np.isnan(numbers)
    if column.stored and is_blank.all() and isinstance(column.stored[0], pa.Table):
        array = plain(pa.concat_tables(column.stored).column(0))
        if getattr(array.type, "tz", None):
            array = pc.local_timestamp(array)
        texts = array.cast(pa.string())
        texts = pc.utf8_trim(texts, cells.PADDING) if may_be_padded(texts) else texts
        is_empty = pc.equal(pc.binary_length(texts), 0)
        return pc.if_else(is_empty, None, texts) if is_empty.true_count else texts
    is_whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < 2**53)
    texts = pa.array(np.where(is_whole, numbers, 0).astype(np.int64), mask=~is_whole).cast(pa.string())
    if (is_fraction := ~(is_whole | is_blank)).any():
        texts = pc.if_else(is_fraction, pa.array(numbers).cast(pa.string()), texts)
    if column.spelling is not None:
        spelt = pc.replace_substring_regex(pa.array(column.spelling, pa.string()), r"\.0$", "")
        texts = pc.coalesce(spelt, texts)
    if column.typed is not None:
        typed = [cell if cell is None or type(cell) is str else str(cell) for cell in column.typed.tolist()]
        texts = pc.coalesce(pa.array(typed, pa.string()), texts)
    return texts
