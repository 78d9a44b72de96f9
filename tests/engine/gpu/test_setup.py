import numpy as np
import pytest

from nearmean import KMeans
from nearmean.engine.gpu.device import running_on
from nearmean.wording import InputError


@pytest.mark.parametrize("lacking", ["compiler", "header"])
def test_a_launcher_that_cannot_be_built_gets_a_message(gpu, lacking, monkeypatch, tmp_path):
    from triton.runtime.build import compile_module_from_src

    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    if lacking == "compiler":
        monkeypatch.setenv("CC", str(tmp_path / "absent"))
    with pytest.raises(InputError, match=r"C compiler.*Python\.h"), running_on(gpu):
        compile_module_from_src("#include <absent.h>", "launcher")


def test_another_error_is_left_as_it_is(gpu):
    with pytest.raises(RuntimeError, match="other"), running_on(gpu):
        raise RuntimeError("other")


def test_seeding_takes_no_median_along_a_dimension(monkeypatch):
    """On a GPU that raises under `torch.use_deterministic_algorithms(True)`."""
    import torch

    median = torch.Tensor.median
    monkeypatch.setattr(torch.Tensor, "median", lambda tensor: median(tensor))
    X = np.random.default_rng(0).random((200, 4), np.float32)
    model = KMeans(3, n_init=1, max_iter=2, device="cuda", random_state=0).fit(X)
    assert "k-means++" in [stage.name for stage in model.stages_]
