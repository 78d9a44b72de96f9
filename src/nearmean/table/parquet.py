"""Read a Parquet file, or a folder of them, piece by piece."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow.parquet as pq

from nearmean.table.arrow import from_array
from nearmean.table.column import Block, Blocks, Heading
from nearmean.table.frames import BLOCK_CELLS
from nearmean.table.header import headings
from nearmean.wording import InputError, reading


@dataclass(frozen=True)
class Piece:
    """Some row groups of one file, which another process can read by itself."""

    file: Path | IO[bytes]
    groups: range
    first_line: int
    names: list[str]

    def blocks(self) -> Blocks:
        heads = headings(["" if name.startswith("__index_level_") else name for name in self.names])
        line = self.first_line
        # With a buffer, a row group is read a page at a time and not whole.
        with pq.ParquetFile(self.file, buffer_size=2**16, pre_buffer=False) as file:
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
    found = [
        path for path in sorted(folder.rglob("*")) if path.suffix.lower() in (".parquet", ".parq", ".pq")
    ]
    files = [
        path
        for path in found
        if path.is_file() and not any(part.startswith(("_", ".")) for part in path.relative_to(folder).parts)
    ]
    if not files:
        raise InputError(reading.EMPTY_FOLDER(path=str(folder)))
    return files


def pieces(files: list[Path] | list[IO[bytes]], cells: int = 8 * BLOCK_CELLS) -> list[Piece]:
    """Whole row groups, gathered until they hold about `cells` cells."""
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
            if rows and names and (rows * len(names) >= cells or group == metadata.num_row_groups - 1):
                found.append(Piece(file, range(start, group + 1), line, names))
                start, line, rows = group + 1, line + rows, 0
    return found


def read_parquet(files: list[Path] | list[IO[bytes]]) -> Blocks:
    for piece in pieces(files):
        yield from piece.blocks()
