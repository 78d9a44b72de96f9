"""A table that is too large for memory: decided on a sample, and read again for each pass."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain
from operator import add
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from nearmean.declaring import list_items
from nearmean.table.cells.column import Block, Blocks, Origin
from nearmean.table.formats.errors import reading_errors
from nearmean.table.formats.source import format_of, opened, read_blocks
from nearmean.table.options import Missing, ReadOptions
from nearmean.table.read import gathered
from nearmean.table.select.choose import choose
from nearmean.table.select.draft import row_names
from nearmean.table.select.extract import Extract, matrix
from nearmean.table.stream.scratch import Spill
from nearmean.table.stream.survey import Survey
from nearmean.table.stream.workers import on_workers
from nearmean.table.value import Rows, Table
from nearmean.wording import InputError, Text, large, reading

Total = TypeVar("Total")
Progress = Callable[[int, int], None]
"""Told how much of a pass is done, and how much there is."""

_COPIES = 8
"""An analysis in memory needs up to this many times the table's own size."""
_MOST_SAMPLED, _FEWEST_SAMPLED, _SAMPLED_CELLS = 100_000, 2_000, 2_000_000
_BYTES_OF_A_WORD = 64


class Piece(Protocol):
    """Rows that can be read any number of times."""

    @property
    def start(self) -> int:
        """The index in the table of its first row."""

    def blocks(self) -> Blocks: ...


@dataclass(frozen=True)
class _File:
    path: Path
    options: ReadOptions
    start: int = 0

    def blocks(self) -> Blocks:
        return read_blocks(self.path, self.options, Origin())


@dataclass(frozen=True)
class Part:
    """A block of a large table, with its numbers taken out."""

    block: Block
    start: int
    extract: Extract

    @property
    def places(self) -> Rows:
        return self.extract.kept + self.start


@dataclass(frozen=True)
class Recipe:
    """The decisions, small enough to send to a worker. Columns are given by position."""

    used: list[int]
    name: int | None
    rule: Missing
    totals: Rows

    def parts(self, piece: Piece) -> Iterator[Part]:
        start = piece.start
        for block in filter(len, piece.blocks()):
            totals = self.totals - start
            rows = np.delete(np.arange(len(block)), totals[(totals >= 0) & (totals < len(block))])
            used = [block.columns[position] for position in self.used]
            name = None if self.name is None else block.columns[self.name]
            yield Part(block, start, Extract(block, rows, used, name, self.rule))
            start += len(block)


class LargeTable:
    def __init__(
        self,
        survey: Survey,
        origin: Origin,
        options: ReadOptions,
        pieces: Sequence[Piece],
        client: Any = None,
    ) -> None:
        if not survey.rows:
            raise InputError(reading.NO_NUMBERS())
        block, unseen = survey.sample()
        draft = choose(block, origin, options, unseen)
        self.pieces, self.client, self.rows = pieces, client, survey.rows
        self.specimen: Table = draft.finish()
        """The sample as if it were the file. Its columns have every kind of cell that the file's have."""
        self.notes: list[Text] = draft.notes
        """The decisions, less those that count cells or rows."""
        kept = self.specimen.kept
        self.unfilled = matrix(draft.used)[kept]
        """The sample's values with their blanks."""
        self.sample: Table = replace(
            self.specimen,
            names=row_names(draft.name, kept, unseen.places[kept]),
            original=(),
            original_rows=self.rows,
            kept=unseen.places[kept],
        )
        """The sample with its rows numbered as in the file."""
        used = [column.heading.position for column in draft.used]
        name = draft.name.heading.position if draft.name else None
        self.recipe = Recipe(used, name, draft.blanks.rule, np.delete(unseen.places, draft.kept))

    def parts(self, progress: Progress) -> Iterator[Part]:
        """Every block in order, read by this process."""
        done = 0
        for part in chain.from_iterable(map(self.recipe.parts, self.pieces)):
            done += len(part.block)
            progress(done, self.rows)
            yield part
        if done != self.rows:
            raise InputError(large.CHANGED())

    def totals(self, measure: Callable[[Part], Total], progress: Progress) -> list[Total]:
        """For each piece, the sum of `measure` over its blocks. With a cluster, its workers do this."""
        if self.client is None:
            return [reduce(add, map(measure, self.parts(progress)))]
        return list(_watched(self.client, partial(_total, self.recipe, measure), self.pieces, progress))

    def as_table(self, part: Part, *, named: bool) -> Table:
        """A block in the form that exports take."""
        names = {column.name for column in self.specimen.original}
        name = part.block.columns[self.recipe.name] if named and self.recipe.name is not None else None
        return replace(
            self.specimen,
            values=part.extract.values,
            names=row_names(name, part.extract.kept, part.places),
            categories=(),
            original=tuple(column for column in part.block.columns if column.name in names),
            original_rows=len(part.block),
            kept=part.extract.kept,
        )


