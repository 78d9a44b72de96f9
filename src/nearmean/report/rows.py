"""The original rows with their cluster, as CSV or Parquet."""

import codecs
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest
from typing import Any, BinaryIO, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

from nearmean.engine.sources.reading.vectors import is_number_list
from nearmean.table import Chunk
from nearmean.table.cells.numbers import FORMULA, shown
from nearmean.table.formats.arrow import is_nested, plain, python_cells
from nearmean.table.stream.passes import StreamedTable

Cells: TypeAlias = NDArray[Any] | Sequence[object]

_SIGN_OR_NUMBER = r"^\s*(-+|[+\-]?[0-9.,]*([eE][+\-]?[0-9]+)?%?)\s*$"
_BYTES_AT_ONCE = 2**22


def cell_types(table: StreamedTable) -> list[pa.DataType]:
    """The type of each column in an export. One number such as 3.10 among levels makes them all text."""
    return [
        pa.string() if column.name in table.spelt_columns else _narrowed(_arrow(column.cells())).type
        for column in table.specimen.original
    ]


def labelled_rows(table: Chunk, added: Mapping[str, Cells], types: Sequence[pa.DataType] = ()) -> pa.Table:
    """The file's columns, then `added`, which has a value for each kept row and is blank for the others.

    Where `table` is a part of a stream, `types` are the `cell_types` of the whole.
    """
    parts = [_original(column, kind) for column, kind in zip_longest(table.original, types)]
    rows = pa.table(
        [part[0] for part in parts], pa.schema([part.field(0) for part in parts], parts[0].schema.metadata)
    )
    places = np.full(table.original_rows, -1)
    places[table.kept] = np.arange(len(table.kept))
    for name, values in added.items():
        while name in rows.column_names:
            name += "_"
        cells = np.asarray(values)
        cells = cells.astype({"i": np.int64, "f": np.float64}.get(cells.dtype.kind, cells.dtype))
        column = pa.array(cells, pa.string() if cells.dtype.kind in "OU" else None, from_pandas=True)
        rows = rows.append_column(name, column.take(pa.array(places, mask=places < 0)))
    return rows


def write_csv(parts: Iterable[pa.Table], file: BinaryIO) -> None:
    # Without the mark Excel reads the file in the machine's code page, and garbles Chinese.
    file.write(codecs.BOM_UTF8)
    batches = (batch for part in parts for batch in part.to_batches(_rows_at_once(part)))
    for position, batch in enumerate(batches):
        inert = pa.record_batch(
            [_inert(_narrowed(_timespans_as_text(flat(column)))) for column in batch.columns],
            names=_inert(pa.array(batch.schema.names, pa.large_string())).to_pylist(),
        )
        pyarrow.csv.write_csv(inert, file, pyarrow.csv.WriteOptions(include_header=position == 0))


def write_parquet(parts: Iterable[pa.Table], file: BinaryIO) -> None:
    rest = iter(parts)
    first = next(rest)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        for part in chain([first], rest):
            writer.write_table(part)


def _rows_at_once(rows: pa.Table) -> int:
    """Few enough that their text is small, even if they hold vectors."""
    return int(max(1, _BYTES_AT_ONCE * len(rows) // max(rows.nbytes, 1)))


def flat(column: pa.Array) -> pa.Array:
    """The cells in a type that a spreadsheet has: bytes in hexadecimal, lists and records as JSON."""
    column = plain(column)
    if pa.types.is_float16(column.type):
        return column.cast(pa.float32())
    if not is_nested(column.type):
        return column
    if is_number_list(column.type):
        numbers = pc.binary_join(column.cast(pa.list_(pa.string())), ", ")
        if numbers.null_count == column.null_count:
            return plain(pc.binary_join_element_wise("[", numbers, "]", ""))
    return pa.array([_nested_text(cell) for cell in column.to_pylist()], pa.large_string())


def _nested_text(cell: object) -> str | None:
    def text(part: object) -> str:
        return part.hex() if isinstance(part, bytes) else str(part)

    if cell is None:
        return None
    return text(cell) if isinstance(cell, bytes) else json.dumps(cell, ensure_ascii=False, default=text)


def as_stored(column: Any) -> pa.Table | None:
    """The column in the source's own type, where it has one."""
    if column.stored and isinstance(column.stored[0], pa.Table):
        return pa.concat_tables(column.stored)
    try:
        parts = [pa.table({column.name: pa.array(cells, from_pandas=True)}) for cells in column.stored]
    except (pa.ArrowException, OverflowError):  # a pandas column may mix its types
        return None
    # Parquet has no type for the bins of pandas.cut, or for an empty dict.
    writable = parts and not re.search("values=extension|struct<>", str(parts[0].field(0).type))
    return pa.concat_tables(parts) if writable else None


def _original(column: Any, kind: pa.DataType | None) -> pa.Table:
    if (stored := as_stored(column)) is not None:
        return stored
    array = _as_typed(column.as_typed()) if kind == pa.string() else _narrowed(_arrow(column.cells()))
    if kind is not None:
        only_marks = array.type == pa.string() != kind  # a stretch of "NA" in a column of numbers
        blank = only_marks or array.null_count == len(array)
        array = pa.nulls(len(array), kind) if blank else array.cast(kind, safe=False)
    return pa.table({column.name: array})


def _arrow(cells: Cells) -> pa.Array:
    """A column of one type; where the cells are of several kinds, their text."""
    if isinstance(cells, np.ndarray):
        return pa.array(cells, mask=np.isnan(cells))
    kinds = {type(cell) for cell in cells} - {type(None)}
    huge = int in kinds and any(isinstance(cell, int) and abs(cell) >= 2**53 for cell in cells)
    if not huge and (len(kinds) == 1 or kinds == {int, float}):
        return pa.array(cells)
    return _as_typed(cells)


def _as_typed(cells: Iterable[object]) -> pa.Array:
    def text(cell: object) -> str:
        return shown(cell) if isinstance(cell, float) else str(cell)

    return pa.array([None if cell is None else text(cell) for cell in cells], pa.string())


def _timespans_as_text(column: pa.Array) -> pa.Array:
    """Arrow would write a bare count, with no unit."""
    return _as_typed(python_cells(column)) if pa.types.is_duration(column.type) else column


def _narrowed(column: pa.Array) -> pa.Array:
    """Whole numbers as integers: as a float, an id of 11 digits is written with an exponent."""
    if not pa.types.is_float64(column.type):
        return column
    whole = pc.and_(pc.equal(pc.floor(column), column), pc.less_equal(pc.abs(column), 2.0**53))
    return column.cast(pa.int64()) if pc.all(whole).as_py() else column


def _inert(column: pa.Array) -> pa.Array:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    if column.type != pa.large_string():
        return column
    runs = pc.and_not(
        pc.match_substring_regex(column, f"^{FORMULA}"), pc.match_substring_regex(column, _SIGN_OR_NUMBER)
    )
    return pc.if_else(runs, pc.utf8_replace_slice(column, 0, 0, "'"), column)
