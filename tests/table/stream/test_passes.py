"""A streamed table gives what the same table gives in memory."""

import errno
import signal
import subprocess
import sys
import tempfile

import numpy as np
import pandas as pd
import psutil
import pytest

from nearmean import analyze
from nearmean.analysis.prepare.scaling import SCALES
from nearmean.table import ReadOptions, read_table
from nearmean.table.cells.column import Origin, joined
from nearmean.table.formats import delimited, frames, parquet
from nearmean.table.formats.source import read_blocks
from nearmean.table.stream import budget, sampler, scratch
from nearmean.table.stream.budget import Budget
from nearmean.wording import InputError

ROWS = 6000
SMALL = {"memory": "1MB", "lang": "en"}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 30_000)
    monkeypatch.setattr(frames, "BLOCK_CELLS", 3000)
    monkeypatch.setattr(parquet, "BLOCK_CELLS", 5000)
    monkeypatch.setattr(sampler, "_MOST_SAMPLED", 400)


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    centres = np.array([[50, 90, 20], [80, 40, 25], [30, 30, 60]])
    values = (centres[rng.integers(3, size=ROWS)] * rng.lognormal(0, 0.15, (ROWS, 3))).round(3)
    values[rng.integers(20, ROWS, 40), rng.integers(3, size=40)] = np.nan
    values[1234] = np.nan
    frame = pd.DataFrame(values, columns=list("abc"))
    frame.insert(0, "who", [f"p{row}" for row in range(ROWS)])
    return frame.assign(serial=np.arange(ROWS), kind=rng.choice(["x", "y"], ROWS))


@pytest.fixture
def csv(tmp_path, frame):
    frame.to_csv(tmp_path / "a.csv", index=False)
    return tmp_path / "a.csv"


def assert_same(streamed, held, tmp_path):
    assert streamed.table.is_sample and not held.table.is_sample
    assert (streamed.n_rows, streamed.table.columns) == (held.n_rows, held.table.columns)
    assert {str(text) for text in held.decisions} < {str(text) for text in streamed.decisions}
    np.testing.assert_allclose([streamed.sse, streamed.explained], [held.sse, held.explained], rtol=1e-9)
    np.testing.assert_allclose(
        *([(one.mean, one.sd) for one in result.columns] for result in (streamed, held))
    )
    for one, other in zip(streamed.clusters, held.clusters, strict=True):
        assert one.size == other.size
        np.testing.assert_allclose([one.centre, one.mean, one.sd], [other.centre, other.mean, other.sd], 1e-9)
    streamed.write(tmp_path / "streamed.parquet")
    held.write(tmp_path / "held.parquet")
    pd.testing.assert_frame_equal(
        *(pd.read_parquet(tmp_path / f"{name}.parquet") for name in ("streamed", "held"))
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": "minmax", "missing": "zero"},
        {"scale": "log", "missing": "mean"},
        {"scale": "share"},
        {"scale": "robust", "missing": "median"},
        {"scale": "none", "missing": "drop", "trim": 0.02},
        {"metric": "cosine"},
    ],
)
def test_a_stream_agrees_with_memory(tmp_path, csv, options):
    options |= {"start_rows": ["p3000", 77, 5000], "tol": 0}
    assert_same(analyze(csv, **options, **SMALL), analyze(csv, **options, lang="en"), tmp_path)


@pytest.mark.parametrize("suffix", [".parquet", ".npy", ""])
def test_each_format_with_k_chosen(tmp_path, frame, suffix):
    path = tmp_path / f"table{suffix}"
    if suffix == ".npy":
        np.save(path, frame[list("abc")].to_numpy())
    elif suffix:
        frame.assign(when=pd.Timestamp(2020, 1, 1)).to_parquet(path, row_group_size=1700)
    else:
        path.mkdir()
        for part, rows in enumerate([frame[:10], frame[:0], frame[10:]]):
            rows.to_parquet(path / f"{part}.parquet", index=False)
    streamed = analyze(path, range(2, 5), tol=0, **SMALL)
    assert streamed.k == 3
    assert_same(streamed, analyze(path, 3, tol=0, lang="en"), tmp_path)


