"""The sentences that the page, the Word file and the workbook all carry."""

from nearmean.analysis import Analysis
from nearmean.version import __version__
from nearmean.wording import Text
from nearmean.wording import report as say


def source(analysis: Analysis) -> Text:
    sheet = analysis.table.sheet
    return (say.SOURCE_SHEET if sheet else say.SOURCE)(source=analysis.source, sheet=sheet)


def answer(analysis: Analysis) -> list[Text | None]:
    return [analysis.headline, analysis.choice.verdict if analysis.choice else None]


def reason(analysis: Analysis) -> Text:
    return analysis.choice.reason if analysis.choice else say.K_GIVEN(k=analysis.k)


def sample_note(analysis: Analysis) -> Text | None:
    sample = len(analysis.numbers)
    return say.ROWS_ARE_SAMPLE(sample=sample, rows=analysis.n_rows) if sample < analysis.n_rows else None


def made_with() -> Text:
    return say.MADE_WITH(version=__version__)
