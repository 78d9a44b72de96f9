"""The one catalogue of Chinese and English text. Each module holds the phrases of one topic.

A sentence is built once, when it is rendered. All that varies with the reader is a placeholder in its
template or a field of its phrase, so no finished sentence is ever rewritten.
"""

from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import cache
from typing import Literal

Language = Literal["en", "zh"]

# The terms that a template may name, as in `{@rows}`. Each line has the word for what is clustered and that
# for what it is measured on, which --transpose exchanges: first plainly, and then as a paper says them.
_OPPOSITES = (
    ("row", "column", "observation", "variable"),
    ("rows", "columns", "observations", "variables"),
    ("a row", "a column", "an observation", "a variable"),
    ("observation", "variable", "observation", "variable"),
    ("observations", "variables", "observations", "variables"),
    ("an observation", "a variable", "an observation", "a variable"),
    ("样本", "变量", "样本", "变量"),
    ("样本量", "变量数", "样本量", "变量数"),
)
_FORMAL = {
    "cells": "values",
    "blank cell": "missing value",
    "blank cells": "missing values",
    "is recommended": "was chosen",
    "is suggested": "was chosen",
    "stood still": "converged",
    "建议取": "本文取",
    "其次可取": "备选方案为",
}
# --transpose standardises the table first.
_TRANSPOSED = {"original units": "standard scores", "原始单位": "标准分"}


@cache
def terms(transposed: bool, formal: bool) -> dict[str, str]:
    """What stands for each placeholder, capitalised or not."""
    words = {plain: paper if formal else plain for plain, paper in _FORMAL.items()}
    words |= {plain: turned if transposed else plain for plain, turned in _TRANSPOSED.items()}
    for line in _OPPOSITES:
        pair = line[2:] if formal else line[:2]
        words |= dict(zip(line[:2], pair[::-1] if transposed else pair, strict=True))
    words |= {key.capitalize(): word.capitalize() for key, word in words.items()}
    return {f"@{key}": word for key, word in words.items()}


class Style(Flag):
    PLAIN = 0
    TRANSPOSED = auto()
    """The file's columns are what is clustered."""
    NO_OPTION = auto()
    """The option in brackets is left out, as it is shown apart or as a control."""
    FORMAL = auto()
    """For a paper: its own terms, and neither options nor advice."""


@dataclass(frozen=True)
class Phrase:
    """A `str.format` template in both languages. Call it with its values to get a `Text`.

    Besides its values, a template may name the `terms`, `{@option}`, and `{@cite}` for the place
    of a citation, or `{@cite inside}` if that is within brackets.
    """

    en: str
    zh: str
    option: str = ""
    """The option that overrules what the sentence tells. It is a template too."""
    advice: "Phrase | None" = None
    """A further sentence on what the user can do."""
    formal: str = ""
    """The English for a paper, where `en` is too clipped for one."""

    def __call__(self, **values: object) -> "Text":
        return Text(self, values)


@dataclass(frozen=True)
class Text:
    """A phrase with its values, not yet in a language. A value may be a `Text` or a list."""

    phrase: Phrase
    values: dict[str, object]
    style: Style = Style.PLAIN
    """It holds for the texts among the values too."""

    def styled(self, style: Style) -> "Text":
        return replace(self, style=self.style | style)

    @property
    def option(self) -> str:
        return self.phrase.option.format_map(self.values)

    def render(self, language: Language, style: Style = Style.PLAIN) -> str:
        style |= self.style
        is_formal, is_chinese = Style.FORMAL in style, language == "zh"
        phrase, option = self.phrase, ""
        if phrase.option and not (is_formal or Style.NO_OPTION in style):
            option = f"（{self.option}）" if is_chinese else f" ({self.option})"
        fields: dict[str, object] = {"@option": option, "@cite": "", "@cite inside": ""}
        fields |= terms(Style.TRANSPOSED in style, is_formal)
        fields |= {name: _rendered(value, language, style) for name, value in self.values.items()}
        sentences = [phrase] if is_formal or phrase.advice is None else [phrase, phrase.advice]
        if is_chinese:
            return "".join(sentence.zh.format_map(fields) for sentence in sentences)
        if is_formal and phrase.formal:
            return phrase.formal.format_map(fields)
        return " ".join(sentence.en.format_map(fields) for sentence in sentences)

    def __str__(self) -> str:
        return self.render("en")

    def __repr__(self) -> str:
        return repr(str(self))


@dataclass(frozen=True)
class _Items:
    """A list in a sentence. A paper joins the last by "and", unless the template says `{items:commas}`."""

    items: list[str]
    comma: str
    last_join: str

    def __format__(self, spec: str) -> str:
        if spec == "commas" or len(self.items) < 2:
            return self.comma.join(self.items)
        return self.comma.join(self.items[:-1]) + self.last_join + self.items[-1]


def _rendered(value: object, language: Language, style: Style) -> object:
    if isinstance(value, Text):
        return value.render(language, style)
    if isinstance(value, list | tuple):
        comma = "、" if language == "zh" else ", "
        last_join = " and " if language == "en" and Style.FORMAL in style else comma
        return _Items([format(_rendered(item, language, style)) for item in value], comma, last_join)
    return value


class InputError(ValueError):
    """Something that the user can mend. The command prints `text` with no traceback."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text
