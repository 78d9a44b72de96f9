import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import squares

from nearmean.engine.assign import byte_screen
from nearmean.engine.assign.byte_screen import ByteScreen, nearest_n
from nearmean.engine.assign.centre_cache import NO_CACHE
from nearmean.engine.assign.hamerly import BruteForce
from nearmean.engine.jit.cpu import BYTE_INSTRUCTION, NATIVE
from nearmean.engine.kernels.rows import rows_of

pytestmark = pytest.mark.skipif(not BYTE_INSTRUCTION, reason="this CPU has no instruction for bytes")


def awkward(kind, X, rng):
    if kind == "far":
        X += 1e7
    elif kind == "huge column":
        X[:, 3] *= 1e5
    elif kind == "duplicates":
        X[:] = X[rng.integers(1 + len(X) // 10, size=len(X))]
    elif kind == "near ties":
        X[:] = np.sign(X) + X * 1e-9
    elif kind == "zero rows":
        X[::3] = 0
    elif kind == "one sign":  # every product is as large as it can be
        X[:] = np.sign(X[0]) * (1 + X * 1e-2) * rng.choice([-1, 1], (len(X), 1))
    elif kind == "sentinel":
        X[-1] = 1e30
    elif kind == "tiny":
        X *= 1e-25
    return X


KINDS = [
    "plain",
    "far",
    "huge column",
    "duplicates",
    "near ties",
    "zero rows",
    "one sign",
    "sentinel",
    "tiny",
]


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d, k = (draw(st.sampled_from(sizes)) for sizes in ([5, 131, 260], [64, 77, 200], [48, 65, 140]))
    X = awkward(draw(st.sampled_from(KINDS)), rng.normal(size=(n, d)), rng)
    path = [X[rng.integers(max(n - 1, 1), size=k)]]
    for step in draw(st.lists(st.sampled_from([0, 1e-7, 1e-3, 0.3]), min_size=3, max_size=3)):
        path.append(path[-1] + rng.normal(size=(k, d)) * (rng.random((k, 1)) < 0.5) * step * X[:-1, 0].std())
    X[rng.random(X.shape) < draw(st.sampled_from([0, 0, 0.01, 0.5]))] = np.nan
    return X, path


@settings(max_examples=int(os.environ.get("NEARMEAN_EXAMPLES", 120)), derandomize=True, deadline=None)
@given(problems())
def test_labels_are_exact_however_many_centres_pass_the_screen(problem):
    (X, path), k = problem, len(problem[1][0])
    rows = rows_of(X, blanks=np.isnan(X).any())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(byte_screen, "_allowance", lambda k: np.inf)
        patch.setattr(byte_screen, "_LEAST_CENTRE_CELLS", 0)
        assign, brute = (
            ByteScreen(rows, 2, lambda: BruteForce(rows, k, 1)),
            BruteForce(rows, k, 1),
        )
        for centres in path:
            labels, differences = assign(centres), squares(X, centres)
            assert (differences[np.arange(len(X)), labels] <= differences.min(axis=1) * (1 + 1e-14)).all()
            assert np.array_equal(labels, brute(centres))
        indices, found = nearest_n(rows, centres, 5, 1, NO_CACHE)
    assert np.array_equal(indices[:, 0], labels)
    assert found == pytest.approx(np.sort(differences, axis=1)[:, :5].astype(float), rel=1e-12, abs=0)


@pytest.mark.parametrize(("kind", "pays"), [("plain", True), ("far", True), ("huge column", False)])
def test_rows_on_which_bytes_do_not_pay_go_back_to_floats(kind, pays):
    rng = np.random.default_rng(0)
    X = awkward(kind, rng.normal(size=(2000, 128)), rng)
    assign = ByteScreen(rows_of(X), 2, lambda: BruteForce(rows_of(X), 200, 1))
    for centres in (X[:200], X[:200] + 0.01):
        assert np.array_equal(assign(centres), BruteForce(rows_of(X), 200, 1)(centres))
    assert (assign.fallback is None) == pays


def test_a_run_of_near_duplicates_does_not_make_bytes_give_up():
    """As the unused tokens at the top of BERT's table did."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 128))
    X[:600] = X[0] + 1e-3 * X[:600]
    assign = ByteScreen(rows_of(X), 2, lambda: pytest.fail("the screen gave up"))
    for centres in (X[::40].copy(), X[::40] + 1e-4):
        assert np.array_equal(assign(centres)[:900], squares(X[:900], centres).argmin(axis=1))


@pytest.mark.parametrize("share", [0.01, 0.5])
def test_bytes_serve_rows_with_blanks(share):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(200, 128))
    X = centres.repeat(3, axis=0) + rng.normal(size=(600, 128))
    X[rng.random(X.shape) < share] = np.nan
    assign = ByteScreen(rows_of(X, blanks=True), 2, lambda: pytest.fail("the screen gave up"))
    for shift in (0, 0.01, 0.3):
        assert np.array_equal(assign(centres + shift), squares(X, centres + shift).argmin(axis=1))


_AVX2 = "+avx,+avx2,+fma,+f16c,+bmi"
_LESSER_CPUS = {
    "8 vpmaddubsw": ("haswell", _AVX2),
    "8 vpdpbusd": ("haswell", f"{_AVX2},+avxvnni"),
    "16 vpmaddubsw": ("skylake-avx512", f"{_AVX2},+avx512f,+avx512bw,+avx512vl,+avx512dq"),
}


@pytest.mark.parametrize("expected", _LESSER_CPUS)
def test_labels_are_exact_with_every_instruction(expected, tmp_path):
    from llvmlite.binding import get_host_cpu_features

    name, features = _LESSER_CPUS[expected]
    if expected == f"{NATIVE} {BYTE_INSTRUCTION}" or not all(
        get_host_cpu_features().get(feature[1:]) for feature in features.split(",")
    ):
        pytest.skip("this CPU cannot stand in for that one")
    code = f"""
import sys; sys.path[:0] = {[os.path.dirname(__file__), *sys.path]!r}
import test_byte_screen as here
here.test_labels_are_exact_however_many_centres_pass_the_screen()
print(here.NATIVE, here.BYTE_INSTRUCTION)
"""
    cpu = {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
    env = os.environ | cpu | {"NEARMEAN_EXAMPLES": "40"}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=False)
    assert done.stdout.strip() == expected, done.stderr
