"""What the page's script draws: the map, the profiles and the replay."""

from typing import Any

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D

from nearmean.analysis import Analysis, DrawnStep, format_numbers
from nearmean.analysis.describe.history import step_title
from nearmean.analysis.describe.labels import WIDEST, has_named_columns
from nearmean.engine.kernels.arrays import Floats
from nearmean.report import summary
from nearmean.report.captions import figure_notes
from nearmean.report.figures import Gallery, Lettering, profiles, scatter, style
from nearmean.report.figures.view import FEW_ROWS, centre_positions, named_rows, row_positions, view_corners
from nearmean.report.plain import paragraph, printable
from nearmean.table.ordered import is_ordered
from nearmean.wording import Text
from nearmean.wording import report as say
from nearmean.wording.report import figures

_MOST_COLUMNS = 20


def overview(lettering: Lettering) -> dict[str, Any]:
    analysis, view = lettering.analysis, lettering.analysis.projection
    points, corners = row_positions(analysis), view_corners(analysis, all_steps=False)
    names = map(analysis.row_label, view.rows)
    notes = map(analysis.worded, filter(None, figure_notes(analysis, "map")))
    return {
        "title": lettering.say(figures.TITLES["clusters"]()),
        "note": paragraph(notes, lettering.language),
        "corners": corners.tolist(),
        "axes": [lettering.say(title, 44) for title in view.axes],
        "aspect": view.aspect,
        "size": scatter.dot_size(len(points)) * 1.5,
        "isSparse": len(points) <= FEW_ROWS,
        "points": _within(corners, points),
        "numbers": analysis.numbers[view.rows].tolist(),
        "centres": _within(corners, centre_positions(view.centres)),
        "names": [
            lettering.say(name if summary.has_names(analysis) else say.ROW(name=name)) for name in names
        ],
        "named": named_rows(analysis).tolist(),
        "labels": [
            lettering.say(figures.TRIMMED()),
            *(lettering.say(cluster.label) for cluster in analysis.clusters),
        ],
        "profiles": _profiles(lettering)
        if has_named_columns(analysis.table) and not is_ordered(analysis.table.columns)
        else None,
    }


def _profiles(lettering: Lettering) -> dict[str, Any]:
    analysis, labels = lettering.analysis, lettering.analysis.column_labels
    drawn, names = profiles.most_telling(analysis, _MOST_COLUMNS), analysis.table.columns
    some = figures.SOME_COLUMNS(columns=len(names), drawn=len(drawn))
    values = np.array([cluster.profile[drawn] for cluster in analysis.clusters]).round(3)
    return {
        "title": lettering.say(figures.STANDARDISED_CENTRE()),
        "note": lettering.say(some) if len(drawn) < len(names) else "",
        "columns": [[lettering.column(names[at], WIDEST), printable(labels[names[at]].full)] for at in drawn],
        "values": np.where(np.isnan(values), None, values).tolist(),  # type: ignore[call-overload]
    }


def replay(lettering: Lettering) -> dict[str, Any]:
    """Centres are placed as on the map. `within` places the map's corners in the replay's wider view."""
    analysis, view = lettering.analysis, lettering.analysis.projection
    corners, wider = (view_corners(analysis, all_steps) for all_steps in (False, True))
    errors = format_numbers(frame.sse for frame in view.frames)
    return {
        "corners": wider.tolist(),
        "within": _within(wider, corners),
        "frames": [
            {
                "title": lettering.say(say.STEP(step=_step(analysis, frame), sse=error)),
                "search": frame.kind == "search",
                "centres": _within(corners, centre_positions(frame.centres)),
                "moves": _moves(before, frame),
            }
            for before, frame, error in zip([None, *view.frames[:-1]], view.frames, errors, strict=True)
        ],
    }


def _step(analysis: Analysis, frame: DrawnStep) -> Text:
    in_vain = frame.kind == "search" and analysis.fit.search and not analysis.fit.search.gain > 0
    return say.SEARCH_IN_VAIN() if in_vain else step_title(frame.kind, frame.iteration)


def _moves(before: DrawnStep | None, frame: DrawnStep) -> list[list[int]]:
    """Each row that changed cluster, with its new one: late steps move few, so the file stays small."""
    rows = np.flatnonzero(frame.numbers != (before.numbers if before else -1))
    return list(np.column_stack([rows, frame.numbers[rows]]).tolist())


def _within(corners: Floats, positions: Floats) -> list[list[float]]:
    """Positions as fractions of the view, from its lower left corner."""
    return list(((positions - corners[0]) / (corners[1] - corners[0])).round(4).tolist())


def placement(gallery: Gallery, name: str) -> list[list[float]]:
    """Where the corners of the map fall in a figure, so that the script can find its dots."""
    figure, corners = gallery.figure(name), view_corners(gallery.lettering.analysis, all_steps=False)
    figure.axes[0].apply_aspect()
    return list(
        (figure.axes[0].transData + figure.transFigure.inverted()).transform(corners).round(5).tolist()
    )


def mark(number: int) -> dict[str, str]:
    """The figures' marker as an SVG path of unit size. Curves are enlarged before they are cut into lines."""
    shape = MarkerStyle(style.marker(number))
    [corners] = shape.get_path().to_polygons(shape.get_transform() + Affine2D().scale(30, -30))
    corners = corners * style.mark(number, 1)["markersize"] / 30
    return {
        "colour": style.colour(number),
        "path": "M" + "L".join(f"{x:.2f},{y:.2f}" for x, y in corners) + "Z",
    }
