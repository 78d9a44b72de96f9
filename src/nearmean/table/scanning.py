"""`scan`: Parquet and .npy shards, an Arrow dataset or a function, as batches of rows for the estimators."""

import glob
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from nearmean.engine.sources.reading.reader import Batch, Reader, Scan, naming
from nearmean.engine.sources.reading.vectors import is_number_list
from nearmean.fit import Settings
from nearmean.table.formats.folder import in_natural_order, is_listed, part_files
from nearmean.table.formats.parquet import opened_parquet
from nearmean.table.stream.budget import size_in_bytes
from nearmean.wording import InputError

Columns = str | Sequence[str] | None

_BATCH_CELLS = 2**17
_DATASET_BATCH_ROWS = 1024


def scan(source: Any, column: Columns = None, memory: str | int | None = None) -> Scan:
    """Rows that `KMeans` reads in batches, once for each pass. Nothing is read until then.

    Parameters
    ----------
    source : path, list of paths, pyarrow dataset, or function
        A Parquet or .npy file, a folder of them, or a pattern such as "vectors/*.parquet". Files are taken in
        the order of their names, with 2 before 10. A function yields arrays, tables or columns of vectors,
        and must give the same rows in the same order on each call.
    column : str, list of str, or None
        The column of vectors, or the columns of numbers. None takes a file's one column of vectors, or else
        all its columns.
    memory : str, int or None
        What a fit may hold at once, such as "500MB". None is 256 MB, or more if the clusters are many.
    """
    is_path = isinstance(source, str | os.PathLike)
    is_paths = isinstance(source, list | tuple) and all(isinstance(one, str | os.PathLike) for one in source)
    if not (is_path or is_paths or callable(source) or hasattr(source, "get_fragments")):
        raise TypeError(
            "scan takes a path, a pattern, a pyarrow dataset, or a function that yields the batches afresh "
            f"on each call. Got {type(source).__name__}."
        )
    if memory is not None and size_in_bytes(memory) is None:
        raise ValueError(f"memory must be a size of 1MB or more, such as '500MB'. Got {memory!r} instead.")
    return Shards([source] if is_path else source, column, None if memory is None else size_in_bytes(memory))


@dataclass(frozen=True)
class Shards(Scan):
    source: Any
    column: Columns
    memory: int | None

    def open(self) -> Reader:
        reader = partial(Reader, memory=self.memory or Settings.memory, is_strict=self.memory is not None)
        if callable(self.source):
            return reader(partial(_function_batches, self.source, self.column))
        if hasattr(self.source, "get_fragments"):
            return reader(partial(_dataset_batches, self.source, _chosen(self.source.schema, self.column)))
        files = [file for path in self.source for file in _files(path)]
        shards = [(_npy_shard if _is_npy(file) else _parquet_shard)(file, self.column) for file in files]
        filled = [shard for shard in shards if shard.rows]
        for shard in filled:
            if shard.columns != filled[0].columns and shard.columns and filled[0].columns:
                raise ValueError(f"{shard.name} has the columns {shard.columns}, not {filled[0].columns}.")
        return reader(
            lambda: (batch for shard in shards for batch in _numbered(shard.name, shard.parts)),
            n=sum(shard.rows for shard in shards),
            dtype=np.result_type(*{shard.dtype for shard in filled}) if filled else None,
        )


@dataclass(frozen=True)
class _File:
    name: str
    rows: int
    dtype: Any
    columns: list[str]
    parts: Callable[[], Iterable[Any]]


def _files(source: Any) -> list[Path]:
    path = Path(source).expanduser()
    if path.is_file():
        return [path]
    if path.is_dir():
        try:
            return part_files(path)
        except InputError:
            arrays = [file for file in path.rglob("*") if _is_npy(file) and is_listed(file, path)]
            if not arrays:
                raise
            return in_natural_order(arrays)
    matches = [Path(name) for name in glob.glob(str(path), recursive=True)]
    if not (files := [file for file in matches if is_listed(file, file.parent)]):
        raise FileNotFoundError(f"No file or folder matches {source}.")
    return in_natural_order(files)


def _is_npy(file: Path) -> bool:
    return file.suffix.lower() == ".npy"


@contextmanager
def _reading(shard: str, row: int = 0) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, pa.ArrowException) as error:
        raise ValueError(f"Cannot read {shard} at row {row}: {error}") from error


