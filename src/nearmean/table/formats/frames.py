"""Read tables whose columns are known: arrays, .npy files, and pandas and polars frames."""

from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

import numpy as np

from nearmean.engine.sources.reading.vectors import is_number_list
from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import (
    Blocks,
    CellBlock,
    Column,
    Heading,
    from_cells,
    from_integers,
    from_numbers,
)
from nearmean.table.cells.decimals import decimal_marks
from nearmean.table.cells.numbers import Cell, Decimal
from nearmean.table.locate.header import headings
from nearmean.wording import InputError
from nearmean.wording.table import unreadable

BLOCK_CELLS = 2**20


def read_frame(source: Any, decimal: Decimal | None) -> Blocks:
    if hasattr(source, "to_frame"):
        source = source.to_frame()
    elif is_number_list(getattr(source, "type", None)):
        import pyarrow as pa

        source = pa.table({"vector": source})
    if hasattr(source, "iloc"):
        yield _pandas_block(source, decimal)
    elif hasattr(source, "to_arrow") or hasattr(source, "column_names"):
        table = source.to_arrow() if hasattr(source, "to_arrow") else source
        yield _arrow_block(headings(table.column_names), table, decimal)
    elif isinstance(source, dict):
        arrays = [_as_array(values) for values in source.values()]
        if len({array.shape for array in arrays}) != 1 or arrays[0].ndim != 1:
            raise InputError(unreadable.BAD_SHAPE(shape=[array.shape for array in arrays][:5]))
        yield named_block(headings([str(name) for name in source]), arrays, decimal)
    else:
        yield _array_block(_as_array(source), decimal)


def _as_array(values: Any) -> Any:
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, values.data)
    return np.asarray(values) if hasattr(values, "dtype") else np.array(values, dtype=object)


def _pandas_block(frame: Any, decimal: Decimal | None) -> CellBlock:
    labels = [label if isinstance(label, tuple) else (label,) for label in frame.columns]
    names = [" ".join(filter(None, map(cells.shown, label))) for label in labels]
    if type(frame.columns).__name__ == "RangeIndex":
        names = [""] * len(names)
    series = [one for _, one in frame.items()]
    kinds = {place for place, one in enumerate(series) if one.dtype.kind == "O" and one.dtype == "category"}
    index = frame.index
    if any(name is not None for name in index.names) or index.dtype.kind not in "iu":
        # Last, so that the columns keep their numbers.
        series += [index.get_level_values(level) for level in range(index.nlevels)]
        labelled = range(len(names), len(series))
        names += ["" if name is None else str(name) for name in index.names]
    else:
        labelled = range(0)
    pairs = zip(headings(names, kinds, labelled), series, strict=True)
    return CellBlock([_pandas_column(*pair, decimal) for pair in pairs], np.arange(1, len(frame) + 1))


def _pandas_column(heading: Heading, series: Any, decimal: Decimal | None) -> Column:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiu":
        return _number_column(heading, _own(series.to_numpy()))
    is_listed = series.dtype.kind == "O" and isinstance(next(iter(series.dropna()), None), list | np.ndarray)
    if is_listed and (column := _list_column(heading, series)):
        return column
    if series.dtype.kind in "iu" and series.hasnans:
        column = from_integers(heading, series.fillna(0).to_numpy(), np.asarray(series.isna()))
    elif series.dtype.kind == "M":  # each distinct time becomes an object once
        codes, times = series.factorize(use_na_sentinel=False)
        column = named_block([heading], [_pandas_array(times)], decimal).columns[0].take(codes)
    else:
        column = named_block([heading], [_pandas_array(series)], decimal).columns[0]
    return replace(column, stored=(series.copy(),))


def object_column(heading: Heading, values: list[Any], decimal: Decimal | None) -> Column:
    is_listed = isinstance(next((value for value in values if value is not None), None), list)
    if is_listed and (column := _list_column(heading, values)):
        return column
    objects = np.fromiter(values, object, len(values))
    column = named_block([heading], [objects], decimal).columns[0]
    is_integer = column.has_codes() and all(value is None or type(value) is int for value in values)
    return replace(column, stored=(objects,)) if is_integer else column


def _list_column(heading: Heading, lists: Any) -> Column | None:
    """None where the lists stand among other things, and are text."""
    import pyarrow as pa

    with suppress(pa.ArrowException, OverflowError):
        return _arrow_block([heading], pa.table({heading.name: lists}), None).columns[0]
    return None


