"""A result that may come from a fault in the data is not called clear or firm. The tables are made up."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nearmean import analyze
from nearmean.wording import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def towns():
    return pd.read_csv(EXAMPLES / "towns.csv", skiprows=1).astype({"housing": float})


def verdicts(result):
    found = result.to_dict()
    return found["choice"]["structure"], found["firmness"]


@pytest.mark.parametrize(("row", "factor"), [(0, 10), (3, 0.1)])
def test_a_slipped_decimal_point_is_the_first_doubt(towns, row, factor):
    clean = analyze(towns)
    assert (clean.doubts, clean.choice.structure) == ([], "clear")
    towns.loc[row, "housing"] *= factor
    result = analyze(towns, lang="en")
    (doubt,) = result.to_dict()["doubts"]
    assert (doubt["row"], doubt["suspected"], doubt["decisive"]) == (towns.iloc[row, 0], "typo", True)
    assert "in housing" in doubt["text"] and result.numbers.min() > 0
    assert not {"clear", "firm"} & {*verdicts(result)} and "These are natural groups" not in repr(result)
    assert analyze(towns, drop_rows=doubt["lines"]).k == clean.k
    assert analyze(towns, keep_rows=doubt["lines"]).doubts == []


def test_a_row_that_is_far_in_every_column_is_no_typo_and_no_natural_group(towns):
    towns.iloc[3, 1:] *= 2
    result = analyze(towns, 4, scale="z")
    assert result.doubts == [] and result.clusters[0].size == 1
    choice = analyze(towns, [4, 5], scale="z").choice
    assert choice.structure == "weak" and "too few in cluster 1" in str(choice.verdict)


def test_a_score_with_an_item_unreversed():
    path, scores = EXAMPLES / "survey_zh.csv", ["价格=Q1..Q3", "品质=Q4..Q6"]
    result = analyze(path, score=scores)
    (doubt,) = result.to_dict()["doubts"]
    assert doubt["option"].startswith('--reverse "Q3') and verdicts(result) == ("weak", "fragile")
    mended = analyze(path, score=scores, reverse=doubt["column"])
    assert (mended.k, mended.doubts) == (3, [])


def test_clusters_that_are_only_patterns_of_zeros_say_so():
    rng = np.random.default_rng(0)
    cloud = pd.DataFrame(rng.lognormal(5, 1, (400, 4)).round(), columns=["food", "fuel", "rent", "fun"])
    for column in ("fun", "fuel"):
        cloud.loc[rng.random(400) < 0.3, column] = 0
    choice = analyze(cloud).choice
    assert choice.structure == "weak" and "a zero in fuel, fun" in str(choice.verdict)
    cloud.loc[cloud.fun == 0, "rent"] *= 1000
    assert "zero" not in str(analyze(cloud).choice.verdict)


def test_a_log_of_another_length_is_refused():
    log = pd.read_csv(EXAMPLES / "orders.csv")
    result = analyze(log, 3)
    later = log.assign(date=log.date.str.replace("2024-02-29", "2024-02-28").str.replace("2024", "2025"))
    assert result.model.predict(later).numbers.tolist() == result.numbers.tolist()
    assert len(result.model.predict(later.tail(3)).numbers) == later.tail(3).member.nunique()
    for other in (later[later.date >= "2025-10"], pd.concat([log, later])):
        with pytest.raises(InputError, match="cannot be compared"):
            result.model.predict(other)


def test_a_new_row_that_is_mostly_blank_is_flagged(towns):
    new = towns.iloc[[0, 0, 0]].astype(dict.fromkeys(towns.columns[1:], float))
    new.iloc[1, 2] = new.iloc[2, 2:] = np.nan
    assert analyze(towns, 3).model.predict(new).far.tolist() == [False, False, True]


def test_a_middle_segment_is_not_low_throughout():
    names = [str(cluster.name) for cluster in analyze(EXAMPLES / "orders.csv", 3).clusters]
    assert "Low throughout" not in names and "many days since last record" in names[1]


def test_a_negligible_share_names_no_cluster(towns):
    result = analyze(towns, 3, scale="share")
    compared = result.comparison
    named = np.array([[name in str(one.name) for name in compared.columns] for one in result.clusters])
    assert named.any() and (np.abs(compared.centres - compared.overall)[named] > 0.5).all()


def test_equal_rows_of_yes_and_no_are_evidence():
    truth = np.repeat([0, 1], 60)
    ticks = np.random.default_rng(0).random((120, 8)) < np.where(truth, 0.9, 0.1)[:, None]
    result = analyze(pd.DataFrame(ticks.astype(int), columns=[f"buys_{item}" for item in "abcdefgh"]))
    assert (result.k, result.choice.structure) == (2, "clear")
    assert (result.numbers == 2 - truth).all()
