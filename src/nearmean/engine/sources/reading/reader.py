"""Read shards from first to last, as often as asked, in blocks whose size does not depend on the shards."""

import mmap
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.kernels.dtypes import as_numpy, readable
from nearmean.engine.sources.reading.vectors import as_matrix

Answer = TypeVar("Answer")

_BLOCKS_IN_BUDGET, _LEAST_BLOCK_ROWS, _ROW_OVERHEAD = 16, 64, 64
_MOST_BLOCK_BYTES = 2**25
"""Larger blocks are no faster, and fall out of the cache between assigning and summing."""


class Batch(NamedTuple):
    shard: str
    """Its name in an error. Empty for a memory map, which is one array."""
    first: int
    """The number in the shard of the batch's first row."""
    cells: Any
    """A matrix, a table of numbers, or a column of vectors."""


class Scan(ABC):
    """Rows that are read in batches. Each fit or prediction opens them anew."""

    @abstractmethod
    def open(self) -> "Reader": ...


class Reader:
    """It has an array's `shape` and `dtype`, but the number of rows may be None until a pass has ended."""

    ndim = 2

    def __init__(
        self,
        batches: Callable[[], Iterator[Batch]],
        memory: int,
        is_strict: bool,
        n: int | None = None,
        dtype: Any = None,
    ) -> None:
        """`memory` is in bytes, and `is_strict` if the user set it. `dtype` defaults to the first batch's."""
        self.memory, self.is_strict, self.n = memory, is_strict, n
        self._batches = batches
        self._width: int | None = None
        # The first batch tells the width. The first pass goes on from it, so that nothing is read twice.
        rest = self._matrices()
        head = next(rest, None)
        if head is None:
            raise ValueError("The source has no rows.")
        self._begun: tuple[list[Batch], Iterator[Batch]] | None = [head], rest
        self.d = self._width = head.cells.shape[1]
        self.dtype = readable(np.empty((1, 1), head.cells.dtype if dtype is None else dtype)).dtype
        row_bytes = self.dtype.itemsize * self.d + _ROW_OVERHEAD
        self.step = max(_LEAST_BLOCK_ROWS, min(memory // _BLOCKS_IN_BUDGET, _MOST_BLOCK_BYTES) // row_bytes)
        batch_bytes = 0 if _map_of(head.cells) else head.cells.nbytes
        self.held_bytes = 3 * self.step * row_bytes + min(batch_bytes, memory // 2)
        """What a pass holds at once. A very large batch may not crowd out the sample."""
        self._fingerprints: list[NDArray[np.uint16]] | None = [] if head.shard else None
        self._shards: list[tuple[int, str]] = []
        """The first row and the name of each shard met so far in this pass."""
        self._first_shards: list[tuple[int, str]] = []
        """The same for the first pass that ended."""

    @property
    def shape(self) -> tuple[int | None, int]:
        return self.n, self.d

    @property
    def fits_in_memory(self) -> bool:
        """With the codes, bounds and labels that a fit keeps for each row."""
        return (
            self.n is not None
            and self.n * 2 * (self.dtype.itemsize * self.d + self.d + _ROW_OVERHEAD) <= self.memory
        )

    def each(self, job: Callable[[NDArray[Any], int], Answer]) -> Iterator[Answer]:
        """One pass. The job gets (step, d) cells, fewer at the end, and the number of their first row."""
        self._shards, done, filled = [], 0, 0
        buffer = np.empty((0, self.d), self.dtype)
        for part in self._parts():
            if len(part) == self.step:
                yield job(self._unchanged(np.asarray(part, self.dtype), done), done)
                done += self.step
            else:
                buffer = buffer if filled else np.empty((self.step, self.d), self.dtype)
                buffer[filled : filled + len(part)] = part
                if not (filled := (filled + len(part)) % self.step):
                    yield job(self._unchanged(buffer, done), done)
                    done += self.step
            _release(part)
            del part  # so that its batch can go before the next is read
        if filled:
            yield job(self._unchanged(buffer[:filled], done), done)
        if self.n not in (None, done + filled):
            raise self._changed(done + filled, "is missing", self._first_shards or self._shards)
        self.n, self._first_shards = done + filled, self._first_shards or self._shards

    def count(self) -> int:
        return self.n or sum(self.each(lambda cells, first: len(cells)))

    def shards_in(self, first: int, count: int) -> Iterator[tuple[str, int, slice]]:
        """Each shard with some of these rows: its name, its own number for the first, and which they are."""
        ends = [start for start, _ in self._shards[1:]] + [first + count]
        for (start, name), end in zip(self._shards, ends, strict=True):
            if max(start, first) < min(end, first + count):
                yield name, max(first - start, 0), slice(max(start - first, 0), end - first)

    def _matrices(self) -> Iterator[Batch]:
        def converted(batch: Batch) -> Batch:
            with naming(batch.shard):
                return batch._replace(cells=checked_matrix(batch.cells, batch.first, self._width))

        return filter(lambda batch: len(batch.cells), map(converted, self._batches()))

    def _parts(self) -> Iterator[NDArray[Any]]:
        """The batches, cut wherever a block ends."""
        (waiting, rest), self._begun, done = self._begun or ([], self._matrices()), None, 0
        while batch := (waiting.pop() if waiting else next(rest, None)):
            if not batch.first:
                self._shards.append((done, batch.shard))
            if not np.can_cast(batch.cells.dtype, self.dtype):
                raise ValueError(
                    f"{batch.shard}: from row {batch.first} the numbers are {batch.cells.dtype}, "
                    f"where the earlier ones are {self.dtype}. Give every batch the same type."
                )
            for start in range(-(done % self.step), len(batch.cells), self.step):
                yield batch.cells[max(start, 0) : start + self.step]
            done += len(batch.cells)
            del batch

    def _unchanged(self, cells: NDArray[Any], first: int) -> NDArray[Any]:
        if self._fingerprints is not None:
            found, place = _fingerprints(cells), first // self.step
            if place == len(self._fingerprints):
                self._fingerprints.append(found)
            known = self._fingerprints[place]
            if len(differing := np.flatnonzero(found[: len(known)] != known[: len(found)])):
                raise self._changed(
                    first + int(differing[0]), "is not what it was", self._shards, self._first_shards
                )
        if self.n is not None and first + len(cells) > self.n:
            raise self._changed(self.n, "is new", self._shards)
        return cells

    @staticmethod
    def _changed(row: int, fault: str, *passes: list[tuple[int, str]]) -> ValueError:
        """A shard that has grown is named by this pass, and one that has shrunk by the first."""
        start, name = min(max(shard for shard in shards if shard[0] <= row) for shards in passes if shards)
        return ValueError(
            f"The source changed between passes: in {name}, row {row - start} (counting from 0) {fault}. "
            "Each pass must give the same rows in the same order, and a function must start afresh."
        )


@contextmanager
def naming(shard: str) -> Iterator[None]:
    """Put the shard's name before an error about its rows."""
    try:
        yield
    except ValueError as error:
        if not shard:
            raise
        raise ValueError(f"{shard}: {error}") from None


def checked_matrix(cells: Any, first: int, width: int | None) -> NDArray[Any]:
    """(n, width) from a batch whose first row has this number."""
    cells = as_numpy(as_matrix(cells, first, width))
    if hasattr(cells, "tocsr") or np.ma.is_masked(cells):
        raise ValueError("A batch must be dense, with no masked cell.")
    matrix: NDArray[Any] = np.asarray(cells)
    if matrix.dtype.kind == "O":
        matrix = matrix.astype(np.float64)
    if matrix.shape[:1] == (0,):
        return np.empty((0, width or 0))
    if matrix.ndim != 2 or not matrix.shape[1] or matrix.dtype.kind not in "biufV":
        raise ValueError(f"Expected rows and columns of numbers, got {matrix.dtype} of shape {matrix.shape}.")
    if width not in (None, matrix.shape[1]):
        raise ValueError(f"Row {first} has {matrix.shape[1]} columns, where the earlier rows have {width}.")
    return cells if isinstance(cells, np.memmap) else matrix


def _fingerprints(cells: NDArray[Any]) -> NDArray[np.uint16]:
    """(n,) a multiply-shift hash of each row's bytes (Dietzfelbinger 1996)."""
    word = np.gcd(cells.shape[1] * cells.itemsize, 4)
    words = np.ascontiguousarray(cells).view(f"u{word}")
    hashes: NDArray[np.uint64] = np.einsum("ij,j->i", words, _multipliers(words.shape[1]))
    return (hashes >> np.uint64(48)).astype(np.uint16)


@cache
def _multipliers(count: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)


def _map_of(cells: Any) -> mmap.mmap | None:
    while isinstance(cells, np.ndarray):
        cells = cells.base
    return cells if isinstance(cells, mmap.mmap) else None


def _release(cells: NDArray[Any]) -> None:
    """Hand back a memory map's pages. Those of a copy-on-write map may hold the caller's changes."""
    if getattr(cells, "mode", "c") != "c" and hasattr(mmap, "MADV_DONTNEED") and (mapping := _map_of(cells)):
        mapping.madvise(mmap.MADV_DONTNEED)
