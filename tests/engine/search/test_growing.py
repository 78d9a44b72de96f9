import numpy as np
import pytest
import scipy.sparse
from oracle import blobs, same_partition, squares, unit

from nearmean.engine.search.split_merge.dense import DensePartition
from nearmean.engine.search.split_merge.search import SplitMergeBudget, grow, split_and_merge
from nearmean.engine.search.split_merge.sparse import SparsePartition
from nearmean.engine.sources.block import BlockSettings
from nearmean.fit import Settings, fit
from nearmean.fit.opening import open_block

FORMS = [np.asarray, scipy.sparse.csr_array]


def divide(X, weights=None, cosine=False, threads=1):
    block = open_block(X, weights, BlockSettings(cosine, threads=threads))
    return (
        SparsePartition(block)
        if scipy.sparse.issparse(X)
        else DensePartition(block, np.random.default_rng(0))
    )


def grown(partition, k):
    how = (
        SplitMergeBudget(3, 2, 2, 64, 2, 128, rows=4000, sampled_until=k),
        np.random.default_rng(0),
        lambda share: None,
    )
    if not grow(partition, k, *how):
        return None
    split_and_merge(partition, *how)
    return partition.row_labels()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("cosine", [False, True])
def test_the_cost_that_is_kept_up_is_that_of_the_labels(form, cosine):
    X, weights = blobs(3000, 70, 9, spread=0.5)[0] + 0.3, np.arange(3000.0) % 4
    labels = grown(partition := divide(form(X), weights, cosine), 150)
    X = unit(X) if cosine else X
    means = np.array([np.average(X[labels == j], axis=0, weights=weights[labels == j]) for j in range(150)])
    cost = weights @ ((X - (unit(means) if cosine else means)[labels]) ** 2).sum(axis=1)
    scale = partition.tiered.frame.scale if form is np.asarray else 1
    assert partition.sse * weights[weights > 0].mean() / scale**2 == pytest.approx(cost, rel=2e-3)
    assert np.array_equal(labels < 0, weights == 0)


@pytest.mark.parametrize("form", FORMS)
def test_the_thread_count_changes_nothing(form):
    X = form(blobs(9000, 100, 9, spread=0.5)[0])
    assert np.array_equal(grown(divide(X), 200), grown(divide(X, threads=3), 200))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("spread", [1, 10])
def test_many_wide_groups_are_all_found(form, spread):
    X, truth = blobs(4000, 128, 150, spread)
    assert same_partition(fit(form(X), Settings(150)).labels, truth)


def test_a_few_far_rows_among_many_get_their_centre():
    X = blobs(60_000, 64, 4)[0].astype(np.float32)
    X[[7, 30_001, 59_000]] += 500
    assert np.bincount(fit(X, Settings(5)).labels).min() == 3


