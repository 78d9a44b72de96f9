"""Options from what a person types, at a prompt or in Python."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from difflib import get_close_matches
from typing import Any, TypeVar

import numpy as np

from nearmean.analysis.options import FIELDS, OPTIONS, Options
from nearmean.declaring import Option, flag, typed
from nearmean.table import ReadOptions
from nearmean.wording import InputError, refusals

Call = TypeVar("Call", bound=Callable[..., Any])


def make_options(given: Mapping[str, Any], known: Mapping[str, Option] = OPTIONS) -> Options:
    """Refuse what no table could make right, before a file is read. None leaves an option at its default."""
    if unknown := sorted(given.keys() - known.keys()):
        near = get_close_matches(unknown[0], known, n=1)
        hint = f"Did you mean {near[0]!r}?" if near else f"The options are {', '.join(known)}."
        raise TypeError(f"unknown option {unknown[0]!r}. {hint}")
    values = {name: _parsed(name, value) for name, value in given.items() if value is not None}
    reading = {field.name: values.pop(field.name) for field in fields(ReadOptions) if field.name in values}
    return Options(reading=ReadOptions(**reading), **values)


def _parsed(name: str, value: Any) -> Any:
    takes = OPTIONS[name].takes
    try:
        return takes.parse(value.item() if isinstance(value, np.generic) else value)
    except (ValueError, OverflowError):
        refusal = refusals.BAD_OPTION(option=flag(name), wanted=takes.wanted, got=typed(value))
        raise InputError(refusal) from None


def taking(options: Mapping[str, Option]) -> Callable[[Call], Call]:
    """Spell out a function's `**options` in its signature and its docstring."""

    def spelt_out(function: Call) -> Call:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        lines = [inspect.getdoc(function) or "", "", "Other Parameters", "----------------"]
        for name, option in options.items():
            if name not in signature.parameters:
                own.append(
                    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=FIELDS[name].default)
                )
                lines += [f"{name} : {option.takes.placeholder or 'bool'}", f"    {option.help()}"]
        vars(function)["__signature__"] = signature.replace(parameters=own)
        function.__doc__ = "\n".join(lines)
        return function

    return spelt_out
