"""The answer, the method and the advice, in sentences."""

from typing import TYPE_CHECKING

import numpy as np

from nearmean.analysis.describe.numerals import format_exactly, format_share
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.prepare.skew import skew_note
from nearmean.analysis.prepare.starts import find_rows
from nearmean.wording import Text
from nearmean.wording import remarks as say

if TYPE_CHECKING:
    from nearmean.analysis.result import Analysis

NAMED_ROWS = 6


def headline(analysis: "Analysis") -> Text:
    columns = len(analysis.table.columns)
    return (say.HEADLINE if analysis.k > 1 else say.ONE_CLUSTER)(
        rows=analysis.n_rows,
        columns=say.COLUMNS(count=columns) if columns > 1 else say.ONE_COLUMN(),
        k=analysis.k,
        explained=analysis.explained,
        sse=format_exactly(analysis.sse),
    )


def method(analysis: "Analysis") -> list[Text]:
    options, fit = analysis.options, analysis.fit
    start = say.STARTS[options.init](seed=options.seed)
    if options.start_rows:
        rows = find_rows(analysis.table, options.start_rows)
        start = say.FROM_ROWS(rows=row_list(analysis.table, rows, 12))
    elif options.n_init not in ("auto", 1) and not options.has_start:
        start = say.BEST_OF(start=start, runs=options.n_init)
    iterations = say.ITERATIONS(count=fit.n_iter) if fit.n_iter != 1 else say.ONE_ITERATION()
    sentences = [
        say.SPACE(scale=say.SCALES[analysis.scaling.kind](), metric=say.METRICS[options.metric]()),
        say.STOPS[fit.stop](start=start, iterations=iterations, min_gain=options.min_gain),
    ]
    if analysis.scaling.ignores_wild_rows:
        sentences.insert(1, say.SCALED_WITHOUT_WILD(percent=100 * options.trim))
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


def notes(analysis: "Analysis") -> list[Text]:
    table, fit, found = analysis.table, analysis.fit, []
    if fit.stop == "max_iter" and not fit.search:
        found.append(say.CUT_SHORT(max_iter=analysis.options.max_iter))
    if trimmed := analysis.n_rows - int(fit.sizes.sum()):
        rows = np.flatnonzero(analysis.labels < 0)
        found.append(say.TRIMMED(count=trimmed, rows=_farthest(analysis, rows)))
    strays = np.isin(analysis.labels, analysis.stray_clusters)
    if strays.any():
        trim = analysis.options.trim + np.ceil(100 * (strays.sum() + 0.5) / analysis.n_rows) / 100
        rows = np.flatnonzero(strays)
        numbers = [label + 1 for label in analysis.stray_clusters]
        found.append(
            say.STRAYS(numbers=numbers, rows=row_list(table, rows, NAMED_ROWS), trim=min(trim, 0.49))
        )
    if len(far := np.flatnonzero(analysis.outliers & ~strays & (analysis.labels >= 0))):
        found.append(say.OUTLIERS(rows=_farthest(analysis, far)))
    if skewed := skew_note(analysis):
        found.append(skewed)
    return found


def _farthest(analysis: "Analysis", rows: np.ndarray) -> Text:
    return row_list(analysis.table, rows[np.argsort(-analysis.distances[rows], kind="stable")], NAMED_ROWS)
