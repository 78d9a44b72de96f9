"""Open an input as the source that suits it."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from nearmean.engine.gpu.device import device_for, uses_gpu
from nearmean.engine.kernels.threads import thread_count
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.reading.reader import Batch, Reader, Scan
from nearmean.engine.sources.reading.vectors import as_matrix
from nearmean.engine.sources.sparse import SparseBlock
from nearmean.engine.sources.stream import LocalStream, Stream, known_rows
from nearmean.fit.checks import (
    MOST_ROWS_IN_MEMORY,
    check_for_gpu,
    check_settings,
    check_shape,
    checked_device,
    checked_weights,
    refuse_masked,
)
from nearmean.fit.settings import IMMEDIATE, Settings
from nearmean.wording import InputError, gpu


def is_lazy(X: Any) -> bool:
    return hasattr(X, "__dask_graph__")


def is_streamed(X: Any, memory: int = Settings.memory) -> bool:
    """A small memory map, such as joblib hands its workers, is faster held whole."""
    return isinstance(X, np.memmap) and X.size * 8 > memory


def unpacked(X: Any) -> Any:
    """A scan, opened; a column of vectors, as a matrix; and anything else as it is."""
    if type(X) is np.ndarray and X.ndim == 2:
        return X
    if is_lazy(X):
        from nearmean.engine.sources.distributed import as_lazy_matrix

        return as_lazy_matrix(X)
    return X.open() if isinstance(X, Scan) else as_matrix(X)


def gpu_for(X: Any, device: object, blanks: bool, fitting: Settings | None = None) -> str | None:
    """None for the CPU. What the GPU does not take is refused, the settings of a fit included."""
    asked = checked_device(device)
    if not uses_gpu(X, asked):
        return None
    if fitting:
        check_for_gpu(fitting)
    for is_met, what in (
        (is_lazy(X), gpu.DASK),
        (isinstance(X, Reader), gpu.SCAN),
        (hasattr(X, "tocsr"), gpu.SPARSE),
        (blanks, gpu.BLANKS),
    ):
        if is_met:
            raise InputError(gpu.UNSUPPORTED(what=what()))
    return device_for(X, asked)


def open_source(X: Any, weights: Any, block_settings: BlockSettings, memory: int = Settings.memory) -> Source:
    if is_lazy(X):
        from nearmean.engine.sources.distributed import Distributed, as_dask_array

        X = as_dask_array(X, counted=weights is not None)
        weights = as_dask_array(weights, counted=True) if is_lazy(weights) else weights
    refuse_masked(X)
    check_shape(tuple(X.shape))
    if X.dtype.is_complex if hasattr(X.dtype, "is_complex") else X.dtype.kind == "c":
        raise ValueError("Complex data not supported.")
    if weights is not None:  # for rows that are still to be counted, the first pass checks their number
        weights = checked_weights(weights, known_rows(X) or (len(weights) if np.ndim(weights) else X.count()))
    if is_lazy(X):
        return Distributed(X, weights, block_settings, memory)
    weights = None if weights is None else np.asarray(weights, np.float64)
    if block_settings.device:
        from nearmean.engine.gpu.source import DeviceSource

        return DeviceSource(X, weights, block_settings)
    if is_streamed(X, memory):
        whole = Batch("", 0, X)
        X = Reader(lambda: iter([whole]), memory, is_strict=False, n=len(X))
    if isinstance(X, Reader):
        return LocalStream(X, weights, block_settings)
    return Memory(open_block(X, weights, block_settings))


def open_checked(X: Any, settings: Settings, weights: Any) -> Source:
    check_settings(settings)
    threads = thread_count(settings.n_jobs)
    device = gpu_for(X, settings.device, settings.blanks, settings)
    block_settings = BlockSettings(
        settings.metric == "cosine", settings.blanks, settings.trim, settings.algorithm, threads, device
    )
    source = open_source(X, weights, block_settings, settings.memory)
    if isinstance(X, Reader) and X.fits_in_memory and isinstance(source, LocalStream):
        source = Memory(DenseBlock(source.gathered(), source.weights, block_settings))
    if isinstance(source, Stream):
        source.keeps_labels = settings.keep_labels
        if isinstance(settings.init, str) or not source.n:
            source.survey(settings.k, settings.seed)
    if source.n < settings.k:
        raise ValueError(f"n_samples={source.n} should be >= n_clusters={settings.k}.")
    if not source.weight_and_count[1]:
        raise ValueError("Every row that has weight is all zeros, and so has no direction for the cosine.")
    if settings.algorithm in IMMEDIATE and (settings.blanks or not isinstance(source.held, DenseBlock)):
        raise ValueError(
            f"algorithm={settings.algorithm!r} needs all rows in memory, dense, and with no blank cell."
        )
    return source


def open_whole(X: Any, settings: Settings, weights: Any) -> Memory:
    """For work that picks rows at random: a memory map is not streamed."""
    if is_lazy(X) or (isinstance(X, Reader) and not X.fits_in_memory):
        raise ValueError(
            "This needs rows in memory or in a memory map. On Dask input, or a scan that is larger than its "
            "budget, use KMeans without size_min and size_max."
        )
    source = open_checked(X, replace(settings, memory=sys.maxsize), weights)
    assert isinstance(source, Memory)
    return source


def working_sets(source: Source) -> type[WorkingSet]:
    if not source.settings.device:
        return WorkingSet
    from nearmean.engine.gpu.seeding import DeviceWorkingSet

    return DeviceWorkingSet


def open_block(X: Any, weights: Any, block_settings: BlockSettings) -> Block:
    if X.shape[0] > MOST_ROWS_IN_MEMORY:
        raise ValueError(f"X has over {MOST_ROWS_IN_MEMORY:,} rows. Pass it as a memory map or a Dask array.")
    return (SparseBlock if hasattr(X, "tocsr") else DenseBlock)(X, weights, block_settings)
