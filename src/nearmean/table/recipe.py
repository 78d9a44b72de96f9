"""The steps that made a table's columns from a file's. A saved model stores them, and repeats them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

DateFormat = Literal["ymd", "dmy", "mdy", "hm", "unix", "days"]
"""The order of a date's parts, or a time alone; or a count of seconds from 1970, or of days."""
DatePart = Literal["hour", "weekday", "month", "quarter", "year"]


@dataclass(frozen=True)
class Recipe:
    """In the order in which they are applied. Columns go by the file's names."""

    codes: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """The numbers that stand for a blank in the columns that the steps read."""
    ratings: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each column of words, each word's mark. A mark of 0 is no answer."""
    reversed: Mapping[str, float] = field(default_factory=dict)
    """For each reversed item, the sum of its scale's two ends."""
    scores: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    dates: Mapping[str, DateFormat] = field(default_factory=dict)
    formulas: Mapping[str, str] = field(default_factory=dict)
    per: tuple[str, ...] = ()
    """The columns whose values name a row of the result."""
    across: str | None = None
    """Under `per`, the column whose values, or whose `date_part`s, are spread into columns."""
    date_part: DatePart | None = None
    periods: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """For each column of `days_since`, its first and its last day, counted from 1970."""

    def __bool__(self) -> bool:
        return any(vars(self).values())


@dataclass(frozen=True)
class Score:
    name: str
    items: tuple[str, ...]
    alpha: float
    """Cronbach's (1951), over the rows that answer every item. NaN if it is undefined."""
    opposed: tuple[str, ...]
    """The items that correlate negatively with the sum of the others."""


@dataclass(frozen=True)
class Survey:
    """What is known of a questionnaire."""

    items: tuple[str, ...]
    scores: tuple[Score, ...]
    uniform_rows: int
    """How many gave one answer to every item."""
