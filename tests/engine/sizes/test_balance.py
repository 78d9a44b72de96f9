import pickle

import dask.array
import numpy as np
import pytest
import scipy.sparse
from oracle import blobs, squares

import nearmean
from nearmean import KMeans
from nearmean.engine.sizes.candidates import CandidateLists
from nearmean.engine.sizes.paths import Bounds
from nearmean.engine.sizes.prices import Market


def uneven(n, d, seed=0):
    """Made-up groups whose sizes and spreads differ widely."""
    rng = np.random.default_rng(seed)
    groups = rng.choice(6, n, p=[0.5, 0.25, 0.15, 0.07, 0.02, 0.01])
    return rng.normal(size=(6, d))[groups] * 4 + rng.normal(size=(n, d)) * (1 + groups % 3)[:, None]


def assert_balanced(labels, k, balance, weights=None):
    loads = np.bincount(np.asarray(labels), weights, k)
    one_row = 1 if weights is None else weights.max()
    assert np.abs(loads - loads.mean()).max() <= max(balance * loads.mean(), one_row) * (1 + 1e-9)


@pytest.mark.parametrize(
    ("n", "d", "k"), [(7, 2, 7), (50, 1, 3), (3000, 2, 100), (2000, 20, 9), (3000, 128, 140)]
)
@pytest.mark.parametrize("balance", [0, 0.05, 0.5])
def test_labels_are_balanced_and_are_the_cheapest_with_the_offsets(n, d, k, balance):
    X = uneven(n, d)
    model = KMeans(k, balance=balance, random_state=0).fit(X)
    assert_balanced(model.labels_, k, balance)
    plain = squares(X, model.cluster_centers_).astype(float)
    assert np.array_equal(model.labels_, (plain + model.offsets_).argmin(axis=1))
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.labels_)
    assert model.inertia_ == pytest.approx(plain[np.arange(n), model.labels_].sum())


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, scipy.sparse.csr_array, lambda X: X[:2]])
@pytest.mark.parametrize("d", [8, 64])
def test_offsets_choose_the_centres_but_stay_out_of_the_distances(form, d):
    model = KMeans(300, balance=0.1, random_state=0).fit(uneven(3000, d))
    rows = form(uneven(3200, d)[3000:])
    plain = squares(rows.toarray() if hasattr(rows, "toarray") else rows, model.cluster_centers_).astype(
        float
    )
    order = np.argsort(plain + model.offsets_, axis=1)[:, :3]
    distances, indices = model.nearest(rows, 3)
    assert np.array_equal(indices, order) and np.array_equal(model.predict(rows), order[:, 0])
    assert distances**2 == pytest.approx(np.take_along_axis(plain, order, axis=1))
    assert model.transform(rows) ** 2 == pytest.approx(plain)
    assert model.score(rows) == pytest.approx(-(distances[:, 0] ** 2).sum())


@pytest.mark.parametrize(
    "options",
    [{"metric": "cosine"}, {"missing": "skip"}, {"refine": "fast"}, {"n_init": 2}, {"init": "random"}],
)
@pytest.mark.parametrize(("n", "d"), [(2500, 64), (70_000, 3)])
def test_weights_are_balanced_under_every_option(options, n, d):
    X, weights = uneven(n, d).astype(np.float32), np.random.default_rng(1).lognormal(3, 0.7, n)
    weights[::9] = 0
    X[::7, 0] = np.nan if "missing" in options else X[::7, 0]
    model = KMeans(12, balance=0.05, random_state=0, **options).fit(X, sample_weight=weights)
    assert_balanced(model.labels_, 12, 0.05, weights)
    assert np.array_equal(model.predict(X), model.labels_)
    assert model.score(X, sample_weight=weights) == pytest.approx(-model.inertia_)


@pytest.mark.parametrize("kind", ["scan", "dask"])
def test_rows_out_of_memory_are_balanced(kind):
    X = uneven(80_000, 16).astype(np.float32)
    X, passes = X[X[:, 0].argsort()], []

    def batches():
        passes.append(1)
        yield from np.array_split(X, 20)

    rows = nearmean.scan(batches, memory="4MB") if kind == "scan" else dask.array.from_array(X, (15_000, 16))
    model = KMeans(40, balance=0.05, random_state=0).fit(rows)
    assert len(passes) <= 10  # two, and two for each correction of the prices
    assert_balanced(model.labels_, 40, 0.05)
    assert np.array_equal(np.asarray(model.labels_), model.predict(X)) and np.array_equal(
        np.asarray(model.predict(rows)), model.predict(X)
    )
    assert model.inertia_ < 1.05 * KMeans(40, balance=0.05, random_state=0).fit(X).inertia_


def test_rows_cross_a_wide_gap_where_they_must():
    rng = np.random.default_rng(0)
    X = np.r_[rng.normal(size=(5300, 2)), rng.normal(size=(4700, 2)) + 1000, [[-1e4, 0]]]
    assert_balanced(KMeans(24, balance=0.01, random_state=0).fit(X).labels_, 24, 0.01)


