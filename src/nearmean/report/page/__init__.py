"""The report as one HTML file that needs no network."""

from base64 import b64encode
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D

from nearmean.analysis import Frame, format_numbers
from nearmean.analysis.describe.history import step_title
from nearmean.engine.kernels.arrays import Floats
from nearmean.report import summary
from nearmean.report.captions import rows_shown
from nearmean.report.figures import Gallery, Lettering, scatter, style
from nearmean.report.figures.view import centre_positions, row_positions, view_corners
from nearmean.report.outline import outline
from nearmean.report.plain import paragraph
from nearmean.report.text_tables import TextTable
from nearmean.wording import figures
from nearmean.wording import report as say

MOST_MEMBERS = 50_000
_PAGE_OF_MEMBERS = 60


def render(gallery: Gallery) -> str:
    lettering, assets = gallery.lettering, files("nearmean.report.page")
    analysis, language = lettering.analysis, lettering.language
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.from_string((assets / "page.html").read_text("utf-8")).render(
        css=(assets / "page.css").read_text("utf-8"),
        script=(assets / "page.js").read_text("utf-8"),
        language="zh-CN" if language == "zh" else "en",
        analysis=analysis,
        source=summary.source(analysis),
        sections=outline(analysis, language, MOST_MEMBERS),
        page_of_members=_PAGE_OF_MEMBERS,
        marks=[_mark(number) for number in range(analysis.k + 1)],
        replay=_replay(lettering),
        replay_hint=paragraph([say.REPLAY_HINT(), *rows_shown(analysis, all_steps=True)], language),
        image=lambda name: b64encode(gallery.image(name, "svg")).decode(),
        size=lambda name: (gallery.figure(name).get_size_inches() * 96).round().astype(int).tolist(),
        placement=lambda name: _placement(gallery, name),
        kind=lambda element: type(element).__name__,
        column_classes=_column_classes,
        tell=lettering.say,
        say=say,
    )


def _column_classes(table: TextTable) -> list[str]:
    """Numbers, short text that stays on one line, and long text that wraps."""
    columns = zip(table.numeric, table.widths, strict=True)
    return ["n" if numeric else "long" if width > 20 else "t" for numeric, width in columns]


def _mark(number: int) -> dict[str, str]:
    """The figures' marker as an SVG path of unit size. Curves are enlarged before they are cut into lines."""
    shape = MarkerStyle(style.marker(number))
    [corners] = shape.get_path().to_polygons(shape.get_transform() + Affine2D().scale(30, -30))
    corners = corners * style.mark(number, 1)["markersize"] / 30
    return {
        "colour": style.colour(number),
        "path": "M" + "L".join(f"{x:.2f},{y:.2f}" for x, y in corners) + "Z",
    }


def _replay(lettering: Lettering) -> dict[str, Any]:
    analysis, view = lettering.analysis, lettering.analysis.projection
    points, corners = row_positions(analysis), view_corners(analysis, all_steps=True)
    errors = format_numbers(frame.sse for frame in view.frames)
    names = [analysis.row_label(row) for row in view.rows]
    return {
        "corners": corners.tolist(),
        "axes": [lettering.say(title, 44) for title in view.axes],
        "size": scatter.dot_size(len(points)) * 1.5,
        "points": _within(corners, points),
        "names": [lettering.say(name if analysis.row_names else say.ROW(name=name)) for name in names],
        "labels": [
            lettering.say(figures.TRIMMED()),
            *(lettering.say(cluster.label) for cluster in analysis.clusters),
        ],
        "frames": [
            {
                "title": lettering.say(say.STEP(step=step_title(frame.kind, frame.iteration), sse=error)),
                "search": frame.kind == "search",
                "centres": _within(corners, centre_positions(frame.centres)),
                "moves": _moves(before, frame),
            }
            for before, frame, error in zip([None, *view.frames[:-1]], view.frames, errors, strict=True)
        ],
    }


def _moves(before: Frame | None, frame: Frame) -> list[list[int]]:
    """Each row that changed cluster, with its new one: late steps move few, so the file stays small."""
    rows = np.flatnonzero(frame.numbers != (before.numbers if before else -1))
    return list(np.column_stack([rows, frame.numbers[rows]]).tolist())


def _within(corners: Floats, positions: Floats) -> list[list[float]]:
    """Positions as fractions of the view, from its lower left corner."""
    return list(((positions - corners[0]) / (corners[1] - corners[0])).round(4).tolist())


def _placement(gallery: Gallery, name: str) -> list[list[float]]:
    """Where the corners of the replay's view fall in a figure, so that the script can find its dots."""
    figure, corners = gallery.figure(name), view_corners(gallery.lettering.analysis, all_steps=True)
    return list(
        (figure.axes[0].transData + figure.transFigure.inverted()).transform(corners).round(5).tolist()
    )
