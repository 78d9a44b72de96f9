import datetime
import io
import re
import zipfile

import numpy as np
import openpyxl
import pytest

from nearmean.table import limits
from nearmean.wording import InputError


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


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize("address", ["AW1000001", "XFD1048576", "XFD5", "A900000", "H200"])
def test_a_far_cell_changes_nothing(read, rows, values, monkeypatch, address, declared):
    # Calamine sets aside room for a sheet's span, and only then is this limit applied.
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 2000)
    sheets = {"说明": [["made up"]], "表": [["标题"], ["地区", "城", None, "乡"], [None, *"abab"], *rows[1:]]}
    book = openpyxl.load_workbook(io.BytesIO(workbook(sheets, ["A2:A3", "B2:C2", "D2:E2"])))
    book["表"]["XFC1048575"].number_format = "0.00"
    book["表"][address] = "x"
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name) if declared else re.sub(rb"<dimension.*?>", b"", old.read(name))
            )
    table = read(out.getvalue(), ".xlsx")
    np.testing.assert_array_equal(table.values, values)
    assert (table.columns, table.original_rows) == (("城 a", "城 b", "乡 a", "乡 b"), 12)


def test_rows_keep_their_numbers_across_long_gaps(read, rows, values, said):
    book = openpyxl.load_workbook(io.BytesIO(workbook({"表": rows})))
    book.active.move_range("A1:E13", rows=500_000, cols=2)
    book.active["A1"], book.active["C900000"] = "title", "Source: made up"
    book.save(out := io.BytesIO())
    table = read(out.getvalue(), ".xlsx", header="500001", columns=("4..7",))
    np.testing.assert_array_equal(table.values, values)
    assert "row 900000" in said(table)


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
