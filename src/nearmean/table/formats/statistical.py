"""Read SPSS and Stata files."""

import re
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pyreadstat

from nearmean.table.cells.column import Blocks
from nearmean.table.formats.frames import named_block
from nearmean.table.locate.header import headings
from nearmean.table.options import ReadOptions
from nearmean.wording import InputError
from nearmean.wording.table import unreadable

_ITEMS_OF_A_SCALE = 3


def read_statistical(file: IO[bytes], options: ReadOptions, *, stata: bool) -> Blocks:
    read = pyreadstat.read_dta if stata else pyreadstat.read_sav
    try:
        data, about = read(file, output_format="dict", encoding=options.encoding)
    except (pyreadstat.ReadstatError, UnicodeError) as error:
        if "character set" in str(error) and options.encoding:
            raise InputError(unreadable.UNKNOWN_ENCODING(encoding=options.encoding)) from error
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            phrase = unreadable.WRONG_ENCODING if options.encoding else unreadable.UNDECLARED_ENCODING
            raise InputError(phrase(encoding=options.encoding)) from error
        raise
    labels = {name: about.variable_value_labels[name] for name in data if _is_category(name, data, about)}
    heads = headings(list(data), {place for place, name in enumerate(data) if name in labels})
    described = zip(heads, about.column_labels, strict=True)
    heads = [replace(head, description=(label or "").strip()) for head, label in described]
    block = named_block(heads, [np.array(values, dtype=object) for values in data.values()], options.decimal)
    for place, (name, values) in enumerate(data.items()):
        if name in labels:
            typed = np.array([labels[name].get(value) for value in values], dtype=object)
            block.columns[place] = replace(block.columns[place], typed=typed)
    yield block


def _is_category(name: str, data: dict[str, Any], about: Any) -> bool:
    """Every value has a label. Items that share their labels, or are marked ordinal, are ratings."""
    labels = about.variable_value_labels.get(name)
    if not labels or about.variable_measure.get(name) == "ordinal":
        return False
    present = {value for value in data[name] if value is not None and value == value}
    if not present <= set(labels):
        return False
    # Only the answers given are compared: one item may have a label more, for "refused".
    sets = about.variable_value_labels.values()
    return (
        sum(all(other.get(value) == labels[value] for value in present) for other in sets) < _ITEMS_OF_A_SCALE
    )
