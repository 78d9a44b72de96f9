"""The option that overrules a decision, which its sentence names in brackets."""

import re

from nearmean.wording import Phrase, Text

_OPTION = re.compile(r" ?[（(](--[^()（）]+)[)）]")


def option_of(text: Text) -> str:
    found = _OPTION.search(text.phrase.en)
    return found[1] if found else ""


def without_option(text: Text) -> Text:
    return Phrase(_OPTION.sub("", text.phrase.en), _OPTION.sub("", text.phrase.zh))(**text.values)
