"""The commands of examples/README.md do what it says."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score


@pytest.fixture
def section(nearmean):
    def run(title):
        page = Path("examples/README.md").read_text(encoding="utf-8")
        commands = re.search(f"## {title}.*?```sh\n(.*?)```", page, re.S)[1].splitlines()
        return [nearmean(*shlex.split(command)[1:], "--json").json for command in commands]

    return run


def numbers(result):
    return [row["cluster"] for row in result["rows"]]


def test_level_and_habit(section, folder):
    level, habit = section("Who spends alike")
    assert [cluster["name"] for cluster in level["clusters"]] == ["高水平", "中等水平", "低水平"]
    assert (habit["k"], habit["choice"]["structure"]) == (2, "clear")
    assert adjusted_rand_score(numbers(level), numbers(habit)) < 0.1
    assert (folder / "level.docx").exists()
    assert len(pd.read_excel("habit.xlsx", engine="openpyxl")) == 24


def test_segments_then_new_customers(section):
    segments, assigned = section("Customer segments")
    assert segments["k"] == 4
    assert [row["far"] for row in assigned["rows"]] == [False] * 7 + [True]
    assert list(pd.read_csv("assigned.csv")["cluster"]) == numbers(assigned)


def test_one_column_three_ways(section):
    random, given, optimal = section("One column")
    assert optimal["search"]["proven"]
    assert numbers(given) == numbers(optimal)
    assert [number != 2 for number in numbers(optimal)] == [row % 10 == 9 for row in range(100)]
    assert random["sse"] >= optimal["sse"] * (1 - 1e-12)


def test_one_year_each_year_or_all_years(section):
    one, each, history, columns = section("One year")
    assert one["n_rows"] == 18
    assert adjusted_rand_score(numbers(one), numbers(each["groups"]["2021"])) == 1
    assert [change["name"] for change in each["changes"]] == [one["rows"][at]["name"] for at in (1, 4)]
    assert (history["n_rows"], len(history["columns"])) == (18, 12)
    income, unemployment, rent, vacancy = numbers(columns)
    assert income == rent != unemployment == vacancy
    assert columns["clusters"][0]["description"].startswith("2 columns")


def test_clusters_against_varieties(section):
    [label] = (result["label"] for result in section("Do the clusters match"))
    assert 0.8 < label["accuracy"] == 1 - len(label["disagreeing"]) / 60 < 1


def test_a_weighted_survey_with_categories(section):
    fitted, new = section("A weighted survey")
    plans = [next(iter(fitted["clusters"][number - 1]["levels"]["plan"])) for number in numbers(new)]
    assert plans == ["basic", "family", "premium"]


def test_delivery_territories(section):
    free, even, counted = section("Delivery territories")
    assert free["scale"] == even["scale"] == counted["scale"] == "km"
    loads = [cluster["weight"] for cluster in free["clusters"]]
    assert max(loads) > 3 * min(loads)
    loads = pd.read_csv("territories.csv").groupby("cluster")["parcels"].sum()
    assert loads.to_numpy() == pytest.approx(loads.mean(), rel=0.05)
    assert all(10 <= cluster["size"] <= 14 for cluster in counted["clusters"])


def test_kinds_of_glass(section):
    [result] = section("Kinds of glass")
    assert (len(result["columns"]), result["label"]["accuracy"]) == (5, 1)
    assert set(pd.read_csv("glass.csv")["类别名称"]) == {"甲", "乙"}
