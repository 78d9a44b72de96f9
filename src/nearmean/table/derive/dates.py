"""Dates as numbers of days from 1970, and their hours, weekdays and months. Time zones are ignored."""

from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column
from nearmean.table.derive.texts import texts_of
from nearmean.table.recipe import DateFormat, DatePart
from nearmean.table.select.signs import sampled
from nearmean.table.value import Matrix, Rows
from nearmean.wording import InputError, Language, reading
from nearmean.wording.table import deriving as say

_DAY = 86_400
_MONTHS = say.MONTHS.en.lower().split()
_TIME = (
    r"(?:[ T_]*(?P<hour>\d\d?)[:时](?P<minute>\d\d?)(?::(?P<second>\d\d))?[.\d]* ?(?P<half>[aApP][mM])?.*)?$"
)
_YEAR, _MONTH, _DAY_OF_MONTH = r"(?P<year>\d{4}|\d\d)", r"(?P<month>\d\d?|[A-Za-z]{3,9})", r"(?P<day>\d\d?)"
_PATTERNS = {
    "ymd": r"^(?P<year>\d{4})[-/.年]?(?P<month>\d\d?)[-/.月]?(?P<day>\d\d?)?日?" + _TIME,
    "dmy": rf"^{_DAY_OF_MONTH}[-/. ]{_MONTH}[-/. ]{_YEAR}{_TIME}",
    "mdy": rf"^{_MONTH}[-/. ]{_DAY_OF_MONTH},?[-/. ]{_YEAR}{_TIME}",
    "hm": "^(?P<year>)(?P<month>)(?P<day>)" + _TIME,
}
_LATEST_IN_SECONDS = 1e11
"""A larger Unix time is in milliseconds."""


def find_format(column: Column, is_whole: bool, saved: DateFormat | None = None) -> DateFormat:
    """`is_whole` says that no later cell can tell the day from the month. `saved` then settles it."""
    if not sampled(column).is_worded():
        numbers = column.numbers[~np.isnan(column.numbers)]
        if not len(numbers):
            raise InputError(say.NO_DATES(column=column.name))
        if any(1900 * shift < numbers.min() and numbers.max() < 2100 * shift for shift in (100, 10_000)):
            return "ymd"
        return "unix" if np.median(numbers) > 1e8 else "days"
    texts = pc.unique(texts_of(column)).drop_null()
    orders: tuple[DateFormat, ...] = ("ymd", "dmy", "mdy", "hm")
    read = {order: _from_text(texts, order) for order in orders}
    counts = {order: np.count_nonzero(~np.isnan(days)) for order, days in read.items()}
    if not (most := max(counts.values())):
        raise InputError(say.NO_DATES(column=column.name))
    best = [order for order in orders if counts[order] == most]
    if best != ["dmy", "mdy"] or "." in texts[0].as_py()[:3]:
        return best[0]
    if saved in best:
        return saved
    if is_whole:
        raise InputError(say.AMBIGUOUS_DATES(column=column.name, cell=cells.quoted(texts[0].as_py())))
    # The first lines of a long log cover a few days. If this is wrong, a later date is refused.
    return min(best, key=lambda order: np.nanmax(read[order]) - np.nanmin(read[order]))


def days_of(column: Column, format: DateFormat, lines: Rows) -> Matrix:
    """(rows,) with the time as a fraction, and NaN for a blank."""
    if format == "days":
        return column.numbers
    if format == "unix":
        return column.numbers / np.where(column.numbers > _LATEST_IN_SECONDS, 1000, 1) / _DAY
    texts = texts_of(column)
    with suppress(pa.ArrowInvalid):
        texts[:1].cast(pa.timestamp("us"))  # a cast that fails is slow, so one cell is tried first
        runs = pc.run_end_encode(texts)  # a log is mostly in the order of its dates
        ticks = np.asarray(runs.values.cast(pa.timestamp("us")).cast(pa.int64()), np.float64)
        return np.repeat(ticks / (1e6 * _DAY), np.diff(runs.run_ends, prepend=0))
    encoded = pc.dictionary_encode(texts, null_encoding="encode")
    days, codes = _from_text(encoded.dictionary, format), np.asarray(encoded.indices)
    for code in np.flatnonzero(np.isnan(days)):
        if (text := encoded.dictionary[code].as_py()) and not cells.is_mark(text):
            place = reading.CELL(line=int(lines[(codes == code).argmax()]), column=column.name)
            raise InputError(say.NOT_A_DATE(place=place, cell=cells.quoted(text), order=say.ORDERS[format]()))
    return np.take(days, codes)


def _from_text(texts: Any, format: DateFormat) -> Matrix:
    parts = pc.extract_regex(texts, _PATTERNS[format])

    def number(name: str, absent: int = 0) -> Rows:
        field = pc.struct_field(parts, name)
        digits = pc.if_else(pc.ascii_is_decimal(field), field, None)
        return np.asarray(digits.cast(pa.int64()).fill_null(absent))

    def place_among(name: str, words: list[str]) -> Rows:
        start = pc.utf8_slice_codeunits(pc.ascii_lower(pc.struct_field(parts, name)), 0, 3)
        return np.asarray(pc.index_in(start, pa.array(words)).fill_null(-1), np.intp) + 1

    year, month, day = (
        number("year"),
        number("month") + place_among("month", _MONTHS) + (format == "hm"),
        number("day", 1),
    )
    year = year + np.select([year < 69, year < 100], [2000, 1900])  # as POSIX reads two digits
    half, hour = place_among("half", ["am", "pm"]), number("hour")
    hour = np.where(half > 0, hour % 12 + 12 * (half - 1), hour)
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    dates = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    is_date = (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months) & (hour <= 24)
    is_date &= np.asarray(parts.is_valid())
    seconds = 3600 * hour + 60 * number("minute") + number("second")
    return np.where(is_date, dates.astype(np.int64) + seconds / _DAY, np.nan)


def part_of(days: Matrix, part: DatePart) -> Matrix:
    """(rows,) the year, or the hour, weekday, month or quarter from 0. Monday is 0."""
    seconds = pa.array(np.round(days * _DAY), from_pandas=True).cast(pa.int64(), safe=False)
    function = getattr(pc, "day_of_week" if part == "weekday" else part)
    return np.asarray(function(seconds.cast(pa.timestamp("s"))), np.float64) - (part in ("month", "quarter"))


def part_title(number: int, part: DatePart, language: Language) -> str:
    if part in ("weekday", "month"):
        return (say.WEEKDAYS if part == "weekday" else say.MONTHS)().render(language).split()[number]
    return {"hour": f"{number:02}:00", "quarter": f"Q{number + 1}", "year": str(number)}[part]


def shown(day: float, format: DateFormat) -> str:
    return f"{day:.0f}" if format == "days" else str(np.datetime64(int(day), "D"))
