"""The one pipeline: read, scale, choose k, fit, and measure the clusters.

Each step asks the table for sums over its chunks, wherever they are: in memory, on disk or on a cluster.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nearmean.analysis.choose.comparison import usual_ks
from nearmean.analysis.choose.scales import Decision, decide
from nearmean.analysis.describe.clusters import Groups, highest_first, in_original_units, renumbered
from nearmean.analysis.describe.diagnostics import EXACT_ROWS
from nearmean.analysis.describe.renaming import cluster_names, column_names, renamed
from nearmean.analysis.evidence.proof import Proof, check_provable, is_exact, prove
from nearmean.analysis.options import Options, typed_k
from nearmean.analysis.prepare import places
from nearmean.analysis.prepare.automatic import scaling_for
from nearmean.analysis.prepare.gross import Fences, fences_around, gross_cells
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.sizes import Sizes
from nearmean.analysis.prepare.skew import SHORT_TABLE
from nearmean.analysis.prepare.space import Space, fitted, scaled, too_few_rows
from nearmean.analysis.prepare.starts import given_start
from nearmean.analysis.reservations import with_reservations
from nearmean.analysis.result import Analysis
from nearmean.engine.gpu.device import usable
from nearmean.engine.kernels.arrays import Indices
from nearmean.engine.lloyd.record import Progress
from nearmean.fit import Fit, Settings
from nearmean.fit.settings import IMMEDIATE
from nearmean.table import Chunk, Table, read_table
from nearmean.table.stream.budget import Budget
from nearmean.table.stream.opening import read_on_cluster
from nearmean.table.stream.passes import StreamedTable
from nearmean.table.stream.workers import connected
from nearmean.table.watching import Watcher, unwatched
from nearmean.wording import InputError, large, questions, refusals, terminal
from nearmean.wording.evidence import PROVING

LONE_ROUNDS = 2
ROWS_A_CLUSTER = 10
"""In a finer cut, a row may well stand alone."""


def run(
    source: Any,
    options: Options,
    argument: str | None = None,
    watch: Watcher = unwatched,
    on_read: Callable[[Table], None] | None = None,
) -> Analysis:
    """`argument` is the input as it is given to the command. `on_read` is shown the table before the fit."""
    if options.reading.by is not None:
        raise InputError(questions.BY_GIVES_MANY())
    check_device(options)
    with ExitStack() as stack:
        if options.scheduler is None:
            table = read_table(source, options.reading, options.memory, options.start_rows, watch)
        else:
            client = stack.enter_context(connected(options.scheduler))
            table = read_on_cluster(source, options.reading, client, options.start_rows, watch)
        if on_read:
            on_read(table)
        return analysed(table, options, argument, watch)


def check_device(options: Options) -> None:
    """Before a long file is read."""
    if options.device == "cuda":
        from nearmean.fit.checks import check_for_gpu  # only now, as it loads Numba

        check_for_gpu(replace(options.settings(1), size_min=0 if options.size else None))
        usable(options.device)


def analysed(table: Table, options: Options, argument: str | None, watch: Watcher) -> Analysis:
    if options.size and table.is_sample:
        raise InputError(large.NEEDS_MEMORY(what="--size"))
    analysis, lone = _analysed(table, options, argument, watch, None), None
    for _ in range(LONE_ROUNDS):
        if (more := _lone_fences(analysis)) is None:
            break
        lone = lone.joined(more) if lone else more
        analysis = _analysed(table, options, argument, watch, lone)
    analysis = with_reservations(analysis)
    if options.prove:
        return replace(analysis, proof=_proof(analysis.table, analysis.space, analysis.fit, watch))
    return analysis


def _lone_fences(analysis: Analysis) -> Fences | None:
    """Around the far rows that took a cluster by themselves, unless the user's options account for them."""
    asked, table = analysis.asked, analysis.table
    is_default = asked.trim == asked.scale == "auto" and not asked.has_start and not asked.size
    is_long = table.n_rows >= max(SHORT_TABLE, ROWS_A_CLUSTER * analysis.k) and not table.is_sample
    if not (is_default and is_long and analysis.scaling.kind != "none" and analysis.groups.rows.min() < 3):
        return None
    is_lone = np.isin(analysis.labels, analysis.stray_clusters)
    return fences_around(
        table.values, np.flatnonzero(is_lone), np.flatnonzero(~is_lone & (analysis.labels >= 0))
    )


def _analysed(
    table: Table, options: Options, argument: str | None, watch: Watcher, lone: Fences | None
) -> Analysis:
    titles = column_names(table, options.rename)
    table, usual = scaling_for(table, options, lone)
    gross = gross_cells(table, usual.fences, lone) if usual.fences else []
    space = scaled(table, usual, options.metric)
    sizes = Sizes(options.size, space, table.row_label) if options.size else None
    if options.prove:
        bounded = replace(space, balance=sizes.balance(1)) if sizes else space
        check_provable(bounded, options.trim_share, table.n_rows, len(table.columns) == 1 or options.k == 1)
    settings, decision = _plan(table, usual, space, sizes, options, watch)
    scaling, choice = decision.scaling, decision.choice
    if scaling is not usual:
        space = scaled(table, scaling, options.metric)
        sizes = sizes and replace(sizes, space=space)
    if options.has_start:
        settings = replace(settings, init=given_start(table, scaling, space, options))
    names = cluster_names(options.cluster_names, settings.k)
    if isinstance(table, StreamedTable):
        fit = _fit_all_rows(table, scaling, settings, Budget(options.memory))
    elif sizes:
        fit, space = sizes.fit(settings), replace(space, balance=sizes.balance(settings.k))
    elif choice and choice.curve.space.points.shape == space.clustered.points.shape:
        fit = space.for_all_rows(choice.curve.polished(choice.k))
    else:
        fit = space.fit(settings)
    groups = _groups(table, scaling, space, fit)
    if not options.has_start:
        order = _order(table, scaling, space, fit, groups)
        fit, groups = renumbered(fit, order), groups.ordered(order)
    return Analysis(
        renamed(table, titles),
        table.columns,
        table.levels,
        options,
        scaling,
        gross,
        space,
        fit,
        groups,
        names,
        choice,
        argument,
        decision.is_for_skew,
    )


