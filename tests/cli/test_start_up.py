"""The command loads only what its job needs, since loading is most of a small job."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from nearmean import analyze

EXAMPLES = Path(__file__).parents[2] / "examples"
_LISTING_MODULES = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from nearmean.cli import main
main()
"""


def run(*words):
    """What the command printed, and the modules that it loaded."""
    ran = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", _LISTING_MODULES, *map(str, words)],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return ran.stdout, set(ran.stderr.split())


def test_the_help_does_without_numba():
    text, loaded = run("--help")
    assert "--scale" in text and "click" in loaded and "numba" not in loaded


def test_a_small_table_of_correlated_columns_does_without_scipys_optimisers():
    _, loaded = run(EXAMPLES / "spending_zh.csv", "-k", 3, "--json")
    assert "numba" in loaded and "scipy.optimize" not in loaded


@pytest.mark.parametrize("suffix", ["csv", "parquet", "sav"])
def test_a_file_is_read_and_written_without_pandas_and_gives_the_same(tmp_path, suffix):
    rows = 30_000 if suffix == "csv" else 60  # only a long text file goes through Arrow
    values = np.random.default_rng(0).normal(size=(rows, 2)) + 9 * (np.arange(rows) % 2)[:, None]
    frame = pd.DataFrame(values, columns=["width", "height"])
    frame["shop"] = [f"Shop {row}" for row in range(rows)]
    frame["opened"] = pd.date_range("2024-01-01", periods=rows, freq="h", unit="ns")
    path = tmp_path / f"shops.{suffix}"
    if suffix == "sav":
        pyreadstat.write_sav(frame, str(path))
    else:
        getattr(frame, f"to_{suffix}")(path, index=False)
    text, loaded = run(path, "-k", 2, "--json", "-o", tmp_path / "theirs.parquet")
    assert "pyarrow" in loaded and "pandas" not in loaded
    (result := analyze(path, 2)).write(tmp_path / "ours.parquet")
    assert json.loads(text)["sse"] == result.sse
    pd.testing.assert_frame_equal(
        *(pd.read_parquet(tmp_path / f"{name}.parquet") for name in ("ours", "theirs"))
    )
