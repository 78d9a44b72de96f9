"""Each kind of job is done with its own few choices: no formula is typed, and More options stays shut."""

import numpy as np
import pandas as pd
import pytest
from app.tabs import in_both_browsers, portraits

from nearmean import analyze


def saved(frame):
    frame.to_csv("job.csv", index=False)
    return "job.csv"


@pytest.fixture
def orders():
    """Made up: 30 members, of whom some buy often and dear."""
    rng, who = np.random.default_rng(0), np.repeat(np.arange(30), 3 + np.arange(30) % 3 * 6)
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 2400 * (1 + who % 3)), "h")
    lines = {
        "member": [f"M{one:03}" for one in who],
        "paid on": when,
        "quantity": rng.integers(1, 9, len(who)),
    }
    return saved(pd.DataFrame(lines | {"price": (rng.uniform(9, 19, len(who)) * (1 + who % 3)).round(2)}))


def clustered(tab):
    return tab.locator("#preview th.measurement").all_text_contents()


@in_both_browsers
def test_a_log_offers_whose_rows_and_which_measures(tab, orders):
    tab.open(orders)
    assert tab.input_value("#per-field") == "member" and "into 30 rows" in tab.inner_text("#facts")
    tab.hold("answer")
    for name in ("total quantity", "total price"):
        tab.uncheck(f"#measures label:has-text('{name}') input")
    tab.click("#add-measure")
    tab.select_option("#measure-first", "quantity")
    tab.select_option("#measure-second", "price")
    tab.click("#asking .primary")
    tab.answered(lambda: tab.release("answer"))
    formulas = {"days since last record": "days_since(`paid on`)", "frequency": "count()"}
    formulas["total quantity × price"] = "sum(quantity * price)"
    assert clustered(tab) == list(formulas)
    assert tab.portraits == portraits(orders, per="member", derive=formulas)
    tab.select("#pattern-field", "paid on:weekday")
    assert tab.portraits == portraits(orders, per="member", pivot="paid on:weekday")
    tab.select("#per-field", "none")
    assert clustered(tab) == ["quantity", "price"]


@pytest.fixture
def answers():
    """Made up: two traits of three items each. A2 is worded the other way round."""
    rng, kind = np.random.default_rng(0), np.arange(80) % 2
    traits = np.repeat(np.c_[2 + 2 * kind, 4 - 2 * kind], 3, axis=1)
    marks = pd.DataFrame(np.clip(np.round(traits + rng.normal(0, 0.6, (80, 6))), 1, 5).astype(int))
    marks.columns = ["A1", "A2", "A3", "B1", "B2 Calm, mostly", "B3"]
    return saved(marks.assign(A2=6 - marks.A2))


@in_both_browsers
def test_a_questionnaire_offers_scores_and_finds_the_reversed_item(tab, answers):
    tab.open(answers)
    tab.wait_for_selector("#scores button")
    tab.press_button("#families button")
    assert "A score is unreliable: A2" in tab.inner_text("#questions")
    tab.press_button(".opposed button")
    assert tab.role("A2").input_value() == "item"
    expected = analyze(answers, score={"A score": "A1..A3", "B score": "B1..B3"}, reverse="A2")
    assert tab.portraits == [str(cluster.label) for cluster in expected.clusters]
    assert f"α = {expected.table.survey.scores[0].alpha:.2f}" in tab.inner_text("#survey-job")
    tab.click("#survey-job .entry button:text('B score')")
    tab.fill("#score-name", "calm")
    tab.uncheck(".items [value=B3]")
    tab.press_button("#asking .primary")
    assert {*clustered(tab)} == {"A score", "calm", "B3"}


def test_a_panel_offers_one_period_each_period_or_the_whole_course(tab, panel):
    tab.open(panel)
    for way, option in [("onePeriod", '--where "year=2021"'), ("eachPeriod", "--by year"), ("pooled", "")]:
        tab.press_button(f"#panel-job [value={way}]")
        assert tab.command == f"nearmean panel.csv --lang en {option}".strip()
    tab.press_button("#panel-job [value=course]")
    assert tab.portraits == portraits(panel, pivot="year")


def test_a_periods_names_and_the_period_itself_outlast_a_look_at_the_others(tab, panel):
    tab.open(panel)
    tab.press_button("#panel-job [value=onePeriod]")
    tab.select("#period-field", "2019")
    tab.answered(lambda: tab.rename("Dear"))
    tab.press_button("#panel-job [value=eachPeriod]")
    assert "1=Dear" in tab.command
    tab.press_button("#panel-job [value=pooled]")
    assert "that you called Dear" in tab.inner_text("#unused-names")
    tab.press_button("#panel-job [value=onePeriod]")
    assert "year=2019" in tab.command and tab.portraits[0] == "Cluster 1: Dear"


def test_rfm_counts_orders_and_not_their_lines(tab, orders):
    lines = pd.read_csv(orders).rename(columns={"price": "unit price"})
    tab.open(saved(lines.assign(order=[f"N{line // 3}x" for line in range(len(lines))])))
    tab.press_button("#rfm")
    assert clustered(tab) == ["days since last record", "purchases", "total amount"]
    assert "purchases=distinct(order)" in tab.command


def test_curves_offer_level_or_shape(tab):
    rng, peaks = np.random.default_rng(0), np.array([2, 9])[np.arange(40) % 2, None]
    loads = (1 + 3 * np.exp(-((np.arange(12) - peaks) ** 2) / 4)) * rng.lognormal(2, 1, (40, 1))
    frame = pd.DataFrame(loads + rng.random((40, 12)), columns=[f"{2 * hour:02}:00" for hour in range(12)])
    tab.open(path := saved(frame.round(2)))
    for choice, scale in [("shape", "shape"), ("level", "z")]:
        tab.press_button(f"#curves-job [value={choice}]")
        assert tab.portraits == portraits(path, scale=scale)


def test_places_offer_the_load_to_balance(tab):
    places = np.random.default_rng(0).uniform([30, 114, 5], [31, 115, 9], (60, 3)).round(3)
    tab.open(path := saved(pd.DataFrame(places, columns=["latitude", "longitude", "parcels"])))
    tab.select("#balance-field", "load:parcels")
    asked = {"columns": "latitude,longitude", "scale": "km", "size": "equal", "weight": "parcels"}
    assert tab.portraits == portraits(path, **asked) and tab.is_checked("#places-job [value=location]")
