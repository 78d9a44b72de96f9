import numpy as np
import pytest

from nearmean.table.cells import numbers as cells


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("1,234.5", "point", 1234.5),
        ("1,23,456", "point", 123456),
        ("1'234.5", "point", 1234.5),
        ("1.234,5", "comma", 1234.5),
        ("1\u00a0234,5", "comma", 1234.5),
        ("1,5E+03", "comma", 1500),
        ("１２．５", "point", 12.5),
        ("−3.5", "point", -3.5),
        ("(1,200)", "point", -1200),
        ("-$5", "point", -5),
        ("￥1,000.50", "point", 1000.5),
        ("12,5 €", "comma", 12.5),
        ("12.5％", "point", 12.5),
        ("1.5万", "point", 15000),
        ("89.5㎡", "point", 89.5),
        ("12.3 p", "point", 12.3),
        ("120[3]", "point", 120),
    ],
)
def test_numbers_as_people_write_them(text, decimal, value):
    assert cells.parse(text, decimal).value == value


@pytest.mark.parametrize(
    "text",
    ["1_000", "inf", "1e999", "2020年", "3号", "1-2", "1.2.3", "12,34,5", "10²", "①", "<0.1", "1 2", ""],
)
def test_what_is_no_number(text):
    assert cells.parse(text, "point") is None
    assert cells.parse(text, "comma") is None


@pytest.mark.parametrize("mark", ["NA", "n/a", "-", "—", "...", "?", "#DIV/0!", "NULL", "无", "(空)", "-999"])
def test_marks_for_missing_are_blanks(read, rows, as_text, said, mark):
    rows[3][2] = mark
    table = read(as_text(rows))
    assert np.argwhere(np.isnan(table.values)).tolist() == [[2, 1]]
    assert "Not numbers" not in said(table)


@pytest.mark.parametrize("row", [1, 6, 12])
@pytest.mark.parametrize("word", ["about 5", "inf", "12,5"])
def test_a_stray_word_is_reported_and_costs_one_cell(read, rows, as_text, values, said, row, word):
    rows[row][2] = word
    values[row - 1, 1] = np.nan
    table = read(as_text(rows, "\t"))
    np.testing.assert_array_equal(table.values, values)
    assert f"read as blank: 1, at source row {row + 1} in 衣着" in said(table)
    assert word not in said(table)


def test_another_unit_is_not_read_as_the_usual_one(read):
    table = read("w,h\n5kg,1\n7kg,9\n500g,3\n6kg,4\n")
    np.testing.assert_array_equal(table.values[:, 0], [5, 7, np.nan, 6])


def test_sums_of_money_in_thousands_and_millions(read):
    assert read("value,a\n€1.5M,1\n€900K,4\n€0,2\n").values[:, 0].tolist() == [1.5e6, 9e5, 0]
    assert read("room,a\n1B,1\n9K,4\n3M,2\n").columns == ("a",)


def test_flags_and_intervals_after_a_number(read):
    table = read("x,y\n1.5 i,2 bi\n3 (p),: bc\n4.5 [3.9-5.1],6\n")
    np.testing.assert_array_equal(table.values, [[1.5, 2], [3, np.nan], [4.5, 6]])


@pytest.mark.parametrize("noted", ["20221)", "2022 1)", "20221)2)", "2022¹⁾", "2022①", "2022a)"])
def test_a_year_with_a_footnote_is_a_year(read, rows, as_text, values, noted):
    table = read(as_text([["", 2010, 2020, 2021, noted], *rows[1:]]))
    assert table.columns[:3] == ("2010", "2020", "2021")
    np.testing.assert_array_equal(table.values, values)
    panel = [["year", *rows[0]], *([noted if at < 5 else 2021, *row] for at, row in enumerate(rows[1:]))]
    assert read(as_text(panel), where=("year=2022",)).n_rows == 5