def _arrow_block(heads: list[Heading], table: Any, decimal: Decimal | None) -> CellBlock:
    from nearmean.table.formats.arrow import from_table, typed_headings

    heads = typed_headings(heads, table.schema, lambda place: table[place].chunks)
    return from_table(heads, table, decimal or "point")


def _pandas_array(series: Any) -> Any:
    if series.dtype.kind in "fiu":
        return series.to_numpy(na_value=np.nan) if series.hasnans else series.to_numpy()
    return np.where(np.asarray(series.isna()), "", np.asarray(series.astype(object)))


def _array_block(array: Any, decimal: Decimal | None, first_line: int = 1) -> CellBlock:
    if array.dtype.names and array.ndim == 1:
        heads, arrays = headings(array.dtype.names), [array[name] for name in array.dtype.names]
    elif array.ndim in (1, 2) and not array.dtype.names:
        arrays = list(array.T) if array.ndim == 2 else [array]
        heads = headings([""] * len(arrays))
    else:
        raise InputError(unreadable.BAD_SHAPE(shape=str(array.shape)))
    return named_block(heads, arrays, decimal, first_line)


def named_block(
    heads: list[Heading], arrays: list[Any], decimal: Decimal | None, first_line: int = 1
) -> CellBlock:
    lines = np.arange(first_line, first_line + (len(arrays[0]) if arrays else 0))
    # Copied before any is widened, so that the widened ones lie together, and their memory can be reused.
    arrays = [_own(array) if array.dtype.kind in "fiu" else array for array in arrays]

    def column(heading: Heading, array: Any) -> Column:
        if array.dtype.kind in "fiu" and array.ndim == 1:
            return _number_column(heading, array)
        stored = array.astype("datetime64[us]") if array.dtype.kind == "M" else array
        found = [as_cell(cell) for cell in stored.tolist()]
        return _read_once(
            heading, found, decimal or decimal_marks([heading], [found], lines.tolist(), ",")[0]
        )

    return CellBlock([column(*pair) for pair in zip(heads, arrays, strict=True)], lines)


def _read_once(heading: Heading, found: list[Cell], decimal: Decimal) -> Column:
    """Each distinct text is read once, but for amounts with units, whose usual unit goes by the counts."""
    if set(map(type, found)) == {str} and 2 * len(texts := list(dict.fromkeys(found))) <= len(found):
        places = {text: place for place, text in enumerate(texts)}
        if not (column := from_cells(heading, texts, decimal)).units:
            return column.take(np.fromiter(map(places.__getitem__, found), np.intp, len(found)))
    return from_cells(heading, found, decimal)


def _own(array: Any) -> Any:
    return array.astype(array.dtype.newbyteorder("="))


def _number_column(heading: Heading, array: Any) -> Column:
    return replace(from_numbers(heading, array), stored=(array,))


def as_cell(cell: Any) -> Cell:
    if cell is None:
        return ""
    if isinstance(cell, bool | float | int) or hasattr(cell, "isoformat"):
        return cell
    return str(cell).strip(cells.PADDING)


def read_npy(file: IO[bytes], decimal: Decimal | None) -> Blocks:
    """Plain reads, since the pages of a memory map would count against the memory budget."""
    formats = np.lib.format
    version = formats.read_magic(file)
    read_header = formats.read_array_header_1_0 if version == (1, 0) else formats.read_array_header_2_0
    shape, fortran, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError(unreadable.PICKLED())
    if len(shape) not in (1, 2) or 0 in shape:
        raise InputError(unreadable.BAD_SHAPE(shape=str(shape)))
    rows, width = (*shape, 1)[:2]
    start, step = file.tell(), max(100, BLOCK_CELLS // (width * len(dtype.names or "x")))
    limits.check_columns(width)

    def items(offset: int, count: int) -> Any:
        file.seek(start + offset * dtype.itemsize)
        return np.frombuffer(file.read(count * dtype.itemsize), dtype, count)

    for first in range(0, rows, step):
        count = min(step, rows - first)
        if fortran:
            array = np.column_stack([items(column * rows + first, count) for column in range(width)])
        else:
            array = items(first * width, count * width).reshape(count, *shape[1:])
        yield _array_block(array, decimal, first + 1)
