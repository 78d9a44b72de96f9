"""Find the columns and sheets that a user or a saved model names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from nearmean.declaring import list_items
from nearmean.table.cells.column import Column
from nearmean.table.cells.numbers import folded
from nearmean.wording import InputError, Text, questions, reading

_BRACKETED = re.compile(r"[(\[【][^()\[\]【】]*[)\]】]")
_BETWEEN_SCRIPTS = re.compile(r"(?<=[\u4e00-\u9fff]) ?(?=[A-Za-z])|(?<=[A-Za-z0-9]) ?(?=[\u4e00-\u9fff])")
_QUESTION_NUMBER = re.compile(r"^([A-Za-z]{1,3}\d+(?:[._]\d+)*[a-z]?)[.:)]?\s")
_BARE_QUESTION_NUMBER = re.compile(r"^(\d{1,3})(?:、|[.)](?!\d))")


def by_name(columns: Sequence[Column], names: Sequence[str]) -> list[Column | None]:
    """An exact match, else the one column that differs only in case, width or spacing."""
    exact = {column.name: column for column in columns}
    alike: dict[str, list[Column]] = {}
    for column in columns:
        alike.setdefault(folded(column.name), []).append(column)

    def nearly(name: str) -> Column | None:
        found = [column for column in alike.get(folded(name), []) if column.name not in wanted]
        return found[0] if len(found) == 1 else None

    wanted = set(names)
    return [exact.get(name) or nearly(name) for name in names]


def pick(columns: Sequence[Column], wishes: Sequence[str]) -> list[Column]:
    """Columns by name, by number from 1, or by a span of either. A name wins over a number."""
    found: dict[str, Column] = {}
    for wish in wished(columns, wishes):
        span = find_span(columns, wish)
        if not span:
            raise InputError(no_such_column(columns, wish))
        found |= {column.name: column for column in span}
    return list(found.values())


def pick_items(columns: Sequence[Column], wishes: Sequence[str]) -> list[Column]:
    """As `pick`, for a questionnaire. There a number may be meant as a question's, and not as a column's."""
    for wish in wished(columns, wishes):
        for end in re.split(r"\.\.|-", wish) if not by_name(columns, [wish])[0] else []:
            placed, asked = find_column(columns, end), _partly_named(columns, f"Q{end.strip()}")
            if placed and placed.name != end and len(asked) == 1 and asked[0] is not placed:
                raise InputError(
                    reading.AMBIGUOUS_NUMBER(number=end.strip(), placed=placed.name, asked=asked[0].name)
                )
    return pick(columns, wishes)


def pick_one(columns: Sequence[Column], wish: str, option: str) -> Column:
    found = pick(columns, [wish])
    if len(found) != 1:
        raise InputError(
            questions.ONE_COLUMN(option=option, columns=[one.name for one in found] or repr(wish))
        )
    return found[0]


def wished(columns: Sequence[Column], wishes: Sequence[str]) -> list[str]:
    return list(list_items(wishes, lambda entry: by_name(columns, [entry])[0]))


def find_span(columns: Sequence[Column], wish: str) -> list[Column]:
    if column := find_column(columns, wish):
        return [column]
    for sign in ("..", "-"):
        parts = wish.split(sign)
        ends = [find_column(columns, end) for end in parts] if len(parts) == 2 else []
        if ends and ends[0] and ends[1]:
            first, last = sorted([ends[0].heading.position, ends[1].heading.position])
            return [column for column in columns if first <= column.heading.position <= last]
    return []


def find_column(columns: Sequence[Column], wish: str) -> Column | None:
    """By its name, by its number, or by a part of its name that no other has."""
    numbered = (column for column in columns if str(column.heading.position + 1) == wish.strip())
    if found := by_name(columns, [wish])[0] or next(numbered, None):
        return found
    partly = _partly_named(columns, wish)
    return partly[0] if len(partly) == 1 else None


def no_such_column(columns: Sequence[Column], wish: str) -> Text:
    if partly := _partly_named(columns, wish):
        return reading.AMBIGUOUS_COLUMN(column=wish, columns=reading.some([one.name for one in partly], 12))
    names = [column.name for column in columns]
    return with_nearest(reading.NO_SUCH_COLUMN(column=wish, columns=reading.some(names, 30)), wish, names)


def with_nearest(message: Text, wish: str, names: Iterable[str]) -> Text:
    """The message, and the name that was most likely meant, if any is near."""
    spellings = {part: name for name in names for part in (*_parts(name), folded(name))}
    near = get_close_matches(folded(wish), spellings, n=1)
    near = near or [part for part in spellings if folded(wish) in part]
    return reading.WITH_NEAREST(message=message, name=spellings[near[0]]) if near else message


def pick_sheet(names: Sequence[str], wish: str) -> str:
    """A sheet, a variable or a file in a zip: by name, or by number from 1."""
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {folded(name.rpartition("/")[2]): name for name in names}
    known |= {folded(name): name for name in names}
    found = wish if wish in names else known.get(folded(wish))
    if found is None:
        refusal = reading.NO_SUCH_SHEET(sheet=wish, sheets=reading.some(names, 30))
        raise InputError(with_nearest(refusal, wish, names))
    return found


def _partly_named(columns: Sequence[Column], wish: str) -> list[Column]:
    return [column for column in columns if folded(wish) in _parts(column.name)]


def _parts(name: str) -> list[str]:
    """二氧化硅(SiO2) goes by either half, and so does 收入 Income. "Q1 I compare prices" goes by Q1,
    and so does "1、常比较价格".

    A bare number is no name.
    """
    name = unicodedata.normalize("NFKC", name)
    parts = [_BRACKETED.sub("", name), *_BRACKETED.split(name)]
    parts += [inner[1:-1] for inner in _BRACKETED.findall(name)] + _BETWEEN_SCRIPTS.split(parts[0])
    parts += _QUESTION_NUMBER.findall(name) + [f"Q{number}" for number in _BARE_QUESTION_NUMBER.findall(name)]
    return [part for part in map(folded, parts) if part and not part.isdecimal()]
