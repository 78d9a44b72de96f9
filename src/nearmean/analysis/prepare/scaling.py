"""Put columns on a common scale, the same way for the fitted rows and for new ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.describe.numerals import format_number
from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments
from nearmean.wording import InputError, large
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

    def can_restore(self, metric: str) -> bool:
        """Whether a centre can be turned back into original units."""
        return self.is_linear and metric != "cosine"

    def hides_level(self, metric: str) -> bool:
        """Whether a row's general level is scaled away, so that only its pattern counts."""
        return self.kind == "share" or metric == "cosine"

    def points_of(self, chunk: Chunk) -> Floats:
        check_values(self.kind, chunk.values, chunk.columns, chunk.row_label, self.base)
        return self.apply(chunk.values)

    def apply(self, values: Floats) -> Floats:
        if self.kind == "none":
            return values
        points = _transform(self.kind, self.base, values) - self.shift
        points /= self.spread
        return points

    def restore(self, points: Floats) -> Floats:
        """Undo the linear part: this gives original units, logarithms or shares. A zero comes back as one."""
        restored = points * self.spread + self.shift
        return np.where(np.abs(restored) < 4 * np.spacing(np.abs(self.shift)), 0.0, restored)


def make_scaling(kind: str, table: Table, trim: float = 0.0) -> Scaling:
    """From the statistics of all rows."""
    moments, zeros = table.moments.filled(table.n_rows, table.blanks.fill), np.zeros(len(table.columns))
    bases = {"log": (moments.lows == 0) * 1.0, "share": moments.means / (moments.means.sum() or 1)}
    plain = Scaling(kind, zeros, zeros + 1, bases.get(kind, zeros))
    if kind == "none":
        return plain
    if not plain.is_linear:
        moments = table.total(lambda chunk: Moments.of(plain.points_of(chunk)), large.MEASURING())
    shift, spread = _located(kind, moments)
    if kind == "robust":
        lower, median, upper = table.quantiles([0.25, 0.5, 0.75])
        varies = (upper > lower) & ~is_flat(moments)
        return replace(plain, shift=median, spread=np.where(varies, upper - lower, spread))
    return _without_wild_rows(replace(plain, shift=shift, spread=spread), table.values, trim)


def _without_wild_rows(scaling: Scaling, values: Floats, trim: float) -> Scaling:
    """A wild cell would flatten its column for all the other rows, even though its own row is trimmed."""
    if not (count := int(trim * len(values))):
        return scaling
    cells = _transform(scaling.kind, scaling.base, values)
    offsets = np.nan_to_num(np.abs(cells - np.nanmedian(cells, axis=0))) / scaling.spread
    tame = Moments.of(cells[np.argsort(offsets.max(axis=1), kind="stable")[:-count]])
    shift, spread = np.where(is_flat(tame), (scaling.shift, scaling.spread), _located(scaling.kind, tame))
    if (scaling.spread < INFLATED * spread).all():
        return scaling
    return replace(scaling, shift=shift, spread=spread, ignores_wild_rows=True)


def check_values(
    kind: str, values: Floats, columns: Sequence[str], label: Callable[[int], str], base: Floats | float = 0.0
) -> None:
    """Name the first cell or row that this scaling cannot take. `base` is that of a fitted scaling."""
    faults = [(say.TOO_LARGE, (values > LARGEST_VALUE) | (values < -LARGEST_VALUE))]
    if kind == "log":
        faults.append((say.NO_LOGARITHM, (values < 0) | (values + base == 0)))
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


def _transform(kind: str, base: Floats, values: Floats) -> Floats:
    if kind == "log":
        return np.log(values + base)
    if kind == "share":
        part_present = np.where(np.isnan(values), 0.0, base).sum(axis=1)
        return np.asarray(values * (part_present / np.nansum(values, axis=1))[:, None])
    return values


def is_flat(moments: Moments) -> NDArray[np.bool_]:
    """Equal shares differ in their last bits, which must not be blown up into a signal."""
    return np.asarray(~(moments.highs - moments.lows > 8 * np.spacing(abs(moments.highs))))


def _located(kind: str, moments: Moments) -> tuple[Floats, Floats]:
    """Each column's shift and spread."""
    lows, highs = moments.lows, moments.highs
    shift, spread = (lows, highs - lows) if kind == "minmax" else (moments.means, moments.sds)
    return shift, np.where(is_flat(moments), 1.0, spread)
