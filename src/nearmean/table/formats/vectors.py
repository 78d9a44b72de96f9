"""Columns whose cells are equally long lists of numbers, as embeddings are stored."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nearmean.engine.sources.reading.vectors import is_number_list
from nearmean.table import limits
from nearmean.table.cells.numbers import LARGEST

_LISTS_JUDGED = 1000
_SHARE_OF_ONE_LENGTH = 0.9


def vector_length(parts: Iterable[pa.Array]) -> int:
    """The length that the first lists have, but for a few strays. 0 where they are no vectors."""
    lengths: list[int] = []
    for part in filter(lambda part: is_number_list(part.type), parts):
        found = _lengths(getattr(part, "storage", part))
        lengths += found[found > 0][: _LISTS_JUDGED - len(lengths)].tolist()
        if len(lengths) == _LISTS_JUDGED:
            break
    length, count = max(Counter(lengths).items(), key=lambda pair: pair[1], default=(0, 0))
    return length if 1 < length <= limits.COLUMNS and count >= _SHARE_OF_ONE_LENGTH * len(lengths) else 0


def as_vectors(lists: pa.Array, length: int) -> NDArray[Any]:
    """A row for each list, in the stored precision. One that is missing or of another length is all NaN."""
    fits = _lengths(lists) == length
    vectors = np.asarray((lists if fits.all() else lists.filter(fits)).flatten()).reshape(-1, length)
    if not float(vectors.min(initial=0)) >= -LARGEST or float(vectors.max(initial=0)) > LARGEST:
        vectors = np.where(np.abs(vectors, dtype=np.float64) <= LARGEST, vectors, np.nan)
    if fits.all():
        return vectors
    padded = np.full((len(lists), length), np.nan, np.result_type(vectors, np.float32))
    padded[fits] = vectors
    return padded


def _lengths(lists: pa.Array) -> NDArray[np.intp]:
    return np.asarray(pc.list_value_length(lists).fill_null(0))
