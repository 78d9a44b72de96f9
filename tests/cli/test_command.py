import io
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len

from nearmean.analysis.prepare.scaling import SCALES
from nearmean.fit.settings import ALGORITHMS, INITS

TOWNS = "examples/towns.csv"
TEXTBOOK = [(3, 9), (2, 6), (8, 4), (7, 9), (6, 5), (8, 4), (10, 2), (4, 9), (8, 3), (2, 3), (3, 9)]
BY_HAND = ("-k", 2, "--scale", "none", "--start-rows", "1,4", "--trace")


@pytest.fixture
def pipe(monkeypatch, csv):
    """Put rows on standard input."""

    def run(rows):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(Path(csv(rows)).read_bytes())))

    return run


def towns():
    return pd.read_csv(TOWNS, skiprows=1, index_col=0)


def test_the_textbook_example_step_by_step(nearmean, pipe):
    pipe(TEXTBOOK)
    result = nearmean("-", *BY_HAND, "--json").json
    first, last = result["history"][0], result["history"][-1]
    np.testing.assert_allclose(first["centres"], [[2.8, 7.2], [47 / 6, 4.5]])
    np.testing.assert_allclose(last["centres"], [[3.5, 7.5], [8, 3.6]])
    assert [first["sse"], last["sse"], result["sse"]] == pytest.approx([69.9333, 62.2, 62.2], abs=1e-4)
    assert last["distance_sum"] == pytest.approx(21.8186, abs=1e-4)

    pipe(TEXTBOOK)
    text = nearmean("-", *BY_HAND).out
    assert "--decimal comma" in text and "Please check" not in text
    for shown in ("SSE 69.9333", "(7.8333, 4.5)", "rows 1, 2, 8, 10, 11", "21.8186", "3 iterations"):
        assert shown in text


@pytest.mark.parametrize(
    "options",
    [
        *(f"--scale {scale}" for scale in SCALES if scale != "km"),
        *(f"--algorithm {algorithm}" for algorithm in ALGORITHMS),
        *(f"--init {init} --refine off" for init in INITS),
        "--metric cosine",
        "--trim 0.1",
        "--n-init 4 --refine 0.5 --seed 7",
        "--init random --max-iter 1 --refine off",
        "--min-gain 100 --n-init 1",
        "--tol 10 --n-init 1",
    ],
)
def test_the_trace_ends_at_the_answer_and_the_command_repeats_it(nearmean, options):
    result = nearmean(TOWNS, "-k", 5, "--json", "--trace", *options.split()).json
    last = result["history"][-1]
    assert last["sse"] == pytest.approx(result["sse"])
    np.testing.assert_allclose(last["centres"], [cluster["centre"] for cluster in result["clusters"]])
    assert sum(row["distance"] ** 2 for row in result["rows"] if row["cluster"]) == pytest.approx(
        result["sse"]
    )
    assert nearmean(*shlex.split(result["command"])[1:], "--json", "--trace").json == result


def test_json_agrees_with_pandas(nearmean):
    result, frame = nearmean(TOWNS, "-k", 3, "--json").json, towns()
    assert [row["name"] for row in result["rows"]] == list(frame.index)
    assert [column["sd"] for column in result["columns"]] == pytest.approx(list(frame.std()))
    numbers = np.array([row["cluster"] for row in result["rows"]])
    means = frame.groupby(numbers).mean()
    np.testing.assert_allclose([cluster["centre"] for cluster in result["clusters"]], means)
    z = (frame - frame.mean()) / frame.std()
    assert result["sse"] == pytest.approx(((z - z.groupby(numbers).transform("mean")) ** 2).sum().sum())
    assert z.groupby(numbers).mean().mean(axis=1).is_monotonic_decreasing


def test_a_given_start_numbers_the_clusters(nearmean, csv):
    totals = towns().sum(axis=1)
    by_name = nearmean(TOWNS, "--start-rows", f"{totals.idxmin()},{totals.idxmax()}", "--json").json
    assert by_name["clusters"][0]["centre"] < by_name["clusters"][1]["centre"]
    start = csv(towns().loc[[totals.idxmin(), totals.idxmax()]].to_numpy(), name="start.csv")
    assert nearmean(TOWNS, "--start", start, "--json").json["rows"] == by_name["rows"]


def test_trimmed_rows_are_cluster_zero(nearmean, csv):
    rows = [
        *np.random.default_rng(0).normal(size=(38, 2)) + np.repeat([[0], [9]], 19, axis=0),
        (90, -70),
        (-80, 60),
    ]
    assert "--trim" in nearmean(csv(rows), "-k", 4, "--scale", "none").out
    result = nearmean(csv(rows), "-k", 2, "--scale", "none", "--trim", 0.05, "--json").json
    assert [row["cluster"] for row in result["rows"]] == [2] * 19 + [1] * 19 + [0, 0]


