import numpy as np
import pandas as pd
import pyreadstat
import pytest

from nearmean import analyze

LONG = "how much would you say that you agree with this"


def frame(headers):
    values = np.random.default_rng(0).normal(size=(30, len(headers)))
    return pd.DataFrame(values + 6 * np.eye(len(headers))[np.arange(30) % 2], columns=headers)


@pytest.mark.parametrize(
    ("headers", "labels"),
    [
        (["rent (EUR)", "Income (thousands of euros, at current prices)"], ["rent (EUR)", "Income"]),
        ([f"4. {LONG}: parking", f"4. {LONG}: bus fares"], ["parking", "bus fares"]),
        (
            [
                "3、您对学校食堂的饭菜质量总体上是否感到满意",
                "4、您对学校宿舍的卫生状况总体上是否满意",
                "5、价格",
            ],
            ["Q3", "Q4", "5、价格"],
        ),
        (["rent", LONG], ["rent", "how much would you say that…"]),
        ([f"{LONG} one", f"{LONG} two"], ["X1", "X2"]),
    ],
)
def test_long_headers_get_short_labels_that_the_table_of_variables_explains(headers, labels):
    rows = analyze(frame(headers), 2, columns=headers).listing("variables").rows
    assert [row[0] for row in rows] == labels
    assert [row[1] or row[0] for row in rows] == headers


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_variable_labels_name_the_clusters_and_a_renaming_wins(tmp_path, write):
    path = tmp_path / f"t.{write.__name__[-3:]}"
    write(frame(["va", "vb", "vc"]), str(path), column_labels=["Tourism", "Farming", LONG])
    result = analyze(path, 2, rename="vb=Crops")
    assert [row[:2] for row in result.listing("variables").rows] == [
        ["Tourism", "va"],
        ["Crops", ""],
        ["vc", LONG],
    ]
    assert all("Tourism" in str(one.name) and "Crops" in str(one.name) for one in result.clusters)


def test_the_statistics_are_pandas():
    table = frame(list("abc")).mask(np.eye(30, 3, dtype=bool))
    rows = analyze(table, 2).listing("variables").rows
    expected = table.describe().T[["count", "mean", "std", "min", "max"]]
    np.testing.assert_allclose([row[1:] for row in rows], expected)
