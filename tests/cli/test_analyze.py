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
    assert list(pd.read_csv("rows.csv").iloc[:, -2]) == list(result.numbers)
    result.save("model.json")
    assert list(load_model("model.json").predict(TOWNS).numbers) == list(result.numbers)
    for write in (result.write, result.save):
        with pytest.raises(ValueError, match=r"towns\.csv"):
            write(TOWNS)


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="scaling"):
        analyze(TOWNS, scaling="z")
