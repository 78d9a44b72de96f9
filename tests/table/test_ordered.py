import pytest

from nearmean.table.ordered import is_ordered


@pytest.mark.parametrize(
    "names",
    [
        "22:00|23:00|00:00|01:00",
        "kWh 07:00|kWh 08:00|kWh 09:00|kWh 10:00",
        "Nov|Dec|Jan|Feb",
        "sales_january|sales_february|sales_march|sales_april",
        "销量 1月|销量 2月|销量 3月|销量 4月",
        "2018|2019|2020|2021",
        "2020-11-30|2020-12-31|2021-01-31|2021-02-28",
        "t0|t7|t14|t21",
        "week 1|week 2|week 3|week 4",
        "|".join(f"alpha{7 * step}" for step in range(9)),
        "0h|0.5h|2h|12h",
    ],
)
def test_times_are_ordered(names):
    assert is_ordered(names.split("|"))


@pytest.mark.parametrize(
    "names",
    [
        "x1|x2|x3|x4",
        "Q1|Q2|Q3|Q4",
        "gdp 2019|gdp 2020|jobs 2019|jobs 2020",
        "marks|decks|junk|maybe",
        "t1|t2",
    ],
)
def test_other_names_are_not(names):
    assert not is_ordered(names.split("|"))
