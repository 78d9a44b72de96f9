import numpy as np
import pandas as pd

from nearmean.table import read_new_rows


def test_a_panel_is_named_by_its_key(take, panel):
    table = take(panel.assign(kind=["x", "y", "z", "z"] * 15).drop([5, 33]))
    assert (table.name_column, table.names[0]) == ("town + year", "Town A 2021")
    new = read_new_rows(panel[25:26], table.columns, table.blanks, named_by=table.name_column)
    assert new.names == ["Town F 2020"]


def test_several_columns_may_be_given(take, panel):
    assert take(panel, name="year,town").names[0] == "2021 Town A"


def test_categories_that_repeat_name_nothing(take, measured):
    rng = np.random.default_rng(0)
    kinds = pd.DataFrame({name: rng.choice([*"pqrstuvw"], 60) for name in "xy"})
    assert take(pd.concat([measured, kinds], axis=1)).names is None