def _proof(table: Table, space: Space, fit: Fit, watch: Watcher) -> Proof:
    check_provable(space, 0, table.n_rows, is_exact(fit))
    return prove(space, fit, report=lambda share: watch(PROVING(), int(100 * share), 100))


def _plan(
    table: Table, scaling: Scaling, space: Space, sizes: Sizes | None, options: Options, watch: Watcher
) -> tuple[Settings, Decision]:
    """The settings of the final fit, but for a start, and the scale and k that were decided on."""
    if options.algorithm in IMMEDIATE and table.is_sample:
        raise InputError(large.NEEDS_MEMORY(what=f"--algorithm {options.algorithm}"))
    if options.algorithm in IMMEDIATE and space.has_blanks:
        raise InputError(refusals.NEEDS_EVERY_CELL(algorithm=options.algorithm))
    keeps_members = len(space) <= EXACT_ROWS and not table.is_sample
    settings = replace(options.settings(1), history="members" if keeps_members else "centres")
    k: int | Sequence[int] | None = options.k
    if options.has_start:
        k = len(given_start(table, scaling, space, options))
    if isinstance(k, int):
        _check_k(table, scaling, space, k)
    elif sizes:
        k = sizes.candidates(k, usual_ks(len(space)))
    elif options.k and k and table.is_sample and len(space) < k[-1] <= table.n_rows:
        raise InputError(large.NEEDS_MEMORY(what=f"-k {typed_k(options.k)}"))
    decision = decide(table, scaling, space, options, k, settings, partial(watch, terminal.CHOOSING()))
    if choice := decision.choice:
        k, decision = choice.k, replace(decision, choice=replace(choice, ignores_bounds=sizes is not None))
    assert isinstance(k, int)

    def progress(step: Progress) -> None:
        is_pass = table.is_sample and step.stage == "lloyd"
        watch(
            large.FITTING(number=step.done) if is_pass else terminal.STAGES[step.stage](),
            step.done,
            step.total,
        )

    return replace(settings, k=k, progress=progress), decision


def _check_k(table: Table, scaling: Scaling, space: Space, k: int) -> None:
    """A stream's `space` is only a sample, and may lack rows that the table has."""
    if table.is_sample and space.count_distinct(k) < k:
        seen: set[bytes] = set()
        for chunk in table.chunks(large.MEASURING()) if k <= table.n_rows else ():
            if len(seen := seen | scaled(chunk, scaling, space.metric).distinct(k)) >= k:
                return
        raise too_few_rows(k, table.n_rows, len(seen))
    space.check_k(k)


def _fit_all_rows(table: StreamedTable, scaling: Scaling, settings: Settings, budget: Budget) -> Fit:
    metric, blanks = settings.metric, table.blanks.fill is None and table.blank_cells > 0
    memory = budget.bytes // 2
    if scaling.fences or (scaling.globe and blanks):
        rule = table.blanks
        counts = table.passes.totals(
            lambda extract: len(scaling.kept(extract.chunk(rule).values)), large.MEASURING()
        )
        table = replace(table, n_rows=sum(counts), piece_rows=counts)
    width, blanks = (len(places.AXES), False) if scaling.globe else (len(table.columns), blanks)

    def rows(chunk: Chunk) -> Space:
        return scaled(chunk, scaling, metric).clustered

    with ExitStack() as stack:
        points, weights = stack.enter_context(table.stacked(lambda chunk: rows(chunk).points, width)), None
        if table.weights is not None:
            weights = stack.enter_context(table.stacked(lambda chunk: rows(chunk).own_weights[:, None], 1))[
                :, 0
            ]
        fit = fitted(points, replace(settings, blanks=blanks, keep_labels=False, memory=memory), weights)
    return replace(fit, labels=None)


def _order(table: Table, scaling: Scaling, space: Space, fit: Fit, groups: Groups) -> Indices:
    if scaling.globe or scaling.fences:  # The table's own moments span the date line, or hold the outliers.
        return highest_first(groups.cells.means, groups.cells.pooled())
    return highest_first(in_original_units(fit.centres, groups.cells, scaling, space.metric), table.moments)


def _groups(table: Table, scaling: Scaling, space: Space, fit: Fit) -> Groups:
    if not table.is_sample:
        return Groups.of(table, scaling, space, fit.centres, fit.labels)
    metric, centres, cutoff = space.metric, fit.centres, fit.cutoff

    def measure(chunk: Chunk) -> Groups:
        rows = scaled(chunk, scaling, metric)
        return Groups.of(chunk, scaling, rows, centres, rows.nearest(centres, cutoff)[0])

    return table.total(measure, large.DESCRIBING())
