"""The types of cell that kernels read in place."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.jit.cpu import READS_FLOAT16
from nearmean.engine.kernels.arrays import Floats

BFLOAT16 = np.dtype([("bfloat16", np.uint16)])
"""NumPy has no such type."""
IN_PLACE = (np.float64, np.float32, *[np.float16] * READS_FLOAT16, np.int8, np.uint8)
_SINGLE = np.float32, np.float16
_CARRIERS = {np.dtype(np.float16): np.uint16, BFLOAT16: np.int16}
"""Numba has neither type. So each is passed as an integer type that kernels get for no other reason."""


def precision_of(X: Any) -> type[np.floating[Any]]:
    """Of the centres. A Dask frame has a dtype for each column."""
    kinds = {X.dtype} if hasattr(X, "dtype") else set(X.dtypes)
    return np.float32 if all(map(_is_single, kinds)) else np.float64


def _is_single(kind: Any) -> bool:
    if hasattr(kind, "is_floating_point"):  # torch's
        return bool(kind.is_floating_point and kind.itemsize <= 4)
    return bool(kind.type in _SINGLE or kind == BFLOAT16)


def as_numpy(X: Any) -> Any:
    """The same memory, for a torch tensor and for bfloat16 as ml_dtypes and JAX have it. All else is left."""
    kind = str(getattr(X, "dtype", ""))
    if kind == "torch.bfloat16":
        return X.detach().view(sys.modules["torch"].int16).numpy().view(BFLOAT16)
    if kind.startswith("torch."):
        return X.detach().numpy()
    return np.asanyarray(X).view(BFLOAT16) if kind == "bfloat16" else X


def readable(X: NDArray[Any]) -> NDArray[Any]:
    """X itself, in any layout, if kernels can read it."""
    X = np.asarray(X, None if X.dtype in IN_PLACE or X.dtype == BFLOAT16 else precision_of(X))
    return X if X.flags.aligned else X.copy()


def carried(X: NDArray[Any]) -> NDArray[Any]:
    return X.view(_CARRIERS[X.dtype]) if X.dtype in _CARRIERS else X


def widened(X: NDArray[Any], dtype: type[np.floating[Any]] = np.float64) -> Floats:
    if X.dtype == BFLOAT16:
        X = (X.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return X.astype(dtype, order="C", copy=False)
