from dataclasses import replace

import dask.array as da
import numpy as np
import pytest
import scipy.sparse
from oracle import blobs, lloyd, squares

from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.fit import Settings, fit, nearest
from nearmean.fit.opening import open_source


def mapped(X, folder):
    np.save(folder / "rows.npy", X)
    return np.load(folder / "rows.npy", mmap_mode="r")


SOURCES = {
    "lloyd": lambda X, _: X,
    "elkan": lambda X, _: X,
    "kdtree": lambda X, _: X,
    "sparse": lambda X, _: scipy.sparse.csr_array(X),
    "stream": mapped,
    "dask": lambda X, _: da.from_array(X, chunks=((150, 0, 1, 349), (4, 2))),
}
CASES = {"plain": {}, "cosine": {"cosine": True}, "trim": {"trim": 0.07}, "cut short": {"max_iter": 2}}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("source", SOURCES)
def test_every_source_and_assigner_follows_the_textbook(source, case, weighted, tmp_path):
    X, _ = blobs(500, 6, 9, spread=1.5)
    X[np.abs(X) < 0.5] = 0
    weights = np.random.default_rng(1).integers(4, size=len(X)) * 0.7 if weighted else None
    centres, labels, sse, n_iter = lloyd(X, X[:5], weights, **CASES[case])
    options = {"metric": "cosine"} if case == "cosine" else CASES[case]
    algorithm = source if source in ("lloyd", "elkan", "kdtree") else "auto"
    settings = Settings(5, X[:5], tol=0, algorithm=algorithm, memory=2**14, **options)
    result = fit(SOURCES[source](X, tmp_path), settings, weights)
    assert np.array_equal(np.asarray(result.labels), labels)
    assert result.centres == pytest.approx(centres, abs=1e-12)
    assert (result.sse, result.n_iter) == (pytest.approx(sse, rel=1e-10), n_iter)


@pytest.mark.parametrize("source", ["elkan", "stream", "dask"])
def test_centres_are_averaged_over_the_cells_present(source, tmp_path):
    X, _ = blobs(500, 6, 4, spread=1.5)
    start = X[:4].copy()
    X[np.random.default_rng(0).random(X.shape) < 0.15] = np.nan
    centres, labels, sse, _ = lloyd(X, start)
    result = fit(SOURCES[source](X, tmp_path), Settings(4, start, blanks=True, memory=2**14))
    assert np.array_equal(np.asarray(result.labels), labels)
    assert result.centres == pytest.approx(centres, abs=1e-12)
    assert result.sse == pytest.approx(sse, rel=1e-10)


@pytest.mark.parametrize("source", SOURCES)
def test_empty_clusters_are_refilled_alike(source, tmp_path):
    X, _ = blobs(500, 6, 3)
    settings = Settings(4, np.vstack([X[:1], np.full((3, 6), 99)]), memory=2**14)
    result = fit(SOURCES[source](X, tmp_path), settings)
    assert result.sizes.min() > 0
    assert np.array_equal(np.asarray(result.labels), fit(X, settings).labels)


@pytest.mark.parametrize("source", ["lloyd", "sparse", "stream", "dask"])
@pytest.mark.parametrize(("cell", "named"), [(np.nan, "NaN"), (-np.inf, "infinity"), (1e200, "too large")])
def test_a_bad_cell_is_named_with_its_place(source, cell, named, tmp_path):
    X, _ = blobs(500, 6, 3)
    X[417, 5] = cell
    with pytest.raises(ValueError, match=f"{named}.* row 417, column 5"):
        fit(SOURCES[source](X, tmp_path), Settings(3, memory=2**14))


@pytest.mark.parametrize("source", ["sparse", "stream", "dask"])
@pytest.mark.parametrize(
    "options", [{}, {"metric": "cosine"}, {"trim": 0.05}, {"init": "range", "n_init": 2}]
)
def test_a_default_fit_is_as_good_from_any_source(source, options, tmp_path):
    X, _ = blobs(500, 6, 7)
    settings = Settings(7, memory=2**14, **options)
    assert fit(SOURCES[source](X, tmp_path), settings).sse == pytest.approx(fit(X, settings).sse, rel=1e-3)


@pytest.mark.parametrize("source", ["stream", "dask", "sparse"])
def test_immediate_updates_are_refused_where_they_cannot_run(source, tmp_path):
    with pytest.raises(ValueError, match="in memory, dense"):
        fit(SOURCES[source](blobs(500, 6, 3)[0], tmp_path), Settings(3, algorithm="hartigan", memory=2**14))


