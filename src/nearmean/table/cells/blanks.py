"""What becomes of blank cells."""

import numpy as np

from nearmean.table.cells.column import Mask
from nearmean.table.value import Blanks, Matrix, Rows

_SENTINELS = (-999.0, -9999.0, -99999.0, -999.9, -9999.9, -999.99)


def low_rows(numbers: Matrix) -> tuple[Rows, Rows]:
    """Of the cells below -100, those that are codes such as -999, and the others."""
    low = np.flatnonzero(numbers < -100)
    coded = np.isin(numbers[low], _SENTINELS) if len(low) else np.empty(0, bool)
    return low[coded], low[~coded]


def sentinels(numbers: Matrix) -> tuple[float, ...]:
    """-999 and its like stand for "not measured" in a column with nothing else near so low."""
    codes, others = low_rows(numbers)
    return _SENTINELS if len(codes) and not len(others) else ()


def are_compositions(values: Matrix) -> bool:
    """The rows sum to about 100 without their blanks, so a blank is a part that was not found."""
    gapped = np.isnan(values).any(axis=1)
    if values.shape[1] < 3 or not gapped.any() or (values < 0).any():
        return False
    sums = np.nansum(values, axis=1)
    near = (sums >= 85) & (sums <= 105)
    return bool(near.mean() >= 0.9 and near[gapped].mean() >= 0.9 and 96 <= np.median(sums[gapped]) <= 102)


def measured_rows(values: Matrix) -> Mask:
    blank = np.isnan(values)
    return np.asarray(~blank.all(axis=1)) if blank.any() else np.ones(len(values), bool)


def fill(values: Matrix, blanks: Blanks) -> None:
    if blanks.fill is not None:
        np.copyto(values, np.array(blanks.fill), where=np.isnan(values))
