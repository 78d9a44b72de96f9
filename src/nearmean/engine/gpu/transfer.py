"""Between main memory and the GPU's."""

import weakref
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.dtypes import BFLOAT16, carried, readable
from nearmean.engine.kernels.threads import run_all

_STAGED_BYTES, _MOST_SENDERS = 2**24, 16

_ORIGINALS: dict[int, Tensor] = {}
"""The tensors behind the live results of `mirrored`, by their identity."""


def free_bytes(device: str) -> int:
    """What this process may still take, counting what PyTorch holds but does not use."""
    free, whole = torch.cuda.mem_get_info(device)
    allowed = torch.cuda.get_per_process_memory_fraction(torch.device(device)) * whole
    return int(min(free + torch.cuda.memory_reserved(device), allowed) - torch.cuda.memory_allocated(device))


def _pinned(shape: Any, dtype: torch.dtype) -> Tensor:
    """Main memory that the GPU reads and writes at full speed."""
    return torch.empty(shape, dtype=dtype, device="cpu", pin_memory=True)


def uploaded(X: Any, device: str, threads: int) -> Tensor:
    """Each thread gathers some rows while those of the others cross over."""
    kind = readable(X[:1]).dtype
    dtype = torch.bfloat16 if kind == BFLOAT16 else getattr(torch, kind.name)
    out = torch.empty(X.shape, dtype=dtype, device=device)
    step = max(_STAGED_BYTES // (X.shape[1] * kind.itemsize), 1)

    def send(first: int) -> None:
        rows = X[first : first + step]
        stage = _pinned(rows.shape, dtype)
        cells = stage.view(torch.uint8).numpy().view(kind)
        if X.dtype == kind:  # NumPy copies bfloat16 sooner as integers
            cells, rows = carried(cells), carried(rows)
        cells[:] = rows
        with torch.inference_mode():  # which the caller may be in
            out[first : first + step].copy_(stage)

    torch.cuda.current_stream(device).synchronize()  # other threads have other streams
    run_all(send, range(0, len(X), step), min(threads, _MOST_SENDERS))
    return out


def downloaded(tensor: Tensor) -> Any:
    if tensor.dtype == torch.bfloat16:
        return downloaded(tensor.view(torch.int16)).view(BFLOAT16)
    return tensor.cpu().numpy()


def mirrored(tensor: Tensor) -> Floats:
    """Centres for the driver. They are never changed in place, so `original` need not send them back."""
    array: Floats = _pinned(tensor.shape, tensor.dtype).copy_(tensor).numpy()
    _ORIGINALS[id(array)] = tensor
    weakref.finalize(array, _ORIGINALS.pop, id(array))
    return array


def original(array: Floats, device: str) -> Tensor:
    known = _ORIGINALS.get(id(array))
    return torch.tensor(np.ascontiguousarray(array), device=device) if known is None else known
