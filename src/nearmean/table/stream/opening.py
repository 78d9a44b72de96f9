"""The first passes over a large file: draw a sample, decide on it, and count all rows."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain
from operator import add
from pathlib import Path
from typing import Any

from nearmean.declaring import flag
from nearmean.table.assemble.extract import Extract, Selection
from nearmean.table.cells.column import Blocks, CellBlock, Origin
from nearmean.table.formats.errors import reading_errors
from nearmean.table.formats.source import format_of, opened, read_blocks
from nearmean.table.options import ReadOptions, row_numbers
from nearmean.table.select.choose import choose
from nearmean.table.shape.pivot import find_long
from nearmean.table.stream.budget import Budget
from nearmean.table.stream.passes import Passes, Rereadable, StreamedTable
from nearmean.table.stream.quantiles import exact_quantiles
from nearmean.table.stream.sampler import Sampler, sample_size
from nearmean.table.stream.scratch import Spill
from nearmean.table.stream.stamp import Stamp
from nearmean.table.stream.workers import on_workers
from nearmean.table.value import Matrix, Total
from nearmean.table.watching import Watcher
from nearmean.wording import InputError, Phrase, large, reading, shaping, terminal


@dataclass(frozen=True)
class _File:
    path: Path
    options: ReadOptions
    start: int = 0

    def blocks(self) -> Blocks:
        return read_blocks(self.path, self.options, Origin())


def stream_file(
    held: list[CellBlock],
    rest: Blocks,
    origin: Origin,
    options: ReadOptions,
    stamp: Stamp,
    budget: Budget,
    wanted: Sequence[str],
    watch: Watcher,
) -> StreamedTable:
    """Go on with a file whose first blocks are `held`. The list is emptied, so that their memory is free."""
    _refuse(shaping.NEEDS_MEMORY, pivot=options.pivots, transpose=options.transpose)
    size = sample_size(column.heading for column in held[0].columns)
    sampler, spill = Sampler(size, wanted, row_numbers(options.drop_rows)), None
    if origin.path and origin.quick_to_reread:
        piece: Rereadable = _File(origin.path.absolute(), options)
    else:
        piece = spill = Spill()
        stamp = Stamp(None)
    for block in chain((held.pop(0) for _ in range(len(held))), rest):
        sampler.add(block, sampler.rows)
        if spill:
            spill.add(block)
        watch(terminal.READING(), int(1000 * origin.share_read), 1000)
    passes = partial(Passes, [piece], stamp=stamp, watch=watch, client=None)
    return _decided(sampler, origin, options, passes, large.STREAMED, megabytes=budget.bytes // 2**20)


def read_on_cluster(
    source: Any, options: ReadOptions, client: Any, wanted: Sequence[str], watch: Watcher
) -> StreamedTable:
    """A Parquet file or a folder of them, which the workers must find under the same path."""
    from nearmean.table.formats import parquet

    lists = ("where", "derive", "ratings", "score", "reverse", "profile")
    asked = {name: bool(getattr(options, name)) for name in lists}
    _refuse(
        shaping.NOT_ON_A_CLUSTER,
        **asked,
        per=options.groups,
        pivot=options.pivots,
        transpose=options.transpose,
    )
    if not isinstance(source, str | os.PathLike) or source == "-":
        raise InputError(large.NOT_PARQUET())
    path, stamp = Path(source).absolute(), Stamp(source)
    if not path.is_dir():
        with opened(path) as file:
            if format_of(file) != "Parquet":
                raise InputError(large.NOT_PARQUET())
    with reading_errors("Parquet"):
        pieces = parquet.row_groups(path)
    if not pieces:
        raise InputError(reading.NO_NUMBERS())
    size, rows = sample_size(pieces[0].headings), pieces[-1].start + pieces[-1].rows
    work = partial(_sampled, size, wanted, row_numbers(options.drop_rows), min(1.0, 1.2 * size / rows))
    sampler = reduce(add, on_workers(client, work, pieces, partial(watch, terminal.READING())))
    passes = partial(Passes, pieces, stamp=stamp, watch=watch, client=client)
    address = client.scheduler.address
    return _decided(sampler, Origin(Path(source)), options, passes, large.DISTRIBUTED, address=address)


def _refuse(refusal: Phrase, **asked: bool) -> None:
    for name in filter(asked.get, asked):
        raise InputError(refusal(option=flag(name)))


def _sampled(
    size: int, wanted: Sequence[str], lines: Sequence[int], share: float, piece: Rereadable
) -> Sampler:
    sampler = Sampler(size, wanted, lines, share)
    for block in piece.blocks():
        sampler.add(block, piece.start + sampler.rows)
    return sampler


def _decided(
    sampler: Sampler,
    origin: Origin,
    options: ReadOptions,
    passes_under: Callable[[Selection, int], Passes],
    how: Phrase,
    **details: object,
) -> StreamedTable:
    if not sampler.rows:
        raise InputError(reading.NO_NUMBERS())
    block, unseen = sampler.sample()
    if long := find_long(block, options, sampler.rows):
        raise InputError(shaping.LONG_STREAM(key=[column.name for column in long.names + long.across]))
    if options.weight is not None and options.missing == "median":
        raise InputError(large.NEEDS_MEMORY(what="--missing median --weight"))
    draft = choose(block, origin, options, unseen)
    passes = passes_under(draft.selection, sampler.rows)
    if draft.levels or draft.label:
        draft.widen_levels(reduce(add, passes.totals(Extract.spellings, large.MEASURING())))
        passes = passes_under(draft.selection, sampler.rows)

    def total(measure: Callable[[Matrix], Total]) -> Total:
        return reduce(add, passes.totals(lambda extract: measure(extract.values), large.MEASURING()))

    censuses = passes.totals(Extract.census, large.MEASURING())
    census = reduce(add, censuses)
    sample = draft.finish(census, lambda rows: exact_quantiles(total, rows.values, [0.5])[0])
    notes = how(rows=sample.n_rows, **details), large.SAMPLED(rows=len(sample.values))
    in_file = replace(
        sample,
        original=(),
        original_rows=sampler.rows,
        kept=unseen.places[sample.kept],
        decisions=sample.decisions + notes,
    )
    return StreamedTable(
        **vars(in_file),
        specimen=sample,
        spelt_columns=frozenset(census.spelt),
        passes=passes,
        piece_rows=[one.rows for one in censuses],
    )
