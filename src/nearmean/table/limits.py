"""Sizes past which a file is refused. docs/reading.md states them."""

from nearmean.wording import InputError, reading

COLUMNS = 100_000
WORKBOOK_CELLS = 50_000_000
WORKBOOK_BYTES = 2 * 2**30
"""Unpacked."""
MARKUP_BYTES = 256 * 2**20
LINE_CHARACTERS = 16 * 2**20


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise InputError(reading.TOO_MANY_COLUMNS(count=count, limit=COLUMNS))


def check_cells(count: int) -> None:
    if count > WORKBOOK_CELLS:
        raise InputError(reading.TOO_MANY_CELLS(count=count, limit=WORKBOOK_CELLS))


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(reading.TOO_LARGE(size=size // 2**20, limit=limit // 2**20))
