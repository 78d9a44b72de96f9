"""A cell that names, groups or filters rows keeps its text, or its exact integer, up to the export."""

import csv
import gzip
import json

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import scipy.io

from nearmean import analyze, load_model
from nearmean.table import ReadOptions, read_table
from nearmean.table.formats import delimited
from nearmean.table.read import read_parts
from nearmean.wording import InputError

LONG = 1234567890123456789
LOOKALIKES = [
    ["01", "1", "001", "1.0"],
    ["3.1", "3.10", "3.100", "3.9"],
    [str(LONG + step) for step in range(4)],
    [str(-LONG - step) for step in range(3)],
    ["12E3", "12000", "1.2e4", "+12000"],
    ["1_23", "12_3", "123"],
    ["NA", "EU", "APAC"],
]


def made(rng, levels, count=72):
    """Long ids, a column of look-alike levels in any order, and three measurements."""
    batch = rng.permutation(np.resize(levels, count))
    measures = dict(zip("abc", rng.uniform(10, 90, (3, count)).round(2), strict=True))
    return pd.DataFrame({"id": (LONG + rng.permutation(count)).astype(str), "batch": batch, **measures})


def with_integers(frame):
    """Columns of plain integers as int64, for the formats that have such a type."""
    plain = [name for name in ("id", "batch") if frame[name].str.fullmatch(r"-?[1-9]\d*").all()]
    return frame.astype(dict.fromkeys(plain, "int64"))


def as_arff(frame, path):
    head = "@relation r\n@attribute id string\n@attribute batch string\n"
    head += "".join(f"@attribute {name} numeric\n" for name in "abc")
    path.write_text(f"{head}@data\n{frame.to_csv(index=False, header=False)}")


def as_npy(frame, path):
    with path.open("wb") as file:
        np.save(file, frame.to_records(index=False, column_dtypes={"id": "i8", "batch": "U24"}))


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "gz": lambda frame, path: path.write_bytes(gzip.compress(frame.to_csv(index=False).encode())),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "html": lambda frame, path: frame.to_html(path, index=False),
    "json": lambda frame, path: with_integers(frame).to_json(path),
    "jsonl": lambda frame, path: with_integers(frame).to_json(path, orient="records", lines=True),
    "parquet": lambda frame, path: with_integers(frame).to_parquet(path),
    "sav": lambda frame, path: pyreadstat.write_sav(frame, path),
    "dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "mat": lambda frame, path: scipy.io.savemat(path, {"s": with_integers(frame).to_records(index=False)}),
    "npy": as_npy,
    "arff": as_arff,
}
IN_MEMORY = {"pandas": with_integers, "polars": lambda frame: pl.from_pandas(with_integers(frame))}


def exported(result, path):
    """Each column's cells as text."""
    result.write(path)
    if path.suffix == ".parquet":
        return {name: list(map(str, cells)) for name, cells in pq.read_table(path).to_pydict().items()}
    if path.suffix == ".csv":
        rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    else:
        rows = list(openpyxl.load_workbook(path, read_only=True).worksheets[0].values)
    return {name: list(map(str, cells)) for name, *cells in zip(*rows, strict=True)}


@pytest.mark.parametrize("form", [*WRITERS, *IN_MEMORY, "long csv"])
def test_where_by_and_exports_agree_with_the_text(tmp_path, monkeypatch, form):
    rng, count = np.random.default_rng(list(form.encode())), 72
    if form == "long csv":
        monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 4000)
        form, count = "csv", 480
    for levels, suffix in zip(LOOKALIKES, rng.permutation(["csv", "parquet", "xlsx"] * 3), strict=False):
        frame, source = made(rng, levels, count), tmp_path / f"in.{form}"
        if form in IN_MEMORY:
            source = IN_MEMORY[form](frame)
        else:
            WRITERS[form](frame, source)
        options = {"columns": tuple("abc"), "name": "id"}
        for sign, size in [("=", 1), ("!=", 1), ("=", 2)]:
            wanted = rng.choice(levels, size, replace=False)
            table = read_table(source, ReadOptions(where=(f"batch{sign}{','.join(wanted)}",), **options))
            assert table.names == list(frame.id[frame.batch.isin(wanted) == (sign == "=")])
        parts = read_parts(source, ReadOptions(by="batch", **options), None).tables
        assert {level: part.names for level, part in parts.items()} == {
            level: list(ids) for level, ids in frame.groupby("batch").id
        }
        written = exported(analyze(source, 2, columns="a,b,c", label="batch"), tmp_path / f"out.{suffix}")
        assert (written["id"], written["batch"]) == (list(frame.id), list(frame.batch))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_stream_keeps_a_spelling_that_comes_late(tmp_path, suffix):
    frame = made(np.random.default_rng(0), ["3.1", "3.9"], 60_000)
    frame.loc[41_234, "batch"] = "3.10"
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    result = analyze(path, 2, label="batch", memory="2MB")
    assert result.table.is_sample and result.table.classes.levels == ("3.1", "3.10", "3.9")
    written = exported(result, tmp_path / f"out.{suffix}")
    assert (written["id"], written["batch"]) == (list(frame.id), list(frame.batch))


