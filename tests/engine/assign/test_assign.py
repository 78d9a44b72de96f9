import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import blobs, squares

from nearmean.engine.assign.choice import assigner_for
from nearmean.engine.assign.hamerly import BruteForce, Hamerly
from nearmean.engine.assign.kdtree import KDTree
from nearmean.engine.assign.yinyang import Yinyang, group_size_for
from nearmean.engine.kernels.rows import rows_of
from nearmean.fit import nearest

LAYOUTS = [np.ascontiguousarray, np.asfortranarray, lambda X: X[::-1, ::-1], lambda X: X.repeat(2, 1)[:, ::2]]


@st.composite
def problems(draw):
    """Rows, and centres that drift, jump, coincide and stand still."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d = draw(st.sampled_from([1, 7, 33, 300])), draw(st.sampled_from([1, 2, 3, 8, 9, 30]))
    k, dtype = draw(st.sampled_from([1, 2, 5, 17, 70])), draw(st.sampled_from([np.float32, np.float64]))
    X = rng.integers(-3, 4, (n, d)).astype(float) if draw(st.booleans()) else rng.normal(size=(n, d))
    X[rng.random(n) < 0.4] += draw(st.sampled_from([0, 0, 2.0**17]))
    X[0] += draw(st.sampled_from([0, 0, 2.0**27, 2.0**70]))
    scale = draw(st.sampled_from([1, 1, 2.0**-80, 2.0**50]))
    X = draw(st.sampled_from(LAYOUTS))(((X + draw(st.sampled_from([0, 128, 2.0**40]))) * scale).astype(dtype))
    path = [np.array(X[rng.integers(n, size=k)], float, order="C")]
    for step in draw(st.lists(st.sampled_from([0, 2.0**-10, 0.125, 1, 2.0**30]), min_size=3, max_size=5)):
        path.append(path[-1] + rng.integers(-2, 3, (k, d)) * (rng.random((k, 1)) < 0.5) * step * scale)
    return X, [*path, path[0].copy()]


def assert_nearest(X, centres, labels):
    differences = squares(X, centres)
    own = differences[np.arange(len(X)), labels]
    assert (own <= differences.min(axis=1) * (1 + 1e-14)).all()


@settings(max_examples=250, derandomize=True, deadline=None)
@given(problems())
def test_every_assigner_gives_the_nearest_centre_and_the_same_ties(problem):
    X, path = problem
    assigners = [kind(rows_of(X), len(path[0]), 1) for kind in (BruteForce, Hamerly, Yinyang, KDTree)]
    for centres in path:
        brute, *others = (assign(centres) for assign in assigners)
        assert_nearest(X, centres, brute)
        for labels in others:
            assert np.array_equal(labels, brute)


@pytest.mark.parametrize("kind", [BruteForce, Hamerly, Yinyang, KDTree])
def test_a_tie_goes_to_the_lowest_index(kind):
    X = np.random.default_rng(0).integers(6, size=(3000, 3)) + 1e8
    centres = X[:80].copy()
    assert np.array_equal(kind(rows_of(X), 80, 2)(centres), squares(X, centres).argmin(axis=1))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(problems(), st.sampled_from([0.02, 0.5, 0.9]))
def test_a_row_is_measured_over_the_cells_present(problem, share):
    X, path = problem
    X = np.where(np.random.default_rng(0).random(X.shape) < share, np.nan, X.astype(float))
    assigners = [kind(rows_of(X, blanks=True), len(path[0]), 1) for kind in (BruteForce, Hamerly, Yinyang)]
    for centres in path:
        brute, *others = (assign(centres) for assign in assigners)
        assert_nearest(X, centres, brute)
        for labels in others:
            assert np.array_equal(labels, brute)


@pytest.mark.parametrize(("kind", "d"), [(Hamerly, 8), (Yinyang, 40)])
def test_rows_with_blanks_keep_their_bounds(kind, d):
    X, _ = blobs(5000, d, 128, spread=20)
    centres = X[:128].copy()
    X[np.random.default_rng(0).random(X.shape) < 0.3] = np.nan
    assign = kind(rows_of(X, blanks=True), 128, 2)
    assign(centres)
    assign(centres + 0.001)
    assert assign.pairs < 0.15 * len(X) * 128


@pytest.mark.parametrize(("kind", "d"), [(Hamerly, 4), (Yinyang, 40), (KDTree, 2)])
def test_pruning_skips_most_distances_once_centres_settle(kind, d):
    X, _ = blobs(20_000, d, 128, spread=20)
    assign = kind(rows_of(X), 128, 2)
    assign(X[:128].copy())
    assign(X[:128] + 0.01)
    assert assign.pairs < 0.15 * len(X) * 128


@pytest.mark.parametrize(("d", "k"), [(2, 600), (5, 12), (50, 200), (100, 1100)])
def test_the_automatic_choice_agrees_with_brute_force(d, k):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, d))
    centres, auto, brute = (
        X[:k].copy(),
        assigner_for(rows_of(X), k, "auto", 2),
        BruteForce(rows_of(X), k, 2),
    )
    for step in [0.3] * 6 + [1e-3] * 14:
        centres = centres + rng.normal(size=(k, d)) * step
        assert np.array_equal(auto(centres), brute(centres))


def test_bounds_take_far_less_memory_than_rows_times_centres():
    X = np.broadcast_to(np.zeros(16, np.float32), (2_000_000, 16))
    assert len(X) * 4 * 4096 / group_size_for(rows_of(X), 4096, 16) <= 2**27


def test_a_cpu_with_narrow_registers_gives_the_same_labels(tmp_path):
    code = """
import numpy as np
from nearmean.engine.assign.hamerly import BruteForce
from nearmean.engine.assign.yinyang import Yinyang
from nearmean.engine.kernels.rows import rows_of
from nearmean.engine.jit.cpu import NATIVE
X = np.random.default_rng(0).integers(5, size=(500, 11)) + 1e6
truth = ((X[:, None] - X[:50]) ** 2).sum(axis=2).argmin(axis=1)
print(NATIVE, [bool((kind(rows_of(X), 50, 1)(X[:50]) == truth).all()) for kind in (BruteForce, Yinyang)])
"""
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "4 [True, True]"


@pytest.mark.parametrize("seed", range(20))
def test_drift_from_neighbours_alone_misses_no_change(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(3000, 1 + seed % 3)) ** (1 + 2 * (seed % 2))
    centres, bounded, brute = X[:24].copy(), Hamerly(rows_of(X), 24, 2), BruteForce(rows_of(X), 24, 2)
    heading = rng.normal(size=centres.shape) * 10 ** rng.uniform(-4, -1, (24, 1))
    for _ in range(60):
        centres = centres + heading + rng.normal(size=centres.shape) * (rng.random((24, 1)) < 0.01)
        assert np.array_equal(bounded(centres), brute(centres))


@pytest.mark.parametrize("d", [3, 12, 70])
def test_near_ties_go_by_the_true_distance_in_dense_and_sparse_rows(d):
    X = np.random.default_rng(d).integers(0, 4, (300, d)) * 0.1
    exact = [
        [float(sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(x, c, strict=True))) for c in X[:20]]
        for x in X
    ]
    for rows in (X, scipy.sparse.csr_array(X)):
        assert np.array_equal(nearest(rows, X[:20])[0], np.argmin(exact, axis=1))
