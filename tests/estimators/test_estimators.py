import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import sklearn.cluster
from oracle import blobs, same_partition, squares
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from nearmean import KMeans, MiniBatchKMeans, k_means

BOTH = pytest.mark.parametrize("kind", [KMeans, MiniBatchKMeans])
X, TRUTH = blobs(600, 4, 3, spread=8)


@BOTH
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_estimator_checks(kind):
    excused = {
        f"check_sample_weight_equivalence_on_{data}_data": "as for its own" for data in ("dense", "sparse")
    }
    results = check_estimator(kind(n_clusters=2, n_init=2, max_iter=5), expected_failed_checks=excused)
    assert sum(result["status"] == "passed" for result in results) > 40


@BOTH
def test_every_parameter_of_scikit_learn_is_taken(kind):
    assert getattr(sklearn.cluster, kind.__name__)().get_params().keys() <= kind().get_params().keys()


@BOTH
@pytest.mark.parametrize("container", [np.float32, scipy.sparse.csc_array, np.ndarray.tolist, pd.DataFrame])
def test_labels_inertia_transform_and_score_agree(kind, container):
    model = pickle.loads(pickle.dumps(kind(3, random_state=0).fit(container(X))))
    gaps = squares(X, model.cluster_centers_).astype(float)
    assert same_partition(model.labels_, TRUTH)
    assert np.array_equal(model.predict(container(X)), gaps.argmin(axis=1))
    assert model.transform(container(X)) == pytest.approx(np.sqrt(gaps), rel=1e-5)
    assert model.inertia_ == pytest.approx(gaps.min(axis=1).sum(), rel=1e-6)
    assert model.score(container(X)) == pytest.approx(-model.inertia_)
    assert model.cluster_centers_.dtype == (np.float32 if container is np.float32 else np.float64)


@pytest.mark.parametrize(("library", "name"), [(pd, "pandas"), (pl, "polars")])
def test_frames_go_through_a_pipeline(library, name):
    frame = library.DataFrame(dict(zip("abcd", X.T, strict=True)))
    pipeline = make_pipeline(StandardScaler(), KMeans(3)).set_output(transform=name)
    assert list(pipeline.fit_transform(frame).columns) == ["kmeans0", "kmeans1", "kmeans2"]
    if not hasattr(sklearn.cluster.KMeans(1).fit(frame), "feature_names_in_"):
        pytest.skip("this scikit-learn is too old to read this frame's names")
    assert list(pipeline[-1].feature_names_in_) == list("abcd")


def test_a_grid_search_with_several_jobs():
    assert GridSearchCV(KMeans(), {"n_clusters": [2, 3]}, cv=2, n_jobs=2).fit(X).best_params_ == {
        "n_clusters": 3
    }


def test_predict_trims_as_the_fit_did():
    model = KMeans(3, trim=0.1, random_state=0).fit(X)
    assert (model.labels_ == -1).sum() == 60
    assert np.array_equal(model.predict(X), model.labels_)
    assert model.score(X) == pytest.approx(-model.inertia_)


def test_the_trace_ends_at_the_fitted_model():
    model = KMeans(5, random_state=0)
    steps = model.fit_trace(X)
    assert np.array_equal(steps[-1].labels, model.labels_)
    assert len(steps) == model.n_iter_ + 2


def test_sparse_input_is_left_as_it_was_and_never_made_dense():
    rows = scipy.sparse.csr_array(
        ([1.0, 2, 3, 9], [5, 5, 0, 10**6], [0, 3] + [3] * 30_000 + [4]), (30_002, 10**6 + 1)
    )
    model = KMeans(3, init="random", n_init=1, random_state=0).fit(rows)
    assert sorted(model.cluster_centers_[:, 5]) == [0, 0, 3]
    assert rows.indices.tolist() == [5, 5, 0, 10**6]


def test_duplicates_warn():
    with pytest.warns(ConvergenceWarning, match=r"distinct clusters \(2\)"):
        k_means(X[[0, 1] * 5], 3)


def test_partial_fit_keeps_each_centre_the_mean_of_all_its_rows():
    model = MiniBatchKMeans(3, init=X[:3], reassignment_ratio=0)
    for rows in np.array_split(X, 7):
        model = pickle.loads(pickle.dumps(model.partial_fit(rows)))
    assert model.cluster_centers_ == pytest.approx(np.array([X[j == TRUTH].mean(axis=0) for j in range(3)]))
    assert model.n_steps_ == 7


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, nearmean; print({'sklearn', 'numba', 'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@BOTH
def test_a_narrow_numpy_integer_is_a_number_of_clusters(kind):
    assert same_partition(kind(np.uint8(3), max_iter=np.int8(100)).fit(X).labels_, TRUTH)


def test_centres_set_by_hand_predict_any_row():
    model = KMeans(2)
    model.cluster_centers_ = np.array([[5.0], [0.0]])
    assert model.predict(np.array([[1e-200]])).tolist() == [1]
    model.cluster_centers_[1] = np.nan
    with pytest.raises(ValueError, match="Centre 1"):
        model.predict([[1]])
