"""A few directions that hold most of the spread of wide rows (Halko, Martinsson and Tropp 2011)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.engine.kernels.rows import Rows, rows_of
from nearmean.engine.sources.projection import project

_DENSE_ROWS, _DENSE_CELLS = 1024, 2**21
_SPARSE_COLUMNS = 2**16
"""The rarer columns beyond these hardly shape the leading directions."""


def dense_sketch(
    rows: Rows, take: Callable[[Indices], Floats], width: int, rng: np.random.Generator, threads: int
) -> Floats:
    count = min(rows.n, _DENSE_ROWS, max(_DENSE_CELLS // rows.d, 2 * width))
    some = take(np.sort(rng.choice(rows.n, count, replace=False)))
    present = ~np.isnan(some)
    some -= some.sum(axis=0, where=present) / np.maximum(present.sum(axis=0), 1)
    some[~present] = 0
    times = partial(project, threads=threads)
    basis: Floats = rng.standard_normal((width, rows.d), np.float32)
    for _ in range(2):
        basis = _orthonormal(times(rows_of(some.T), _orthonormal(times(rows_of(some), basis).T)).T)
    return times(rows, basis)


def sparse_sketch(X: Any, scales: Floats | float, width: int, rng: np.random.Generator) -> Floats:
    if X.shape[1] > _SPARSE_COLUMNS:
        counts = np.bincount(X.indices, minlength=1)
        common = np.argsort(-counts, kind="stable")[: min(max(np.count_nonzero(counts), 1), _SPARSE_COLUMNS)]
        X = X[:, np.sort(common)]
    projected: Floats = (X @ rng.standard_normal((X.shape[1], width))) * scales
    for _ in range(3):
        projected = (X @ _orthonormal((X.T @ ((projected - projected.mean(axis=0)) * scales)).T).T) * scales
    return projected


def _orthonormal(vectors: Floats) -> Floats:
    """Gram-Schmidt, as LAPACK's last bits follow its thread count. A dependent vector becomes zero."""
    basis = np.array(vectors, np.float64, order="C")
    basis /= np.abs(basis).max() or 1.0
    for j, vector in enumerate(basis):
        before = np.einsum("i,i", vector, vector)
        vector -= np.einsum("j,ji->i", np.einsum("ji,i->j", basis[:j], vector), basis[:j])
        after = np.einsum("i,i", vector, vector)
        vector *= after**-0.5 if after > 1e-20 * before else 0
    return basis
