"""These need a GPU. With TRITON_INTERPRET=1 most run on the CPU instead, slowly, on its own arithmetic."""

import os
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from nearmean.engine.gpu import device
from nearmean.wording import InputError

IS_INTERPRETED = os.environ.get("TRITON_INTERPRET") == "1"


@pytest.fixture(autouse=True)
def gpu(monkeypatch):
    if IS_INTERPRETED:
        return stand_in(monkeypatch)
    try:
        return device.usable("cuda")
    except InputError as error:
        pytest.skip(str(error))


def stand_in(monkeypatch):
    import torch

    monkeypatch.setattr(device, "usable", lambda _: "cpu")
    monkeypatch.setattr(torch.cuda, "device", lambda _: nullcontext())
    monkeypatch.setattr(torch.cuda, "current_stream", lambda _: SimpleNamespace(synchronize=lambda: None))
    monkeypatch.setattr(
        "nearmean.engine.gpu.transfer._pinned", lambda shape, kind: torch.empty(shape, dtype=kind)
    )
    monkeypatch.setattr("nearmean.engine.gpu.source.free_bytes", lambda _: 2**33)
    monkeypatch.setattr("nearmean.engine.gpu.halves._shared_bytes", lambda _: 2**18)
    return "cpu"


@pytest.fixture
def torch():
    """For tests of what only a real GPU has."""
    if IS_INTERPRETED:
        pytest.skip("needs a real GPU")
    return pytest.importorskip("torch")


@pytest.fixture
def little_memory(monkeypatch):
    """Then rows go in blocks of 1,024, and only the first few stay."""
    monkeypatch.setattr("nearmean.engine.gpu.source.free_bytes", lambda _: 480_000)
