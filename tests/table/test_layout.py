import numpy as np
import pytest

from nearmean.wording import InputError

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


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ([["", "城镇", "", "农村", ""], ["地区", "男", "女", "男", "女"]], "城镇 男|城镇 女|农村 男|农村 女"),
        ([["地区", 2019, "", 2020, ""], ["", "男", "女", "男", "女"]], "2019 男|2019 女|2020 男|2020 女"),
        (
            [["地区", "人口", "", "产值", ""], ["", 2019, 2020, 2019, 2020]],
            "人口 2019|人口 2020|产值 2019|产值 2020",
        ),
        ([["name", "a", "b", "c", "d"], ["", "kg", "kg", "cm", ""]], "a kg|b kg|c cm|d"),
        ([["地区", "a", "b", "c", "d"], ["甲", 1, 2, 3, 4]], "a|b|c|d"),
        ([["地区", "a", "b", "c", "d"], ["", "(1)", "(2)", "(3)", "(4)"]], "a|b|c|d"),
        ([["where", 2020, 2015, 2010, 2000]], "2020|2015|2010|2000"),
        ([["where", 2019, 2020, 2021, "growth"]], "2019|2020|2021|growth"),
        ([["", 400, 450, 520, 700]], "400|450|520|700"),
        ([["sample", 1, 2, 3, 4]], "1|2|3|4"),
        ([["name", "x", "x", "", "x"]], "x|x (2)|V4|x (3)"),
        ([["地  区", "食  品", "衣\u3000着", "居住 ", "交通"]], "食品|衣着|居住|交通"),
        (
            [["地区", "a", "", "", ""], ["", "", "b", "c", "d"], ["", "A", "B", "C", "D"]],
            "a A|a b B|a c C|a d D",
        ),
        ([["制表：某单位", "", "", "日期：2020"], ["地区", "a", "b", "c", "d"]], "a|b|c|d"),
        ([], "V2|V3|V4|V5"),
        ([["A title"], []], "V2|V3|V4|V5"),
    ],
)
def test_headers(read, rows, as_text, values, header, columns):
    table = read(as_text([*header, *rows[1:]]))
    np.testing.assert_array_equal(table.values, values)
    assert "|".join(table.columns) == columns


@pytest.mark.parametrize("first", [[1, 2, 3, 4], [2000, 1950, 2100, 1900], [2000, 2000, 2000, 2000]])
def test_a_first_row_that_looks_like_labels_stays_under_a_header(read, rows, as_text, first):
    rows[1][1:] = first
    assert read(as_text(rows)).values[0].tolist() == first


def test_comments_above_a_table_with_no_header(read, as_text, values):
    table = read("% made up in May, 2020\n@relation x\n@attribute c {p,q,r}\n@data\n" + as_text(values))
    np.testing.assert_array_equal(table.values, values)


def test_a_row_named_like_a_directive_stays(read, rows, as_text, values):
    rows[6][0] = "@data"
    np.testing.assert_array_equal(read(as_text(rows)).values, values)


def test_ratings_in_order_are_no_header(read, as_text):
    ratings = np.random.default_rng(0).integers(1, 6, (40, 5))
    ratings[0] = [1, 2, 3, 4, 5]
    np.testing.assert_array_equal(read(as_text(ratings)).values, ratings)


def test_a_row_of_words_does_not_end_the_table(read, rows, as_text, values):
    rows[5][1:] = ["secret"] * 4
    rows[1][1:4] = ["secret"] * 3
    table = read(as_text([*rows[:5], [], *rows[5:]]))
    assert table.columns == PLAIN
    np.testing.assert_array_equal(table.values[:, 3], np.delete(values[:, 3], 4))


def test_a_header_repeated_on_each_page(read, rows, as_text, values):
    table = read(as_text([*rows[:7], [], ["续表"], rows[0], *rows[7:]]))
    np.testing.assert_array_equal(table.values, values)


@pytest.mark.parametrize("caption", [["续表 1"], ["6-2 续表", "continued"]])
def test_a_table_continued_with_more_columns(read, rows, as_text, values, said, caption):
    left, right = [row[:3] for row in rows], [[row[0], *row[3:]] for row in rows]
    text = as_text([["6-2 消费"], *left, [], *([line] for line in caption), *right])
    table = read(text)
    np.testing.assert_array_equal(table.values, values)
    assert table.columns == PLAIN and "continued" in said(table)
    assert read(text, header="2").columns == PLAIN[:2]


def test_a_page_that_counts_its_rows_from_one_again(read, rows, as_text, values):
    header, body = ["序号", *PLAIN], [[1 + place % 6, *row[1:]] for place, row in enumerate(rows[1:])]
    table = read(as_text([header, *body[:6], ["续表"], header, *body[6:]]))
    np.testing.assert_array_equal(table.values, values)


def test_column_numbers_beside_lettered_stubs(read, rows, as_text, values):
    body = ([row[0], place + 1, *row[1:]] for place, row in enumerate(rows[1:]))
    table = read(as_text([["地区", "代码", *PLAIN], ["甲", "乙", 1, 2, 3, 4], *body]))
    np.testing.assert_array_equal(table.values, values)
    assert table.columns == PLAIN


def test_two_columns_as_pandas_names_them(read, as_text, values):
    np.testing.assert_array_equal(read(as_text([[0, 1], *values[:, :2]])).values, values[:, :2])
    assert len(read("0,1\n3,4\n2,9\n5,5\n8,2\n7,7\n4,6\n").values) == 7


def test_the_largest_of_several_tables_is_read_and_the_other_named(read, rows, as_text, values, said):
    text = as_text([["n", "p", "q"], ["x", 1, 5], ["y", 4, 2], [], *rows])
    table = read(text)
    np.testing.assert_array_equal(table.values, values)
    assert "Other tables, not read, start at row 1" in said(table)
    assert read(text, header="1").values.tolist() == [[1, 5], [4, 2]]


def test_panels_side_by_side_are_stacked(read, rows, as_text, values):
    panels = [rows[0] + rows[0], *(left + right for left, right in zip(rows[1:7], rows[7:], strict=True))]
    np.testing.assert_array_equal(read(as_text(panels)).values, values)


def test_the_header_option(read, rows, as_text):
    text = as_text([["title"], ["", 7, 3, 9, 1], *rows[1:]])
    assert read(text, header="2").columns == ("7", "3", "9", "1")
    assert len(read(as_text([["a", 2019, 2020, 2021, 2022], *rows[1:]]), header="none").values) == 13
    for wrong in ("99", "first"):
        with pytest.raises(InputError, match="--header takes"):
            read(text, header=wrong)
