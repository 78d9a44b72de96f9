"""Whether columns are points in time, or along another axis, so that a row is a curve."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from nearmean.wording.table import deriving

_FEWEST_POINTS = 4
_CYCLES = [
    *(
        words.lower().split()
        for names in (deriving.MONTHS, deriving.WEEKDAYS)
        for words in (names.en, names.zh)
    ),
    [f"{number}月" for number in (*"一二三四五六七八九十", "十一", "十二")],
    [f"星期{number}" for number in "一二三四五六日"],
]
_OF_TIME = re.compile(
    r"\d:\d\d|\d[-/.]\d\d?[-/.]\d|(?<!\d)(?:19|20)\d\d(?!\d)|\d ?[年月日天周时点]|\d ?(?:小时|分钟)"
    r"|(?<![a-z])(?:[htw]|hr|hour|min|minute|day|week|wk|month|year|time|tp)s?(?![a-z])"
)


def point_names(columns: Sequence[str]) -> list[str]:
    """Without the words that all start with: 07:00 for "kWh 07:00"."""
    shared = "".join(
        first
        for first, _ in takewhile(
            lambda pair: pair[0] == pair[1], zip(min(columns), max(columns), strict=False)
        )
    )
    start = max(shared.rfind(" "), shared.rfind("_")) + 1
    is_needed = _OF_TIME.search(shared[:start].lower().replace("_", " "))  # as in "week 7"
    return [name if is_needed else name[start:] for name in columns]


def is_ordered(columns: Sequence[str]) -> bool:
    """Months, weekdays, or names that differ only in a rising time. x1, x2 and q1, q2 are mere numberings."""
    if len(columns) < _FEWEST_POINTS:
        return False
    names = [name.lower().replace("_", " ") for name in point_names(columns)]
    if any(_is_cycle(names, cycle) for cycle in _CYCLES):
        return True
    if len({re.sub(r"\d+(?:\.\d+)?", "0", name) for name in names}) > 1 or not all(map(_is_time, names)):
        return False
    times = [tuple(map(float, re.findall(r"\d+(?:\.\d+(?![\d.]))?", name))) for name in names]
    # Hours may pass midnight once.
    return sum(later <= earlier for earlier, later in pairwise(times)) <= (":" in names[0])


def _is_time(name: str) -> bool:
    return _OF_TIME.search(name) is not None


def _is_cycle(names: Sequence[str], cycle: Sequence[str]) -> bool:
    places = [next((at for at, word in enumerate(cycle) if name.startswith(word)), -1) for name in names]
    steps = [(later - earlier) % len(cycle) for earlier, later in pairwise(places)]
    return min(places) >= 0 and min(steps) > 0 and 2 * steps.count(1) > len(steps)
