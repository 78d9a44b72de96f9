"""What keeps a result from being called clear or firm, however well its clusters are parted."""

from dataclasses import replace

import numpy as np

from nearmean.analysis.choose.dips import FEWEST_ROWS
from nearmean.analysis.doubts import questions_on
from nearmean.analysis.evidence.effects import Effects
from nearmean.analysis.evidence.findings import numbered
from nearmean.analysis.result import Analysis
from nearmean.table.moments import Moments
from nearmean.wording import Text
from nearmean.wording import choosing as say

_MIXED = 0.05
"""A cluster is all zeros in a column, or has none, if no more than this share of its rows are otherwise."""
_ALIKE = 0.15
"""Clusters that explain less of a column's variance hardly differ in it."""
_FEWEST_AMOUNTS = 10


def with_reservations(analysis: Analysis) -> Analysis:
    is_in_doubt = any(question.is_decisive for question in questions_on([analysis]))
    choice = analysis.choice
    if choice and choice.structure != "none":
        reservation = say.IN_DOUBT() if is_in_doubt else _on_zeros(analysis) or _on_tiny_clusters(analysis)
        if reservation:
            choice = replace(choice, structure="weak", reservation=reservation)
    is_changed = is_in_doubt or choice is not analysis.choice
    return replace(analysis, choice=choice, is_in_doubt=is_in_doubt) if is_changed else analysis


def _on_tiny_clusters(analysis: Analysis) -> Text | None:
    """The verdict rests on the gaps between the other clusters alone."""
    tiny = np.flatnonzero(analysis.groups.rows < FEWEST_ROWS) + 1
    if not (len(tiny) and analysis.choice and analysis.choice.structure == "clear"):
        return None
    return say.BUT_TINY(clusters=numbered(tiny.tolist()))


def _on_zeros(analysis: Analysis) -> Text | None:
    """Logarithms open a gap between zero and any amount, even where all the amounts are one cloud."""
    table, labels = analysis.table, analysis.labels
    if analysis.scaling.kind != "log" or not (table.moments.lows == 0).any():
        return None
    shares = Moments.by_cluster((table.values == 0).astype(float), labels, analysis.k, table.weights).means
    is_zero = shares >= 1 - _MIXED
    parts = (is_zero | (shares <= _MIXED)).all(axis=0) & is_zero.any(axis=0) & ~is_zero.all(axis=0)
    parting = [at for at in np.flatnonzero(parts) if len(np.unique(table.values[:, at])) > _FEWEST_AMOUNTS]
    if not parting or len(np.unique(is_zero[:, parting], axis=0)) < analysis.k:
        return None
    effects = Effects.of(analysis.groups.points)
    if np.delete(effects.between > _ALIKE * (effects.between + effects.within), parting).any():
        return None
    return say.BY_ZEROS(columns=[table.columns[at] for at in parting])
