"""What a survey's export holds beside the answers: codes for "no answer", and bookkeeping."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column
from nearmean.table.select import hints
from nearmean.table.select.roles import Role, sampled
from nearmean.table.value import Codes, Matrix

MOST_POINTS = 20
"""A column with more values than this is no rating scale, with all its codes."""
_FAR = {66, 77, 88, 96, 97, 98, 99, 666, 777, 888, 996, 997, 998, 999, 8888, 9997, 9998, 9999}
_FAR |= {-code for code in _FAR}
_ITEMS = 3
"""So many columns on rating scales make a questionnaire."""
_FEWEST_ROWS, _MANY_ROWS = 30, 200
_FRONT = 12
_TIMESTAMP = re.compile(r"\d[-/.年]\d.*[ T]\d\d?:\d\d(?<!00:00)")


def points(numbers: Matrix) -> set[int]:
    """The values, if they are a few whole numbers that repeat."""
    for part in (numbers[:200], numbers):
        found = np.unique(part[~np.isnan(part)])
        if len(found) > MOST_POINTS or (found % 1).any():
            return set()
    return set(map(int, found)) if len(numbers) >= max(10, 2 * len(found)) else set()


def _is_scale(values: set[int]) -> bool:
    """Small whole numbers that fill much of their range, as marks do and fees of 0 and 9 do not."""
    if len(values) < 2 or min(values) < -9 or max(values) > 11:
        return False
    marks = {value for value in values if value >= 0} or values
    return 3 * len(marks) > max(marks) - min(marks)


def answer_codes(columns: Sequence[Column]) -> Codes:
    """For each item of a questionnaire, the numbers apart from the scale that stand for no answer."""
    values = {column.name: points(column.numbers) for column in columns}
    scales = [column for column in columns if _is_scale(values[column.name] - _FAR)]
    if len(scales) < _ITEMS:
        return {}
    rows = len(scales[0].numbers)
    # In a short table of counts, one 88 may be true.
    counts = Counter[int]()
    for column in scales:
        counts.update({code: int((column.numbers == code).sum()) for code in values[column.name] & _FAR})
    far = {code for code, count in counts.items() if count > 1 or rows >= _MANY_ROWS}
    far |= {code for code in counts if code not in (66, 77, 88)}
    rest = {column.name: values[column.name] - _FAR for column in scales}
    near = _near_codes(rest) if rows >= _FEWEST_ROWS else {}
    codes = {name: far | near.get(name, set()) for name in rest}
    return {name: tuple(sorted(map(float, found))) for name, found in codes.items() if found}


def _near_codes(scales: Mapping[str, set[int]]) -> dict[str, set[int]]:
    """-2 and -3 under a scale that starts well above them; 8 and 9 over several from 1 to 5."""
    codes: dict[str, set[int]] = {}
    for name, values in scales.items():
        below = {value for value in values if value < 0}
        scale = values - below
        is_unbroken = bool(scale) and len(scale) == max(scale) - min(scale) + 1
        if below and is_unbroken and len(scale) > len(below) and max(below) < min(scale) - 1:
            codes[name] = below
    fives = [name for name, values in scales.items() if values <= {*range(1, 6), 8, 9} and len(values) > 3]
    topped = [name for name in fives if scales[name] & {8, 9}]
    if len(topped) >= max(_ITEMS, sum(bool(values & {6, 7}) for values in scales.values())):
        codes |= {name: {8, 9} for name in fives}
    return codes


def bookkeeping(columns: Sequence[Column], roles: Mapping[str, Role]) -> list[str]:
    """The numbers that tell how a questionnaire was filled in, where the table is plainly one's export."""
    names = {column.name: hints.words(column.name) for column in columns if column.heading.named}
    marks = sum(bool(hints.RESPONSE.search(name)) for name in names.values())
    timers = _timers_of_items(names)
    # Q1e may as well be the fifth item of Q1.
    twins = {one.name for one in columns if one.name in timers and not _is_scale(points(one.numbers) - _FAR)}
    twins = twins if len(twins) >= _ITEMS else set()
    stamps = [place for place, one in enumerate(columns) if roles[one.name] == "date" and _has_times(one)]
    if not (marks or twins or stamps):
        return []
    scales = [_scale_of(column, roles[column.name]) for column in columns]
    first_item = _first_battery(scales)
    has_answers = sum(map(bool, scales)) >= _ITEMS
    is_sure = (marks >= 2 and has_answers) or (first_item is not None and bool(marks or twins))
    if not is_sure and first_item is None:
        return []
    # Exports open with their own fields, among which are the times of starting and ending.
    front = max((place for place in stamps if place < min(_FRONT, first_item or _FRONT)), default=0)

    def is_bookkeeping(place: int, name: str) -> bool:
        words = names.get(name, "")
        if hints.TIMER.search(words) or name in twins or (is_sure and marks >= 2 and place < front):
            return True
        return bool(hints.PARADATA.match(words)) and (is_sure or place < (first_item or 0))

    measured = ((place, one.name) for place, one in enumerate(columns) if roles[one.name] == "measurement")
    return [name for place, name in measured if is_bookkeeping(place, name)]


def _has_times(column: Column) -> bool:
    top = column.take(np.flatnonzero(column.typed_rows())[:20])
    return any(_TIMESTAMP.search(cells.shown(cell)) for cell in top.as_typed())


def _scale_of(column: Column, role: Role) -> set[str]:
    """The answers given, if they are few."""
    column = sampled(column)
    if role == "category":
        return {*column.levels.texts} - {""}
    values = points(column.numbers) - _FAR if role == "measurement" else set()
    return {*map(str, values)} if _is_scale(values) else set()


def _first_battery(scales: Sequence[set[str]]) -> int | None:
    """Where the first run of columns starts that share a scale of three points or more."""
    filled = [place for place, scale in enumerate(scales) if scale]
    for start in range(len(filled) - _ITEMS + 1):
        places = filled[start : start + _ITEMS]
        run = [scales[place] for place in places]
        shared = set.intersection(*run)
        is_evenly_spaced = len(set(np.diff(places))) == 1
        if is_evenly_spaced and len(shared) >= max(3, 0.6 * len(set.union(*run))):
            return places[0]
    return None


def _timers_of_items(names: Mapping[str, str]) -> set[str]:
    """Q1_time beside Q1, or Q1E beside Q1A: the time taken over an item."""
    keys = {name: words.replace(" ", "") for name, words in names.items()}
    items = Counter(stem for key in keys.values() for stem in {key, re.sub(r"(?<=\d)[a-z]$|sq\d+$", "", key)})
    timers = set()
    for name, key in keys.items():
        timed = re.fullmatch(r"(.+?)(?:time|rt|ms|(?<=\d)[et])", key)
        # Q1E counts towards the stem Q1 itself.
        if timed and items[timed[1]] > (len(key) == len(timed[1]) + 1):
            timers.add(name)
    return timers
