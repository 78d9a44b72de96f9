"""Put columns on a common scale, the same way for the fitted rows and for new ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.describe.numerals import format_number
from nearmean.analysis.prepare import compositions, logarithms
from nearmean.analysis.prepare.components import Components, components_of
from nearmean.analysis.prepare.gross import Fences
from nearmean.analysis.prepare.places import Globe, globe_for
from nearmean.analysis.prepare.whitening import Whitening
from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments, taken
from nearmean.wording import InputError, Text, large
from nearmean.wording import refusals as say

WHITENED = {"within": "z", "log-within": "log"}
"""The scales that end in a whitening, each with the kind of scaling that comes before it."""
SCALES = ("z", "none", "minmax", "robust", "log", *WHITENED, "share", "clr", "shape", "km")
BY_PATTERN = ("share", "clr")
"""The scalings that take a row as parts of a whole."""
WITHOUT_LEVEL = (*BY_PATTERN, "shape")
LARGEST_VALUE = 1e135
"""Above this, sums of squares overflow."""
INFLATED = 3.0
"""Rows are wild when they widen a column's spread this many times."""


@dataclass(frozen=True)
class Scaling:
    """`(transform(x) - shift) / spread`, where "log" and `WITHOUT_LEVEL` transform. "km" uses `globe`."""

    kind: str
    shift: Floats
    spread: Floats
    base: Floats
    """With "log", see `logarithms.forward`. With "share", the column's usual part of a row's total. With
    "clr", the share that stands in for a zero. Otherwise zeros."""
    ignores_wild_rows: bool = False
    fences: Fences | None = None
    """A row with a cell beyond them is a gross outlier."""
    globe: Globe | None = None
    whitening: Whitening | None = None
    """A last step, after "z" or "log"."""
    components: Components | None = None
    """A last step under --pca."""

    @property
    def name(self) -> str:
        """As `--scale` takes it."""
        return {kind: name for name, kind in WHITENED.items()}[self.kind] if self.whitening else self.kind

    @property
    def mixes_columns(self) -> bool:
        return bool(self.whitening or self.components)

    @property
    def is_linear(self) -> bool:
        return self.kind not in ("log", "km", *WITHOUT_LEVEL)

    def can_restore(self, metric: str) -> bool:
        """Whether a centre can be turned back into original units."""
        return (self.is_linear or self.kind == "km") and metric != "cosine"

    def hides_level(self, metric: str) -> bool:
        """Whether a row's general level is scaled away, so that only its pattern counts."""
        return self.kind in WITHOUT_LEVEL or metric == "cosine"

    def aside(self, values: Floats) -> NDArray[np.bool_] | None:
        """Which rows take no part, if any: gross outliers, and places that lack a coordinate."""
        if self.fences is None and self.kind != "km":
            return None
        cells = self.fences.beyond(values) if self.fences else np.zeros(values.shape, bool)
        if self.kind == "km":
            cells |= np.isnan(values)
        return np.asarray(cells.any(axis=1)) if cells.any() else None

    def kept(self, values: Floats) -> Floats:
        aside = self.aside(values)
        return values if aside is None else values[~aside]

    def kept_moments(self, table: Table) -> Moments:
        if self.fences is None and (table.blanks.rule not in ("mean", "median") or not table.blank_cells):
            return table.moments
        return table.total(
            lambda chunk: Moments.of(self.blanked(chunk.values), chunk.weights), large.MEASURING()
        )

    def blanked(self, values: Floats) -> Floats:
        aside = self.aside(values)
        return values if aside is None else np.where(aside[:, None], np.nan, values)

    def checked(self, chunk: Chunk) -> Floats:
        """The chunk's values, with blanks for the rows that take no part."""
        values = self.blanked(chunk.values)
        self.check(values, chunk.columns, chunk.row_label)
        return values

    def check(self, values: Floats, columns: Sequence[str], label: Callable[[int], str]) -> None:
        """Name the first cell or row that this scaling cannot take."""
        check_size(values, columns, label)
        if self.kind == "log":
            _refuse(say.NO_LOGARITHM, logarithms.lacking(values, self.base), values, columns, label)
        if self.globe:
            _refuse(say.NO_COORDINATE, self.globe.off_earth(values), values, columns, label)
        if self.kind in WITHOUT_LEVEL and len(columns) == 1:
            raise InputError(say.NEEDS_TWO_COLUMNS(option=f"--scale {self.kind}"))
        if self.kind in BY_PATTERN:
            _refuse(partial(say.NO_SHARE, scale=self.kind), values < 0, values, columns, label)
            if (empty := np.nansum(values, axis=1) == 0).any():
                raise InputError(say.NO_TOTAL(row=label(int(empty.argmax())), scale=self.kind))

    def transform(self, values: Floats) -> Floats:
        if self.kind == "log":
            return logarithms.forward(values, self.base)
        if self.kind == "clr":
            return compositions.log_shares(values, self.base)
        if self.kind == "shape":
            return _row_scores(values)
        return compositions.shares(values, self.base) if self.kind == "share" else values

    def apply(self, values: Floats) -> Floats:
        points = self.by_column(values)
        last = self.whitening or self.components
        return last.apply(points) if last else points

    def unwhitened(self, points: Floats) -> Floats:
        return self.whitening.undo(points) if self.whitening else points

    def by_column(self, values: Floats) -> Floats:
        """(n, d) before a last step mixes the columns."""
        if self.kind == "none":
            return values
        if self.globe:
            return self.globe.points(values)
        points = self.transform(values) - self.shift
        points /= self.spread
        return compositions.centred(points) if self.kind == "clr" else points

    def restore(self, points: Floats) -> Floats:
        """Undo the linear part: this gives original units, logarithms or shares. A zero comes back as one."""
        if self.globe:
            return self.globe.coordinates(points)
        restored = self.unwhitened(points) * self.spread + self.shift
        return np.where(np.abs(restored) < 4 * np.spacing(np.abs(self.shift)), 0.0, restored)


