import tracemalloc

import dask.array as da
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from oracle import blobs, squares

from nearmean import KMeans, MiniBatchKMeans, scan

X = blobs(6000, 48, 30, spread=2)[0].astype(np.float32)
PARTS = np.split(X, 12)


def vectors(rows):
    return pa.FixedSizeListArray.from_arrays(rows.ravel(), rows.shape[1])


def parquet(folder, parts=PARTS):
    for number, part in enumerate(parts):
        column = vectors(part) if isinstance(part, np.ndarray) else pa.array(part)
        pq.write_table(
            pa.table({"id": np.arange(len(part)), "emb": column}), folder / f"part-{number}.parquet"
        )
    return folder


def npy(folder, parts=PARTS):
    for number, part in enumerate(parts):
        np.save(folder / f"part-{number}.npy", part)
    return folder


def plain_columns(folder):
    pd.DataFrame(X, index=np.arange(6000) ** 2).rename(columns=str).to_parquet(folder / "t.parquet")
    return folder / "t.parquet"


SOURCES = {
    "Parquet folder": lambda folder: (parquet(folder),),
    "Parquet pattern": lambda folder: (str(parquet(folder) / "part-*.parquet"), "emb"),
    "Parquet of numbers": lambda folder: (plain_columns(folder),),
    "npy folder": lambda folder: (npy(folder),),
    "list of files": lambda folder: ([npy(folder) / f"part-{number}.npy" for number in range(12)],),
    "dataset": lambda folder: (ds.dataset(parquet(folder, np.split(X, 3))),),
    "filtered dataset": lambda folder: (ds.dataset(parquet(folder, [X])).filter(ds.field("id") >= 0), "emb"),
    "function": lambda _: (lambda: np.split(X, [0, 1, 10, 5000]),),
    "function of frames": lambda _: (lambda: (pd.DataFrame({"id": 1, "emb": list(p)}) for p in PARTS), "emb"),
}


@pytest.fixture(scope="module")
def expected():
    return KMeans(30, random_state=0).fit(scan(lambda: [X], memory="1MB"))


@pytest.mark.parametrize("kind", SOURCES)
def test_every_kind_of_source_gives_exact_labels_in_order(kind, expected, tmp_path):
    rows = scan(*SOURCES[kind](tmp_path), memory="1MB")
    model = KMeans(30, random_state=0).fit(rows)
    truth = squares(X.astype(float), model.cluster_centers_.astype(float))
    assert "running means" in [stage.name for stage in model.stages_]
    assert np.array_equal(model.labels_, truth.argmin(axis=1))
    assert model.inertia_ == pytest.approx(truth.min(axis=1).sum())
    assert model.inertia_ == pytest.approx(expected.inertia_, rel=0.01)
    assert np.array_equal(model.predict(rows), model.labels_)
    assert np.array_equal(model.nearest(rows, 2)[1], np.argsort(truth, axis=1)[:, :2])
    assert np.allclose(model.transform(rows), truth**0.5, rtol=1e-5)
    assert model.score(rows) == pytest.approx(-model.inertia_)


def test_files_that_fit_in_the_budget_are_fitted_as_an_array_is(tmp_path):
    for estimator in KMeans, MiniBatchKMeans:
        found, whole = (estimator(30, random_state=0).fit(rows) for rows in (scan(parquet(tmp_path)), X))
        assert np.array_equal(found.cluster_centers_, whole.cluster_centers_)
    with pytest.raises(ValueError, match="needs rows in memory"):
        MiniBatchKMeans(30).fit(scan(tmp_path, memory="1MB"))


