"""The tables that SPSS's QUICK CLUSTER prints, and a few more, in no particular format."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from nearmean.analysis.choose.scores import centre_distances
from nearmean.analysis.choose.stability import RESAMPLES
from nearmean.analysis.describe.history import step_title
from nearmean.engine.kernels.arrays import Floats
from nearmean.wording import Text
from nearmean.wording import listings as say

if TYPE_CHECKING:
    from nearmean.analysis.result import Analysis

Cell = Text | str | int | float | None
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


def sizes(analysis: "Analysis") -> Listing:
    widths = _cells(analysis.diagnostics.cluster_silhouettes)
    rows: list[list[Cell]] = []
    for cluster, width in zip(analysis.clusters, widths, strict=True):
        typical = None if cluster.typical is None else analysis.row_label(cluster.typical)
        rows.append([cluster.number, cluster.name, cluster.size, 100 * cluster.share, width, typical])
    if trimmed := analysis.n_rows - sum(cluster.size for cluster in analysis.clusters):
        rows.append([0, say.TRIMMED(), trimmed, 100 * trimmed / analysis.n_rows, None, None])
    header = [say.CLUSTER(), say.NAME(), say.SIZE(), say.PERCENT(), say.SILHOUETTE(), say.TYPICAL()]
    return Listing("sizes", say.SIZES(), [*header], rows)


def centres(analysis: "Analysis") -> Listing:
    compared = analysis.comparison
    values = np.vstack([compared.centres, compared.overall])
    header: list[Text | str] = [say.COLUMN(), *_numbers(analysis), say.OVERALL()]
    note = _units(analysis) if analysis.is_linear or compared.in_percent else say.MEMBER_MEANS()
    return Listing("centres", say.CENTRES(), header, _by_column(analysis, values), note)


def spread(analysis: "Analysis") -> Listing:
    header: list[Text | str] = [say.COLUMN()]
    values = []
    for cluster in analysis.clusters:
        header += [say.MEAN_OF(number=cluster.number), say.SD_OF(number=cluster.number)]
        values += [cluster.mean, cluster.sd]
    return Listing(
        "spread", say.SPREAD(), header, _by_column(analysis, np.array(values)), say.IN_ORIGINAL_UNITS()
    )


def k_scores(analysis: "Analysis") -> Listing | None:
    if (choice := analysis.choice) is None:
        return None
    header: list[Text | str] = ["k", "SSE", say.EXPLAINED(), say.SILHOUETTE(), "CH", "DB", "Gap"]
    rows: list[list[Cell]] = [
        [score.k, *_cells([score.sse, 100 * score.explained, *astuple(score)[3:-1]]), score.smallest]
        for score in choice.scores
    ]
    note = say.K_SCORES_NOTE(sample=choice.sample_note or "")
    return Listing("k_scores", say.K_SCORES(), [*header, say.STABILITY(), say.SMALLEST()], rows, note)


def initial_centres(analysis: "Analysis") -> Listing:
    start, linear = analysis.fit.start, analysis.is_linear
    rows = _by_column(analysis, analysis.scaling.restore(start) if linear else start)
    note = say.IN_ORIGINAL_UNITS() if linear else say.IN_SCALED_UNITS()
    return Listing("initial_centres", say.INITIAL_CENTRES(), [say.COLUMN(), *_numbers(analysis)], rows, note)


def history(analysis: "Analysis") -> Listing:
    rows: list[list[Cell]] = [
        [step_title(step.kind, index), step.sse, *_cells(np.linalg.norm(step.centres - last.centres, axis=1))]
        for index, (last, step) in enumerate(pairwise(analysis.fit.history), 1)
    ]
    return Listing(
        "history", say.HISTORY(), [say.STEP(), "SSE", *_numbers(analysis)], rows, say.HISTORY_NOTE()
    )


def between_centres(analysis: "Analysis") -> Listing:
    names = _numbers(analysis)
    rows: list[list[Cell]] = [
        [name, *_cells(row)] for name, row in zip(names, centre_distances(analysis.fit.centres), strict=True)
    ]
    return Listing(
        "centre_distances", say.CENTRE_DISTANCES(), [say.CLUSTER(), *names], rows, say.IN_SCALED_UNITS()
    )


def anova(analysis: "Analysis") -> Listing | None:
    from scipy.special import fdtrc

    if analysis.k == 1:
        return None
    found = analysis.comparison.moments
    counts, means = found.counts, np.nan_to_num(found.means)
    cells, groups = counts.sum(axis=0), (counts > 0).sum(axis=0)
    between_df, within_df = groups - 1, cells - groups
    with np.errstate(divide="ignore", invalid="ignore"):
        between = (counts * (means - found.overall) ** 2).sum(axis=0) / between_df
        within = found.squares.sum(axis=0) / within_df
        ratio = between / within
    figures = (between, between_df, within, within_df, ratio, fdtrc(between_df, within_df, ratio))
    rows = [list(row) for row in zip(analysis.table.columns, *map(_cells, figures), strict=True)]
    header: list[Text | str] = [
        say.COLUMN(),
        say.BETWEEN(),
        say.BETWEEN_DF(),
        say.WITHIN(),
        say.WITHIN_DF(),
        "F",
        "p",
    ]
    return Listing("anova", say.ANOVA(), header, rows, say.ANOVA_NOTE(units=_units(analysis)))


def categories(analysis: "Analysis") -> Listing | None:
    rows: list[list[Cell]] = []
    for category in analysis.table.categories:
        levels: list[Cell] = [*category.levels, say.BLANK()]
        counts = np.zeros((len(levels), analysis.k + 1), int)
        np.add.at(counts, (category.codes, analysis.numbers), 1)
        counts = counts[:, 1:]
        totals = counts.sum(axis=1)
        commonest = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        rows += [[category.name, levels[j], *counts[j].tolist()] for j in np.sort(commonest[:MOST_LEVELS])]
        if len(commonest) > MOST_LEVELS:
            rows.append([category.name, say.OTHERS(), *counts[commonest[MOST_LEVELS:]].sum(axis=0).tolist()])
    header: list[Text | str] = [say.COLUMN(), say.LEVEL(), *_numbers(analysis)]
    return Listing("categories", say.CATEGORIES(), header, rows, say.CATEGORIES_NOTE()) if rows else None


def membership(analysis: "Analysis", limit: int | None) -> Listing:
    found, first, yes = analysis.diagnostics, slice(limit), say.YES()
    columns = (
        map(analysis.row_label, range(len(analysis.numbers))[first]),
        analysis.numbers[first].tolist(),
        analysis.distances[first].tolist(),
        _cells(found.silhouette[first]),
        [number or None for number in found.second[first].tolist()],
        _cells(found.stability[first]),
        [yes if far else None for far in analysis.outliers[first].tolist()],
    )
    header: list[Text | str] = [analysis.table.name_column or say.ROW(), say.CLUSTER(), say.DISTANCE()]
    header += [say.SILHOUETTE(), say.SECOND(), say.STABILITY(), say.OUTLIER()]
    sample = say.REFERENCE(rows=found.sample) if found.sample else ""
    note = say.MEMBERSHIP_NOTE(resamples=RESAMPLES, sample=sample)
    return Listing(
        "membership", say.MEMBERSHIP(), header, [list(row) for row in zip(*columns, strict=True)], note
    )


BUILDERS: dict[str, Callable[["Analysis"], Listing | None]] = {
    "sizes": sizes,
    "centres": centres,
    "spread": spread,
    "k_scores": k_scores,
    "initial_centres": initial_centres,
    "history": history,
    "centre_distances": between_centres,
    "anova": anova,
    "categories": categories,
}


def _units(analysis: "Analysis") -> Text:
    return say.IN_PERCENT() if analysis.comparison.in_percent else say.IN_ORIGINAL_UNITS()


def _numbers(analysis: "Analysis") -> list[Text]:
    return [say.CLUSTER_NUMBER(number=number) for number in range(1, analysis.k + 1)]


def _by_column(analysis: "Analysis", values: Floats) -> list[list[Cell]]:
    return [[name, *_cells(column)] for name, column in zip(analysis.table.columns, values.T, strict=True)]


def _cells(numbers: Iterable[Any]) -> list[Any]:
    array = np.asarray(numbers)
    return list(np.where(np.isfinite(array), array.astype(object), None).tolist())  # type: ignore[call-overload]
