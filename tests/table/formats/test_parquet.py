import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nearmean.table import read_table
from nearmean.table.formats import parquet
from nearmean.wording import InputError


def test_a_folder_of_parquet_files(tmp_path, frame, values):
    frame[:5].to_parquet(tmp_path / "part-2.parquet", index=False)
    frame[:0].to_parquet(tmp_path / "part-3.parquet", index=False)
    frame.iloc[5:, ::-1].to_parquet(tmp_path / "part-10.parquet", index=False)
    (tmp_path / "_SUCCESS").touch()
    np.testing.assert_array_equal(read_table(tmp_path).values, values)
    frame.drop(columns="b").to_parquet(tmp_path / "part-11.parquet")
    with pytest.raises(InputError, match=r"part-11\.parquet does not have the same columns.*: b"):
        read_table(tmp_path)


@pytest.mark.parametrize("index", [[907, 15, 230, 41, 588, 62, 73, 814, 95, 10, 111, 412], range(50, 110, 5)])
def test_a_named_pandas_index_names_the_rows(tmp_path, monkeypatch, frame, values, index):
    monkeypatch.setattr(parquet, "_PIECE_CELLS", 1)
    frame.drop(columns="place").set_index(pd.Index(index, name="store")).to_parquet(
        tmp_path / "t", row_group_size=5
    )
    table = read_table(tmp_path / "t")
    np.testing.assert_array_equal(table.values, values)
    assert (table.name_column, table.names) == ("store", list(map(str, index)))


def test_partitions_are_columns_and_no_measurements(tmp_path, frame):
    frame = frame.assign(region=["a/b 东", "007", None] * 4, batch=[30, 500] * 6)
    frame.to_parquet(tmp_path, partition_cols=["region", "batch"])
    table = read_table(tmp_path)
    assert table.columns == tuple("abcd")
    cells = {column.name: column.cells() for column in table.original}
    found = set(zip(cells["place"], cells["region"], cells["batch"], strict=True))
    assert found == set(zip(frame.place, ["a/b 东", "007", None] * 4, frame.batch, strict=True))


def test_parts_are_known_by_their_content(tmp_path, frame, values):
    for start, name in enumerate(["000000_0", "000001_0.c000", "000002.parquet.gzip"]):
        frame[4 * start :][:4].to_parquet(tmp_path / name, index=False)
    frame.to_parquet(tmp_path / "000003.parquet.bak", index=False)
    (tmp_path / "README").write_text("made up")
    np.testing.assert_array_equal(read_table(tmp_path).values, values)


def test_a_column_may_have_another_type_in_another_part(tmp_path):
    for part, (a, b) in enumerate([([1, 7], [None, None]), ([2.5, 3.5], [4, 9]), ([8, 2], ["5", "1"])]):
        pq.write_table(pa.table({"a": a, "b": b}), tmp_path / f"{part}.parquet")
    expected = [[1, 7, 2.5, 3.5, 8, 2], [np.nan, np.nan, 4, 9, 5, 1]]
    np.testing.assert_array_equal(read_table(tmp_path).values.T, expected)


@pytest.mark.parametrize("opened", ["", "t", "t/data", "t/data/year=2020"])
@pytest.mark.parametrize(
    ("log", "name"),
    [
        ("_delta_log/0.json", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
    ],
)
def test_a_table_whose_rows_depend_on_a_log_is_refused(tmp_path, frame, log, name, opened):
    for path in (part := tmp_path / "t/data/year=2020/0.parquet", tmp_path / "t" / log):
        path.parent.mkdir(parents=True)
        frame.to_parquet(path)
    with pytest.raises(InputError, match=f"table of {name}, whose files also hold deleted"):
        read_table(tmp_path / opened)
    assert len(read_table(part).values) == 12
