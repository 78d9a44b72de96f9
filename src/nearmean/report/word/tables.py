"""The tables that a paper prints otherwise than the page does: shorter, or joined."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from nearmean.analysis import Analysis, Listing
from nearmean.analysis.describe.labels import has_named_columns
from nearmean.analysis.describe.listings import Cell
from nearmean.analysis.doubts import questions_on
from nearmean.analysis.evidence import listings
from nearmean.analysis.evidence.judgement import Judgement
from nearmean.report import summary
from nearmean.report.figures.profiles import most_telling
from nearmean.report.outline import MOST_TABLE_ROWS
from nearmean.report.plain import display_width, spoken
from nearmean.wording import Style, Text, explaining
from nearmean.wording.listings import IN_THE_FILE
from nearmean.wording.report import paper as say

_ALL_NAMED, _TYPICAL, _WIDEST_NAME = 200, 5, 16
_ALL_COLUMNS, _TELLING_COLUMNS = 45, 15


def is_short(analysis: Analysis) -> bool:
    """Whether every row can be named."""
    return len(analysis.numbers) == analysis.n_rows <= _ALL_NAMED


def of_columns(analysis: Analysis, key: str) -> Iterator[Listing]:
    """A listing with a line for each column. Of very many, only the most telling are kept."""
    if not has_named_columns(analysis.table) or (listing := analysis.optional_listing(key)) is None:
        return
    defines_labels = key == "variables" and IN_THE_FILE() in listing.header
    if len(listing.rows) > (MOST_TABLE_ROWS if defines_labels else _ALL_COLUMNS):
        note = say.SOME_LISTED(note=listing.note, columns=len(listing.rows), shown=_TELLING_COLUMNS)
        rows = [listing.rows[at] for at in most_telling(analysis, _TELLING_COLUMNS)]
        listing = replace(listing, rows=rows, note=note)
    yield listing


def without_repeated_names(listing: Listing) -> Listing:
    """A variable that takes several lines is named on the first."""
    if listing.key not in ("profile", "categories", "levels"):
        return listing
    pairs = pairwise([list[Cell]([None]), *listing.rows])
    return replace(listing, rows=[["" if row[0] == last[0] else row[0], *row[1:]] for last, row in pairs])


def members(analysis: Analysis) -> tuple[Listing, Text | None]:
    """The table of sizes with the members in place of the one typical row, and a remark on them."""
    sizes, has_names = analysis.listing("sizes"), summary.has_names(analysis)
    header = [*sizes.header[:2], "n", *sizes.header[3:5], *sizes.header[6:]]
    rows = [[*row[:5], *row[6:]] for row in sizes.rows]
    if not has_names and not is_short(analysis):
        return Listing("members", sizes.title, header, rows), None
    # Long names would leave the members no room, and the text gives them.
    if max(display_width(spoken(one.name, analysis.language)) for one in analysis.clusters) > _WIDEST_NAME:
        header, rows = [header[0], *header[2:]], [[row[0], *row[2:]] for row in rows]
    whole = has_names and is_short(analysis)
    groups = [*(cluster.members for cluster in analysis.clusters), np.flatnonzero(analysis.numbers == 0)]
    for row, own in zip(rows, groups, strict=False):
        row.append(explaining.ALL(names=list(map(analysis.row_label, own[: None if whole else _TYPICAL]))))
    header.append((say.MEMBERS if whole else say.TYPICAL_MEMBERS)())
    remark = summary.sample_note(analysis) if has_names else say.MEMBERS_BY_LINE()
    return Listing("members", say.MEMBERS_TITLE(), header, rows, say.MEMBERS_NOTE()), remark


def checks(analysis: Analysis, judged: Judgement) -> Iterator[Listing]:
    if judged.checks:
        evidence = analysis.evidence
        yield listings.checks(judged, len(evidence.variables), len(evidence.refit.rows), evidence.sample)


def reading(analyses: Iterable[Analysis]) -> Iterator[Listing]:
    """The doubts, and then the decisions. They are rendered here, since they speak of the file's own rows
    and columns, and of options."""
    first, *_ = analyses = list(analyses)
    lines = [(say.TO_CHECK(doubt=each.text), each.text.option) for each in questions_on(analyses)]
    lines += [(say.reworded(text), text.option) for text in summary.decisions(first)]
    rows: list[list[Cell]] = [
        [spoken(text.styled(Style.NO_OPTION), first.language), option] for text, option in lines
    ]
    if rows:
        yield Listing("reading", say.READING(), [say.STEP(), say.OPTION()], rows)
