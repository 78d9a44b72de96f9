"""Put together a table that was printed in pieces to fit a page."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Mask
from nearmean.table.cells.numbers import NUMBER, WORD
from nearmean.table.locate.grid import CellGrid
from nearmean.table.locate.located import LocatedTable, find_table
from nearmean.table.select import hints
from nearmean.wording import InputError, reading


def with_sequels(grid: CellGrid) -> LocatedTable | None:
    """A wide table that goes on below, under "continued", with the same rows and more columns."""
    captions = np.flatnonzero((grid.kinds == WORD).any(axis=1) & ((grid.kinds == NUMBER).sum(axis=1) <= 1))
    cuts = [row for row in captions.tolist() if hints.SEQUEL.search(grid.text(row))]
    # A caption may take two lines, or head the whole sheet.
    spans = [
        span for span in pairwise([0, *cuts, len(grid.rows)]) if (grid.kinds[slice(*span)] == NUMBER).any()
    ]
    if len(spans) < 2:
        return None
    try:
        first, *later = [find_table(grid.part(*span), None) for span in spans]
    except InputError:
        return None
    names, columns, places = list(first.names), list(first.columns), _stubs(first)
    for sequel in later:
        rows = _stubs(sequel)
        # Under the same header, a new page may just count its rows from 1 again.
        if not rows or list(rows) != list(places) or sequel.names == first.names:
            return None
        source = {places[stub]: row for stub, row in rows.items()}
        for position, name in enumerate(sequel.names):
            part = sequel.columns[position]
            if position and sequel.layout.numeric[position : position + 1].any():
                names.append(name)
                columns.append(
                    [part[source[row]] if row in source else "" for row in range(len(first.lines))]
                )
    note = reading.SEQUELS(lines=reading.some([sequel.grid.lines[0] for sequel in later]))
    return replace(first, names=names, columns=columns, notes=[*first.notes, note])


def _stubs(found: LocatedTable) -> dict[str, int]:
    """The place of each row of numbers, by its first cell. Empty if these do not tell the rows apart."""
    body = found.layout.body
    rows = np.flatnonzero((found.grid.kinds[body] == NUMBER).any(axis=1)).tolist()
    first = min(found.grid.filled(row)[0] for row in body)
    places = {cells.folded(cells.shown(found.grid.rows[body[row]][first])): row for row in rows}
    return places if len(places) == len(rows) else {}


def stacked(found: LocatedTable) -> LocatedTable:
    """A narrow table that was printed in several panels side by side, as one long table."""
    names, lines = found.names, found.lines
    period = _period(names, found.layout.numeric)
    if not period:
        return found
    panels = -(-len(names) // period)
    columns = found.columns + [[""] * len(lines)] * (panels * period - len(names))
    tall = [[cell for part in columns[position::period] for cell in part] for position in range(period)]
    rows = [row for row, line in enumerate(zip(*tall, strict=True)) if any(cell != "" for cell in line)]
    return replace(
        found,
        names=names[:period],
        columns=[[part[row] for row in rows] for part in tall],
        lines=[lines[row % len(lines)] for row in rows],
        notes=[*found.notes, reading.STACKED()],
    )


def _period(names: list[str], numeric: Mask) -> int:
    """The width of one panel, or 0."""
    named = [position for position, name in enumerate(names) if name]
    if not named or named[0] or names[0] not in names[1:]:
        return 0
    period = names.index(names[0], 1)
    repeats = all(name == names[position % period] for position, name in enumerate(names))
    has_names = any(name and not numeric[position] for position, name in enumerate(names[:period]))
    return period if repeats and has_names and len(named) % len([p for p in named if p < period]) == 0 else 0
