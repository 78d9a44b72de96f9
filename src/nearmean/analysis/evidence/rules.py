"""A few thresholds in original units that pick out a cluster.

Each rule is grown greedily, as a branch of a threshold tree is (Dasgupta et al. 2020, "Explainable k-means
and k-medians clustering"), but for its own cluster alone, so that it stays short however many there are.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.prepare.space import sample_rows
from nearmean.engine.kernels.arrays import Floats

MOST_THRESHOLDS = 4
_LEAST_GAIN = 0.01
"""What a further threshold must add to the F-score, unless it makes the rule exact."""
_MEMBERS, _OTHERS, _COLUMNS = 1000, 3000, 16
_RECALL_WEIGHTS = (1.0, 100.0)
"""Growing for recall first finds the box round a cluster, which a greedy cut for the F-score would nick."""
Mask = NDArray[np.bool_]
Meanings = Sequence[tuple[str, str | None]]
"""See `Table.meanings`."""


@dataclass(frozen=True)
class RangeCondition:
    """None is an open end. A blank cell meets no condition."""

    column: str
    above: float | None
    at_most: float | None


@dataclass(frozen=True)
class LevelCondition:
    """That a category is this level, or else that it is another."""

    column: str
    level: str
    equal: bool


@dataclass(frozen=True)
class Rule:
    conditions: list[RangeCondition | LevelCondition]
    precision: float
    """Of the rows that meet the conditions, the share that is in the cluster."""
    recall: float
    """Of the cluster's rows, the share that meets them."""


class _Threshold(NamedTuple):
    column: int
    is_upper: bool
    value: float

    def met_by(self, values: Floats) -> Mask:
        cells = values[:, self.column]
        return cells <= self.value if self.is_upper else cells > self.value


def find_rule(
    values: Floats, meanings: Meanings, members: Mask, profile: Floats, seed: int, weights: Floats
) -> Rule | None:
    """Thresholds are chosen on a sample, in the columns where the standardised centre `profile` stands out
    most, and then judged on all `values`. None where no threshold helps."""
    inside, outside = np.flatnonzero(members & (weights > 0)), np.flatnonzero(~members & (weights > 0))
    if not len(inside) or not len(outside):
        return None
    own, others = (
        inside[sample_rows(len(inside), _MEMBERS, seed)],
        outside[sample_rows(len(outside), _OTHERS, seed)],
    )
    telling = np.argsort(-np.abs(np.nan_to_num(profile)), kind="stable")[:_COLUMNS]
    hits = np.repeat([len(inside) / len(own), 0], [len(own), len(others)])
    misses = np.repeat([0, len(outside) / len(others)], [len(own), len(others)])
    drawn = np.concatenate([own, others])
    is_level = [meanings[column][1] is not None for column in telling]
    grower = _Grower(values[np.ix_(drawn, telling)], hits * weights[drawn], misses * weights[drawn], is_level)
    best = max(map(grower.grown, _RECALL_WEIGHTS), key=grower.merit)
    thresholds = [each._replace(column=int(telling[each.column])) for each in best]
    met = _meeting(values, thresholds)
    if not thresholds or not (right := float(weights[met & members].sum())):
        return None
    return Rule(
        _conditions(thresholds, meanings),
        right / float(weights[met].sum()),
        right / float(weights[members].sum()),
    )


class _Grower:
    """`hits` and `misses` are how many members and how many other rows each row stands for."""

    def __init__(self, values: Floats, hits: Floats, misses: Floats, is_level: list[bool]) -> None:
        self.values, self.hits, self.misses, self.is_level = values, hits, misses, is_level
        self.orders = [np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))] for cells in values.T]

    def grown(self, recall_weight: float) -> list[_Threshold]:
        best: list[_Threshold] = []
        growing: list[_Threshold] = []
        while len(growing) < MOST_THRESHOLDS and self._score(growing) < 1:
            if (added := self._best(growing, range(len(self.orders)), recall_weight)) is None:
                break
            growing.append(added)
            best = max(best, self._settled(growing), key=self.merit)
        return best

    def merit(self, thresholds: list[_Threshold]) -> float:
        score = self._score(thresholds)
        return score + (score == 1) - _LEAST_GAIN * len(thresholds)

    def _score(self, thresholds: list[_Threshold]) -> float:
        met = _meeting(self.values, thresholds)
        return round(float(self._f_score(self.hits @ met, self.misses @ met, 1.0)), 12)

    def _f_score(self, hits: Floats, misses: Floats, recall_weight: float) -> Floats:
        return np.asarray((1 + recall_weight) * hits / (recall_weight * self.hits.sum() + hits + misses))

    def _settled(self, thresholds: list[_Threshold]) -> list[_Threshold]:
        """Each threshold placed again, now that the others are known."""
        settled = list(thresholds)
        for at, old in enumerate(thresholds):
            settled[at] = self._best(settled[:at] + settled[at + 1 :], [old.column], 1.0) or old
        return settled

    def _best(
        self, given: list[_Threshold], columns: Sequence[int], recall_weight: float
    ) -> _Threshold | None:
        met, best, found = _meeting(self.values, given), 0.0, None
        for column in columns:
            rows = self.orders[column][met[self.orders[column]]]
            cells = self.values[rows, column]
            if not len(gaps := np.flatnonzero(np.diff(cells))):
                continue
            hits, misses = self.hits[rows].cumsum(), self.misses[rows].cumsum()
            below = self._f_score(hits[gaps], misses[gaps], recall_weight)
            above = self._f_score(hits[-1] - hits[gaps], misses[-1] - misses[gaps], recall_weight)
            for is_upper, scores in ((True, below), (False, above)):
                # Of two rules that are as good, "is this level" reads better than "is not that one".
                is_plainer = found and found.is_upper and not is_upper and self.is_level[column]
                if scores.max() > best or (is_plainer and scores.max() >= best * (1 - 1e-12)):
                    best, gap = scores.max(), gaps[scores.argmax()]
                    found = _Threshold(column, is_upper, roundest(float(cells[gap]), float(cells[gap + 1])))
        return found


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits in the middle half of a gap; `low` if no float lies there."""
    middle, reach = low / 2 + high / 2, high / 4 - low / 4
    first = -math.ceil(math.log10(max(abs(low), abs(high))))
    rounded = (round(middle, decimals) + 0.0 for decimals in range(first, first + 18))
    return next((value for value in rounded if abs(value - middle) <= reach and low <= value < high), low)


def _meeting(values: Floats, thresholds: list[_Threshold]) -> Mask:
    met = np.ones(len(values), bool)
    for threshold in thresholds:
        met &= threshold.met_by(values)
    return met


def _conditions(thresholds: list[_Threshold], meanings: Meanings) -> list[RangeCondition | LevelCondition]:
    def on(column: int) -> RangeCondition | LevelCondition:
        lows, highs = (
            [each.value for each in thresholds if (each.column, each.is_upper) == (column, is_upper)]
            for is_upper in (False, True)
        )
        name, level = meanings[column]
        if level is not None:
            return LevelCondition(name, level, bool(lows))
        return RangeCondition(name, max(lows, default=None), min(highs, default=None))

    return list(map(on, dict.fromkeys(each.column for each in thresholds)))
