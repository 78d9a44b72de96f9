"""Text that is safe to put in any document."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from unicodedata import east_asian_width

from nearmean.wording import Language, Text

# XML cannot hold most control characters, and those that reorder text would spill out of a name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")
# A line may break after a Latin word or a Chinese character, but not before punctuation.
_UNBREAKABLE = re.compile(r"[（“]?(?:[!-~\u00a1-\u201b\u2200-\u22ff]+|.)[，。；：、？）”]* *")


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def spoken(text: Text | str, language: Language) -> str:
    return printable(text.render(language) if isinstance(text, Text) else text)


def paragraph(sentences: Iterable[Text | None], language: Language) -> str:
    """Those of `sentences` that are not None, run together."""
    return ("" if language == "zh" else " ").join(spoken(text, language) for text in sentences if text)


def display_width(text: str) -> int:
    """About how many small Latin letters wide `text` is."""
    return round(sum(_widths(text)))


def shortened(text: str, width: int) -> str:
    """`text` without its middle if it is too wide: long names often differ only at the end."""
    if display_width(text) <= width:
        return text
    head = sum(used <= 0.6 * width - 1 for used in accumulate(_widths(text)))
    tail = sum(used <= 0.4 * width - 1 for used in accumulate(_widths(text[::-1])))
    return f"{text[:head].rstrip()}…{text[len(text) - tail :].lstrip()}"


def wrapped(text: str, width: int) -> list[str]:
    lines = [""]
    for piece in _UNBREAKABLE.findall(text):
        if lines[-1] and display_width(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _widths(text: str) -> Iterator[float]:
    return (2 if east_asian_width(letter) in "WF" else 1.35 if letter.isupper() else 1 for letter in text)
