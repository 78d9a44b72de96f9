import numpy as np
import pandas as pd
import pytest

from nearmean import analyze

CORNERS = np.array([[10, 0], [0, 9], [0, 0]])


def panel():
    """In the second year two clusters swap ranks, and one town moves."""
    rng, years = np.random.default_rng(0), []
    for year, corners in ((2019, CORNERS), (2020, CORNERS[[1, 0, 2]])):
        truth = np.arange(24) % 3
        truth[0] = 2 * (year == 2020)
        frame = pd.DataFrame(20 + corners[truth] + rng.normal(size=(24, 2)) * 0.5, columns=["wind", "snow"])
        years.append(
            frame.assign(town=[f"Town {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"], year=year)
        )
    return (
        pd.concat(years)
        .sample(frac=1, random_state=0)
        .reset_index(drop=True)[["town", "year", "wind", "snow"]]
    )


def test_each_group_is_as_with_where_and_only_the_mover_changed():
    result = analyze(panel(), 3, by="year")
    assert list(result.groups) == ["2019", "2020"]
    assert result.groups["2020"].sse == pytest.approx(analyze(panel(), 3, where="year=2020").sse)
    assert list(result.changes) == ["Town A"]


def test_an_export_has_the_files_rows_in_order(tmp_path):
    frame = panel().astype({"year": float})
    frame.loc[5, "year"] = np.nan
    result = analyze(frame, 3, by="year")
    result.write(tmp_path / "r.parquet")
    export = pd.read_parquet(tmp_path / "r.parquet")
    pd.testing.assert_frame_equal(export.iloc[:, :4], frame, check_dtype=False)
    assert export.cluster.isna().tolist() == frame.year.isna().tolist()
    assert export.cluster[frame.year == 2020].tolist() == result.groups["2020"].numbers.tolist()


def test_a_long_table_is_spread_and_then_split():
    long = panel().melt(["town", "year"], var_name="indicator")
    assert list(analyze(long, 3, by="year").changes) == ["Town A"]
    one = analyze(long[long.indicator == "wind"].drop(columns="indicator"), 2, by="year")
    assert [each.n_rows for each in one.groups.values()] == [24, 24]


def test_groups_with_no_shared_names_have_no_changes():
    result = analyze(panel().drop(columns="town"), 3, by="year")
    assert "changes" not in result.listings
    assert result.groups["2020"].centres == pytest.approx(result.groups["2019"].centres, abs=1.5)


def test_refusals(tmp_path):
    with pytest.raises(ValueError, match="Where year = 2019: 30 clusters"):
        analyze(panel(), 30, by="year")
    with pytest.raises(ValueError, match=r"mean.* year"):
        analyze(panel(), 3, by="yaer")
    with pytest.raises(ValueError, match="Choose one with --where"):
        analyze(panel(), 3, by="year").save(tmp_path / "m.json")


def test_what_names_the_rows_of_a_group_is_not_clustered():
    frame = panel().sort_values(["year", "town"])
    frame = frame.assign(town=frame.town.rank(method="dense").astype(int))
    result = analyze(frame, 3, by="year")
    assert result.first.table.columns == ("wind", "snow")
    assert list(result.changes) == ["1"]