def _npy_shard(file: Path, column: Columns) -> _File:
    if column is not None:
        raise ValueError(f"{file} has no named columns. Leave out column={column!r}.")

    def parts() -> list[Any]:
        return [np.load(file, mmap_mode="r")]

    with _reading(str(file)):
        cells = np.atleast_1d(*parts())
    return _File(str(file), len(cells), cells.dtype, [], parts)


def _parquet_shard(file: Path, column: Columns) -> _File:
    with _reading(str(file)), opened_parquet(file) as opened:
        schema, metadata = opened.schema_arrow, opened.metadata
    with naming(str(file)):
        names = _chosen(schema, column)
    kinds = [getattr(kind := schema.field(name).type, "storage_type", kind) for name in names]
    dtype = np.result_type(*{getattr(kind, "value_type", kind).to_pandas_dtype() for kind in kinds})

    def parts() -> Iterator[Any]:
        with opened_parquet(file) as opened:
            for batch in opened.iter_batches(_batch_rows(opened.metadata), columns=names, use_threads=False):
                yield _cells_of(batch.select(names))

    return _File(str(file), metadata.num_rows, dtype, names, parts)


def _batch_rows(metadata: Any) -> int:
    """A list's length is not always in the schema, but the first row group counts its values."""
    if not metadata.num_row_groups:
        return 1
    group = metadata.row_group(0)
    values = sum(group.column(place).num_values for place in range(group.num_columns))
    return max(64, math.ceil(_BATCH_CELLS * group.num_rows / max(values, 1)))


def _chosen(schema: pa.Schema, column: Columns) -> list[str]:
    """One column of vectors, or some columns of numbers."""
    vectors = [field.name for field in schema if is_number_list(field.type)]
    if column is None:
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        names = vectors or [name for name in schema.names if name not in index]
    else:
        names = [column] if isinstance(column, str) else list(column)
    for name in names:
        if name not in schema.names:
            raise ValueError(f"There is no column {name!r}. The columns are {schema.names}.")
        kind = schema.field(name).type
        if name in vectors and len(names) > 1:
            raise ValueError(f"Choose one column of vectors from {names}, as in column={name!r}.")
        if not (
            name in vectors or pa.types.is_floating(kind) or pa.types.is_integer(kind) or kind == pa.bool_()
        ):
            raise ValueError(f"Column {name!r} holds {kind}, not numbers. Choose the columns with column=.")
    if not names:
        raise ValueError("No column is chosen.")
    return names


def _cells_of(batch: pa.RecordBatch) -> Any:
    if is_number_list(batch.schema.types[0]):
        return batch[0]
    return np.column_stack([column.to_numpy(zero_copy_only=False) for column in batch.columns])


def _numbered(shard: str, parts: Callable[[], Iterable[Any]]) -> Iterator[Batch]:
    first = 0
    with _reading(shard):
        remaining = iter(parts())
    while True:
        with _reading(shard, first):
            cells = next(remaining, None)
        if cells is None:
            return
        yield Batch(shard, first, cells)
        first += len(cells)


def _dataset_batches(dataset: Any, names: list[str]) -> Iterator[Batch]:
    def parts(piece: Any) -> Iterator[Any]:
        options = {"batch_size": _DATASET_BATCH_ROWS, "batch_readahead": 1, "fragment_readahead": 1}
        return map(_cells_of, piece.to_batches(columns=names, use_threads=False, **options))

    try:
        pieces = list(dataset.get_fragments())
    except ValueError:  # a filtered dataset does not list its fragments
        yield from _numbered("the dataset", partial(parts, dataset))
        return
    for place, piece in enumerate(pieces):
        yield from _numbered(getattr(piece, "path", f"fragment {place}"), partial(parts, piece))


def _function_batches(function: Callable[[], Iterable[Any]], column: Columns) -> Iterator[Batch]:
    def named(place: int, cells: Any) -> Batch:
        if column is not None:
            try:
                names = [column] if isinstance(column, str) else list(column)
                cells = cells[column] if isinstance(column, str) else _selected(cells, names)
            except (KeyError, IndexError, TypeError) as error:
                raise ValueError(f"batch {place} has no column {column!r}.") from error
        return Batch(f"batch {place}", 0, cells)

    return map(named, count(), function())


def _selected(table: Any, names: list[str]) -> Any:
    return np.column_stack([np.asarray(table[name]) for name in names])
