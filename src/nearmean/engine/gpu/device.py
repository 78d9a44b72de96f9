"""Whether a job runs on a GPU, on which, and in what kind of array its answers come back."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from traceback import walk_tb
from typing import Any

import numpy as np

from nearmean.wording import InputError, Text
from nearmean.wording import gpu as say

_LEAST_CAPABILITY = 8, 0
"""Triton's own limit."""


def home_of(X: Any) -> str | None:
    """The GPU that holds a torch or CuPy array."""
    if type(X) is np.ndarray:
        return None
    if (torch := sys.modules.get("torch")) and isinstance(X, torch.Tensor):
        return str(X.device) if X.is_cuda else None
    return f"cuda:{X.device.id}" if _is_cupy(X) else None


def _is_cupy(X: Any) -> bool:
    return (cupy := sys.modules.get("cupy")) is not None and isinstance(X, cupy.ndarray)


def uses_gpu(X: Any, asked: str) -> bool:
    """ "auto" is where the rows are."""
    return bool(home_of(X)) if asked == "auto" else asked != "cpu"


def device_for(X: Any, asked: str) -> str:
    home = home_of(X)
    if home and asked not in ("auto", "cuda", home):
        raise InputError(say.ELSEWHERE(home=home, device=asked))
    return usable(home or asked)


def usable(device: str) -> str:
    """The device with its number, or an error that says what is missing."""
    if reason := _obstacle(device):
        raise InputError(say.UNUSABLE(reason=reason))
    return f"cuda:{int(device.partition(':')[2] or sys.modules['torch'].cuda.current_device())}"


def _obstacle(device: str) -> Text | None:
    if not find_spec("torch"):
        return say.NO_LIBRARY(name="PyTorch")
    import torch

    if not torch.version.cuda:
        return say.NO_CUDA(version=torch.__version__)
    if not find_spec("triton"):
        return say.NO_LIBRARY(name="Triton")
    if not torch.cuda.is_available() or int(device.partition(":")[2] or 0) >= torch.cuda.device_count():
        return say.NO_CARD(device=device)
    if torch.cuda.get_device_capability(device) < _LEAST_CAPABILITY:
        return say.TOO_OLD(card=torch.cuda.get_device_name(device))
    return None


@contextmanager
def running_on(device: str) -> Iterator[None]:
    """Triton launches on the current device, whichever holds the arrays."""
    import torch

    try:
        with torch.cuda.device(device):
            yield
    except torch.OutOfMemoryError as error:
        raise InputError(say.FULL()) from error
    except Exception as error:
        # This cannot be checked beforehand: with a full cache, Triton needs no compiler.
        modules = (frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__))
        if "triton.runtime.build" in modules:
            raise InputError(say.UNUSABLE(reason=say.NO_BUILD())) from error
        raise


def as_tensor(X: Any) -> Any:
    """The same memory, of an array that is on a GPU."""
    import torch

    if not _is_cupy(X):
        return X.detach()
    return torch.from_dlpack(X if min(X.strides) >= 0 else X.copy())  # torch has no negative strides


def off_gpu(X: Any) -> Any:
    """A copy in main memory, if X is on a GPU."""
    return X if not home_of(X) else X.get() if _is_cupy(X) else X.cpu()


def like(X: Any, values: Any, dtype: Any = None) -> Any:
    """An array or a tensor as the kind of array that X is: NumPy's, unless X is on a GPU."""
    if not (home := home_of(X)):
        return np.asarray(off_gpu(values), dtype)
    import torch

    kind = dtype and getattr(torch, np.dtype(dtype).name)
    tensor = torch.as_tensor(as_tensor(values) if home_of(values) else values, dtype=kind, device=home)
    if not _is_cupy(X):
        return tensor
    with X.device:
        return sys.modules["cupy"].from_dlpack(tensor)
