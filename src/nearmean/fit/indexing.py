"""From a fit's centres and some rows to the centres of an inverted-file index."""

from typing import Any

import numpy as np

from nearmean.engine.gpu.device import uses_gpu
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.threads import thread_count
from nearmean.engine.search.index.placing import best_centres
from nearmean.engine.search.index.points import Points
from nearmean.engine.seeding.sample import draw_evenly
from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.stream import Stream
from nearmean.fit.checks import checked_device
from nearmean.fit.opening import open_source
from nearmean.fit.predicting import Predictor
from nearmean.wording import InputError, gpu

_LEAST_SAMPLE, _LEAST_LIST_ROWS, _MOST_LIST_ROWS = 12_000, 48, 256
_MOST_SPARSE_CELLS = 2**26
"""The sample is held dense."""
_WORKING_BYTES = 700
"""For each sampled row, beside its cells: mostly the candidates for its neighbours."""


def index_centres(predictor: Predictor, X: Any, seed: int) -> Floats:
    """(k, d) in the precision of the fitted centres, and of unit length under the cosine."""
    if uses_gpu(X, checked_device(predictor.device)):
        raise InputError(gpu.UNSUPPORTED(what="index_centers"))
    means, threads = predictor.codebook.prepare(predictor.centres)[0], thread_count(predictor.n_jobs)
    source = open_source(X, None, BlockSettings(predictor.cosine, predictor.blanks, threads=threads))
    if not source.weight_and_count[1]:
        raise ValueError("Every row is all zeros, and so has no direction for the cosine.")
    (k, d), rng = means.shape, np.random.default_rng(seed)
    large = min(max(k * _MOST_LIST_ROWS, _LEAST_SAMPLE), source.weight_and_count[1])
    if isinstance(source, Stream):
        row_bytes = 3 * d * np.dtype(source.dtype).itemsize + _WORKING_BYTES
        large = min(large, 1 + source.memory // row_bytes)
    elif hasattr(X, "tocsr"):
        large = min(large, 1 + _MOST_SPARSE_CELLS // d)
    # A fit costs more for each row as k grows, and this work hardly does. So it can afford more rows.
    small = min(max(k * max(k // 10, _LEAST_LIST_ROWS), _LEAST_SAMPLE), large)
    sizes = [small, large] if large > 1.25 * small else [small]
    samples = (Points.of(draw_evenly(source, size, rng)[0], rng) for size in sizes)
    return np.array(best_centres(means, samples, source.admissible, threads), predictor.centres.dtype)
