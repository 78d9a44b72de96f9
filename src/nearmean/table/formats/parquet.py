"""Read a Parquet file, or a folder of them, piece by piece."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow.parquet as pq

from nearmean.table.cells.column import Block, Blocks, Heading, Origin
from nearmean.table.formats.arrow import from_array
from nearmean.table.formats.frames import BLOCK_CELLS
from nearmean.table.formats.source import reading_errors
from nearmean.table.locate.header import headings
from nearmean.wording import InputError, reading

_PIECE_CELLS = 4 * BLOCK_CELLS


@dataclass(frozen=True)
class Piece:
    """Some row groups of one file, which another process can read by itself."""

    file: Path | IO[bytes]
    groups: range
    start: int
    rows: int
    names: list[str]

    def blocks(self) -> Blocks:
        heads = headings(["" if name.startswith("__index_level_") else name for name in self.names])
        line = self.start + 1
        # With a buffer, a row group is read a page at a time and not whole.
        with (
            reading_errors("Parquet"),
            pq.ParquetFile(self.file, buffer_size=2**16, pre_buffer=False) as file,
        ):
            order = [file.schema_arrow.names.index(name) for name in self.names]
            order = order if len(set(order)) == len(order) else list(range(len(order)))
            size = max(100, BLOCK_CELLS // len(order))
            for batch in file.iter_batches(size, row_groups=self.groups, use_threads=False):
                yield _block(heads, batch.select(order), line)
                line += batch.num_rows


def _block(heads: list[Heading], batch: Any, line: int) -> Block:
    columns = [from_array(head, array) for head, array in zip(heads, batch.columns, strict=True)]
    return Block(columns, np.arange(line, line + batch.num_rows))


def folder_files(folder: Path) -> list[Path]:
    """Spark and Dask leave bookkeeping beside the data, under names that start with _ or a dot."""
    files = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in (".parquet", ".parq", ".pq")
        and path.is_file()
        and not any(part.startswith(("_", ".")) for part in path.relative_to(folder).parts)
    ]
    files.sort(key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)))  # 2 before 10
    if not files:
        raise InputError(reading.EMPTY_FOLDER(path=str(folder)))
    return files


def pieces(files: list[Path] | list[IO[bytes]]) -> list[Piece]:
    """Whole row groups, gathered until they hold about _PIECE_CELLS."""
    found: list[Piece] = []
    names: list[str] = []
    line = 1
    for file in files:
        with pq.ParquetFile(file) as opened:
            metadata, own = opened.metadata, opened.schema_arrow.names
        names = names or own
        if sorted(own) != sorted(names):
            differing = reading.some(sorted(set(own) ^ set(names)))
            raise InputError(reading.UNLIKE_FILES(path=str(file), columns=differing))
        start, rows = 0, 0
        for group in range(metadata.num_row_groups):
            rows += metadata.row_group(group).num_rows
            if rows and names and (rows * len(names) >= _PIECE_CELLS or group == metadata.num_row_groups - 1):
                found.append(Piece(file, range(start, group + 1), line - 1, rows, names))
                start, line, rows = group + 1, line + rows, 0
    return found


def read_parquet(files: list[Path] | list[IO[bytes]], origin: Origin) -> Blocks:
    found = pieces(files)
    for piece in found:
        for block in piece.blocks():
            origin.share_read = block.lines.max(initial=0) / (found[-1].start + found[-1].rows)
            yield block
