"""Read JSON and JSON Lines: the largest table in the document, with nested fields as columns."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Blocks, CellBlock, Column, Origin
from nearmean.table.formats.delimited import decoded
from nearmean.table.formats.frames import as_cell, object_column
from nearmean.table.locate.body import first_block
from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.header import headings
from nearmean.table.locate.orientation import outer_keys
from nearmean.table.options import ReadOptions
from nearmean.table.pick import pick_sheet
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable

_BLANKS = re.compile(r"(?:[\s\ufeff]+|```\w*|//.*)*")
"""Around documents, with Markdown's fences and comments."""
_SHORTEST_VECTOR = 8
"""Beside other numbers, a shorter list, such as GeoJSON's coordinates, is no embedding."""
_DEEPEST = 4
"""How far into a document a table is looked for, and how far a record's fields are opened."""
_OUTER_KEYS = ("rows", "columns")
"""What --sheet may say of an object of objects."""
_Table = list[Any] | dict[str, dict[str, Any]]
"""Records, lists of cells, or an object of objects, of which either level may be the rows."""


@dataclass(frozen=True, eq=False)
class _Key:
    """A record's key that equals no other, whatever its name."""

    name: str

    def __str__(self) -> str:
        return self.name


_INDEX = _Key("")


def read_json(file: IO[bytes], options: ReadOptions, origin: Origin) -> Blocks:
    size = file.seek(0, io.SEEK_END)
    if size > limits.JSON_BYTES:
        raise InputError(unreadable.JSON_TOO_LARGE(size=size // 2**20, limit=limits.JSON_BYTES // 2**20))
    file.seek(0)
    with decoded(file, options.encoding, origin) as text:
        documents = list(_documents(text.read()))
    document = documents if len(documents) > 1 else documents[0]
    tables = dict(_tables(document, "", _DEEPEST))
    if not tables:
        raise InputError(unreadable.NO_JSON_TABLE())
    outer = options.sheet if options.sheet in _OUTER_KEYS and options.sheet not in tables else None
    if options.sheet is not None and outer is None:
        path = pick_sheet(list(tables), options.sheet)
    else:
        path = max(tables, key=lambda path: sum(map(len, _parts(tables[path]))))
    if others := [other for other in tables if other != path]:
        origin.notes.append(reading.PART(part=path, others=reading.some(others)))
    table = tables[path]
    if isinstance(table, dict):
        table = _keyed_records(table, outer, origin)
    if isinstance(table[0], dict):
        yield record_block(table, options)
    else:
        rows = [[as_cell(cell) for cell in row] for row in table]
        yield first_block(CellGrid(rows), options, origin)[0]


def record_block(records: list[dict[Any, Any]], options: ReadOptions) -> CellBlock:
    """Fields go by their paths, so that a key "a.b" and a nested a: {b} are two columns."""
    flat = [dict(_fields(record, (), _DEEPEST)) for record in records]
    paths = list(dict.fromkeys(path for record in flat for path in record))
    limits.check_cells(len(paths) * len(flat))
    names = [cells.shown(".".join(map(str, path))) for path in paths]
    heads = headings(names, index={place for place, path in enumerate(paths) if path == (_INDEX,)})
    columns = [
        object_column(heading, [record.get(path) for record in flat], options.decimal)
        for heading, path in zip(heads, paths, strict=True)
    ]
    if sum(column.typed is None and not np.isnan(column.numbers).all() for column in columns) >= 2:
        columns = [_as_list(one) if 0 < one.heading.length < _SHORTEST_VECTOR else one for one in columns]
    return CellBlock(columns, np.arange(1, len(flat) + 1))


def _as_list(column: Column) -> Column:
    return replace(column, heading=replace(column.heading, length=0), vectors=())


def _documents(text: str) -> Iterator[Any]:
    """One for JSON, and one a line for JSON Lines."""
    decoder, place = json.JSONDecoder(), 0
    while (blanks := _BLANKS.match(text, place)) and blanks.end() < len(text):
        document, place = decoder.raw_decode(text, blanks.end())
        yield document


def _tables(node: Any, path: str, depth: int) -> Iterator[tuple[str, _Table]]:
    if rows := _rows(node):
        yield path, rows
    elif depth and isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node, 1):
            yield from _tables(child, f"{path}.{key}".lstrip("."), depth - 1)


def _parts(table: _Table) -> Iterable[Any]:
    return table.values() if isinstance(table, dict) else table


def _rows(node: Any) -> _Table:
    """Empty unless the node is a table in any of the forms that pandas writes."""
    if isinstance(node, list):
        is_grid = all(isinstance(row, list) and not _holds(row, dict | list) for row in node)
        return node if is_grid or all(isinstance(row, dict) for row in node) else []
    if not isinstance(node, dict) or not node:
        return []
    if _is_split(node):
        return _split_records(node)
    parts = list(node.values())
    if all(isinstance(part, list) and not _holds(part, dict) for part in parts):
        even = len({len(part) for part in parts}) == 1
        if even and not (len(parts) == 1 and _holds(parts[0], list)):
            return [dict(zip(node, row, strict=True)) for row in zip(*parts, strict=True)]
    if len(parts) < 2 or not all(isinstance(part, dict) and part for part in parts):
        return []
    inner = dict.fromkeys(key for part in parts for key in part)
    return node if 2 * sum(map(len, parts)) > len(inner) * len(parts) else []  # else they share no keys


def _keyed_records(table: dict[str, dict[str, Any]], outer: str | None, origin: Origin) -> list[Any]:
    if outer is None:
        outer, is_sure = outer_keys(table)
        if not is_sure:
            note = reading.OUTER_ROWS if outer == "rows" else reading.OUTER_COLUMNS
            origin.notes.append(note(keys=reading.some([cells.quoted(key) for key in table], 3)))
    if outer == "rows":
        return [{_INDEX: key} | part for key, part in table.items()]
    inner = dict.fromkeys(key for part in table.values() for key in part)
    return [{_INDEX: key} | {name: part.get(key) for name, part in table.items()} for key in inner]


def _split_records(node: dict[str, Any]) -> list[Any]:
    """pandas' orient="split". Its index comes last, so that the columns keep their numbers."""

    def label(levels: Any) -> Any:
        return " ".join(map(str, levels)) if isinstance(levels, list) else levels

    keys = [_Key(str(label(name))) for name in node["columns"]]
    records = [dict(zip(keys, row, strict=True)) for row in node["data"]]
    index = node.get("index")
    if isinstance(index, list) and len(index) == len(records) and index != [*range(len(index))]:
        for record, levels in zip(records, index, strict=True):
            record[_INDEX] = label(levels)
    return records


def _is_split(node: dict[str, Any]) -> bool:
    names, rows = node.get("columns"), node.get("data")
    if not isinstance(names, list) or not isinstance(rows, list):
        return False
    return all(isinstance(row, list) and len(row) == len(names) for row in rows)


def _holds(items: list[Any], kind: Any) -> bool:
    return any(isinstance(item, kind) for item in items)


def _fields(
    record: dict[Any, Any], path: tuple[Any, ...], depth: int
) -> Iterator[tuple[tuple[Any, ...], Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and depth:
            yield from _fields(value, (*path, key), depth - 1)
        else:
            yield (*path, key), value
