"""From a table that is larger than memory to an `Analysis`: k from a sample, the fit from all rows."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from nearmean import fit as engine
from nearmean.analysis.describe.moments import Moments, split_by_cluster
from nearmean.analysis.options import Options
from nearmean.analysis.prepare.scaling import Scaling, check_values, is_flat, make_scaling, without_wild_rows
from nearmean.analysis.prepare.space import Space, engine_refusals, make_space, spherical_error
from nearmean.analysis.result import Analysis
from nearmean.analysis.run import Watcher, numbered, plan
from nearmean.analysis.whole import Labelled, Summary, Whole
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.record import Progress
from nearmean.fit import Fit, Settings
from nearmean.fit.settings import IMMEDIATE
from nearmean.table import Blanks, Table
from nearmean.table.cells.blanks import fill
from nearmean.table.select.extract import Flaws
from nearmean.table.stream.budget import budget
from nearmean.table.stream.large import LargeTable, Part, Piece, Recipe
from nearmean.table.stream.scratch import Scratch
from nearmean.table.value import Matrix, Rows
from nearmean.wording import InputError, Text
from nearmean.wording import large as say


@dataclass(frozen=True)
class _Census:
    rows: int
    summary: Summary
    flaws: Flaws

    @classmethod
    def of(cls, part: Part) -> "_Census":
        values = part.extract.values
        return cls(len(values), Summary.of(values), part.extract.flaws())

    def __add__(self, other: "_Census") -> "_Census":
        return _Census(self.rows + other.rows, self.summary + other.summary, self.flaws + other.flaws)


@dataclass(frozen=True)
class _Scaler:
    """Puts a block into the space that is clustered."""

    columns: tuple[str, ...]
    blanks: Blanks
    scaling: Scaling
    metric: str

    def space(self, values: Matrix, places: Rows) -> Space:
        def label(row: int) -> str:
            return str(places[row] + 1)

        fill(values, self.blanks)
        if self.scaling.kind in ("log", "share"):
            check_values(self.scaling.kind, values, self.columns, label)
        return make_space(self.scaling.apply(values), self.metric, label)

    def points(self, part: Part) -> Floats:
        return self.space(part.extract.values, part.places).points

    def summary(self, part: Part) -> Summary:
        return Summary.of(self.points(part))

    def piece(self, recipe: Recipe, piece: Piece) -> Floats:
        return np.concatenate([self.points(part) for part in recipe.parts(piece)])

    def groups(self, centres: Floats, cutoff: float, part: Part) -> "_Groups":
        values = part.extract.values
        space = self.space(values, part.places)
        labels = space.nearest(centres, cutoff)[0] if len(space) else np.empty(0, np.int32)
        members = split_by_cluster(np.argsort(labels, kind="stable"), labels, len(centres))
        return _Groups(*([Summary.of(cells[rows]) for rows in members] for cells in (values, space.points)))


@dataclass(frozen=True)
class _Groups:
    clusters: list[Summary]
    """In original units."""
    scaled: list[Summary]

    def __add__(self, other: "_Groups") -> "_Groups":
        return _Groups(
            list(map(add, self.clusters, other.clusters)), list(map(add, self.scaled, other.scaled))
        )


def analyse_large(large: LargeTable, options: Options, argument: str | None, watch: Watcher) -> Analysis:
    if options.algorithm in IMMEDIATE:
        raise InputError(say.NEEDS_MEMORY(what=f"--algorithm {options.algorithm}"))
    counts = large.totals(_Census.of, partial(watch, say.MEASURING()))
    census = reduce(add, counts)
    table = _sample_of(large, census, options)
    scaler = _scaler(large, table, census, options, watch)
    space = scaler.space(table.values, table.kept)
    settings, choice = plan(table, scaler.scaling, space, options, watch)
    settings = replace(
        settings,
        metric=options.metric,
        blanks=table.blanks.fill is None and table.blank_cells > 0,
        history="centres",
        keep_labels=False,
        memory=min(settings.memory, budget(options.memory) // 2),
        progress=partial(_show_pass, watch, settings),
    )
    with _all_points(large, scaler, [count.rows for count in counts], watch) as points, engine_refusals():
        fit = replace(engine.fit(points, settings), labels=None)
    del points  # The scratch file's space is free once its map is gone.
    analysis = numbered(Analysis(table, options, scaler.scaling, space, fit, choice, census.rows, argument))
    return replace(analysis, whole=_whole(large, scaler, analysis.fit, watch))


def _show_pass(watch: Watcher, settings: Settings, step: Progress) -> None:
    if step.stage == "lloyd":
        watch(say.FITTING(number=step.done), step.done, step.total)
    elif settings.progress:
        settings.progress(step)


def _sample_of(large: LargeTable, census: _Census, options: Options) -> Table:
    """The sample, with the statistics and the fill of all rows."""
    sample, summary = large.sample, census.summary
    blanks = sample.blanks
    if blanks.rule == "mean":
        blanks = Blanks("mean", tuple(summary.means.tolist()))
    if blanks.rule == "zero":
        summary = summary.filled(census.rows, blanks.fill)
    how: Text = (
        say.DISTRIBUTED(rows=census.rows, address=options.scheduler)
        if large.client
        else say.STREAMED(rows=census.rows, megabytes=budget(options.memory) // 2**20)
    )
    notes = (*large.notes, *census.flaws.notes(blanks.rule), how, say.SAMPLED(rows=len(sample.values)))
    values = large.unfilled.copy()
    fill(values, blanks)
    return replace(
        sample,
        values=values,
        means=summary.means,
        sds=summary.sds,
        blank_cells=census.flaws.blank_cells,
        blanks=blanks,
        decisions=notes,
    )


def _scaler(large: LargeTable, table: Table, census: _Census, options: Options, watch: Watcher) -> _Scaler:
    kind, summary = options.scale_kind, census.summary.filled(census.rows, table.blanks.fill)
    made = partial(_Scaler, table.columns, table.blanks)
    if kind in ("none", "robust"):
        return made(make_scaling(kind, table.values), options.metric)
    zeros = np.zeros(len(table.columns))
    base = {"log": (summary.lows == 0) * 1.0, "share": summary.means / (summary.means.sum() or 1)}.get(
        kind, zeros
    )
    if kind in ("log", "share"):
        transform = made(Scaling(kind, zeros, zeros + 1, base), "euclidean")
        summary = reduce(add, large.totals(transform.summary, partial(watch, say.MEASURING())))
    shift, spread = summary.means, summary.sds
    if kind == "minmax":
        shift, spread = summary.lows, summary.highs - summary.lows
    spread = np.where(is_flat(summary.lows, summary.highs), 1.0, spread)
    scaling = without_wild_rows(Scaling(kind, shift, spread, base), table.values, options.trim)
    return made(scaling, options.metric)


@contextmanager
def _all_points(large: LargeTable, scaler: _Scaler, rows: list[int], watch: Watcher) -> Iterator[Any]:
    """The scaled rows, on the cluster's workers or in a scratch file. `rows` counts those of each piece."""
    width = len(scaler.columns)
    if large.client:
        import dask
        import dask.array

        scale = dask.delayed(partial(scaler.piece, large.recipe), name="nearmean-piece", pure=False)
        chunks = [
            dask.array.from_delayed(scale(dask.delayed(piece, traverse=False)), (count, width), np.float64)
            for piece, count in zip(large.pieces, rows, strict=True)
        ]
        yield dask.array.concatenate(chunks).persist()
        return
    with closing(Scratch()) as scratch:
        for part in large.parts(partial(watch, say.SCALING())):
            scratch.write(np.ascontiguousarray(scaler.points(part)).reshape(-1).data)
        yield np.memmap(scratch.file, np.float64, "r", shape=(sum(rows), width))


def _whole(large: LargeTable, scaler: _Scaler, fit: Fit, watch: Watcher) -> Whole:
    measure = partial(scaler.groups, fit.centres, fit.cutoff)
    groups = reduce(add, large.totals(measure, partial(watch, say.DESCRIBING())))
    kept = reduce(add, groups.scaled)
    total = float(kept.squares.sum())
    if scaler.metric == "cosine":
        total = spherical_error(fit.sizes.sum(), kept.means)

    def labelled(named: bool) -> Iterator[Labelled]:
        for part in large.parts(partial(watch, say.LABELLING())):
            space = scaler.space(part.extract.values, part.places)
            labels, distances = (
                space.nearest(fit.centres, fit.cutoff) if len(space) else (part.places, np.empty(0))
            )
            yield large.as_table(part, named=named), labels + 1, np.sqrt(distances)

    return Whole(_moments(groups.clusters), _moments(groups.scaled), total, large.specimen, labelled)


def _moments(clusters: list[Summary]) -> Moments:
    counts, means, squares = (
        np.array([getattr(cluster, name) for cluster in clusters]) for name in ("counts", "means", "squares")
    )
    return Moments(counts, np.where(counts > 0, means, np.nan), squares)
