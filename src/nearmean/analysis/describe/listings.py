"""The tables that SPSS's QUICK CLUSTER prints, and a few more, in no particular format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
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
from nearmean.analysis.describe.labels import Label
from nearmean.analysis.describe.numerals import format_share
from nearmean.analysis.evidence.effects import Effects
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.table import Category, Table
from nearmean.wording import Text, explaining, questions
from nearmean.wording import listings as say

Cell = Text | str | int | float | None
BY_COLUMN = ("variables", "centres", "spread", "initial_centres", "anova", "loadings")
"""The listings with a row for each column."""
COMMONEST = 3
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


def variables(table: Table, labels: dict[str, Label]) -> Listing:
    """Each column's statistics, and what its label stands for if that is not its header."""
    moments, own = table.moments, [labels[column] for column in table.columns]
    columns: list[tuple[Text | str, list[Any]]] = [(say.COLUMN(), [label.short for label in own])]
    meanings = [
        ": ".join(text for text in dict.fromkeys([name, label.full]) if text != label.short)
        for name, label in zip(table.columns, own, strict=True)
    ]
    if any(meanings):
        columns.append((say.IN_THE_FILE(), meanings))
    if (moments.counts < table.n_rows).any():
        columns.append(("n", moments.counts.astype(int).tolist()))
    ends = np.array([moments.lows, moments.highs])
    lows, highs = _cells(ends)
    for at in np.flatnonzero(((ends % 1 == 0) & (np.abs(ends) < 1e15)).all(axis=0)):
        lows[at], highs[at] = int(lows[at]), int(highs[at])
    figures = _cells(moments.means), _cells(moments.sds), lows, highs
    columns += [(title(), each) for title, each in zip(say.STATISTICS, figures, strict=True)]
    header, cells = zip(*columns, strict=True)
    note = say.VARIABLES_NOTE(
        weighted="" if table.weights is None else say.WEIGHTED(),
        levels=say.OF_LEVELS() if table.levels else "",
    )
    return Listing(
        "variables", say.VARIABLES(), list(header), list(map(list, zip(*cells, strict=True))), note
    )


def sizes(table: Table, clusters: list[Cluster], found: Diagnostics) -> Listing:
    rows: list[list[Cell]] = []
    for cluster, width in zip(clusters, _cells(found.cluster_silhouettes), strict=True):
        typical = None if cluster.typical is None else table.row_label(cluster.typical)
        rows.append([cluster.number, cluster.name, cluster.size, 100 * cluster.share, width, typical])
    if trimmed := table.n_rows - sum(cluster.size for cluster in clusters):
        rest = max(0.0, 1 - sum(cluster.share for cluster in clusters))
        rows.append([0, say.TRIMMED(), trimmed, 100 * rest, None, None])
    header = [say.CLUSTER(), say.NAME(), say.SIZE(), say.PERCENT(), say.SILHOUETTE(), say.TYPICAL()]
    weights, radii = [cluster.weight for cluster in clusters], [cluster.radius for cluster in clusters]
    jaccards = _cells(found.jaccards) if len(clusters) > 1 else [None]
    for title, cells in ((questions.WEIGHT(), weights), (say.RADIUS(), radii), (say.JACCARD(), jaccards)):
        if cells[0] is not None:
            header.append(title)
            for row, cell in zip_longest(rows, cells):
                row.append(cell)
    return Listing("sizes", say.SIZES(), [*header], rows)


def centres(compared: Comparison, linear: bool) -> Listing:
    values = np.vstack([compared.centres, compared.overall])
    header: list[Text | str] = [say.COLUMN(), *cluster_headings(len(compared.centres)), say.OVERALL()]
    are_centres = linear or compared.in_percent
    title, note = (say.CENTRES(), _units(compared)) if are_centres else (say.MEANS(), say.MEMBER_MEANS())
    return Listing("centres", title, header, by_column(compared.columns, values), note)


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
    rows: list[list[Cell]] = []
    for one in choice.scores:
        figures = [one.sse, 100 * one.explained, one.silhouette, one.calinski_harabasz, one.davies_bouldin]
        rows.append([one.k, *_cells([*figures, one.gap, one.gap_se, one.stability]), one.smallest])
    note = say.K_SCORES_NOTE(sample=choice.sample_note or "")
    return Listing("k_scores", say.K_SCORES(), [*header, "SE", say.STABILITY(), say.SMALLEST()], rows, note)


