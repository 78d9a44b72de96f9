"""Starting centres that the user gives."""

import os
import re

import numpy as np

from nearmean.analysis.options import Options, typed_k
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.space import Space, make_space
from nearmean.declaring import list_items
from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Table, read_centres
from nearmean.wording import InputError
from nearmean.wording import refusals as say


def given_start(table: Table, scaling: Scaling, space: Space, options: Options) -> Floats:
    """The start in the scaled space."""
    if options.start_rows:
        found = find_rows(table, options.start_rows)
        if space.aside is not None and (aside := [row for row in found if space.aside[row]]):
            raise InputError(say.START_ROW_ASIDE(row=table.row_label(aside[0])))
        rows = space.points[found]
        start = np.where(np.isnan(rows), space.middle, rows)
    else:
        source = options.start
        is_plain_array = not isinstance(source, str | os.PathLike) and not hasattr(source, "columns")
        values = _as_centres(source, table) if is_plain_array else read_centres(source, table.columns)
        scaling.check(values, table.columns, lambda row: f"{row + 1} (--start)")
        start = make_space(scaling.apply(values), space.metric).points
    for row in Space(start, space.metric).undirected[:1]:
        raise InputError(say.NO_DIRECTION(start=row + 1))
    if options.k is not None and options.k != len(start):
        raise InputError(say.START_COUNT(starts=len(start), k=typed_k(options.k)))
    return start


def find_rows(table: Table, wanted: tuple[str, ...]) -> list[int]:
    """A plain number counts the data rows from 1. Anything else, such as `01`, is a name."""
    names = table.names or []
    words = list(list_items(wanted, names.__contains__))
    rows = [_find_row(table, names, word) for word in words]
    if repeated := [word for place, word in enumerate(words) if rows[place] in rows[:place]]:
        raise InputError(say.START_ROW_TWICE(row=repeated[0]))
    return rows


def _find_row(table: Table, names: list[str], word: str) -> int:
    if re.fullmatch("[1-9][0-9]{0,17}", word) and int(word) <= table.original_rows:
        [places] = np.nonzero(table.kept == int(word) - 1)
        if not len(places):
            raise InputError(say.START_ROW_LEFT_OUT(row=word))
        return int(places[0])
    if names.count(word) > 1:
        raise InputError(say.START_ROW_AMBIGUOUS(row=word))
    if word not in names:
        raise InputError(say.NO_SUCH_ROW(row=word, rows=table.original_rows))
    return names.index(word)


def _as_centres(source: object, table: Table) -> Floats:
    centres = np.asarray(source, np.float64)
    if centres.shape[1:] != (len(table.columns),) or not centres.size or not np.isfinite(centres).all():
        raise InputError(say.START_SHAPE(columns=table.columns))
    return centres
