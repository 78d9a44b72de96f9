import numpy as np
import pandas as pd
import pytest

RARE, EVEN = np.arange(60) == 7, np.arange(60) % 2


@pytest.mark.parametrize("flag", [RARE * 1, EVEN])
def test_a_flag_is_tabulated_and_not_clustered(take, measured, flag):
    table = take(frame := measured.assign(left=flag))
    assert (table.columns, table.categories[0].levels) == (tuple("abc"), ("0", "1"))
    assert take(frame, columns=("a", "left")).columns == ("a", "left")


def test_where_flags_are_the_data_only_rare_ones_go(take, measured):
    frame = measured.assign(**{name: np.roll(EVEN, place) for place, name in enumerate("pqrs")}, t=RARE * 1)
    assert take(frame).columns == tuple("abcpqrs")
    assert take(frame[[*"apqt"]]).columns == tuple("apqt")


def test_a_sum_goes_wherever_it_stands_and_however_it_is_rounded(take, measured, said):
    frame = measured.assign(all=measured.sum(axis=1).round(1))
    for order in (["all", *"abc"], ["a", "all", *"bc"], [*"abc", "all"]):
        assert (table := take(frame[order])).columns == tuple("abc")
    assert "Left out all, which is the sum of a, b, c" in said(table)
    assert take(frame.assign(age=np.sqrt(np.arange(60)))).columns == (*"abc", "age")


def test_what_is_only_near_a_sum_stays(take, measured):
    noise = np.random.default_rng(1).normal(size=60)
    assert "d" in take(measured.assign(d=measured.sum(axis=1) + noise)).columns
    assert len(take(measured.assign(b=measured.a, c=np.abs(noise) / 1e4)).columns) == 3


def test_a_total_of_some_scattered_columns(take, measured):
    others = {name: np.sqrt(np.roll(measured.a, shift)) for shift, name in enumerate("pqrs", 1)}
    frame = measured.assign(**others, total=measured.sum(axis=1))
    assert take(frame).columns == tuple("abcpqrs")


def test_a_ratio_that_hides_in_the_rounding_is_no_part(take, measured, said):
    money = (measured[["a", "b"]] * 100).round()
    table = take(money.assign(ratio=measured.c / 100, total=money.a + money.b))
    assert "Left out total, which is the sum of a, b and would" in said(table)


def test_dropping_a_column_lets_no_other_in(take, measured):
    frame = measured.assign(all=measured.sum(axis=1), flag=EVEN + 1)
    assert take(frame, drop=("b", "c")).columns == ("a",)


def test_a_total_of_subtotals_with_one_mistyped_cell(take):
    parts = np.random.default_rng(0).integers(100, 900, (60, 8)) * [1, 10, 10, 100, 100, 100, 10, 10]
    frame = pd.DataFrame(parts, columns=[*"abcdefgh"])
    frame = frame.assign(left=frame.a + frame.b + frame.c, right=frame.d + frame.e + frame.f)
    frame["total"] = frame.left + frame.right + 9000 * (frame.index == 7)
    table = take(frame)
    assert "total" not in table.columns or "total" in [one.column for one in table.doubts if one.is_close]
