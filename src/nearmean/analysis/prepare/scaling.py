"""Put columns on a common scale, the same way for the fitted rows and for new ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.describe.numerals import format_number
from nearmean.engine.kernels.arrays import Floats
from nearmean.wording import InputError
from nearmean.wording import refusals as say

SCALES = ("z", "none", "minmax", "robust", "log", "share")
LARGEST_VALUE = 1e135
"""Above this, sums of squares overflow."""
INFLATED = 3.0
"""Rows are wild when they widen a column's spread this many times."""


@dataclass(frozen=True)
class Scaling:
    """`(transform(x) - shift) / spread`, where only "log" and "share" transform."""

    kind: str
    shift: Floats
    spread: Floats
    base: Floats
    """With "log", what is added first: 1 in a column that has zeros. With "share", the column's usual
    part of a row's total, which stands in for a blank cell's part. Otherwise zeros."""
    ignores_wild_rows: bool = False

    @property
    def is_linear(self) -> bool:
        return self.kind not in ("log", "share")

    def apply(self, values: Floats) -> Floats:
        if self.kind == "none":
            return values
        points = _transform(self.kind, self.base, values) - self.shift
        points /= self.spread
        return points

    def restore(self, points: Floats) -> Floats:
        """Undo the linear part: this gives original units, logarithms or shares."""
        return points * self.spread + self.shift


def make_scaling(kind: str, values: Floats) -> Scaling:
    base = _base(kind, values)
    shifts, spreads = zip(
        *(_locate(kind, column) for column in _transform(kind, base, values).T), strict=True
    )
    return Scaling(kind, np.array(shifts), np.array(spreads), base)


def without_wild_rows(scaling: Scaling, values: Floats, trim: float) -> Scaling:
    """A wild cell would flatten its column for all the other rows, even though its own row is trimmed."""
    count = int(trim * len(values))
    if not count or scaling.kind in ("none", "robust"):
        return scaling
    cells = _transform(scaling.kind, scaling.base, values)
    offsets = np.nan_to_num(np.abs(cells - np.nanmedian(cells, axis=0))) / scaling.spread
    tame = cells[np.argsort(offsets.max(axis=1), kind="stable")[:-count]]
    shift, spread = scaling.shift.copy(), scaling.spread.copy()
    lowest, highest = np.fmin.reduce(tame, axis=0), np.fmax.reduce(tame, axis=0)
    for column in np.flatnonzero((highest > lowest) & ~is_flat(lowest, highest)):
        shift[column], spread[column] = _locate(scaling.kind, tame[:, column])
    if (scaling.spread < INFLATED * spread).all():
        return scaling
    return replace(scaling, shift=shift, spread=spread, ignores_wild_rows=True)


def check_values(
    kind: str, values: Floats, columns: Sequence[str], label: Callable[[int], str], base: Floats | None = None
) -> None:
    """Name the first cell or row that this scaling cannot take. `base` is that of a fitted scaling."""
    faults = [(say.TOO_LARGE, (values > LARGEST_VALUE) | (values < -LARGEST_VALUE))]
    if kind == "log":
        faults.append((say.NO_LOGARITHM, values < 0 if base is None else (values < 0) | (values + base == 0)))
    if kind == "share":
        faults.append((say.NO_SHARE, values < 0))
    for phrase, cells in faults:
        if cells.any():
            row, column = divmod(int(cells.argmax()), len(columns))
            raise InputError(
                phrase(row=label(row), column=columns[column], value=format_number(values[row, column]))
            )
    if kind == "share":
        if len(columns) == 1:
            raise InputError(say.NEEDS_TWO_COLUMNS(option="--scale share"))
        if (empty := np.nansum(values, axis=1) == 0).any():
            raise InputError(say.NO_TOTAL(row=label(int(empty.argmax()))))


def _base(kind: str, values: Floats) -> Floats:
    if kind == "log":
        return np.asarray(np.nanmin(values, axis=0) == 0, np.float64)
    if kind == "share":
        means = np.nanmean(values, axis=0)
        return np.asarray(means / means.sum())
    return np.zeros(values.shape[1])


def _transform(kind: str, base: Floats, values: Floats) -> Floats:
    if kind == "log":
        return np.log(values + base)
    if kind == "share":
        part_present = np.where(np.isnan(values), 0.0, base).sum(axis=1)
        return np.asarray(values * (part_present / np.nansum(values, axis=1))[:, None])
    return values


def is_flat(lowest: Floats, highest: Floats) -> NDArray[np.bool_]:
    """Equal shares differ in their last bits, which must not be blown up into a signal."""
    return np.asarray(highest - lowest <= 8 * np.spacing(abs(highest)))


def _locate(kind: str, column: Floats) -> tuple[float, float]:
    """A column's shift and spread."""
    if kind == "none":
        return 0.0, 1.0
    cells = column[~np.isnan(column)]
    lowest, highest = cells.min(), cells.max()
    if is_flat(lowest, highest):
        return float(lowest), 1.0
    if kind == "minmax":
        return float(lowest), float(highest - lowest)
    sd = float((highest - lowest) * ((cells - lowest) / (highest - lowest)).std(ddof=1))
    if kind == "robust":
        lower, median, upper = np.percentile(cells, [25, 50, 75])
        return float(median), float(upper - lower) or sd
    return float(cells.mean()), sd
