"""A sentence for a reader with no terminal: each option that it names becomes a control of the page."""

import re
import secrets
from dataclasses import replace

from nearmean.app.work.order import OFFERED
from nearmean.declaring import flag
from nearmean.report.plain import printable
from nearmean.wording import Language, Phrase, Text

Part = str | dict[str, str]
"""Plain text, or a control: its "option", and the "value" that a click gives it, if the sentence has one."""

_NAMES = {flag(name): name for name in OFFERED}
_MENTION = re.compile(
    r"(?<![\w-])(--[a-z][a-z-]*|-k\b)(?: (\{[^}]*\}|\d+(?:\.\d+)?|[a-z][a-z-]*))?", re.ASCII
)
_HOLDING_AN_OPTION = ("option", "what", "first", "second")
"""The fields by which one refusal serves several options."""
_MARK = secrets.token_hex(8)
"""Stands round a control until the sentence is cut there. No user's text has it."""


def with_controls(text: Text, language: Language) -> list[Part]:
    """The options are found in the templates, so a column that is called "--scale log" stays text."""
    parts: list[Part] = []
    for at, piece in enumerate(printable(_marked(text).render(language)).split(_MARK)):
        option, _, value = piece.partition(" ")
        parts.append({"option": option, "value": value} if at % 2 else piece)
    return parts


def _marked(text: Text) -> Text:
    def marked(field: str, value: object) -> object:
        if isinstance(value, Text):
            return _marked(value)
        if isinstance(value, list | tuple):
            return [marked("", item) for item in value]
        is_option = field in _HOLDING_AN_OPTION and isinstance(value, str) and _MENTION.fullmatch(value)
        return _MENTION.sub(_control, str(value)) if is_option else value

    values = {field: marked(field, value) for field, value in text.values.items()}
    return replace(text, phrase=_marked_phrase(text.phrase), values=values)


def _marked_phrase(phrase: Phrase) -> Phrase:
    en, zh, option = (_MENTION.sub(_control, template) for template in (phrase.en, phrase.zh, phrase.option))
    return replace(
        phrase, en=en, zh=zh, option=option, advice=phrase.advice and _marked_phrase(phrase.advice)
    )


def _control(mention: re.Match[str]) -> str:
    if (name := _NAMES.get(mention[1])) is None:
        return mention[0]
    following, takes = mention[2] or "", OFFERED[name].takes
    words = [*takes.choices, *(takes.placeholder or "").split("|")]
    if takes.placeholder and (following in words or re.match(r"\d|\{[^@]", following)):
        return f"{_MARK}{name} {following}{_MARK}"
    return f"{_MARK}{name}{_MARK}{mention[0].removeprefix(mention[1])}"
