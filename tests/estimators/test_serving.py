import pickle

import numpy as np
import pytest
import scipy.sparse
from oracle import blobs, squares, unit

from nearmean import KMeans, MiniBatchKMeans
from nearmean.engine.assign import byte_screen


def fitted(X, k, cls=KMeans, **options):
    return cls(k, init=X[:k], n_init=1, max_iter=1, **options).fit(X)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize(("d", "k"), [(3, 7), (21, 300), (170, 100)])
@pytest.mark.parametrize("rows", [1, 400])
@pytest.mark.parametrize("count", [1, 7])
def test_nearest_ranks_as_the_oracle_does_ties_included(form, d, k, rows, count):
    X = np.random.default_rng(0).integers(3, size=(400, d)) * 1.0
    model = fitted(X, k)
    model.cluster_centers_ = X[-k:] + 0.5
    gaps = squares(X[:rows], model.cluster_centers_).astype(float)
    distances, indices = model.nearest(form(X[:rows]), count)
    assert np.array_equal(indices, gaps.argsort(axis=1, kind="stable")[:, :count])
    assert distances == pytest.approx(np.sqrt(np.sort(gaps, axis=1)[:, :count]))
    assert np.array_equal(model.predict(form(X[:rows])), indices[:, 0])


@pytest.mark.parametrize("count", [0, 4, 1.5])
def test_nearest_refuses_a_count_that_it_cannot_give(count):
    with pytest.raises(ValueError, match="from 1 to 3"):
        fitted(np.eye(5), 3, MiniBatchKMeans).nearest(np.eye(5), count)


@pytest.mark.parametrize("offset", [0, 1e5])
@pytest.mark.parametrize("options", [{}, {"metric": "cosine"}, {"trim": 0.2}])
def test_one_row_gets_what_it_gets_among_many(offset, options):
    X = (blobs(600, 40, 5)[0] + offset).astype(np.float32)
    X[-1] = 0
    model = fitted(X, 30, **options)
    for rows in (X, X.astype(float) + 1e-4 * (X != 0)):
        assert [model.predict(row[None])[0] for row in rows[-99:]] == model.predict(rows)[-99:].tolist()


@pytest.mark.parametrize("rows", [1, 500])
@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
def test_centres_that_are_assigned_or_edited_are_noticed(rows, form):
    X = blobs(500, 400, 50)[0]
    model, new = fitted(X, 50), form(X[:rows])
    assert model.predict(new)[0] == 0 and model.transform(new).argmin(axis=1)[0] == 0
    model.cluster_centers_[[0, 9]] = model.cluster_centers_[[9, 0]]
    assert model.predict(new)[0] == 9 and model.transform(new).argmin(axis=1)[0] == 9
    model.cluster_centers_ = model.cluster_centers_[5:]
    assert model.nearest(new, 2)[1][0, 0] == 4
    model.cluster_centers_[3, 1] = np.nan
    with pytest.raises(ValueError, match="Centre 3"):
        model.predict(new)


@pytest.mark.skipif(not byte_screen.suits_bytes(400, 50), reason="this CPU has no instruction for bytes")
def test_centres_are_prepared_once_and_not_pickled(monkeypatch):
    X, calls = blobs(500, 400, 50)[0], []
    model, prepare = fitted(X, 50), byte_screen.byte_scorer
    before = pickle.dumps(model)
    monkeypatch.setattr(byte_screen, "byte_scorer", lambda *given: calls.append(1) or prepare(*given))
    for _ in range(3):
        model.predict(X)
    assert len(calls) == 1 and pickle.dumps(model) == before


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_transform_keeps_its_digits_in_far_tight_groups(metric):
    X, truth = blobs(300, 19, 3)
    X += 1e6 * (truth[:, None] + 1) * np.eye(19)[truth]
    model = fitted(X, 21, metric=metric)
    expected = np.sqrt(squares(unit(X) if metric == "cosine" else X, model.cluster_centers_)).astype(float)
    assert model.transform(X) == pytest.approx(
        expected, rel=1e-9 if metric == "euclidean" else 1e-7, abs=1e-15
    )


def test_blanks_are_skipped_when_asked():
    X, truth = blobs(300, 5, 3, spread=20)
    X[np.arange(0, 300, 2), np.arange(150) % 5] = np.nan
    with pytest.raises(ValueError, match="NaN at row 0"):
        KMeans(3).fit(X)
    model = KMeans(3, missing="skip", random_state=0).fit(X)
    means = np.array([np.nanmean(X[truth == group], axis=0) for group in range(3)])
    assert model.cluster_centers_[model.labels_[:3]] == pytest.approx(means)
    assert model.score(X) == pytest.approx(-np.nansum((X - means[truth]) ** 2))
    assert model.predict(X[:1]) == model.nearest(X, 2)[1][0, 0] == model.labels_[0]
