import numpy as np
import pandas as pd
import polars as pl
import pytest

from nearmean.table import ReadOptions, read_table
from nearmean.table.formats import frames
from nearmean.wording import InputError


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f4", ">f8", "<i2"])
def test_npy(tmp_path, monkeypatch, order, dtype):
    monkeypatch.setattr(frames, "BLOCK_CELLS", 1)
    array = np.asarray(np.random.default_rng(0).normal(0, 20, (250, 3)), dtype, order)
    np.save(tmp_path / "a.npy", array)
    np.testing.assert_array_equal(read_table(tmp_path / "a.npy").values, array)


def test_frames_and_arrays(frame, values):
    mixed = frame.assign(when=pd.Timestamp(2020, 1, 1), a=frame.a.astype(str), b=frame.b.astype("Float64"))
    polars = pl.DataFrame(frame.to_dict("list")).with_columns(
        pl.col("c").cast(pl.String).cast(pl.Decimal(10, 2))
    )
    for source in (mixed, frame.set_index("place"), polars, frame.to_dict("list"), frame.to_numpy()):
        table = read_table(source)
        np.testing.assert_allclose(table.values, values, rtol=1e-15)
        assert table.names == frame.place.tolist()


def test_the_callers_array_is_not_changed(values):
    values[0, 0] = np.nan
    read_table(values, ReadOptions(missing="zero"))
    assert np.isnan(values[0, 0])


@pytest.mark.parametrize("source", [np.zeros((2, 2, 2)), [[1, 2], [3]], [], None, pd.DataFrame(), {"a": 1}])
def test_what_is_no_table(source):
    with pytest.raises(InputError):
        read_table(source)
