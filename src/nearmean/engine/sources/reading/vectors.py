"""One column of vectors, from Arrow, pandas or polars, as a matrix with a row for each vector."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_matrix(X: Any, first: int = 0, width: int | None = None) -> Any:
    """(n, d) if X is one column of vectors, or a table with only that column. All else is left.

    A single chunk of Arrow's memory is not copied. An error counts the rows from `first`. Each vector must
    have `width` numbers, or else as many as most have.
    """
    library = _library_of(X)
    if library in ("pyarrow", "pandas", "polars") and hasattr(X, "columns"):
        return _from_table(X, first, width)
    if not holds_vectors(X):
        return X
    if _is_objects(X):
        return _from_objects(np.asarray(X), first, width)
    return _from_arrow(_in_arrow(X), first, width)


def holds_vectors(column: Any) -> bool:
    if _is_objects(column):
        return any(isinstance(cell, list | tuple) or np.ndim(cell) > 0 for cell in np.asarray(column)[:100])
    if _library_of(column) == "polars":
        return hasattr(getattr(column, "dtype", None), "inner")
    if _library_of(column) == "pyarrow":
        return is_number_list(getattr(column, "type", None))
    return is_number_list(getattr(getattr(column, "dtype", None), "pyarrow_dtype", None))


def is_number_list(kind: Any) -> bool:
    """Whether this is one of Arrow's types for lists of numbers."""
    if kind is None:
        return False
    from pyarrow import types

    kind = getattr(kind, "storage_type", kind)
    is_list = types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind)
    return bool(is_list and (types.is_floating(kind.value_type) or types.is_integer(kind.value_type)))


def _library_of(X: Any) -> str:
    return type(X).__module__.partition(".")[0]


def _is_objects(column: Any) -> bool:
    kind = getattr(column, "dtype", None)
    return isinstance(kind, np.dtype) and kind.kind == "O" and column.ndim == 1


def _from_table(table: Any, first: int, width: int | None) -> Any:
    if _library_of(table) == "pandas":
        columns = {name: table[name] for name, kind in table.dtypes.items() if kind.kind == "O"}
    elif _library_of(table) == "polars":
        columns = table.to_dict() if hasattr(table, "to_dict") else {}
    else:
        columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, column in columns.items():
        if holds_vectors(column):
            if table.shape[1] > 1:
                raise ValueError(
                    f"Column {name!r} holds vectors. Pass that column alone, without the others."
                )
            return as_matrix(column, first, width)
    return table


def _in_arrow(column: Any) -> Any:
    import pyarrow as pa

    if _library_of(column) == "polars":
        return pa.chunked_array([chunk.to_arrow() for chunk in column.get_chunks()])
    column = pa.array(column) if _library_of(column) == "pandas" else column
    return column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])


def _from_arrow(column: Any, first: int, width: int | None) -> NDArray[Any]:
    import pyarrow.compute as pc

    chunks = [getattr(chunk, "storage", chunk) for chunk in column.chunks if len(chunk)]
    if not chunks:
        return np.empty((0, width or 0))
    lengths = np.concatenate([np.asarray(pc.list_value_length(chunk).fill_null(-1)) for chunk in chunks])
    width = _common_length(lengths, first, width)
    parts = [chunk.flatten().to_numpy(zero_copy_only=False).reshape(len(chunk), width) for chunk in chunks]
    matrix: NDArray[Any] = parts[0] if len(parts) == 1 else np.concatenate(parts)
    return matrix


def _from_objects(cells: NDArray[Any], first: int, width: int | None) -> NDArray[Any]:
    lengths = np.array([len(cell) if hasattr(cell, "__len__") else -1 for cell in cells])
    _common_length(lengths, first, width)
    matrix = np.array(cells.tolist())
    return matrix.astype(np.float64) if matrix.dtype.kind == "O" else matrix  # None in a list becomes NaN


def _common_length(lengths: NDArray[Any], first: int, width: int | None) -> int:
    """`lengths` has -1 for a null."""
    if lengths.min() < 0:
        raise ValueError(f"The vector at row {first + lengths.argmin()} is null (counting from 0).")
    if width is None:
        distinct, counts = np.unique(lengths, return_counts=True)
        width = int(distinct[counts == counts.max()][-1])
    if len(odd := np.flatnonzero(lengths != width)):
        raise ValueError(
            f"The vector at row {first + odd[0]} (counting from 0) has {lengths[odd[0]]} numbers, "
            f"where the others have {width}."
        )
    return width
