import numpy as np
import pytest

from nearmean.table import read_new_rows

NORTH, EAST = (np.random.default_rng(0).uniform(0, 1, (60, 2)) + np.array([30, 114])).round(5).T


@pytest.mark.parametrize("form", ["{0} {1}", "({0}, {1})", "{1},{0}", "POINT ({1} {0})", "{0}°N {1}°E"])
def test_a_position_is_two_columns(read, measured, form):
    frame = measured.assign(at=[form.format(*pair) for pair in zip(NORTH, EAST, strict=True)])
    table = read(text := frame.to_csv(index=False), columns=("latitude", "longitude"))
    np.testing.assert_array_equal(table.values.T, [NORTH, EAST])
    assert [column.name for column in table.original] == list(frame)
    assert read(text, drop=("at",)).columns == tuple("abc")
    new = read_new_rows(frame[:1].assign(at=form.format(43.8, 87.6)), table.columns, table.blanks)
    assert new.values.tolist() == [[43.8, 87.6]]


def test_an_interval_is_no_position(take, measured):
    frame = measured.assign(ci=[f"({low:.2f}, {low + 3:.2f})" for low in NORTH])
    assert take(frame).columns == tuple("abc")
