"""The tables and sentences on what was clustered in the columns' place: scores, or principal components."""

from collections.abc import Sequence

import numpy as np

from nearmean.analysis.describe.listings import Cell, Listing, by_column
from nearmean.analysis.describe.numerals import stated_p
from nearmean.analysis.prepare.components import Spectrum
from nearmean.table import Table
from nearmean.wording import Text, explaining, listings, reading
from nearmean.wording.analysis import components as say
from nearmean.wording.analysis import surveys

_LEAST_KMO = 0.5
_LISTED_COMPONENTS = 20
"""Or as many as were kept."""


def scores_listing(table: Table) -> Listing | None:
    rows: list[list[Cell]] = []
    for score in table.survey.scores if table.survey else ():
        items = [surveys.REVERSED(item=one) if one in table.recipe.reversed else one for one in score.items]
        alpha = None if np.isnan(score.alpha) else score.alpha
        rows.append([score.name, explaining.ALL(names=items), len(items), alpha])
    header: list[Text | str] = [surveys.SCORE(), surveys.ITEMS(), surveys.COUNT(), "Cronbach's α"]
    return Listing("scores", surveys.SCORES(), header, rows, surveys.SCORES_NOTE()) if rows else None


def on_components(spectrum: Spectrum) -> list[Text]:
    count, found = len(spectrum.axes), spectrum.adequacy
    told = [say.CLUSTERED(columns=len(spectrum.shares), count=count, share=spectrum.shares[:count].sum())]
    if found is None:
        return [*told, say.SINGULAR()]
    told.append(say.ADEQUACY(kmo=found.kmo, df=found.df, statistic=found.statistic, p=stated_p(found.p)))
    return [*told, say.UNSUITED()] if found.kmo < _LEAST_KMO else told


def variances_listing(spectrum: Spectrum) -> Listing:
    figures = np.column_stack([spectrum.eigenvalues, 100 * spectrum.shares, 100 * spectrum.shares.cumsum()])
    shown = figures[: max(_LISTED_COMPONENTS, len(spectrum.axes))].tolist()
    rows: list[list[Cell]] = [[number, *row] for number, row in enumerate(shown, 1)]
    header: list[Text | str] = [say.COMPONENT(), say.EIGENVALUE(), say.SHARE(), say.CUMULATIVE()]
    return Listing(
        "components", say.VARIANCES(), header, rows, say.NOTE(text=reading.sentences(on_components(spectrum)))
    )


def loadings_listing(spectrum: Spectrum, columns: Sequence[str]) -> Listing:
    values = spectrum.loadings.T
    numbers = [say.NUMBERED(number=number) for number in range(1, len(values) + 1)]
    rows = by_column(columns, np.vstack([values, (values**2).sum(axis=0)]))
    header: list[Text | str] = [listings.COLUMN(), *numbers, say.COMMUNALITY()]
    return Listing("loadings", say.LOADINGS(), header, rows, say.LOADINGS_NOTE())
