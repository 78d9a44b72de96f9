import itertools

import numpy as np
import pytest
import scipy.sparse
from hypothesis import example, given, settings
from hypothesis import strategies as st
from oracle import blobs, same_partition, squares, unit

from nearmean.engine.search.exact_1d.binned import optimal_centres
from nearmean.engine.seeding.working_set import is_wide
from nearmean.fit import Settings, fit


def error(X, weights, labels, cosine=False):
    total = 0.0
    for j in set(labels):
        rows, shares = X[labels == j], weights[labels == j]
        centre = rows[0] + shares @ (rows - rows[0]) / shares.sum()
        total += shares @ ((rows - (centre / np.linalg.norm(centre) if cosine else centre)) ** 2).sum(axis=1)
    return total


@pytest.mark.parametrize("cosine", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_small_table_gets_the_best_of_all_partitions(seed, cosine):
    rng = np.random.default_rng(seed)
    X, weights = rng.normal(size=(8, 3)), rng.uniform(0.1, 5, 8)
    rows = unit(X) if cosine else X
    best = min(
        error(rows, weights, np.array([0, *rest]), cosine) for rest in itertools.product(range(3), repeat=7)
    )
    result = fit(X, Settings(3, seed=seed, metric="cosine" if cosine else "euclidean"), weights)
    assert result.sse == pytest.approx(best, rel=1e-9)


@settings(max_examples=80, derandomize=True, deadline=None)
@example(907554, 4, 0, 0)
@given(st.integers(0, 2**32), st.integers(2, 4), st.sampled_from([0, 1e12]), st.sampled_from([0, 1e11]))
def test_one_column_gets_the_best_of_all_cuts(seed, k, offset, far):
    rng = np.random.default_rng(seed)
    values = np.sort(rng.integers(60, size=11) + far * rng.integers(2, size=11) + offset)[:, None]
    weights = rng.uniform(0.1, 5, len(values))
    cuts = itertools.combinations(range(1, len(values)), k - 1)
    best = min(error(values, weights, np.searchsorted(at, np.arange(len(values)), "right")) for at in cuts)
    order = rng.permutation(len(values))
    result = fit(values[order], Settings(k, init="random", seed=seed), weights[order])
    assert result.search.proven
    assert result.sse == pytest.approx(best, rel=1e-6)


def test_a_long_column_agrees_with_the_quadratic_programme():
    values = np.sort(np.random.default_rng(0).lognormal(size=300))
    spans = np.array(
        [[values[i:j].var() * (j - i) if j > i else np.inf for j in range(301)] for i in range(301)]
    )
    best = spans[0]
    for _ in range(8):
        best = (best[:, None] + spans).min(axis=0)
    assert fit(values[:, None], Settings(9)).sse == pytest.approx(best[-1], rel=1e-10)


def test_the_seed_stops_mattering():
    X = np.random.default_rng(0).lognormal(size=(31, 8))
    plain, searched = (
        {round(fit(X, Settings(4, seed=s, refine=r)).sse, 8) for s in range(30)} for r in (0, 1)
    )
    assert len(plain) > 10
    assert len(searched) == 1
    assert min(searched) <= min(plain)


def test_the_result_says_what_the_search_gained_and_the_history_ends_there():
    X, _ = blobs(400, 3, 12)
    plain, result = (fit(X, Settings(12, "random", refine=r, history="members")) for r in (0, 1))
    assert plain.search is None
    assert result.search.gain == pytest.approx(plain.sse - result.sse)
    assert result.search.gain > 0
    assert 2 <= result.search.agreed <= result.search.searches
    assert [step.kind for step in result.history] == ["start", *["lloyd"] * plain.n_iter, "search"]
    last = result.history[-1]
    assert (last.sse, last.labels.tolist(), last.centres.tolist()) == (
        result.sse,
        result.labels.tolist(),
        result.centres.tolist(),
    )
    for step in result.history:
        assert step.sse == pytest.approx(((X - step.centres[step.labels]) ** 2).sum())
    assert (result.labels == plain.labels).mean() > 0.5


@pytest.mark.parametrize("far", [0, 1e10])
def test_all_of_many_plain_groups_are_found_even_at_two_far_sites(far):
    truth = np.arange(64 * 20) % 64
    X = (
        np.column_stack([truth // 8 + far * (truth >= 32), truth % 8])
        + np.random.default_rng(0).normal(size=(len(truth), 2)) * 0.08
    )
    assert same_partition(fit(X, Settings(64, "random")).labels, truth)


def test_a_sample_does_not_miss_a_few_far_rows():
    X, truth = blobs(200_000, 3, 5, spread=30)
    X[:3], truth[:3] = 1e5, 5
    result = fit(X, Settings(6))
    assert result.search.sample < len(X) / 4
    assert same_partition(result.labels, truth)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("container", [np.asarray, scipy.sparse.csr_array])
def test_wide_groups_are_found_from_a_start_on_a_sketch(container, metric):
    rng, truth = np.random.default_rng(0), np.arange(1500) % 20
    X = (rng.random((1500, 1000)) < np.where(np.arange(1000) // 50 == truth[:, None], 0.4, 0.01)).astype(
        float
    )
    result = fit(
        container(X), Settings(20, metric=metric, init="farthest")
    )  # only the default start is grown
    assert is_wide(*X.shape) and [stage.name for stage in result.stages][:2] == ["farthest", "split-merge"]
    assert same_partition(result.labels, truth)


@pytest.mark.parametrize("n", [1000, 60_000])
@pytest.mark.parametrize("seed", range(10))
def test_trimming_spends_no_centre_on_junk(seed, n):
    rng = np.random.default_rng(seed)
    clean = 10 * np.eye(5)[np.arange(n) % 5] + rng.normal(size=(n, 5))
    X = np.vstack([clean, rng.uniform(-300, 300, (n // 20, 5))])
    expected, result = fit(clean, Settings(5)).centres, fit(X, Settings(5, trim=0.05, seed=seed))
    assert squares(expected, result.centres).min(axis=1).max() < 0.2**2
    assert (result.labels == -1).sum() == int(0.05 * len(X))


def test_scaling_a_row_changes_nothing_under_the_cosine():
    X, _ = blobs(300, 5, 6)
    scales = np.random.default_rng(0).lognormal(sigma=5, size=(300, 1))
    plain, scaled = (fit(rows, Settings(6, metric="cosine")) for rows in (X, X * scales))
    assert np.array_equal(plain.labels, scaled.labels)
    assert plain.centres == pytest.approx(scaled.centres)
    X[7] *= 1e-200
    with pytest.raises(ValueError, match="Row 7 is too near zero"):
        fit(X, Settings(6, metric="cosine"))


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_after_hartigan_no_single_move_pays(metric):
    X, weights = blobs(60, 4, 3, spread=0.5)[0], np.random.default_rng(0).uniform(0.5, 2, 60)
    result = fit(X, Settings(6, X[:6], algorithm="hartigan", metric=metric), weights)
    rows = unit(X) if metric == "cosine" else X
    for i, j in itertools.product(range(60), range(6)):
        moved = np.where(np.arange(60) == i, j, result.labels)
        assert error(rows, weights, moved, metric == "cosine") >= result.sse * (1 - 1e-9)
    assert result.sse < fit(X, Settings(6, X[:6], metric=metric), weights).sse


def test_macqueen_moves_the_centres_after_each_row():
    X, _ = blobs(200, 2, 3, spread=0.5)
    labels = squares(X, X[:5]).argmin(axis=1)
    for i in range(len(X)):
        labels[i] = squares(X[[i]], np.array([X[labels == j].mean(axis=0) for j in range(5)])).argmin()
    first = fit(X, Settings(5, X[:5], algorithm="macqueen", history="members")).history[1]
    assert np.array_equal(first.labels, labels)
    assert first.centres == pytest.approx(np.array([X[labels == j].mean(axis=0) for j in range(5)]))


def test_far_rows_of_every_magnitude_reach_the_sample():
    rng = np.random.default_rng(1)
    X, truth = blobs(60_000, 2, 3, spread=30)
    X[:20], truth[:20] = rng.normal(size=(20, 2)) * 10 ** rng.uniform(4, 10, (20, 1)), 3 + np.arange(20)
    for seed in range(6):
        assert same_partition(fit(X, Settings(23, seed=seed)).labels, truth)


@pytest.mark.parametrize("heavy", [1, 20])
def test_a_few_heavy_rows_neither_empty_nor_swell_the_sample(heavy):
    X, truth = blobs(72_000, 3, 36, spread=100)
    result = fit(X, Settings(36), np.where(np.arange(len(X)) < heavy, 1e12, 1))
    assert 2000 < result.search.sample < 30_000
    assert same_partition(result.labels, truth)


def test_groups_that_a_sketch_blurs_are_found_in_all_columns():
    truth = np.arange(12_000) % 100
    X = 3 * np.eye(100)[truth] + np.random.default_rng(0).normal(size=(12_000, 100)) * 0.1
    assert same_partition(fit(X, Settings(100, "random")).labels, truth)
    X, truth = blobs(6000, 200, 20)
    assert same_partition(fit(X + 1e9 * (truth[:, None] % 2), Settings(20)).labels, truth)


def test_no_proof_is_claimed_where_a_weight_drowns_the_rest():
    assert not fit(np.arange(30.0)[:, None], Settings(6), np.append(1e17, np.ones(29))).search.proven


@pytest.mark.parametrize("seed", range(5))
def test_a_centre_that_jumps_does_not_strand_its_tiles(seed):
    truth = np.arange(100_000) // 1000
    X = np.column_stack(divmod(truth, 10)) + np.random.default_rng(0).normal(size=(len(truth), 2)) * 0.09
    assert fit(X, Settings(100, seed=seed, refine=1)).sse < 1.01 * X.size * 0.09**2


def test_a_known_cost_prunes_no_optimum_of_one_column():
    rng = np.random.default_rng(0)
    for _ in range(3000):
        n, k = rng.integers(6, 60), rng.integers(2, 7)
        values, weights = rng.normal(size=n) ** rng.integers(1, 4), rng.uniform(0.1, 5, n)
        best = weights @ squares(values[:, None], optimal_centres(values, weights, k, np.inf)[:, None]).min(
            axis=1
        )
        pruned = optimal_centres(values, weights, k, float(best) * rng.choice([1, 1.3, 4]))
        assert weights @ squares(values[:, None], pruned[:, None]).min(axis=1) <= best * (1 + 1e-9)
