import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest

from nearmean.table import ReadOptions, limits, read_table
from nearmean.wording import InputError


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, lambda content: zipped({"t.csv": content})]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_packed_table_reads_as_the_plain_one(read, rows, as_text, values, pack):
    np.testing.assert_array_equal(read(pack(as_text(rows, ";").encode("gbk"))).values, values)


def test_what_only_describes_the_table_is_passed_over(read, rows, as_text, values, said):
    beside = {"Metadata_Country.csv": "a,b\n1,2\n3,5\n", "t.names": "", "__MACOSX/d/._t.csv": "", "d/": ""}
    content = zipped({**beside, "d/t.csv": as_text(rows)})
    np.testing.assert_array_equal((table := read(content)).values, values)
    assert "Read d/t.csv from the zip" in said(table)
    assert read(content, sheet="metadata_country.csv").columns == ("a", "b")


def test_a_sheet_of_a_zipped_workbook(read, frame, values):
    frame.to_excel(out := io.BytesIO(), sheet_name="towns", index=False)
    np.testing.assert_array_equal(read(zipped({"t.xlsx": out.getvalue()}), sheet="towns").values, values)


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "_SMALL_BYTES"])
def test_unpacking_has_a_limit(read, monkeypatch, pack, limit):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(InputError, match="past the limit"):
        read(pack(b"0" * 10**6))


def test_a_workbook_beside_its_read_me_keeps_the_choice_of_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"a": [1.5, 2.5, 9.5, 7.5], "b": [3.5, 1.5, 2.5, 8.5]}).to_excel(
            book, sheet_name="big", index=False
        )
        pd.DataFrame({"c": [1.5, 2.5, 9.5]}).to_excel(book, sheet_name="small", index=False)
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.write(tmp_path / "t.xlsx", "t.xlsx")
        archive.writestr("README.txt", "Made up.")
    assert read_table(tmp_path / "t.zip", ReadOptions(sheet="small")).columns == ("c",)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["数据/一班.csv", "数据/二班.csv"]),
        ("gbk", ["省.csv", "市.csv"]),
        ("utf-8", ["省.csv", "市.csv"]),
        ("big5", ["學生資料.csv", "教師資料.csv"]),
        ("cp437", ["größe.csv", "übersicht.csv"]),
    ],
)
def test_names_in_a_code_page(read, rows, as_text, said, encoding, names):
    class Unflagged(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, count in zip(names, (13, 9), strict=True):
            archive.writestr(Unflagged(name), as_text(rows[:count]))
    table = read(out.getvalue(), sheet=names[1])
    assert table.n_rows == 8 and names[0] in said(table)
