import csv
import io
import subprocess
import sys

import numpy as np
import pytest

from nearmean.table import read_table
from nearmean.table.formats import delimited
from nearmean.wording import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", "   ", ", ", "，", "\t\t"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_separators_and_line_ends(read, rows, as_text, values, encoding, separator, end):
    table = read(as_text(rows, separator).replace("\n", end).encode(encoding))
    np.testing.assert_array_equal(table.values, values)
    assert table.columns == tuple(rows[0][1:])
    assert table.names == [row[0] for row in rows[1:]]
    assert table.language == "zh"


def test_a_short_chinese_header_over_many_digits(read):
    body = "".join(f"{row},{row * 7 % 100},{row * 3 % 50}\n" for row in range(3000))
    assert read(f"序号,语文,数学\n{body}".encode("gbk")).columns == ("语文", "数学")


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "temp °C"), ("cp1252", "price €"), ("big5", "身高與體重")]
)
def test_one_name_beyond_ascii(read, encoding, name):
    assert read(f"city,{name},y\na,1.5,2\nb,3,4.5\n".encode(encoding)).columns == (name, "y")


@pytest.mark.parametrize("numbered", [False, True])
def test_most_names_spaced_out_between_spaces(read, rows, as_text, values, numbered):
    for row in rows[1:-2]:
        row[0] = "  ".join(row[0][:2])
    lines = [[place or "序号", *row] for place, row in enumerate(rows)] if numbered else rows
    table = read(as_text(lines, " "))
    np.testing.assert_array_equal(table.values, values)
    assert table.names[0] == "青 山"


def test_a_wrong_encoding_is_named(read, rows, as_text):
    with pytest.raises(InputError, match="not utf-8 text"):
        read(as_text(rows).encode("gbk"), encoding="utf-8")
    with pytest.raises(InputError, match="no text encoding klingon"):
        read(as_text(rows), encoding="klingon")


@pytest.mark.parametrize(
    ("text", "columns", "names"),
    [
        ('n,a,b\n"x, ""y""",1.5,2\n"p\nq",3,4.5\n', ("a", "b"), ['x, "y"', "p q"]),
        ("city a b\nNew York 1.5 2\nRome 3 4.5\n", ("a", "b"), ["New York", "Rome"]),
        ('"a" "b"\n"x y" 1.5 2\n"z" 3 4.5\n', ("a", "b"), ["x y", "z"]),
        ("a,b\nx,1.5,2\ny,3,4.5\n", ("a", "b"), ["x", "y"]),
        ("a,b\n1.5,2,\n3,4.5,\n", ("a", "b"), None),
        ("# a b\n1.5e+00 2\n3 4.5\n", ("a", "b"), None),
        ("sep=;\na;b\n1,5;2\n3;4,5\n", ("a", "b"), None),
        ("| n | a | b |\n|---|---|---|\n| x | 1.5 | 2 |\n| y | 3 | 4.5 |\n", ("a", "b"), ["x", "y"]),
        ('id,a,b\n="007",1.5,2\n="010",3,4.5\n', ("a", "b"), ["007", "010"]),
        ("Table 1 of the 2020 survey\nn a b\nx 1.5 2\ny 3 4.5\n", ("a", "b"), ["x", "y"]),
        ("1.5\t\t2\n3\t4.5\n", ("V1", "V2"), None),
    ],
)
def test_dialects(read, text, columns, names):
    table = read(text)
    assert (table.values.tolist(), table.columns, table.names) == ([[1.5, 2], [3, 4.5]], columns, names)


