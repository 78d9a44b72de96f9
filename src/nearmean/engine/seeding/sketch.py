"""A few directions that hold most of the spread of wide rows (Halko, Martinsson and Tropp 2011)."""

from functools import partial

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.rows import rows_of
from nearmean.engine.seeding.projection import project
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.sparse import SparseBlock

_DENSE_ROWS, _DENSE_CELLS = 1024, 2**21
_SPARSE_COLUMNS = 2**16
"""The rarer columns beyond these hardly shape the leading directions."""


def sketch(block: Block, width: int, rng: np.random.Generator) -> Floats:
    """Each row's coordinates along `width` leading directions."""
    if isinstance(block, SparseBlock):
        return _sparse_sketch(block, width, rng)
    assert isinstance(block, DenseBlock)
    count = min(block.n, _DENSE_ROWS, max(_DENSE_CELLS // block.d, 2 * width))
    some = block.take(np.sort(rng.choice(block.n, count, replace=False)))
    present = ~np.isnan(some)
    some -= some.sum(axis=0, where=present) / np.maximum(present.sum(axis=0), 1)
    some[~present] = 0
    times = partial(project, threads=block.settings.threads)
    basis: Floats = rng.standard_normal((width, block.d), np.float32)
    for _ in range(2):
        basis = _orthonormal(times(rows_of(some.T), _orthonormal(times(rows_of(some), basis).T)).T)
    return times(block.rows, basis)


def _sparse_sketch(block: SparseBlock, width: int, rng: np.random.Generator) -> Floats:
    counts = np.bincount(block.X.indices, minlength=1)
    common = np.argsort(-counts, kind="stable")[: min(max(np.count_nonzero(counts), 1), _SPARSE_COLUMNS)]
    X = block.X if block.d <= _SPARSE_COLUMNS else block.X[:, np.sort(common)]
    scales = block.scales[:, None] if block.settings.cosine else 1.0
    along: Floats = (X @ rng.standard_normal((X.shape[1], width))) * scales
    for _ in range(3):
        along = (X @ _orthonormal((X.T @ ((along - along.mean(axis=0)) * scales)).T).T) * scales
    return along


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
