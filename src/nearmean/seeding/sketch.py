"""A few directions that hold most of the spread of wide rows (Halko, Martinsson and Tropp 2011)."""

import numpy as np

from nearmean.kernels.arrays import Floats
from nearmean.sources.block import Block
from nearmean.sources.dense import DenseBlock
from nearmean.sources.sparse import SparseBlock

_DENSE_ROWS = 1024


def sketch(block: Block, width: int, rng: np.random.Generator) -> Floats:
    """Each row's coordinates along `width` leading directions."""
    if isinstance(block, SparseBlock):
        return _sparse_sketch(block, width, rng)
    some = block.take(np.sort(rng.choice(block.n, min(block.n, _DENSE_ROWS), replace=False)))
    some = np.nan_to_num(some - np.nan_to_num(some).sum(axis=0) / np.maximum((some == some).sum(axis=0), 1))
    rules = type(block.rules)(threads=block.rules.threads)
    across, down = (DenseBlock(rows, None, rules, checked=True) for rows in (some, some.T.copy()))
    basis: Floats = rng.standard_normal((width, block.d))
    for _ in range(2):
        basis = _orthonormal(down.project(_orthonormal(across.project(basis).T)).T)
    return block.project(basis)


def _sparse_sketch(block: SparseBlock, width: int, rng: np.random.Generator) -> Floats:
    scales = block.scales[:, None] if block.rules.cosine else 1.0
    basis: Floats = rng.standard_normal((width, block.d))
    for _ in range(3):
        along = block.project(basis)
        basis = _orthonormal((block.X.T @ ((along - along.mean(axis=0)) * scales)).T)
    return block.project(basis)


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
