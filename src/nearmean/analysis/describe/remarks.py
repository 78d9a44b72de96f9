"""The answer, the method and the advice, in sentences."""

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.choose.choice import USUAL_KS, KChoice
from nearmean.analysis.describe.clusters import Groups
from nearmean.analysis.describe.numerals import format_exactly, format_number, format_share
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.options import Options
from nearmean.analysis.prepare.gross import GrossCell
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.starts import find_rows
from nearmean.declaring import typed
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.table import Table
from nearmean.wording import Text, explaining, questions, shaping
from nearmean.wording import remarks as say

NAMED_ROWS = 6


def headline(rows: int, columns: int, k: int, explained: float, sse: float) -> Text:
    return (say.HEADLINE if k > 1 else say.ONE_CLUSTER)(
        rows=rows,
        columns=say.COLUMNS(count=columns) if columns > 1 else say.ONE_COLUMN(),
        k=k,
        explained=explained,
        sse=format_exactly(sse),
    )


def method(table: Table, options: Options, scaling: Scaling, fit: Fit) -> list[Text]:
    start = say.STARTS[options.init](seed=options.seed)
    if options.start_rows:
        rows = find_rows(table, options.start_rows)
        start = say.FROM_ROWS(rows=row_list(table, rows, 12))
    elif options.n_init not in ("auto", 1) and not options.has_start:
        start = say.BEST_OF(start=start, runs=options.n_init)
    iterations = say.ITERATIONS(count=fit.n_iter) if fit.n_iter != 1 else say.ONE_ITERATION()
    scale = (
        shaping.STANDARDISED if table.standardised and scaling.kind == "none" else say.SCALES[scaling.kind]
    )
    sentences = [
        say.SPACE(scale=scale(), metric=say.METRICS[options.metric]()),
        say.STOPS[fit.stop](start=start, iterations=iterations, min_gain=options.min_gain),
    ]
    if scaling.ignores_wild_rows:
        sentences.insert(1, say.SCALED_WITHOUT_WILD(percent=100 * options.trim_share))
    if table.levels and scaling.kind not in ("none", "minmax"):
        sentences.insert(1, questions.CODED_SCALE())
    if search := fit.search:
        gain = search.gain / (fit.sse + search.gain) if search.gain > 0 else 0.0
        found = (
            say.GAINED(gain=format_exactly(search.gain), share=format_share(gain)) if gain else say.NO_GAIN()
        )
        if search.proven:
            sentences.append(say.PROVEN(found=found))
        elif search.sample:
            sentences.append(say.SEARCHED_SAMPLE(rows=search.sample))
        else:
            phrase = say.SEARCHED if search.searches > 1 else say.SEARCHED_ONCE
            sentences.append(phrase(found=found, agreed=search.agreed, searches=search.searches))
    return sentences


def automatic(
    table: Table, asked: Options, scaling: Scaling, gross: list[GrossCell], choice: KChoice | None
) -> list[Text]:
    """What was done unasked, each with the option that undoes it."""
    lines = []
    if gross:
        cells = [
            say.GROSS_CELL(
                row=cell.row if table.read_names else explaining.ROW_NUMBER(numbers=cell.row),
                column=table.columns[cell.column],
                value=format_number(cell.value, 6),
            )
            for cell in gross[:NAMED_ROWS]
        ]
        more = say.MORE_CELLS(count=len(gross) - NAMED_ROWS) if len(gross) > NAMED_ROWS else ""
        lines.append(say.GROSS(count=len({cell.line for cell in gross}), cells=cells, more=more))
    if asked.scale == "auto" and scaling.kind in say.TOOK_SCALE:
        lines.append(say.TOOK_SCALE[scaling.kind]())
    if choice and asked.k is None and not asked.size and choice.k not in USUAL_KS:
        lines.append(say.WIDENED(k=choice.k, usual=typed(USUAL_KS)))
    return lines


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
