from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nearmean import analyze
from nearmean.table import ReadOptions, read_new_rows, read_table
from nearmean.wording import InputError


@pytest.fixture
def long(panel):
    return panel.melt(["town", "year"], var_name="indicator")


def test_pivot_agrees_with_pandas(take, panel):
    frame = panel.assign(area=np.tile(np.arange(20) / 7, 3)).drop([30])
    table, expected = take(frame, pivot="year"), frame.pivot(index="town", columns="year", values=[*"abc"])
    assert table.columns == ("area", *(f"{name} {year}" for name, year in expected))
    assert table.names == list(expected.index)
    np.testing.assert_array_equal(table.values[:, 1:], expected)


def test_columns_are_named_before_or_after_spreading(take, panel):
    table = take(panel, pivot="year", columns=("a,b 2020",), drop=("a 2019",))
    assert table.columns == ("a 2020", "a 2021", "b 2020")


def test_repeats_are_named(take, panel):
    with pytest.raises(InputError, match="Rows 4 and 61 both have town=Town D, year=2021"):
        take(pd.concat([panel, panel[3:4]], ignore_index=True), pivot="year")


def test_a_long_table_is_spread(take, long, panel, said):
    table = take(long.assign(unit=long.indicator + "s", power=long.indicator.map(ord)))
    np.testing.assert_array_equal(table.values, panel[[*"abc"]])
    assert (table.columns, table.names[0]) == (tuple("abc"), "Town A 2021")
    assert "Spread 180 rows into 60" in said(table)
    assert take(long, where=("year=2020",)).values.shape == (20, 3)
    assert take(long, pivot="year").values.shape == (20, 9)
    assert take(long, pivot="none").n_rows == take(long, columns=("value",)).n_rows == 180


def test_sdmx_with_a_bloc(read):
    areas = ["AT", "BE", "DE", "EU27_2020", "FR", "IT", "SE"]
    lines = [
        f"X:Y(1.0),01/02/24 23:00:00,A,{area},{year},{place**2 + year / 8},{'p' * (year == 2021)}\n"
        for place, area in enumerate(areas)
        for year in (2019, 2020, 2021)
    ]
    table = read("DATAFLOW,LAST UPDATE,freq,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG\n" + "".join(lines))
    assert (table.columns, table.names) == (("2019", "2020", "2021"), areas[:3] + areas[4:])


def test_indicators_with_a_column_for_each_year(take, long):
    wide = long.pivot(index=["town", "indicator"], columns="year", values="value").reset_index()
    assert take(wide).columns[:4] == ("2019 a", "2019 b", "2019 c", "2020 a")


def test_what_is_not_long_stays(take, panel):
    rng = np.random.default_rng(0)
    trial = pd.DataFrame({"site": rng.choice([*"pqrstuv"], 60), "sex": ["f", "m"] * 30, "value": panel.a})
    assert take(trial).n_rows == take(panel).n_rows == take(panel.rename(columns={"a": "value"})).n_rows == 60


def test_new_rows_are_spread_as_the_model_was(take, long, panel):
    for frame, options in (long, {}), (panel, {"pivot": "year"}), (long, {"pivot": "year"}):
        table = take(frame, **options)
        new = read_new_rows(
            frame[frame.town == "Town C"], table.columns, table.blanks, named_by=table.name_column
        )
        rows = [table.names.index(name) for name in new.names]
        np.testing.assert_array_equal(new.values, table.values[rows])


def test_a_joined_key_with_two_units(read):
    areas = ["AT", "BE", "DE", "EA20", "FR", "IT", "SE"]
    lines = [
        f"A,{unit},{area}\t{size * (place + 1.5)} p\t{size * place**2} \n"
        for unit, size in (("PC", 1), ("THS", 900))
        for place, area in enumerate(areas)
    ]
    table = read(text := "freq,unit,geo\\TIME_PERIOD\t2019 \t2020 \n" + "".join(lines))
    assert (table.columns[:2], table.names) == (("2019 PC", "2019 THS"), areas[:3] + areas[4:])
    np.testing.assert_array_equal(read(text, where=("unit=THS",)).values, table.values[:, 1::2])


def test_a_list_names_columns_as_commas_do(panel):
    result = analyze(panel, 2, pivot=["year"], name=("town",))
    assert (result.n_rows, result.table.columns[0]) == (20, "a 2019")


def test_a_spread_that_would_be_nearly_all_blank_is_refused_before_it_is_made():
    lines = np.arange(2400)
    log = pd.DataFrame({"buyer": [f"b{n // 2}" for n in lines], "item": [f"i{n % 999}" for n in lines]})
    log["amount"] = np.random.default_rng(0).uniform(1, 9, len(log))
    options = ReadOptions(pivot="item", name="buyer")
    with pytest.raises(InputError, match=r"1,200 rows by 999 columns, 0.20% filled.*--missing zero"):
        read_table(log, options)
    with pytest.raises(InputError, match=r"needs 74 MB.*--memory"):
        read_table(log, replace(options, missing="zero"), "50MB")
    assert read_table(log, replace(options, missing="zero")).values.shape == (1200, 999)
