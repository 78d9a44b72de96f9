import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pytest

from nearmean.table import limits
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
