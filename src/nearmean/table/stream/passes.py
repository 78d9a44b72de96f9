"""A table that is too large for memory: it holds a sample, and reads the file again for each pass."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial, reduce
from operator import add
from typing import Any, ClassVar, Protocol

import numpy as np

from nearmean.table.assemble.extract import Extract, Selection
from nearmean.table.cells.column import Blocks
from nearmean.table.shape.positions import with_positions
from nearmean.table.stream.quantiles import exact_quantiles
from nearmean.table.stream.scratch import Scratch
from nearmean.table.stream.stamp import Stamp
from nearmean.table.stream.workers import on_workers
from nearmean.table.value import Chunk, Matrix, Table, Total
from nearmean.table.watching import Watcher
from nearmean.wording import InputError, Text, large


class Rereadable(Protocol):
    """A piece of a file that can be read any number of times."""

    @property
    def start(self) -> int:
        """The index in the table of its first row."""

    def blocks(self) -> Blocks: ...


@dataclass(frozen=True)
class Passes:
    pieces: Sequence[Rereadable]
    selection: Selection
    rows: int
    stamp: Stamp
    watch: Watcher
    client: Any
    """Of the Dask cluster whose workers read the pieces, or None."""

    def extracts(self, task: Text) -> Iterator[Extract]:
        """All rows in order, read by this process."""
        done = 0
        with self.unchanged():
            for piece in self.pieces:
                for extract, rows in _extracts(self.selection, piece):
                    done += rows
                    self.watch(task, done, self.rows)
                    yield extract
        if done != self.rows:
            raise InputError(large.CHANGED())

    def totals(self, measure: Callable[[Extract], Total], task: Text) -> list[Total]:
        """Sums of `measure`: one for each piece from the workers, or else one for all."""
        if self.client is None:
            return [reduce(add, map(measure, self.extracts(task)))]
        work = partial(_total, self.selection, measure)
        with self.unchanged():
            return list(on_workers(self.client, work, self.pieces, partial(self.watch, task)))

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """A change is the cause to name, whatever else went wrong with the pass."""
        self.stamp.check()
        try:
            yield
        except Exception:
            self.stamp.check()
            raise
        self.stamp.check()


def _extracts(selection: Selection, piece: Rereadable) -> Iterator[tuple[Extract, int]]:
    start = piece.start
    for block in filter(len, piece.blocks()):
        totals = selection.totals - start
        rows = np.delete(np.arange(len(block)), totals[(totals >= 0) & (totals < len(block))])
        yield Extract(with_positions(block, selection.splits), selection, rows), len(block)
        start += len(block)


def _total(selection: Selection, measure: Callable[[Extract], Total], piece: Rereadable) -> Total:
    return reduce(add, (measure(extract) for extract, _ in _extracts(selection, piece)))


@dataclass(frozen=True, repr=False)
class StreamedTable(Table):
    """`kept` and `original_rows` count through the whole file, of which `original` has no cell."""

    specimen: Chunk
    """The sample as a file of its own. Its columns have every kind of cell that the file's have."""
    spelt_columns: frozenset[str]
    """See `Census.spelt`. The sample may have missed such a number."""
    passes: Passes
    piece_rows: list[int]

    is_sample: ClassVar[bool] = True

    def chunks(self, task: Text) -> Iterator[Chunk]:
        return (extract.chunk(self.blanks) for extract in self.passes.extracts(task))

    def total(self, measure: Callable[[Chunk], Total], task: Text) -> Total:
        blanks = self.blanks  # a worker is sent this, and not the table
        return reduce(add, self.passes.totals(lambda extract: measure(extract.chunk(blanks)), task))

    def quantiles(self, shares: Sequence[float]) -> Matrix:
        if self.weights is not None:
            raise InputError(large.NEEDS_MEMORY(what="--scale robust --weight"))

        def total(measure: Callable[[Matrix], Total]) -> Total:
            return self.total(lambda chunk: measure(chunk.values), large.MEASURING())

        return exact_quantiles(total, self.values, shares)

    @contextmanager
    def stacked(self, points: Callable[[Chunk], Any], width: int) -> Iterator[Any]:
        """The `points` of all chunks as one array, on the cluster's workers or in a scratch file."""
        passes, blanks = self.passes, self.blanks
        if passes.client is None:
            with closing(Scratch()) as scratch:
                for chunk in self.chunks(large.SCALING()):
                    scratch.write(np.ascontiguousarray(points(chunk)).reshape(-1).data)
                yield np.memmap(scratch.file, np.float64, "r", shape=(self.n_rows, width))
            return
        import dask
        import dask.array

        listed = partial(_total, passes.selection, lambda extract: [points(extract.chunk(blanks))])
        read = dask.delayed(lambda piece: np.concatenate(listed(piece)), name="nearmean-piece", pure=False)
        arrays = [
            dask.array.from_delayed(read(dask.delayed(piece, traverse=False)), (rows, width), np.float64)
            for piece, rows in zip(passes.pieces, self.piece_rows, strict=True)
        ]
        with passes.unchanged():
            yield dask.array.concatenate(arrays).persist()
