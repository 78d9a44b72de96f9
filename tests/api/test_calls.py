import numpy as np
import pandas as pd
import pytest

import nearmean as package
from nearmean import analyze, load_model

TOWNS = "examples/towns.csv"


def test_analyze_is_the_command(nearmean):
    result = analyze(TOWNS, range(2, 5), scale="log", drop="health", refine=False)
    options = (TOWNS, "-k", "2..4", "--scale", "log", "--drop", "health", "--refine", "off")
    assert result.to_dict(trace=True) == nearmean(*options, "--json", "--trace").json
    assert repr(result) + "\n" == nearmean(*options).out


def test_a_dataframe_gives_the_same_clusters_and_a_call_that_repeats_them():
    data = pd.read_csv(TOWNS, skiprows=1)
    assert list(analyze(data, 3).numbers) == list(analyze(TOWNS, 3).numbers)
    result = analyze(data, start=data.iloc[:3, 1:].to_numpy(), max_iter=1)
    again = eval(result.command, {"nearmean": package, "data": data})
    assert (
        list(again.numbers)
        == list(result.numbers)
        == list(analyze(data, start_rows=[1, 2, 3], max_iter=1).numbers)
    )


def test_the_callers_array_is_left_alone():
    data = np.random.default_rng(0).lognormal(size=(30, 3))
    before = data.copy()
    for options in ({"scale": "none"}, {"metric": "cosine"}, {"scale": "share"}):
        analyze(data, 2, **options).to_dict(trace=True)
    np.testing.assert_array_equal(data, before)


def test_a_result_writes_and_saves_itself_but_not_over_its_input():
    result = analyze(TOWNS, 3)
    result.write("rows.csv")
    assert list(pd.read_csv("rows.csv").iloc[:, -3]) == list(result.numbers)
    result.save("model.json")
    assert list(load_model("model.json").predict(TOWNS).numbers) == list(result.numbers)
    for write in (result.write, result.save):
        with pytest.raises(ValueError, match=r"towns\.csv"):
            write(TOWNS)


def test_every_path_may_start_with_a_tilde(nearmean, folder, monkeypatch):
    home = folder / "examples"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    result = analyze("~/readings.csv", start="~/reading_starts.csv")
    assert result.write("~/a.csv", "~/a.html") == [home / "a.csv", home / "a.html"]
    result.save("~/a.json")
    load_model("~/a.json").predict("~/readings.csv").write("~/b.csv")
    assert nearmean("~/towns.csv", "-k", 2, "-o", "~/c.csv", "--save", "~/c.json").status == 0
    assert nearmean("predict", "~/c.json", "~/towns.csv", "-o", "~/d.csv").status == 0
    assert {file.name for file in home.glob("?.*")} == {
        "a.csv",
        "a.html",
        "a.json",
        "b.csv",
        "c.csv",
        "c.json",
        "d.csv",
    }
    assert "an input" in nearmean("~/towns.csv", "-o", home / "towns.csv").err
    assert "an input" in nearmean(home / "towns.csv", "-o", "~/towns.csv").err


def test_the_call_repeats_a_start_whose_columns_are_in_another_order():
    data = pd.read_csv(TOWNS, skiprows=1)
    result = analyze(data, np.int64(3), start=data.iloc[:3, :0:-1], max_iter=np.int64(1))
    assert eval(result.command, {"nearmean": package, "data": data}).sse == result.sse


def test_a_cluster_is_readable_at_a_prompt():
    assert repr(analyze(TOWNS, 3).clusters[0]) == "Cluster(number=1, name='High', size=5)"


def test_choose_k_takes_the_blanks_of_a_nullable_dataframe():
    data = pd.read_csv(TOWNS, skiprows=1, index_col=0).convert_dtypes()
    data.iloc[0, 0] = pd.NA
    assert package.choose_k(data, random_state=0).k == 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda rows: package.choose_k(rows, 5), "such as range"),
        (lambda rows: package.choose_k(rows, random_state=-1), "random_state"),
        (lambda rows: package.choose_k([["a", 1], ["b", 2]]), "only numbers"),
        (lambda rows: analyze(rows, True), "whole number"),
        (lambda rows: analyze(rows[:, :1], metric="cosine"), "cosine needs two columns"),
    ],
)
def test_slips_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(np.random.default_rng(0).random((12, 2)))
