"""Gross outliers: the few cells, such as a mistyped one, that would flatten their column.

Being far is not enough, since a heavy tail has far cells too. A gross cell lies past a gap that the tail
below it cannot account for, after Bhattacharya, Kallitsis and Stoev 2019, "Data-adaptive trimming of the
Hill estimator and detection of outliers in the extremes of heavy-tailed data".
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments
from nearmean.wording import large

FEWEST_CELLS = 10
MOST_GROSS = 100
"""In one column, and no more than a fiftieth of its cells, or two."""
SMALLEST_GROUP = 3
TAIL_CELLS = 100
GAP = 5.0
"""A gross cell is over this many times as far from the middle as any that stays."""
WEIGHT = 0.2
"""The gross cells hold at least this share of their column's sum of squares, or they do no harm."""
FALSE_ALARMS = 0.02
"""A bound on the chance that a table with power-law tails loses a row. Lighter tails are safer."""
GAP_OF_SEVERAL = 100.0
"""Three or more different values may be a top tier, such as the best customers, unless they are this far."""
STANDS_OUT = 4.0
"""Standard errors by which far rows differ from the rest in another column, if they are real."""
LONE_GAP = 1.5
"""A row that takes a cluster alone is set aside if it is this many times as far out as any other."""
SHORT_COLUMN = 60
LIGHTEST_TAIL = 0.2
"""The least that the Hill estimator is taken to be, since a few cells may lie close by chance."""


@dataclass(frozen=True)
class Fences:
    """For each column, in original units. They are infinite where there was no gross cell."""

    lows: Floats
    highs: Floats

    def beyond(self, values: Floats) -> NDArray[np.bool_]:
        return (values < self.lows) | (values > self.highs)

    def joined(self, other: "Fences") -> "Fences":
        return Fences(np.maximum(self.lows, other.lows), np.minimum(self.highs, other.highs))


@dataclass(frozen=True)
class GrossCell:
    row: str
    line: int
    column: int
    value: float
    is_lone: bool
    """Whether it is no sure error, and its row was set aside because it took a cluster by itself."""


@dataclass(frozen=True)
class _Ends:
    """The lowest and highest cells of some columns, ascending. They add up from chunk to chunk."""

    columns: list[Floats]

    @classmethod
    def of(cls, columns: list[Floats]) -> "_Ends":
        ends, each = [], MOST_GROSS + TAIL_CELLS + 1
        for column in columns:
            cells = np.sort(column[~np.isnan(column)])
            ends.append(cells if len(cells) <= 2 * each else np.concatenate([cells[:each], cells[-each:]]))
        return cls(ends)

    def __add__(self, other: "_Ends") -> "_Ends":
        return _Ends.of([np.concatenate(pair) for pair in zip(self.columns, other.columns, strict=True)])


