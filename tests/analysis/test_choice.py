from types import SimpleNamespace

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.datasets import load_iris

from nearmean import analyze, choose_k
from nearmean.analysis.choose import choice, reasons, widening
from nearmean.analysis.choose.positions import positions

KS = range(2, 9)


def groups(rng, k, columns, rows):
    """Unit normal groups of uneven size, 7 apart along a bent path."""
    steps = np.abs(rng.normal(size=(k, columns)))
    centres = np.cumsum(7 * steps / np.linalg.norm(steps, axis=1, keepdims=True), axis=0)
    return np.vstack(
        [centre + rng.normal(size=(rng.integers(rows, 2 * rows), columns)) for centre in centres]
    )


def test_finds_planted_groups():
    rng = np.random.default_rng(0)
    cases = [(k, columns, rows) for k in (2, 3, 5, 7) for columns in (1, 3, 12) for rows in (15, 60)]
    found = [choose_k(groups(rng, *case), KS, random_state=0) for case in cases]
    assert sum(advice.k == case[0] for advice, case in zip(found, cases, strict=True)) >= len(cases) - 1
    assert sum(advice.structure == "clear" for advice in found) >= len(cases) - 2


def test_single_clouds_are_a_convenient_cut():
    rng = np.random.default_rng(0)
    draws = (rng.normal, rng.uniform, rng.lognormal, rng.exponential, lambda size: rng.pareto(2, size))
    shapes = ((30, 6), (100, 2), (500, 1), (1500, 3))
    found = [choose_k(draw(size=shape), KS, random_state=0) for draw in draws for shape in shapes]
    cuts = [advice for advice in found if advice.structure == "none"]
    assert len(cuts) >= len(found) - 2
    assert all(2 <= advice.k <= 5 and "convenient cut" in str(advice.verdict) for advice in cuts)


@pytest.mark.parametrize("columns", [1, 2, 4])
def test_the_marks_of_a_rating_scale_are_not_groups(columns):
    ratings = np.random.default_rng(0).binomial(4, 0.5, size=(900, columns))
    assert choose_k(ratings, random_state=0).structure == "none"


def test_blanks_make_no_groups_and_hide_none():
    rng = np.random.default_rng(0)
    for rows, structure in ((rng.normal(size=(600, 5)), "none"), (groups(rng, 3, 5, 60), "clear")):
        rows[:, 1:][rng.random((len(rows), 4)) < 0.2] = np.nan
        assert choose_k(rows, KS, random_state=0).structure == structure


def test_iris_has_groups():
    advice = choose_k(load_iris().data, random_state=0)
    assert advice.structure != "none"
    assert {advice.k, advice.runner_up} == {2, 3}


def test_the_default_range_widens_for_many_groups():
    grid = 9 * np.array([(x, y) for x in range(4) for y in range(4)])
    rows = np.repeat(grid, 25, axis=0) + np.random.default_rng(0).normal(size=(400, 2))
    assert choose_k(rows, random_state=0).k == 16


def test_the_top_of_the_range_and_scattered_values_can_win():
    rows = groups(np.random.default_rng(0), 5, 3, 30)
    assert choose_k(rows, range(2, 6), random_state=0).k == 5
    assert choose_k(rows, [9, 5, 2], random_state=np.random.RandomState(0)).k == 5


def test_repeated_rows_bound_k():
    advice = choose_k(np.repeat([[0, 0], [5, 1], [2, 9]], 20, axis=0), KS)
    assert (advice.k, advice.structure, [score.k for score in advice.scores]) == (3, "none", [2, 3])


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(choice, "FITTED_ROWS", 200)
    advice = choose_k(groups(np.random.default_rng(0), 3, 2, 1000), KS, random_state=0)
    assert advice.k == 3
    assert "sample of 200 rows" in str(advice.sample_note)


@pytest.mark.parametrize(
    ("rows", "ks"),
    [([1, 2, 3], KS), (np.eye(3), []), (np.eye(3), [0]), (np.eye(3), [4]), ([[1], [np.inf], [3]], KS)],
)
def test_bad_input(rows, ks):
    with pytest.raises(ValueError, match=r"\w"):
        choose_k(rows, ks)


def test_a_wide_table_is_scored_as_it_is():
    rows = groups(np.random.default_rng(0), 3, 4, 10) @ np.random.default_rng(1).normal(size=(4, 300))
    advice = choose_k(rows, range(2, 5), random_state=0)
    labels = advice.curve.fit(3).labels
    assert advice.k == 3
    assert advice.scores[1].sse == pytest.approx(
        sum(rows[labels == j].var(axis=0).sum() * sum(labels == j) for j in range(3))
    )


def test_a_far_row_hides_no_groups():
    rows = np.vstack([groups(np.random.default_rng(0), 3, 3, 30), [[900, -900, 0]]])
    advice = choose_k(rows, KS, random_state=0)
    assert (advice.k, advice.structure) == (4, "clear")


@pytest.mark.parametrize("blanks", [0, 5])
def test_finds_a_gap_that_runs_aslant_the_line_between_the_centres(blanks):
    rng = np.random.default_rng(0)
    side = np.repeat([-1.0, 1.0], 150)
    size = 1.3 * side + rng.normal(size=300)
    rows = size[:, None] + 0.08 * rng.normal(size=(300, 6))
    rows[:, 0] += 0.6 * side
    rows[:blanks, 3] = np.nan
    assert choose_k(rows, KS, random_state=0).structure != "none"


