"""The answer and the advice, in sentences."""

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.choose.choice import KChoice
from nearmean.analysis.choose.comparison import USUAL_KS
from nearmean.analysis.choose.ties import copies
from nearmean.analysis.describe.clusters import Groups
from nearmean.analysis.describe.numerals import format_exactly, format_number
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.options import Options
from nearmean.analysis.prepare.gross import GrossCell
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.declaring import typed
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Table
from nearmean.wording import Text, explaining
from nearmean.wording import remarks as say

NAMED_ROWS = 6
REPEATED_SHARE = 0.01


def headline(rows: int, columns: int, k: int, explained: float, sse: float) -> Text:
    return (say.HEADLINE if k > 1 else say.ONE_CLUSTER)(
        rows=rows,
        columns=say.COLUMNS(count=columns) if columns > 1 else say.ONE_COLUMN(),
        k=k,
        explained=explained,
        sse=format_exactly(sse),
    )


def automatic(
    table: Table,
    asked: Options,
    scaling: Scaling,
    gross: list[GrossCell],
    choice: KChoice | None,
    is_for_skew: bool,
) -> list[Text]:
    """What was done unasked, each with the option that undoes it."""
    lines = []
    for phrase, is_lone in ((say.GROSS, False), (say.LONE, True)):
        if own := [cell for cell in gross if cell.is_lone == is_lone]:
            more = say.MORE_CELLS(count=len(own) - NAMED_ROWS) if len(own) > NAMED_ROWS else ""
            cells = [_named(table, cell) for cell in own[:NAMED_ROWS]]
            lines.append(phrase(count=len({cell.line for cell in own}), cells=cells, more=more))
    if asked.scale == "auto" and scaling.name in say.TOOK_SCALE:
        lines.append(say.TAMED_SKEW() if is_for_skew else say.TOOK_SCALE[scaling.name]())
    if choice and asked.k is None and not asked.size and choice.k not in USUAL_KS:
        lines.append(say.WIDENED(k=choice.k, usual=typed(USUAL_KS)))
    return lines


def _named(table: Table, cell: GrossCell) -> Text:
    return say.GROSS_CELL(
        row=cell.row if table.read_names else explaining.ROW_NUMBER(numbers=cell.row),
        column=table.columns[cell.column],
        value=format_number(cell.value, 6),
    )


def repeated(table: Table) -> list[Text]:
    """On exact repeats, if they are more than the odd coincidence."""
    count, rows = int(copies(table.values).sum()), len(table.values)
    if count < max(2, REPEATED_SHARE * rows):
        return []
    return [(say.REPEATS_IN_SAMPLE if table.is_sample else say.REPEATS)(count=count, rows=rows)]


def left_out(
    table: Table, labels: Indices, distances: Floats, groups: Groups, gross: list[GrossCell]
) -> list[Text]:
    """On the rows in no cluster, but for gross outliers. Only those that were trimmed have a distance."""
    notes = []
    if trimmed := table.n_rows - int(groups.rows.sum()) - groups.undirected - groups.aside:
        rows = _farthest(table, distances, (labels < 0) & ~np.isnan(distances))
        notes.append(say.TRIMMED(count=trimmed, rows=rows))
    lines = list({cell.line for cell in gross})
    for phrase, count in ((say.NO_DIRECTION, groups.undirected), (say.NO_PLACE, groups.aside - len(lines))):
        if count:
            unmeasured = np.flatnonzero(np.isnan(distances) & ~np.isin(table.lines, lines))
            notes.append(phrase(count=count, rows=row_list(table, unmeasured, NAMED_ROWS)))
    return notes


def far_out(
    table: Table,
    labels: Indices,
    distances: Floats,
    outliers: NDArray[np.bool_],
    strays: list[int],
    trim: float,
) -> list[Text]:
    """On the `strays`, clusters of a few far rows, and on the other outliers that were not trimmed."""
    notes, in_strays = [], np.isin(labels, strays)
    if in_strays.any():
        trim += np.ceil(100 * (in_strays.sum() + 0.5) / table.n_rows) / 100
        rows = row_list(table, np.flatnonzero(in_strays), NAMED_ROWS)
        notes.append(say.STRAYS(numbers=[label + 1 for label in strays], rows=rows, trim=min(trim, 0.49)))
    if (far := outliers & ~in_strays & (labels >= 0)).any():
        notes.append(say.OUTLIERS(rows=_farthest(table, distances, far)))
    return notes


def _farthest(table: Table, distances: Floats, chosen: NDArray[np.bool_]) -> Text:
    rows = np.flatnonzero(chosen)
    return row_list(table, rows[np.argsort(-distances[rows], kind="stable")], NAMED_ROWS)
