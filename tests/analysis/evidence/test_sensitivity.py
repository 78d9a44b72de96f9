import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from nearmean import analyze
from nearmean.analysis.evidence.agreement import adjusted_rand, changing_sides, cross_table


def two_groups(rows):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {"noise": rng.normal(size=rows), "signal": np.arange(rows) % 2 * 20 + rng.normal(size=rows)}
    )


def by_change(result):
    return {(each.change, each.column or each.value): each for each in result.sensitivity}


@pytest.mark.parametrize("rows", [2, 30, 200_000])
def test_the_index_is_scikit_learns(rows):
    rng = np.random.default_rng(rows)
    first = rng.integers(4, size=rows)
    second = np.where(rng.random(rows) < 0.3, rng.integers(5, size=rows), first)
    assert adjusted_rand(cross_table(first, second)) == pytest.approx(adjusted_rand_score(first, second))


@pytest.mark.parametrize(
    ("new", "moved"),
    [([1, 1, 1, 0, 0, 0], []), ([1, 1, 0, 0, 0, -1], [2]), ([0, 0, 2, 1, 1, 1], []), ([0] * 6, [])],
)
def test_renumbering_splitting_and_joining_move_no_row(new, moved):
    old, new = np.repeat([0, 1], 3), np.array(new)
    assert changing_sides(old, new, cross_table(old, new)).tolist() == moved


def test_the_column_that_matters_is_found_and_named():
    result = analyze(two_groups(120), range(2, 4), lang="en")
    found = by_change(result)
    assert found["drop", "noise"].ari == 1 and found["drop", "signal"].ari < 0.1
    assert (
        found["drop", "noise"].verdict == (2, "clear") and found["drop", "signal"].verdict.structure == "none"
    )
    assert ("scale", "log") not in found and ("k", 3) in found
    assert [each["column"] for each in result.to_dict()["importance"]] == ["signal", "noise"]


def test_each_variation_is_what_running_it_gives():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(np.exp(rng.normal(size=(40, 3)) / 2).round(2), columns=list("abc"))
    result = analyze(frame, 2)
    for key, options in {
        ("drop", "b"): {"drop": "b"},
        ("scale", "log"): {"scale": "log"},
        ("k", 3): {"k": 3},
    }.items():
        again = analyze(frame, **{"k": 2} | options)
        assert by_change(result)[key].ari == pytest.approx(adjusted_rand_score(result.numbers, again.numbers))


@pytest.mark.parametrize(("rows", "options"), [(100, {}), (100, {"trim": 0.02}), (30_000, {"memory": "1MB"})])
def test_keeping_a_wild_row_is_tried(rows, options):
    frame = two_groups(rows)
    frame.loc[7, "signal"] = 1e6
    result = analyze(frame, 2, **options)
    found = by_change(result)
    assert found["drop", "noise"].ari == 1
    assert (result.evidence.sample is None) == (rows == 100)
    if rows == 100:
        assert found["outliers", "kept"].ari < 0.1


def test_nothing_is_refitted_for_the_terminal():
    result = analyze(two_groups(40), 2)
    repr(result)
    assert not {"_with_same_k", "rules"} & set(vars(result.evidence))
