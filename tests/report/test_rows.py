"""The exports, read back by other libraries than those that wrote them."""

import csv
import datetime
import decimal
import subprocess
import sys
import uuid
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nearmean import __version__, analyze, load_model, report
from nearmean.table import read_table
from nearmean.table.formats import parquet
from nearmean.wording import InputError


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_parquet_has_every_original_row_with_its_cluster_and_distance(towns, written):
    original = pd.read_csv(towns.path, dtype={"地区": str}).drop(index=12)
    export = pl.read_parquet(written("towns", ".parquet"))
    assert export.columns == [*original.columns, "类别", "距离", "类别名称"]
    assert export.row(12) == ("无数据县", None, None, None, "东", None, None, None)
    export = export.drop_nulls()
    assert export[:, :5].rows() == list(original.itertuples(index=False, name=None))
    assert export["类别"].dtype == pl.Int64
    assert export["类别"].to_list() == towns.numbers.tolist()
    assert export["类别名称"].to_list() == [towns.clusters[at].name.render("zh") for at in towns.labels]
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
    assert rows[13] == ["无数据县", "", "", "", "东", "", "", ""]


def test_trimmed_rows_are_cluster_zero(written):
    assert [row[2] for row in read_csv(written("crowd", ".csv"))].count("0") == 25


def test_csv_leaves_signed_numbers_and_long_ids_as_they_are(tmp_path):
    texts = ["-3.5", "-", "+12%", "-1+1", "\t=1"]
    report.write_rows(tmp_path / "r.csv", [pa.table({"text": texts, "id": [13800138000.0] * 5})])
    rows = read_csv(tmp_path / "r.csv")[1:]
    assert rows == [[text, "13800138000"] for text in ["-3.5", "-", "+12%", "'-1+1", "'\t=1"]]


@pytest.mark.parametrize(("suffix", "read"), [(".csv", pl.read_csv), (".parquet", pl.read_parquet)])
def test_batches_join_into_one_table(tmp_path, suffix, read):
    whole = pa.table({"name": list("甲乙丙丁戊"), "value": [1.0, 2.0, 3.5, None, -5.0]})
    path = tmp_path / f"r{suffix}"
    report.write_rows(path, (whole[first:last] for first, last in [(0, 0), (0, 2), (2, 2), (2, 5)]))
    assert read(path).to_dict(as_series=False) == whole.to_pydict()


def test_a_stream_that_fails_leaves_no_file(tmp_path):
    def batches():
        yield pa.table({"value": [1.0]})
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
    assert cells.pop(13) == ["无数据县", None, None, None, "东", None, None, None]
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


MOMENT = datetime.datetime(2024, 1, 2, 3, 4, 5)
KEY = uuid.UUID(int=7919)
# A cell, its type, and how CSV and Excel show it.
STORED = {
    "whole": (3.0, pa.float64(), "3", 3),
    "small": (7, pa.int8(), "7", 7),
    "single": (0.1, pa.float32(), "0.1", 0.1),
    "huge": (2**63 + 1, pa.uint64(), str(2**63 + 1), str(2**63 + 1)),
    "price": (decimal.Decimal("1.10"), pa.decimal128(9, 2), "1.10", 1.1),
    "digits": (decimal.Decimal("1" * 20), pa.decimal128(20), "1" * 20, "1" * 20),
    "padded": (" 1,200 ", pa.large_string(), " 1,200 ", " 1,200 "),
    "flag": (True, pa.bool_(), "true", True),
    "blob": (b"\xff\0", pa.binary(), "ff00", "ff00"),
    "hash": (b"\xff\0", pa.binary(2), "ff00", "ff00"),
    "key": (KEY.bytes, pa.uuid(), str(KEY), str(KEY)),
    "tags": (["甲", None], pa.list_(pa.string()), '["甲", null]', '["甲", null]'),
    "counts": ([4], pa.list_(pa.int16()), "[4]", "[4]"),
    "record": ({"b": b"\1"}, pa.struct({"b": pa.binary()}), '{"b": "01"}', '{"b": "01"}'),
    "pairs": ([("k", 1)], pa.map_(pa.string(), pa.int32()), '[["k", 1]]', '[["k", 1]]'),
    "kind": ("=b", pa.dictionary(pa.int32(), pa.string()), "'=b", "=b"),
    "when": (MOMENT, pa.timestamp("ns"), "2024-01-02 03:04:05.000000000", MOMENT),
    "zoned": (
        MOMENT,
        pa.timestamp("ms", "Asia/Shanghai"),
        "2024-01-02 11:04:05.000+0800",
        "2024-01-02 11:04:05+08:00",
    ),
    "clock": (MOMENT.time(), pa.time64("ns"), "03:04:05.000000000", MOMENT.time()),
    "lasted": (datetime.timedelta(hours=2), pa.duration("ns"), "2:00:00", datetime.timedelta(hours=2)),
    "nothing": (None, pa.null(), "", None),
}


