import numpy as np
import pandas as pd
import pytest

from nearmean.table import read_new_rows

ITEMS = ("Q1", "Q2", "Q3", "Q4")
STAMPS = pd.date_range("2024-05-01 10:07", periods=60, freq="97min").astype(str)
SECONDS = np.random.default_rng(1).integers(60, 900, 60)
IDS = [f"R_{row}x" for row in range(60)]


@pytest.fixture
def answers():
    return pd.DataFrame(np.random.default_rng(0).integers(1, 6, (60, 4)), columns=ITEMS)


@pytest.mark.parametrize("code", [99, 98, -99, 999, 77, -3, 9])
def test_codes_for_no_answer_are_blanks(take, answers, said, code):
    hidden = np.eye(60, 4, dtype=bool)
    table = take(coded := answers.mask(hidden, code))
    np.testing.assert_array_equal(table.values, answers.mask(hidden))
    assert f"Read {code} as a code" in said(table)
    np.testing.assert_array_equal(take(coded, keep_codes=True).values, coded)
    np.testing.assert_array_equal(take(coded, columns=("Q2",)).values[:, 0], answers.Q2.drop(1))


@pytest.mark.parametrize(
    "cells", [range(40, 100), [*range(11)] * 5 + [9] * 5, [-2, -1, 1, 2] * 15, [-1, 1] * 30, [-1, 0, 1] * 20]
)
def test_true_numbers_are_no_codes(take, answers, cells):
    assert take(answers.assign(x=np.roll(cells, 7))).blank_cells == 0


def test_a_code_in_only_some_items_or_in_a_lone_one(take, answers, measured):
    skipped = answers.astype(float)
    skipped.loc[:11, ["Q3", "Q4"]] = np.nan
    np.testing.assert_array_equal(take(skipped.fillna(9)).values, skipped)
    np.testing.assert_array_equal(take(measured.assign(mark=skipped.Q4.fillna(99))).values[:, -1], skipped.Q4)
    counts = np.resize([0, 1, 1, 2, 0, 3, 4, 5, 9, 2], 60)
    assert take(answers.assign(visits=counts)).blank_cells == 0


def test_a_code_needs_a_questionnaire_and_a_scale(take, answers, measured):
    fees, marks = np.resize([0, 9, 99, 999], 60), np.resize([1, 2, 3, 4, 99], 60)
    assert take(measured.assign(fee=fees, cars=marks)).blank_cells == 0
    assert take(answers.assign(fee=fees)).blank_cells == 0


def test_new_rows_have_the_codes_of_the_fit(take, answers):
    answers.loc[[3, 9], "Q1"] = 99
    new = read_new_rows(pd.DataFrame([[1, 99, 2, 3]], columns=ITEMS), ITEMS, take(answers).blanks)
    np.testing.assert_array_equal(new.values, [[1, np.nan, 2, 3]])
    kept = take(answers.replace(99, -999), keep_codes=True)
    assert read_new_rows(answers.replace(99, -999), ITEMS, kept.blanks).blank_cells == 0


EXPORTS = {
    "qualtrics": (
        {"StartDate": STAMPS, "Progress": [100, 40, 73] * 20, "Duration (in seconds)": SECONDS}
        | {"ResponseId": IDS, "LocationLatitude": SECONDS / 17},
        {"Q9_First Click": SECONDS / 7, "Q9_Click Count": [1, 2, 5] * 20},
    ),
    "limesurvey": (
        {"submitdate": STAMPS, "lastpage": [1, 2, 3] * 20, "seed": SECONDS * 9973, "datestamp": STAMPS},
        {"interviewtime": SECONDS / 3, "groupTime12": SECONDS / 5, "Q1Time": SECONDS / 7}
        | {"Q2Time": SECONDS / 9, "Q3Time": SECONDS / 11},
    ),
    "chinese": ({"开始答题时间": STAMPS, "结束答题时间": STAMPS, "答题时长": SECONDS}, {}),
    "item timers": ({}, {f"{item}_E": SECONDS * 7 for item in ITEMS} | {"screenw": SECONDS + 900}),
}


@pytest.mark.parametrize("site", EXPORTS)
def test_bookkeeping_is_left_out_and_answers_stay(take, answers, said, site):
    before, after = EXPORTS[site]
    asked = {"age": SECONDS // 11, "total time online": SECONDS / 100}
    table = take(pd.DataFrame({**before, **answers, **asked, **after}))
    assert table.columns == (*ITEMS, *asked)
    assert "bookkeeping" in said(table)


def test_the_same_words_outside_a_survey_are_measurements(take, measured):
    trips = measured.assign(start=STAMPS, duration=SECONDS, latitude=SECONDS / 17, riders=[1, 2, 4] * 20)
    assert take(trips).columns == (*"abc", "duration", "latitude", "riders")


@pytest.mark.parametrize(
    "ticks", [["1,3", "2", "1,3,6"], ["1,3", "2", "2,4", "5,7", "4"], [*"123456123456123456", "1,2", "2,3"]]
)
def test_ticked_options_are_no_numbers(read, answers, ticks):
    assert read(answers.assign(drinks=np.resize(ticks, 60)).to_csv(index=False)).columns == ITEMS


@pytest.mark.parametrize("cells", [["1,5", "2", "3,5"], ["1,3", "2", "4,2", "5,7"]])
def test_decimal_commas_are_no_ticks(read, answers, cells):
    table = read(answers.assign(grade=np.resize(cells, 60)).to_csv(index=False, sep=";"))
    assert table.values[0, -1] == float(cells[0].replace(",", "."))


def test_those_who_answered_nothing_are_left_out(take):
    marks = np.random.default_rng(0).integers(1, 6, (60, 8))
    marks[:4] = 0
    np.testing.assert_array_equal(take(marks).values, marks[4:])
    marks[4:] -= 1  # on a scale from 0, they have no symptom
    assert take(marks).n_rows == 60


def test_a_sampling_weight_is_no_measurement_but_a_body_weight_is(take, answers):
    assert take(answers.assign(weight=SECONDS / SECONDS.mean())).columns == ITEMS
    assert take(answers.assign(weight=45 + SECONDS / 20)).columns == (*ITEMS, "weight")
