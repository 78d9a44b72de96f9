"""The page's form, from the one declaration of the options, and the check of what comes back."""

from dataclasses import MISSING
from typing import Any, get_args

from nearmean.analysis.options import FIELDS, OPTIONS, PREDICT_OPTIONS
from nearmean.app.work.order import OFFERED, Task, Wish
from nearmean.declaring import SWITCH, flag
from nearmean.wording import Language, Phrase
from nearmean.wording import app as say

_FILE_ROLES = ("table", "model", "before")


def fields(language: Language) -> dict[str, dict[str, Any]]:
    def label(phrases: dict[str, Phrase], name: str) -> str:
        return phrases[name]().render(language) if name in phrases else name

    return {
        name: {
            "label": label(say.OPTION_LABELS, name),
            "flag": flag(name),
            "help": option.help().render(language),
            "choices": [[one, label(say.CHOICE_LABELS.get(name, {}), one)] for one in option.takes.choices],
            "default": ""
            if FIELDS[name].default in (None, (), False, MISSING)
            else str(FIELDS[name].default),
            "isList": option.takes.is_list,
            "isSwitch": option.takes is SWITCH,
            "namesCells": option.takes.is_list or "COLUMN" in (option.takes.placeholder or ""),
            "isForPredict": name in PREDICT_OPTIONS,
        }
        for name, option in OFFERED.items()
    }


def wish_of(body: Any) -> Wish:
    """Raises ValueError for anything that the page would not send."""
    match body:
        case {"task": str(task), "files": dict(files), "options": dict(options)} if task in get_args(Task):
            kind, group, names = body.get("kind"), body.get("group"), body.get("names", {})
        case _:
            raise ValueError(body)
    known = OFFERED.keys() & (PREDICT_OPTIONS if "model" in files else OPTIONS)
    if not options.keys() <= known or not all(_is_typed(*pair) for pair in options.items()):
        raise ValueError(options)
    if "table" not in files or not all(role in _FILE_ROLES and type(files[role]) is str for role in files):
        raise ValueError(files)
    if kind not in (list(say.DOWNLOADS) if task == "write" else [None]) or not isinstance(group, str | None):
        raise ValueError(kind, group)
    if not isinstance(names, dict) or not all(isinstance(name, str) for name in names.values()):
        raise ValueError(names)
    frozen = {name: tuple(value) if isinstance(value, list) else value for name, value in options.items()}
    return Wish(body["task"], _pairs(files), _pairs(frozen), kind, group, _pairs(names))


def _pairs(mapping: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    return tuple(sorted(mapping.items()))


def _is_typed(name: str, value: object) -> bool:
    """Whether it is what the command line would give."""
    takes = OFFERED[name].takes
    if takes.is_list:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return value is True if takes is SWITCH else isinstance(value, str)
