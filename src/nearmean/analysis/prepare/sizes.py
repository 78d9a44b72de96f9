"""Bounds on each cluster's rows, or on its total weight."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nearmean.analysis.describe.numerals import format_number
from nearmean.analysis.prepare.space import Space
from nearmean.declaring import typed
from nearmean.fit import Fit, Settings
from nearmean.wording import InputError, Text
from nearmean.wording import questions as say

EQUAL_WITHIN = 0.05
"""Weights seldom add up to exactly equal parts."""
_FEWEST_COMPARED, _MOST_CHOSEN = 4, 200
_ROUNDING = 1e-12
_NUMBER = r"(\d{1,18}(?:\.\d+)?)?"


def parsed(value: Any) -> str:
    """ "equal" or "LOW..HIGH", with an end left out if it is open. A pair, a range or one number will do."""
    if isinstance(value, tuple) and len(value) == 2:
        value = "..".join("" if end is None else str(end) for end in value)
    text = re.sub(r"(?<=\d)[-~～](?=\d)", "..", typed(value).strip().lower())
    if text == "equal":
        return text
    found = re.fullmatch(rf"{_NUMBER}(?:(\.\.){_NUMBER})?", text)
    low, high = (found[1], found[3] if found[2] else found[1]) if found else (None, None)
    if not (low or high) or (high and not 0 < float(high) >= float(low or 0)):
        raise ValueError(value)
    return f"{low or ''}..{high or ''}"


@dataclass(frozen=True)
class Sizes:
    asked: str
    space: Space
    row_label: Callable[[int], str]

    def bounds(self, k: int) -> tuple[float, float]:
        is_weighted, even = self.space.weights is not None, self.space.total_weight / k
        if self.asked == "equal" and is_weighted:
            return even * (1 - EQUAL_WITHIN), even * (1 + EQUAL_WITHIN)
        if self.asked == "equal":
            return math.floor(even), math.ceil(even)
        first, second = self.asked.split("..")
        low, high = float(first or 0), float(second or math.inf)
        return (low, high) if is_weighted else (math.ceil(low), float(np.floor(high)))

    @property
    def possible(self) -> range:
        """The values of k that the arithmetic allows."""
        total, (low, high) = self.space.total_weight, self.bounds(1)
        if self.asked == "equal":  # a weight must fit into a cluster
            low, high = float(self.space.own_weights.max()) / high * total, math.inf
        fewest = math.ceil(total / high * (1 - _ROUNDING)) if high else len(self.space) + 1
        most = math.floor(total / low * (1 + _ROUNDING)) if low else len(self.space)
        return range(max(1, fewest), min(most, len(self.space)) + 1)

    def candidates(self, asked: Sequence[int] | None, usual: range) -> Sequence[int]:
        """Those of the values asked for that are possible; unasked, the usual ones or else the fewest."""
        possible = self.possible
        if asked is None:
            fewest = max(possible.start, usual.start)
            if fewest > _MOST_CHOSEN and possible:
                raise InputError(say.GIVE_K(size=self.asked, ks=typed(possible)))
            asked = range(fewest, max(usual.stop, fewest + _FEWEST_COMPARED))
        first = min(bisect_left(asked, possible.start), len(asked) - 1)
        self.check(asked[first])
        return asked[first : max(first + 1, bisect_left(asked, possible.stop))]

    def check(self, k: int) -> None:
        total, (low, high), weights = self.space.total_weight, self.bounds(k), self.space.own_weights
        is_weighted = self.space.weights is not None
        if is_weighted and weights.max() > high:
            row, weight = self.row_label(int(weights.argmax())), _shown(weights.max())
            raise InputError(say.TOO_HEAVY(size=self.asked, row=row, weight=weight, bound=_shown(high)))
        is_tight = k * high < total * (1 - _ROUNDING)
        if is_tight or k * low > total * (1 + _ROUNDING):
            phrase, bound = (say.TOO_LITTLE_ROOM, high) if is_tight else (say.TOO_LITTLE_TO_FILL, low)
            whole = (say.ALL_WEIGHT if is_weighted else say.ALL_ROWS)(total=_shown(total))
            refusal = phrase(
                size=self.asked, k=k, bound=_shown(bound), product=_shown(k * bound), whole=whole
            )
            if ks := self.possible:
                refusal = say.WOULD_FIT(refusal=refusal, ks=typed(ks) if len(ks) > 1 else ks.start)
            raise InputError(refusal)

    def fit(self, settings: Settings) -> Fit:
        self.check(k := settings.k)
        low, high = self.bounds(k)
        try:
            return self.space.fit(
                replace(settings, size_min=low, size_max=min(high, self.space.total_weight))
            )
        except InputError as error:
            from nearmean.engine.sizes.step import Unmet  # only now, as it loads Numba

            if not isinstance(error.__cause__, Unmet):
                raise
            raise InputError(say.UNMET(size=self.asked, k=k, bounds=self._in_words(k))) from None

    def balance(self, k: int) -> tuple[float, float]:
        """See `Space.balance`."""
        (low, high), even = self.bounds(k), self.space.total_weight / k
        return low / even, min(high / even, k)

    def sentence(self, k: int) -> Text:
        return (say.SIZED if self.space.weights is None else say.SIZED_BY_WEIGHT)(bounds=self._in_words(k))

    def _in_words(self, k: int) -> Text:
        low, high = self.bounds(k)
        both = say.BETWEEN if low < high else say.EXACTLY
        phrase = say.AT_LEAST if high == math.inf else both if low else say.AT_MOST
        return phrase(low=_shown(low), high=_shown(high))


def _shown(amount: float) -> str:
    return format_number(amount, 6)
