"""The one pipeline: read, scale, choose k, fit, and measure the clusters.

Each step asks the table for sums over its chunks, wherever they are: in memory, on disk or on a cluster.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from nearmean.analysis.choose.choice import FULLY_SEARCHED_ROWS, USUAL_KS, KChoice, choose
from nearmean.analysis.describe.clusters import Groups, highest_first, in_original_units, renumbered
from nearmean.analysis.describe.diagnostics import EXACT_ROWS
from nearmean.analysis.describe.renaming import cluster_names, column_names, renamed
from nearmean.analysis.evidence.proof import Proof, check_provable, is_exact, prove
from nearmean.analysis.options import Options, typed_k
from nearmean.analysis.prepare import places
from nearmean.analysis.prepare.automatic import scaling_for
from nearmean.analysis.prepare.gross import gross_cells
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.sizes import Sizes
from nearmean.analysis.prepare.space import Space, fitted, scaled, too_few_rows
from nearmean.analysis.prepare.starts import given_start
from nearmean.analysis.result import Analysis
from nearmean.engine.gpu.device import usable
from nearmean.engine.kernels.arrays import Indices
from nearmean.engine.lloyd.record import Progress
from nearmean.fit import Fit, Settings
from nearmean.fit.checks import check_for_gpu
from nearmean.fit.settings import IMMEDIATE
from nearmean.table import Chunk, Table, read_table
from nearmean.table.stream.budget import Budget
from nearmean.table.stream.opening import read_on_cluster
from nearmean.table.stream.passes import StreamedTable
from nearmean.table.stream.workers import connected
from nearmean.table.watching import Watcher, unwatched
from nearmean.wording import InputError, large, questions, refusals, terminal
from nearmean.wording.evidence import PROVING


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
        check_for_gpu(replace(options.settings(1), size_min=0 if options.size else None))
        usable(options.device)


def analysed(table: Table, options: Options, argument: str | None, watch: Watcher) -> Analysis:
    if options.size and table.is_sample:
        raise InputError(large.NEEDS_MEMORY(what="--size"))
    titles = column_names(table, options.rename)
    table, scaling = scaling_for(table, options)
    gross = gross_cells(table, scaling.fences) if scaling.fences else []
    space = scaled(table, scaling, options.metric)
    sizes = Sizes(options.size, space, table.row_label) if options.size else None
    if options.prove:
        bounded = replace(space, balance=sizes.balance(1)) if sizes else space
        check_provable(bounded, options.trim_share, table.n_rows, len(table.columns) == 1 or options.k == 1)
    settings, choice = _plan(table, scaling, space, sizes, options, watch)
    names = cluster_names(options.cluster_names, settings.k)
    if isinstance(table, StreamedTable):
        fit = _fit_all_rows(table, scaling, settings, Budget(options.memory))
    elif sizes:
        fit, space = sizes.fit(settings), replace(space, balance=sizes.balance(settings.k))
    elif choice and choice.curve.space is space.clustered:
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
        _proof(table, space, fit, watch) if options.prove else None,
    )


def _proof(table: Table, space: Space, fit: Fit, watch: Watcher) -> Proof:
    check_provable(space, 0, table.n_rows, is_exact(fit))
    return prove(space, fit, report=lambda share: watch(PROVING(), int(100 * share), 100))


def _plan(
    table: Table, scaling: Scaling, space: Space, sizes: Sizes | None, options: Options, watch: Watcher
) -> tuple[Settings, KChoice | None]:
    """The settings of the final fit, and the reasons for its k if that was left open."""
    if options.algorithm in IMMEDIATE and table.is_sample:
        raise InputError(large.NEEDS_MEMORY(what=f"--algorithm {options.algorithm}"))
    if options.algorithm in IMMEDIATE and space.has_blanks:
        raise InputError(refusals.NEEDS_EVERY_CELL(algorithm=options.algorithm))
    keeps_members = len(space) <= EXACT_ROWS and not table.is_sample
    settings, choice = replace(options.settings(1), history="members" if keeps_members else "centres"), None
    if options.has_start:
        start = given_start(table, scaling, space, options)
        settings = replace(settings, k=len(start), init=start)
    elif not isinstance(options.k, int):
        choosing = partial(watch, terminal.CHOOSING())
        ks = sizes.candidates(options.k, USUAL_KS[: max(1, len(space) // 3 - 1)]) if sizes else options.k
        if ks and table.is_sample and len(space) < ks[-1] <= table.n_rows:
            raise InputError(large.NEEDS_MEMORY(what=f"-k {typed_k(options.k or 0)}"))
        choice = choose(space, ks, settings, len(space) > FULLY_SEARCHED_ROWS, choosing)
        settings, choice = replace(settings, k=choice.k), replace(choice, ignores_bounds=sizes is not None)
    else:
        settings = replace(settings, k=options.k)
    _check_k(table, scaling, space, settings.k)

    def progress(step: Progress) -> None:
        is_pass = table.is_sample and step.stage == "lloyd"
        watch(
            large.FITTING(number=step.done) if is_pass else terminal.STAGES[step.stage](),
            step.done,
            step.total,
        )

    return replace(settings, progress=progress), choice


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
    memory = min(settings.memory, budget.bytes // 2)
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
