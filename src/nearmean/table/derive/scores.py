"""A questionnaire's items: which they are, their scores, and how well each score holds together."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from nearmean.table.cells.column import Column
from nearmean.table.recipe import Score, Survey
from nearmean.table.select import hints, surveys
from nearmean.table.value import Matrix
from nearmean.wording import Text, reading
from nearmean.wording.table import deriving as say

FEWEST_ITEMS = 5
"""Fewer columns on one scale may be counts, and one answer to all of them may be meant."""
_FEWEST_ROWS = 30
_BACKGROUND = re.compile(
    r"(?:.* )?(?:age|gender|sex|income|education|educ?|marital(?: status)?|birth ?year|year of birth)"
    r"(?: group| level| band| range)?|height|weight|bmi|身高|体重"
    r"|.{0,8}(?:年龄|性别|收入|学历|教育程度|文化程度|年级|婚姻状况|工龄|生活费)(?:段|水平|范围)?[是为]?"
)


def find_items(columns: Sequence[Column], rated: Collection[str]) -> list[Column]:
    """The columns on one rating scale, if they are most of the numbers; and any that were in words."""
    numeric = [one for one in columns if not np.isnan(one.numbers).all()]
    tops: dict[str, int] = {}
    for column in numeric if len(columns[0].numbers) >= _FEWEST_ROWS else ():
        marks = {value for value in surveys.points(column.numbers) if 0 <= value <= 11}
        if len(marks) >= 3 and max(marks) - min(marks) <= len(marks) and not is_background(column):
            tops[column.name] = max(marks)
    counts = Counter(tops.values())
    shared = {top for top, count in counts.items() if count >= FEWEST_ITEMS and top in (4, 5, 6, 7)}
    is_survey = bool(rated) or 2 * sum(counts[top] for top in shared) > len(numeric)
    highest = max(shared, default=7) if is_survey else 0
    return [one for one in numeric if one.name in rated or tops.get(one.name, 99) <= highest]


def are_items(rated: Collection[str], columns: Sequence[Column]) -> bool:
    """Whether these columns of ratings in words are what the table is about. Two of poor, fair and good
    beside seven measurements are not."""
    others = [one for one in columns if not one.is_worded() and not surveys.points(one.numbers)]
    return len(rated) >= min(FEWEST_ITEMS, sum(not is_background(one) for one in others))


def is_background(column: Column) -> bool:
    """Whether it says who answered, not what they think. A sampling weight is left to the roles."""
    title = hints.words(column.name)
    is_sampling_weight = title == "weight" and abs(np.nan_to_num(column.numbers).mean() - 1) < 0.2
    return _BACKGROUND.fullmatch(title) is not None and not is_sampling_weight


def scale_ends(items: Matrix) -> float:
    """The sum of the lowest and the highest mark of a scale, from (rows, items). It starts at 1 at most."""
    return float(min(np.nanmin(items), 1) + np.nanmax(items))


def mean_of(items: Matrix) -> Matrix:
    """(rows,) from (rows, items), over the items answered. Blank unless that is half of them."""
    counts = (~np.isnan(items)).sum(axis=1)
    return np.where(2 * counts >= items.shape[1], np.nansum(items, axis=1) / np.maximum(counts, 1), np.nan)


def reliability(name: str, items: Mapping[str, Matrix]) -> Score:
    values = np.column_stack(list(items.values()))
    values = values[~np.isnan(values).any(axis=1)]
    if len(items) < 2 or len(values) < 2:
        return Score(name, tuple(items), np.nan, ())
    covariances, count = np.cov(values.T), len(items)
    total = covariances.sum()
    alpha = count / (count - 1) * (1 - covariances.trace() / total) if total > 1e-12 else np.nan
    # One reversed item of few pulls the sum of the rest down for the others too, so the worst goes first.
    signs, variances = np.ones(count), covariances.diagonal()
    while (with_rest := signs * (covariances @ signs) - variances).min() < -1e-12:
        signs[with_rest.argmin()] *= -1
    is_opposed = signs * (np.sign(signs.sum()) or signs[0]) < 0
    return Score(name, tuple(items), float(alpha), tuple(np.array(list(items))[is_opposed].tolist()))


def uniform_rows(items: Matrix) -> int:
    """How many of (rows, items) have one answer throughout."""
    is_answered = (~np.isnan(items)).sum(axis=1) >= max(FEWEST_ITEMS, items.shape[1] / 2)
    return int((is_answered & (np.fmin.reduce(items, axis=1) == np.fmax.reduce(items, axis=1))).sum())


def notes(survey: Survey, reversed: Mapping[str, float], rows: int) -> list[Text]:
    found = [
        say.REVERSED(
            columns=reading.some([name for name in reversed if reversed[name] == ends], 12), ends=ends
        )
        for ends in dict.fromkeys(reversed.values())
    ]
    for score in survey.scores:
        alpha = "" if np.isnan(score.alpha) else say.ALPHA(alpha=score.alpha)
        found.append(say.SCORED(name=score.name, items=reading.some(score.items, 12), alpha=alpha))
    if survey.uniform_rows:
        found.append(say.UNIFORM(count=survey.uniform_rows, rows=rows, items=len(survey.items)))
    return found
