import io

import numpy as np
import pytest

from nearmean.table import ReadOptions, read_table
from nearmean.wording import InputError


def test_a_doubtful_column_follows_the_others(read):
    assert read("a;b\n1.234;2,5\n2.500;3,25\n").values.tolist() == [[1234, 2.5], [2500, 3.25]]
    assert read("a;b\n1.234;2.5\n2.500;3.25\n").values.tolist() == [[1.234, 2.5], [2.5, 3.25]]
    assert read('a,b\n"1,234",2\n"2,500",7\n').values.tolist() == [[1234, 2], [2500, 7]]


def test_an_ambiguous_decimal_mark_stops_with_its_cell(read):
    text = "a;b\n1,234;2\n2,500;7\n"
    with pytest.raises(InputError, match=r'"1,234" \(source row 2, column a\).*--decimal'):
        read(text)
    assert read(text, decimal="comma").values[0, 0] == 1.234
    assert read(text, decimal="point").values[0, 0] == 1234


def test_thousands_commas_among_decimal_commas_stop(read):
    with pytest.raises(InputError, match='"1,458"'):
        read("a;b\n780;2,5\n1,458;3,25\n")


def test_one_column_with_decimal_commas_is_not_silently_two(read):
    text = "price\n1,5\n2,25\n7,0\n"
    with pytest.raises(InputError, match="one number or two"):
        read(text)
    assert read(text, decimal="comma").values.ravel().tolist() == [1.5, 2.25, 7]


def test_only_numbers_vote(read):
    lines = [
        f"192.168.100.1{row}1,{'1.234.567' if row == 3 else 'abc'[row % 3]},12.34{row}\n" for row in range(9)
    ]
    assert read("ip,note,x\n" + "".join(lines)).values[:2, 0].tolist() == [12.34, 12.341]


@pytest.mark.parametrize("title", ["", "price\n"])
@pytest.mark.parametrize(
    ("cells", "decimal", "numbers"),
    [
        ("1,200 1,350 12,000 11,050", "point", [1200, 1350, 12000, 11050]),
        ("1,5 1,7 NA -2,25 3,1", "comma", [1.5, 1.7, -2.25, 3.1]),
        ("1,200.50 1,350.25 4,100.00", "point", [1200.5, 1350.25, 4100]),
        ("1,200,300 1,350,100 4,100,900", "point", [1200300, 1350100, 4100900]),
        ("$1,200 $1,350 $4,100", "point", [1200, 1350, 4100]),
        ("1,5% 1,7% 2,4%", "comma", [1.5, 1.7, 2.4]),
    ],
)
def test_a_pasted_column_is_not_cut_at_its_commas(read, title, cells, decimal, numbers):
    text = title + cells.replace(" ", "\n") + "\n"
    with pytest.raises(InputError, match="one number or two"):
        read(text)
    assert read(text, decimal=decimal).values.ravel().tolist() == numbers


def test_lines_without_a_comma_show_that_it_is_one_column(read):
    assert read("1,200\n987\n1,350\n12,000\n640\n").values.ravel().tolist() == [1200, 987, 1350, 12000, 640]
    assert read("1,5\n2\n1,75\n3\n").values.ravel().tolist() == [1.5, 2, 1.75, 3]


def test_pairs_of_integers_are_two_columns(read, as_text):
    pairs = np.random.default_rng(0).integers(0, 200, (100, 2)).tolist()
    assert read(as_text(pairs)).values.tolist() == pairs
    assert read("1,5\n7,2\n3,3\n", header="none").values.tolist() == [[1, 5], [7, 2], [3, 3]]


def test_piped_pairs_are_two_columns_unless_they_look_like_thousands(monkeypatch, said):
    def piped(text, **options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return read_table("-", ReadOptions(**options))

    table = piped("3,9\n2,6\n8,4\n")
    assert table.values.tolist() == [[3, 9], [2, 6], [8, 4]] and "--decimal comma" in said(table)
    assert piped("3,9\n2,6\n8,4\n", decimal="comma").values.ravel().tolist() == [3.9, 2.6, 8.4]
    with pytest.raises(InputError, match="one number or two"):
        piped("1,200\n1,350\n12,000\n")
