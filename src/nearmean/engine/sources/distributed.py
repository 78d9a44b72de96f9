"""Rows in a Dask array or DataFrame. They stay on the workers; centres and totals travel."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import uuid4

import dask
import dask.array
import numpy as np
from dask.highlevelgraph import HighLevelGraph

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.dtypes import precision_of
from nearmean.engine.sources.base import Answer, Source
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.dense import DenseBlock


def as_array(X: Any) -> Any:
    """A Dask array whose chunks are whole rows, and of known length."""
    if not isinstance(X, dask.array.Array):
        X = X.astype(precision_of(X)).to_dask_array(lengths=True)
    elif np.isnan(X.shape).any():
        X = X.copy().compute_chunk_sizes()
    return X.rechunk({1: -1}) if X.ndim == 2 else X


class Distributed(Source):
    def __init__(self, X: Any, weights: Any, settings: BlockSettings) -> None:
        # Dask gives each thread its own chunk. A task may run on any worker, so it keeps no bounds.
        super().__init__(
            X.shape, precision_of(X), weights is not None, replace(settings, algorithm="lloyd", threads=1)
        )
        lengths = X.chunks[0]
        if weights is None:
            shares = [None] * len(lengths)
        else:
            shares = dask.array.asarray(weights).rechunk((lengths,)).to_delayed()
        firsts = np.cumsum([0, *lengths]).tolist()
        chunks = zip(lengths, X.to_delayed()[:, 0], shares, firsts, strict=False)
        self._lengths = lengths
        self._chunks = [chunk for length, *chunk in chunks if length]

    def _lazily(self, job: Callable[[Block], Any]) -> list[Any]:
        task = dask.delayed(partial(_on_chunk, job, self.settings), pure=False)
        return [task(*chunk) for chunk in self._chunks]

    def each(self, job: Callable[[Block], Answer]) -> tuple[Answer, ...]:
        answers: tuple[Answer, ...] = dask.compute(*self._lazily(job))
        return answers

    def stacked(self, job: Callable[[Block], Any], dtype: Any, *tail: int) -> Any:
        """The job's answers for each row, as one lazy array that is cut as the rows are."""
        parts, none = iter(self._lazily(job)), np.empty((0, *tail), dtype)
        chunks = [next(parts) if n else dask.delayed(none) for n in self._lengths]
        # `concatenate` would drop the empty chunks, and then fit a frame's partitions no longer.
        name, zeros = f"nearmean-{uuid4().hex}", (0,) * len(tail)
        layer = {(name, place, *zeros): chunk.key for place, chunk in enumerate(chunks)}
        graph = HighLevelGraph.from_collections(name, layer, chunks)
        return dask.array.Array(graph, name, (self._lengths, *((size,) for size in tail)), meta=none)

    def labels(self, centres: Floats, cutoff: float) -> Any:
        return self.stacked(lambda block: block.labels(centres, cutoff), np.int32)


def _on_chunk(
    job: Callable[[Block], Answer], settings: BlockSettings, X: Floats, weights: Floats | None, first: int
) -> Answer:
    if not isinstance(X, np.ndarray) or np.ma.is_masked(X):
        raise ValueError("The chunks of a Dask array must be dense NumPy arrays with no masked cell.")
    return job(
        DenseBlock(
            X, None if weights is None else np.asarray(weights, np.float64, order="C"), settings, first
        )
    )
