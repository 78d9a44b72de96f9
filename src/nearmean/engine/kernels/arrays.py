"""Names for the kinds of array that the engine passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Labels: TypeAlias = NDArray[np.int32]
Indices: TypeAlias = NDArray[np.integer[Any]]

CACHE_LINE = 64


def aligned(size: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Zeros that begin on a cache line, so that no vector load straddles two."""
    item = np.dtype(dtype).itemsize
    room = np.zeros(size + CACHE_LINE // item, dtype)
    skip = -room.ctypes.data % CACHE_LINE // item
    return room[skip : skip + size]


def round_up(count: int, step: int) -> int:
    return -(-count // step) * step


def squared_lengths(vectors: Floats) -> Floats:
    # Unlike a BLAS call, einsum sums in one order on any number of threads.
    lengths: Floats = np.einsum("ij,ij->i", vectors, vectors)
    return lengths
