"""ARFF, and KEEL's form of it, is comma-separated text under a list of attributes.

SciPy's reader is not used: it refuses text attributes, and holds a file whole.
"""

import re

from nearmean.wording import InputError, reading

_START = re.compile(r"(?:\s|%.*\n|\ufeff)*@relation\b", re.I)
_DATA = re.compile(r"^[ \t]*@data\b.*", re.I | re.M)
_ATTRIBUTE = re.compile(r"""^[ \t]*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(\{)?""", re.I | re.M)
_QUOTED = re.compile(r"""(^|,)[ \t]*(['"])((?:[^\\\n]|\\.)*?)\2[ \t]*(?=,|$)""", re.M)


def is_arff(piece: str) -> bool:
    return _START.match(piece) is not None


def under_header(piece: str) -> tuple[str, int, set[int]]:
    """The first piece with a header in place of @data, the header's line, and the nominal attributes."""
    data = _DATA.search(piece)
    if data is None:
        raise InputError(reading.NO_NUMBERS())
    attributes = _ATTRIBUTE.findall(piece[: data.start()])
    header = ",".join(_as_field("".join(names)) for *names, _ in attributes)
    above = piece.count("\n", 0, data.start())
    nominal = {position for position, (*_, brace) in enumerate(attributes) if brace}
    return "\n" * above + header + as_csv(piece[data.end() :]), above + 1, nominal


def as_csv(piece: str) -> str:
    """Without comments, and with CSV's quotes. Each line keeps its number."""
    if re.search(r"^[ \t]*\{", piece, re.M):
        raise InputError(reading.SPARSE_ARFF())
    piece = re.sub(r"^[ \t]*%.*", "", piece, flags=re.M)
    return _QUOTED.sub(lambda cell: cell[1] + _as_field(re.sub(r"\\(.)", r"\1", cell[3])), piece)


def _as_field(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
