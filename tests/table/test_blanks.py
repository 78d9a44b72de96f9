import numpy as np
import pandas as pd
import pytest

from nearmean.table import ReadOptions, read_table
from nearmean.wording import InputError


@pytest.fixture
def gapped(values):
    values[[1, 4, 4], [0, 2, 3]] = np.nan
    return pd.DataFrame(values, columns=list("abcd"))


@pytest.mark.parametrize("rule", [None, "skip", "mean", "median", "zero", "drop"])
def test_each_rule_agrees_with_pandas(gapped, rule):
    fills = {"mean": gapped.mean(), "median": gapped.median(), "zero": 0}
    expected = gapped.dropna() if rule == "drop" else gapped.fillna(fills.get(rule, np.nan))
    table = read_table(gapped, ReadOptions(missing=rule))
    np.testing.assert_allclose(table.values, expected)
    present = expected if rule in ("zero", "drop") else gapped
    np.testing.assert_allclose([table.moments.means, table.moments.sds], [present.mean(), present.std()])
    assert table.kept.tolist() == expected.index.tolist()


@pytest.mark.parametrize("rule", [None, "zero", "mean"])
def test_a_row_with_no_measurement_is_left_out(gapped, rule):
    gapped.iloc[7] = np.nan
    assert 7 not in read_table(gapped, ReadOptions(missing=rule)).kept


def test_dropping_every_row_is_refused():
    with pytest.raises(InputError, match="leaves none"):
        read_table([[1, None], [None, 2], [3, None], [None, 5]], ReadOptions(missing="drop"))


def test_blanks_in_compositions_are_zeros(said):
    rng = np.random.default_rng(0)
    parts = rng.random((30, 5)) * (rng.random((30, 5)) < [1, 1, 0.7, 0.5, 0.2])
    shares = (parts / parts.sum(axis=1, keepdims=True) * rng.uniform(96, 100, (30, 1))).round(2)
    table = read_table(np.where(shares > 0, shares, np.nan))
    np.testing.assert_array_equal(table.values, shares)
    assert "compositions" in said(table)


def test_a_share_that_is_missing_is_not_zero():
    shares = np.random.default_rng(0).dirichlet([9, 9, 9], 30) * 100
    shares[3, 1] = np.nan
    assert np.isnan(read_table(shares).values[3, 1])


def test_a_table_that_is_blank_throughout_keeps_its_columns():
    rng = np.random.default_rng(0)
    ratings = np.where(rng.random((80, 10)) < 0.3, rng.integers(1, 6, (80, 10)), np.nan)
    assert len(read_table(ratings).columns) == 10
