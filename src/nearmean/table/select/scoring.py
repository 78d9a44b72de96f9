"""The one decision about a column or a row: add up the weights of its signs.

The signs of a column are measured in `signs.py`, `surveys.py` and `overweight.py`, those of a row in
`summaries.py`, and the words are in `hints.py`. No word weighs enough to decide alone.
"""

from collections.abc import Mapping, Set
from typing import NamedTuple

from nearmean.table.value import Doubt

DECIDES = 10
"""From this score on, a column or a row is left out."""
CLOSE = range(9, 11)
"""These scores are doubts."""
SUSPECT = 6
"""From this score on, what is kept becomes a doubt if it alone decides the clusters."""

Weights = Mapping[str, Mapping[str, int]]
"""For each role, the weight of each sign."""

# fmt: off
COLUMN_WEIGHTS: Weights = {
    "date": {
        "date word": 7, "year word": 7, "month word": 7, "day word": 4, "time word": 3,
        "fits the calendar": 5, "years": 4, "balanced": 4, "written as dates": 12, "units": -9,
    },
    "rank": {"rank word": 7, "places": 5, "own ranks": 10},
    "id": {
        "id word": 9, "code word": 4, "case word": 5, "amount word": -6, "unnamed in front": 2,
        "whole": 3, "distinct": 1, "rising": 1, "from one": 4, "even steps": 4, "crowded": 4, "padded": 9,
        "long number": 7, "far above the rest": 3, "paired with words": 3, "in front": 2,
        "related": -2, "short series": -6, "rating item": -6, "units": -9,
    },
    "category": {
        "category word": 7, "code word": 5, "amount word": -5, "unnamed at the edge": 3,
        "repeats": 3, "numbered levels": 2, "like codes": 2, "among measurements": 2,
        "two levels": 1, "in runs": 3, "paired with words": 4, "rating item": -5, "units": -9,
    },
    "bookkeeping": {
        "timer word": 7, "paradata word": 5, "questionnaire": 3, "export": 4, "before the items": 3,
    },
    "weight": {"weight word": 4, "questionnaire": 3, "mean of one": 4},
}
SUM_WEIGHTS: Weights = {
    "sum": {"adds up": 4, "sum word": 4, "three parts": 3, "half of the columns": 3, "all other columns": 6},
}
ROW_WEIGHTS: Weights = {
    "total": {
        "total word": 8, "summary word": 4, "statistic word": 3, "only country": 6, "among its parts": 5,
        "one of several wholes": 3, "odd label": 3, "labelled like subtotals": 4, "at the edge": 2,
        "in a block": 5, "possible": 2, "central": 3, "at the mean": 1, "towering": 4, "out of range": 5,
        "exact mean": 5, "sum of all": 11, "second breakdown": 8,
        "sum of neighbours": 6, "subtotals throughout": 4,
    },
}
HUNCHES: Weights = {
    "id": {"key in front": 4, "code word": 2},
    "rank": {"rank word": 2},
    "category": {"clumped": 4, "equal counts": 6, "code word": 1},
    "sum": {"total of totals": 1},
    "total": {"summary word": 3, "odd label": 2, "stranger": 5},
}
"""Weights that raise a doubt, and never leave anything out: their signs are too often true of data."""
# fmt: on


class Suspicion(NamedTuple):
    role: str
    score: int

    @property
    def decides(self) -> bool:
        return self.score >= DECIDES

    def doubts(
        self, column: str | None = None, row: str | None = None, lines: tuple[int, ...] = ()
    ) -> list[Doubt]:
        """One or none."""
        doubt = Doubt(self.role, not self.decides, self.score in CLOSE, column, row, lines)
        return [doubt] if SUSPECT <= self.score < CLOSE.stop else []


def strongest(signs: Set[str], weights: Weights) -> Suspicion:
    """The role with the highest score. Of those that are beyond doubt, the first listed."""

    def total(own: Mapping[str, int]) -> int:
        return sum([own[sign] for sign in own.keys() & signs])

    scores = {role: total(own) for role, own in weights.items()}
    for role in HUNCHES.keys() & scores:
        scores[role] = max(scores[role], min(scores[role] + total(HUNCHES[role]), DECIDES - 1))
    role = max(scores, key=lambda role: min(scores[role], CLOSE.stop))
    return Suspicion(role, scores[role])