@pytest.mark.parametrize("form", FORMS)
def test_on_the_sphere_a_cluster_merges_with_its_other_half(form):
    """Its cheapest partner to first order would be the most diffuse cluster."""
    X, truth = blobs(2000, 200, 10, spread=0.5)
    partition = divide(form(X), cosine=True)
    rows = np.arange(2000) if form is not np.asarray else partition.tiered.rows
    partition.restore((truth + 10 * (np.arange(2000) // 1000))[rows].astype(np.int32), 20)
    partition.improve(1, 64)
    assert np.array_equal(partition.merge_partners()[0], (np.arange(20) + 10) % 20)


@pytest.mark.parametrize("far", [5, 1e4])
@pytest.mark.parametrize("refine", ["auto", "fast"])
def test_growth_spends_no_centre_on_rows_that_are_trimmed(far, refine):
    X, truth = blobs(8000, 64, 40, spread=1)
    X[:320] += far * np.random.default_rng(0).normal(size=(320, 64))
    result = fit(X, Settings(40, trim=0.04, refine=refine))
    assert result.stages[0].name == "grow" and (result.labels[:320] == -1).all()
    assert same_partition(result.labels[320:], truth[320:])


@pytest.mark.parametrize("share", [0.002, 0.3])
@pytest.mark.parametrize("refine", ["auto", "fast"])
def test_growth_finds_the_groups_through_blanks(share, refine):
    X, truth = blobs(6000, 96, 30, spread=2)
    X[np.random.default_rng(0).random(X.shape) < share] = np.nan
    X[:, 5] = np.nan
    result = fit(X + 100, Settings(30, blanks=True, refine=refine))
    assert result.stages[0].name == "grow" and same_partition(result.labels, truth)


def test_crowded_clusters_settle_as_low_as_lloyds_iteration_converges():
    X = np.random.default_rng(0).normal(size=(40_000, 48)).astype(np.float32)
    result, threaded = (fit(X, Settings(20, n_jobs=threads)) for threads in (1, 3))
    assert [stage.name for stage in result.stages] == ["grow", "split-merge", "assign"]
    assert np.array_equal(result.centres, threaded.centres)
    assert result.sse < 1.001 * fit(X, Settings(20, n_init=1, tol=0)).sse


def test_batches_leave_the_small_clusters_of_a_heavy_tail_in_place():
    rng = np.random.default_rng(0)
    X = rng.lognormal(0, 1.5, (30_000, 8)) * rng.lognormal(0, 1, (30_000, 1))
    grown_fit, swapped = (fit(X, Settings(200, init=init)) for init in ("k-means++", "farthest"))
    assert grown_fit.stages[0].name == "grow" and grown_fit.sse < 1.01 * swapped.sse


def test_more_effort_ends_lower():
    X = blobs(12_000, 96, 300, spread=0.3)[0].astype(np.float32)
    errors = [fit(X, Settings(120, refine=refine)).sse for refine in ("fast", "auto", 0.2, 1)]
    assert errors == sorted(errors, reverse=True)


@pytest.mark.parametrize("spoil", ["alike", "one huge column", "sentinel"])
def test_rows_that_bytes_cannot_hold_are_left_to_the_swaps(spoil):
    X, truth = blobs(3000, 64, 12)
    if spoil == "alike":
        X = X[:5].repeat(600, axis=0)
    else:
        X[:, 0] += 1e6 * (truth % 2) if spoil == "one huge column" else 1e60 * (np.arange(3000) == 1)
    assert grown(divide(X), 12) is None
    assert spoil != "one huge column" or same_partition(fit(X, Settings(12)).labels, truth)


@pytest.mark.parametrize("refine", ["auto", "fast", 1])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_every_mode_ends_with_exact_labels_and_below_a_plain_run(refine, metric):
    X = blobs(8200, 128, 30, spread=0.4)[0].astype(np.float32)
    result, plain = (fit(X, Settings(70, metric=metric, refine=each)) for each in (refine, 0))
    rows = unit(X[:500].astype(float)) if metric == "cosine" else X[:500]
    assert np.array_equal(result.labels[:500], squares(rows, result.centres).argmin(axis=1))
    assert result.sse < plain.sse * (1.01 if refine == "fast" else 1)


def test_planted_topics_of_short_texts_are_found():
    rng, n, words = np.random.default_rng(0), 4000, 4000
    truth, common = np.arange(n) % 80, 1 / np.arange(1, words + 1)
    own = rng.integers(words, size=(80, 30))[truth[:, None], rng.integers(30, size=(n, 12))]
    drawn = np.where(rng.random((n, 12)) < 0.6, own, rng.choice(words, (n, 12), p=common / common.sum()))
    counts = scipy.sparse.csr_array(
        (np.ones(drawn.size), (np.arange(n).repeat(12), drawn.ravel())), (n, words)
    )
    X = counts.multiply(np.log(n / (1 + (counts > 0).sum(axis=0)))).tocsr()
    table = scipy.sparse.coo_array(
        (np.ones(n), (truth, fit(X, Settings(80, metric="cosine")).labels))
    ).toarray()
    assert ((table > 0.8 * table.sum(axis=0)) & (table > 0.8 * n / 80)).sum() >= 76


def test_unused_columns_change_nothing():
    X = scipy.sparse.random_array((300, 60), density=0.2, rng=0).tocsr()
    wide = scipy.sparse.csr_array((X.data, X.indices * 1000, X.indptr), (300, 60_000))
    narrow, hashed = (fit(rows, Settings(7, history="centres")) for rows in (X, wide))
    assert np.array_equal(narrow.labels, hashed.labels)
    assert np.array_equal(hashed.history[-1].centres[:, ::1000], narrow.centres)
    assert hashed.centres.sum() == pytest.approx(narrow.centres.sum())


@pytest.mark.parametrize("k", [20, 40])
def test_growth_on_a_sample_gives_all_rows_their_nearest_centre(k):
    """The sample is drawn with the help of 16 rough centres, whose assigner must not serve the k."""
    X, truth = blobs(170_000, 48, k)
    result = fit(X.astype(np.float32), Settings(k))
    assert same_partition(result.labels, truth)
    assert np.array_equal(result.labels[:2000], squares(X[:2000], result.centres).argmin(axis=1))