def islands(n, d, seed):
    rng = np.random.default_rng(seed)
    groups = rng.choice(30, n, p=rng.dirichlet(np.ones(30)))
    return rng.normal(size=(30, d))[groups] * 6 + rng.normal(size=(n, d))


@pytest.mark.parametrize(("n", "d", "k"), [(4500, 8, 1500), (20_000, 2, 500)])
@pytest.mark.parametrize("seed", range(3))
def test_many_small_clusters_on_islands_are_balanced_with_centres_near_their_means(n, d, k, seed):
    X = islands(n, d, seed)
    model = KMeans(k, balance=0.05, random_state=seed).fit(X)
    assert_balanced(model.labels_, k, 0.05)
    means = np.array([X[model.labels_ == j].mean(axis=0) for j in range(k)])
    assert model.inertia_ < 1.03 * ((X - means[model.labels_]) ** 2).sum()


@pytest.mark.parametrize(
    ("shape", "k", "memory"), [((80_000, 16, 1), 40, "4MB"), ((150_000, 12, 14), 150, "15MB")]
)
def test_a_stream_of_islands_is_balanced_nearly_as_well_as_in_memory(shape, k, memory):
    X = islands(*shape).astype(np.float32)
    X = X[X[:, 0].argsort()]
    rows = nearmean.scan(lambda: iter(np.array_split(X, 20)), memory=memory)
    models = [KMeans(k, balance=0.05, random_state=seed).fit(rows) for seed in range(3)]
    for model in models:
        assert_balanced(model.labels_, k, 0.05)
    in_memory = KMeans(k, balance=0.05, random_state=0).fit(X)
    assert np.mean([model.inertia_ for model in models]) < 1.1 * in_memory.inertia_


def test_a_cluster_that_takes_every_row_spoils_no_other_price():
    X = np.random.default_rng(0).random((10_000, 2))
    model = KMeans(100, balance=0.05, random_state=0).fit(X)
    prices = model.offsets_ - np.median(model.offsets_)
    stale = prices - np.r_[1e6, 1e5, 1e4, np.zeros(97)]
    everywhere = np.tile(np.arange(100, dtype=np.int32), (len(X), 1))
    candidates = CandidateLists(everywhere, model.transform(X) ** 2, np.ones(len(X)))
    market = Market(candidates, stale, Bounds(95, 105), threads=1)
    market.stem_floods(model.labels_)
    market.solve_roughly(enough=np.inf)
    assert market.imbalance < 100


def test_the_error_is_near_that_of_exact_bounds():
    X = uneven(4000, 10)
    bounded = KMeans(20, size_min=190, size_max=210, random_state=0).fit(X)
    assert KMeans(20, balance=0.05, random_state=0).fit(X).inertia_ < 1.02 * bounded.inertia_


def test_the_answer_depends_on_neither_the_unit_nor_the_threads():
    X = uneven(9000, 64)
    first, second = (
        KMeans(30, balance=0.02, n_jobs=threads, random_state=0).fit(X * unit)
        for unit, threads in [(1, 1), (2.0**20, 3)]
    )
    assert np.array_equal(first.labels_, second.labels_)


def test_some_duplicates_are_no_obstacle_and_too_many_are_named():
    X = uneven(1000, 3).repeat(6, axis=0)
    assert_balanced(KMeans(20, balance=0.05, random_state=0).fit(X).labels_, 20, 0.05)
    X[:1500] = 0
    with pytest.raises(ValueError, match="the same"):
        KMeans(20, balance=0.05, random_state=0).fit(X)


def test_a_trace_ends_at_the_fit():
    model = KMeans(5, balance=0.05, random_state=0)
    steps = model.fit_trace(uneven(500, 2))
    assert steps[0].kind == "start" and np.array_equal(steps[-1].labels, model.labels_)


def test_offsets_are_zeros_without_balance_and_in_an_old_pickle():
    model = KMeans(3, random_state=0).fit(blobs(60, 2, 3)[0])
    assert model.offsets_.tolist() == [0, 0, 0]
    del model.offsets_, model.balance
    opened = pickle.loads(pickle.dumps(model))
    assert opened.offsets_.tolist() == [0, 0, 0] and opened.balance is None


@pytest.mark.parametrize(
    ("options", "form", "message"),
    [
        ({"balance": -0.1}, np.asarray, "'balance' parameter"),
        ({"balance": 0.1, "size_max": 30}, np.asarray, "size_max"),
        ({"balance": 0.1, "trim": 0.1}, np.asarray, "trim"),
        ({"balance": 0.1}, scipy.sparse.csr_array, "dense rows"),
        ({"balance": 0.1, "device": "cuda"}, np.asarray, "sizes"),
    ],
)
def test_what_balance_cannot_go_with_is_refused(options, form, message):
    with pytest.raises(ValueError, match=message):
        KMeans(3, **options).fit(form(blobs(60, 2, 3)[0]))
