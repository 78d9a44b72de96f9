import numpy as np
import pandas as pd
import pytest

from nearmean.table import ReadOptions, read_table


def answers(points=5, rows=200):
    rng = np.random.default_rng(0)
    marks = np.clip(
        np.round(rng.uniform(0.5, points + 0.5, (rows, 1)) + rng.normal(0, 0.8, (rows, 6))), 1, points
    )
    return pd.DataFrame(marks.astype(int), columns=[f"q{number}" for number in range(1, 7)])


def in_words(marks, words):
    return marks.map(lambda mark: words.split("|")[mark - 1])


@pytest.mark.parametrize(
    "words",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly Agree",
        "Strongly disagree|Disagree|Agree|Strongly agree",
        "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
        "1 - Very dissatisfied|2 - Dissatisfied|3 - Neutral|4 - Satisfied|5 - Very satisfied",
        "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
        "Never|Rarely|Sometimes|Often|Always",
        "Poor|Fair|Good|Very good|Excellent",
        "非常不同意|不同意|一般|比较同意|非常同意",
        "很不满意|不太满意|一般|满意|很满意",
        "完全不符合|比较不符合|不确定|比较符合|完全符合",
        "A.从不|B.偶尔|C.有时|D.经常|E.总是",
        "很差|较差|一般|较好|很好",
    ],
)
def test_the_usual_words_are_marks(take, words):
    marks = answers(words.count("|") + 1)
    assert (take(in_words(marks, words)).values == marks.to_numpy()).all()


def test_a_step_that_nobody_chose_keeps_its_mark(take):
    marks = answers().clip(lower=2)
    assert (take(in_words(marks, "-|不同意|一般|同意|非常同意")).values == marks.to_numpy()).all()


def test_no_answer_is_blank_and_exports_keep_the_words(read):
    frame = in_words(answers(), "Never|Rarely|Sometimes|Often|Always")
    frame.loc[:20, "q2"] = "Don't know"
    table = read(frame.assign(id=range(200)).to_csv(index=False), reverse=("q1",))
    assert np.isnan(table.values[:, 1]).sum() == 21
    assert (table.values[:, 0] == 6 - answers().q1).all()
    assert [column.cells() for column in table.original[:2]] == [list(frame.q1), list(frame.q2)]


def test_a_file_may_hold_nothing_but_words(read):
    frame = in_words(answers(), "Never|Rarely|Sometimes|Often|Always")
    assert (read(frame.to_csv(index=False)).values == answers().to_numpy()).all()


def test_other_words_are_given_or_left(take, measured):
    frame = in_words(answers(3), "cold|mild|hot")
    assert (take(frame, ratings=("cold,mild,hot",)).values == answers(3).to_numpy()).all()
    with pytest.raises(ValueError, match=r"No column is in the words low, high.*mild"):
        take(frame, ratings=("low", "high"))
    grades = ["Poor", "Fair", "Good"] * 20
    assert take(measured.assign(grade=grades)).columns == ("a", "b", "c")
    assert take(measured.assign(one=grades, two=grades)).columns == ("a", "b", "c")
    frame = measured[["a"]].assign(one=grades, two=grades)
    assert (take(frame).columns, take(frame, ratings=("none",)).columns) == (("a", "one", "two"), ("a",))


def test_scores_take_the_place_of_their_items(take, said):
    marks = answers()
    frame = marks.assign(q2=6 - marks.q2)
    assert take(frame, score=("a=q1..q3",)).survey.scores[0].opposed == ("q2",)
    frame.loc[:4, "q1"] = 99
    table = take(frame, score=("a=q1..q3",), reverse=("q2",))
    items = marks.iloc[:, :3].mask(frame.iloc[:, :3] == 99)
    assert table.columns == ("q4", "q5", "q6", "a")
    assert table.values[:, 3] == pytest.approx(items.mean(axis=1).to_numpy())
    [score], whole = table.survey.scores, items.dropna()
    assert score.alpha == pytest.approx(1.5 * (1 - whole.var().sum() / whole.sum(axis=1).var()))
    assert not score.opposed


def test_a_stream_is_scored_as_a_whole_table_is(tmp_path):
    frame, path = in_words(answers(rows=60_000), "Never|Rarely|Sometimes|Often|Always"), tmp_path / "q.csv"
    frame.assign(id=range(len(frame))).to_csv(path, index=False)
    options = ReadOptions(score=("a=q1..q3", "b=q4..q6"), reverse=("q5",), derive=("gap=a - b",))
    whole, streamed = read_table(path, options), read_table(path, options, "8MB")
    assert streamed.is_sample
    assert streamed.moments.means == pytest.approx(whole.moments.means)


def test_age_describes_and_one_answer_throughout_is_counted(take, said):
    marks = answers()
    frame = marks.assign(age=np.random.default_rng(1).integers(18, 70, 200))
    table = take(frame)
    assert table.columns == tuple(marks)
    assert [one.name for one in table.profiled] == ["age"]
    assert f"{(marks.nunique(axis=1) == 1).sum()} of 200 gave one answer to all 6 items" in said(table)
    assert "age" in take(frame, keep=("age",)).columns