@pytest.mark.parametrize(
    ("cells", "condition", "taken"),
    [
        (["100", "200", "300"], "v=200,300", ["200", "300"]),
        (["200", "300", "200,300"], "v=200,300", ["200,300"]),
        (["900", "1200", "7"], "v=1,200", ["1200"]),
        (["2019.0", "2020.0", "2021.0"], "v=2020", ["2020.0"]),
        (["1.50", "2.25", "3.00"], "v=1.5,3", ["1.50", "3.00"]),
        (["3.10", "3.9", "3.1"], "v=3.1", ["3.1"]),
        (["3.10", "3.9", "3.1"], "v!=3.1", ["3.10", "3.9"]),
        (["3.10", "3.10", "3.1"], "v!=3.1", ["3.10"]),
        (["01", "02", "12"], "v=1", ["01"]),
        (["1", "1,5", "5"], "v=1,5", ["1,5"]),
        (["1", "1,50", "5"], "v=1,5", ["1,50"]),
        (["1", "1,5", "5"], "v=1, 5", ["1", "5"]),
        (["1", "1,5", "5"], "v>=1,5", ["1,5", "5"]),
        (["1", "1,5", "5"], "v=1.5", ["1,5"]),
        (["2019", "2020", "2021"], "v=2019,2020", ["2019", "2020"]),
        ([str(LONG + step) for step in range(3)], f"v>{LONG + 1}", [str(LONG + 2)]),
    ],
)
@pytest.mark.parametrize("count", [10, 400])
def test_what_a_value_means(read, monkeypatch, cells, condition, taken, count):
    """The cells come in runs, so that in a long file the last kind is met blocks after the first."""
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 4000)
    frame = made(np.random.default_rng(0), ["x"], 3 * count).assign(v=np.repeat(cells, count))
    commas = "1" in cells or "2019" in cells
    text = frame.to_csv(index=False, sep=";", decimal="," if commas else ".")
    assert read(text, where=(condition,), name="id").names == list(frame.id[frame.v.isin(taken)])


@pytest.mark.parametrize(("cells", "value"), [([str(LONG), "7"], str(LONG + 1)), (["1", "5", "2,5"], "1,5")])
def test_a_value_that_only_resembles_some_cells_is_refused(read, measured, cells, value):
    text = measured.assign(v=np.resize(cells, 60)).to_csv(index=False, sep=";", decimal=",")
    with pytest.raises(InputError, match=f"no value {value}"):
        read(text, where=(f"v={value}",))


@pytest.mark.parametrize("kind", ["nullable", "arrow", "decimal", "json"])
def test_long_integers_beside_a_blank(tmp_path, measured, kind):
    ids = [None, *range(LONG, LONG + 59)]
    source = pa.table({"id": ids, **measured})
    if kind == "nullable":
        source = measured.assign(id=pd.array(ids, "Int64"))
    elif kind == "decimal":
        source = source.set_column(0, "id", source["id"].cast(pa.decimal128(20, 0)))
    elif kind == "json":
        (path := tmp_path / "t.json").write_text(json.dumps(source.to_pylist()))
        source = path
    (result := analyze(source, 2)).write(tmp_path / "o.parquet")
    assert result.row_names[1:] == list(map(str, ids[1:]))
    assert pq.read_table(tmp_path / "o.parquet")["id"].to_pylist() == ids


def test_single_precision_levels_go_by_their_short_text(take, measured):
    frame = measured.assign(dose=np.resize(np.float32([0.1, 3.1]), 60))
    assert take(frame, where=("dose=3.1",)).n_rows == take(frame, where=("dose<=0.1",)).n_rows == 30
    assert take(frame, label="dose").classes.levels == ("0.1", "3.1")


def test_measurements_stay_numbers_in_an_export(tmp_path, measured):
    frame = measured.assign(version=np.resize(["3.1", "3.10"], 60))
    frame.to_csv(path := tmp_path / "t.csv", index=False, float_format="%.3f")
    analyze(path, 2, columns="a,b").write(tmp_path / "o.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "o.parquet")[list(frame)], frame)


def test_a_model_tells_its_levels_apart_and_takes_other_spellings(tmp_path, measured):
    def saved(levels):
        measured.assign(v=np.resize(levels, 60)).to_csv(path := tmp_path / "t.csv", index=False)
        return path

    result = analyze(saved(["3.1", "3.10", "4.0"]), 3, categories="v")
    assert result.table.levels == {"v": ("3.1", "3.10", "4.0")}
    result.save(tmp_path / "m.json")
    predicted = load_model(tmp_path / "m.json").predict(saved(["3.1", "3.10", "4"]))
    np.testing.assert_array_equal(predicted.numbers, result.numbers)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["NA", "EU", "APAC", "N/A"], ("APAC", "EU", "NA")),
        (["ND", "SD", "NY"], ("ND", "NY", "SD")),
        (["Na", "Mg", "K", "NA"], ("K", "Mg", "Na")),
        (["NA", "male", "female"], ("female", "male")),
        (["NA", "TRUE", "FALSE"], ("FALSE", "TRUE")),
        (["NA", "1", "2"], ("1", "2")),
    ],
)
def test_a_mark_is_a_level_among_abbreviations_like_it(take, measured, cells, levels):
    assert take(measured.assign(v=np.resize(cells, 60)), label="v").classes.levels == levels
