"""The one catalogue of Chinese and English text. Each module holds the phrases of one topic."""

from dataclasses import dataclass
from typing import Literal

Language = Literal["en", "zh"]


@dataclass(frozen=True)
class Phrase:
    """A `str.format` template in both languages. Call it with its values to get a `Text`."""

    en: str
    zh: str

    def __call__(self, **values: object) -> "Text":
        return Text(self, values)


@dataclass(frozen=True)
class Text:
    """A phrase with its values, not yet in a language. A value may be a `Text` or a list."""

    phrase: Phrase
    values: dict[str, object]

    def render(self, language: Language) -> str:
        template = self.phrase.zh if language == "zh" else self.phrase.en
        return template.format(**{name: _rendered(value, language) for name, value in self.values.items()})

    def __str__(self) -> str:
        return self.render("en")

    def __repr__(self) -> str:
        return repr(str(self))


def _rendered(value: object, language: Language) -> object:
    if isinstance(value, Text):
        return value.render(language)
    if isinstance(value, list | tuple):
        return ("、" if language == "zh" else ", ").join(str(_rendered(item, language)) for item in value)
    return value


class InputError(ValueError):
    """Something that the user can mend. The command prints `text` with no traceback."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text
