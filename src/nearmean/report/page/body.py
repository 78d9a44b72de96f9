"""The sections of the page, which the file and the app both show."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nearmean.analysis.describe.listings import cluster_headings
from nearmean.analysis.describe.numerals import format_share
from nearmean.analysis.grouped import Grouped
from nearmean.report import summary
from nearmean.report.captions import rows_shown
from nearmean.report.figures import Gallery, Lettering
from nearmean.report.outline import MOST_TABLE_ROWS, GroupReport, Section
from nearmean.report.page import drawings
from nearmean.report.page.assets import language_tag, template
from nearmean.report.page.outline import SHADE_STEPS, first_sections, outline, side_by_side_sections
from nearmean.report.plain import paragraph, printable
from nearmean.report.text_tables import STUBS, TextTable
from nearmean.wording import report as say
from nearmean.wording.explaining import LABEL

MOST_DETAILED, MOST_MEMBERS = 50_000, 2_000_000
"""Rows past the first number are listed with only their cluster, and whether they are outliers."""
_PAGE_OF_MEMBERS = 60
_MOST_OPEN_CARDS = 4
"""More would not fit on the first screen, so they start folded."""


def opening(lettering: Lettering) -> str:
    """The start of `sections`: the answer, the picture and the cards. It needs no refit and no figure."""
    parts = first_sections(lettering.analysis)
    return _report(lettering, parts, is_whole=False, view=drawings.overview(lettering))


def side_by_side(grouped: Grouped, reports: Sequence[str] = ()) -> str:
    """What compares the groups of --by, as a `.report` element, and then each one's `sections`, if given."""
    lettering, parts = Lettering(grouped.first), side_by_side_sections(grouped)
    for number, (value, own) in enumerate(zip(grouped.groups, reports, strict=False), 1):
        parts.append(Section(f"group-{number}", lettering.say(grouped.title(value)), [GroupReport(own)]))
    return _report(lettering, parts, is_whole=bool(reports), last_of_opening="answer")


def sections(gallery: Gallery) -> str:
    """One `.report` element. It has no inline script or style, and needs only `img-src data:` of a policy."""
    lettering = gallery.lettering
    analysis, language = lettering.analysis, lettering.language
    return _report(
        lettering,
        outline(analysis, MOST_DETAILED, MOST_MEMBERS),
        is_whole=True,
        last_of_opening="clusters",
        view=drawings.overview(lettering),
        shade=lambda column, number: _shade(analysis.clusters[number - 1].profile[column]) if number else "",
        page_of_members=_PAGE_OF_MEMBERS,
        members=lambda table: _members(lettering, table),
        replay=drawings.replay(lettering),
        replay_hint=paragraph([say.REPLAY_HINT(), *rows_shown(analysis, all_steps=False)], language),
        image=lambda name: b64encode(gallery.image(name, "svg")).decode(),
        size=lambda name: (gallery.figure(name).get_size_inches() * 96).round().astype(int).tolist(),
        placement=lambda name: drawings.placement(gallery, name),
    )


def _report(lettering: Lettering, parts: list[Section], **more: Any) -> str:
    analysis = lettering.analysis
    numbers = {lettering.say(title): at for at, title in enumerate(cluster_headings(analysis.k), 1)}
    return template("sections.html").render(
        language=language_tag(lettering.language),
        analysis=analysis,
        has_names=summary.has_names(analysis),
        source=summary.source(analysis),
        sections=parts,
        marks=[drawings.mark(number) for number in range(analysis.k + 1)],
        kind=lambda element: type(element).__name__,
        column_classes=_column_classes,
        column_clusters=lambda table: list(map(numbers.get, table.header)),
        most_open_cards=_MOST_OPEN_CARDS,
        stubs=STUBS,
        words={key: lettering.say(phrase()) for key, phrase in say.SCRIPT.items()},
        tell=lettering.say,
        say=say,
        label=LABEL,
        share=format_share,
        **more,
    )


def _shade(deviations: float) -> str:
    """The class of a cell whose centre lies so many standard deviations from the mean."""
    depth = sum(abs(deviations) >= step for step in SHADE_STEPS)
    return f" shade-{'above' if deviations > 0 else 'below'}-{depth}" if depth else ""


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
