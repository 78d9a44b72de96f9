"""Fill the kernel cache: all of it when asked, and on the first run from two processes at once."""

import atexit
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from nearmean.engine.jit.cache import claim_empty_cache, filled_folder
from nearmean.engine.kernels.dtypes import BFLOAT16, IN_PLACE
from nearmean.engine.kernels.rows import rows_of
from nearmean.engine.kernels.threads import thread_count
from nearmean.engine.search.random_swap.chain import Annealing
from nearmean.engine.search.random_swap.search import SwapBudget, search_swaps
from nearmean.engine.seeding.tiled import tile_points
from nearmean.engine.sources.reading.reader import Batch, Reader
from nearmean.engine.sources.sums import RunningSums
from nearmean.fit.predicting import Predictor
from nearmean.fit.run import fit
from nearmean.fit.settings import Settings


def share_first_compile() -> None:
    """A second process compiles the kernels that a fit needs last. If it is late, this one does."""
    is_python = Path(sys.executable or "").name.lower().startswith("python") and not hasattr(sys, "frozen")
    if not (is_python and thread_count(-1) > 1 and claim_empty_cache()):
        return
    code = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as here; here.compile_last_kernels()"
    with suppress(OSError):
        quiet = subprocess.DEVNULL
        helper = subprocess.Popen(
            [sys.executable, "-c", code, *sys.path], stdin=quiet, stdout=quiet, stderr=quiet
        )
        atexit.register(helper.wait)
        atexit.register(helper.kill)


def compile_last_kernels() -> None:
    rng, labels = np.random.default_rng(0), np.zeros(8, np.int32)
    tiled, _ = tile_points(points := rng.random((8, 2)), np.ones(8), spherical=False)
    search_swaps(
        tiled, labels, 1, np.inf, SwapBudget(1, 1, 1, Annealing(0.0, 0.0, 0.0, 1)), rng, 1, lambda _: None
    )
    RunningSums(rows_of(points), 1, blanks=False, threads=1).totals(labels, points[:1], np.inf)


def fill_cache(report: Callable[[int, int], None]) -> Path | None:
    """Give every kernel a little work on every kind of input. None if no folder could be written to."""
    values = np.random.default_rng(0).random((1100, 128), np.float32) * 100
    dense = [
        *(values.astype(kind) for kind in IN_PLACE),
        (values.view(np.uint32) >> 16).astype("u2").view(BFLOAT16),
    ]
    jobs = [partial(_use_dense, X) for X in dense] + [partial(_use_search, values[:200, :2].astype(float))]
    jobs += [partial(_use_sparse, values.astype(kind), index) for kind in "df" for index in "iq"]
    for done, job in enumerate(jobs):
        report(done, len(jobs))
        job()
    return filled_folder()


def _use(X: Any, k: int, **options: Any) -> None:
    centres = fit(X, Settings(k, max_iter=3, **options)).centres
    for predictor in (Predictor(centres), Predictor(centres.astype(np.float32))):
        predictor.labels(X[:1])
    predictor.nearest(X), predictor.nearest_n(X, 2), predictor.distances(X), predictor.error(X, None)


def _use_dense(X: Any) -> None:
    _use(X, 130)
    for blanks in (False, True):
        _use(X, 130, refine=0, blanks=blanks)
    _use(X[:, :60], 300, refine=0)  # too narrow for bytes, so Yinyang's bounds are kept in floats
    many = np.tile(X, (8, 1))
    # A smaller budget would give blocks so small that they are read as float64.
    fit(Reader(lambda: iter([Batch("", 0, many)]), 2**23, is_strict=True), Settings(130, refine="fast"))
    for init in ("k-means++", "farthest"):
        _use(many, 3, init=init, refine=0.01, metric="cosine")
    for algorithm in ("kdtree", "hartigan"):
        _use(X, 3, refine=0, algorithm=algorithm)
    fit(X, Settings(3, size_max=len(X) // 3 + 1, refine=0, tol=0))
    for rows in (X, np.tile(X[:, :8], (60, 1))):  # in bytes; and in floats, from a sample
        fit(rows, Settings(20, balance=0.01, refine=0))


def _use_search(X: Any) -> None:
    from nearmean.fit.indexing import index_centres
    from nearmean.fit.many import fit_many

    _use(X, 20, trim=0.1)
    _use(X + 1e9 * (X > 50), 5)  # so far apart that the tiles are float64
    fit_many(X[None, :, :1], Settings(3))
    fit_many(X[None, :, :1], Settings(3, refine="fast"), np.ones((1, len(X))))
    index_centres(Predictor(X[:3]), np.vstack([X, -X]), 0)
    index_centres(Predictor(X[:3]), np.vstack([X, -X]).astype(np.float32), 0)
    fit(np.resize(X, (250_000, 2)), Settings(3, n_init=1, max_iter=1, n_jobs=2))
    fit(np.arange(2000.0)[:, None], Settings(2))
    fit(np.random.default_rng(0).integers(256, size=(400_000, 3), dtype=np.uint8), Settings(3, max_iter=3))


def _use_sparse(values: Any, index: str) -> None:
    from scipy.sparse import csr_array

    X = csr_array(np.tile(values * (values > 80), (8, 1)))
    X.indices, X.indptr = X.indices.astype(index), X.indptr.astype(index)
    _use(X, 3)
    _use(X, 3, init="random", refine=0.01)
