"""What a reader must know to read a figure rightly."""

import numpy as np

from nearmean.analysis import Analysis, format_number
from nearmean.analysis.describe.labels import has_named_columns
from nearmean.analysis.describe.projection import loadings
from nearmean.engine.kernels.arrays import Floats
from nearmean.report import summary
from nearmean.report.figures import curves, importance, profiles
from nearmean.report.figures.view import rows_out_of_view
from nearmean.table.ordered import is_ordered
from nearmean.wording import Text
from nearmean.wording.report import figures as say

_LOADINGS = 2


def figure_notes(analysis: Analysis, name: str) -> list[Text | None]:
    if name == "profiles" and is_ordered(analysis.table.columns):
        return curves.notes(analysis)
    if name in ("profiles", "importance"):
        figure, drawn = (
            (profiles, analysis.columns) if name == "profiles" else (importance, analysis.table.variables)
        )
        columns, most = len(drawn), figure.MOST_COLUMNS
        some = say.SOME_COLUMNS(columns=columns, drawn=most) if columns > most else None
        units = say.PROFILE_UNITS if analysis.scaling.is_linear else say.PROFILE_UNITS_TRANSFORMED
        return [units() if name == "profiles" else None, some]
    if name in ("choice", "elbow") and analysis.choice:
        return [say.CHOSEN(k=analysis.k), analysis.choice.sample_note]
    if name == "silhouette":
        found = analysis.diagnostics
        against = say.AGAINST_SAMPLE(rows=found.sample) if found.sample else None
        return [
            say.MEAN_SILHOUETTE(mean=found.mean_silhouette),
            say.ALONE() if any(cluster.size == 1 for cluster in analysis.clusters) else None,
            against,
            _sampled(analysis, len(analysis.numbers)),
        ]
    if name == "flowchart":
        return []
    return _scatter_notes(analysis, name)


def _scatter_notes(analysis: Analysis, name: str) -> list[Text | None]:
    view = analysis.projection
    notes: list[Text | None] = []
    if name == "iterations":
        jumped = view.frames[-1].kind == "search" and summary.is_superseded(analysis)
        notes += [say.PATHS(), say.JUMPS() if jumped else None]
    elif view.explained:
        notes.append(say.ON_COMPONENTS(columns=len(analysis.columns), share=sum(view.explained)))
        if name == "clusters" and has_named_columns(analysis.table):
            notes += [_loadings(analysis), None if analysis.scaling.is_linear else say.UNTRANSFORMED()]
    if view.cuts is not None:
        cuts = [format_number(cut).replace(",", "") for cut in view.cuts]
        notes += [say.CUTS(cuts=cuts) if cuts and name == "clusters" else None, say.ON_STRIP()]
    blanks = say.BLANKS_FILLED() if analysis.has_blanks else None
    return [*notes, blanks, *rows_shown(analysis, all_steps=name == "iterations")]


def _loadings(analysis: Analysis) -> Text:
    def strongest(correlations: Floats) -> list[Text]:
        return [
            say.WITH_LOADING(
                column=analysis.table.columns[at], loading=f"{correlations[at]:.2f}".replace("-", "−")
            )
            for at in np.argsort(-np.abs(correlations), kind="stable")[:_LOADINGS]
        ]

    first, second = map(strongest, loadings(analysis.projection, analysis.table.values))
    return say.LOADINGS(first=first, second=second)


def rows_shown(analysis: Analysis, all_steps: bool) -> list[Text | None]:
    far = rows_out_of_view(analysis, all_steps)
    sampled = _sampled(analysis, len(analysis.projection.rows)) if analysis.projection.sampled else None
    return [sampled, say.OUT_OF_VIEW(rows=far) if far else None]


def _sampled(analysis: Analysis, drawn: int) -> Text | None:
    return say.SAMPLED(drawn=drawn, rows=analysis.n_rows) if drawn < analysis.n_rows else None
