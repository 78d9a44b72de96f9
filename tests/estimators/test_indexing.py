import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import nearmean
from nearmean import KMeans


def with_hubs(n, d=32):
    """Made up. The short rows are near to nearly all."""
    rng = np.random.default_rng(0)
    return (rng.normal(size=(n, d)) * rng.choice([0.3, 1], (n, 1), p=[0.02, 0.98])).astype(np.float32)


def rows_scanned(centres, X, queries):
    """For 90% of the ten nearest, with as many probes for each query."""
    lists, truth = cdist(X, centres).argmin(axis=1), cdist(queries, X).argsort(axis=1)[:, :10]
    ranks = cdist(queries, centres).argsort(axis=1).argsort(axis=1)[:, lists]
    last = np.quantile(np.take_along_axis(ranks, truth, axis=1), 0.9, method="higher")
    return (ranks <= last).sum(axis=1).mean()


X = with_hubs(1500)


def test_new_queries_scan_fewer_rows_than_with_the_means():
    queries, rows = np.split(with_hubs(8300), [300])
    model = KMeans(48, refine="fast", random_state=0).fit(rows)
    means, centres = model.cluster_centers_.copy(), model.index_centers(rows)
    assert centres.shape == means.shape and centres.dtype == np.float32
    assert np.array_equal(model.cluster_centers_, means)
    assert rows_scanned(centres, rows, queries) < 0.95 * rows_scanned(means, rows, queries)


def test_the_threads_change_no_bit():
    rows = with_hubs(3000, 260)
    model = KMeans(64, refine="fast", random_state=0).fit(rows)
    assert np.array_equal(*(model.set_params(n_jobs=threads).index_centers(rows) for threads in (1, 3)))


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize(
    "held",
    [
        csr_array,
        lambda X: nearmean.scan(lambda: iter(np.array_split(X, 3))),
        lambda X: pytest.importorskip("dask.array").from_array(X, chunks=(500, -1)),
    ],
)
def test_rows_give_the_same_centres_however_they_are_held(held, metric):
    model = KMeans(16, metric=metric, refine="fast", random_state=0).fit(X)
    assert model.index_centers(held(X)) == pytest.approx(model.index_centers(X), abs=1e-4)


def test_the_cosine_gets_unit_centres():
    model = KMeans(16, metric="cosine", random_state=0).fit(X)
    centres = model.index_centers(np.vstack([X, 0 * X[:5]]))
    assert np.linalg.norm(centres, axis=1) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize(
    "rows", [X[:1], X[:150], np.tile(X[:3], (400, 1)), X * np.float32([np.nan] + [1] * 31)]
)
def test_too_few_distinct_whole_rows_leave_the_means(rows):
    model = KMeans(16, missing="skip", random_state=0).fit(X)
    assert np.array_equal(model.index_centers(rows), model.cluster_centers_)


@pytest.mark.parametrize(("k", "d"), [(1, 4), (2, 1), (5, 2), (400, 3)])
def test_any_shape_gets_finite_centres(k, d):
    rows = X[:500, :d]
    centres = KMeans(k, refine="fast", random_state=0).fit(rows).index_centers(rows)
    assert centres.shape == (k, d) and np.isfinite(centres).all()


def test_bad_rows_and_the_gpu_are_refused():
    model, holed = KMeans(4, random_state=0).fit(X), X.copy()
    holed[700, 3] = np.nan
    with pytest.raises(ValueError, match="NaN at row 700, column 3"):
        model.index_centers(holed)
    with pytest.raises(ValueError, match="GPU does not take index_centers"):
        model.set_params(device="cuda").index_centers(X)
