"""ARFF, and KEEL's form of it, rewritten as comma-separated text with the same line numbers.

The syntax is that of Weka's own reader: commas and blanks both separate, % starts a comment, either quote
encloses text with backslash escapes, and braces hold a sparse row or an instance's weight.
SciPy's reader is not used: it has no text attributes, sparse rows or weights, and holds a file whole.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from nearmean.table import limits
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

WEIGHT_COLUMN = "instance weight"

_START = re.compile(r"(?:\s|%.*\n|\ufeff)*@relation\b", re.I)
_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\x00-\x20,%{{}}]+")
_BETWEEN_COMMAS = re.compile(rf"[ \t]*((?:{_QUOTED})(?=[ \t]*,)|[^,]*)[ \t]*,")
_SYNTAX = re.compile(r"""[ \t'"%{]""")
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|([0-3][0-7]{2})|(.))")


@dataclass(frozen=True)
class Attribute:
    name: str
    is_nominal: bool
    zero: str
    """What a sparse row means by leaving it out: 0, or a nominal attribute's first value."""


@dataclass(frozen=True)
class Header:
    attributes: list[Attribute]
    line: int
    """That of @data, from 1."""
    has_weights: bool


def is_arff(start: str) -> bool:
    return _START.match(start) is not None


def write_as_csv(lines: Callable[[], Iterator[str]], out: IO[str], size: int) -> Header:
    """`lines` gives the file from its start, on each call. `size` is its length in bytes."""
    body = lines()
    attributes, start = _attributes(body)
    has_weights = any("{" in line and _weighed(_tokens(line))[1] for line in body)
    names = [attribute.name for attribute in attributes] + [WEIGHT_COLUMN] * has_weights
    written = out.write("\n" * (start - 1) + _joined(names) + "\n")
    for number, line in enumerate(lines(), 1):
        if number <= start:
            continue
        if has_weights or _SYNTAX.search(line):
            line = _joined(_cells(line, number, attributes, has_weights)) + "\n" * line.endswith("\n")
        written += out.write(line)
        if written > limits.UNPACKED_BYTES + size:
            raise InputError(unreadable.SPARSE_ARFF(limit=limits.UNPACKED_BYTES // 2**30))
    return Header(attributes, start, has_weights)


def _attributes(lines: Iterable[str]) -> tuple[list[Attribute], int]:
    """The attributes and the line of @data. Those inside a relational attribute are no columns."""
    found: list[Attribute] = []
    depth = 0
    for number, line in enumerate(lines, 1):
        keyword, name, kind, first = (_tokens(line) + [""] * 4)[:4]
        if keyword.lower() == "@data":
            return found, number
        if keyword.lower() == "@attribute" and not depth:
            found.append(Attribute(_text(name), kind == "{", _text(first) if kind == "{" else "0"))
        depth += (kind.lower() == "relational") - (keyword.lower() == "@end")
    raise InputError(reading.NO_NUMBERS())


def _cells(line: str, number: int, attributes: list[Attribute], has_weights: bool) -> list[str]:
    tokens, weight = _weighed(_tokens(line))
    if not tokens:
        return []
    if tokens[0] == "{":
        row = _sparse_row(tokens, number, attributes)
    else:
        # Weka does not, but people leave cells empty, and names with spaces unquoted.
        parts = [] if weight else _BETWEEN_COMMAS.findall(_uncommented(line).strip() + ",")
        row = [_text(part.strip()) for part in (parts if len(parts) == len(attributes) else tokens)]
    if has_weights and len(row) != len(attributes):  # or its weight would land in another column
        raise InputError(unreadable.RAGGED(line=number, found=len(row), expected=len(attributes)))
    return row + [weight or "1"] * has_weights


def _sparse_row(tokens: list[str], number: int, attributes: list[Attribute]) -> list[str]:
    row, places, values = [attribute.zero for attribute in attributes], tokens[1:-1:2], tokens[2:-1:2]
    is_placed = all(place.isdecimal() and len(place) < 10 and int(place) < len(row) for place in places)
    if tokens[-1] != "}" or len(places) != len(values) or not is_placed:
        raise InputError(unreadable.BAD_SPARSE_ROW(line=number, last=len(row) - 1))
    for place, value in zip(places, values, strict=True):
        row[int(place)] = _text(value)
    return row


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _uncommented(line: str) -> str:
    return line[: next((token.start() for token in _TOKEN.finditer(line) if token[0][0] == "%"), None)]


def _weighed(tokens: list[str]) -> tuple[list[str], str]:
    """A row's tokens without its weight, and the weight or ""."""
    return (tokens[:-3], tokens[-2]) if len(tokens) > 3 and tokens[-3::2] == ["{", "}"] else (tokens, "")


def _text(token: str) -> str:
    """An escaped line break or tab becomes a space, so that a row stays on its line."""

    def unescaped(escape: re.Match[str]) -> str:
        if escape[3]:
            return " " if escape[3] in "nrt" else escape[3]
        sign = chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))
        return sign if sign.isprintable() else " "

    is_quoted = len(token) > 1 and token[0] == token[-1] and token[0] in "'\""
    return _ESCAPE.sub(unescaped, token[1:-1]) if is_quoted else token


def _joined(cells: Iterable[str]) -> str:
    return ",".join(
        '"' + cell.replace('"', '""') + '"' if "," in cell or '"' in cell else cell for cell in cells
    )
