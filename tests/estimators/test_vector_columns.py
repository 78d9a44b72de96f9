import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from oracle import blobs

from nearmean import KMeans, MiniBatchKMeans, analyze, choose_k, kmeans_plusplus
from nearmean.estimators.base import as_rows

X = blobs(300, 6, 4)[0].astype(np.float32)
FIXED = pa.FixedSizeListArray.from_arrays(X.ravel(), 6)
LISTS = FIXED.cast(pa.list_(pa.float32()))
IN_PLACE = {
    "fixed": lambda: FIXED,
    "lists": lambda: LISTS,
    "tensor": lambda: pa.ExtensionArray.from_storage(pa.fixed_shape_tensor(pa.float32(), [6]), FIXED),
    "table": lambda: pa.table({"emb": FIXED}),
    "record batch": lambda: pa.record_batch({"emb": LISTS}),
    "pandas in Arrow": lambda: pd.Series(LISTS, dtype=pd.ArrowDtype(LISTS.type)),
    "polars": lambda: pl.Series(FIXED),
    "polars lists": lambda: pl.Series(FIXED).arr.to_list(),
    "polars frame": lambda: pl.DataFrame({"emb": FIXED}),
}
COPIED = {
    "chunks": lambda: pa.chunked_array([FIXED[:100], FIXED[:0], FIXED[100:]]),
    "pandas": lambda: pd.Series(list(X), index=np.arange(300)[::-1]),
    "pandas frame": lambda: pd.DataFrame({"emb": list(X)}),
    "objects": lambda: pd.Series(list(X)).to_numpy(),
}


@pytest.mark.parametrize("kind", [*IN_PLACE, *COPIED])
def test_a_column_of_vectors_gives_what_its_matrix_gives(kind):
    column = (IN_PLACE | COPIED)[kind]()
    assert np.shares_memory(as_rows(column), X) == (kind in IN_PLACE)
    for estimator in KMeans, MiniBatchKMeans:
        model, plain = (estimator(4, random_state=0).fit(rows) for rows in (column, X))
        assert np.array_equal(model.cluster_centers_, plain.cluster_centers_)
        assert np.array_equal(model.transform(column), plain.transform(X))
        assert model.n_features_in_ == 6
        assert not hasattr(model, "feature_names_in_")
    assert np.array_equal(*(kmeans_plusplus(rows, 3, random_state=0)[1] for rows in (column, X)))


@pytest.mark.parametrize("column", [FIXED, pd.Series(list(X)), pl.Series(FIXED)])
def test_the_analysis_takes_a_column_of_vectors_too(column):
    assert choose_k(column, random_state=0).k == choose_k(X, random_state=0).k
    assert analyze(column, k=4).sse == pytest.approx(KMeans(4, random_state=0).fit(X).inertia_, rel=1e-4)


@pytest.mark.parametrize("column", [FIXED, LISTS, FIXED.cast(pa.large_list(pa.float32()))])
def test_a_slice_of_a_column_is_those_rows(column):
    assert np.array_equal(as_rows(column[17:40]), X[17:40])


@pytest.mark.parametrize("form", [pa.array, pd.Series, pl.Series])
@pytest.mark.parametrize(
    ("row", "vector", "said"),
    [
        (7, None, "row 7 is null"),
        (0, [1.0], "row 0 .* has 1 numbers, where the others have 6"),
        (9, [1.0, None, 1.0, 1.0, 1.0, 1.0], "NaN at row 9, column 1"),
    ],
)
def test_a_bad_vector_is_named_with_its_row(form, row, vector, said):
    vectors = X.tolist()
    vectors[row] = vector
    with pytest.raises(ValueError, match=said):
        KMeans(3).fit(form(vectors))


@pytest.mark.parametrize("form", [pa.table, pd.DataFrame, pl.DataFrame])
def test_vectors_beside_other_columns_are_refused(form):
    with pytest.raises(ValueError, match="'emb' holds vectors"):
        KMeans(3).fit(form({"id": np.arange(300), "emb": X.tolist()}))


@pytest.mark.parametrize("kind", ["pandas in Arrow", "pandas frame"])
def test_a_dask_column_of_vectors_is_rows(kind):
    with dask.config.set({"dataframe.convert-string": False}):
        column = dd.from_pandas((IN_PLACE | COPIED)[kind](), npartitions=3)
        model = KMeans(4, random_state=0).fit(column)
        assert model.inertia_ == pytest.approx(KMeans(4, random_state=0).fit(X).inertia_)
        assert np.array_equal(model.labels_.compute(), model.predict(X))
        assert np.array_equal(model.predict(column).compute(), model.predict(X))


def test_a_dask_column_names_the_partition_of_a_bad_vector():
    vectors = X.tolist()
    vectors[205] = [1.0]
    column = dd.from_pandas(pd.Series(vectors, dtype=pd.ArrowDtype(LISTS.type)), npartitions=3)
    with pytest.raises(ValueError, match="partition 2: The vector at row 5 "):
        KMeans(4).fit(column)
    with pytest.raises(ValueError, match="convert-string"):
        KMeans(4).fit(dd.from_pandas(pd.Series(list(X)), npartitions=3))