def sorted_by_topic():
    rng = np.random.default_rng(0)
    topics = [
        rng.normal(size=(2000, 12)) @ rng.normal(size=(12, 64)) + 3 * rng.normal(size=64) for _ in range(20)
    ]
    return np.concatenate(topics).astype(np.float32)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_sorted_shards_end_as_low_as_memory_in_four_passes_and_within_the_budget(metric):
    rows, calls = sorted_by_topic(), []

    def shards():
        calls.append(1)
        return (part.copy() for part in np.split(rows, 40))

    model = KMeans(200, refine="fast", metric=metric, random_state=0)
    whole = model.fit(rows).inertia_
    assert model.fit(da.from_array(rows, chunks=(5000, 64))).inertia_ <= 1.01 * whole
    assert model.fit(scan(shards, memory="4MB")).inertia_ <= 1.01 * whole
    assert len(calls) <= 4
    tracemalloc.start()  # now that the kernels are loaded
    model.fit(scan(shards, memory="4MB"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= 4e6


def test_the_threads_change_no_bit():
    rows = scan(lambda: [sorted_by_topic()], memory="8MB")
    one, three = (KMeans(200, refine="fast", n_jobs=n, random_state=0).fit(rows) for n in (1, 3))
    assert np.array_equal(one.cluster_centers_, three.cluster_centers_)


def test_a_few_far_rows_get_their_own_centres():
    rows = np.tile(X, (5, 1))
    rows[[77, 78, 20_001]] += np.array([[1e3], [1e5], [-1e4]], np.float32)
    labels = KMeans(33, refine="fast", random_state=0).fit(scan(lambda: [rows], memory="1MB")).labels_
    assert np.bincount(labels)[labels[[77, 78, 20_001]]].tolist() == [1, 1, 1]


def test_weights_follow_their_rows_and_must_be_as_many():
    rows, weights = scan(lambda: PARTS, memory="1MB"), np.arange(6000) % 3 * 0.5
    model = KMeans(30, random_state=0).fit(rows, sample_weight=weights)
    assert model.inertia_ == pytest.approx(-model.score(X, sample_weight=weights))
    assert model.inertia_ <= 1.01 * KMeans(30, random_state=0).fit(X, sample_weight=weights).inertia_
    assert model.score(rows, sample_weight=2) == pytest.approx(2 * model.score(X))
    for count in 5999, 6001:
        with pytest.raises(ValueError, match=f"sample_weight has {count} weights"):
            model.fit(rows, sample_weight=np.ones(count))


def replaced(place, part):
    return [*PARTS[:place], part, *PARTS[place + 1 :]]


def with_cell(value):
    part = PARTS[4].copy()
    part[123, 5] = value
    return replaced(4, part)


@pytest.mark.parametrize(
    ("later", "said"),
    [
        ([], "batch 0, row 0 .* is missing"),
        (replaced(11, PARTS[11][:-3]), "batch 11, row 497 .* is missing"),
        ([*PARTS, X[:2]], "batch 12, row 0 .* is new"),
        (replaced(3, PARTS[3][:-1]), "batch 3, row 499 "),
        (replaced(3, np.vstack([PARTS[3], X[:1]])), "batch 3, row 500 "),
        (PARTS[::-1], "batch 0, row 0 .* is not what it was"),
        (replaced(2, -PARTS[2]), "batch 2, row 0 "),
        (with_cell(0.5), "batch 4, row 123 "),
    ],
)
def test_a_source_that_changes_is_named_with_its_shard_and_row(later, said):
    passes = iter([PARTS])
    with pytest.raises(ValueError, match=f"changed between passes: in {said}"):
        KMeans(30).fit(scan(lambda: next(passes, later), memory="1MB"))


@pytest.mark.parametrize("memory", ["1MB", None])
@pytest.mark.parametrize(
    ("write", "parts", "said"),
    [
        (npy, replaced(10, X[:9, :47]), "part-10.npy: Row 0 has 47 columns, where the earlier rows have 48"),
        (parquet, replaced(10, X[:9, :47]), "part-10.parquet: The vector at row 0 .* has 47 numbers"),
        (parquet, replaced(2, [*X.tolist(), None]), "part-2.parquet: The vector at row 6000 is null"),
        (
            parquet,
            replaced(2, [*X[:7].tolist(), [1.0]]),
            "part-2.parquet: The vector at row 7 .* has 1 numbers",
        ),
        (parquet, with_cell(np.nan), "part-4.parquet: Input X contains NaN at row 123, column 5"),
    ],
)
def test_a_bad_shard_is_named_with_its_row(write, parts, said, memory, expected, tmp_path):
    rows = scan(write(tmp_path, parts), memory=memory)
    for job in KMeans(30).fit, expected.predict:
        with pytest.raises(ValueError, match=said):
            job(rows)


def test_what_cannot_be_scanned_is_refused_with_its_cause(tmp_path):
    with pytest.raises(TypeError, match="afresh"):
        scan(iter(PARTS))
    with pytest.raises(ValueError, match="memory must be a size"):
        scan(tmp_path, memory="lots")
    with pytest.raises(FileNotFoundError, match="No file or folder matches"):
        KMeans(3).fit(scan(tmp_path / "*.parquet"))
    with pytest.raises(ValueError, match="no rows"):
        KMeans(3).fit(scan(list))
    with pytest.raises(ValueError, match="no column 'vector'"):
        KMeans(3).fit(scan(parquet(tmp_path), "vector"))
    (tmp_path / "part-3.parquet").write_bytes(b"cut short")
    with pytest.raises(ValueError, match=r"Cannot read .*part-3\.parquet"):
        KMeans(3).fit(scan(tmp_path))