def initial_centres(columns: Sequence[str], start: Floats, linear: bool) -> Listing:
    rows = by_column(columns, start)
    note = say.IN_ORIGINAL_UNITS() if linear else say.IN_SCALED_UNITS()
    return Listing(
        "initial_centres", say.INITIAL_CENTRES(), [say.COLUMN(), *cluster_headings(len(start))], rows, note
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
        "history",
        say.HISTORY(),
        [say.STEP(), "SSE", *cluster_headings(len(fit.centres))],
        rows,
        say.HISTORY_NOTE(),
    )


def between_centres(centres: Floats) -> Listing:
    names = cluster_headings(len(centres))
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


def levels(table: Table, clusters: list[Cluster]) -> Listing | None:
    def commonest(cluster: Cluster, name: str) -> Text:
        first = list(cluster.levels[name].items())[:COMMONEST]
        return explaining.ALL(
            names=[questions.WITH_SHARE(level=level, share=format_share(share)) for level, share in first]
        )

    rows: list[list[Cell]] = [
        [name, one.number, commonest(one, name)] for name in table.levels for one in clusters
    ]
    return (
        Listing("levels", questions.LEVELS(), [say.COLUMN(), say.CLUSTER(), say.LEVEL()], rows)
        if rows
        else None
    )


def categories(kinds: Sequence[Category], numbers: Indices, k: int, weights: Floats | None) -> Listing | None:
    rows: list[list[Cell]] = []
    for category in kinds:
        levels: list[Cell] = [*category.levels, say.BLANK()]
        counts = np.zeros((len(levels), k + 1))
        np.add.at(counts, (category.codes, numbers), 1 if weights is None else weights)
        counts = counts[:, 1:].astype(float if (counts % 1).any() else int)
        totals = counts.sum(axis=1)
        commonest = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        rows += [[category.name, levels[j], *counts[j].tolist()] for j in np.sort(commonest[:MOST_LEVELS])]
        if len(commonest) > MOST_LEVELS:
            rows.append([category.name, say.OTHERS(), *counts[commonest[MOST_LEVELS:]].sum(axis=0).tolist()])
    header: list[Text | str] = [say.COLUMN(), say.LEVEL(), *cluster_headings(k)]
    note = say.CATEGORIES_NOTE(counted=say.COUNTED[weights is not None]())
    return Listing("categories", say.CATEGORIES(), header, rows, note) if rows else None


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
    drawn = say.DRAWN_FROM(rows=found.resampled_rows) if found.resampled_rows else ""
    note = say.MEMBERSHIP_NOTE(resamples=RESAMPLES, drawn=drawn, sample=sample)
    return Listing(
        "membership", say.MEMBERSHIP(), header, [list(row) for row in zip(*columns, strict=True)], note
    )


def _units(compared: Comparison) -> Text:
    return say.IN_PERCENT() if compared.in_percent else say.IN_ORIGINAL_UNITS()


def cluster_headings(k: int) -> list[Text]:
    return [say.CLUSTER_NUMBER(number=number) for number in range(1, k + 1)]


def by_column(columns: Sequence[str], values: Floats) -> list[list[Cell]]:
    return [[name, *_cells(column)] for name, column in zip(columns, values.T, strict=True)]


def _cells(numbers: Iterable[Any]) -> list[Any]:
    array = np.asarray(numbers)
    return list(np.where(np.isfinite(array), array.astype(object), None).tolist())  # type: ignore[call-overload]
