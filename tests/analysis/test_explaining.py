import re

import numpy as np
import pandas as pd
import pytest

from nearmean import analyze


def table(centres, rows=20):
    points = np.repeat(centres, rows, axis=0) + np.random.default_rng(0).normal(size=(len(centres) * rows, 3))
    return pd.DataFrame(points + 50, columns=["rent", "food", "fuel"])


def names(result):
    return [str(cluster.name) for cluster in result.clusters]


def test_levels_are_tiers():
    result = analyze(table([[0, 0, 0], [20, 18, 22], [9, 10, 11]]), 3)
    assert names(result) == ["High", "Middle", "Low"]
    assert list(result.numbers[::20]) == [3, 1, 2]


def test_tiers_follow_the_level_when_a_start_fixes_the_numbers():
    assert names(analyze(table([[0, 0, 0], [20, 18, 22]]), start_rows=[1, 21])) == ["Low", "High"]


def test_contrasts_are_named_by_their_columns():
    result = analyze(table([[20, 0, 0], [0, 20, 0], [0, 0, 20]]), 3)
    firsts = [names(result)[number - 1].split(",")[0] for number in result.numbers[::20]]
    assert firsts == ["high rent", "high food", "high fuel"]


@pytest.mark.parametrize("scale", ["z", "log", "share"])
def test_every_number_in_a_sentence_is_true(scale):
    frame = table([[20, 0, 5], [0, 20, 9], [0, 0, 0]])
    result = analyze(frame, 3, scale=scale)
    values = 100 * frame.div(frame.sum(axis=1), axis=0) if scale == "share" else frame
    for cluster in result.clusters:
        members, sentence = values[result.numbers == cluster.number], str(cluster.sentence)
        assert sentence.startswith(f"{len(members)} rows ({len(members) / len(frame):.1%})")
        facts = re.findall(r"(\w+) (?:averages|takes) ([\d.]+).*?overall ([\d.]+)", sentence)
        assert len(facts) == 2
        for column, own, overall in facts:
            assert [float(own), float(overall)] == pytest.approx(
                [members[column].mean(), values[column].mean()], abs=0.05
            )
        for side, count in re.findall(r"(above|below) the mean in (?:all )?(\d)", sentence):
            assert int(count) == ((members.mean() > values.mean()) == (side == "above")).sum()


def test_only_the_far_row_is_an_outlier():
    frame = table([[0, 0, 0], [20, 18, 22]], rows=200)
    frame.loc[7] += [9, -9, 0]
    result = analyze(frame, 2, scale="none")
    assert list(np.flatnonzero(result.outliers)) == [7]
    assert [str(note) for note in result.notes] == ["Far from every cluster: row 8."]


def test_the_suggested_trim_sets_a_stray_cluster_aside():
    frame = table([[0, 0, 0], [20, 18, 22]])
    frame.loc[3] += [300, -300, 0]
    trim = float(
        re.search(r"--trim ([\d.]+)", " ".join(map(str, analyze(frame, 2, scale="none", trim=0).notes)))[1]
    )
    assert analyze(frame, 2, scale="none", trim=trim).numbers[3] == 0


def test_log_is_suggested_for_skewed_columns_only():
    values = np.random.default_rng(0).lognormal(size=(300, 3))
    suggested = [
        any("--scale log" in str(note) for note in analyze(data, 2, scale=scale).notes)
        for data, scale in ((values, "z"), (values, "log"), (values - 1, "z"), (np.log(values) + 9, "z"))
    ]
    assert suggested == [True, False, True, False]


def test_a_pair_among_small_clusters_is_no_outlier():
    values = np.repeat([[0, 0], [5, 9], [10, 0], [15, 9], [20, 0], [25, 9]], [6, 6, 4, 4, 2, 2], axis=0)
    result = analyze(values + np.random.default_rng(0).normal(0, 0.1, values.shape), 6)
    assert not result.outliers.any() and not result.notes


def test_a_large_cluster_is_named_by_how_it_differs_from_the_others():
    result = analyze(table([[0, 0, 0]] * 18 + [[60, 0, -9], [0, 60, -9]], rows=5), 3, scale="z")
    bulk = max(result.clusters, key=lambda cluster: cluster.size)
    assert np.abs(bulk.profile).max() < 0.4 and str(bulk.name).startswith("high fuel, low ")


def test_a_cluster_below_the_mean_in_every_column_is_low_throughout():
    centres = [[0, 0, 0]] * 18 + [[60, 0, 30], [0, 60, 30]]
    assert names(analyze(table(centres, rows=5), 3, scale="z"))[-1] == "Low throughout"


def test_clusters_with_the_same_traits_are_told_apart():
    centres = [[40, 0, 20], [40, 0, 29], [0, 40, 0], [0, 40, 49]]
    assert len(set(names(analyze(table(centres), 4, scale="none")))) == 4


def test_under_transpose_unnamed_rows_name_no_cluster():
    factors = np.random.default_rng(0).normal(size=(50, 2))[:, [0, 0, 1, 1]]
    frame = pd.DataFrame(factors + np.random.default_rng(1).normal(0, 0.2, (50, 4)), columns=list("uvwx"))
    assert all(re.fullmatch("Like [uvwx]", name) for name in names(analyze(frame, 2, transpose=True)))


def test_a_name_rests_neither_on_a_column_that_is_mostly_blank_nor_on_a_copy():
    frame = table([[30, 0, 0], [0, 20, 0], [0, 0, 20]]).assign(cars=lambda rows: rows.rent + rows.index % 2)
    frame["fees"] = np.r_[np.full(18, np.nan), 900, 901, np.arange(40) % 5]
    result = analyze(frame, 3, scale="z", trim=0, columns=list(frame))
    for cluster in result.clusters:
        assert not ("rent" in str(cluster.name) and "cars" in str(cluster.name))
    assert "fees" not in names(result)[result.numbers[0] - 1]
