"""What the page, the Word file and the workbook say of an analysis, and what they keep back."""

import os
from dataclasses import replace
from pathlib import Path

from nearmean.analysis import Analysis, Listing
from nearmean.analysis.evidence import findings
from nearmean.analysis.reproduce import reproduce_line
from nearmean.version import __version__
from nearmean.wording import Text, reading
from nearmean.wording import report as say


def source(analysis: Analysis) -> Text:
    sheet = analysis.table.sheet
    return (say.SOURCE_SHEET if sheet else say.SOURCE)(source=analysis.source, sheet=sheet)


def answer(analysis: Analysis) -> list[Text | None]:
    agreement = analysis.label.findings[0] if analysis.label else None
    return [
        analysis.headline,
        analysis.worded(analysis.choice.verdict) if analysis.choice else None,
        agreement,
    ]


def upshot(analysis: Analysis) -> Text | None:
    judged = analysis.evidence.judgement
    return findings.upshot(judged) if judged else None


def is_superseded(analysis: Analysis) -> bool:
    """Whether the search replaced the partition that the start and the iterations led to."""
    return bool(analysis.fit.search and analysis.fit.search.gain > 0)


def reason(analysis: Analysis) -> Text:
    return analysis.worded(analysis.choice.reason) if analysis.choice else say.K_GIVEN(k=analysis.k)


def chosen_row(analysis: Analysis, listing: Listing) -> int | None:
    """The row to mark, in the table of scores for each k."""
    return [row[0] for row in listing.rows].index(analysis.k) if listing.key == "k_scores" else None


def has_names(analysis: Analysis) -> bool:
    """Without building them, which takes seconds for a million rows."""
    return analysis.table.read_names is not None


def sample_note(analysis: Analysis) -> Text | None:
    sample = len(analysis.numbers)
    return say.ROWS_ARE_SAMPLE(sample=sample, rows=analysis.n_rows) if sample < analysis.n_rows else None


def made_with() -> Text:
    return say.MADE_WITH(version=__version__)


def command(analysis: Analysis) -> str:
    """With no folders: their names may be those of a user or a client."""
    asked = analysis.asked
    if isinstance(asked.start, str | os.PathLike):
        asked = replace(asked, start=Path(asked.start).name)
    argument = (analysis.source or ".") if analysis.path else analysis.argument and "-"
    return reproduce_line(argument, asked, analysis.source_columns)


def decisions(analysis: Analysis) -> list[Text]:
    """A skipped line is not quoted if columns were left out, as its text may be a cell of theirs."""
    asked = analysis.asked.reading
    return [
        text.phrase(**text.values | {"first": "…"})
        if (asked.columns or asked.drop) and text.phrase in (reading.ABOVE, reading.BELOW)
        else text
        for text in analysis.decisions
    ]


def listing(analysis: Analysis, key: str) -> Listing | None:
    """None for the categories where `--columns` left them out, and for rules that tell nothing."""
    if key == "rules" and not analysis.evidence.has_telling_rules:
        return None
    return None if key == "categories" and analysis.asked.reading.columns else analysis.optional_listing(key)
