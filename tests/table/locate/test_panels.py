import numpy as np
import pytest

PLAIN = ("食品", "衣着", "居住", "交通")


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


def test_panels_side_by_side_are_stacked(read, rows, as_text, values):
    panels = [rows[0] + rows[0], *(left + right for left, right in zip(rows[1:7], rows[7:], strict=True))]
    np.testing.assert_array_equal(read(as_text(panels)).values, values)
