"""Read the largest matrix of a MATLAB file, with the names that lie beside it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import numpy as np
import scipy.io
import scipy.sparse

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Block, Blocks, Origin
from nearmean.table.formats.frames import as_cell, named_block
from nearmean.table.formats.records import record_block
from nearmean.table.locate.body import first_block
from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.header import headings
from nearmean.table.options import ReadOptions
from nearmean.table.select.pick import pick_sheet
from nearmean.wording import InputError, reading


def read_matlab(file: IO[bytes], options: ReadOptions, origin: Origin) -> Blocks:
    if scipy.io.matlab.matfile_version(file)[0] == 2:
        raise InputError(reading.NEW_MATLAB())
    listed = scipy.io.whosmat(file)
    limits.check_matlab(sum(math.prod(shape) for _, shape, kind in listed if kind != "sparse"))
    file.seek(0)
    variables = dict(_variables(scipy.io.loadmat(file, simplify_cells=True)))
    tables = [name for name, array in variables.items() if _is_numeric(array) or _is_mixed(array)]
    if not tables:
        raise InputError(reading.NO_MATRIX())
    if options.sheet is not None:
        name = pick_sheet(tables, options.sheet)
    else:
        name = max(tables, key=lambda name: variables[name].size)
    array, taken = variables[name], [name]
    if _is_numeric(array):
        if array.ndim == 1 and options.sheet is None:
            taken = [one for one in tables if variables[one].shape == array.shape]
        block = _numeric_block(taken, variables, options)
    elif array.ndim == 1:
        records = [{key: _scalar(cell) for key, cell in record.items()} for record in array]
        block = record_block(records, options)
    else:
        rows = [[as_cell(_scalar(cell)) for cell in row] for row in array]
        block = first_block(CellGrid(rows), options, origin)[0]
    if others := [one for one in tables if one not in taken]:
        origin.notes.append(reading.PART(part=reading.some(taken), others=reading.some(others)))
    yield block


def _variables(found: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Arrays of one or two dimensions. A struct's fields count as variables."""
    for name, value in found.items():
        if scipy.sparse.issparse(value):
            limits.check_matlab(math.prod(value.shape))
            value = value.toarray()
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            value = np.array(value, object)
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray) and value.ndim in (1, 2) and value.size > 1 and name[:2] != "__":
            yield prefix + name, value


def _is_numeric(array: Any) -> bool:
    return array.dtype.kind in "fiu"


def _is_mixed(array: Any) -> bool:
    """A cell matrix, as `readcell` gives, or an array of structs."""
    return array.dtype.kind == "O" and (array.ndim == 2 or isinstance(array[0], dict))


def _scalar(cell: Any) -> Any:
    """MATLAB marks a blank with NaN or with an empty matrix."""
    is_blank = (isinstance(cell, np.ndarray) and not cell.size) or (isinstance(cell, float) and cell != cell)
    return None if is_blank else cell


def _numeric_block(taken: list[str], variables: dict[str, Any], options: ReadOptions) -> Block:
    """Vectors side by side, or one matrix. Texts, one for each column or for each row, are their names."""
    texts = {
        name: array
        for name, array in variables.items()
        if array.ndim == 1 and array.dtype.kind in "UO" and all(isinstance(cell, str) for cell in array)
    }
    first = variables[taken[0]]
    if first.ndim == 1:
        names, arrays = taken, [variables[name] for name in taken]
    else:
        rows, width = first.shape
        titles = next((array for array in texts.values() if len(array) == width != rows), [""] * width)
        names, arrays = [cells.shown(title).strip() for title in titles], list(first.T)
    labels = {name: array for name, array in texts.items() if len(array) == len(first)}
    heads = [replace(heading, corner=False) for heading in headings([*names, *labels])]
    return named_block(heads, [*arrays, *labels.values()], options.decimal)
