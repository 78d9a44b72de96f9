"""A doubt comes first, and its option does the other thing. The tables are made up."""

import shlex

import numpy as np
import pandas as pd
import pytest

from nearmean import analyze
from nearmean.wording import InputError

RNG = np.random.default_rng(0)
CODES = RNG.choice(np.arange(20, 9000), 60, replace=False)


@pytest.fixture
def towns():
    values = np.random.default_rng(1).uniform(10, 90, (60, 3)).round(2)
    return pd.DataFrame(
        {"town": [f"Town {row}" for row in range(60)], **dict(zip("abc", values.T, strict=True))}
    )


def with_option(frame, doubt):
    name, value = shlex.split(doubt["option"])
    return analyze(frame, 3, lang="en", **{name.removeprefix("--").replace("-", "_"): value})


def test_a_plain_table_raises_none(towns):
    result = analyze(towns, 3, lang="en")
    assert result.to_dict()["doubts"] == [] and "Please check" not in repr(result)


def test_a_column_that_was_left_out(towns, tmp_path):
    towns.insert(0, "sector code", CODES)
    result = analyze(towns, 3, lang="en")
    (doubt,) = result.to_dict()["doubts"]
    assert (doubt["column"], doubt["done"], doubt["option"]) == (
        "sector code",
        "left out",
        '--keep "sector code"',
    )
    assert repr(result).startswith(f"Please check\n  {doubt['text']}")
    page = result.write(tmp_path / "r.html")[0].read_text(encoding="utf-8")
    assert page.index('id="doubts"') < page.index('id="answer"')
    kept = with_option(towns, doubt)
    assert (kept.table.columns, kept.doubts) == (("sector code", *"abc"), [])
    assert analyze(towns, 3, drop="sector code").doubts == []


def test_a_row_that_was_left_out(towns):
    towns.loc[60] = [None, 0.11, -0.4, 0.03]
    (doubt,) = analyze(towns, 3).to_dict()["doubts"]
    kept = with_option(towns, doubt)
    assert (doubt["done"], kept.n_rows, kept.doubts) == ("left out", 61, [])


def test_a_row_that_takes_a_cluster_by_itself(towns):
    towns.loc[60] = ["Norland", 330, 310, 300]
    (doubt,) = analyze(towns, 3, scale="z").to_dict()["doubts"]
    assert (doubt["row"], doubt["done"], doubt["decisive"]) == ("Norland", "kept", True)
    assert with_option(towns, doubt).row_names == list(towns.town[:60])


def test_a_column_is_in_doubt_only_while_it_decides_the_clusters(towns):
    towns["spot"] = np.resize([0, 1, 0, 2, 0, 1], 60)
    assert analyze(towns, 3, scale="none").doubts == []
    towns[[*"abc"]] /= 1000
    (doubt,) = analyze(towns, 3, scale="none").to_dict()["doubts"]
    assert (doubt["column"], doubt["decisive"], doubt["option"]) == ("spot", True, "--drop spot")


def test_groups_share_a_doubt_and_drop_their_own_rows(towns):
    towns.insert(0, "sector code", CODES)
    result = analyze(towns.assign(side=["x", "y"] * 30), 2, by="side", drop_rows=[5], lang="en")
    assert repr(result).count("Please check") == len(result.to_dict()["doubts"]) == 1
    assert sorted(group.n_rows for group in result.groups.values()) == [29, 30]


@pytest.mark.parametrize("row", ["999", "Town 3"])
def test_a_row_that_is_not_there(towns, row):
    with pytest.raises(InputError, match=f"no row {row}"):
        analyze(towns, 3, drop_rows=row)
