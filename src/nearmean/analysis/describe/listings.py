"""The tables that SPSS's QUICK CLUSTER prints, and a few more, in no particular format."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.choose.choice import KChoice
from nearmean.analysis.choose.scores import centre_distances
from nearmean.analysis.choose.stability import RESAMPLES
from nearmean.analysis.describe.clusters import Cluster
from nearmean.analysis.describe.comparison import Comparison
from nearmean.analysis.describe.diagnostics import Diagnostics
from nearmean.analysis.describe.history import step_title
from nearmean.analysis.evidence.effects import Effects
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.table import Category, Table
from nearmean.wording import Text
from nearmean.wording import listings as say

Cell = Text | str | int | float | None
BY_COLUMN = ("centres", "spread", "initial_centres", "anova")
"""The listings with a row for each column."""
MOST_LEVELS = 30
"""A category with more levels shows only its commonest."""


@dataclass(frozen=True)
class Listing:
    key: str
    title: Text
    header: list[Text | str]
    rows: list[list[Cell]]
    """A number that is not defined is None."""
    note: Text | None = None


def sizes(table: Table, clusters: list[Cluster], widths: Floats) -> Listing:
    rows: list[list[Cell]] = []
    for cluster, width in zip(clusters, _cells(widths), strict=True):
        typical = None if cluster.typical is None else table.row_label(cluster.typical)
        rows.append([cluster.number, cluster.name, cluster.size, 100 * cluster.share, width, typical])
    if trimmed := table.n_rows - sum(cluster.size for cluster in clusters):
        rows.append([0, say.TRIMMED(), trimmed, 100 * trimmed / table.n_rows, None, None])
    header = [say.CLUSTER(), say.NAME(), say.SIZE(), say.PERCENT(), say.SILHOUETTE(), say.TYPICAL()]
    if clusters[0].radius is not None:
        header.append(say.RADIUS())
        for row, radius in zip_longest(rows, [cluster.radius for cluster in clusters]):
            row.append(radius)
    return Listing("sizes", say.SIZES(), [*header], rows)


def centres(compared: Comparison, linear: bool) -> Listing:
    values = np.vstack([compared.centres, compared.overall])
    header: list[Text | str] = [say.COLUMN(), *_numbers(len(compared.centres)), say.OVERALL()]
    note = _units(compared) if linear or compared.in_percent else say.MEMBER_MEANS()
    return Listing("centres", say.CENTRES(), header, by_column(compared.columns, values), note)


def spread(columns: Sequence[str], clusters: list[Cluster]) -> Listing:
    header: list[Text | str] = [say.COLUMN()]
    values = []
    for cluster in clusters:
        header += [say.MEAN_OF(number=cluster.number), say.SD_OF(number=cluster.number)]
        values += [cluster.mean, cluster.sd]
    return Listing(
        "spread", say.SPREAD(), header, by_column(columns, np.array(values)), say.IN_ORIGINAL_UNITS()
    )


def k_scores(choice: KChoice | None) -> Listing | None:
    if choice is None:
        return None
    header: list[Text | str] = ["k", "SSE", say.EXPLAINED(), say.SILHOUETTE(), "CH", "DB", "Gap"]
    rows: list[list[Cell]] = [
        [score.k, *_cells([score.sse, 100 * score.explained, *astuple(score)[3:-1]]), score.smallest]
        for score in choice.scores
    ]
    note = say.K_SCORES_NOTE(sample=choice.sample_note or "")
    return Listing("k_scores", say.K_SCORES(), [*header, say.STABILITY(), say.SMALLEST()], rows, note)


def initial_centres(columns: Sequence[str], start: Floats, linear: bool) -> Listing:
    rows = by_column(columns, start)
    note = say.IN_ORIGINAL_UNITS() if linear else say.IN_SCALED_UNITS()
    return Listing(
        "initial_centres", say.INITIAL_CENTRES(), [say.COLUMN(), *_numbers(len(start))], rows, note
    )


def history(fit: Fit) -> Listing:
    def moves(before: Floats, after: Floats) -> Floats:
        lengths = np.linalg.norm(after - before, axis=1)
        return np.where(lengths > 1e-13 * np.abs(after).max(), lengths, 0.0)  # less is rounding

    rows: list[list[Cell]] = [
        [step_title(step.kind, index), step.sse, *_cells(moves(last.centres, step.centres))]
        for index, (last, step) in enumerate(pairwise(fit.history), 1)
    ]
    return Listing(
        "history", say.HISTORY(), [say.STEP(), "SSE", *_numbers(len(fit.centres))], rows, say.HISTORY_NOTE()
    )


def between_centres(centres: Floats) -> Listing:
    names = _numbers(len(centres))
    rows: list[list[Cell]] = [
        [name, *_cells(row)] for name, row in zip(names, centre_distances(centres), strict=True)
    ]
    return Listing(
        "centre_distances", say.CENTRE_DISTANCES(), [say.CLUSTER(), *names], rows, say.IN_SCALED_UNITS()
    )


def anova(compared: Comparison) -> Listing | None:
    if len(compared.centres) == 1:
        return None
    found = Effects.of(compared.moments)
    figures = (
        found.between_mean_square,
        found.between_df,
        found.within_mean_square,
        found.within_df,
        found.f,
        found.p,
    )
    rows = [list(row) for row in zip(compared.columns, *map(_cells, figures), strict=True)]
    header: list[Text | str] = [
        say.COLUMN(),
        say.BETWEEN(),
        say.BETWEEN_DF(),
        say.WITHIN(),
        say.WITHIN_DF(),
        "F",
        "p",
    ]
    return Listing("anova", say.ANOVA(), header, rows, anova_note(compared))


def anova_note(compared: Comparison) -> Text:
    return say.ANOVA_NOTE(units=_units(compared))


def categories(kinds: Sequence[Category], numbers: Indices, k: int) -> Listing | None:
    rows: list[list[Cell]] = []
    for category in kinds:
        levels: list[Cell] = [*category.levels, say.BLANK()]
        counts = np.zeros((len(levels), k + 1), int)
        np.add.at(counts, (category.codes, numbers), 1)
        counts = counts[:, 1:]
        totals = counts.sum(axis=1)
        commonest = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        rows += [[category.name, levels[j], *counts[j].tolist()] for j in np.sort(commonest[:MOST_LEVELS])]
        if len(commonest) > MOST_LEVELS:
            rows.append([category.name, say.OTHERS(), *counts[commonest[MOST_LEVELS:]].sum(axis=0).tolist()])
    header: list[Text | str] = [say.COLUMN(), say.LEVEL(), *_numbers(k)]
    return Listing("categories", say.CATEGORIES(), header, rows, say.CATEGORIES_NOTE()) if rows else None


def membership(
    table: Table, found: Diagnostics, distances: Floats, outliers: NDArray[np.bool_], limit: int | None
) -> Listing:
    first, yes = slice(limit), say.YES()
    columns = (
        map(table.row_label, range(len(distances))[first]),
        (found.labels[first] + 1).tolist(),
        _cells(distances[first]),
        _cells(found.silhouette[first]),
        [number or None for number in found.second[first].tolist()],
        _cells(found.stability[first]),
        [yes if far else None for far in outliers[first].tolist()],
    )
    header: list[Text | str] = [table.name_column or say.ROW(), say.CLUSTER(), say.DISTANCE()]
    header += [say.SILHOUETTE(), say.SECOND(), say.STABILITY(), say.OUTLIER()]
    sample = say.REFERENCE(rows=found.sample) if found.sample else ""
    note = say.MEMBERSHIP_NOTE(resamples=RESAMPLES, sample=sample)
    return Listing(
        "membership", say.MEMBERSHIP(), header, [list(row) for row in zip(*columns, strict=True)], note
    )


def _units(compared: Comparison) -> Text:
    return say.IN_PERCENT() if compared.in_percent else say.IN_ORIGINAL_UNITS()


def _numbers(k: int) -> list[Text]:
    return [say.CLUSTER_NUMBER(number=number) for number in range(1, k + 1)]


def by_column(columns: Sequence[str], values: Floats) -> list[list[Cell]]:
    return [[name, *_cells(column)] for name, column in zip(columns, values.T, strict=True)]


def _cells(numbers: Iterable[Any]) -> list[Any]:
    array = np.asarray(numbers)
    return list(np.where(np.isfinite(array), array.astype(object), None).tolist())  # type: ignore[call-overload]
