"""What a questionnaire holds beside the answers: codes for "no answer", bookkeeping and sampling weights."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from nearmean.table.cells.column import Column
from nearmean.table.select import hints
from nearmean.table.value import Codes, Matrix

MOST_POINTS = 20
"""A column with more values than this is no rating scale, with all its codes."""
_FAR = {66, 77, 88, 96, 97, 98, 99, 666, 777, 888, 996, 997, 998, 999, 8888, 9997, 9998, 9999}
_FAR |= {-code for code in _FAR}
_ITEMS = 3
"""So many columns on rating scales make a questionnaire."""
_WHOLE_SCALE, _REPEATS = 5, 3
_FEWEST_ROWS, _MANY_ROWS = 30, 200
_ITEMS_UNANSWERED, _STRAY_ZEROS = 5, 0.03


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
        return {one.name: found for one in scales if (found := _codes_of_lone_item(one, values[one.name]))}
    rows = len(scales[0].numbers)
    # In a short table of counts, one 88 may be true.
    counts = Counter[int]()
    for column in scales:
        counts.update({code: int((column.numbers == code).sum()) for code in values[column.name] & _FAR})
    far = {code for code, count in counts.items() if count > 1 or rows >= _MANY_ROWS}
    far |= {code for code in counts if code not in (66, 77, 88)}
    rest = {column.name: values[column.name] - _FAR for column in scales}
    near = _near_codes(rest, scales) if rows >= _FEWEST_ROWS else {}
    far |= {0} if _has_unanswered_rows(scales) else set()
    codes = {name: far | near.get(name, set()) for name in rest}
    return {name: tuple(sorted(map(float, found))) for name, found in codes.items() if found}


def _codes_of_lone_item(column: Column, values: set[int]) -> tuple[float, ...]:
    """Outside a questionnaire, only nines that recur far above a whole scale, as 99 does above 1 to 5."""
    marks, codes = values - _FAR, values & _FAR
    is_whole = len(marks) >= _WHOLE_SCALE and min(marks) in (0, 1) and len(marks) > max(marks) - min(marks)
    are_nines = all(str(abs(code)).startswith("9") for code in codes)
    return tuple(sorted(map(float, codes))) if is_whole and are_nines and _recur(column, codes) else ()


def _recur(column: Column, codes: set[int]) -> bool:
    return bool(np.isin(column.numbers, list(codes)).sum() >= _REPEATS)


def _near_codes(scales: Mapping[str, set[int]], columns: Sequence[Column]) -> dict[str, set[int]]:
    """-2 and -3 under a scale that starts well above them; 8 and 9 over several from 1 to 5."""
    codes: dict[str, set[int]] = {}
    for name, values in scales.items():
        below = {value for value in values if value < 0}
        scale = values - below
        is_unbroken = bool(scale) and len(scale) == max(scale) - min(scale) + 1
        if below and is_unbroken and len(scale) > len(below) and max(below) < min(scale) - 1:
            codes[name] = below
    fives = [name for name, values in scales.items() if values <= {*range(6), 8, 9} and len(values) > 3]
    topped = [name for name in fives if scales[name] & {8, 9}]
    if len(topped) >= max(_ITEMS, sum(bool(values & {6, 7}) for values in scales.values())):
        codes |= {name: {8, 9} for name in fives}
    elif len(marked := [name for name in fives if scales[name] - {8, 9} == {*range(1, 6)}]) >= _ITEMS:
        # Only some items may have been skipped. A count would thin out, and not pile up past a gap.
        codes |= {one.name: {8, 9} for one in columns if one.name in marked and _recur(one, {8, 9})}
    return codes


def _has_unanswered_rows(items: Sequence[Column]) -> bool:
    """Some rows are 0 in every item, on a scale that the other rows hardly ever take below 1."""
    items = [item for item in items if np.nanmax(item.numbers) > 2]
    if len(items) < _ITEMS_UNANSWERED:
        return False
    zeros = np.sum([item.numbers == 0 for item in items], axis=0)
    # A few of the columns may be counts or codes, such as the number of children.
    silent = zeros >= max(_ITEMS_UNANSWERED, 0.8 * len(items))
    return bool(0 < silent.mean() < 0.5 and zeros[~silent].mean() < _STRAY_ZEROS * len(items))


def add_signs(columns: Sequence[Column], signs: Mapping[str, set[str]]) -> None:
    """To the columns whose headers suggest bookkeeping or a weight: what shows that this is a survey."""
    for name in (timers := _timers_of_items([column for column in columns if column.name in signs])):
        signs[name].add("timer word")
    words = {"timer word", "paradata word", "weight word"}
    if not any(own & words for own in signs.values()):
        return
    first_item = _first_battery([_answers(column) for column in columns])
    marks = sum("export word" in hints.header_signs(column.name) for column in columns) + bool(timers)
    for place, column in enumerate(columns):
        if (own := signs.get(column.name, set())) & words:
            values = column.numbers[~np.isnan(column.numbers)]
            found = {
                "questionnaire": first_item is not None,
                "before the items": place < (first_item or 0),
                "export": marks + (first_item is not None) >= 2,
                "mean of one": (values >= 0).all() and abs(values.sum() - len(values)) < 0.2 * len(values),
            }
            own.update(filter(found.get, found))


def _answers(column: Column) -> set[str]:
    """The answers given, if they are few."""
    if column.typed is not None and np.isnan(column.numbers).all():
        return {*column.levels.texts} - {""} if len(column.levels) <= MOST_POINTS else set()
    values = points(column.numbers) - _FAR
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


def _timers_of_items(columns: Sequence[Column]) -> list[str]:
    """Q1_time beside Q1, or Q1E beside Q1A: the time taken over an item, where several items have one."""
    keys = [hints.words(column.name).replace(" ", "") for column in columns]
    items = Counter(stem for key in keys for stem in {key, re.sub(r"(?<=\d)[a-z]$|sq\d+$", "", key)})
    timers = [
        column.name
        for column, key in zip(columns, keys, strict=True)
        if (timed := re.fullmatch(r"(.+?)(?:time|rt|ms|(?<=\d)[et])", key))
        and items[timed[1]] > (len(key) == len(timed[1]) + 1)  # Q1E counts towards the stem Q1 itself
        and not _answers(column)
    ]
    return timers if len(timers) >= _ITEMS else []