def find_fences(table: Table, judged: NDArray[np.bool_] | bool = True) -> Fences | None:
    """From all rows, or None if no cell is gross. Only the `judged` columns are looked at."""
    moments, width = table.moments, len(table.columns)
    if table.weights is not None:  # A slip is in one cell, whatever its row weighs.
        moments = table.total(lambda chunk: Moments.of(chunk.values), large.MEASURING())
    most = np.clip(moments.counts // 50, 2, MOST_GROSS)
    farthest = np.maximum(moments.highs - moments.means, moments.means - moments.lows)
    could_weigh = farthest * np.sqrt(most / WEIGHT) > moments.norms
    suspects = np.flatnonzero(judged & could_weigh & (moments.counts >= FEWEST_CELLS))
    if not len(suspects):
        return None
    ends = table.total(lambda chunk: _Ends.of([chunk.values[:, j] for j in suspects]), large.MEASURING())
    lows, highs = np.full(width, -np.inf), np.full(width, np.inf)
    for j, cells in zip(suspects, ends.columns, strict=True):
        middle = float(np.median(cells))
        reach = _reach(cells, middle, most[j], FALSE_ALARMS / width)
        gross = cells[np.abs(cells - middle) > reach]
        if np.sum(((gross - moments.means[j]) / moments.norms[j]) ** 2) >= WEIGHT:
            lows[j], highs[j] = middle - reach, middle + reach
    if np.isfinite(highs).any():
        real = _columns_of_real_rows(table, Fences(lows, highs))
        lows[real], highs[real] = -np.inf, np.inf
    return Fences(lows, highs) if np.isfinite(highs).any() else None


def _columns_of_real_rows(table: Table, fences: Fences) -> list[int]:
    """The columns whose far rows stand out in another column too.

    An error strikes one cell and leaves the rest of its row ordinary. Big spenders also visit more often.
    """

    def far_rows(chunk: Chunk) -> list[Floats]:
        return [chunk.values[fences.beyond(chunk.values).any(axis=1)]]

    def other_rows(chunk: Chunk) -> Moments:
        return Moments.of(chunk.values[~fences.beyond(chunk.values).any(axis=1)])

    rows, rest = (
        np.concatenate(table.total(far_rows, large.MEASURING())),
        table.total(other_rows, large.MEASURING()),
    )
    is_far, real = fences.beyond(rows), []
    for column in np.flatnonzero(is_far.any(axis=0)).tolist():
        own, own_is_far = rows[is_far[:, column]], is_far[is_far[:, column]]
        # A row or two, or one code such as -999, can be wrong in several cells at once.
        are_several = len(np.unique(own[:, column])) >= SMALLEST_GROUP
        is_witness = table.is_number & (are_several | ~own_is_far.any(axis=0))
        is_witness[column] = False
        found = Moments.of(own)
        differs = np.abs(found.means - rest.means) * np.sqrt(found.counts) > STANDS_OUT * rest.sds
        if (differs & is_witness).any():
            real.append(column)
    return real


def fences_around(values: Floats, lone: Indices, others: Indices) -> Fences | None:
    """Fences that part the `lone` rows from the `others`, each in the column where it stands out most.
    A row that is not well beyond all the others in any column gets none."""
    rest = Moments.of(values[others])
    reach = np.maximum(rest.highs - rest.means, rest.means - rest.lows)
    widths = np.full(len(reach), np.inf)
    for row in lone:
        ratios = np.nan_to_num(np.abs(values[row] - rest.means) / np.where(reach > 0, reach, np.nan))
        if ratios[column := ratios.argmax()] > LONE_GAP:
            widths[column] = min(widths[column], reach[column] * np.sqrt(ratios[column]))
    middles = np.nan_to_num(rest.means)
    return Fences(middles - widths, middles + widths) if np.isfinite(widths).any() else None


def gross_cells(table: Table, fences: Fences, lone: Fences | None) -> list[GrossCell]:
    """Those beyond the `fences`, which include the `lone` ones."""

    def cell(chunk: Chunk, row: int, column: int) -> GrossCell:
        is_lone = lone is not None and fences.highs[column] == lone.highs[column]
        value = float(chunk.values[row, column])
        return GrossCell(chunk.row_label(row), int(chunk.lines[row]), column, value, bool(is_lone))

    def found(chunk: Chunk) -> list[GrossCell]:
        return [cell(chunk, *place) for place in np.argwhere(fences.beyond(chunk.values)).tolist()]

    return sorted(table.total(found, large.MEASURING()), key=lambda cell: (cell.line, cell.column))


def _reach(cells: Floats, middle: float, most: int, level: float) -> float:
    """How far from the middle a cell may lie. Infinite if none of these, which ascend, is gross."""
    tail = min(TAIL_CELLS, len(cells) // 2, 30 + len(cells) // 8)
    farthest = cells[np.argsort(-np.abs(cells - middle), kind="stable")]
    offsets = np.abs(farthest - middle)
    for count in np.flatnonzero(offsets[:most] > GAP * offsets[1 : most + 1])[::-1] + 1:
        far, rest = np.split(farthest, [count])
        could_be_tier = offsets[count - 1] < GAP_OF_SEVERAL * offsets[count] or np.ptp(far) <= GAP * np.ptp(
            rest
        )
        is_group = len(np.unique(far)) >= SMALLEST_GROUP and could_be_tier
        untied = _untied(cells)[cells != middle]
        chance = _chance(untied - middle, count, tail)
        # A short column has too little tail to judge by. There a slipped decimal point shows best in the
        # cell's plain ratio to the others.
        if len(cells) < SHORT_COLUMN and np.abs(far).min() > GAP * np.abs(rest).max():
            chance = min(chance, _chance(untied, count, tail))
        if not is_group and chance < level / (count * (count + 1)):
            return float(GAP * offsets[count])
    return np.inf


def _untied(ascending: Floats) -> Floats:
    """Equal cells spread evenly over the column's smallest step, or the tail of a count would seem to end."""
    values, firsts, repeats = np.unique(ascending, return_index=True, return_counts=True)
    places = (np.arange(len(ascending)) - np.repeat(firsts, repeats) + 0.5) / np.repeat(repeats, repeats)
    return np.asarray(ascending + (places - 0.5) * np.diff(values).min())


def _chance(offsets: Floats, count: int, tail: int) -> float:
    """Of so wide a gap after the `count` largest, if they and the `tail` after them follow one power law.

    The gaps between logarithms, each times its rank, are then independent and equally exponential.
    """
    logs = np.log(np.sort(np.abs(offsets[offsets != 0]))[::-1][: count + tail + 1])
    gaps = -np.diff(logs) * np.arange(1, len(logs))
    below = np.sort(gaps[count:])
    # The widest may part two groups, and say nothing of a tail. They are censored, as lifetimes are.
    seen = len(below) - (2 if len(below) > 12 else 1)
    if seen < 3:
        return 1.0
    hill = max(np.minimum(below, below[seen - 1]).sum() / seen, LIGHTEST_TAIL)
    return float((1 + gaps[count - 1] / hill / seen) ** -seen)
