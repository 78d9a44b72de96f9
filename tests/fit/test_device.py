"""What a machine with no GPU sees of the option."""

import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import dask.array as da
import numpy as np
import pytest
import scipy.sparse
from oracle import blobs

from nearmean import KMeans
from nearmean.cli import main

X, _ = blobs(60, 3, 3)


def fake_torch(cuda="13.0", cards=1, capability=(9, 0)):
    return SimpleNamespace(
        __spec__=ModuleSpec("torch", None),
        __version__="2.11.0+cpu",
        Tensor=type("Tensor", (), {}),
        version=SimpleNamespace(cuda=cuda),
        cuda=SimpleNamespace(
            is_available=lambda: cards > 0,
            device_count=lambda: cards,
            current_device=lambda: 0,
            get_device_capability=lambda _: capability,
            get_device_name=lambda _: "Tesla T4",
        ),
    )


TRITON = SimpleNamespace(__spec__=ModuleSpec("triton", None))


@pytest.mark.parametrize(
    ("torch", "triton", "device", "message"),
    [
        (None, None, "cuda", r"needs PyTorch.*nearmean\[gpu\]"),
        (fake_torch(cuda=None), None, "cuda", r"CUDA build.*2\.11\.0\+cpu"),
        (fake_torch(), None, "cuda", "needs Triton"),
        (fake_torch(cards=0), TRITON, "cuda", "no NVIDIA GPU as cuda"),
        (fake_torch(), TRITON, "cuda:1", "no NVIDIA GPU as cuda:1"),
        (fake_torch(capability=(7, 5)), TRITON, "cuda", "Tesla T4 is too old"),
    ],
)
def test_what_is_missing_is_named(torch, triton, device, message, monkeypatch):
    model = KMeans(3).fit(X).set_params(device=device)
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setitem(sys.modules, "triton", triton)
    for call in (model.predict, model.fit):
        with pytest.raises(ValueError, match=message):
            call(X)


@pytest.mark.parametrize(
    ("form", "options", "named"),
    [
        (scipy.sparse.csr_array, {}, "sparse"),
        (da.from_array, {}, "Dask"),
        (np.asarray, {"missing": "skip"}, "blank"),
        (np.asarray, {"trim": 0.1}, "trim"),
        (np.asarray, {"size_max": 30}, "sizes"),
        (np.asarray, {"algorithm": "hartigan"}, "hartigan"),
    ],
)
def test_what_the_gpu_does_not_take_is_refused(form, options, named):
    with pytest.raises(ValueError, match=f'GPU does not take .*{named}.*device="cpu"'):
        KMeans(3, device="cuda", **options).fit(form(X))


@pytest.mark.parametrize("device", ["gpu", "cuda:x", None, 0])
def test_an_unknown_device_is_refused(device):
    with pytest.raises(ValueError, match="'device' parameter"):
        KMeans(3, device=device).fit(X)


def test_the_command_says_so_before_it_reads(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SystemExit) as ended:
        main(["no such file.csv", "--device", "cuda", "--lang", "zh"])
    assert ended.value.code and "使用 GPU 需要 PyTorch" in capsys.readouterr().err
