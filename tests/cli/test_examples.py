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