@pytest.mark.parametrize("memory", [None, "1MB"])
def test_every_column_of_a_parquet_file_comes_back_as_it_was(tmp_path, monkeypatch, memory):
    monkeypatch.setattr(parquet, "BLOCK_CELLS", 10_000)
    count = 3000 if memory else 20
    stored = {name: pa.array([cell, None] * (count // 2), kind) for name, (cell, kind, *_) in STORED.items()}
    required = pa.field("x", pa.float64(), nullable=False, metadata={"unit": "m"})
    x = np.random.default_rng(0).normal(size=count)
    pq.write_table(pa.table(stored).append_column(required, [x]), tmp_path / "t.parquet")
    result = analyze(tmp_path / "t.parquet", k=2, columns=["x"], memory=memory)
    assert any("--memory" in str(decision) for decision in result.decisions) == bool(memory)
    result.write(tmp_path / "r.parquet", tmp_path / "r.csv")
    before, after = (pq.read_table(tmp_path / name) for name in ("t.parquet", "r.parquet"))
    assert after.drop_columns(["cluster", "distance", "cluster_name"]).schema.equals(
        before.schema, check_metadata=True
    )
    assert after.select(before.column_names).to_pylist() == before.to_pylist()
    *_, shown, blank = (row[: len(STORED)] for row in read_csv(tmp_path / "r.csv"))
    assert (shown, set(blank)) == ([text for _, _, text, _ in STORED.values()], {""})
    if not memory:
        result.write(tmp_path / "r.xlsx")
        _, shown, blank, *_ = openpyxl.load_workbook(tmp_path / "r.xlsx").worksheets[0].values
        assert list(shown[: len(STORED)]) == [cell for *_, cell in STORED.values()]
        assert set(blank[: len(STORED)]) == {None}


@pytest.mark.parametrize("saved", [False, True])
def test_a_pandas_frame_comes_back_in_its_own_types(tmp_path, saved):
    columns = {
        "x": np.float32([1, 2, 9, 8]),
        "code": ["1", "2", "3", "5"],
        "size": pd.Categorical(list("SLSL"), list("SML"), ordered=True),
        "when": pd.date_range("2024-01-01", periods=4, tz="Asia/Shanghai"),
    }
    frame = pd.DataFrame(columns, pd.Index([7, 3, 40, 5], name="store"))
    frame.to_parquet(tmp_path / "t.parquet")
    analyze(tmp_path / "t.parquet" if saved else frame, k=2).write(tmp_path / "r.parquet")
    after = pd.read_parquet(tmp_path / "r.parquet")
    pd.testing.assert_frame_equal((after if saved else after.set_index("store")).iloc[:, :-3], frame)


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "'="])
def test_a_csv_export_reads_as_the_table_it_came_from(tmp_path, start):
    frame = pd.DataFrame(
        {"who": [start + name for name in "abcd"], f"{start}x": [1.5, 2, 9, 8], "y": [3, 1, 7, 9]}
    )
    result = analyze(frame, k=2)
    result.write(tmp_path / "r.csv")
    result.save(tmp_path / "m.json")
    again = load_model(tmp_path / "m.json").predict(tmp_path / "r.csv")
    assert (again.numbers.tolist(), again.row_names) == (result.numbers.tolist(), frame.who.tolist())
    assert analyze(tmp_path / "r.csv", k=2).to_dict()["columns"] == result.to_dict()["columns"]


FULL_DISK = """
import resource, sys, numpy
from nearmean import report
from nearmean.table import read_table
import nearmean.report.workbook
table = read_table(numpy.random.default_rng(0).normal(size=(int(sys.argv[2]), 3)))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]),) * 2)
try:
    report.write_labelled(table, {}, sys.argv[1])
except ValueError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the size of files cannot be limited")
@pytest.mark.parametrize(("rows", "room"), [(2000, 20_000), (3, 1000)])
def test_a_full_disk_gives_a_message_and_leaves_nothing(tmp_path, monkeypatch, rows, room):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-B", "-c", FULL_DISK, tmp_path / "r.xlsx", str(rows), str(room)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.stderr, "File too large" in done.stdout, list(tmp_path.iterdir())) == ("", True, [])


def test_what_only_pandas_has_is_exported_as_it_prints(tmp_path):
    months = pd.PeriodIndex(["2024-01", None, "2024-03"], freq="M")
    frame = pd.DataFrame(
        {"x": [1.5, 2, 9], "month": months, "bin": pd.cut([1, 1, 7], [0, 5, 9]), "d": [{}] * 3}
    )
    analyze(frame, k=2).write(tmp_path / "r.csv", tmp_path / "r.parquet")
    assert [row[1:4] for row in read_csv(tmp_path / "r.csv")[1:3]] == [
        ["2024-01", "(0, 5]", "{}"],
        ["", "(0, 5]", "{}"],
    ]
    assert pd.read_parquet(tmp_path / "r.parquet").month.equals(frame.month)
    assert read_table(tmp_path / "r.parquet").columns == ("x",)


def test_a_workbook_past_the_size_of_a_plain_zip(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 5000)  # in place of 2 GiB
    values = np.random.default_rng(0).uniform(1, 9, (200, 3)).round(3)
    analyze(values, 2).write(tmp_path / "o.xlsx")
    np.testing.assert_array_equal(pd.read_excel(tmp_path / "o.xlsx", engine="openpyxl").iloc[:, :3], values)