def test_what_a_sample_would_miss(tmp_path, frame):
    """A total at the end, a column that varies once, and a late fraction, word and code."""
    frame = frame.assign(rare=0, count=np.arange(ROWS) % 7, zip=10_000 + np.arange(ROWS) % 90).astype(object)
    frame.loc[4000, "rare"], frame.loc[4100, "count"], frame.loc[4200, "a"] = 2, 0.5, "oops"
    frame.loc[4300, "zip"], frame.loc[2000:3900, "b"] = "00123", "NA"
    sums = {
        name: pd.to_numeric(frame[name], errors="coerce").sum() for name in ("a", "b", "c", "count", "rare")
    }
    frame.loc[ROWS] = {"who": "everyone", **sums}
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    options = {"start_rows": [1, 2, 3], "tol": 0, "scale": "none"}
    streamed = analyze(path, **options, **SMALL)
    assert (streamed.n_rows, streamed.table.columns) == (ROWS, ("a", "b", "c", "rare", "count"))
    assert_same(streamed, analyze(path, **options, lang="en"), tmp_path)


def test_reports_json_and_the_model(tmp_path, csv):
    result = analyze(csv, 3, **SMALL)
    result.write(tmp_path / "r.html", tmp_path / "r.csv")
    assert "5,999" in (tmp_path / "r.html").read_text(encoding="utf-8")
    written = pd.read_csv(tmp_path / "r.csv").dropna(subset="cluster")
    rows = result.to_dict()["rows"]
    assert [(row["name"], row["cluster"]) for row in rows] == list(
        zip(written.who, written.cluster, strict=True)
    )
    assert result.model.predict(csv).numbers.tolist() == written.cluster.tolist()
    with pytest.raises(InputError, match="needs all rows in memory"):
        result.write(tmp_path / "r.xlsx")
    with pytest.raises(InputError, match="needs all rows in memory"):
        result.to_dict(trace=True)


def test_an_algorithm_that_needs_all_rows_is_refused(csv):
    with pytest.raises(InputError, match="--algorithm hartigan needs all rows in memory"):
        analyze(csv, 3, algorithm="hartigan", **SMALL)


def test_text_is_parsed_once(tmp_path, csv):
    result = analyze(csv, 3, **SMALL)
    csv.unlink()
    result.write(tmp_path / "r.csv")
    assert len(pd.read_csv(tmp_path / "r.csv")) == ROWS


