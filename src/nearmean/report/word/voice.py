"""The catalogue's sentences as a paper words them: with citations and its own terms, and with no options.

Only templates are reworded, never the values in them, so a user's names stay as they are.
"""

import re
from dataclasses import dataclass, field

from nearmean.report.word.references import CITED, Work
from nearmean.wording import Phrase, Text
from nearmean.wording.report import paper
from nearmean.wording.report.hints import without_option
from nearmean.wording.report.turning import unturned

_ADVICE = re.compile(r"(?:\. |。|，)(?:(?!\. )[^。，])*(?<![A-Za-z0-9-])--?[a-z].*$")
_ENDING = re.compile(r"(?=[.:。：]?$)")


@dataclass
class Voice:
    works: list[Work] = field(default_factory=list)
    """In the order in which they were first cited."""

    def __call__(self, text: Text) -> Text:
        plain = without_option(text).phrase
        english, chinese = _ADVICE.sub(".", plain.en), _ADVICE.sub("。", plain.zh)
        for pattern, term in paper.TERMS:
            english, chinese = re.sub(pattern, term, english), re.sub(pattern, term, chinese)
        values = {name: self._value(value) for name, value in text.values.items()}
        for name, items in values.items():
            if (
                isinstance(items, list)
                and len(items) > 1
                and f"{{{name}}} and" not in english
                and english != f"{{{name}}}"
            ):
                values[name] = paper.LISTED(others=items[:-1], last=items[-1])
        if work := CITED.get(unturned(text.phrase)):
            if work not in self.works:
                self.works.append(work)
            english = _ENDING.sub(f" ({work.author_year})", english, count=1).replace(") (", "; ")
            chinese = _ENDING.sub(f"[{self.works.index(work) + 1}]", chinese, count=1)
        return Phrase(english, chinese)(**values)

    def _value(self, value: object) -> object:
        if isinstance(value, list | tuple):
            return list(map(self._value, value))
        return self(value) if isinstance(value, Text) else value
