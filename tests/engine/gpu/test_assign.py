import numpy as np
import pytest
from oracle import blobs, squares

from nearmean.engine.kernels.dtypes import BFLOAT16, widened
from nearmean.fit.predicting import Predictor

RNG = np.random.default_rng


def assert_as_on_the_cpu(X, centres, **how):
    found = Predictor(centres, device="cuda", **how).labels(X)
    assert found.dtype == np.int32
    assert np.array_equal(found, Predictor(centres, **how).labels(X))
    return found


@pytest.mark.parametrize(
    ("d", "k"), [(1, 1), (3, 70), (16, 64), (50, 300), (128, 129), (200, 20), (300, 520)]
)
def test_labels_are_the_nearest_centres(d, k):
    X = blobs(700, d, 9, spread=1)[0].astype(np.float32)
    centres = (X[:k] + X[-k:]).astype(float) / 2
    assert np.array_equal(assert_as_on_the_cpu(X, centres), squares(X, centres).argmin(axis=1))


def test_rivals_are_found_among_thousands_of_centres():
    centres = RNG(0).normal(size=(4500, 3))
    centres[4400:] = centres[:100] + 1e-9
    assert (assert_as_on_the_cpu(centres[:100] + RNG(1).normal(size=(100, 3)) * 1e-6, centres) >= 4400).any()


HARD = {
    "far from the origin": lambda X: X + 1.7e12,
    "two far sites": lambda X: X + 1e7 * (np.arange(len(X)) % 2)[:, None],
    "a sentinel among the centres": lambda X: np.vstack([X[:1] + 1e30, X[1:]]),
    "a sentinel among the rows": lambda X: np.vstack([X[1:], X[:1] + 1e30]),
    "heavy tails": lambda X: np.exp(X),
    "tiny": lambda X: X * 1e-130,
    "huge": lambda X: X * 1e130,
    "all alike": lambda X: X * 0 + 3,
    "ties": lambda X: np.round(X / 4) * 0.1,
}


@pytest.mark.parametrize("d", [2, 40])
@pytest.mark.parametrize("case", HARD)
def test_hard_rows_get_the_labels_of_the_cpu(case, d):
    X = HARD[case](blobs(300, d, 5)[0])
    assert_as_on_the_cpu(X, X[:12].copy())


@pytest.mark.parametrize("d", [2, 16, 128, 768])
@pytest.mark.parametrize("offset", [0, 30])
def test_rows_next_to_a_border_are_decided_exactly(d, offset):
    """Only a sound limit sends them all to float64: they lie far closer to it than float16 can tell."""
    rng = RNG(d)
    centres = np.abs(rng.normal(size=(8, d))) + offset * (np.arange(8) % 2)[:, None]
    one, other = centres[rng.integers(8, size=(2, 400))]
    X = (one + other) / 2 + (one - other) * rng.normal(size=(400, 1)) * 10.0 ** rng.uniform(-9, -2, (400, 1))
    assert_as_on_the_cpu(X, centres)


def test_centres_far_from_all_rows():
    X = blobs(300, 5, 4)[0]
    assert_as_on_the_cpu(X, np.vstack([X[:9] * 1e9, X[:1]]))
    assert_as_on_the_cpu(X, X[:9] * 1e9)


def test_ties_under_the_cosine_break_as_on_the_cpu():
    X = RNG(0).integers(0, 4, (600, 12)) * 0.1
    X[7] = 0
    centres = X[10:30] / np.linalg.norm(X[10:30], axis=1, keepdims=True)
    assert assert_as_on_the_cpu(X, centres, metric="cosine")[7] == -1
    ours, theirs = (Predictor(centres, "cosine", device=on).nearest_n(X, 3)[0] for on in ("cuda", "cpu"))
    assert np.array_equal(ours, theirs)


@pytest.mark.parametrize("kind", ["f2", "bfloat16", "i1", "u1", "i8", ">f4", "?"])
def test_any_type_of_cell(kind):
    X = np.abs(blobs(300, 20, 5)[0] * 4).astype(np.float32)
    X = (X.view(np.uint32) >> 16).astype("u2").view(BFLOAT16) if kind == "bfloat16" else X.astype(kind)
    assert_as_on_the_cpu(X, widened(X[:6]) + RNG(0).normal(size=(6, 20)))


def test_a_cutoff_holds():
    X = blobs(300, 4, 5)[0]
    assert (assert_as_on_the_cpu(X, X[:5].copy(), cutoff=6.0) == -1).any()


@pytest.mark.parametrize("case", ["far from the origin", "two far sites", "ties"])
def test_distances_rankings_and_errors_are_those_of_the_cpu(case):
    X, weights = HARD[case](blobs(300, 6, 5)[0]), np.arange(300.0) % 3
    ours, theirs = Predictor(X[:12].copy(), device="cuda"), Predictor(X[:12].copy())
    assert ours.distances(X) == pytest.approx(np.sqrt(squares(X, X[:12]).astype(float)), rel=1e-11, abs=0)
    assert np.array_equal(ours.nearest_n(X, 4)[0], theirs.nearest_n(X, 4)[0])
    assert ours.nearest_n(X, 4)[1] == pytest.approx(theirs.nearest_n(X, 4)[1], rel=1e-13)
    assert ours.error(X, weights) == pytest.approx(weights @ squares(X, X[:12]).min(axis=1), rel=1e-12)
