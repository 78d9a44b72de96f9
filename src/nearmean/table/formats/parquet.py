"""Read a Parquet file, or a folder of them, some row groups at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from nearmean.table.cells.column import Blocks, Heading, Origin
from nearmean.table.formats.arrow import from_table, typed_headings
from nearmean.table.formats.errors import reading_errors
from nearmean.table.formats.folder import part_files, partition
from nearmean.table.formats.frames import BLOCK_CELLS
from nearmean.table.locate.header import headings
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

File = Path | IO[bytes]

_PIECE_CELLS = 4 * BLOCK_CELLS


@dataclass(frozen=True)
class RowGroups:
    """Some row groups of one file, which another process can read by itself."""

    file: File
    groups: range
    start: int
    rows: int
    schema: pa.Schema
    """Of the whole table."""
    headings: list[Heading]
    implied: dict[str, Any]
    """The columns that the file does not hold: a partition's one cell, or an index that is a range."""

    def blocks(self, origin: Origin | None = None) -> Blocks:
        done, size = 0, max(100, BLOCK_CELLS // _width(self.headings))
        with reading_errors("Parquet"), opened_parquet(self.file) as file:
            for batch in file.iter_batches(size, row_groups=self.groups, use_threads=False):
                table, verbatim = self._completed(batch, done), origin.verbatim if origin else ()
                yield from_table(self.headings, table, "point", self.start + done + 1, verbatim)
                done += len(batch)

    def _completed(self, batch: pa.RecordBatch, done: int) -> pa.Table:
        for name, cells in self.implied.items():
            counted = isinstance(cells, range)
            array = pa.array(cells[done:][: len(batch)]) if counted else pa.repeat(cells, len(batch))
            batch = batch.append_column(name, array)
        if batch.schema.names != self.schema.names:
            batch = batch.select(self.schema.names)
        pairs = zip(batch.columns, self.schema.types, strict=True)
        arrays = [array if array.type == kind else array.cast(kind, safe=False) for array, kind in pairs]
        return pa.table(arrays, schema=self.schema)


def read_parquet(source: File, origin: Origin) -> Blocks:
    pieces = row_groups(source)
    for piece in pieces:
        for block in piece.blocks(origin):
            origin.share_read = block.lines.max(initial=0) / (pieces[-1].start + pieces[-1].rows)
            yield block
    pa.default_memory_pool().release_unused()  # what decoding took


def row_groups(source: File) -> list[RowGroups]:
    """The row groups of a file or a folder, gathered until they hold about _PIECE_CELLS."""
    files: list[File] = [source]
    partitions: list[dict[str, str | None]] = [{}]
    if isinstance(source, Path) and source.is_dir():
        files = [*(paths := part_files(source))]
        partitions = [partition(path, source) for path in paths]
    keys = dict.fromkeys(key for cells in partitions for key in cells)
    key_types = {key: _key_type([cells.get(key) for cells in partitions]) for key in keys}
    schemas, sizes, implied = [], [], []
    for file, cells in zip(files, partitions, strict=True):
        with opened_parquet(file) as opened:
            schema, metadata = opened.schema_arrow, opened.metadata
        absent: dict[str, Any] = {key: pa.scalar(cells.get(key), pa.string()) for key in keys}
        absent |= _range_index(schema, metadata.num_rows)
        implied.append({name: absent[name] for name in absent if name not in schema.names})
        for name in implied[-1]:
            schema = schema.append(pa.field(name, key_types.get(name, pa.int64())))
        schemas.append(schema)
        sizes.append([metadata.row_group(group).num_rows for group in range(metadata.num_row_groups)])
    schema, heads = _described(_common_schema(files, schemas), set(keys), set(implied[0]) - set(keys))
    heads = typed_headings(heads, schema, lambda place: _arrays(files, schema.names[place]))
    pieces, start = [], 0
    for file, counts, absent in zip(files, sizes, implied, strict=True):
        first, rows = 0, 0
        for stop, count in enumerate(counts, 1):
            rows += count
            if rows and heads and (rows * _width(heads) >= _PIECE_CELLS or stop == len(counts)):
                pieces.append(RowGroups(file, range(first, stop), start, rows, schema, heads, absent))
                absent = {
                    name: cells[rows:] if isinstance(cells, range) else cells
                    for name, cells in absent.items()
                }
                first, start, rows = stop, start + rows, 0
    return pieces


def opened_parquet(file: File) -> pq.ParquetFile:
    # With a buffer, a row group is read a page at a time and not whole.
    return pq.ParquetFile(file, buffer_size=2**16, pre_buffer=False)


def _arrays(files: list[File], name: str) -> Iterator[pa.Array]:
    for file in files:
        with opened_parquet(file) as opened:
            yield from (batch[0] for batch in opened.iter_batches(1000, columns=[name], use_threads=False))


def _width(heads: list[Heading]) -> int:
    return sum(heading.width for heading in heads)


def _key_type(cells: list[str | None]) -> pa.DataType:
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", cell) for cell in cells if cell is not None)
    return pa.int32() if whole else pa.dictionary(pa.int32(), pa.string())


def _range_index(schema: pa.Schema, rows: int) -> dict[str, range]:
    """pandas stores an index in equal steps as its ends alone."""
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    named = [level for level in levels if isinstance(level, dict) and level["name"] is not None]
    ranges = {str(level["name"]): range(level["start"], level["stop"], level["step"]) for level in named}
    return {name: cells for name, cells in ranges.items() if len(cells) == rows}


def _common_schema(files: list[File], schemas: list[pa.Schema]) -> pa.Schema:
    """A column that is integer in one file may be floating, or all blank, in another."""
    first = schemas[0]
    for file, schema in zip(files, schemas, strict=True):
        if sorted(schema.names) != sorted(first.names):
            differing = reading.some(sorted(set(schema.names) ^ set(first.names)))
            raise InputError(unreadable.UNLIKE_FILES(path=str(file), columns=differing))
    if all(schema.equals(first) for schema in schemas):
        return first

    def common(name: str) -> pa.Field:
        alone = [pa.schema([schema.field(name)]) for schema in schemas]
        try:
            return pa.unify_schemas(alone, promote_options="permissive")[0]
        except pa.ArrowException:
            return pa.field(name, pa.string())

    return pa.schema(map(common, first.names))


def _described(schema: pa.Schema, keys: set[str], ranges: set[str]) -> tuple[pa.Schema, list[Heading]]:
    """The schema with the metadata that stays true of an export, and what pandas says of the columns."""
    about = schema.pandas_metadata or {}
    about["index_columns"] = [level for level in about.get("index_columns", []) if isinstance(level, str)]
    kinds = keys | {
        one.get("field_name")
        for one in about.get("columns", [])
        if one["pandas_type"] == "categorical" or one["numpy_type"].startswith("period")
    }
    index = ranges | set(about["index_columns"])
    kept = {key: text for key, text in (schema.metadata or {}).items() if key == b"geo"}
    if "columns" in about:
        kept[b"pandas"] = json.dumps(about)
    return schema.with_metadata(kept), headings(
        ["" if name.startswith("__index_level_") else name for name in schema.names],
        {place for place, name in enumerate(schema.names) if name in kinds},
        {
            place
            for place, name in enumerate(schema.names)
            if name in index or name.startswith("__index_level_")
        },
    )
