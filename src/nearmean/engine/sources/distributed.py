"""Rows in a Dask array, frame or column. They stay on the workers; centres and totals travel."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any
from uuid import uuid4

import dask
import dask.array
import numpy as np
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import NDArray

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.dtypes import precision_of
from nearmean.engine.sources.base import Answer
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.reading.reader import checked_matrix, naming
from nearmean.engine.sources.reading.vectors import as_matrix, holds_vectors
from nearmean.engine.sources.stream import Stream, known_rows
from nearmean.engine.sources.totals import Totals

_MOST_ROUNDS, _LEAST_ROUND_CHUNKS = 8, 2
"""Running means become the centres after each round of chunks. Neither follows the number of workers, so the
result does not."""
_MERGED_AT_ONCE = 8


def as_dask_array(X: Any, counted: bool = False) -> Any:
    """A Dask array whose chunks are whole rows. Their lengths may be unknown, unless `counted`."""
    if not isinstance(X, dask.array.Array):
        X = as_lazy_matrix(X)
    if not isinstance(X, dask.array.Array):
        X = X.astype(precision_of(X)).to_dask_array()
    if np.isnan(X.shape[0 if counted else 1 :]).any():
        X = X.copy().compute_chunk_sizes()
    return X.rechunk({1: -1}) if X.ndim == 2 else X


def as_lazy_matrix(X: Any) -> Any:
    """As `as_matrix`. The first partition with rows is computed, for the vectors' width and type."""
    if isinstance(X, dask.array.Array):
        return X
    kinds = list(X.dtypes) if X.ndim == 2 else [X.dtype]
    if len(kinds) > 1 or kinds[0].kind not in "OU":
        as_matrix(X._meta)  # refuses vectors that stand beside other columns
        return X
    parts = X.to_delayed()
    heads = (dask.delayed(_head)(part, place).compute() for place, part in enumerate(parts))
    if (head := next((head for head in heads if head is None or len(head)), None)) is None:
        return X
    read = dask.delayed(partial(_partition_rows, width=head.shape[1], dtype=head.dtype), pure=False)
    shape = np.nan, head.shape[1]
    return dask.array.concatenate(
        [dask.array.from_delayed(read(part, place), shape, head.dtype) for place, part in enumerate(parts)]
    )


def _head(part: Any, place: int) -> NDArray[Any] | None:
    """Its first vector, if it has rows. None if they are not vectors."""
    column = part if part.ndim == 1 else part.iloc[:, 0]
    if len(part) and not holds_vectors(column):
        if str(column.iloc[0]).startswith("["):
            raise ValueError(
                "Dask has turned the vectors into text. Set its option 'dataframe.convert-string' to False, "
                "or give the column an Arrow list type."
            )
        return None
    with naming(f"partition {place}"):
        return checked_matrix(part, 0, None)[:1].copy()


def _partition_rows(part: Any, place: int, width: int, dtype: Any) -> NDArray[Any]:
    with naming(f"partition {place}"):
        matrix = checked_matrix(part, 0, width)
        if len(matrix) and not np.can_cast(matrix.dtype, dtype, "same_kind"):
            raise ValueError(
                f"From row 0 the numbers are {matrix.dtype}, where the earlier ones are {dtype}."
            )
    return np.asarray(matrix, dtype)


