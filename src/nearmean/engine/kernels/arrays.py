"""Names for the kinds of array that the engine passes around."""

from ctypes import addressof, c_char
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Labels: TypeAlias = NDArray[np.int32]
Indices: TypeAlias = NDArray[np.integer[Any]]

CACHE_LINE = 64


def aligned(size: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Zeros that begin on a cache line, so that no vector load straddles two."""
    room = np.zeros(size + CACHE_LINE, dtype)
    skip = -addressof(c_char.from_buffer(room.data)) % CACHE_LINE // room.itemsize
    return room[skip : skip + size]


def round_up(count: int, step: int) -> int:
    return -(-count // step) * step


def squared_lengths(vectors: Floats) -> Floats:
    # Unlike a BLAS call, einsum sums in one order on any number of threads.
    lengths: Floats = np.einsum("ij,ij->i", vectors, vectors)
    return lengths


def padded_range(count: int, step: int) -> Labels:
    """The numbers below `count`, padded with `count` to a multiple of `step`."""
    return np.minimum(np.arange(round_up(count, step), dtype=np.int32), np.int32(count))
