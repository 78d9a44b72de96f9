import itertools

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import blobs, squares
from scipy.optimize import linear_sum_assignment, linprog

from nearmean import KMeans
from nearmean.engine.sizes.step import SizedStep
from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory


def least_cost(differences, low, high):
    """The transportation problem, by a general solver."""
    (n, k), eye = differences.shape, scipy.sparse.eye
    rows, loads = scipy.sparse.kron(eye(n), np.ones((1, k))), scipy.sparse.kron(np.ones((1, n)), eye(k))
    limits = np.r_[np.full(k, high), np.full(k, -low)]
    return linprog(differences.ravel(), scipy.sparse.vstack([loads, -loads]), limits, rows, np.ones(n)).fun


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.sampled_from([12, 90, 700]), st.sampled_from([2, 3, 7]), st.integers(0, 9))
def test_each_assignment_is_the_optimum_for_its_centres(seed, n, k, slack):
    rng = np.random.default_rng(seed)
    X = rng.integers(5, size=(n, 3)) * 1.0 if seed % 3 == 0 else rng.normal(size=(n, 3)) ** 3
    low, high = max(n // k - slack, 1), -(-n // k) + slack // 2
    block, centres = DenseBlock(X, None, BlockSettings()), X[:k]
    step = SizedStep(block, k, float(low), float(high))
    for jolt in (0.1, 0.01, 1):  # the prices carry over
        centres = centres + rng.normal(size=centres.shape) * jolt
        totals = step.sweep(Memory(block), centres)
        assert low <= totals.weights.min() and totals.weights.max() <= high
        assert totals.cost == pytest.approx(
            least_cost(squares(X, centres).astype(float), low, high), rel=1e-7
        )


@pytest.mark.parametrize("seed", range(3))
def test_the_optimum_where_rows_must_cross_gaps_between_many_clusters(seed):
    rng, k, size = np.random.default_rng(seed), 48, 40
    middles = rng.normal(size=(5, 3)) * 20
    X = middles[rng.choice(5, k * size, p=[0.5, 0.25, 0.15, 0.07, 0.03])] + rng.normal(size=(k * size, 3))
    centres = middles[np.arange(k) % 5] + rng.normal(size=(k, 3))
    block = DenseBlock(X, None, BlockSettings())
    totals = SizedStep(block, k, float(size), float(size)).sweep(Memory(block), centres)
    seats = np.repeat(squares(X, centres).astype(float), size, axis=1)
    assert totals.cost == pytest.approx(seats[linear_sum_assignment(seats)].sum(), rel=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_a_small_table_gets_the_best_partition_of_equal_halves(seed):
    X = np.random.default_rng(seed).normal(size=(12, 3))
    halves = (np.isin(np.arange(12), half) for half in itertools.combinations(range(12), 6))
    best = min(6 * (X[half].var(axis=0) + X[~half].var(axis=0)).sum() for half in halves)
    assert KMeans(2, size_max=6, refine=1, random_state=0).fit(X).inertia_ == pytest.approx(best)


@pytest.mark.parametrize(("n", "k"), [(60, 5), (3000, 40), (30_000, 7)])
@pytest.mark.parametrize("tolerance", [0.05, 0.005])
def test_bounds_hold_on_total_weight(n, k, tolerance):
    rng = np.random.default_rng(n)
    X, weights = rng.normal(size=(n, 2)) ** 3, rng.lognormal(4, 0.8, n) * (np.arange(n) % 11 > 0)
    low, high = weights.sum() / k * (1 - tolerance), weights.sum() / k * (1 + tolerance)
    model = KMeans(k, size_min=low, size_max=high, random_state=0).fit(X, sample_weight=weights)
    loads = np.bincount(model.labels_, weights)
    assert low <= loads.min() and loads.max() <= high
    assert model.inertia_ == pytest.approx(
        weights @ ((X - model.cluster_centers_[model.labels_]) ** 2).sum(axis=1)
    )


@pytest.mark.parametrize("options", [{}, {"metric": "cosine"}, {"missing": "skip"}, {"n_init": 1}])
def test_equal_sizes_on_more_rows_than_are_searched(options):
    X = blobs(20_003, 4, 3)[0].astype(np.float32)
    X[::7, 0] = np.nan if "missing" in options else X[::7, 0]
    model = KMeans(10, size_min=2000, size_max=2001, random_state=0, **options)
    steps = model.fit_trace(X)
    assert sorted(np.bincount(model.labels_)) == [2000] * 7 + [2001] * 3
    assert np.array_equal(steps[-1].labels, model.labels_) and steps[-1].sse == model.inertia_
    assert np.array_equal(model.predict(X), model.transform(X.astype(float)).argmin(axis=1))


def test_the_answer_depends_on_neither_the_unit_nor_the_threads():
    X = blobs(9000, 3, 4)[0]
    found = [
        KMeans(6, size_max=1500 * weight, n_jobs=threads, random_state=0).fit(X * unit, sample_weight=weight)
        for unit, weight, threads in [(1, 1, 1), (2.0**-30, 1, 2), (2.0**30, 0.25, 3)]
    ]
    assert all(np.array_equal(model.labels_, found[0].labels_) for model in found)


def test_bounds_that_do_not_bind_change_nothing():
    X = blobs(300, 2, 3, spread=20)[0]
    free, bounded = (KMeans(3, size_min=low, random_state=0).fit(X) for low in (None, 50))
    assert np.array_equal(free.labels_, bounded.labels_)


@pytest.mark.parametrize(("n", "d", "k"), [(10_400, 8, 5200), (3000, 64, 100), (300, 2, 300)])
def test_equal_sizes_among_many_clusters(n, d, k):
    X = np.random.default_rng(0).exponential(size=(n, d))
    model = KMeans(k, size_max=n // k, refine="fast", random_state=0).fit(X)
    assert (np.bincount(model.labels_) == n // k).all()


def test_identical_rows_are_shared_out():
    assert np.bincount(KMeans(4, size_max=5).fit(np.ones((20, 2))).labels_).tolist() == [5] * 4


@pytest.mark.parametrize(
    ("options", "weights", "message"),
    [
        ({"size_max": 11}, None, "5 clusters of at most 11 hold 55, which is less than the 60 rows"),
        ({"size_min": 12.5}, None, "5 clusters of at least 13 need 65, which is more than the 60 rows"),
        ({"size_min": 9, "size_max": 8}, None, "size_min=9 is above size_max=8"),
        ({"size_max": 50}, np.r_[np.ones(59), 70], "Row 59 weighs 70"),
        ({"size_max": 130}, np.r_[np.ones(54), np.full(6, 70)], "No way was found"),
        ({"size_max": 20, "trim": 0.1}, None, "trim"),
        ({"size_max": -1}, None, "size_max"),
    ],
)
def test_bounds_that_cannot_be_met_are_refused_with_the_arithmetic(options, weights, message):
    with pytest.raises(ValueError, match=message):
        KMeans(5, **options).fit(blobs(60, 2, 3)[0], sample_weight=weights)