def test_sums_recover_after_a_huge_row_has_passed_through():
    X = np.vstack([[[1e15]], np.random.default_rng(0).normal(size=(100, 1))])
    result = fit(X, Settings(2, [[0.0], [-1e16]]))
    assert result.centres.ravel() == pytest.approx([X[1:].mean(), 1e15], rel=1e-12)
    assert result.sse == pytest.approx(X[1:].var() * 100, rel=1e-12)


@pytest.mark.parametrize("blanks", [False, True])
def test_sums_in_stripes_are_exact_and_the_same_on_any_threads(blanks):
    rng = np.random.default_rng(0)
    X, weights = 1e9 + rng.normal(size=(600_001, 2)), rng.integers(3, size=600_001) * 0.5
    X[::7, 1] = np.nan if blanks else X[::7, 1]
    first = rng.integers(4, size=len(X), dtype=np.int32)
    labels = np.where(rng.random(len(X)) < 0.1, 0, first).astype(np.int32)
    labels[-1000:] = 4  # a cluster that only the last stripe has
    answers = []
    for threads in 1, 2, 5:
        block, centres = DenseBlock(X, weights, BlockSettings(blanks=blanks, threads=threads)), X[1:6].copy()
        block.totals(centres, first)
        answers.append(block.totals(centres, labels))
    cells = np.ma.masked_invalid(X - 1e9)
    means = np.array([np.ma.average(cells[labels == j], 0, weights[labels == j]) for j in range(5)])
    assert answers[0].means - 1e9 == pytest.approx(means, abs=1e-6)
    assert answers[0].wcss.sum() == pytest.approx(((cells - means[labels]) ** 2).sum(1) @ weights, rel=1e-7)
    assert all(np.array_equal(a, b) for other in answers[1:] for a, b in zip(answers[0], other, strict=True))


def test_sparse_rows_far_from_the_origin_get_exact_labels():
    X = blobs(300, 4, 5)[0] + 1e9
    for found, expected in zip(nearest(scipy.sparse.csr_array(X), X[:5]), nearest(X, X[:5]), strict=True):
        assert found == pytest.approx(expected, rel=1e-12)


def test_a_copy_on_write_map_keeps_its_changes(tmp_path):
    mapped(blobs(5000, 6, 3)[0], tmp_path)
    X = np.load(tmp_path / "rows.npy", mmap_mode="c")
    X += 5
    expected = np.array(X)
    fit(X, Settings(3, memory=2**14, max_iter=2))
    assert np.array_equal(X, expected)


@pytest.mark.parametrize("trim", [0, 0.05])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_sparse_and_dense_rows_break_ties_and_trim_alike(metric, trim):
    X = np.random.default_rng(0).integers(0, 4, (3000, 12)) * 0.1
    cutoff = np.quantile(nearest(X, X[:20], metric=metric)[1], 1 - trim, method="lower")
    dense, sparse = (
        nearest(rows, X[:20], metric=metric, cutoff=cutoff)[0] for rows in (X, scipy.sparse.csr_array(X))
    )
    assert np.array_equal(dense, sparse)


@pytest.mark.parametrize("trim", [0, 0.1])
@pytest.mark.parametrize("source", SOURCES)
def test_rows_of_zeros_take_no_part_under_the_cosine(source, trim, tmp_path):
    X, _ = blobs(500, 6, 4)
    X[zero := np.arange(500) % 10 == 0] = 0
    settings = Settings(4, X[1:5], metric="cosine", trim=trim, memory=2**14)
    result, clean = fit(SOURCES[source](X, tmp_path), settings), fit(X[~zero], settings)
    labels = np.asarray(result.labels)
    assert (labels[zero] == -1).all()
    assert np.array_equal(labels[~zero], clean.labels)
    assert result.sse == pytest.approx(clean.sse)
    assert fit(SOURCES[source](X, tmp_path), replace(settings, init="k-means++")).sse < clean.sse * 1.02


def test_nothing_but_zeros_is_refused_under_the_cosine():
    with pytest.raises(ValueError, match="all zeros"):
        fit(np.zeros((5, 2)), Settings(2, metric="cosine"))


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
def test_a_block_can_be_asked_about_any_number_of_centres_in_turn(form):
    X, _ = blobs(500, 6, 9)
    source = open_source(form(X), None, BlockSettings(algorithm="elkan"))
    for k in (3, 40, 7):
        assert source.measure(X[:k].copy()).cost == pytest.approx(squares(X, X[:k]).min(axis=1).sum())