def test_the_summary_tells_the_search_and_the_choice(nearmean):
    text = nearmean(TOWNS).out
    for shown in (
        "Cluster 1: High",
        "Cluster 3: Low",
        "k = 3 is recommended",
        "strongest evidence of groups",
        "independent searches",
        "--scale z",
    ):
        assert shown in text
    assert all(town in text for town in towns().index)
    assert len(text.splitlines()) <= 50


def test_chinese_tables_line_up(nearmean):
    lines = nearmean("examples/spending_zh.csv", "-k", 3).out.splitlines()
    top = lines.index("聚类中心（原始单位）") + 1
    assert len({cell_len(line) for line in lines[top : top + 8]}) == 1


def test_the_language_is_the_options_then_the_tables_then_the_locales(nearmean, pipe, monkeypatch):
    assert "clusters" in nearmean("examples/spending_zh.csv", "-k", 2, "--lang", "en").out
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert "clusters" in nearmean(TOWNS, "-k", 2).out
    pipe(TEXTBOOK)
    assert "分为 2 类" in nearmean("-", "-k", 2).out
    assert "标准化方法" in nearmean("--help").out
    assert "nearmean predict" in nearmean("--lang=en", "-h").out


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("-k 0", "-k"),
        ("-k 5..2", "5..2"),
        ("-k three", "three"),
        ("-k 25", "24"),
        ("-k 30..40", "24"),
        ("-k 2..999999999", "200"),
        ("--scale sd", "robust"),
        ("--missing skipped", "median"),
        ("--trim 5", "--trim"),
        ("--tol nan", "--tol"),
        ("--seed -1", "--seed"),
        ("--start-rows 1,99", "99"),
        ("--start-rows 1,Ashby", "Ashby"),
        ("--start-rows 1,2 -k 3", "-k"),
        ("--start-rows 1,2 --start x.csv", "--start-rows"),
        ("--start nowhere.csv", "nowhere.csv"),
        ("--scale share --columns food", "share"),
        ("-o report.pdf", "report.pdf"),
        (f"-o {TOWNS}", "towns.csv"),
        (f"--save {TOWNS}", "towns.csv"),
        ("--save a.csv -o ./a.csv", "a.csv"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(nearmean, folder, options, named, language):
    before = (folder / TOWNS).read_bytes()
    run = nearmean(TOWNS, *options.split(), "-o", "rows.csv", "--lang", language)
    assert (run.status, run.out) == (1, "")
    assert named in run.err
    assert ("错误：" if language == "zh" else "Error: ") in run.err
    assert [path.name for path in folder.iterdir()] == ["examples"]
    assert (folder / TOWNS).read_bytes() == before


@pytest.mark.parametrize(
    ("row", "options"),
    [
        (("odd", -1.5, 2), "--scale clr"),
        (("odd", -1.5, 2), "--scale share"),
        (("odd", 0, 0), "--scale share"),
    ],
)
def test_a_row_that_cannot_be_scaled_is_named(nearmean, csv, row, options):
    run = nearmean(
        csv([("a", 1.5, 7), ("b", 4, 2.5), row, ("c", 3, 5)], "name,x,y"), "-k", 2, *options.split()
    )
    assert run.status == 1
    assert "Row odd" in run.err


def test_names_stay_text(nearmean, csv):
    rows = [("[red]a[/red]", 1.5, 7), ("\x1b[2Jb\x9b", 4, 2.5), (":smile:", 3, 5), ("{k}", 9, 1)]
    table = csv(rows, "name,[/x],y\x07y")
    text = nearmean(table, "-k", 2, "--trace", "--encoding", "utf-8").out
    assert all(kept in text for kept in ("[red]a[/red]", ":smile:", "{k}", "[/x]"))
    assert not set(text + nearmean(table, "-k", 2, "--json", "--encoding", "utf-8").out) & set("\x1b\x07\x9b")


@pytest.mark.parametrize("options", ["", "-k 1", "-k 3", "-k 1..9", "-k 2 --metric cosine"])
def test_three_rows_are_enough(nearmean, csv, options):
    table = csv([(1.5, 7), (4, 2.5), (3, 5.5)], "x,y")
    assert len(nearmean(table, "--json", *options.split()).json["rows"]) == 3
    assert "nan" not in nearmean(table, "--trace", *options.split()).out
