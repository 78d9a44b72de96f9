"""Every table in these tests is made up."""

import numpy as np
import pandas as pd
import pytest

from nearmean.table import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file."""

    def run(content, suffix=".csv", **options):
        path = tmp_path / f"table{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return run


@pytest.fixture
def values():
    return np.random.default_rng(0).uniform(100, 9000, (12, 4)).round(2)


@pytest.fixture
def rows(values):
    """A header, and twelve named rows."""
    names = [f"{first}{second}县" for first in "青白红" for second in "山河湖林"]
    return [
        ["地区", "食品", "衣着", "居住", "交通"],
        *([name, *row] for name, row in zip(names, values.tolist(), strict=True)),
    ]


@pytest.fixture
def as_text():
    return lambda rows, separator=",": "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def said():
    """A table's decisions in English, once they have been rendered in Chinese too."""

    def run(table):
        assert all("\n" not in decision.render("zh") for decision in table.decisions)
        return "\n".join(decision.render("en") for decision in table.decisions)

    return run


@pytest.fixture
def frame(rows):
    return pd.DataFrame(rows[1:], columns=["place", "a", "b", "c", "d"])


@pytest.fixture
def take():
    """Read a DataFrame."""
    return lambda frame, **options: read_table(frame, ReadOptions(**options))


@pytest.fixture
def measured():
    """Sixty rows of three unrelated measurements."""
    return pd.DataFrame(np.random.default_rng(0).uniform(10, 90, (60, 3)).round(2), columns=[*"abc"])


@pytest.fixture
def panel(measured):
    """Twenty towns in three years, the latest first."""
    towns = [f"Town {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    keys = pd.DataFrame({"town": towns * 3, "year": np.repeat([2021, 2020, 2019], 20)})
    return pd.concat([keys, measured], axis=1)
