"""Whether columns are points in time, or along another axis, so that a row is a curve."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from nearmean.wording.table import deriving

_FEWEST_POINTS, _FEWEST_EVEN_STEPS = 4, 8
_COUNTS_OF_TIME = (12, 24, 48, 96)
"""So many columns that are only numbered are months, hours or their parts."""
_NUMBER = r"\d+(?:\.\d+(?![\d.]))?"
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
    """Months, weekdays, or names that differ only in a rising time or an even step. x1, x2 only count."""
    if len(columns) < _FEWEST_POINTS:
        return False
    names = [name.lower().replace("_", " ") for name in point_names(columns)]
    if any(_is_cycle(names, cycle) for cycle in _CYCLES):
        return True
    if len({re.sub(_NUMBER, "0", name) for name in names}) > 1:
        return False
    times = [tuple(map(float, re.findall(_NUMBER, name))) for name in names]
    if all(_OF_TIME.search(name) for name in names):
        # Hours may pass midnight once.
        return sum(later <= earlier for earlier, later in pairwise(times)) <= (":" in names[0])
    steps = (
        {round(later[0] - earlier[0], 6) for earlier, later in pairwise(times)}
        if len(times[0]) == 1
        else set()
    )
    if steps == {1}:
        return names[0] in ("0", "1") and len(names) in _COUNTS_OF_TIME
    return len(steps) == 1 and min(steps) > 0 and len(names) >= _FEWEST_EVEN_STEPS


def _is_cycle(names: Sequence[str], cycle: Sequence[str]) -> bool:
    places = [next((at for at, word in enumerate(cycle) if name.startswith(word)), -1) for name in names]
    steps = [(later - earlier) % len(cycle) for earlier, later in pairwise(places)]
    return min(places) >= 0 and min(steps) > 0 and 2 * steps.count(1) > len(steps)
