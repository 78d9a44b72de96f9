import numpy as np
import pytest


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a - b - c - 1", lambda t: t.a - t.b - t.c - 1),
        ("a + b * c / 2", lambda t: t.a + t.b * t.c / 2),
        ("-(a + 1e1) * -.5", lambda t: (t.a + 10) * 0.5),
        ("LOG(abs(A - 100))", lambda t: np.log(100 - t.a)),
        ("（`a`＋[b]）÷c", lambda t: (t.a + t.b) / t.c),
    ],
)
def test_arithmetic(take, measured, formula, expected):
    table = take(measured, derive=(f"x={formula}",))
    assert table.columns == ("a", "b", "c", "x")
    assert table.values[:, 3] == pytest.approx(expected(measured).to_numpy())


def test_a_formula_may_use_an_earlier_one_and_dates(take, measured):
    frame = measured.assign(start="2020-02-27", end=["2020-03-01", "2020-03-03"] * 30)
    table = take(frame, derive=("days=end - start", "daily=a / days"), columns=("daily",))
    assert table.values[:, 0] == pytest.approx((measured.a / ([3, 5] * 30)).to_numpy())


def test_what_is_undefined_is_blank_and_counted(take, measured, said):
    measured.loc[[3, 7], "b"], measured.loc[9, "b"], measured.loc[11, "b"] = 0, np.nan, -999
    table = take(measured, derive=("x=1 / (a / b)",))
    assert np.flatnonzero(np.isnan(table.values[:, 3])).tolist() == [3, 7, 9, 11]
    assert "Blanks in x from a division by zero or a logarithm of zero or less: 2." in said(table)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("x=a / peple", r"character 5 \(a / →peple\).*Did you mean people"),
        ("x=a b", r"a →b.*One of \+"),
        ("x=(a + b", "closing bracket"),
        ("x=a ** 2", r"a \*→\* 2"),
        ("x=a.real", "a→.real"),
        ("x=__import__('os')", "no function __import__"),
        ("x=men(a)", "Did you mean mean"),
        ("x=sum(a)", "Give --per"),
        ("x=sum(a) / b", "b has a value for each line"),
        ("x=sum(max(a))", "not another total"),
        ("x=a + town", "town holds no numbers"),
        ("a=b", "has a column a already"),
        ("a / b", "takes a name"),
        ("x=" + "(" * 200 + "a" + ")" * 200, "limit of 100 operations"),
        ("x=" + "+".join("a" * 200), "limit of 100 operations"),
        ("x=" + "(" * 5000, "limit of 1,000 characters"),
    ],
)
def test_refusals(take, measured, entry, message):
    with pytest.raises(ValueError, match=message):
        take(measured.assign(people=measured.a * 3, town="Ely"), derive=(entry,))