def test_each_row_is_placed_on_a_line_that_was_found_without_it():
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(9, 4)), rng.normal(1, size=(7, 4))

    def scatter(rows):
        return (len(rows) - 1) * np.cov(rows.T)

    ridge = np.trace(scatter(first) + scatter(second)) / 16 / 4 * np.eye(4)
    line = second.mean(axis=0) - first[1:].mean(axis=0)
    weights = np.linalg.solve(scatter(first[1:]) + scatter(second) + ridge, line)
    expected = (first[0] - first[1:].mean(axis=0)) @ weights / (line @ weights)
    assert positions(first, second, np.ones(len(first)), np.ones(len(second)))[0][0][0] == pytest.approx(
        expected
    )


def test_a_few_rows_are_not_each_given_a_cluster():
    assert choose_k([[1.5, 2], [5, 9], [6, 9.5]], KS).k == 2


@pytest.mark.parametrize(("k", "columns"), [(13, 3), (30, 10), (49, 2)])
def test_the_range_widens_for_many_clear_groups(k, columns):
    rng, truth = np.random.default_rng(0), np.arange(20 * k) % k
    centres = np.argwhere(np.ones((7, 7))) if columns == 2 else rng.normal(size=(k, columns))
    values = 30 * centres[truth] + rng.normal(size=(len(truth), columns))
    result = analyze(values, refine=0.2)
    assert (result.k, result.choice.structure) == (k, "clear")
    assert "-k 2..10" in str(result.notes[0])
    assert analyze(values, range(2, 11), scale="z", refine=0.2).automatic == []


def test_merged_pieces_have_the_errors_of_scipys_ward_linkage():
    points = np.random.default_rng(0).normal(size=(30, 3))
    fit = SimpleNamespace(centres=points, sizes=np.ones(30), sse=0.0)
    expected = np.cumsum(np.r_[0, linkage(points, "ward")[:, 2] ** 2 / 2])
    np.testing.assert_allclose(widening._merged_errors(fit), expected[::-1])


def test_a_k_that_is_ahead_on_the_scores_is_the_runner_up_and_is_answered():
    rng = np.random.default_rng(0)
    result = analyze(rng.normal(size=(90, 1)) + 0.5 * rng.normal(size=(90, 6)), lang="en")
    choice, record = result.choice, result.to_dict()["choice"]
    two, chosen = choice.scores[0], choice.scores[choice.k - 2]
    assert choice.k > 2 and two.silhouette > chosen.silhouette and two.davies_bouldin < chosen.davies_bouldin
    assert record["runner_up"] == 2
    assert "ahead on silhouette" in record["reason"] and "variance" not in record["reason"]
    assert record["curve"][0] == {"k": 1, "sse": pytest.approx(89 * 6)}


@pytest.mark.parametrize(("rows", "columns", "times"), [(60, 3, 25), (40, 1, 10), (200, 8, 3)])
def test_repeated_rows_are_counted_and_are_no_evidence(rows, columns, times):
    result = analyze(np.repeat(np.random.default_rng(7).normal(size=(rows, columns)).round(3), times, axis=0))
    assert result.choice.structure == "none"
    assert f"{rows * (times - 1):,} of the {rows * times:,} rows are exact repeats" in str(result.notes)


def test_equal_ages_and_rows_of_zeros_are_evidence():
    rng = np.random.default_rng(0)
    ages = np.r_[rng.normal(25, 4, 500), rng.normal(55, 5, 500)].round()[:, None]
    spending = np.r_[np.zeros((200, 3)), rng.normal(50, 8, (300, 3)).round(2)]
    for values in (ages, spending):
        advice = choose_k(values, random_state=0)
        assert (advice.k, advice.structure) == (2, "clear")


@pytest.mark.parametrize("kind", ["exponential", "uniform", "counts"])
def test_many_rows_make_no_groups_of_a_clouds_shape(kind):
    rng = np.random.default_rng(0)
    rows = {
        "exponential": rng.exponential(size=(8000, 4)),
        "uniform": rng.uniform(size=(8000, 6)),
        "counts": rng.negative_binomial(0.5, 0.05, (8000, 6)),
    }[kind]
    assert choose_k(rows, random_state=0).structure == "none"


def test_two_plain_groups_in_few_rows_are_found():
    rng = np.random.default_rng(0)
    tables = [rng.normal(size=(32, 10)) + 2.5 * (np.arange(32) < 9)[:, None] for _ in range(10)]
    found = [choose_k(rows, random_state=0) for rows in tables]
    assert all(advice.k == 2 for advice in found) and sum(advice.structure == "none" for advice in found) <= 1


def test_the_reason_counts_the_gaps_and_says_what_a_rival_would_join():
    rng = np.random.default_rng(0)
    rows = np.repeat([[0, 0], [0, 8], [60, 0], [60, 8]], 50, axis=0) + rng.normal(size=(200, 2))
    advice = choose_k(rows, random_state=0)
    assert advice.k == 4 and "dips between each pair" in str(advice.reason)
    rival = reasons.passed_over(advice.chosen, advice.scores[2], advice.scores[0])
    assert "k = 2" in str(rival) and "joins clusters between which" in str(rival)


def test_the_values_compared_are_told_as_they_were():
    advice = choose_k(groups(np.random.default_rng(0), 3, 2, 30), [2, 3, 4, 7, 9, 10], random_state=0)
    assert list(map(str, advice.compared)) == ["2 to 4", "7", "9", "10"]
