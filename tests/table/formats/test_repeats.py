"""A cell that repeats is read once, and the column is as if every cell had been read."""

from datetime import date, datetime, timezone

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from nearmean.table.cells.column import from_cells
from nearmean.table.formats.frames import read_frame


@pytest.mark.parametrize("frame", [pd.DataFrame, pa.table])
@pytest.mark.parametrize(
    "cells",
    [
        [datetime(2024, 3, 1, 9), None, datetime(2023, 1, 2)] * 3,
        [datetime(2024, 3, 1, 9, tzinfo=timezone.utc), None] * 3,
        [date(2024, 3, 1), None, date(2023, 1, 2)] * 3,
        ["kiosk", "007", None, "3.10", "12"] * 3,
    ],
)
def test_repeated_cells_read_as_they_do_one_by_one(frame, cells):
    [column] = next(read_frame(frame({"cells": cells}), None)).columns
    expected = from_cells(column.heading, [cell or "" for cell in cells], "point")
    assert column.as_typed() == expected.as_typed()
    np.testing.assert_array_equal(column.numbers, expected.numbers)


def test_the_usual_unit_is_that_of_most_rows_and_not_of_most_values():
    [column] = next(read_frame(pd.DataFrame({"load": ["5 g", "6 g"] + ["2 kg"] * 8}), None)).columns
    assert column.units == {"kg"}
    np.testing.assert_array_equal(column.numbers, [np.nan] * 2 + [2] * 8)
