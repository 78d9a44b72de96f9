"""What one cell holds: a number as people write it, a mark for a missing value, or a word."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

Decimal = Literal["point", "comma"]
Cell = object
"""Stripped text, with "" for a blank; or what a workbook stores: a number, a truth value, a date."""

BLANK, NUMBER, WORD, MARK = range(4)
PADDING = " \t\r\n\0\x1a\ufeff\xa0\u200b\u3000"
LARGEST = 1e150
"""Above this, a square overflows."""
FORMULA = r"'*[\t\r ]*[=+\-@]"
"""How the text starts that a CSV export guards with an apostrophe, lest a spreadsheet run it."""

_PLAIN = re.compile(r"[+-]?(?:\d{1,100}(?:\.\d*)?|\.\d+)", re.ASCII)
AS_PRINTED = re.compile(r"(?=.{1,15}$)-?(?!0\.0000)(?:0|[1-9]\d*)(?:\.\d*[1-9])?", re.ASCII)
"""Numbers that `shown` gives back letter for letter, as it does nearly all."""
_STORED = (float, int, np.number)
NOTED_YEAR = re.compile(r"((?:19|20)\d\d) ?(?:(?:\(?[1-9]\),?)+|[a-z]\)|⁽?[¹²³⁴-⁹]⁾?|[①-⑨])", re.ASCII)
"""A year with a footnote's mark, which loses its superscript when it is saved: 20221) is 2022."""
_MARK = re.compile(
    r"[-–—―−─_.…·*/\\?:×#\s]+|n\.?[ad]\.?|n/[ad]|<na>|[+-]?nan|nat|null|none|nil|missing|unknown"
    r"|\\n|k\.a\.|: ?[a-z@|]{1,4}"
    r"|#(?:n/a|null!|div/0!|value!|ref!|name\?|num!)"
    r"|\(?(?:无|空|空值|缺|缺失|缺考|缺测|暂无|未知|不详|无数据|暂无数据|未检出|跳过|不适用)\)?",
    re.IGNORECASE,
)
_CURRENCY = r"(?:[A-Z]{0,2}\$|[¥€£₹₩₽]|RMB|CNY|USD|EUR)"
_UNITS = "%|‰|元|美元|人|户|岁|分|个|次|件|天|吨|亩|米|平米|平方米|公里|公斤|m2|kg|g|km|cm|mm|m|°C|zł"
_DRESSED = re.compile(
    rf"'?(?P<open>\()?(?P<sign>[+-])? ?(?P<currency>{_CURRENCY})? ?(?P<inner>[+-])?"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.])?)(?P<exponent>[eE][+-]?\d{1,3})?"
    rf" ?(?P<myriad>万亿|万|亿|(?(currency)[KMB]|(?!)))?"
    rf"(?P<unit>(?:{_UNITS}|{_CURRENCY})(?:/(?:{_UNITS}|月|年))?)?(?(open)\))"
    # A footnote's mark, an interval as the WHO adds it, or Eurostat's flags.
    r"(?: ?\*+| ?\[\w{1,3}\]| ?\[[\d. ]+-[\d. ]+\]| [bcdefinprsuz]{1,4}| ?\([bdefiprsu]{1,4}\))?",
    re.ASCII,
)
_GROUPED = r"[1-9]\d{{0,2}}(?:[{0} ']\d{{3}})+|[1-9]\d?(?:[{0}]\d\d)+[{0}]\d{{3}}"
_DIGITS = {
    "point": re.compile(rf"(?:\d+|{_GROUPED.format(',')})(?:\.\d*)?|\.\d+"),
    "comma": re.compile(rf"(?:\d+|{_GROUPED.format('.')})(?:,\d+)?|,\d+"),
}
_BARE = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}
_SIGNS = str.maketrans("−–。’", "--.'")
_MYRIADS = {None: 1.0, "万": 1e4, "亿": 1e8, "万亿": 1e12, "K": 1e3, "M": 1e6, "B": 1e9}
_LISTING = re.compile(r"[1-9]\d?(?:[,;|，、┋] ?[1-9]\d?)+")
_DATE = re.compile(
    r"\d{4}[-/.年]\d{1,2}(?:[-/.月]\d{0,2}日?)?(?:[ T].*)?|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ T].*)?"
    r"|\d{4}年|\d{4} ?-?Q[1-4]|\d{1,2}:\d\d(?::\d\d)?|\d{1,2}[- ][A-Za-z]{3}[- ]\d{2,4}"
)


