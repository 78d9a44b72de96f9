import gzip
import io
import random
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from nearmean.table import limits, read_table
from nearmean.wording import InputError


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def saved(array):
    np.save(out := io.BytesIO(), array)
    return out.getvalue()


REFUSED = {
    "empty": (b"", "empty"),
    "blank": (b"\n \n,,\n", "no rows of numbers"),
    "header only": (b"a,b,c\n", "no rows of numbers"),
    "quoted header only": (b'"a";"b"\n', "no rows of numbers"),
    "noise": (random.Random(0).randbytes(5000), "not a table"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n2 0 obj\n", "not a table"),
    "json": (b'{"a": [1,\n2,\n3]}', "not a table"),
    "web page": (b"<!DOCTYPE html><p>404</p>", "not a table"),
    "word": (zipped(**{"[Content_Types].xml": ""}), "not a table"),
    "gzip": (gzip.compress(b"a,b\n1,2\n"), "Unpack"),
    "zip": (zipped(data="a,b\n1,2\n"), "Unpack"),
    "pickle": (saved(np.array([{}], object)), "not safe"),
    "cube": (saved(np.zeros((2, 2, 2))), "shape"),
    "locked xlsx": (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
    "locked xls": (b"\xd0\xcf\x11\xe0" + bytes(508) + b"\x09\x08\x10\0" + bytes(16) + b"\x2f\0", "password"),
    "locked ods": (
        zipped(
            **{
                "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
                "META-INF/manifest.xml": "<manifest:file-entry><manifest:encryption-data/>",
                "content.xml": "x",
            }
        ),
        "password",
    ),
    "locked sav": (b"\x1c" + bytes(7) + b"ENCRYPTEDSAV\x15" + bytes(40), "password"),
    "wide": (b"1," * limits.COLUMNS + b"1\n", "the limit is 100,000"),
    "endless line": (b"1" * (limits.LINE_CHARACTERS + 2**21), "line is longer"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_cause(read, case):
    content, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause) as caught:
        read(content)
    assert caught.value.text.render("zh") != str(caught.value)


def test_paths_that_are_no_table(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder with no Parquet"):
        read_table(tmp_path)


def test_a_workbook_past_a_limit(read, tmp_path, monkeypatch, values):
    pd.DataFrame(values).to_excel(tmp_path / "a.xlsx")
    for limit in ("WORKBOOK_CELLS", "WORKBOOK_BYTES"):
        monkeypatch.setattr(limits, limit, 10)
        with pytest.raises(InputError, match="limit is"):
            read_table(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    "write",
    [
        pd.DataFrame.to_parquet,
        pd.DataFrame.to_excel,
        pyreadstat.write_sav,
        lambda frame, path: path.write_bytes(saved(frame.to_numpy())),
    ],
)
def test_a_cut_file_is_refused(read, tmp_path, values, write):
    write(pd.DataFrame(values, columns=list("abcd")), path := tmp_path / "made.xlsx")
    content = path.read_bytes()
    for size in np.linspace(20, len(content) - 9, 12).astype(int):
        with pytest.raises(InputError, match="damaged or cut off"):
            read(content[:size])


PIECES = [
    *[
        "",
        "",
        "1",
        "2",
        "0",
        "2020",
        "2021",
        "3.5",
        "1,5",
        "1,234",
        "007",
        "-999",
        "1e308",
        "9" * 400,
        "5%",
        "$3",
    ],
    *[
        "NA",
        "-",
        "a",
        "id",
        "name",
        "year",
        "合计",
        "Total",
        "注：x",
        "2020-01-01",
        '"',
        '"a,b"',
        "\0",
        " ",
        "{x}",
    ],
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(6))
def test_fuzzed_text_gives_a_sound_table_or_a_clear_error(read, said, seed):
    rng = random.Random(seed)
    tables = 0
    for _ in range(150):
        width, noise = rng.randint(1, 6), rng.random() ** 2
        lines = [
            rng.choice([",", ";", "\t", " "][seed % 4] * 30 + ",; ").join(
                rng.choice(PIECES) if rng.random() < noise else str(rng.randint(0, 99))
                for _ in range(rng.randint(0, 7) if rng.random() < noise / 2 else width)
            )
            for _ in range(rng.randint(1, 14))
        ]
        options = {"header": rng.choice([None] * 4 + ["none", "1", "2..3"])}
        options["missing"] = rng.choice([None, None, "zero", "drop", "median"])
        try:
            table = read("\n".join(lines), **options)
        except InputError as error:
            assert error.text.render("zh")
            continue
        tables += 1
        said(table)
        assert table.values.shape == (len(table.kept), len(set(table.columns)))
        assert not np.isinf(table.values).any() and not np.isnan(table.values).all(axis=1).any()
        assert np.isfinite([table.means, table.sds]).all()
        assert all(len(column.cells()) == table.original_rows for column in table.original)
    assert tables > 30


@pytest.mark.parametrize("seed", range(40))
def test_a_dressed_table_reads_as_the_plain_one(read, seed):
    rng = np.random.default_rng(seed)
    count, width = rng.integers(6, 40), rng.integers(2, 8)
    values = rng.lognormal(6, 1.5, (count, width)).round(2)
    values[rng.integers(count), rng.integers(width)] = np.nan
    separator, signs = [(",", "_."), (";", ".,"), ("\t", ",."), (";", " ,")][rng.integers(4)]
    style = str.maketrans({",": signs[0].strip("_"), ".": signs[1]})
    blank = rng.choice(["", "NA", "—"])
    rows = [
        [
            f"place {chr(97 + row % 26)}{row}",
            *(f"{x:,.2f}".translate(style) if x == x else blank for x in cells),
        ]
        for row, cells in enumerate(values)
    ]
    sums = ["anywhere", *(f"{x:,.2f}".translate(style) for x in np.nansum(values, axis=0))]
    for extra in ([], [""] * (width + 1), sums):
        if rng.random() < 0.5:
            rows.insert(rng.choice([0, len(rows)]) if extra is sums else rng.integers(len(rows)), extra)
    rows[:0] = [["Title"], [], ["where", *(f"c{column}" for column in range(width))]][rng.integers(4) :]
    rows += [[], ["Note: made up"]][rng.integers(3) :]
    table = read("\n".join(separator.join(row) for row in rows))
    np.testing.assert_array_equal(table.values, values)
