"""Short labels for long headers. The table of variables says what each stands for."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any
from unicodedata import east_asian_width

from nearmean.table import Table
from nearmean.table.value import indicator
from nearmean.wording import Text

WIDEST = 32
"""In Latin letters. A Chinese character counts as two."""
_BRACKETED = re.compile(r"\s*[(（][^()（）]*[)）]")
_LAST_PART = re.compile(r".*(?:[:：—\[【]| - )\s*(?=[^\W\d])([^:：—\[\]【】]+?)[\]】]?$")
_QUESTION_NUMBER = re.compile(r"[Qq]?(\d{1,3}(?:[._]\d{1,2})?)[.、:：)）．]\s*(?=\D)")


@dataclass(frozen=True)
class Label:
    short: str
    full: str
    """The header, or the variable label of an SPSS or Stata file."""
    is_code: bool = False
    """Whether `short`, such as Q7, says nothing by itself."""

    @property
    def telling(self) -> str:
        """For a figure, which has room for some words and is read without the table of variables."""
        if not self.is_code:
            return self.short
        number = _QUESTION_NUMBER.match(self.full)
        return f"{self.short} {self.full[number.end() if number else 0 :]}"


def has_named_columns(table: Table) -> bool:
    """Not so for a vector's numbers, nor for rows without names that --transpose made columns."""
    are_numbered = table.standardised and all(column.isdecimal() for column in table.columns)
    return table.vector_column is None and not are_numbered


def column_labels(table: Table) -> dict[str, Label]:
    """For each variable and each column: the first of its candidates that no other variable has."""
    options = {name: _candidates(name, table.descriptions.get(name, name)) for name in table.variables}
    takers = Counter(short for own in options.values() for short in {each.short for each in own})
    for number, (name, own) in enumerate(options.items(), 1):
        own[:] = [each for each in own if each.short == name or takers[each.short] == 1]
        own.append(Label(f"X{number}", table.descriptions.get(name, name), is_code=True))
    labels = {name: own[0] for name, own in options.items()}
    # Where most go by a code, so do all that have one, or a table would mix Q1 with sentences.
    if 2 * sum(label.is_code for label in labels.values()) > len(labels):
        labels |= {name: each for name, own in options.items() for each in own[-2::-1] if each.is_code}
    for column, (name, level) in zip(table.columns, table.meanings, strict=True):
        if level is not None:
            labels[column] = Label(
                indicator(labels[name].short, cut(level)), indicator(labels[name].full, level)
            )
    return labels


def with_labels(value: Any, labels: dict[str, Label]) -> Any:
    """A column's name as its short label, also among the values of a text."""
    if isinstance(value, Text):
        return replace(value, values={key: with_labels(each, labels) for key, each in value.values.items()})
    if isinstance(value, list):
        return [with_labels(each, labels) for each in value]
    return labels[value].short if isinstance(value, str) and value in labels else value


def cut(text: str, widest: int = WIDEST) -> str:
    """Its first words, if it is too wide."""
    widths = list(accumulate(1 + (east_asian_width(letter) in "WF") for letter in text))
    if not widths or widths[-1] <= widest:
        return text
    head = text[: sum(width < widest for width in widths)]
    return f"{head.rsplit(' ', 1)[0] if ' ' in head[len(head) // 2 :] else head}…"


def _candidates(name: str, full: str) -> list[Label]:
    """The whole text; without its brackets; the item of a matrix question; a code; its first words."""
    if full == name == cut(name):
        return [Label(name, full)]
    item, number = _LAST_PART.match(full), _QUESTION_NUMBER.match(full)
    words = [full, _BRACKETED.sub("", full), item[1] if item else ""]
    codes = [name if full != name else "", f"Q{number[1]}" if number else ""]
    found = [*(Label(text, full) for text in words), *(Label(code, full, True) for code in codes)]
    return [*(each for each in found if each.short and cut(each.short) == each.short), Label(cut(full), full)]
