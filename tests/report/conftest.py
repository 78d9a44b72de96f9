"""Made-up tables, and their reports, written once for all the tests that read them."""

import csv
from functools import cache

import numpy as np
import pytest

from nearmean import report
from nearmean.analysis import Options
from nearmean.analysis.run import run as analyse

AWKWARD = [
    "=1+1",
    "</script><script>document.title='run'</script>",
    "$x^$",
    "bell\x07",
    "<r>rich</r>",
    "@SUM(A1)",
    "DOLNOŚLĄSKIE",
    "{{ 7 * 7 }}",
    "A & B",
    "007",
]


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@pytest.fixture(scope="session")
def analysed(folder):
    """Analyse rows under a header, from a file of the given name."""

    def run(name, header, rows, **options):
        path = folder / f"{name}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return analyse(path, Options(**options), path.name)

    return run


@pytest.fixture(scope="session")
def blobs():
    def draw(rows, columns, k):
        rng = np.random.default_rng(rows + columns)
        centres = rng.uniform(20, 80, (k, columns))
        return (centres[np.arange(rows) % k] + rng.normal(0, 4, (rows, columns))).round(2).tolist()

    return draw


@pytest.fixture(scope="session")
def towns(analysed, blobs):
    """24 rows with Chinese and awkward names, a row with no measurement, and a category."""
    names = [*AWKWARD, *(f"{letter}县" for letter in "甲乙丙丁戊己庚辛壬癸子丑寅卯")]
    rows = [
        [name, *values, "东西"[at % 2]]
        for at, (name, values) in enumerate(zip(names, blobs(24, 3, 3), strict=True))
    ]
    rows.insert(12, ["无数据县", "", "", "", "东"])
    return analysed("towns", ["地区", "食品", "$a_$<b>", "=居住", "方位"], rows, k=range(2, 6))


@pytest.fixture(scope="session")
def crowd(analysed, blobs):
    """More rows than a figure draws, with no names, and some trimmed."""
    return analysed("crowd", ["width", "height"], blobs(2500, 2, 12), k=12, n_init=1, trim=0.01, lang="en")


@pytest.fixture(scope="session")
def written(folder, towns, crowd):
    """The path of one output of `towns` or `crowd`."""

    @cache
    def write(name, suffix):
        [path] = report.write({"towns": towns, "crowd": crowd}[name], folder / f"{name}-report{suffix}")
        return path

    return write
