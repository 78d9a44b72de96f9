"""Columns from Arrow arrays: the quick way through long text files, and the only way into Parquet."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from nearmean.engine.sources.reading.vectors import is_number_list
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import (
    CellBlock,
    Column,
    Heading,
    from_cells,
    from_integers,
    from_numbers,
    unless_empty,
)
from nearmean.table.cells.numbers import Decimal
from nearmean.table.formats.vectors import as_vectors, vector_length
from nearmean.table.locate.body import TextSchema

_PLAIN = {
    "point": r"^[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][+-]?\d\d?)?$",
    "comma": r"^[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][+-]?\d\d?)?$",
}
# Starts with a letter, but not like US$5 or RMB 5.
_WORD = r"^([^\PLCERU][^$]*|[CERU]([^NUMS$][^$]*)?)$"
_CODE = r"^\s*(0\d+|-?\d{16,})\s*$"


def regular_block(
    text: str, first_line: int, schema: TextSchema, spelt: Sequence[bool], verbatim: Container[int] = ()
) -> CellBlock | None:
    """The block, if each line is one full row of data. Anything else is left to the careful reader."""
    if schema.separator == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    is_oddly_quoted = '"' in text and ('="' in text or f'{schema.separator} "' in text)
    if not schema.separator.isascii() or "\0" in text or is_oddly_quoted:
        return None
    encoded = text.encode()
    names = [str(position) for position in range(schema.fields)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(encoded),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * len(text) + 1),
            pyarrow.csv.ParseOptions(delimiter=schema.separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid:
        return None
    width, count = len(schema.headings), table.num_rows
    lines = np.count_nonzero(np.frombuffer(encoded, np.uint8) == ord("\n")) + (not text.endswith("\n"))
    if count != lines or any(array.null_count < count for array in table.columns[width:]):
        return None
    arrays = table.columns[:width]
    if "'" in text:
        arrays = [pc.replace_substring_regex(array, f"^'({cells.FORMULA})", r"\1") for array in arrays]
    parts = zip(schema.headings, arrays, schema.decimals, spelt, strict=True)
    columns = [_unparsed(*part[:2]) if part[0].position in verbatim else _from_text(*part) for part in parts]
    block = CellBlock(columns, np.arange(first_line, first_line + count))
    numbers, words = np.zeros(count, np.intp), np.zeros(count, np.intp)
    for position in np.flatnonzero(schema.numeric):
        numbers += ~np.isnan(block.columns[position].numbers)
        words[block.columns[position].word_rows()] += 1
    # A row without numbers may be an empty line, and one of years may repeat the header.
    stub = block.columns[0].typed
    repeats = stub is not None and schema.headings[0].name in stub
    return None if repeats or (words >= numbers).any() else block


def typed_headings(
    heads: list[Heading], schema: pa.Schema, arrays: Callable[[int], Iterable[pa.Array]]
) -> list[Heading]:
    """The headings, with what the types tell. `arrays` gives a column by its position, a part at a time."""
    lengths = [
        vector_length(arrays(place)) if is_number_list(kind) else 0 for place, kind in enumerate(schema.types)
    ]
    parts = zip(heads, schema.types, lengths, strict=True)
    return [replace(head, nested=is_nested(kind), length=length) for head, kind, length in parts]


def from_table(
    heads: list[Heading],
    table: pa.Table,
    decimal: Decimal = "point",
    first_line: int = 1,
    verbatim: Container[int] = (),
) -> CellBlock:
    columns = [
        _unparsed(head, table.column(place))
        if place in verbatim
        else replace(_from_array(head, table.column(place), decimal), stored=(table.select([place]),))
        for place, head in enumerate(heads)
    ]
    return CellBlock(columns, np.arange(first_line, first_line + len(table)))


def plain(array: Any) -> Any:
    """The cells without their encoding or extension. Any text, UUID or pandas period is of one type."""
    array = _in_one_piece(array)
    if array.type == pa.uuid() or str(array.type).startswith("extension<pandas."):
        objects = array.to_pylist() if array.type == pa.uuid() else array.to_pandas()
        return pa.array(list(map(str, objects)), pa.large_string(), mask=np.asarray(array.is_null()))
    if isinstance(array, pa.ExtensionArray):
        return plain(array.storage)
    if pa.types.is_dictionary(array.type):
        return plain(array.dictionary).take(array.indices)
    return array.cast(pa.large_string()) if array.type in (pa.string(), pa.string_view()) else array


def _in_one_piece(array: Any) -> Any:
    if not isinstance(array, pa.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()  # which always copies


def is_nested(kind: pa.DataType) -> bool:
    kind = plain(pa.nulls(0, kind)).type
    return bool(pa.types.is_nested(kind) or "binary" in str(kind))


def python_cells(array: Any) -> list[Any]:
    """Python's times end at microseconds."""
    if getattr(kind := array.type, "unit", None) == "ns":
        coarser = pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")
        array = array.cast(
            pa.timestamp("us", kind.tz) if pa.types.is_timestamp(kind) else coarser, safe=False
        )
    return list(array.to_pylist())