def _total(recipe: Recipe, measure: Callable[[Part], Total], piece: Piece) -> Total:
    return reduce(add, map(measure, recipe.parts(piece)))


def _watched(
    client: Any, work: Callable[[Piece], Total], pieces: Sequence[Piece], progress: Progress
) -> Iterator[Total]:
    for done, total in enumerate(on_workers(client, work, pieces), 1):
        progress(done, len(pieces))
        yield total


def read_within(
    source: Any, options: ReadOptions, memory: int, wanted: Sequence[str], progress: Progress
) -> Table | LargeTable:
    """Read into memory, or go over to a stream once the rows outgrow their share of `memory` bytes.

    `wanted` are rows, by number or name, that a sample must hold.
    """
    origin = Origin()
    blocks = read_blocks(source, options, origin)
    held: list[Block] = []
    size = 0
    for block in blocks:
        held.append(block)
        size += _size(block)
        if len(held) > 1 and size * _COPIES > memory:
            break
    else:
        return choose(gathered(held), origin, options).finish()
    survey = Survey(_sample_size(len(held[0].columns)), _words(wanted))
    spill = None if origin.path and origin.quick_to_reread else Spill()
    held.reverse()
    for block in chain((held.pop() for _ in range(len(held))), blocks):
        survey.add(block, survey.rows)
        if spill:
            spill.add(block)
        progress(int(1000 * origin.share_read), 1000)
    return LargeTable(survey, origin, options, [spill or _File(Path(source).absolute(), options)])


def read_on_cluster(
    source: Any, options: ReadOptions, client: Any, wanted: Sequence[str], progress: Progress
) -> LargeTable:
    """A Parquet file or a folder of them, which the workers must find under the same path."""
    from nearmean.table.formats import parquet

    if not isinstance(source, str | os.PathLike) or source == "-":
        raise InputError(large.NOT_PARQUET())
    path = Path(source).absolute()
    if not path.is_dir():
        with opened(path) as file:
            if format_of(file) != "Parquet":
                raise InputError(large.NOT_PARQUET())
    with reading_errors("Parquet"):
        pieces = parquet.row_groups(path)
    if not pieces:
        raise InputError(reading.NO_NUMBERS())
    size, rows = _sample_size(len(pieces[0].headings)), pieces[-1].start + pieces[-1].rows
    work = partial(_surveyed, size, _words(wanted), min(1.0, 1.2 * size / rows))
    survey = reduce(add, _watched(client, work, pieces, progress))
    return LargeTable(survey, Origin(Path(source)), options, pieces, client)


def _surveyed(size: int, wanted: frozenset[str], share: float, piece: Piece) -> Survey:
    survey = Survey(size, wanted, share)
    for block in piece.blocks():
        survey.add(block, piece.start + survey.rows)
    return survey


def _sample_size(width: int) -> int:
    return min(_MOST_SAMPLED, max(_FEWEST_SAMPLED, _SAMPLED_CELLS // width))


def _words(wanted: Sequence[str]) -> frozenset[str]:
    return frozenset([*wanted, *list_items(wanted, is_name=lambda entry: False)])


def _size(block: Block) -> int:
    """Words are held once, where numbers are copied in the course of an analysis."""
    words = sum(int(column.typed_rows().sum()) for column in block.columns if column.typed is not None)
    return 8 * len(block) * len(block.columns) + words * _BYTES_OF_A_WORD * 2 // _COPIES