class Number(NamedTuple):
    value: float
    unit: str


@lru_cache(maxsize=1 << 14)
def parse(text: str, decimal: Decimal) -> Number | None:
    if decimal == "point" and _PLAIN.fullmatch(text):
        return Number(float(text), "")
    if len(text) > 60:
        return None
    if year := NOTED_YEAR.fullmatch(text):
        return Number(float(year[1]), "")
    # NFKC would make ² and ① digits.
    if not text.isascii() and any(unicodedata.category(sign) == "No" for sign in text.removesuffix("m²")):
        return None
    parts = _DRESSED.fullmatch(unicodedata.normalize("NFKC", text).translate(_SIGNS))
    if not parts or not _DIGITS[decimal].fullmatch(parts["digits"]):
        return None
    value = float(parts["digits"].translate(_BARE[decimal]) + (parts["exponent"] or ""))
    value *= _MYRIADS[parts["myriad"]]
    negative = parts["open"] or "-" in (parts["sign"], parts["inner"])
    unit = parts["unit"] or parts["currency"] or ""
    return Number(-value if negative else value, unit) if value <= LARGEST else None


@lru_cache(maxsize=1 << 10)
def is_mark(text: str) -> bool:
    return len(text) < 20 and _MARK.fullmatch(unicodedata.normalize("NFKC", text)) is not None


def is_stored_number(cell: Cell) -> bool:
    return isinstance(cell, _STORED) and not isinstance(cell, bool)


def is_code(text: str) -> bool:
    """Digits that a number would not keep: a leading zero, or more than a float holds."""
    digits = text.removeprefix("-")
    return len(text) > 1 and digits.isdecimal() and (text[0] == "0" or len(digits) > 15)


def is_listing(text: str) -> bool:
    """Ticked options, such as 1,3,6."""
    return _LISTING.fullmatch(text) is not None


def is_date(cell: Cell) -> bool:
    return _DATE.fullmatch(cell) is not None if isinstance(cell, str) else hasattr(cell, "isoformat")


def kind(cell: Cell) -> int:
    if not isinstance(cell, str):
        return NUMBER if is_stored_number(cell) else WORD
    if not cell:
        return BLANK
    if _PLAIN.fullmatch(cell) or parse(cell, "point") or parse(cell, "comma"):
        return NUMBER
    return MARK if is_mark(cell) else WORD


def value(cell: Cell) -> float:
    """The number in a cell whose column is not known yet, or NaN."""
    if isinstance(cell, str):
        number = parse(cell, "point") or parse(cell, "comma")
        return number.value if number else np.nan
    return float(cell) if is_stored_number(cell) else np.nan  # type: ignore[arg-type]


_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]+")


def shown(cell: Cell) -> str:
    """A cell as one line of text. A whole number has no ".0"."""
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e21 else repr(float(cell))
    text = str(cell)
    return text if text.isprintable() else _CONTROLS.sub(" ", text).strip()


def quoted(cell: Cell) -> str:
    """A cell, short enough for a message."""
    text = shown(cell)
    return text if len(text) <= 40 else text[:39] + "…"


def folded(name: str) -> str:
    """What is left of a name when case, width, spaces, underscores and a guarding apostrophe do not count."""
    return re.sub(r"[\s_]+|^'+(?=[=+\-@])", "", unicodedata.normalize("NFKC", name).casefold())
