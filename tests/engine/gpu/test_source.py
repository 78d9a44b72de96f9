from dataclasses import replace

import numpy as np
import pytest
from oracle import blobs, lloyd, same_partition, squares

from nearmean.fit import Settings, fit
from nearmean.fit.predicting import Predictor


def on_gpu(k, *start, **options):
    return Settings(k, *start, device="cuda", **options)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("cosine", [False, True])
def test_the_fit_follows_the_textbook(cosine, weighted, streamed, request):
    if streamed:
        request.getfixturevalue("little_memory")
    X, _ = blobs(3300, 6, 9, spread=1.5)
    weights = np.random.default_rng(1).integers(4, size=len(X)) * 0.7 if weighted else None
    centres, labels, sse, n_iter = lloyd(X, X[:5], weights, max_iter=12, cosine=cosine)
    result = fit(X, on_gpu(5, X[:5], tol=0, max_iter=12, metric="cosine" if cosine else "euclidean"), weights)
    assert np.array_equal(result.labels, labels)
    assert result.centres == pytest.approx(centres, abs=1e-12)
    assert (result.sse, result.n_iter) == (pytest.approx(sse, rel=1e-10), n_iter)


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.float16])
def test_wide_rows_converge_to_the_result_of_the_cpu(kind):
    X = (blobs(900, 200, 7, spread=0.3)[0] + 100).astype(kind)
    ours, theirs = fit(X, on_gpu(6, X[:6], tol=0)), fit(X, Settings(6, X[:6], tol=0))
    assert (ours.stop, ours.n_iter) == ("converged", theirs.n_iter)
    assert np.array_equal(ours.labels, theirs.labels)
    assert ours.centres == pytest.approx(theirs.centres, rel=1e-14)


def test_empty_clusters_are_refilled_alike():
    X, _ = blobs(500, 6, 3)
    settings = on_gpu(4, np.vstack([X[:1], np.full((3, 6), 99)]))
    assert np.array_equal(fit(X, settings).labels, fit(X, replace(settings, device="cpu")).labels)


def test_sums_recover_after_a_huge_row_has_passed_through():
    X = np.vstack([[[1e15]], np.random.default_rng(0).normal(size=(100, 1))])
    result = fit(X, on_gpu(2, [[0.0], [-1e16]]))
    assert result.centres.ravel() == pytest.approx([X[1:].mean(), 1e15], rel=1e-12)
    assert result.sse == pytest.approx(X[1:].var() * 100, rel=1e-12)


def test_scikit_learns_tolerance_stops_alike():
    X, _ = blobs(900, 4, 9, spread=1)
    assert fit(X, on_gpu(6, X[:6], tol=1e-2)).n_iter == fit(X, Settings(6, X[:6], tol=1e-2)).n_iter


@pytest.mark.parametrize(("cell", "named"), [(np.nan, "NaN"), (-np.inf, "infinity"), (1e200, "too large")])
def test_a_bad_cell_is_named_with_its_place(cell, named, little_memory):
    X, _ = blobs(3300, 6, 3)
    X[3217, 5] = cell
    with pytest.raises(ValueError, match=f"{named}.* row 3217, column 5"):
        fit(X, on_gpu(3))


def test_rows_of_zeros_take_no_part_under_the_cosine():
    X, _ = blobs(500, 6, 4)
    X[zero := np.arange(500) % 10 == 0] = 0
    result, clean = fit(X, on_gpu(4, metric="cosine")), fit(X[~zero], Settings(4, metric="cosine"))
    assert (result.labels[zero] == -1).all() and same_partition(result.labels[~zero], clean.labels)
    assert result.sse == pytest.approx(clean.sse)


@pytest.mark.parametrize(
    "options",
    [{}, {"refine": 1}, {"refine": "fast"}, {"n_init": 3, "refine": 0}, {"init": "farthest", "refine": 0}]
    + [{"init": name} for name in ("random", "range")],
)
def test_plain_groups_are_found_from_any_start(options):
    X, truth = blobs(600, 5, 7, spread=20)
    assert same_partition(fit(X, on_gpu(7, **options)).labels, truth)


def test_one_column_is_solved_exactly():
    X = np.random.default_rng(0).exponential(size=(400, 1))
    result = fit(X, on_gpu(9))
    assert result.search.proven and result.sse == pytest.approx(fit(X, Settings(9)).sse, rel=1e-12)


def test_seeding_alone_finds_nearly_all_of_many_groups():
    X, truth = blobs(1500, 8, 150, spread=40)
    start = fit(X, on_gpu(150, refine=0, max_iter=1)).start
    assert len(set(truth[squares(X, start).argmin(axis=0)])) >= 145


@pytest.mark.parametrize("options", [{}, {"metric": "cosine"}])
@pytest.mark.parametrize("weighted", [False, True])
def test_growth_finds_wide_groups(options, weighted):
    X, truth = blobs(600, 64, 12, spread=1.5)
    result = fit(X, on_gpu(12, **options), np.arange(600.0) % 5 if weighted else None)
    assert same_partition(result.labels, truth) and result.search.searches == 1


def test_wide_rows_that_float16_blurs_are_left_to_the_swaps():
    X, truth = blobs(600, 64, 6)
    assert same_partition(fit(X + 1e7 * (truth % 2)[:, None], on_gpu(6)).labels, truth)


@pytest.mark.parametrize("d", [2, 64])
def test_fewer_distinct_rows_than_clusters(d):
    result = fit(np.repeat(blobs(3, d, 3)[0], 400, axis=0), on_gpu(5))
    assert result.sse < 1e-20 and np.count_nonzero(result.sizes) == 3


def test_streamed_rows_are_searched_and_measured(little_memory):
    X, truth = blobs(3300, 64, 4)
    result = fit(X, on_gpu(4))
    assert same_partition(result.labels, truth)
    assert Predictor(result.centres, device="cuda").distances(X) ** 2 == pytest.approx(
        squares(X, result.centres)
    )


@pytest.mark.parametrize(("d", "options"), [(3, {}), (3, {"refine": 0}), (64, {})])
def test_a_few_far_rows_among_many_get_their_centre(d, options, torch):
    X = blobs(600_000, d, 4)[0].astype(np.float32)
    X[[7, 300_001, 590_000]] += 5000
    assert np.bincount(fit(X, on_gpu(5, **options)).labels).min() == 3


@pytest.mark.parametrize(("d", "options"), [(8, {}), (8, {"refine": 0}), (100, {})])
def test_results_repeat_to_the_bit(d, options, torch):
    X, weights = np.random.default_rng(0).normal(size=(300_000, d)), np.arange(300_000) % 7 / 3
    first, second = (fit(X, on_gpu(200, max_iter=20, **options), weights) for _ in range(2))
    assert first.centres.tobytes() == second.centres.tobytes() and first.sse == second.sse


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_growth_ends_as_low_as_the_cpus(metric, torch):
    X = blobs(30_000, 128, 40, spread=0.4)[0].astype(np.float32)
    assert fit(X, on_gpu(300, metric=metric)).sse < fit(X, Settings(300, metric=metric)).sse * 1.003
