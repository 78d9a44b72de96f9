"""The formulas of --derive. They are parsed into a tree, and never run as code."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NoReturn

import numpy as np

from nearmean.table import limits
from nearmean.table.cells.column import Mask
from nearmean.table.pick import with_nearest
from nearmean.table.value import Matrix
from nearmean.wording import InputError, Text
from nearmean.wording.table import deriving as say

AGGREGATES = ("count", "distinct", "sum", "mean", "sd", "min", "max", "days_since")
_FUNCTIONS = ("log", "abs", *AGGREGATES)
_OPERATIONS: dict[str, Any] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "log": np.log,
    "abs": np.abs,
}
_SIGNS = str.maketrans("（）＋－−×＊÷／", "()+--**//")
_PLAIN_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![\w.]))"
    r"|`(?P<quoted>(?:[^`]|``)+)`|\[(?P<bracketed>[^]]+)\]|(?P<word>\w+)|(?P<sign>\S)"
)
_CONTEXT = 30


@dataclass(frozen=True)
class Term:
    kind: Literal["number", "column", "operation", "aggregate"]
    text: str
    """The number, the column's name, or the sign or function."""
    arguments: tuple["Term", ...] = ()

    @cached_property
    def depth(self) -> int:
        return 1 + max((argument.depth for argument in self.arguments), default=0)

    def leaves(self) -> Iterator["Term"]:
        """The columns and the aggregates, without what is inside an aggregate."""
        if self.kind == "operation":
            for argument in self.arguments:
                yield from argument.leaves()
        elif self.kind != "number":
            yield self

    def aggregates(self) -> list["Term"]:
        return [leaf for leaf in self.leaves() if leaf.kind == "aggregate"]

    def columns(self) -> list[str]:
        own = [self.text] if self.kind == "column" else []
        return own + [name for argument in self.arguments for name in argument.columns()]

    def dated_columns(self) -> list[str]:
        return [name for one in self.aggregates() if one.text == "days_since" for name in one.columns()]

    def numeric_columns(self) -> list[str]:
        """Without those whose cells are only told apart."""
        inner = [one.arguments[0] for one in self.aggregates() if one.text not in ("count", "distinct")]
        return [name for term in (inner if self.aggregates() else [self]) for name in term.columns()]


def evaluate(term: Term, rows: int, values_of: Callable[[Term], Matrix]) -> tuple[Matrix, Mask]:
    """(rows,) the values, and which are blank since a step is undefined. `values_of` gives the leaves."""
    undefined = np.zeros(rows, bool)

    def value(term: Term) -> Matrix:
        if term.kind != "operation":
            return np.full(rows, float(term.text)) if term.kind == "number" else values_of(term)
        arguments = list(map(value, term.arguments))
        with np.errstate(all="ignore"):
            found: Matrix = _OPERATIONS[term.text](*arguments)
        if (faulty := ~np.isfinite(found)).any():
            undefined[faulty & ~np.isnan(arguments).any(axis=0)] = True
            found[faulty] = np.nan
        return found

    return value(term), undefined


def quoted(name: str) -> str:
    """A column's name as a formula has it."""
    return name if re.fullmatch(_PLAIN_NAME, name) else "`" + name.replace("`", "``") + "`"


def parse(name: str, text: str) -> Term:
    return _Parser(name, text, str).whole()


def with_exact_names(name: str, text: str, column_for: Callable[[str], str]) -> str:
    """The formula with each column called as `column_for` calls it, which raises InputError for none."""
    parser = _Parser(name, text, column_for)
    parser.whole()
    return _TOKEN.sub(lambda token: parser.exact_names.get(token.start(), token[0]), text)


class _Parser:
    """Recursive descent. `depth` counts the brackets that are open."""

    def __init__(self, name: str, text: str, column_for: Callable[[str], str]) -> None:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise InputError(say.FORMULA_TOO_LONG(name=name, limit=limits.FORMULA_CHARACTERS))
        self.exact_names: dict[int, str] = {}
        """By the place in the text."""
        self._name, self._text, self._column_for = name, text, column_for
        self._tokens = list(_TOKEN.finditer(text))
        self._at = 0

    def whole(self) -> Term:
        term = self._sum(0)
        if self._at < len(self._tokens):
            self._refuse(say.EXPECTED_SIGN())
        return term

    def _sum(self, depth: int) -> Term:
        term = self._product(depth)
        while sign := self._take("+-"):
            term = self._operation(sign, term, self._product(depth))
        return term

    def _product(self, depth: int) -> Term:
        term = self._factor(depth)
        while sign := self._take("*/"):
            term = self._operation(sign, term, self._factor(depth))
        return term

    def _factor(self, depth: int) -> Term:
        self._check_depth(depth)
        if sign := self._take("+-"):
            return self._operation(sign, Term("number", "0"), self._factor(depth + 1))
        if self._take("("):
            return self._closed(self._sum(depth + 1))
        start = self._at
        if start == len(self._tokens) or (token := self._tokens[start])["sign"]:
            self._refuse(say.EXPECTED_VALUE())
        self._at += 1
        if token["number"] and np.isfinite(float(token["number"])):
            return Term("number", token["number"])
        if token["word"] and self._take("("):
            return self._call(token["word"].lower(), start, depth)
        name = (token["quoted"] or "").replace("``", "`") or token["bracketed"] or token[0]
        try:
            name = self._column_for(name)
        except InputError as error:
            self._refuse(error.text, start)
        self.exact_names[token.start()] = quoted(name)
        return Term("column", name)

    def _call(self, function: str, start: int, depth: int) -> Term:
        if function not in _FUNCTIONS:
            unknown = say.NO_SUCH_FUNCTION(function=function, functions=_FUNCTIONS)
            self._refuse(with_nearest(unknown, function, _FUNCTIONS), start)
        if function == "count":
            return self._closed(Term("aggregate", function))
        argument = self._closed(self._sum(depth + 1))
        if function not in AGGREGATES:
            return self._operation(function, argument)
        if argument.aggregates():
            self._refuse(say.NESTED_AGGREGATE(function=function), start)
        if function in ("distinct", "days_since") and argument.kind != "column":
            self._refuse(say.TAKES_A_COLUMN(function=function), start)
        return Term("aggregate", function, (argument,))

    def _operation(self, sign: str, *arguments: Term) -> Term:
        term = Term("operation", sign, arguments)
        self._check_depth(term.depth)
        return term

    def _check_depth(self, depth: int) -> None:
        if depth > limits.FORMULA_DEPTH:
            raise InputError(say.FORMULA_TOO_DEEP(name=self._name, limit=limits.FORMULA_DEPTH))

    def _closed(self, term: Term) -> Term:
        if not self._take(")"):
            self._refuse(say.EXPECTED_BRACKET())
        return term

    def _take(self, signs: str) -> str | None:
        sign = self._tokens[self._at]["sign"] if self._at < len(self._tokens) else None
        if sign is None or (sign := sign.translate(_SIGNS)) not in signs:
            return None
        self._at += 1
        return sign

    def _refuse(self, cause: Text, token: int | None = None) -> NoReturn:
        token = self._at if token is None else token
        at = self._tokens[token].start() if token < len(self._tokens) else len(self._text)
        place = f"{self._text[max(0, at - _CONTEXT) : at]}→{self._text[at : at + _CONTEXT]}"
        raise InputError(say.BAD_FORMULA(name=self._name, at=at + 1, place=place, cause=cause))
