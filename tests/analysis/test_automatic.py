"""What is done unasked: gross outliers and logarithms."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from nearmean import analyze, load_model
from nearmean.analysis.prepare.gross import find_fences
from nearmean.table import ReadOptions, read_table

pytestmark = pytest.mark.filterwarnings("error")


def weather(rows):
    centres = np.array([[20, 20, 20], [60, 20, 40], [20, 60, 60]])[np.arange(rows) % 3]
    values = centres + np.random.default_rng(0).normal(0, 3, (rows, 3))
    return pd.DataFrame(values.round(2), columns=["wind", "snow", "rain"])


def amounts(rows):
    logs = np.array([[2, 2, 2, 2], [5, 2, 5, 2], [2, 5, 5, 7]])[np.arange(rows) % 3] * 1.3
    values = np.exp(logs + np.random.default_rng(0).normal(size=(rows, 4)) * 0.9)
    return pd.DataFrame(values.round(2), columns=["food", "rent", "fuel", "travel"])


def has_gross(values):
    every = ReadOptions(columns=(f"1..{values.shape[1]}",), keep_totals=True)
    return find_fences(read_table(values, every)) is not None


@pytest.mark.parametrize("options", [{}, {"k": 3}, {"k": 3, "scale": "log"}, {"start_rows": [1, 2, 3]}])
def test_a_mistyped_cell_gives_the_answer_of_the_table_without_its_row(tmp_path, options):
    frame = weather(90)
    clean = analyze(frame.drop([5, 40]), **options)
    frame.loc[5, "wind"], frame.loc[40, "rain"] = 20_500, -41_000
    result = analyze(frame, **options)
    assert result.numbers[[5, 40]].tolist() == [0, 0] and result.outliers[[5, 40]].all()
    assert np.delete(result.numbers, [5, 40]).tolist() == clean.numbers.tolist()
    assert (result.sse, result.explained) == pytest.approx((clean.sse, clean.explained))
    assert [str(note) for note in result.notes] == [
        "Set aside as gross outliers, in cluster 0 (2): row 6 (wind = 20,500), row 41 (rain = -41,000). "
        "--trim 0 keeps every row."
    ]
    assert result.to_dict(trace=True)["rows"][5]["distance"] is None and 5 not in result.projection.rows
    result.save(tmp_path / "m.json")
    prediction = load_model(tmp_path / "m.json").predict(frame)
    assert prediction.numbers.tolist() == result.numbers.tolist() and prediction.far[5]


def test_a_gross_outlier_can_be_kept_and_cannot_be_a_start(tmp_path):
    frame = weather(90)
    frame.loc[5, "wind"] = 20_500
    assert analyze(frame, 3, trim=0).numbers.min() == 1
    analyze(frame, 3).write(tmp_path / "r.html", tmp_path / "r.xlsx")
    with pytest.raises(ValueError, match="row 6 is a gross outlier"):
        analyze(frame, start_rows=[1, 6])


def test_a_far_row_and_a_small_far_group_stay():
    values = weather(600).to_numpy().copy()
    values[0] = [150, 170, 160]
    assert not has_gross(values[:31])
    values[:5] += 5000
    assert not has_gross(values)
    values = weather(600).to_numpy().copy()
    values[:5, 0] = [9e4, 2e5, 6e4, 5e5, 3e5]
    assert has_gross(values)
    values[:5, 1] = [7e4, 3e5, 5e4, 4e5, 2e5]
    assert not has_gross(values)


@pytest.mark.parametrize(("top", "visits_more"), [(1, True), (2, True), (15, True), (3, False), (15, False)])
def test_the_top_customers_are_no_errors(top, visits_more):
    rng = np.random.default_rng(0)
    values = np.c_[rng.poisson(6, 1000) + 1, rng.integers(18, 70, 1000), rng.normal(300, 60, 1000)]
    values[:top, 2] = rng.uniform(4000, 20_000, top)
    values[:top, 0] += 15 * visits_more
    assert not has_gross(values)


def test_one_code_in_many_rows_and_columns_is_gross():
    values = weather(600).to_numpy().copy()
    values[:6, :2] = 88_888
    assert has_gross(values)


def test_clean_clouds_seldom_lose_a_row():
    rng = np.random.default_rng(0)
    draws = [
        rng.normal,
        rng.exponential,
        lambda size: rng.lognormal(0, 2, size),
        lambda size: 10 + rng.standard_t(2, size),
        lambda size: rng.pareto(1.5, size),
        lambda size: rng.zipf(2.5, size) * 1.0,
    ]
    tables = [draw(size=(rows, 4)) for draw in draws for rows in (20, 100, 1000) for _ in range(10)]
    assert sum(map(has_gross, tables)) <= len(tables) / 50


@pytest.mark.parametrize("k", [None, 3])
def test_logarithms_are_taken_where_only_they_show_groups(k):
    result = analyze(amounts(300), k)
    assert result.options.scale == "log" and "--scale z" in str(result.notes[0])
    assert adjusted_rand_score(np.arange(300) % 3, result.numbers) > 0.95
    assert analyze(amounts(300), k, scale="z").automatic == []


@pytest.mark.parametrize("name", ["cloud", "counts", "plain groups"])
def test_logarithms_are_not_taken_elsewhere(name):
    rng = np.random.default_rng(0)
    values = {
        "cloud": rng.lognormal(0, 0.4, (400, 4)),
        "counts": rng.poisson(1.2, (1500, 2)) * 1.0,
        "plain groups": rng.normal(10, 1, (400, 3)) + 90 * (np.arange(400) % 10 == 0)[:, None],
    }[name]
    assert analyze(values, 2, columns=f"1..{values.shape[1]}").options.scale == "z"


def test_a_stream_takes_the_decisions_of_memory(tmp_path):
    frame = amounts(90_000)
    frame.loc[[7, 88_000], "rent"] = [3e12, -4e12]
    frame.to_csv(tmp_path / "t.csv", index=False)
    whole, streamed = (analyze(tmp_path / "t.csv", 3, tol=0, memory=memory) for memory in (None, "1MB"))
    assert streamed.table.is_sample and len(whole.automatic) == 2
    assert list(map(str, streamed.automatic)) == list(map(str, whole.automatic))
    assert streamed.sse == pytest.approx(whole.sse)
    assert np.concatenate([one for _, one, _ in streamed.labelled()]).tolist() == whole.numbers.tolist()


@pytest.mark.filterwarnings("default")
def test_dask_workers_take_the_decisions_of_memory(tmp_path):
    distributed = pytest.importorskip("distributed")
    frame = amounts(3000)
    frame.loc[2500, "rent"] = 3e12
    for part in range(3):
        frame[1000 * part :][:1000].to_parquet(tmp_path / f"{part}.parquet", index=False)
    with distributed.LocalCluster(n_workers=2, processes=False, dashboard_address=None) as cluster:
        shared = analyze(tmp_path, 3, tol=0, scheduler=cluster.scheduler_address)
    whole = analyze(tmp_path, 3, tol=0)
    assert len(whole.automatic) == 2 and list(map(str, shared.automatic)) == list(map(str, whole.automatic))
    assert shared.sse == pytest.approx(whole.sse)


def test_transposed_columns_are_not_scaled_again():
    assert analyze(weather(30), 2, transpose=True).options.scale == "none"


def provinces():
    """Long-tailed columns that rise and fall together."""
    rng = np.random.default_rng(0)
    return (rng.lognormal(6, 0.5, (31, 1)) * rng.lognormal(0, 0.12, (31, 8))).round(1)


def test_a_row_that_is_large_throughout_is_no_slip():
    values = provinces()
    values[values[:, 0].argmax()] *= 3
    assert not has_gross(values)


def test_the_method_says_that_transposed_columns_were_standardised():
    assert str(analyze(weather(30), 2, transpose=True).method[0]).startswith("Columns are z-scored")


def test_logarithms_are_taken_where_z_scores_show_the_same_groups_but_misplace_rows():
    result = analyze(Path(__file__).parents[2] / "examples" / "customers.csv")
    assert result.options.scale == "log" and result.k == 4
    assert not any("Try --scale log" in str(note) for note in result.notes)


@pytest.mark.parametrize("k", [None, 3])
def test_heavy_tails_take_logarithms_and_no_cluster_of_one(k):
    rng = np.random.default_rng(5)
    revenue = np.r_[4e9, 2e9, rng.lognormal(16, 1.7, 118)]
    profit = np.r_[-2e9, 1.9e9, revenue[2:] * rng.normal(0.3, 0.25, 118)]
    counts = np.floor(np.exp(1 + 1.5 * rng.normal(size=(3000, 3))))
    for values in (np.c_[revenue, profit], counts):
        result = analyze(values, k, columns=f"1..{values.shape[1]}")
        assert result.options.scale == "log" and min(cluster.size for cluster in result.clusters) >= 3
    assert "steer the clusters" in str(result.notes[0]) and (k or result.choice.structure == "none")


@pytest.mark.parametrize("k", [None, 6])
def test_one_far_row_takes_no_cluster_and_merges_none(k):
    rng, truth = np.random.default_rng(0), np.arange(600) % 6
    values = rng.uniform(-10, 10, (6, 20))[truth] + rng.normal(0, 4, (600, 20))
    values[500] = values.mean(axis=0) + values.std(axis=0) * rng.choice([-10, 10], 20)
    result = analyze(values, k)
    assert np.flatnonzero(result.numbers == 0).tolist() == [500] and "cluster alone" in str(result.notes[0])
    assert adjusted_rand_score(truth, result.numbers) > 0.98
    assert result.model.predict(values).numbers.tolist() == result.numbers.tolist()
    assert analyze(values, k, trim=0).numbers.min() == 1


def test_a_far_province_may_stand_alone():
    values = provinces()
    values[0] = 2 * values.max(axis=0)
    result = analyze(values, 3)
    assert result.options.scale == "z" and result.clusters[0].members.tolist() == [0]
