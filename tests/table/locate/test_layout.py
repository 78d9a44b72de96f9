import numpy as np
import pytest

PLAIN = ("食品", "衣着", "居住", "交通")

ABOVE = [
    [["居民消费支出"], []],
    [["表 3-1 居民消费支出", "", "", "", ""], ["", "", "", "", "单位：元"]],
    [["数据库：分省年度数据"], ["指标：消费, 元"], ["时间：2020"]],
    [["Year", 2020], ["Rows", 12], []],
    [["Year", 2020], ["Rows", 12]],
    [["Exported by", "the office"], ["Date", "2024-01-05"]],
    [["Data Source", "Made up", ""], [], ["Last Updated Date", "2024-01-05", ""], []],
    [["```csv"]],
]
BELOW = [
    [["注：数据为虚构。"], ["数据来源：无"]],
    [["Source: an office", 2020]],
    [[], ["Figures are rounded", " and may not add up"]],
    [[], ["Rows exported", 12]],
    [[""] * 5, [""] * 5],
]


@pytest.mark.parametrize("above", ABOVE)
@pytest.mark.parametrize("below", BELOW)
def test_titles_and_footnotes(read, rows, as_text, values, above, below):
    table = read(as_text([*above, *rows[:5], [], *rows[5:], *below]))
    np.testing.assert_array_equal(table.values, values)
    assert (table.columns, table.original_rows) == (PLAIN, 12)


def test_a_row_named_like_a_directive_stays(read, rows, as_text, values):
    rows[6][0] = "@data"
    np.testing.assert_array_equal(read(as_text(rows)).values, values)


def test_a_row_of_words_does_not_end_the_table(read, rows, as_text, values):
    rows[5][1:] = ["secret"] * 4
    rows[1][1:4] = ["secret"] * 3
    table = read(as_text([*rows[:5], [], *rows[5:]]))
    assert table.columns == PLAIN
    np.testing.assert_array_equal(table.values[:, 3], np.delete(values[:, 3], 4))


def test_a_header_repeated_on_each_page(read, rows, as_text, values):
    table = read(as_text([*rows[:7], [], ["续表"], rows[0], *rows[7:]]))
    np.testing.assert_array_equal(table.values, values)


def test_the_largest_of_several_tables_is_read_and_the_other_named(read, rows, as_text, values, said):
    text = as_text([["n", "p", "q"], ["x", 1, 5], ["y", 4, 2], [], *rows])
    table = read(text)
    np.testing.assert_array_equal(table.values, values)
    assert "Other tables, not read, start at row 1" in said(table)
    assert read(text, header="1").values.tolist() == [[1, 5], [4, 2]]


def test_rows_that_say_absent_are_no_headers(read, rows, as_text):
    for row in (2, 3, 8):
        rows[row][1:] = ["请假"] * 4
    rows[5][2] = "请假"
    table = read(as_text(rows))
    assert (table.columns, table.n_rows) == (tuple(rows[0][1:]), 9)