def test_one_column(read):
    table = read("Heights in 2020\nheight\n1.5\n1.75\n1.6\n")
    assert (table.columns, table.values.ravel().tolist()) == (("height",), [1.5, 1.75, 1.6])
    assert read("1\n2\n3\n4\n5\n").values.ravel().tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n,a,b\nx,1,2\nKorea, South,3,4\ny,5,6\n", "Row 3 has 4 cells"),
        ("n,a,b\nx,1,200,2\nz,3,400,4\ny,5,6\n", "Row 2 has 4 cells"),
        ("a b c\n1 2 3\n4 6\n7 8 8\n1 1 2\n", "Row 3 has 2 cells"),
        ('n,a,b\nx,1,2\n"y,3,4\nz,5,6\n', "Row 3: a quotation mark"),
        ("n,a,b\nx,1,2\nz,3,4\ny,5", "cut off"),
    ],
)
def test_lines_whose_cells_cannot_be_placed(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_short_lines_end_in_blanks(read, said):
    table = read("a,b,c\n1,2,3\n4,5\n7,9,8\n2,2,2\n")
    assert np.argwhere(np.isnan(table.values)).tolist() == [[1, 2]]
    assert "Row 3: fewer cells" in said(table)


def test_standard_input(monkeypatch, rows, as_text, values):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(as_text(rows).encode("gbk"))))
    table = read_table("-")
    np.testing.assert_array_equal(table.values, values)
    assert table.path is None


@pytest.mark.parametrize("seed", range(8))
def test_many_blocks_read_as_one(read, monkeypatch, said, seed):
    rng = np.random.default_rng(seed)
    separator, decimal = [(",", "."), (";", ","), ("\t", "."), (",", ".")][seed % 4]
    truth = rng.uniform(-5000, 5000, (2500, 3)).round(2)
    header = ["name", "zip", "a", "b", "c"]
    swap = str.maketrans(".,", ",." if decimal == "," else ".,")
    lines = [
        [f"r{row}", 10_000 + row, *(f"{x:,}".translate(swap) for x in truth[row])] for row in range(2500)
    ]
    for row, word in zip(rng.choice(np.arange(200, 2400), 4, False), ["", "NA", "oops", "inf"], strict=True):
        lines[row][3], truth[row, 1] = word, np.nan
    lines[1500][0], lines[1700][1], lines[900][4], truth[900, 2] = "two\nlines", "00123", "$12", 12
    lines[2000:2000] = [[], header, [""] * 5]
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([["Title"], header, *lines, ["Source: made up", 2020]])
    whole = read(out.getvalue())
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 5000)
    blocks = read(out.getvalue())
    np.testing.assert_array_equal(blocks.values, truth)
    assert blocks.names == whole.names
    assert set(said(blocks).splitlines()) == set(said(whole).splitlines())
    assert blocks.original[1].cells()[1700] == "00123"


def test_a_long_file_of_aligned_columns(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 5000)
    truth = np.random.default_rng(0).normal(0, 90, (2000, 3)).round(2)
    np.savetxt(out := io.StringIO(), truth, "%10.2f")
    np.testing.assert_array_equal(read(out.getvalue()).values, truth)


def test_a_second_table_in_a_long_file_is_not_read_as_more_rows(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 500)
    with pytest.raises(InputError, match="Another table starts at row 903"):
        read("a,b\n" + "1.5,2\n3,4.5\n" * 450 + "\nx,y\n700,800\n900,600\n")


def test_a_small_text_file_loads_no_heavy_library(tmp_path, rows, as_text):
    path = tmp_path / "small.csv"
    path.write_text(as_text(rows), encoding="utf-8")
    script = "import sys, nearmean.table as t; t.read_table(sys.argv[1]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert not {"pyarrow", "pandas", "pyreadstat", "python_calamine", "numba"} & set(done.stdout.split())


@pytest.mark.parametrize("block", [500, 2**20])
def test_text_that_an_export_guarded_is_read_without_its_apostrophe(read, monkeypatch, block):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", block)
    names = [f"{['=', '+', '-', '@', chr(39) + '='][row % 5]}n{row}" for row in range(600)]
    table = read(
        "'@who,'=a,'b\n" + "".join(f"'{name},{row % 7}.5,{row % 9}\n" for row, name in enumerate(names))
    )
    assert (table.columns, table.names) == (("=a", "'b"), names)


@pytest.mark.parametrize(
    ("above", "below"), [("\t", ","), ("\t   ", ","), (",", "\t"), ("，", ","), ("   ", ";")]
)
def test_a_header_split_by_another_mark_than_its_rows(read, rows, as_text, values, above, below):
    table = read("a title\n" + as_text(rows[:1], above) + as_text(rows[1:], below))
    assert (table.columns, table.name_column) == (tuple(rows[0][1:]), rows[0][0])
    np.testing.assert_array_equal(table.values, values)