class Distributed(Stream):
    def __init__(self, X: Any, weights: Any, settings: BlockSettings, memory: int) -> None:
        """With weights, the chunks' lengths must be known."""
        # Dask gives each thread its own chunk.
        super().__init__(X, weights, replace(settings, threads=1), memory, is_strict=False)
        self._chunks = list(X.to_delayed()[:, 0])
        self._blocks = len(self._chunks)
        self._lengths: Sequence[int] | None = None if known_rows(X) is None else X.chunks[0]
        self._shares = [None] * len(self._chunks)
        if weights is not None:
            self._shares = list(dask.array.asarray(weights).rechunk((self._lengths,)).to_delayed())

    def _lazily(self, job: Callable[[Block], Any]) -> list[Any]:
        """The job on each chunk that has rows."""
        if self._lengths is None:
            self._count(dask.compute(*map(dask.delayed(len), self._chunks)))
        assert self._lengths
        task, firsts = self._task(job), np.cumsum([0, *self._lengths]).tolist()
        chunks = zip(self._chunks, self._shares, self._lengths, firsts, strict=False)
        return [task(X, share, place, n, first) for place, (X, share, n, first) in enumerate(chunks) if n]

    def _task(self, job: Callable[[Block], Any]) -> Any:
        return dask.delayed(partial(_on_chunk, job, self.settings, self.d), pure=False)

    def _count(self, lengths: Sequence[int]) -> None:
        self._lengths, self.n = tuple(lengths), sum(lengths)
        if not self.n:
            raise ValueError("X has no rows.")

    def each(self, job: Callable[[Block], Answer]) -> Iterator[Answer]:
        if self._lengths is not None:
            yield from _computed(self._lazily(job))
            return
        task = self._task(lambda block: (block.n, job(block)))  # this pass counts as well
        found = _computed([task(X, None, place, None, 0) for place, X in enumerate(self._chunks)])
        self._count([answer[0] if answer else 0 for answer in found])
        yield from (answer[1] for answer in found if answer)

    def survey(self, k: int, seed: int) -> None:
        """Chunks of unknown length each give as many rows. If they prove very unequal, it draws again."""
        was_counted = bool(self.n)
        super().survey(k, seed)
        if not was_counted and max(self._lengths or ()) * len(self._chunks) > 2 * self.n:
            super().survey(k, seed)

    def stacked(self, job: Callable[[Block], Any], dtype: Any, *tail: int) -> Any:
        """The job's answers for each row, as one lazy array that is cut as the rows are."""
        parts, none = iter(self._lazily(job)), np.empty((0, *tail), dtype)
        assert self._lengths
        chunks = [next(parts) if n else dask.delayed(none) for n in self._lengths]
        # `concatenate` would drop the empty chunks, and then fit a frame's partitions no longer.
        name, zeros = f"nearmean-{uuid4().hex}", (0,) * len(tail)
        layer = {(name, place, *zeros): chunk.key for place, chunk in enumerate(chunks)}
        graph = HighLevelGraph.from_collections(name, layer, chunks)
        return dask.array.Array(graph, name, (self._lengths, *((size,) for size in tail)), meta=none)

    def labels(self, centres: Floats, cutoff: float) -> Any:
        return self.stacked(lambda block: block.labels(centres, cutoff), np.int32)

    def totals(self, centres: Floats, cutoff: float, chunks: slice = slice(None)) -> Totals:
        """They are merged on the workers, so the client gets one set however many the chunks."""
        parts = self._lazily(lambda block: block.totals(centres, block.labels(centres, cutoff), cutoff))[
            chunks
        ]
        merged = dask.delayed(partial(reduce, Totals.merge), pure=False)
        while len(parts) > 1:
            parts = [merged(parts[at : at + _MERGED_AT_ONCE]) for at in range(0, len(parts), _MERGED_AT_ONCE)]
        totals: Totals = _computed(parts)[0]
        return totals

    def running_means(self, centres: Floats, prior: float) -> Totals:
        """A round takes chunks from all over the rows, which undoes much of any order that they are in."""
        assert self._lengths
        rounds = int(np.clip(np.count_nonzero(self._lengths) // _LEAST_ROUND_CHUNKS, 1, _MOST_ROUNDS))
        weights = np.full(len(centres), prior)
        running = Totals(centres, weights[:, None], weights, np.zeros(len(centres)), 0.0, np.inf)
        for first in range(rounds):
            moved = self.admissible(running.means, centres)
            running = running.merge(self.totals(moved, np.inf, slice(first, None, rounds)))
        return running


def _computed(tasks: list[Any]) -> tuple[Any, ...]:
    with warnings.catch_warnings():
        # Many centres make a large graph. Scattered, they would be lost with a worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        answers: tuple[Any, ...] = dask.compute(*tasks)
    return answers


def _on_chunk(
    job: Callable[[Block], Answer],
    settings: BlockSettings,
    width: int,
    X: Any,
    weights: Floats | None,
    place: int,
    length: int | None,
    first: int,
) -> Answer | None:
    """None for an empty chunk. Until the chunks are counted, `length` is None and `first` is 0."""
    if not isinstance(X, np.ndarray) or np.ma.is_masked(X):
        raise ValueError("The chunks of a Dask array must be dense NumPy arrays with no masked cell.")
    with naming(f"chunk {place}"):
        X = checked_matrix(X, first, width)
        if length not in (None, len(X)):
            raise ValueError(
                f"The source changed between passes: from row {first} it had {length} rows, not {len(X)}."
            )
        if not len(X):
            return None
        block = DenseBlock(
            X, None if weights is None else np.asarray(weights, np.float64, order="C"), settings, first
        )
        if length is None:
            block.first = place  # a seed of its own for a sample
        return job(block)
