"""The sections of the page, which the file and the app both show."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D

from nearmean.analysis import Analysis, DrawnStep, format_numbers
from nearmean.analysis.describe.history import step_title
from nearmean.analysis.grouped import Grouped
from nearmean.engine.kernels.arrays import Floats
from nearmean.report import summary
from nearmean.report.captions import rows_shown
from nearmean.report.figures import Gallery, Lettering, scatter, style
from nearmean.report.figures.view import centre_positions, row_positions, view_corners
from nearmean.report.outline import MOST_TABLE_ROWS, Framed, Section
from nearmean.report.page.assets import framed, language_tag, template
from nearmean.report.page.outline import first_sections, outline, side_by_side_sections
from nearmean.report.plain import paragraph, printable
from nearmean.report.text_tables import STUBS, TextTable
from nearmean.wording import Text
from nearmean.wording import report as say
from nearmean.wording.report import figures

MOST_DETAILED, MOST_MEMBERS = 50_000, 2_000_000
"""Rows past the first number are listed with only their cluster, and whether they are outliers."""
_PAGE_OF_MEMBERS = 60


def opening(lettering: Lettering) -> str:
    """The start of `sections`: the answer and the clusters in words. It needs no figure."""
    return _report(lettering, first_sections(lettering.analysis), is_whole=False)


def side_by_side(grouped: Grouped, pages: Sequence[str] = ()) -> str:
    """What compares the groups of --by, as a `.report` element, and then each group's own page, if given."""
    lettering, parts = Lettering(grouped.first), side_by_side_sections(grouped)
    for number, (value, page) in enumerate(zip(grouped.groups, pages, strict=False), 1):
        parts.append(Section(f"group-{number}", lettering.say(grouped.title(value)), [Framed(page)]))
    return _report(lettering, parts, is_whole=bool(pages), framed=framed)


def sections(gallery: Gallery) -> str:
    """One `.report` element. It has no inline script or style, and needs only `img-src data:` of a policy."""
    lettering = gallery.lettering
    analysis, language = lettering.analysis, lettering.language
    return _report(
        lettering,
        outline(analysis, MOST_DETAILED, MOST_MEMBERS),
        is_whole=True,
        page_of_members=_PAGE_OF_MEMBERS,
        members=lambda table: _members(lettering, table),
        replay=_replay(lettering),
        replay_hint=paragraph([say.REPLAY_HINT(), *rows_shown(analysis, all_steps=True)], language),
        image=lambda name: b64encode(gallery.image(name, "svg")).decode(),
        size=lambda name: (gallery.figure(name).get_size_inches() * 96).round().astype(int).tolist(),
        placement=lambda name: _placement(gallery, name),
    )


def _report(lettering: Lettering, parts: list[Section], **more: Any) -> str:
    analysis = lettering.analysis
    return template("sections.html").render(
        language=language_tag(lettering.language),
        analysis=analysis,
        has_names=summary.has_names(analysis),
        source=summary.source(analysis),
        sections=parts,
        marks=[_mark(number) for number in range(analysis.k + 1)],
        kind=lambda element: type(element).__name__,
        column_classes=_column_classes,
        stubs=STUBS,
        words={key: lettering.say(phrase()) for key, phrase in say.SCRIPT.items()},
        tell=lettering.say,
        say=say,
        **more,
    )


def _members(lettering: Lettering, detailed: TextTable) -> dict[str, Any]:
    analysis, rest = lettering.analysis, slice(len(detailed.rows), MOST_MEMBERS)
    names = analysis.row_names
    return {
        "rows": detailed.rows,
        "names": list(
            map(printable, names[rest]) if names else map(str, analysis.table.lines[rest].tolist())
        ),
        "numbers": analysis.numbers[rest].tolist(),
        "outliers": np.flatnonzero(analysis.outliers[rest]).tolist(),
    }


def _column_classes(table: TextTable) -> list[str]:
    """Numbers, short text that stays on one line, and long text that wraps."""
    columns = zip(table.numeric, replace(table, rows=table.rows[:MOST_TABLE_ROWS]).widths, strict=True)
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
        "aspect": view.aspect,
        "size": scatter.dot_size(len(points)) * 1.5,
        "points": _within(corners, points),
        "names": [
            lettering.say(name if summary.has_names(analysis) else say.ROW(name=name)) for name in names
        ],
        "labels": [
            lettering.say(figures.TRIMMED()),
            *(lettering.say(cluster.label) for cluster in analysis.clusters),
        ],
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


def _placement(gallery: Gallery, name: str) -> list[list[float]]:
    """Where the corners of the replay's view fall in a figure, so that the script can find its dots."""
    figure, corners = gallery.figure(name), view_corners(gallery.lettering.analysis, all_steps=True)
    figure.axes[0].apply_aspect()
    return list(
        (figure.axes[0].transData + figure.transFigure.inverted()).transform(corners).round(5).tolist()
    )