def test_the_sample_is_even_and_does_not_depend_on_the_cuts(csv):
    def places(size):
        block = joined(list(read_blocks(csv, ReadOptions(), Origin())))
        drawn = sampler.Sampler(600)
        for start in range(0, ROWS, size):
            drawn.add(block.take(np.arange(start, min(start + size, ROWS))), start)
        sample, unseen = drawn.sample()
        assert np.isclose(
            unseen.tallies[1, 0, 1] + np.nansum(sample.columns[1].numbers),
            np.nansum(read_table(csv).values[:, 0]),
        )
        return unseen.places

    np.testing.assert_array_equal(places(50), places(ROWS))
    assert np.abs(np.bincount(places(50) // 1000) - 100).max() < 35


def test_a_full_disk_is_a_clear_error(csv, monkeypatch):
    class Full(tempfile.SpooledTemporaryFile):
        def write(self, content):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(scratch.tempfile, "TemporaryFile", Full)
    with pytest.raises(InputError, match=r"No space left on device.*TMPDIR"):
        analyze(csv, 3, **SMALL)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_leaves_no_scratch_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-m", "nearmean", "-", "--memory", "1MB"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        # More than a pipe holds, so the write returns only once the copy is under way.
        child.stdin.write(b"1.5,2\n" * 500_000)
        child.send_signal(signal.SIGINT)
        errors = child.communicate()[1]
    assert child.returncode and b"Traceback" not in errors
    assert not list(tmp_path.iterdir())


def test_memory_sizes():
    assert [Budget(size).bytes for size in ("500MB", "1.5 gb", "2GiB", 2**21)] == [
        500 << 20,
        3 << 29,
        2 << 30,
        2**21,
    ]
    for size in ("500", "lots", "-1GB"):
        with pytest.raises(InputError, match="--memory takes"):
            Budget(size)


def test_a_cluster_agrees_with_memory(tmp_path, frame, csv):
    distributed = pytest.importorskip("distributed")
    (folder := tmp_path / "parts").mkdir()
    for part, rows in enumerate([frame[:1234], frame[1234:1235], frame[:0], frame[1235:]]):
        rows.to_parquet(folder / f"{part}.parquet", index=False)
    options = {"start_rows": [1, 2, 3000], "tol": 0, "scale": "log", "lang": "en"}
    with distributed.LocalCluster(n_workers=2, processes=False, dashboard_address=None) as cluster:
        result = analyze(folder, scheduler=cluster.scheduler_address, **options)
        with pytest.raises(InputError, match="needs a Parquet file"):
            analyze(csv, scheduler=cluster.scheduler_address)
    assert_same(result, analyze(folder, **options), tmp_path)


def untidy(rng):
    """Three groups, with blanks, stray words, sentinels that may turn out to be numbers, and a total."""
    rows, width = int(rng.integers(4000, 6000)), int(rng.integers(3, 6))
    values = rng.uniform(10, 50, (3, width))[np.arange(rows) % 3] * rng.lognormal(0, 0.1, (rows, width))
    values[rng.random(values.shape) < rng.choice([0.0002, 0.02])] = np.nan
    values[rng.integers(10, rows)] = np.nan
    values = values.round(2)
    values[rng.integers(10, rows, rng.choice([1, 50])), 0] = np.nan
    cells = pd.DataFrame(values, columns=list("abcde")[:width]).astype(object)
    cells.loc[np.isnan(values[:, 0]) & (rng.random(rows) < 0.8), "a"] = -999
    if rng.random() < 0.25:
        cells.loc[rng.integers(10, rows), "a"] = -150
    for column in "cbcbc":
        cells.loc[rng.choice(np.flatnonzero(np.isnan(values[:, 2]))), column] = "oops"
    cells.insert(0, "who", [f"p{row}" for row in range(rows)])
    kind = rng.integers(5)
    name = ["Total", "everyone", "everyone", None, None][kind]
    summary = np.nanmean(values, axis=0) if name is None else np.nansum(values, axis=0)
    if kind < 4:
        cells.loc[rows / 2 + 0.25 if kind == 2 else rng.choice([-1, rows])] = [name, *summary.round(4)]
    return cells.sort_index()


@pytest.mark.parametrize("seed", range(10))
def test_any_untidy_table_streams_as_it_reads_under_every_scale(tmp_path, seed):
    rng = np.random.default_rng(seed)
    untidy(rng).rename(columns={"b": "latitude", "c": "longitude"}).to_csv(
        path := tmp_path / "a.csv", index=False
    )

    def outcome(**options):
        try:
            result = analyze(path, start_rows=["p3", "p4", "p5"], tol=0, **options)
        except InputError as refusal:  # a negative number has no logarithm and no share
            return [str(refusal)], 0
        assert result.table.is_sample == ("memory" in options)
        return [str(text) for text in result.decisions[: -2 if "memory" in options else None]], result.sse

    for scale in SCALES:
        options = {"scale": scale, "missing": rng.choice([None, "mean", "median", "zero"])}
        options["columns"] = ["latitude", "longitude"] if scale == "km" else []
        (decisions, sse), held = outcome(**options, **SMALL), outcome(**options)
        assert (decisions, sse) == (held[0], pytest.approx(held[1], rel=1e-9))
        assert sse or scale in ("log", "share", "clr")


@pytest.mark.parametrize("name", ["t.parquet", "parts/0.parquet"])
def test_a_file_that_is_replaced_is_noticed(tmp_path, frame, name):
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    frame.to_parquet(path)
    result = analyze(tmp_path / name.split("/")[0], 3, **SMALL)
    frame.assign(a=frame.b, b=frame.a).to_parquet(path)
    with pytest.raises(InputError, match="has changed"):
        result.write(tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_the_budget_is_half_of_the_machine_or_the_container(tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "_CONTAINER_LIMITS", [limit := tmp_path / "memory.max"])
    limit.write_text("max\n")
    assert Budget(None).bytes == psutil.virtual_memory().total // 2
    limit.write_text(f"{2**28}\n")
    assert Budget(None).bytes == 2**27


def test_a_stream_follows_every_rule_and_condition(tmp_path, frame):
    rows = np.arange(ROWS)
    frame = frame.assign(flag=(rows == 4000) * 1)
    frame = frame.assign(sum=frame[[*"abc", "flag"]].sum(axis=1), rating=rows % 5 + 1)
    frame = frame.assign(at=[f"{row % 71 / 7:.4f} {row % 53 / 7:.4f}" for row in rows])
    frame = frame.assign(q2=rows // 5 % 5 + 1, q3=rows // 25 % 5 + 1)
    frame.loc[4100, "rating"] = 99
    frame.to_parquet(path := tmp_path / "a.parquet")
    options = {"start_rows": ["p3", "p4", "p5"], "tol": 0, "scale": "z", "where": "serial!=7,8"}
    streamed = analyze(path, **options, **SMALL)
    assert streamed.table.columns == (*"abc", "rating", "q2", "q3", "at[1] latitude", "at[2] longitude")
    assert (streamed.n_rows, streamed.table.moments.highs[3]) == (ROWS - 2, 5)
    assert_same(streamed, analyze(path, **options, lang="en"), tmp_path)


@pytest.mark.parametrize("options", [{"pivot": "year"}, {"transpose": True}, {}])
def test_reshaping_a_stream_is_refused(tmp_path, frame, options):
    rows = np.arange(ROWS)
    long = pd.DataFrame(
        {"town": [f"t {row // 10}x" for row in rows], "year": 2000 + rows % 10, "value": frame.a}
    )
    long.to_csv(path := tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match="needs all rows in memory"):
        analyze(path, 3, **options, **SMALL)


def test_a_stream_has_the_doubts_and_drops_the_rows_of_a_table_in_memory(tmp_path, frame):
    frame.assign(spot=np.random.default_rng(1).integers(1, 5, ROWS)).to_csv(
        path := tmp_path / "a.csv", index=False
    )
    streamed, held = (
        read_table(path, ReadOptions(drop_rows=("3001,4002",)), memory) for memory in ("1MB", None)
    )
    assert streamed.is_sample and (streamed.n_rows, streamed.doubts) == (ROWS - 2, held.doubts)
    assert "spot" in [doubt.column for doubt in held.doubts]


@pytest.mark.parametrize("rows", [1500, 4200])
def test_a_wide_stream_treats_subtotals_as_memory_does(tmp_path, monkeypatch, rows):
    monkeypatch.undo()  # the sample's real size
    parts = np.random.default_rng(0).lognormal(9, 1, (rows // 300, 300, 500)).round(1)
    parts[:, -1] = parts[:, :-1].sum(axis=1)
    np.save(path := tmp_path / "a.npy", parts.reshape(rows, -1))
    streamed, held = (read_table(path, ReadOptions(), memory) for memory in ("1MB", None))
    assert (streamed.n_rows, streamed.doubts) == (held.n_rows, held.doubts)
    assert rows > 4000 or held.n_rows == rows - 5
