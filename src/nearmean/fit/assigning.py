"""Measure rows against centres that are already fitted."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.threads import thread_count
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block, BlockSettings, is_beyond
from nearmean.fit.opening import is_lazy, open_source


def _opened(
    X: Any, centres: Any, weights: Any, metric: str, blanks: bool, n_jobs: int | None
) -> tuple[Source, Floats]:
    source = open_source(X, weights, BlockSettings(metric == "cosine", blanks, threads=thread_count(n_jobs)))
    centres = np.array(centres, np.float64, order="C")
    if centres.ndim != 2 or centres.shape[1] != source.d or not len(centres):
        raise ValueError(f"X has {source.d} columns, but the centres have shape {centres.shape}.")
    if not np.isfinite(centres).all():
        raise ValueError(f"Centre {np.argwhere(~np.isfinite(centres))[0, 0]} contains NaN or infinity.")
    return source, centres


def labels_of(X: Any, centres: Floats, *, metric: str, cutoff: float, n_jobs: int | None) -> Any:
    source, centres = _opened(X, centres, None, metric, False, n_jobs)
    return source.labels(centres, cutoff)


def nearest(
    X: Any, centres: Floats, *, metric: str = "euclidean", cutoff: float = np.inf, blanks: bool = False
) -> tuple[Labels, Floats]:
    """Each row's nearest centre, or -1 beyond the cutoff, and its squared distance from that centre."""
    source, centres = _opened(X, centres, None, metric, blanks, None)
    labels, squares = zip(
        *source.each(lambda block: (block.labels(centres, cutoff), block.distances(centres))), strict=True
    )
    return np.concatenate(labels), np.concatenate(squares)


def distances(
    X: Any, centres: Floats, *, metric: str = "euclidean", blanks: bool = False, n_jobs: int | None = None
) -> Floats:
    """The plain distance from each row to each centre. Lazy for Dask input."""
    source, centres = _opened(X, centres, None, metric, blanks, n_jobs)
    job: Callable[[Block], Floats] = lambda block: block.all_distances(centres)  # noqa: E731
    if is_lazy(X):
        return source.stacked(job, source.dtype, len(centres))  # type: ignore[attr-defined,no-any-return]
    parts = list(source.each(job))
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def error_of(
    X: Any, centres: Floats, weights: Any, *, metric: str, cutoff: float, n_jobs: int | None
) -> float:
    """The weighted sum of squared distances of the rows within the cutoff."""
    source, centres = _opened(X, centres, weights, metric, False, n_jobs)

    def in_block(block: Block) -> float:
        squares = block.distances(centres)
        return float(np.sum(squares * block.weights, where=~is_beyond(squares, cutoff)))

    return sum(source.each(in_block))
