import pytest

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
