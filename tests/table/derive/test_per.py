"""pandas is the oracle."""

import numpy as np
import pandas as pd
import pytest

from nearmean.table import ReadOptions, read_table
from nearmean.table.read import read_parts

FORMULAS = (
    "R=days_since(date)",
    "F=distinct(order)",
    "M=sum(quantity * price)",
    "each=M / count()",
    "span=max(date) - min(date)",
    "spread=sd(price)",
    "usual=mean(quantity)",
)


def orders(lines=1500, members=60):
    rng = np.random.default_rng(0)
    order = np.sort(rng.integers(lines // 2, size=lines))
    member = rng.integers(members, size=lines // 2)[order]
    return pd.DataFrame(
        {
            "member": [f"M{number:05}" for number in member],
            "order": [f"A{number}" for number in order],
            "date": pd.Timestamp("2023-01-01") + pd.to_timedelta(order * 800 // lines, "D"),
            "quantity": rng.integers(1, 9, lines),
            "price": rng.uniform(1, 90, lines).round(2),
            "city": np.array(["Ely", "Bath", "York"])[member % 3],
            "age": 20 + member * 7 % 41,
        }
    )


def expected(log, last=None):
    each = log.assign(amount=log.quantity * log.price).groupby("member", sort=False)
    columns = [
        ((last or log.date.max()) - each.date.max()).dt.days,
        each.order.nunique(),
        each.amount.sum(),
        each.amount.mean(),
        (each.date.max() - each.date.min()).dt.days,
        each.price.std(),
        each.quantity.mean(),
    ]
    return pd.concat(columns, axis=1).astype(float)


def check(table, oracle):
    assert table.names == list(oracle.index)
    assert table.values == pytest.approx(oracle.to_numpy(), nan_ok=True)


def test_aggregates_and_what_comes_along(take):
    table = take(log := orders(), per="member", derive=FORMULAS, profile=("age",))
    check(table, expected(log))
    assert [column.name for column in table.original][:4] == ["member", "city", "age", "R"]
    assert [one.name for one in table.categories] == ["city"]
    assert table.profiled[0].numbers.tolist() == log.groupby("member", sort=False).age.first().tolist()


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_log_beyond_the_memory_is_dealt_into_files(tmp_path, suffix):
    log, path = orders(170_000, 3000), tmp_path / f"log{suffix}"
    (log.to_csv if suffix == ".csv" else log.to_parquet)(path, index=False)
    table = read_table(path, ReadOptions(per="member", derive=FORMULAS, where=("quantity>1",)), "16MB")
    check(table, expected(log[log.quantity > 1]))
    assert [one.name for one in table.categories] == ["city"]


def test_by_counts_the_days_from_one_end():
    parts = read_parts(log := orders(), ReadOptions(per="member", derive=FORMULAS, by="city"), None)
    for city, table in parts.tables.items():
        check(table, expected(log[log.city == city], log.date.max()))


@pytest.mark.parametrize(
    "form",
    [
        "%Y/%m/%d 13:05",
        "%Y年%m月%d日",
        "%Y%m%d",
        "%d.%m.%Y",
        "%m/%d/%Y 1:05 PM",
        "%d/%m/%y",
        "%d-%b-%y",
        "unix",
    ],
)
def test_dates_as_people_write_them(read, form):
    log = orders()
    dates = log.date.astype("datetime64[s]").astype(int) if form == "unix" else log.date.dt.strftime(form)
    table = read(log.assign(date=dates).to_csv(index=False), per="member", derive=FORMULAS[:1])
    check(table, expected(log).iloc[:, :1])


def test_dates_that_cannot_be_read_are_refused(take):
    log = orders()
    early = log[log.date.dt.day <= 12]
    with pytest.raises(ValueError, match="tells the day from the month"):
        take(early.assign(date=early.date.dt.strftime("%d/%m/%Y")), per="member")
    log = log.assign(date=log.date.astype(str))
    log.loc[70, "date"] = "2023-02-30"
    with pytest.raises(ValueError, match="source row 71, column date, 2023-02-30 is no date"):
        take(log, per="member")


def test_lines_without_a_name_are_left_out_and_counted(read, said):
    log = orders()
    numbers = log.member.str[1:].astype(float).add(17_000).mask(log.index % 100 == 0)
    table = read(
        log.assign(member=numbers).to_csv(index=False, na_rep="NULL"), per="member", derive=("n=count()",)
    )
    assert dict(zip(table.names, table.values[:, 0], strict=True)) == {
        f"{name:.0f}": count for name, count in numbers.value_counts().items()
    }
    assert [one.name for one in table.categories] == ["city"]
    assert "lines with a blank in member: 15" in said(table)


def test_a_log_is_grouped_unasked(take, said):
    table = take(log := orders().rename(columns={"price": "unit price"}))
    assert table.columns == ("days since last record", "frequency", "total quantity", "total amount")
    assert table.values[:, 3].sum() == pytest.approx((log.quantity * log["unit price"]).sum())
    assert table.values[:, 1].tolist() == log.groupby("member", sort=False).order.nunique().tolist()
    lines = take(log.drop(columns="order")).values[:, 1]
    assert lines.tolist() == log.groupby("member", sort=False).size().tolist()
    assert "(--per none)" in said(table) and "--per none" not in said(take(log, per="member"))
    assert take(log, per="none").n_rows == take(log, columns=("quantity", "unit price")).n_rows == len(log)


@pytest.mark.parametrize("step", ["YS", "MS", "D"])
def test_a_panel_is_no_log(take, step):
    days = pd.date_range("2001-01-01", periods=6, freq=step)
    frame = pd.DataFrame({"store": np.repeat([f"S{n}" for n in range(30)], 6), "date": np.tile(days, 30)})
    frame[["a", "b"]] = np.random.default_rng(0).uniform(1, 9, (180, 2)).round(2)
    assert take(frame).n_rows == 180


def test_dated_rows_of_a_place_are_no_log(take):
    assert take(orders().rename(columns={"member": "district"})).n_rows == 1500


@pytest.mark.parametrize(
    ("part", "first", "key"),
    [
        ("hour", "00:00", lambda dates: dates.hour),
        ("weekday", "Mon", lambda dates: dates.day_of_week),
        ("month", "Jan", lambda dates: dates.month),
        ("quarter", "Q1", lambda dates: dates.quarter),
        ("year", "2023", lambda dates: dates.year),
    ],
)
def test_a_part_of_the_date_gives_columns(take, part, first, key):
    log = orders()
    log["date"] += pd.to_timedelta(log.index % 24, "h")
    cells = log.groupby(["member", key(log.date.dt)]).price
    table = take(log, per="member", pivot=f"date:{part}", columns=("price",))
    assert table.columns[0] == f"price {first}"
    check(table, cells.mean().unstack().loc[table.names])
    table = take(log, pivot=f"date:{part}", derive=("spent=sum(price)",))
    check(table, cells.sum().unstack(fill_value=0).loc[table.names])


def test_a_column_that_varies_within_a_name_is_named(take):
    with pytest.raises(ValueError, match="order has several values for one member"):
        take(orders(), per="member", derive=FORMULAS[:1], profile=("order",))
