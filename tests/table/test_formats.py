import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from nearmean.table import ReadOptions, read_table
from nearmean.table.formats import frames
from nearmean.wording import InputError


@pytest.fixture
def frame(rows):
    return pd.DataFrame(rows[1:], columns=["place", "a", "b", "c", "d"])


def workbook(sheets, merges=(), hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for merge in merges:
        sheet.merge_cells(merge)
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_the_sheet_with_the_most_numbers(read, rows, values, said):
    content = workbook({"说明": [["made up", 1]], "old": rows + rows[1:], "数据": rows}, hidden=["old"])
    table = read(content, ".xlsx")
    np.testing.assert_array_equal(table.values, values)
    assert "Read sheet 数据" in said(table) and "说明, old" in said(table)
    assert read(content, sheet="2").sheet == read(content, sheet="OLD").sheet == "old"
    with pytest.raises(InputError, match="The sheets are 说明, old, 数据"):
        read(content, sheet="new")


def test_merged_cells(read, rows, values):
    header = [["标题"], ["区域", "地区", "城镇", None, None, "合计"], [None, None, "男", "女", "小计"]]
    body = [[{0: "东", 6: "西"}.get(place), *row] for place, row in enumerate(rows[1:])]
    merges = ["A1:F1", "A2:A3", "B2:B3", "C2:E2", "F2:F3", "A4:A9", "A10:A15"]
    table = read(workbook({"表": header + body}, merges), ".xlsx")
    np.testing.assert_array_equal(table.values, values)
    assert (table.columns, table.title) == (("城镇 男", "城镇 女", "城镇 小计", "合计"), "标题")
    assert table.categories[0].codes.tolist() == [0] * 6 + [1] * 6


def test_a_far_cell_counts_only_if_it_holds_something(read, rows, values):
    book = openpyxl.load_workbook(io.BytesIO(workbook({"表": rows})))
    book.active["XFD1048576"].number_format = "0.00"
    book.save(formatted := io.BytesIO())
    np.testing.assert_array_equal(read(formatted.getvalue(), ".xlsx").values, values)
    book.active["XFD1048576"] = 1
    book.save(filled := io.BytesIO())
    with pytest.raises(InputError, match="Delete stray cells"):
        read(filled.getvalue(), ".xlsx")


def test_what_a_workbook_stores(read):
    days = [datetime.date(2020, 1, day) for day in (1, 2, 3)]
    rows = [
        [],
        [None, "day", "share", "n"],
        *([None, *row] for row in zip(days, [0.1, "25%", 0.5], ["7", 9, 2.5], strict=True)),
    ]
    table = read(workbook({"a": rows}), ".xlsx")
    assert table.values.tolist() == [[0.1, 7], [0.25, 9], [0.5, 2.5]]
    assert table.original[0].cells() == days


def test_opendocument(read, rows, values):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{body}</table:table>')
    np.testing.assert_array_equal(read(out.getvalue(), ".ods").values, values)


def test_html_named_xls(read, rows, values):
    head = "<tr><th rowspan=2>地区<th colspan=2>甲<th colspan=2>乙<tr><th>a<th>b<th>a<th>b"
    body = "".join("<tr>" + "".join(f"<td> {cell}&nbsp;</td>" for cell in row) for row in rows[1:])
    table = read(f"<html><table>{head}{body}</table>", ".xls")
    np.testing.assert_array_equal(table.values, values)
    assert table.columns == ("甲 a", "甲 b", "乙 a", "乙 b")


def test_excel_2003_xml(read):
    row = '<Row><Cell><Data>{}</Data></Cell><Cell ss:Index="3"><Data>{}</Data></Cell></Row>'.format
    table = read(f'<?xml version="1.0"?><Table>{row("a", "b")}{row(1.5, 2)}{row(3, 5)}</Table>', ".xls")
    assert (table.columns, table.values.tolist()) == (("a", "b"), [[1.5, 2], [3, 5]])


@pytest.mark.parametrize(
    "write",
    [pd.DataFrame.to_parquet, pd.DataFrame.to_excel, pyreadstat.write_sav, pyreadstat.write_dta],
)
def test_a_format_is_known_by_its_content(tmp_path, frame, values, write):
    write(frame, tmp_path / "made.xlsx")
    table = read_table((tmp_path / "made.xlsx").rename(tmp_path / "misnamed.csv"))
    np.testing.assert_array_equal(table.values, values)
    assert table.names == frame.place.tolist()


def test_spss_labels_tell_kinds_from_ratings(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(1, 3, (30, 4)), columns=["v", "q1", "q2", "q3"])
    labels = {"v": {1: "town", 2: "country"}} | {name: {1: "no", 2: "yes"} for name in frame.columns[1:]}
    labels["q1"][9] = "refused"
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    table = read_table(tmp_path / "a.sav")
    assert (table.columns, table.categories[0].levels) == (("q1", "q2", "q3"), ("country", "town"))


def test_a_folder_of_parquet_files(tmp_path, frame, values):
    frame[:5].to_parquet(tmp_path / "part-2.parquet", index=False)
    frame[:0].to_parquet(tmp_path / "part-3.parquet", index=False)
    frame.iloc[5:, ::-1].to_parquet(tmp_path / "part-10.parquet", index=False)
    (tmp_path / "_SUCCESS").touch()
    np.testing.assert_array_equal(read_table(tmp_path).values, values)
    frame.drop(columns="b").to_parquet(tmp_path / "part-11.parquet")
    with pytest.raises(InputError, match=r"part-11\.parquet does not have the same columns.*: b"):
        read_table(tmp_path)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f4", ">f8", "<i2"])
def test_npy(tmp_path, monkeypatch, order, dtype):
    monkeypatch.setattr(frames, "BLOCK_CELLS", 1)
    array = np.asarray(np.random.default_rng(0).normal(0, 20, (250, 3)), dtype, order)
    np.save(tmp_path / "a.npy", array)
    np.testing.assert_array_equal(read_table(tmp_path / "a.npy").values, array)


def test_frames_and_arrays(frame, values):
    mixed = frame.assign(when=pd.Timestamp(2020, 1, 1), a=frame.a.astype(str), b=frame.b.astype("Float64"))
    polars = pl.DataFrame(frame.to_dict("list")).with_columns(
        pl.col("c").cast(pl.String).cast(pl.Decimal(10, 2))
    )
    for source in (mixed, frame.set_index("place"), polars, frame.to_dict("list"), frame.to_numpy()):
        table = read_table(source)
        np.testing.assert_allclose(table.values, values, rtol=1e-15)
        assert table.names == frame.place.tolist()


def test_the_callers_array_is_not_changed(values):
    values[0, 0] = np.nan
    read_table(values, ReadOptions(missing="zero"))
    assert np.isnan(values[0, 0])


@pytest.mark.parametrize("source", [np.zeros((2, 2, 2)), [[1, 2], [3]], [], None, pd.DataFrame(), {"a": 1}])
def test_what_is_no_table(source):
    with pytest.raises(InputError):
        read_table(source)
