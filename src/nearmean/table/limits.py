"""Sizes past which a file is refused. docs/reference/reading.md states them."""

from nearmean.wording import InputError, Phrase
from nearmean.wording.table import unreadable

COLUMNS = 100_000
LEVELS, CLASSES, GROUPS = 200, 1000, 60
"""Of a category that takes part, of --label and of --by."""
WORKBOOK_CELLS = 50_000_000
WORKBOOK_BYTES = 2 * 2**30
"""Unpacked."""
MARKUP_BYTES = 256 * 2**20
JSON_BYTES = 256 * 2**20
MATLAB_CELLS = 250_000_000
SPREAD_CELLS = 50_000_000
SMALL_SPREAD, SPREAD_RATIO = 1_000_000, 100
"""Above so many cells, a spread table whose blanks are unknown may have at most so many for each line."""
FORMULA_CHARACTERS, FORMULA_DEPTH = 1000, 100
LOG_HEAD, STREAM_HEAD = 50_000, 1_000_000
"""About so many first rows decide a recipe under --per, and at most so many that of any other stream."""
LINE_CHARACTERS = 16 * 2**20
UNPACKED_BYTES = 4 * 2**30
UNPACKED_RATIO = 500
"""Tables pack 3 to 50 times, and mostly blank ones a few hundred."""
DEFLATE_RATIO = 1032
"""The most that gzip can reach."""
_SMALL_BYTES = 64 * 2**20


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise InputError(unreadable.TOO_MANY_COLUMNS(count=count, limit=COLUMNS))


def check_cells(count: int) -> None:
    if count > WORKBOOK_CELLS:
        raise InputError(unreadable.TOO_MANY_CELLS(count=count, limit=WORKBOOK_CELLS))


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(unreadable.TOO_LARGE(size=size // 2**20, limit=limit // 2**20))


def check_matlab(count: int) -> None:
    if count > MATLAB_CELLS:
        raise InputError(unreadable.MATLAB_TOO_LARGE(count=count, limit=MATLAB_CELLS))


def check_memory(size: int, memory: int | None, refusal: Phrase, **details: object) -> None:
    if memory is not None and size > memory:
        raise InputError(refusal(size=-(-size // 2**20), memory=memory // 2**20, **details))


def check_unpacked(size: int, packed_size: int) -> None:
    if size > min(UNPACKED_BYTES, max(_SMALL_BYTES, UNPACKED_RATIO * packed_size)):
        raise InputError(unreadable.UNPACKS_TOO_FAR(limit=UNPACKED_BYTES // 2**30, ratio=UNPACKED_RATIO))
