import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import nearmean
from nearmean.engine.jit import kernel
from nearmean.engine.jit.cpu import BYTE_INSTRUCTION

MEASURE = """
import numpy as np
from nearmean.engine.kernels.rows import squares_to_own, rows_of
out = np.empty(1)
squares_to_own(rows_of(np.array([[3.0, 4.0]])), np.zeros((1, 2)), np.zeros(1, np.int32), out, 0, 1)
print(out[0], sum(squares_to_own.stats.cache_hits.values()))
"""
FIT = """
from nearmean import KMeans
print(KMeans(1, init=[[0]]).fit([[0], [10]], sample_weight=[9, 1]).cluster_centers_[0, 0])
"""


def start(code, **env):
    plain = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env = plain | {name: str(value) for name, value in env.items()}
    return subprocess.Popen([sys.executable, "-c", code], env=env, stdout=subprocess.PIPE, text=True)


def run(code, **env):
    return start(code, **env).communicate()[0].strip()


def files(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


def test_an_installation_follows_a_change_to_an_inlined_function(tmp_path):
    installed = tmp_path / "nearmean"
    shutil.copytree(Path(nearmean.__file__).parent, installed, ignore=shutil.ignore_patterns("__pycache__"))
    assert run(FIT, PYTHONPATH=tmp_path) == "1.0"
    piece = installed / "engine/kernels/rows.py"
    source = piece.read_text(encoding="utf-8")
    piece.write_text(source.replace("rows.weights[i] if len(rows.weights) else 1.0", "1.0"), encoding="utf-8")
    assert run(FIT, PYTHONPATH=tmp_path) == "5.0"
    assert len(list((installed / "engine/__pycache__/kernels").iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: entry[: len(entry) // 2],
        lambda _: b"",
        lambda entry: entry[:99] + bytes(9) + entry[108:],
    ],
)
def test_a_damaged_entry_is_compiled_again(tmp_path, damage):
    assert run(MEASURE, NUMBA_CACHE_DIR=tmp_path) == "25.0 0"
    for file in files(tmp_path):
        file.write_bytes(damage(file.read_bytes()))
    assert [run(MEASURE, NUMBA_CACHE_DIR=tmp_path) for _ in range(2)] == ["25.0 0", "25.0 1"]


def test_first_runs_side_by_side_leave_one_good_entry(tmp_path):
    children = [start(MEASURE, NUMBA_CACHE_DIR=tmp_path) for _ in range(3)]
    assert [child.communicate()[0].split()[0] for child in children] == ["25.0"] * 3
    assert len(files(tmp_path)) == 1
    assert run(MEASURE, NUMBA_CACHE_DIR=tmp_path) == "25.0 1"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_full_disk_costs_only_the_cache(tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
    assert run(full + MEASURE, NUMBA_CACHE_DIR=tmp_path, PYTHONDONTWRITEBYTECODE=1) == "25.0 0"
    assert files(tmp_path) == []


def test_code_for_another_cpu_is_not_loaded(tmp_path):
    run(MEASURE, NUMBA_CACHE_DIR=tmp_path)
    assert run(MEASURE, NUMBA_CACHE_DIR=tmp_path, NUMBA_CPU_NAME="generic") == "25.0 0"


def test_a_long_compile_is_announced_once_and_a_cached_run_is_silent(tmp_path):
    code = f"import logging, sys; logging.basicConfig(stream=sys.stdout)\n{FIT}{FIT}"
    assert [run(code, NUMBA_CACHE_DIR=tmp_path).count("compiling") for _ in range(2)] == [1, 0]


@pytest.mark.skipif(not BYTE_INSTRUCTION, reason="this CPU has no use for some kernels")
def test_the_compile_command_reaches_every_kernel():
    code = """
import gc
from nearmean.cli import main
try:
    main(["compile"])
except SystemExit as end:
    kernels = [each for each in gc.get_objects() if type(each).__name__ == "_Kernel"]
    print(end.code, len(kernels) > 30, [each.__name__ for each in kernels if not each.signatures])
"""
    assert run(code) == "0 True []"


def test_min_and_max_in_a_kernel_are_pythons():
    @kernel
    def extremes(a, b):
        return min(a, b), max(a, b)

    extremes._cache.save_overload = lambda *_: None
    for pair in [(2, -3), (1.5, 4), (1.5, float("nan")), (float("nan"), 1.5)]:
        assert extremes(*pair) == pytest.approx((min(pair), max(pair)), nan_ok=True)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_no_second_compile_process_starts_on_one_cpu(tmp_path):
    code = """
import os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
from nearmean.fit import warming
warming.subprocess = None
print(warming.share_first_compile())
"""
    assert run(code, NUMBA_CACHE_DIR=tmp_path) == "None"
