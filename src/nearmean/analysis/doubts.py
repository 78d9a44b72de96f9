"""What the user should check: close reading decisions, cells that look mistyped and unsound scores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from nearmean.analysis.choose.dips import FEWEST_ROWS
from nearmean.analysis.describe.numerals import format_number
from nearmean.analysis.prepare.slips import MOST_ROWS, find_slips
from nearmean.analysis.reproduce import quoted
from nearmean.analysis.result import Analysis
from nearmean.declaring import flag
from nearmean.table.cells import numbers as cells
from nearmean.table.options import row_numbers
from nearmean.table.value import Doubt
from nearmean.wording import Text, reading
from nearmean.wording.table import roles as say

SHOWN = 5
_EXPLAINED, _AHEAD = 0.6, 2
"""A column decides alone if the clusters explain this share of its variance, and twice that of any other."""
_LEAST_ALPHA = 0.5
"""Below this Cronbach's α, a score is by custom unacceptable."""


@dataclass(frozen=True)
class Question:
    """A doubt as it is put to the user."""

    doubt: Doubt
    is_decisive: bool
    """Whether the clusters may be owing to it. Then they are called neither clear nor firm."""
    finding: Text | None = None
    """What was seen, if the doubt is not about a role."""

    @property
    def is_keep_or_drop(self) -> bool:
        """Whether keeping or dropping its subject settles it. A score's items need another remedy."""
        return self.finding is None or self.doubt.column is None

    def option(self, *, keep: bool) -> tuple[str, str]:
        """The name and the value of the option that keeps the column or the rows, or leaves them out."""
        name, column = "keep" if keep else "drop", self.doubt.column
        return (name, column) if column else (f"{name}_rows", ",".join(map(str, self.doubt.lines)))

    @property
    def text(self) -> Text:
        """One sentence, with the option that does the other thing."""
        if self.finding:
            return self.finding
        name, value = self.option(keep=not self.doubt.is_kept)
        phrase = say.DECISIVE if self.is_decisive else say.KEPT if self.doubt.is_kept else say.LEFT_OUT
        suspected = say.SUSPECTED[self.doubt.suspected]()
        return phrase(
            subject=_subject(self.doubt), suspected=suspected, other=f"{flag(name)} {quoted(value)}"
        )


def questions_on(analyses: Iterable[Analysis]) -> list[Question]:
    """Those that decide the clusters come first. The groups of --by share their doubts about columns."""
    found: dict[Doubt, Question] = {}
    for analysis in analyses:
        for question in (*_on_roles(analysis), *_on_scores(analysis), *_on_slips(analysis)):
            if question.is_decisive or question.doubt not in found:
                found[question.doubt] = question
    asked = (question for question in found.values() if question.is_decisive or question.doubt.is_close)
    return sorted(asked, key=lambda question: not question.is_decisive)


def first_doubts(analyses: Iterable[Analysis]) -> list[Text]:
    texts = [question.text for question in questions_on(analyses)]
    return texts if len(texts) <= SHOWN else [*texts[:SHOWN], say.MORE_DOUBTS(count=len(texts) - SHOWN)]


def _subject(doubt: Doubt) -> Text:
    if doubt.column:
        return say.A_COLUMN(column=doubt.column)
    lines = reading.some(doubt.lines)
    return say.A_NAMED_ROW(name=cells.quoted(doubt.row), lines=lines) if doubt.row else say.A_ROW(lines=lines)


def _on_roles(analysis: Analysis) -> Iterator[Question]:
    return (Question(doubt, _decides_alone(analysis, doubt)) for doubt in analysis.table.doubts)


def _on_scores(analysis: Analysis) -> Iterator[Question]:
    for score in analysis.table.survey.scores if analysis.table.survey else ():
        is_unsound = score.alpha < _LEAST_ALPHA
        is_decisive = is_unsound and score.name in analysis.source_columns
        for item in score.opposed:
            finding = say.OPPOSED(item=item, name=score.name, typed=quoted(item))
            yield Question(Doubt("reversed", True, True, item), is_decisive, finding)
        if is_unsound and not score.opposed:
            finding = say.UNRELIABLE(name=score.name, alpha=score.alpha)
            yield Question(Doubt("unreliable", True, True, score.name), is_decisive, finding)


def _on_slips(analysis: Analysis) -> Iterator[Question]:
    """Not on a row that is in no cluster, or that --keep-rows vouches for."""
    table, reading_options = analysis.table, analysis.asked.reading
    if table.n_rows > MOST_ROWS or table.recipe.per or table.standardised or table.vector_column is not None:
        return
    rows, columns = np.flatnonzero(analysis.labels >= 0), np.flatnonzero(table.is_number)
    for slip in find_slips(table.values[np.ix_(rows, columns)]):
        row, column = rows[slip.row], columns[slip.column]
        if (line := int(table.lines[row])) in row_numbers(reading_options.keep_rows):
            continue
        doubt = Doubt(
            "typo", True, True, row=table.row_label(row) if table.read_names else None, lines=(line,)
        )
        finding = say.MISTYPED(
            subject=_subject(doubt),
            column=table.columns[column],
            value=format_number(table.values[row, column], 6),
            expected=format_number(slip.expected, 2),
            line=line,
        )
        yield Question(doubt, bool(analysis.groups.rows[analysis.labels[row]] < FEWEST_ROWS), finding)


def _decides_alone(analysis: Analysis, doubt: Doubt) -> bool:
    if not doubt.is_kept or analysis.k < 2:
        return False
    if doubt.column is None:  # the rows make up a cluster by themselves
        labels = analysis.labels[np.isin(analysis.table.lines, doubt.lines)]
        counts = np.bincount(labels[labels >= 0], minlength=analysis.k)
        return bool(((counts > 0) & (counts == analysis.groups.rows)).any())
    columns, moments = analysis.source_columns, analysis.groups.points
    if doubt.column not in columns or not 1 < len(columns) == moments.means.shape[1]:
        return False
    total = moments.pooled().squares
    explained = 1 - np.divide(moments.squares.sum(axis=0), total, out=np.ones(len(total)), where=total > 0)
    place = columns.index(doubt.column)
    return bool(explained[place] >= max(_EXPLAINED, _AHEAD * np.delete(explained, place).max()))