def make_scaling(
    kind: str, table: Table, trim: float = 0.0, fences: Fences | None = None, pca: float | None = None
) -> Scaling:
    """From the statistics of all rows within the fences."""
    scaling = _by_column(kind, table, trim, fences)
    if pca is None:
        return scaling
    return replace(
        scaling, components=components_of(table, lambda rows: scaling.by_column(scaling.checked(rows)), pca)
    )


def _row_scores(values: Floats) -> Floats:
    """Each row less its mean, over its SD. A row that does not vary has no shape, and is all zeros."""
    rows = Moments.of(values.T)
    return np.asarray((values - rows.means[:, None]) / np.where(is_flat(rows), np.inf, rows.sds)[:, None])


def _by_column(kind: str, table: Table, trim: float, fences: Fences | None) -> Scaling:
    zeros = np.zeros(len(table.columns))
    unit = Scaling(kind, zeros, zeros + 1, zeros, fences=fences)
    if kind == "none":
        return unit
    if kind in ("km", *WITHOUT_LEVEL):
        table.require_numbers(f"--scale {kind}")
    if kind == "shape":
        return unit
    if kind == "km":
        return replace(unit, globe=globe_for(table, unit.blanked))
    moments = unit.kept_moments(table)
    plain = replace(unit, base=_base(kind, table, moments))
    if not plain.is_linear:
        moments = table.total(
            lambda rows: Moments.of(plain.transform(plain.checked(rows)), rows.weights), large.MEASURING()
        )
    shift, spread = _located(kind, moments)
    if kind == "clr":
        return replace(plain, shift=shift)
    if kind == "robust":
        lower, median, upper = table.quantiles([0.25, 0.5, 0.75])
        varies = (upper > lower) & ~is_flat(moments)
        scaling = replace(plain, shift=median, spread=np.where(varies, upper - lower, spread))
    else:
        scaling = _without_wild_rows(replace(plain, shift=shift, spread=spread), table, trim)
    return _with_levels(scaling, table, moments) if table.levels and kind != "minmax" else scaling


def _with_levels(scaling: Scaling, table: Table, moments: Moments) -> Scaling:
    """The variances of a category's levels add up to its Gini impurity. Their logarithms, of 1 + x, are a
    multiple of them, so that this serves there too."""
    is_number = table.is_number
    impurity = np.nansum(moments.sds[~is_number] ** 2) / len(table.levels)
    shift = np.where(is_number, scaling.shift, np.nan_to_num(moments.means))
    return replace(scaling, shift=shift, spread=np.where(is_number, scaling.spread, np.sqrt(impurity) or 1.0))


def _base(kind: str, table: Table, moments: Moments) -> Floats:
    if kind == "clr":
        return compositions.zero_shares(table)
    if kind == "share":
        return np.asarray(moments.means / (moments.means.sum() or 1))
    return logarithms.bases(table, moments) if kind == "log" else np.zeros(len(table.columns))


def _without_wild_rows(scaling: Scaling, table: Table, trim: float) -> Scaling:
    """A wild cell would flatten its column for all the other rows, even though its own row is trimmed."""
    if not (count := int(trim * len(table.values))):
        return scaling
    cells = scaling.transform(table.values)
    offsets = np.nan_to_num(np.abs(cells - np.nanmedian(cells, axis=0))) / scaling.spread
    rows = np.argsort((offsets * table.is_number).max(axis=1), kind="stable")[:-count]
    tame = Moments.of(cells[rows], taken(table.weights, rows))
    shift, spread = np.where(is_flat(tame), (scaling.shift, scaling.spread), _located(scaling.kind, tame))
    if (scaling.spread < INFLATED * spread).all():
        return scaling
    return replace(scaling, shift=shift, spread=spread, ignores_wild_rows=True)


def check_size(values: Floats, columns: Sequence[str], label: Callable[[int], str]) -> None:
    _refuse(say.TOO_LARGE, (values > LARGEST_VALUE) | (values < -LARGEST_VALUE), values, columns, label)


def _refuse(
    cause: Callable[..., Text],
    faulty: NDArray[np.bool_],
    values: Floats,
    columns: Sequence[str],
    label: Callable[[int], str],
) -> None:
    if faulty.any():
        row, column = divmod(int(faulty.argmax()), len(columns))
        raise InputError(
            cause(row=label(row), column=columns[column], value=format_number(values[row, column]))
        )


def is_flat(moments: Moments) -> NDArray[np.bool_]:
    """Equal shares differ in their last bits, which must not be blown up into a signal."""
    return np.asarray(~(moments.highs - moments.lows > 8 * np.spacing(abs(moments.highs))))


def _located(kind: str, moments: Moments) -> tuple[Floats, Floats]:
    """Each column's shift and spread."""
    lows, highs = moments.lows, moments.highs
    shift, spread = (lows, highs - lows) if kind == "minmax" else (moments.means, moments.sds)
    return np.nan_to_num(shift), np.where(is_flat(moments), 1.0, spread)
