"""Test the columns that took no part against the clusters: --profile."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nearmean.analysis.describe.listings import Cell, Listing, cluster_headings
from nearmean.analysis.describe.numerals import format_numbers, format_share, stated_p
from nearmean.analysis.evidence.agreement import cross_table
from nearmean.analysis.evidence.effects import Effects
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Category, Table
from nearmean.table.moments import Moments, as_repeats
from nearmean.table.value import Measure
from nearmean.wording import Text, listings
from nearmean.wording.analysis import surveys as say

SIGNIFICANT = 0.05
_FEW_EXPECTED, _MOST_WITH_FEW = 5, 0.2
"""Cochran's (1954) rule for when χ² is a fair approximation."""


@dataclass(frozen=True)
class Profiled:
    column: str
    test: Literal["chi2", "anova"]
    statistic: float
    """NaN where there is nothing to test, as are `p` and `effect`."""
    p: float
    effect: float
    """Cramér's V, or η²."""
    lines: list[list[Cell]]
    """A title, and a cell for each cluster."""
    finding: Text | None


def profiled(table: Table, labels: Indices, k: int) -> list[Profiled]:
    return [
        _of_category(one, labels, k, table.weights)
        if isinstance(one, Category)
        else _of_measure(one, labels, k, table.weights)
        for one in table.profiled
    ]


def _of_category(category: Category, labels: Indices, k: int, weights: Floats | None) -> Profiled:
    from scipy.special import chdtrc

    counts = cross_table(category.codes, labels, as_repeats(weights, len(labels)), (len(category.levels), k))
    levels = [level for level, own in zip(category.levels, counts, strict=True) if own.any()]
    counts = counts[counts.any(axis=1)]
    clusters = np.flatnonzero(counts.any(axis=0))
    shares = counts / np.where(counts.any(axis=0), counts.sum(axis=0), 1)
    lines: list[list[Cell]] = [
        [level, *(f"{count:,.0f} ({format_share(share)})" for count, share in zip(*own, strict=True))]
        for level, *own in zip(levels, counts, shares, strict=True)
    ]
    counts, shares = counts[:, clusters], shares[:, clusters]
    if min(counts.shape) < 2:
        return Profiled(category.name, "chi2", np.nan, np.nan, np.nan, lines, None)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    terms = (counts - expected) ** 2 / expected
    statistic, df = float(terms.sum()), (len(levels) - 1) * (len(clusters) - 1)
    p, effect = (
        float(chdtrc(df, statistic)),
        float(np.sqrt(statistic / counts.sum() / (min(counts.shape) - 1))),
    )
    rough = say.ROUGH() if (expected < _FEW_EXPECTED).mean() > _MOST_WITH_FEW else ""
    test = say.CHI_SQUARED(df=df, statistic=statistic, p=stated_p(p), effect=effect, rough=rough)
    level = int(terms.sum(axis=1).argmax())
    own = shares[level]
    finding = say.LEVEL_DIFFERS(
        column=category.name,
        test=test,
        level=levels[level],
        high=format_share(own.max()),
        low=format_share(own.min()),
        most=clusters[own.argmax()] + 1,
        least=clusters[own.argmin()] + 1,
    )
    finding = finding if p < SIGNIFICANT else say.NO_DIFFERENCE(column=category.name, test=test)
    return Profiled(category.name, "chi2", statistic, p, effect, lines, finding)


def _of_measure(measure: Measure, labels: Indices, k: int, weights: Floats | None) -> Profiled:
    moments = Moments.by_cluster(measure.numbers[:, None], labels, k, weights)
    found, means, sds = Effects.of(moments), moments.means[:, 0], moments.sds[:, 0]
    figures = format_numbers(np.concatenate([means, sds]))
    cells = [
        None
        if np.isnan(means[at])
        else figures[at]
        if np.isnan(sds[at])
        else f"{figures[at]} ± {figures[k + at]}"
        for at in range(k)
    ]
    statistic, p, effect, finding = float(found.f[0]), float(found.p[0]), float(found.eta_squared[0]), None
    if not np.isnan(p):
        degrees = {"df": found.between_df[0], "within_df": found.within_df[0]}
        test = say.ANOVA(**degrees, statistic=statistic, p=stated_p(p), effect=effect)
        most, least = np.nanargmax(means), np.nanargmin(means)
        finding = say.MEAN_DIFFERS(
            column=measure.name,
            test=test,
            high=figures[most],
            low=figures[least],
            most=most + 1,
            least=least + 1,
        )
        finding = finding if p < SIGNIFICANT else say.NO_DIFFERENCE(column=measure.name, test=test)
    return Profiled(measure.name, "anova", statistic, p, effect, [[say.MEAN_AND_SD(), *cells]], finding)


def profile_listing(found: list[Profiled], table: Table, k: int) -> Listing | None:
    rows: list[list[Cell]] = []
    for one in found:
        test: list[Cell] = [
            value if np.isfinite(value) else None for value in (one.statistic, one.p, one.effect)
        ]
        rows += [[one.column, *line, *(test if line is one.lines[0] else [None] * 3)] for line in one.lines]
    header: list[Text | str] = [listings.COLUMN(), listings.LEVEL(), *cluster_headings(k)]
    note = say.PROFILE_NOTE(sample=say.ON_SAMPLE(rows=len(table.values)) if table.is_sample else "")
    return (
        Listing("profile", say.PROFILE(), [*header, say.STATISTIC(), "p", say.EFFECT()], rows, note)
        if rows
        else None
    )
