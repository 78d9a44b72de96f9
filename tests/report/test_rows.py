"""The exports, read back by other libraries than those that wrote them."""

import csv
import datetime

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from nearmean import __version__, report
from nearmean.table import read_table
from nearmean.wording import InputError


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_parquet_has_every_original_row_with_its_cluster_and_distance(towns, written):
    original = pd.read_csv(towns.path, dtype={"地区": str}).drop(index=12)
    export = pl.read_parquet(written("towns", ".parquet"))
    assert export.columns == [*original.columns, "类别", "距离"]
    assert export.row(12) == ("无数据县", None, None, None, "东", None, None)
    export = export.drop_nulls()
    assert export[:, :5].rows() == list(original.itertuples(index=False, name=None))
    assert export["类别"].dtype == pl.Int64
    assert export["类别"].to_list() == towns.numbers.tolist()
    numbers = original.iloc[:, 1:4]
    scaled = (numbers - numbers.mean()) / numbers.std()
    apart = scaled - scaled.groupby(export["类别"].to_numpy()).transform("mean")
    assert export["距离"].to_list() == pytest.approx(np.linalg.norm(apart, axis=1))


def test_csv_is_marked_as_unicode_and_holds_no_formula(towns, written):
    path = written("towns", ".csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    rows, original = read_csv(path), read_csv(towns.path)
    assert (rows[0][3], rows[1][0], rows[6][0]) == ("'=居住", "'=1+1", "'@SUM(A1)")
    assert [row[0].removeprefix("'") for row in rows] == [row[0] for row in original]
    assert [row[5] for row in rows[1:] if row[5]] == [str(number) for number in towns.numbers]
    assert rows[13] == ["无数据县", "", "", "", "东", "", ""]


def test_trimmed_rows_are_cluster_zero(written):
    assert [row[2] for row in read_csv(written("crowd", ".csv"))].count("0") == 25


def test_csv_leaves_signed_numbers_and_long_ids_as_they_are(tmp_path):
    texts = ["-3.5", "-", "+12%", "-1+1", "\t=1"]
    report.write_rows(tmp_path / "r.csv", [pa.record_batch({"text": texts, "id": [13800138000.0] * 5})])
    rows = read_csv(tmp_path / "r.csv")[1:]
    assert rows == [[text, "13800138000"] for text in ["-3.5", "-", "+12%", "'-1+1", "'\t=1"]]


@pytest.mark.parametrize(("suffix", "read"), [(".csv", pl.read_csv), (".parquet", pl.read_parquet)])
def test_batches_join_into_one_table(tmp_path, suffix, read):
    whole = pa.record_batch({"name": list("甲乙丙丁戊"), "value": [1.0, 2.0, 3.5, None, -5.0]})
    path = tmp_path / f"r{suffix}"
    report.write_rows(path, (whole[first:last] for first, last in [(0, 0), (0, 2), (2, 2), (2, 5)]))
    assert read(path).to_dict(as_series=False) == whole.to_pydict()


def test_a_stream_that_fails_leaves_no_file(tmp_path):
    def batches():
        yield pa.record_batch({"value": [1.0]})
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        report.write_rows(tmp_path / "r.parquet", batches())
    assert not list(tmp_path.iterdir())


def test_the_workbook_has_the_rows_with_text_as_text_and_numbers_as_numbers(towns, written):
    sheet = openpyxl.load_workbook(written("towns", ".xlsx")).worksheets[0]
    cells = [[cell.value for cell in row] for row in sheet]
    # This is how the format spells a control character.
    assert [row[0].replace("_x0007_", "\x07") for row in cells] == [row[0] for row in read_csv(towns.path)]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert cells.pop(13) == ["无数据县", None, None, None, "东", None, None]
    assert [row[1:4] for row in cells[1:]] == towns.table.values.tolist()
    assert [row[5] for row in cells[1:]] == towns.numbers.tolist()


def test_the_workbook_has_a_sheet_for_each_table_and_says_how_to_reproduce_it(towns, written):
    sheets = pd.read_excel(written("towns", ".xlsx"), sheet_name=None, engine="openpyxl")
    assert len(sheets) == len(towns.listings) + 3
    means = sheets["数据与类别"].groupby("类别").mean(numeric_only=True).iloc[:, :3]
    assert sheets["最终聚类中心"].iloc[:3, 1:-1].to_numpy() == pytest.approx(means.to_numpy().T)
    *_, version, command = sheets["结论"].iloc[:, 0]
    assert __version__ in version
    assert command == "nearmean towns.csv -k 2..5"


@pytest.fixture
def mixed():
    days = [datetime.date(2024, 1, day) for day in (1, 2, 3)]
    columns = {"x": [1.5, 2.5, 9.0], "y": [3.1, 0.2, 7.7], "day": days, "cluster": ["a", 7, None]}
    return read_table(pd.DataFrame(columns))


def test_dates_mixed_cells_and_a_column_already_called_cluster_survive(mixed, tmp_path):
    added = {"cluster": np.array([1, 1, 2]), "far": [None, None, "yes"]}
    for suffix in report.ROW_SUFFIXES:
        report.write_labelled(mixed, added, tmp_path / f"r{suffix}")
    header = ["x", "y", "day", "cluster", "cluster_", "far"]
    assert read_csv(tmp_path / "r.csv")[::2] == [header, ["2.5", "0.2", "2024-01-02", "7", "1", ""]]
    assert pl.read_parquet(tmp_path / "r.parquet").row(2) == (
        9.0,
        7.7,
        datetime.date(2024, 1, 3),
        None,
        2,
        "yes",
    )
    rows = list(openpyxl.load_workbook(tmp_path / "r.xlsx").active.values)
    assert rows[2] == (2.5, 0.2, datetime.datetime(2024, 1, 2), 7, 1, None)


def test_a_cell_too_long_for_excel_is_named_and_not_cut(mixed, tmp_path):
    with pytest.raises(InputError, match="cell E3"):
        report.write_labelled(mixed, {"remark": ["", "x" * 40_000, ""]}, tmp_path / "r.xlsx")
    assert not list(tmp_path.iterdir())
