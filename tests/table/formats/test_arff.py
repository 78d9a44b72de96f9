import numpy as np
import pytest

from nearmean.table.formats import delimited

HEAD = """% Made up, 2024
@RELATION shops
@attribute shop string
@attribute 'net sales' numeric
@ATTRIBUTE\tvisits REAL
@attribute grade{1,2,3}

@DATA
"""


@pytest.mark.parametrize("count", [12, 900])
def test_attributes_name_the_columns(read, monkeypatch, count):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 4000)
    lines = [f"'Jo\\'s, no {row}', {row}.5,{row % 7 or '?'},{row % 3 + 1}\n% 1,2\n" for row in range(count)]
    table = read(HEAD + "".join(lines))
    assert (table.columns, table.categories[0].name) == (("net sales", "visits"), "grade")
    assert (table.names[-1], table.lines[1]) == (f"Jo's, no {count - 1}", 11)
    np.testing.assert_array_equal(table.values[:, 0], np.arange(count) + 0.5)


@pytest.mark.parametrize(
    "line",
    [
        "'Jo\\'s',1.5,2,3 % a comment, with 'a quote",
        "'Jo\\'s'\t1.5\t2\t3",
        '"Jo\'s" 1.5  2 , 3',
        "Jo's,1.5,2,3%",
        "{0 'Jo\\'s', 1 1.5, 2 2, 3 3}",
        "'Jo\\u0027s',1.5,2,3,{1}",
    ],
)
def test_every_spelling_of_a_row(read, line):
    rows = "".join(f"'50% off, {{{row}}}',{row**2}.25,{row % 3}.5,1\n" for row in range(5))
    table = read(f"{HEAD}{rows}{line}\n")
    assert table.names[-2:] == ["50% off, {4}", "Jo's"]
    assert (table.values[-1].tolist(), table.lines[-1]) == ([1.5, 2], 14)


def test_escapes_and_comments_in_the_header(read):
    head = "@relation r\n@attribute 'it\\'s' real % {a}\n% @attribute no real\n@attribute b real {0.5}\n"
    assert read(head + "@data % rows\n1.5,2\n3,4.5\n7,1\n").columns == ("it's", "b")


def test_a_sparse_row_leaves_out_zeros_and_first_values(read):
    table = read(HEAD + "{0 a, 1 2.5}\n{0 b, 2 7.5, 3 2}\n{0 c, 1 ?, 2 1}\n{0 d, 1 4, 3 2}\n")
    np.testing.assert_array_equal(table.values, [[2.5, 0], [0, 7.5], [np.nan, 1], [4, 0]])
    assert table.categories[0].codes.tolist() == [0, 1, 0, 1]


def test_instance_weights_weigh_unless_dropped(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 4000)
    text = HEAD + "".join(f"s{row},{row}.5,{row % 7}.5,1\n" for row in range(900)) + "z,1,2,3,{2.5}\n"
    table, unweighed = read(text), read(text, drop=("instance weight",))
    assert table.weights.tolist() == [1] * 900 + [2.5] and unweighed.weights is None
    assert table.columns == unweighed.columns == ("net sales", "visits")


def test_unquoted_names_with_spaces_and_empty_cells(read):
    table = read(HEAD + "New York,1.5,,1 % note\n'a, b' , 2.5,3.5,\nSan Luis Rey,7,1,2\nOslo,4,2,2\n")
    assert table.names == ["New York", "a, b", "San Luis Rey", "Oslo"]
    np.testing.assert_array_equal(table.values[:2], [[1.5, np.nan], [2.5, 3.5]])
