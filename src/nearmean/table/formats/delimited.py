"""Read delimited text block by block."""

import io
import os
import tempfile
from collections import deque
from collections.abc import Container, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import IO

import chardet

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Blocks, CellBlock, Origin
from nearmean.table.cells.spellings import spelt_columns, with_spellings
from nearmean.table.formats import arff
from nearmean.table.formats.separators import Separator, find_separator, with_header_separated
from nearmean.table.locate.body import TextSchema, first_block, later_block
from nearmean.table.locate.grid import CellGrid
from nearmean.table.options import ReadOptions
from nearmean.table.select import hints
from nearmean.table.shape.key_parts import with_key_parts
from nearmean.table.stream.scratch import scratch_errors
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

BLOCK_CHARACTERS = 2**20
_ENCODING_SAMPLE = 4 * 2**20
_FEWEST_LINES = 100
_FOOTNOTE_CHARACTERS = 2000
_PIECES_AHEAD = 3
_Parsing = tuple[str, bool, int, Future[CellBlock | None]]


@contextmanager
def decoded(file: IO[bytes], encoding: str | None, origin: Origin) -> Iterator[IO[str]]:
    if encoding is None:
        head = file.read(_ENCODING_SAMPLE) + file.readline(_ENCODING_SAMPLE)
        file.seek(0)
        # Lines of plain digits say nothing of the encoding, and would drown a short header.
        sample = b"\n".join(line for line in head.splitlines() if not line.isascii())
        encoding = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
        if encoding is None:
            raise InputError(unreadable.NOT_A_TABLE())
        if not encoding.lower().startswith("utf"):
            origin.notes.append(reading.ENCODING(encoding=encoding))
    try:
        text = io.TextIOWrapper(file, encoding)
    except LookupError as error:
        raise InputError(unreadable.UNKNOWN_ENCODING(encoding=encoding)) from error
    with text:
        try:
            yield text
        except UnicodeError as error:
            raise InputError(unreadable.WRONG_ENCODING(encoding=encoding)) from error


def read_delimited(file: IO[bytes], options: ReadOptions, origin: Origin) -> Blocks:
    with decoded(file, options.encoding, origin) as text:
        is_arff = arff.is_arff(text.read(BLOCK_CHARACTERS))
        text.seek(0)
        if is_arff:
            yield from _arff_blocks(text, options, origin)
        else:
            yield from map(with_key_parts, _blocks(text, options, origin))


def _arff_blocks(text: IO[str], options: ReadOptions, origin: Origin) -> Blocks:
    def lines() -> Iterator[str]:
        text.seek(0)
        return iter(lambda: _line(text), "")

    with scratch_errors(), tempfile.TemporaryFile("w+", encoding="utf-8") as copy:
        header = arff.write_as_csv(lines, copy, os.fstat(text.fileno()).st_size)
        copy.seek(0)
        origin.weight_column = arff.WEIGHT_COLUMN if header.has_weights else None
        options = replace(
            options, header=options.header or str(header.line), decimal=options.decimal or "point"
        )
        nominal = {place for place, attribute in enumerate(header.attributes) if attribute.is_nominal}
        yield from _blocks(copy, options, origin, Separator(","), nominal)


def _blocks(
    text: IO[str],
    options: ReadOptions,
    origin: Origin,
    separator: Separator | None = None,
    nominal: Container[int] = (),
) -> Blocks:
    pieces = _pieces(text)
    piece, last = next(pieces)
    lines = _lines(piece.removeprefix("\ufeff"))
    separator = separator or find_separator(lines, options.decimal, options.header, origin)
    lines = with_header_separated(lines, separator)
    grid = CellGrid(*separator.split(lines, 1), separator=separator.mark)
    block, schema = first_block(grid, options, origin, whole=last, categorical=nominal)
    if last:
        _check_ending(lines, len(lines), block.lines[-1], separator, schema)
        yield block
        return
    spelt = spelt_columns(block, options)
    yield with_spellings(block, spelt)
    for piece, last, line, parsing in _parsed_ahead(pieces, len(lines) + 1, schema, spelt, origin):
        if (regular := parsing.result()) is not None:
            yield regular
        else:
            lines = _lines(piece)
            block = later_block(*separator.split(lines, line), schema, origin, last=last)
            if last and len(block):
                _check_ending(lines, line + len(lines) - 1, block.lines[-1], separator, schema)
            yield with_spellings(block, spelt)


def _parsed_ahead(
    pieces: Iterator[tuple[str, bool]], line: int, schema: TextSchema, spelt: list[bool], origin: Origin
) -> Iterator[_Parsing]:
    """Each piece with its first line's number. Arrow frees the interpreter, so threads parse the next few."""
    waiting: deque[_Parsing] = deque()
    with ThreadPoolExecutor(_PIECES_AHEAD) as threads:
        for piece, last in pieces:
            parsing = threads.submit(_regular, piece, last, line, schema, spelt, origin.verbatim)
            waiting.append((piece, last, line, parsing))
            line += piece.count("\n")
            if len(waiting) > _PIECES_AHEAD:
                yield waiting.popleft()
        yield from waiting


def _regular(
    piece: str, last: bool, line: int, schema: TextSchema, spelt: list[bool], verbatim: Container[int]
) -> CellBlock | None:
    # Only a long file pays for importing Arrow.
    from nearmean.table.formats.arrow import regular_block

    is_noted = last and hints.NOTE.search(piece[-_FOOTNOTE_CHARACTERS:])
    return None if is_noted else regular_block(piece, line, schema, spelt, verbatim)


def _lines(piece: str) -> list[str]:
    return list(io.StringIO(piece))


def _pieces(text: IO[str]) -> Iterator[tuple[str, bool]]:
    """Whole lines, cut outside quotes, and whether they are the last.

    A file of about one block comes whole. A longer one starts with a short piece, since that is read slowly.
    """
    piece, following = _piece(text, BLOCK_CHARACTERS // 8), _piece(text, BLOCK_CHARACTERS)
    while len(following) >= BLOCK_CHARACTERS:
        yield piece, False
        piece, following = following, _piece(text, BLOCK_CHARACTERS)
    yield piece + following, True


def _piece(text: IO[str], size: int) -> str:
    lines = iter(lambda: _line(text), "")
    parts = [text.read(size), _line(text)]
    parts += islice(lines, _FEWEST_LINES + 1 - len(parts[0].split("\n", _FEWEST_LINES)))
    quotes = sum(part.count('"') for part in parts if '"' in part)
    for line in islice(lines, 1000 * (quotes % 2)):
        parts.append(line)
        if line.count('"') % 2:
            break
    return "".join(parts)


def _line(text: IO[str]) -> str:
    line = text.readline(limits.LINE_CHARACTERS)
    if len(line) == limits.LINE_CHARACTERS:
        raise InputError(unreadable.LINE_TOO_LONG(limit=limits.LINE_CHARACTERS))
    return line


def _check_ending(
    lines: list[str], number: int, last_row: int, separator: Separator, schema: TextSchema
) -> None:
    """A file that was cut off ends in a short line, and its last number may have lost digits."""
    if last_row == number and not lines[-1].endswith("\n") and len(lines) > 2:
        before, row = ([], *separator.split(lines[-2:], 1, strict=False)[0])[-2:]
        cut = len(row) < len(schema.headings) <= len(before)
        if cut and any(cells.kind(cell) == cells.NUMBER for cell in row):
            raise InputError(unreadable.CUT_OFF(line=number, found=len(row), expected=len(schema.headings)))
