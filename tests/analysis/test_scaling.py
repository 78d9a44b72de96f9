import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.preprocessing import minmax_scale, robust_scale

from nearmean.analysis.prepare.scaling import SCALES, make_scaling
from nearmean.table import ReadOptions, read_table

VALUES = np.random.default_rng(0).lognormal(size=(40, 4)) * [1, 10, 1e3, 1e-3]


def scaling_of(kind, values):
    return make_scaling(
        kind, read_table(values, ReadOptions(columns=(f"1..{values.shape[1]}",), keep_totals=True))
    )


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("z", zscore(VALUES, ddof=1)),
        ("none", VALUES),
        ("minmax", minmax_scale(VALUES)),
        ("robust", robust_scale(VALUES)),
        ("log", zscore(np.log(VALUES), ddof=1)),
        ("share", zscore(VALUES / VALUES.sum(axis=1, keepdims=True), ddof=1)),
    ],
)
def test_agrees_with_scipy_and_scikit_learn(kind, expected):
    np.testing.assert_allclose(scaling_of(kind, VALUES).apply(VALUES), expected, atol=1e-9)


@pytest.mark.parametrize("kind", [kind for kind in SCALES if kind != "km"])
def test_blanks_stay_blank_and_a_row_does_not_depend_on_its_company(kind):
    values = VALUES.copy()
    values[::7, 1] = np.nan
    scaling = scaling_of(kind, values)
    points = scaling.apply(values)
    np.testing.assert_array_equal(np.isnan(points), np.isnan(values))
    np.testing.assert_array_equal(scaling.apply(values[7:8]), points[7:8])


def test_log_adds_one_only_to_columns_with_zeros():
    values = np.array([[0.0, 1], [9, 10], [99, 100]])
    np.testing.assert_allclose(
        scaling_of("log", values).apply(values), [[-1, -1], [0, 0], [1, 1]], atol=1e-12
    )


def test_a_blank_does_not_inflate_the_other_shares():
    values = np.outer(np.arange(1.0, 41), [5, 3, 2])
    scaling = scaling_of("share", values)
    shares = scaling.restore(scaling.apply(np.array([[np.nan, 30, 20]])))
    np.testing.assert_allclose(shares, [[np.nan, 0.3, 0.2]])


def test_rounding_error_in_equal_shares_is_no_signal():
    values = np.outer(VALUES[:, 0], [0.1, 0.7, 0.3])
    assert np.abs(scaling_of("share", values).apply(values)).max() < 1e-12


def test_robust_copes_with_a_column_that_is_mostly_one_value():
    values = np.array([[0.0]] * 9 + [[5.0]])
    assert scaling_of("robust", values).spread[0] == pytest.approx(values.std(ddof=1))


def test_log_ratios_are_those_of_the_textbook_whatever_a_rows_total():
    logs = np.log(VALUES)
    ratios = logs - logs.mean(axis=1, keepdims=True)
    diluted = VALUES * np.arange(1, 41)[:, None]
    np.testing.assert_allclose(scaling_of("clr", diluted).apply(diluted), ratios - ratios.mean(0), atol=1e-9)


def test_a_zero_part_is_replaced_and_the_other_parts_keep_their_ratios():
    values = np.array([[2.0, 48, 50], [0, 30, 70], [10, 45, 45]])
    parts = np.exp(scaling_of("clr", values).transform(values))
    np.testing.assert_allclose(parts[1], [0.013, 0.3 * 0.987, 0.7 * 0.987])
