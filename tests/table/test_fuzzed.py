import random

import numpy as np
import pytest

from nearmean.wording import InputError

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
        assert np.isfinite([table.moments.means, table.moments.norms]).all()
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
