"""Each rule of judgement, at both sides of its threshold."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

from nearmean import analyze
from nearmean.analysis.evidence import caveats, findings
from nearmean.analysis.evidence.judgement import (
    Judgement,
    counted_checks,
    dominant,
    is_even,
    is_faint,
    setting_apart,
)
from nearmean.analysis.evidence.sensitivity import Variation


def check(ari, change="scale"):
    return Variation(change, "a", "z", ari=ari, moved=np.array([], int), choose_again=lambda: None)


def judged(jaccards, aris):
    return Judgement(np.array(jaccards), list(map(check, aris)))


@pytest.mark.parametrize(
    ("jaccards", "aris", "firmness"),
    [
        ([0.75, 1], [], "firm"),
        ([0.746, 1], [], "firm"),  # printed as 0.75
        ([0.74, 1], [], "fragile"),
        ([0.6, 1], [], "fragile"),
        ([0.59, 1], [], "failed"),
        ([0.54, 1, 1], [1, 1], "fragile"),
        ([1, 1], [0.8], "firm"),
        ([1, 1], [0.79], "fragile"),
        ([1, 1], [1, 0.1], "fragile"),
        ([1, 1], [1, 1, 0.1], "firm"),
        ([1, 1], [1, 1, 1, 0.1, 0.1], "fragile"),
        ([1, 1], [0.1, 0.1], "fragile"),
        ([1, 1], [1, 1, 1, 0.1, 0.1, 0.1], "fragile"),
        ([1, 1], [1, 1, 0.1, 0.1, 0.1], "failed"),
    ],
)
def test_firm_fragile_or_failed(jaccards, aris, firmness):
    judgement = judged(jaccards, aris)
    assert judgement.firmness == firmness
    assert firmness in str(findings.upshot(judgement)).partition(":")[0]


def test_the_upshot_names_its_grounds():
    assert str(findings.upshot(judged([0.54, 0.7, 0.9], [1, 0.3]))) == (
        "The partition is fragile: resampling often fails to recover cluster 1; resampling only partly "
        "recovers cluster 2; the result changes in 1 of 2 sensitivity checks."
    )


@pytest.mark.parametrize(("variables", "aris"), [(3, [0.5]), (4, [0.5, 0.9])])
def test_dropping_variables_counts_once_and_another_k_not_at_all(variables, aris):
    tried = [*(check(ari, "drop") for ari in (1, 0.9, 1)), check(0.5), check(0.2, "k")]
    assert [each.ari for each in counted_checks(tried, variables)] == aris


@pytest.mark.parametrize(
    ("shares", "ruling"),
    [
        ([90, 10], []),
        ([25, 51, 24], [1]),
        ([25, 50, 25], []),
        ([26, 25, *[49 / 5] * 5], []),
        ([26, 25, *[49 / 6] * 6], [0, 1]),
        ([24, 25, *[51 / 6] * 6], []),
    ],
)
def test_dominated_or_not(shares, ruling):
    assert dominant(np.array(shares)) == ruling


def test_even_shares_and_a_middling_cluster_name_no_variable():
    assert [is_even(np.array([lead, *[1.0] * 7])) for lead in (1.29, 1.3)] == [True, False]
    assert [setting_apart(np.array([square, 0, 0])) for square in (0.99, 1)] == [[], [0]]


def test_a_row_split_off_by_two_variables_is_said_to_be():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(80, 10)) + 5 * (np.arange(80) % 2)[:, None]).add_prefix("v")
    frame.loc[0, ["v3", "v7"]] = 200
    told = " ".join(map(str, analyze(frame, 3, scale="z", trim=0).evidence.on_importance))
    assert "stands apart mainly in v" in told and "equally" not in told


def test_the_jaccard_index_is_hennigs():
    """Against his definition, with scikit-learn's fits and resamples of its own."""
    rng = np.random.default_rng(0)
    rows = (
        np.repeat(np.eye(3) * 100, 60, axis=0) + rng.normal(size=(180, 3)) * np.repeat([1, 1, 6], 60)[:, None]
    )
    result, found = analyze(rows, 4, scale="none"), []
    for _ in range(40):
        drawn = rng.integers(180, size=180)
        new = KMeans(4, n_init=3, random_state=0).fit(rows[drawn]).labels_
        olds = [set(drawn[result.labels[drawn] == label]) for label in range(4)]
        news = [set(drawn[new == label]) for label in range(4)]
        found.append([max(len(old & one) / len(old | one) for one in news) for old in olds])
    jaccards = [cluster["jaccard"] for cluster in result.to_dict()["clusters"]]
    assert jaccards == pytest.approx(np.mean(found, axis=0), abs=0.12) and min(jaccards) < 0.9


@pytest.mark.parametrize("groups", [1, 3])
def test_the_gap_statistics_rule_finds_the_groups_or_none(groups):
    rows = (
        np.random.default_rng(0).random((150, 2))
        + np.array([[0, 0], [9, 0], [4, 8]])[np.arange(150) % groups]
    )
    choice = analyze(rows, range(2, 6), scale="none").to_dict()["choice"]
    assert choice["by_gap"] == groups and all(0 < one["gap_se"] < 0.2 for one in choice["scores"])


def test_clusters_are_barely_separated_up_to_a_silhouette_of_a_quarter():
    assert [is_faint(width) for width in (0.254, 0.256)] == [True, False]


@pytest.mark.parametrize(
    ("rows", "noise", "words"),
    [
        (200, 0, "linearly dependent"),
        (200, 0.4, "highly correlated"),
        (200, 0.6, None),
        (3, 1, "more variables"),
    ],
)
def test_columns_that_repeat_each_other_or_outnumber_the_rows_are_remarked_on(rows, noise, words):
    a, b, c, d = np.random.default_rng(0).normal(size=(4, rows))
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "d": a + noise * d})
    found = caveats.on_columns(analyze(frame, 2, columns=list(frame)).table)
    assert [words in str(text) for text in found] == [True] * bool(words)
