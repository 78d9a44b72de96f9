"""Read the largest matrix of a MATLAB file, with the names that lie beside it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import numpy as np
import scipy.io
import scipy.sparse
from scipy.io.matlab._mio5 import varmats_from_mat

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Blocks, Origin
from nearmean.table.formats.frames import BLOCK_CELLS, as_cell, named_block
from nearmean.table.formats.records import record_block
from nearmean.table.locate.body import first_block
from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.header import headings
from nearmean.table.options import ReadOptions
from nearmean.table.pick import pick_sheet
from nearmean.table.stream.budget import least_bytes
from nearmean.wording import InputError, reading
from nearmean.wording.table import unreadable


def read_matlab(file: IO[bytes], options: ReadOptions, origin: Origin) -> Blocks:
    if scipy.io.matlab.matfile_version(file)[0] == 2:
        raise InputError(unreadable.NEW_MATLAB())
    variables = dict(_variables(_loaded(file, origin)))
    tables = [name for name, array in variables.items() if _is_numeric(array) or _is_mixed(array)]
    if not tables:
        raise InputError(unreadable.NO_MATRIX())
    if options.sheet is not None:
        name = pick_sheet(tables, options.sheet)
    else:
        name = max(tables, key=lambda name: math.prod(variables[name].shape))
    array, taken = variables[name], [name]
    if _is_numeric(array) and array.ndim == 1 and options.sheet is None:
        taken = [one for one in tables if variables[one].shape == array.shape]
    if others := [one for one in tables if one not in taken]:
        origin.notes.append(reading.PART(part=reading.some(taken), others=reading.some(others)))
    if _is_numeric(array):
        yield from _numeric_blocks(taken, variables, options, origin)
    elif array.ndim == 1:
        yield record_block([{key: _scalar(cell) for key, cell in one.items()} for one in array], options)
    else:
        rows = [[as_cell(_scalar(cell)) for cell in row] for row in array]
        yield first_block(CellGrid(rows), options, origin)[0]


def _loaded(file: IO[bytes], origin: Origin) -> dict[str, Any]:
    """The variables that SciPy can read. It gives MATLAB's objects, such as a string or a table, no name."""
    named = varmats_from_mat(file)
    parts = [part for name, part in named if name not in ("None", "")]
    if objects := sum(name == "None" for name, _ in named):
        origin.notes.append(reading.MATLAB_OBJECTS(count=objects))
    listed = [entry for part in parts for entry in scipy.io.whosmat(part)]
    dense = sum(math.prod(shape) for _, shape, kind in listed if kind != "sparse")
    limits.check_matlab(dense)
    limits.check_memory(8 * dense, origin.memory, unreadable.MATLAB_PAST_MEMORY)
    return {name: one for part in parts for name, one in scipy.io.loadmat(part, simplify_cells=True).items()}


def _variables(found: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Arrays of one or two dimensions. A struct's fields count as variables."""
    for name, value in found.items():
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            value = np.array(value, object)
        if scipy.sparse.issparse(value):
            yield prefix + name, value
        elif isinstance(value, dict):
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


def _numeric_blocks(
    taken: list[str], variables: dict[str, Any], options: ReadOptions, origin: Origin
) -> Blocks:
    """Vectors side by side, or one matrix. Texts, one for each column or for each row, are their names."""
    texts = {
        name: array
        for name, array in variables.items()
        if array.ndim == 1 and array.dtype.kind in "UO" and all(isinstance(cell, str) for cell in array)
    }
    first, names = variables[taken[0]], taken
    rows, width = (*first.shape, len(taken))[:2]
    limits.check_columns(width)
    if is_sparse := scipy.sparse.issparse(first):
        limits.check_matlab(rows * width)
        limits.check_memory(least_bytes(rows, width), origin.memory, unreadable.SPARSE_PAST_MEMORY)
        first = first.tocsr()
    if first.ndim == 2:
        titles = next((array for array in texts.values() if len(array) == width != rows), [""] * width)
        names = [cells.shown(title).strip() for title in titles]
    labels = {name: array for name, array in texts.items() if len(array) == rows}
    heads = [replace(heading, corner=False) for heading in headings([*names, *labels])]
    step = max(100, BLOCK_CELLS // max(width, 1))
    for start in range(0, rows, step):
        span = slice(start, start + step)
        if first.ndim == 1:
            arrays = [variables[name][span] for name in taken]
        else:
            arrays = list((first[span].toarray() if is_sparse else first[span]).T)
        origin.share_read = start / rows
        yield named_block(
            heads, [*arrays, *(one[span] for one in labels.values())], options.decimal, start + 1
        )
