import numpy as np
import pandas as pd
import pytest

from nearmean import analyze
from nearmean.wording import InputError


@pytest.mark.parametrize(
    ("where", "query"),
    [
        (["year=2020"], "year == 2020"),
        (["year == 2019,2021", "a>=50"], "year != 2020 and a >= 50"),
        (["town!=town a", "b＜70.5"], "town != 'Town A' and b < 70.5"),
        (["town='Town B，Town C'"], "town in ['Town B', 'Town C']"),
        (["day<=2024-01"], "day < '2024-02-01'"),
        (["day>2024/2/9", "day!=2024-02-12"], "day > '2024-02-09' and day.dt.day != 12"),
        (["age<18=", "a>0"], "`age<18`.isna()"),
    ],
)
def test_agrees_with_pandas(take, panel, where, query):
    frame = panel.assign(day=pd.date_range("2024-01-01", periods=60), **{"age<18": ["yes", None] * 30})
    table, expected = take(frame, where=tuple(where)), frame.query(query)
    np.testing.assert_array_equal(table.values, expected[[*"abc"]])
    np.testing.assert_array_equal(table.lines, expected.index + 1)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (["yaer=2020"], "no column yaer.*mean year"),
        (["year=2020,2024"], "no value 2024.*mean 2021"),
        (["town!=Twon B"], "no value Twon B.*mean Town B"),
        (["year>2030"], "No row meets year>2030.*2019 to 2021"),
        (["year=2019", "year=2020"], "No row meets all"),
        (["year"], "--where takes"),
        (["a>len('x')"], "neither a number nor a date"),
    ],
)
def test_refusals(take, panel, where, message):
    with pytest.raises(InputError, match=message) as caught:
        take(panel, where=tuple(where))
    assert caught.value.text.render("zh") != str(caught.value)


def test_a_serial_number_is_still_known_and_exports_keep_types(tmp_path, panel):
    frame = panel.assign(n=np.arange(60, dtype=np.int16))
    frame.to_parquet(path := tmp_path / "t.parquet")
    for source in (frame, path):
        (result := analyze(source, 2, where="a>50")).write(tmp_path / "r.parquet")
        assert result.table.columns == tuple("abc")
        written = pd.read_parquet(tmp_path / "r.parquet")[list(frame)]
        pd.testing.assert_frame_equal(written, frame[frame.a > 50].reset_index(drop=True), check_dtype=False)
        assert written.n.dtype == np.int16
