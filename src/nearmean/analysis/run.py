"""From a table to an `Analysis`, in steps that can be called one by one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from nearmean.analysis.choose.choice import FULLY_SEARCHED_ROWS, KChoice, choose
from nearmean.analysis.describe.clusters import highest_first
from nearmean.analysis.describe.diagnostics import EXACT_ROWS
from nearmean.analysis.describe.history import in_original_units
from nearmean.analysis.options import Options
from nearmean.analysis.prepare.preparing import prepare
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.space import Space
from nearmean.analysis.prepare.starts import given_start
from nearmean.analysis.result import Analysis
from nearmean.fit import Settings
from nearmean.fit.settings import IMMEDIATE
from nearmean.table import Table
from nearmean.wording import InputError, Text, refusals, terminal

Watcher = Callable[[Text, int, int], None]
"""Told what is being done, how much of it is done, and how much there can be."""


def unwatched(task: Text, done: int, total: int) -> None:
    """The watcher that shows nothing."""


def analyse(
    table: Table, options: Options, argument: str | None = None, watch: Watcher = unwatched
) -> Analysis:
    scaling, space = prepare(table, options)
    settings, choice = plan(table, scaling, space, options, watch)
    fit = space.fit(settings)
    return numbered(Analysis(table, options, scaling, space, fit, choice, len(space), argument))


def plan(
    table: Table, scaling: Scaling, space: Space, options: Options, watch: Watcher = unwatched
) -> tuple[Settings, KChoice | None]:
    """The settings of the final fit, and the reasons for its k if that was left open."""
    if options.algorithm in IMMEDIATE and space.has_blanks:
        raise InputError(refusals.NEEDS_EVERY_CELL(algorithm=options.algorithm))
    choice = None
    if options.has_start:
        start = given_start(table, scaling, space, options)
        settings = replace(options.settings(len(start)), init=start)
    elif options.k is None or isinstance(options.k, range):
        choosing = partial(watch, terminal.CHOOSING())
        choice = choose(
            space, options.k, options.settings(1), choosing, rough=len(space) > FULLY_SEARCHED_ROWS
        )
        settings = options.settings(choice.k)
    else:
        settings = options.settings(options.k)
    space.check_k(settings.k)
    return replace(
        settings,
        history="members" if len(space) <= EXACT_ROWS else "centres",
        progress=lambda step: watch(terminal.STAGES[step.stage](), step.done, step.total),
    ), choice


def numbered(analysis: Analysis) -> Analysis:
    """Put the clusters in order from high to low, unless they are numbered by a given start."""
    if analysis.asked.has_start:
        return analysis
    centres = in_original_units(analysis, analysis.fit.centres, analysis.labels)
    return replace(analysis, fit=highest_first(analysis.fit, centres, analysis.table))
