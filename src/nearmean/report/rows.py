"""The original rows with their cluster, as CSV or Parquet."""

import codecs
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

from nearmean.table import Table

Cells: TypeAlias = NDArray[Any] | Sequence[object]

_FORMULA_START = r"^[\t\r ]*[=+\-@]"
_SIGN_OR_NUMBER = r"^\s*(-+|[+\-]?[0-9.,]*([eE][+\-]?[0-9]+)?%?)\s*$"


def labelled_columns(table: Table, added: Mapping[str, Cells]) -> dict[str, Cells]:
    """The file's columns, then `added`, which has a value for each kept row and is blank for the others."""
    columns: dict[str, Cells] = {column.name: column.cells() for column in table.original}
    for name, values in added.items():
        values = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
        cells = np.full(table.original_rows, np.nan if values.dtype.kind in "iuf" else None)
        cells[table.kept] = values
        while name in columns:
            name += "_"
        columns[name] = cells.tolist() if cells.dtype == object else cells
    return columns


def labelled_batch(table: Table, added: Mapping[str, Cells]) -> pa.RecordBatch:
    columns = labelled_columns(table, added)
    return pa.record_batch({name: _narrowed(_arrow(cells)) for name, cells in columns.items()})


def conformed(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """One block of a stream, in the types that its columns have over the whole file."""

    def cast(column: pa.Array, kind: pa.DataType) -> pa.Array:
        only_marks = column.type == pa.string() != kind  # a stretch of "NA" in a column of numbers
        blank = only_marks or column.null_count == len(column)
        return pa.nulls(len(column), kind) if blank else column.cast(kind, safe=False)

    return pa.record_batch(list(map(cast, batch.columns, schema.types)), schema=schema)


def write_csv(batches: Iterable[pa.RecordBatch], path: Path) -> None:
    with path.open("wb") as file:
        # Without the mark Excel reads the file in the machine's code page, and garbles Chinese.
        file.write(codecs.BOM_UTF8)
        for position, batch in enumerate(batches):
            inert = pa.record_batch(
                [_inert(_narrowed(column)) for column in batch.columns],
                names=_inert(pa.array(batch.schema.names)).to_pylist(),
            )
            pyarrow.csv.write_csv(inert, file, pyarrow.csv.WriteOptions(include_header=position == 0))


def write_parquet(batches: Iterable[pa.RecordBatch], path: Path) -> None:
    rest = iter(batches)
    first = next(rest)
    with pyarrow.parquet.ParquetWriter(path, first.schema) as writer:
        for batch in chain([first], rest):
            writer.write_batch(batch)


def _arrow(cells: Cells) -> pa.Array:
    """A column of one type; where the cells are of several kinds, their text."""
    if isinstance(cells, np.ndarray):
        return pa.array(cells, mask=np.isnan(cells))
    kinds = {type(cell) for cell in cells} - {type(None)}
    huge = int in kinds and any(isinstance(cell, int) and abs(cell) >= 2**53 for cell in cells)
    if not huge and (len(kinds) == 1 or kinds == {int, float}):
        return pa.array(cells)
    return pa.array([None if cell is None else _as_typed(cell) for cell in cells], pa.string())


def _as_typed(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _narrowed(column: pa.Array) -> pa.Array:
    """Whole numbers as integers: as a float, an id of 11 digits is written with an exponent."""
    if not pa.types.is_float64(column.type):
        return column
    whole = pc.and_(pc.equal(pc.floor(column), column), pc.less_equal(pc.abs(column), 2.0**53))
    return column.cast(pa.int64()) if pc.all(whole).as_py() else column


def _inert(column: pa.Array) -> pa.Array:
    """An apostrophe before text that a spreadsheet would run as a formula."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type not in (pa.string(), pa.large_string(), pa.string_view()):
        return column
    column = column.cast(pa.string())
    runs = pc.and_not(
        pc.match_substring_regex(column, _FORMULA_START), pc.match_substring_regex(column, _SIGN_OR_NUMBER)
    )
    return pc.if_else(runs, pc.binary_join_element_wise("'", column, ""), column)
