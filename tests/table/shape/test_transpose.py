import numpy as np

from nearmean.table import ReadOptions, read_new_rows


def test_distances_follow_from_correlations(take, panel):
    table = take(panel, transpose=True)
    assert (table.names, table.columns[0]) == ([*"abc"], "Town A 2021")
    squares = ((table.values[:, None] - table.values) ** 2).sum(axis=2)
    np.testing.assert_allclose(squares, 2 * 59 * (1 - panel[[*"abc"]].corr()), atol=1e-9)
    new = read_new_rows(panel, table.columns, table.blanks, ReadOptions(transpose=True), table.name_column)
    np.testing.assert_array_equal(new.values, table.values)
