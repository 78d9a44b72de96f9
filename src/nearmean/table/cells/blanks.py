"""What becomes of blank cells."""

from collections.abc import Iterable

import numpy as np

from nearmean.table.cells.column import Mask
from nearmean.table.options import Missing
from nearmean.table.value import Blanks, Matrix

_SENTINELS = (-999.0, -9999.0, -99999.0, -999.9, -9999.9, -999.99)


def sentinel_rows(numbers: Matrix) -> Mask | None:
    """Where -999 stands for "not measured": in a column with nothing else near so low."""
    low = numbers < -100
    return low if low.any() and np.isin(numbers[low], _SENTINELS).all() else None


def are_compositions(values: Matrix) -> bool:
    """The rows sum to about 100 without their blanks, so a blank is a part that was not found."""
    gapped = np.isnan(values).any(axis=1)
    if values.shape[1] < 3 or not gapped.any() or (values < 0).any():
        return False
    sums = np.nansum(values, axis=1)
    near = (sums >= 85) & (sums <= 105)
    return bool(near.mean() >= 0.9 and near[gapped].mean() >= 0.9 and 96 <= np.median(sums[gapped]) <= 102)


def blanks_for(rule: Missing, columns: Iterable[Matrix]) -> Blanks:
    if rule in ("skip", "drop"):
        return Blanks(rule)
    middle = np.nanmean if rule == "mean" else np.nanmedian
    return Blanks(rule, tuple(0.0 if rule == "zero" else float(middle(column)) for column in columns))


def usable_rows(values: Matrix, rule: Missing) -> Mask:
    blank = np.isnan(values)
    if not blank.any():
        return np.ones(len(values), bool)
    return np.asarray(~(blank.any(axis=1) if rule == "drop" else blank.all(axis=1)))


def fill(values: Matrix, blanks: Blanks) -> None:
    if blanks.fill is not None:
        np.copyto(values, np.array(blanks.fill), where=np.isnan(values))


def moments(values: Matrix) -> tuple[Matrix, Matrix]:
    """Each column's mean and sample SD over the cells present. One cell has SD 0."""
    means, sds = np.full(values.shape[1], np.nan), np.zeros(values.shape[1])
    for position, column in enumerate(values.T):
        present = column[~np.isnan(column)]
        if len(present):
            means[position] = present.mean()
            sds[position] = present.std(ddof=1) if len(present) > 1 else 0.0
    return means, sds
