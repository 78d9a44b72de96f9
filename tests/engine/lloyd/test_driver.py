import numpy as np
import pytest
import scipy.sparse
import sklearn.cluster
from oracle import blobs

from nearmean.fit import Settings, fit

ROWS = np.array(
    [(3, 9), (2, 6), (8, 4), (7, 9), (6, 5), (8, 4), (10, 2), (4, 9), (8, 3), (2, 3), (3, 9)], float
)


def test_a_worked_example():
    result = fit(ROWS, Settings(2, ROWS[[0, 3]], history="centres"))
    assert result.history[1].centres == pytest.approx(np.array([[2.8, 7.2], [47 / 6, 4.5]]))
    assert result.history[1].sse == pytest.approx(69.9333, abs=1e-4)
    assert result.centres == pytest.approx(np.array([[3.5, 7.5], [8, 3.6]]))
    assert (result.sse, result.stop) == (pytest.approx(62.2), "converged")


@pytest.mark.parametrize("tol", [0, 1e-4, 1e-2])
@pytest.mark.parametrize("weighted", [False, True])
def test_tol_and_n_iter_mean_what_they_do_in_scikit_learn(tol, weighted):
    X, _ = blobs(3000, 4, 3, spread=1)
    weights = np.abs(X[:, 0]) ** 3 if weighted else None
    peer = sklearn.cluster.KMeans(8, init=X[:8], tol=tol).fit(X, sample_weight=weights)
    result = fit(X, Settings(8, X[:8], tol=tol), weights)
    assert (result.n_iter, result.sse) == (peer.n_iter_, pytest.approx(peer.inertia_))


def test_min_gain_stops_at_the_first_small_gain():
    X, _ = blobs(2000, 2, 1)
    result = fit(X, Settings(6, X[:6], history="centres"))
    gains = -np.diff([step.sse for step in result.history])
    cut = fit(X, Settings(6, X[:6], min_gain=2.0))
    assert (cut.n_iter, cut.stop) == (1 + np.argmax(gains <= 2.0), "min_gain")
    assert cut.n_iter < result.n_iter


def test_a_far_outlier_does_not_loosen_the_automatic_stop():
    X = np.random.default_rng(0).uniform(size=(100_000, 2))
    X[-1] = 1e6
    start = np.vstack([X[:8] / 5, X[-1:]])
    auto, exact = (fit(X, Settings(9, start, tol=tol)) for tol in ("auto", 0))
    assert auto.stop == "tol"
    assert auto.sse < exact.sse * 1.005


@pytest.mark.parametrize("options", [{}, {"trim": 0.2}, {"metric": "cosine"}, {"algorithm": "hartigan"}])
@pytest.mark.parametrize("d", [1, 2])
def test_fewer_distinct_rows_than_clusters(d, options):
    result = fit(np.repeat([[0.1, 0.7], [-0.3, 0.2]], 20, axis=0)[:, :d], Settings(4, **options))
    assert result.sse < 1e-25
    assert result.n_iter < 5


def test_progress_tells_of_each_stage():
    told = []
    result = fit(blobs(500, 3, 4)[0], Settings(4, progress=told.append))
    assert {each.stage for each in told} == {"seeding", "lloyd", "search"}
    assert [each.done for each in told if each.stage == "lloyd"] == list(range(1, result.n_iter + 1))


@pytest.mark.parametrize(
    ("X", "options", "weights", "message"),
    [
        (ROWS[:0], {}, None, "no rows"),
        (ROWS[:1], {}, None, "n_samples=1 should be >= n_clusters=2"),
        (ROWS * 1e-200, {}, None, "too small"),
        (np.ma.masked_equal(ROWS, 10), {}, None, r"masked cell at \(6, 0\)"),
        (ROWS, {"init": ROWS[:3]}, None, "number of clusters 2"),
        (ROWS, {"init": ROWS[:2, :1]}, None, "features of the data 2"),
        (ROWS, {"init": [[0, 0], [1, np.nan]]}, None, "centre 1, column 1"),
        (ROWS, {"trim": 1}, None, "'trim'"),
        (ROWS, {"algorithm": "full"}, None, "'algorithm'"),
        (ROWS, {}, [1] * 10 + [-1], "-1.0 at row 10"),
        (ROWS, {}, [1e305] * 11, "Rescale sample_weight"),
        (ROWS, {}, [0] * 11, "non-zero"),
        (ROWS, {}, [1, 1], "one weight for each row"),
    ],
)
def test_bad_input_is_named(X, options, weights, message):
    with pytest.raises(ValueError, match=message):
        fit(X, Settings(2, **options), weights)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("seed", range(4))
def test_repeated_sparse_rows_converge(seed, metric):
    X = scipy.sparse.csr_array(np.repeat(np.random.default_rng(seed).random((3, 4)), 50, axis=0))
    assert fit(X, Settings(5, seed=seed, metric=metric)).n_iter < 10


def test_the_error_falls_through_a_refill():
    X, _ = blobs(200, 2, 3)
    for seed in range(20):
        start = np.random.default_rng(seed).normal(size=(5, 2)) * 30
        errors = [step.sse for step in fit(X, Settings(5, start, history="centres")).history]
        assert np.diff(errors).max() < 1e-9
