"""The reading decisions to check: those that were close, and those on which the whole result rests."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from nearmean.analysis.reproduce import quoted
from nearmean.analysis.result import Analysis
from nearmean.declaring import flag
from nearmean.table.cells import numbers as cells
from nearmean.table.value import Doubt
from nearmean.wording import Text, reading
from nearmean.wording.table import roles as say

SHOWN = 5
_EXPLAINED, _AHEAD = 0.6, 2
"""A column decides alone if the clusters explain this share of its variance, and twice that of any other."""


@dataclass(frozen=True)
class Question:
    """A doubt as it is put to the user."""

    doubt: Doubt
    is_decisive: bool

    def option(self, *, keep: bool) -> tuple[str, str]:
        """The name and the value of the option that keeps the column or the rows, or leaves them out."""
        name, column = "keep" if keep else "drop", self.doubt.column
        return (name, column) if column else (f"{name}_rows", ",".join(map(str, self.doubt.lines)))

    @property
    def subject(self) -> Text:
        doubt, lines = self.doubt, reading.some(self.doubt.lines)
        if doubt.column:
            return say.A_COLUMN(column=doubt.column)
        return (
            say.A_NAMED_ROW(name=cells.quoted(doubt.row), lines=lines)
            if doubt.row
            else say.A_ROW(lines=lines)
        )

    @property
    def text(self) -> Text:
        """One sentence, with the option that does the other thing."""
        name, value = self.option(keep=not self.doubt.is_kept)
        phrase = say.DECISIVE if self.is_decisive else say.KEPT if self.doubt.is_kept else say.LEFT_OUT
        suspected = say.SUSPECTED[self.doubt.suspected]()
        return phrase(subject=self.subject, suspected=suspected, other=f"{flag(name)} {quoted(value)}")


def questions_on(analyses: Iterable[Analysis]) -> list[Question]:
    """Those that decide the clusters come first. The groups of --by share their doubts about columns."""
    decisive: dict[Doubt, bool] = {}
    for analysis in analyses:
        for doubt in analysis.table.doubts:
            decisive[doubt] = decisive.get(doubt) or _decides_alone(analysis, doubt)
    found = [Question(doubt, alone) for doubt, alone in decisive.items() if alone or doubt.is_close]
    return sorted(found, key=lambda question: not question.is_decisive)


def first_doubts(analyses: Iterable[Analysis]) -> list[Text]:
    texts = [question.text for question in questions_on(analyses)]
    return texts if len(texts) <= SHOWN else [*texts[:SHOWN], say.MORE_DOUBTS(count=len(texts) - SHOWN)]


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
