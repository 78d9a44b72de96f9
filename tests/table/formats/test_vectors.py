import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nearmean.table import Blanks, ReadOptions, read_centres, read_new_rows, read_table
from nearmean.table.formats import parquet
from nearmean.wording import InputError, large

NAMES = ("v[1]", "v[2]", "v[3]", "v[4]")
KINDS = [pa.list_(pa.float64()), pa.large_list(pa.float32()), pa.list_(pa.float32(), 4)]


@pytest.mark.parametrize("kind", [*KINDS, pa.fixed_shape_tensor(pa.float32(), [2, 2])], ids=str)
def test_vectors_in_parquet_are_what_is_clustered(tmp_path, values, said, kind):
    lists = pa.array(values.tolist(), kind)
    pq.write_table(pa.table({"words": values[:, 0], "v": lists}), tmp_path / "t", row_group_size=5)
    table = read_table(tmp_path / "t")
    np.testing.assert_allclose(table.values, values, rtol=1e-7)
    assert (table.vector_column, table.columns) == ("v", NAMES)
    assert [column.name for column in table.original] == ["words", "v"]
    assert "beside the vectors: words" in said(table)


@pytest.mark.parametrize(
    "make",
    [
        lambda values: pd.DataFrame({"v": list(values)}),
        lambda values: pd.DataFrame({"v": values.tolist()}),
        lambda values: pd.Series(values.tolist(), dtype=pd.ArrowDtype(KINDS[0]), name="v"),
        lambda values: pl.DataFrame({"v": values}),
        lambda values: pl.DataFrame({"v": values.tolist()}),
        lambda values: pa.table({"v": [[0.0] * 4, *values.tolist()]})[1:],
    ],
)
def test_vectors_in_a_frame(values, make):
    np.testing.assert_array_equal(read_table(make(values)).values, values)


def test_no_rule_for_tables_touches_a_vector(values):
    values[:, 1], values[3, 2] = 7, -999
    values[-1] = values[:-1].sum(axis=0)
    frame = pd.DataFrame({"word": [*"abcdefghijk", "total"], "v": list(values)})
    np.testing.assert_array_equal(read_table(frame).values, values)


def test_missing_and_stray_lists_are_left_out(values, said):
    lists = [None, *values.tolist(), [], [1.5, 2.5]]
    lists[1][0], lists[2][1] = None, np.inf
    values[0, 0] = values[1, 1] = np.nan
    table = read_table(pa.table({"v": lists}))
    np.testing.assert_array_equal(table.values, values)
    assert table.kept.tolist() == list(range(1, 13)) and "no measurement" in said(table)


def test_choosing_among_lists_and_numbers(values):
    ragged = [[1.5] * (2 + row % 3) for row in range(12)]
    frame = pd.DataFrame({"tokens": [[1] * 9] * 12, "ragged": ragged, "v": list(values), "x": values[:, 0]})

    def chosen(**options):
        table = read_table(frame, ReadOptions(**options))
        return table.vector_column, table.columns[-5:]

    assert chosen() == ("v", NAMES)
    assert chosen(columns=("tokens",))[0] == "tokens"
    assert chosen(drop=("v", "tokens")) == (None, ("x",))
    assert chosen(columns=("v", "x")) == (None, (*NAMES, "x"))
    with pytest.raises(InputError, match="ragged holds neither numbers nor equally long lists"):
        chosen(columns=("ragged",))


def test_streamed_vectors(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "BLOCK_CELLS", 5000)
    values = np.random.default_rng(0).normal(size=(6000, 4))
    pq.write_table(pa.table({"v": [None] * 1500 + values.tolist()}), tmp_path / "t")
    table = read_table(tmp_path / "t", memory="1MB")
    assert (table.is_sample, table.vector_column, table.n_rows) == (True, "v", 6000)
    np.testing.assert_array_equal(
        np.vstack([chunk.values for chunk in table.chunks(large.SCALING())]), values
    )


def test_new_rows_and_start_centres(values):
    frame = pd.DataFrame({"V": list(values), "x": 5.0})
    assert read_new_rows(frame[:1], ["x", *NAMES], Blanks()).values.tolist() == [[5, *values[0]]]
    for centres in (frame, values, pd.DataFrame(values, columns=NAMES)):
        np.testing.assert_array_equal(read_centres(centres, NAMES), values)
    with pytest.raises(InputError, match="column V must hold as many numbers as were clustered: 3"):
        read_new_rows(frame, NAMES[:3], Blanks())
