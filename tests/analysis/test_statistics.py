"""Every statistic against scikit-learn, SciPy or pandas."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import f_oneway, zscore
from sklearn import metrics
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA

from nearmean import analyze, choose_k
from nearmean.analysis import run
from nearmean.analysis.choose.silhouette import silhouettes
from nearmean.analysis.describe import diagnostics
from nearmean.analysis.describe.numerals import format_exactly, format_number, format_numbers

X, KINDS = make_blobs(150, 4, centers=4, cluster_std=2.5, random_state=1)
Z = zscore(X, ddof=1)
FRAME = pd.DataFrame(X, columns=list("wxyz"))


@pytest.fixture(scope="module")
def result():
    return analyze(FRAME.assign(kind=np.array(list("abcd"))[KINDS]), 4, lang="en")


def figures(listing, skip=1):
    return np.array([row[skip:] for row in listing.rows], float)


def test_scores_for_each_k():
    choice = choose_k(Z, range(2, 6), random_state=0)
    assert [score.k for score in choice.scores] == [2, 3, 4, 5]
    for score in choice.scores:
        labels = choice.curve.fit(score.k).labels
        assert score.silhouette == pytest.approx(metrics.silhouette_score(Z, labels))
        assert score.calinski_harabasz == pytest.approx(metrics.calinski_harabasz_score(Z, labels))
        assert score.davies_bouldin == pytest.approx(metrics.davies_bouldin_score(Z, labels))
        assert score.explained == pytest.approx(1 - score.sse / (Z**2).sum())
        assert score.smallest == np.bincount(labels).min()


def test_gap_is_near_zero_on_uniform_rows_and_peaks_with_stability_at_planted_groups():
    rng = np.random.default_rng(0)
    flat = choose_k(rng.random((400, 2)) * [5, 1], range(2, 5), random_state=0)
    assert max(abs(score.gap) for score in flat.scores) < 0.2
    groups = rng.normal(size=(90, 2)) + np.repeat([[0, 0], [12, 0], [6, 10]], 30, axis=0)
    scores = choose_k(groups, range(2, 6), random_state=0).scores
    assert max(scores, key=lambda score: score.gap).k == 3
    assert [score.k for score in scores if score.stability > 0.99] == [3]


@pytest.mark.parametrize("offset", [0, 1e9])
def test_silhouettes_with_a_lone_row_trimmed_rows_and_a_far_origin(offset):
    labels = np.r_[-1, -1, 4, KINDS[3:]]
    widths = silhouettes(X + offset, labels)
    assert np.isnan(widths[:2]).all()
    np.testing.assert_allclose(widths[2:], metrics.silhouette_samples(X[2:], labels[2:]), atol=1e-6)


def test_rows(result):
    distances = cdist(Z, result.fit.centres)
    np.testing.assert_allclose(result.distances, distances.min(axis=1))
    np.testing.assert_array_equal(result.diagnostics.second, distances.argsort(axis=1)[:, 1] + 1)
    np.testing.assert_allclose(
        result.diagnostics.silhouette, metrics.silhouette_samples(Z, result.labels), atol=1e-7
    )
    assert [cluster.typical for cluster in result.clusters] == list(distances.argmin(axis=0))
    assert [row[1] for row in result.listing("membership", 9).rows] == list(result.numbers[:9])


def test_only_a_row_between_two_groups_is_unstable():
    rows = np.random.default_rng(0).normal(size=(40, 2))
    stability = analyze(np.vstack([rows + 9, -rows - 9, [[0, 0]]]), 2).diagnostics.stability
    assert (stability[:-1] == 1).all()
    assert 0.1 < stability[-1] < 0.95


def test_listings(result):
    groups = FRAME.groupby(result.numbers)
    np.testing.assert_allclose(figures(result.listings["centres"])[:, :4], groups.mean().T)
    np.testing.assert_allclose(figures(result.listings["spread"])[:, 1::2], groups.std().T)
    np.testing.assert_allclose(figures(result.listings["centre_distances"]), cdist(*[result.fit.centres] * 2))
    np.testing.assert_array_equal(figures(result.listings["categories"], 2).sum(axis=0), groups.size())
    crossed = pd.crosstab(np.array(list("abcd"))[KINDS], result.numbers)
    assert all(row[2:] == list(crossed.loc[row[1]]) for row in result.listings["categories"].rows)
    assert all(
        len(row) == len(listing.header) for listing in result.listings.values() for row in listing.rows
    )


def test_anova_is_over_the_cells_present_and_the_rows_kept():
    frame = FRAME.mask((np.random.default_rng(0).random(X.shape) < 0.1) & [True, True, False, False])
    result = analyze(frame, 3, trim=0.05)
    expected = f_oneway(
        *(frame[result.numbers == number].to_numpy() for number in (1, 2, 3)), nan_policy="omit"
    )
    np.testing.assert_allclose(figures(result.listing("anova"))[:, -2:].T, expected, rtol=1e-6)


def test_projection(result):
    pca, view = PCA(2).fit(Z), result.projection
    assert view.explained == pytest.approx(pca.explained_variance_ratio_)
    np.testing.assert_allclose(np.abs(view.points), np.abs(pca.transform(Z)), atol=1e-9)
    np.testing.assert_allclose(
        view.centres, pd.DataFrame(view.points).groupby(result.numbers).mean(), atol=1e-9
    )
    np.testing.assert_array_equal(view.frames[-1].numbers, result.numbers)


def test_a_strip_is_in_original_units_and_its_cuts_part_the_clusters():
    values = np.exp(X[:, :1] / 5)
    result = analyze(values, 3, scale="log")
    np.testing.assert_allclose(result.projection.points, values)
    np.testing.assert_array_equal(3 - np.searchsorted(result.projection.cuts, values[:, 0]), result.numbers)


def test_a_large_table_finds_its_steps_again_and_says_what_it_sampled(monkeypatch):
    options = {"start_rows": [1, 2, 3, 4], "lang": "en"}
    whole = analyze(FRAME, **options)
    expected, history = whole.diagnostics.silhouette, whole.to_dict(trace=True)["history"]
    monkeypatch.setattr(run, "EXACT_ROWS", 100)
    monkeypatch.setattr(diagnostics, "EXACT_ROWS", 100)
    monkeypatch.setattr(diagnostics, "REFERENCE_ROWS", 80)
    large = analyze(FRAME, **options)
    assert large.fit.history[1].labels is None
    assert large.to_dict(trace=True)["history"] == history
    assert 0 < np.abs(large.diagnostics.silhouette - expected).mean() < 0.05
    assert "about 80 rows" in str(large.listing("membership").note)


def test_numerals():
    assert [format_number(value) for value in (1234567.8, 2.5, 0.000012345, 0, 1200)] == [
        "1,234,568",
        "2.5",
        "0.00001234",
        "0",
        "1,200",
    ]
    assert format_numbers([12.3456, -0.0001, np.nan]) == ["12.35", "0.00", "-"]
    assert [format_exactly(value) for value in (69.93333, 0.00123456)] == ["69.9333", "0.001235"]