def _unparsed(heading: Heading, array: Any) -> Column:
    """See `Origin.verbatim`."""
    return Column(heading, np.full(len(array), np.nan), stored=(pa.table({heading.name: array}),))


def _from_array(heading: Heading, array: Any, decimal: Decimal) -> Column:
    if heading.nested:
        vectors = (as_vectors(plain(array), heading.length),) if heading.length else ()
        return Column(heading, np.full(len(array), np.nan), vectors=vectors)
    array = plain(array)
    if array.type == pa.large_string():
        return _from_text(heading, array, decimal)
    if pa.types.is_decimal(array.type):
        if array.type.scale == 0:  # as databases store long ids
            return _from_text(heading, array.cast(pa.string()), "point")
        array = array.cast(pa.float64(), safe=False)
    if pa.types.is_integer(array.type) and array.null_count:
        return from_integers(heading, np.asarray(array.fill_null(0)), np.asarray(array.is_null()))
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return from_numbers(heading, np.asarray(array))
    if pa.types.is_timestamp(array.type) or pa.types.is_date(array.type):  # each becomes an object once
        encoded = pc.dictionary_encode(array, null_encoding="encode")
        return _from_objects(heading, encoded.dictionary, decimal).take(np.asarray(encoded.indices))
    return _from_objects(heading, array, decimal)


def _from_objects(heading: Heading, array: Any, decimal: Decimal) -> Column:
    return from_cells(heading, ["" if cell is None else cell for cell in python_cells(array)], decimal)


def _from_text(heading: Heading, array: Any, decimal: Decimal, spelt: bool = True) -> Column:
    array = _in_one_piece(array)
    column = _parsed(replace(heading, decimal=decimal), array, decimal)
    return replace(column, spelling=_spelling(column, array)) if spelt else column


def _spelling(column: Column, array: Any) -> Any:
    """See `Column.spelling`. Digits alone are either printed as they are, or already kept as a code."""
    dressed = np.asarray(pc.invert(pc.ascii_is_decimal(array)).fill_null(False))
    rows = np.flatnonzero(dressed & ~np.isnan(column.numbers))
    if not len(rows):
        return None
    encoded = pc.dictionary_encode(pc.utf8_trim(array.take(rows), cells.PADDING))
    codes = np.asarray(encoded.indices)
    numbers = np.empty(len(encoded.dictionary))
    numbers[codes] = column.numbers[rows]
    pairs = zip(encoded.dictionary.to_pylist(), numbers.tolist(), strict=True)
    texts = np.array([None if text == cells.shown(number) else text for text, number in pairs], object)
    spelling = np.full(len(array), None)
    spelling[rows] = texts[codes]
    return unless_empty(spelling)


def _parsed(heading: Heading, array: Any, decimal: Decimal) -> Column:
    """Arrow settles plain numbers and plain words. The rest is read in Python, each distinct text once."""
    # A cast that fails is slow, and text mostly shows in the first cells.
    numbers = _cast(array) if decimal == "point" and _cast(array[:100]) is not None else None
    if numbers is None:
        plain = pc.if_else(pc.match_substring_regex(array, _PLAIN[decimal]), array, None)
        bare = pc.replace_substring(plain, "," if decimal == "point" else ".", "")
        numbers = np.asarray(pc.replace_substring(bare, ",", ".").cast(pa.float64())).copy()
    odd = ~(np.abs(numbers) <= cells.LARGEST) & np.asarray(array.is_valid())
    if (whole := numbers == np.floor(numbers)).any():
        led = np.asarray(pc.less(array, "1").fill_null(False))  # by a zero, a sign or a space
        rows = np.flatnonzero(whole & (led | (np.abs(numbers) >= 1e15)))
        odd[rows] |= np.asarray(pc.match_substring_regex(array.take(rows), _CODE))
    if not odd.any():
        return Column(heading, numbers)
    encoded = pc.dictionary_encode(array.filter(pa.array(odd)))
    texts = np.asarray(pc.utf8_trim(encoded.dictionary, cells.PADDING)).copy()
    doubtful = np.flatnonzero(~np.asarray(pc.match_substring_regex(encoded.dictionary, _WORD)))
    read = from_cells(heading, texts[doubtful].tolist(), decimal)
    values = np.full(len(texts), np.nan)
    values[doubtful], texts[doubtful] = read.numbers, read.typed
    typed, indices = np.full(len(numbers), None), np.asarray(encoded.indices)
    numbers[odd], typed[odd] = values[indices], texts[indices]
    all_numbers = read.typed is None and len(doubtful) == len(texts)
    return Column(heading, numbers, None if all_numbers else typed, read.units)


def may_be_padded(texts: Any) -> bool:
    """Most columns have no space at all, which their bytes show in far less time than trimming takes."""
    codes = np.frombuffer(texts.buffers()[2] or b"", np.int8)  # beyond ASCII, a byte is negative
    return bool(codes.min(initial=127) <= ord(" "))


def _cast(array: Any) -> Any:
    bare = pc.ascii_trim_whitespace(array) if may_be_padded(array) else array
    try:
        return np.asarray(bare.cast(pa.float64())).copy()
    except pa.ArrowInvalid:
        return None
