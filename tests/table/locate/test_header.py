import numpy as np
import pytest

from nearmean.wording import InputError

PLAIN = ("食品", "衣着", "居住", "交通")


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


def test_ratings_in_order_are_no_header(read, as_text):
    ratings = np.random.default_rng(0).integers(1, 6, (40, 5))
    ratings[0] = [1, 2, 3, 4, 5]
    np.testing.assert_array_equal(read(as_text(ratings)).values, ratings)


def test_column_numbers_beside_lettered_stubs(read, rows, as_text, values):
    body = ([row[0], place + 1, *row[1:]] for place, row in enumerate(rows[1:]))
    table = read(as_text([["地区", "代码", *PLAIN], ["甲", "乙", 1, 2, 3, 4], *body]))
    np.testing.assert_array_equal(table.values, values)
    assert table.columns == PLAIN


def test_two_columns_as_pandas_names_them(read, as_text, values):
    np.testing.assert_array_equal(read(as_text([[0, 1], *values[:, :2]])).values, values[:, :2])
    assert len(read("0,1\n3,4\n2,9\n5,5\n8,2\n7,7\n4,-6\n").values) == 7


def test_the_header_option(read, rows, as_text):
    text = as_text([["title"], ["", 7, 3, 9, 1], *rows[1:]])
    assert read(text, header="2").columns == ("7", "3", "9", "1")
    assert len(read(as_text([["a", 2019, 2020, 2021, 2022], *rows[1:]]), header="none").values) == 13
    for wrong in ("99", "first"):
        with pytest.raises(InputError, match="--header takes"):
            read(text, header=wrong)


@pytest.mark.parametrize("second", [",1,2,1,2", ",1,2,light 1,2"])
def test_a_second_row_that_numbers_replicates(read, rows, as_text, values, second):
    table = read(f"sample,acid,,colour,\n{second}\n" + as_text(rows[1:]))
    np.testing.assert_array_equal(table.values, values)
    assert table.columns[1::2] == ("acid 2", "colour 2")


@pytest.mark.parametrize("units", ["万元", "金额单位：元", "(in thousands)"])
def test_a_line_of_units_is_not_joined_to_the_names(read, rows, as_text, units):
    table = read(as_text([["消费支出"], ["(2019年)", "", "", "", units], ["", *rows[0][1:]], *rows[1:]]))
    assert table.columns == tuple(rows[0][1:])
