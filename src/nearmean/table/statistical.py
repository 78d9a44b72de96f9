"""Read SPSS and Stata files."""

from collections import Counter
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pyreadstat

from nearmean.table.column import Blocks
from nearmean.table.frames import named_block
from nearmean.table.header import headings
from nearmean.table.options import ReadOptions

_ITEMS_OF_A_SCALE = 3


def read_statistical(file: IO[bytes], options: ReadOptions, *, stata: bool) -> Blocks:
    read = pyreadstat.read_dta if stata else pyreadstat.read_sav
    data, about = read(file, output_format="dict", encoding=options.encoding)
    labels = {name: about.variable_value_labels[name] for name in data if _is_category(name, data, about)}
    heads = headings(list(data), {place for place, name in enumerate(data) if name in labels})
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
    shared = Counter(other == labels for other in about.variable_value_labels.values())[True]
    present = {value for value in data[name] if value is not None and value == value}
    return shared < _ITEMS_OF_A_SCALE and present <= set(labels)
