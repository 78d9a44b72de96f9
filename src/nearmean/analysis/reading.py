"""Read a source and analyse it where it fits: in memory, as a stream, or on a cluster."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

from nearmean.analysis.options import Options
from nearmean.analysis.result import Analysis
from nearmean.analysis.run import Watcher, analyse, unwatched
from nearmean.table import Table
from nearmean.table.stream.budget import budget
from nearmean.table.stream.large import read_on_cluster, read_within
from nearmean.table.stream.workers import connected
from nearmean.wording import terminal


def read_and_analyse(
    source: Any,
    options: Options,
    argument: str | None,
    watch: Watcher = unwatched,
    on_read: Callable[[Table, bool], None] | None = None,
) -> Analysis:
    """`on_read` is shown the table before the fit, and whether it is a sample."""
    memory, progress = budget(options.memory), partial(watch, terminal.READING())
    with ExitStack() as stack:
        if options.scheduler is None:
            found = read_within(source, options.reading, memory, options.start_rows, progress)
        else:
            client = stack.enter_context(connected(options.scheduler))
            found = read_on_cluster(source, options.reading, client, options.start_rows, progress)
        if on_read:
            on_read(*((found, False) if isinstance(found, Table) else (found.sample, True)))
        if isinstance(found, Table):
            return analyse(found, options, argument, watch)
        from nearmean.analysis.large import analyse_large

        return analyse_large(found, options, argument, watch)
