"""How an option is declared: as a dataclass field, `name: Annotated[type, Option(...)] = default`.

The command, `analyze`'s signature and the reproduce line are all made from these declarations.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from nearmean.wording import Phrase, Text
from nearmean.wording import refusals as say


@dataclass(frozen=True)
class Takes:
    """The values that an option takes."""

    placeholder: str | None
    """How the help shows them. None is a switch."""
    parse: Callable[[Any], Any] = lambda value: value
    """From what was typed or passed to the field's type. Raises ValueError for any other value."""
    wanted: Text | None = None
    """The same in words, for the refusal."""
    choices: tuple[str, ...] = ()
    is_list: bool = False


@dataclass(frozen=True)
class Option:
    takes: Takes
    help: Phrase
    for_predict: Phrase | bool = False
    """Whether `predict` takes it too. A phrase is its help there."""


def one_of(choices: tuple[str, ...]) -> Takes:
    def parse(value: Any) -> str:
        return choices[choices.index(value)]

    return Takes("|".join(choices), parse, say.ONE_OF(choices=choices), choices)


def whole_number(least: int, *words: str) -> Takes:
    """`words`, such as "auto", are taken as well."""

    def parse(value: Any) -> int | str:
        if value in words:
            return str(value)
        number = int(value) if isinstance(value, str) else value
        if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < least:
            raise ValueError(value)
        return int(number)

    return Takes("|".join([*words, "N"]), parse, _or(words, say.A_WHOLE_NUMBER(least=least)))


def amount(placeholder: str, *words: str, below: float = math.inf) -> Takes:
    """A number from 0. `words`, such as "auto", are taken as well."""

    def parse(value: Any) -> float | str:
        if value in words:
            return str(value)
        if not isinstance(value, str | Real) or not 0 <= float(value) < below:
            raise ValueError(value)
        with suppress(ValueError):
            return int(str(value))  # The reproduce line then says 2, not 2.0.
        return float(value)

    wanted = say.AN_AMOUNT() if below == math.inf else say.A_SHARE(below=below)
    return Takes("|".join([*words, placeholder]), parse, _or(words, wanted))


def word(placeholder: str) -> Takes:
    """Text. From Python, a list of names means the same as the names with commas between them."""
    return Takes(placeholder, lambda value: ",".join(_as_tuple(value)))


def _or(words: tuple[str, ...], wanted: Text) -> Text:
    return say.WORDS_OR(words=words, other=wanted) if words else wanted


def _as_tuple(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        return tuple(f"{key}={','.join(_as_tuple(item))}" for key, item in value.items())
    return (str(value),) if isinstance(value, str) or not isinstance(value, Iterable) else (*map(str, value),)


SWITCH = Takes(None, bool)
LIST = Takes("LIST", _as_tuple, is_list=True)


def list_items(entries: Iterable[str], is_name: Callable[[str], object]) -> Iterator[str]:
    """What a LIST names. An entry is cut at its commas, unless it is a name in the table as it stands."""
    for entry in entries:
        yield from [entry] if is_name(entry) else filter(None, map(str.strip, re.split("[,，、]", entry)))


def flag(name: str) -> str:
    return f"-{name}" if len(name) == 1 else "--" + name.replace("_", "-")


def typed(value: object) -> str:
    """An option's value as it is typed on the command line."""
    return f"{value.start}..{value.stop - 1}" if isinstance(value, range) else str(value)
