"""The catalogue's sentences under --transpose, where what is clustered are the file's columns."""

import re
from dataclasses import dataclass

from nearmean.wording import Phrase, Text

_PAIRS = [
    ("row", "column"),
    ("Row", "Column"),
    ("an observation", "a variable"),
    ("observation", "variable"),
    ("Observation", "Variable"),
    ("样本量", "变量数"),
    ("样本", "变量"),
]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_OPPOSITES |= {"original units": "standard scores", "原始单位": "标准分"}
_ENGLISH, _CHINESE = (
    "|".join(word for word in sorted(_OPPOSITES, key=len, reverse=True) if word.isascii() == is_english)
    for is_english in (True, False)
)
# "The last column" is a printed table's, and 样本标准差 is a statistic.
_TURNING = re.compile(rf"(?<![{{\w])(?<!last )(?:{_ENGLISH})(?=s?\b)|(?!样本标准差)(?:{_CHINESE})")


@dataclass(frozen=True)
class _TurnedPhrase(Phrase):
    original: Phrase


def turned(text: Text) -> Text:
    """With rows called columns and columns rows. A user's names stay, and so does what is already turned."""
    phrase = text.phrase
    en, zh = (_TURNING.sub(lambda word: _OPPOSITES[word[0]], one) for one in (phrase.en, phrase.zh))
    if not isinstance(phrase, _TurnedPhrase) and (en, zh) != (phrase.en, phrase.zh):
        phrase = _TurnedPhrase(en, zh, phrase)
    return phrase(**{name: _turned_value(value) for name, value in text.values.items()})


def unturned(phrase: Phrase) -> Phrase:
    """As the catalogue has it."""
    return phrase.original if isinstance(phrase, _TurnedPhrase) else phrase


def _turned_value(value: object) -> object:
    if isinstance(value, list):
        return list(map(_turned_value, value))
    return turned(value) if isinstance(value, Text) else value
