import gzip
import io
import random
import sys
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from nearmean.table import limits, read_table
from nearmean.wording import InputError


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def saved(array):
    np.save(out := io.BytesIO(), array)
    return out.getvalue()


REFUSED = {
    "empty": (b"", "empty"),
    "blank": (b"\n \n,,\n", "no rows of numbers"),
    "header only": (b"a,b,c\n", "no rows of numbers"),
    "quoted header only": (b'"a";"b"\n', "no rows of numbers"),
    "noise": (random.Random(0).randbytes(5000), "not a table"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n2 0 obj\n", "not a table"),
    "json": (b'{"a": 1, "b": "c"}', "not a table"),
    "web page": (b"<!DOCTYPE html><p>404</p>", "not a table"),
    "word": (zipped(**{"[Content_Types].xml": ""}), "not a table"),
    "packed twice": (gzip.compress(gzip.compress(b"a,b\n1,2\n")), "Unpack"),
    "tar": (gzip.compress(b"a.csv".ljust(257, b"\0") + b"ustar\0" + bytes(300)), "Unpack"),
    "two tables": (zipped(**{"a.csv": "1,2", "b.csv": "3,4"}), "several tables: a.csv, b.csv"),
    "cut gzip": (gzip.compress(random.Random(0).randbytes(5000))[:900], "gzip data, but is damaged"),
    "cut zip": (zipped(data="a,b\n1,2\n")[:40], "zip data, but is damaged"),
    "cut json": (b'{"a": 1}\n{"a": 2}\n{"a": ', "line 3"),
    "rds": (gzip.compress(b"X\n\0\0\0\3" + bytes(40)), "write.csv"),
    "rdata": (gzip.compress(b"RDX3\nX\n" + bytes(40)), "write.csv"),
    "matlab 7.3": (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), "-v7"),
    "sparse arff": (b"@relation r\n@attribute a real\n@data\n{1 1}\n", "index from 0 to 0"),
    "pickle": (saved(np.array([{}], object)), "not safe"),
    "cube": (saved(np.zeros((2, 2, 2))), "shape"),
    "locked xlsx": (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
    "locked xls": (b"\xd0\xcf\x11\xe0" + bytes(508) + b"\x09\x08\x10\0" + bytes(16) + b"\x2f\0", "password"),
    "locked ods": (
        zipped(
            **{
                "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
                "META-INF/manifest.xml": "<manifest:file-entry><manifest:encryption-data/>",
                "content.xml": "x",
            }
        ),
        "password",
    ),
    "locked sav": (b"\x1c" + bytes(7) + b"ENCRYPTEDSAV\x15" + bytes(40), "password"),
    "wide": (b"1," * limits.COLUMNS + b"1\n", "the limit is 100,000"),
    "endless line": (b"1" * (limits.LINE_CHARACTERS + 2**21), "line is longer"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_cause(read, case):
    content, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause) as caught:
        read(content)
    assert caught.value.text.render("zh") != str(caught.value)


def test_paths_that_are_no_table(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder with no Parquet"):
        read_table(tmp_path)


def test_a_workbook_past_a_limit(read, tmp_path, monkeypatch, values):
    pd.DataFrame(values).to_excel(tmp_path / "a.xlsx")
    for limit, cause in (("WORKBOOK_CELLS", "cells; the limit is 10"), ("WORKBOOK_BYTES", "MB unpacked")):
        monkeypatch.setattr(limits, limit, 10)
        with pytest.raises(InputError, match=cause):
            read_table(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    "write",
    [
        pd.DataFrame.to_parquet,
        pd.DataFrame.to_excel,
        pyreadstat.write_sav,
        lambda frame, path: path.write_bytes(saved(frame.to_numpy())),
    ],
)
def test_a_cut_file_is_refused(read, tmp_path, values, write):
    write(pd.DataFrame(values, columns=list("abcd")), path := tmp_path / "made.xlsx")
    content = path.read_bytes()
    for size in np.linspace(20, len(content) - 9, 12).astype(int):
        with pytest.raises(InputError, match="damaged or cut off"):
            read(content[:size])


@pytest.mark.parametrize(
    "write",
    [pd.DataFrame.to_parquet, pd.DataFrame.to_excel, pyreadstat.write_sav, pyreadstat.write_dta],
)
def test_a_format_is_known_by_its_content(tmp_path, frame, values, write):
    write(frame, tmp_path / "made.xlsx")
    table = read_table((tmp_path / "made.xlsx").rename(tmp_path / "misnamed.csv"))
    np.testing.assert_array_equal(table.values, values)
    assert table.names == frame.place.tolist()


@pytest.mark.parametrize(
    ("write", "reader", "library"),
    [
        (pd.DataFrame.to_excel, "excel.workbook", "python_calamine"),
        (pyreadstat.write_sav, "statistical", "pyreadstat"),
    ],
)
def test_a_library_that_fails_to_load_is_not_a_damaged_file(
    tmp_path, monkeypatch, frame, write, reader, library
):
    write(frame, tmp_path / "made.xlsx")
    monkeypatch.delitem(sys.modules, f"nearmean.table.formats.{reader}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match=f"{library}, did not load"):
        read_table(tmp_path / "made.xlsx")
