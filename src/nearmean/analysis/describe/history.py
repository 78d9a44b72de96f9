"""The steps of a fit as a textbook shows them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nearmean.analysis.describe.moments import group_means
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.wording import Text
from nearmean.wording import explaining as say

if TYPE_CHECKING:
    from collections.abc import Iterator

    from nearmean.analysis.result import Analysis


@dataclass(frozen=True)
class Stage:
    kind: str
    """"lloyd", "search", or "assign": rows going to their nearest centre after a run that was cut short."""
    title: Text
    centres: Floats
    """In original units."""
    numbers: Indices
    sse: float
    distance_sum: float
    """The sum of plain distances from the rows to their centres."""


def stages(analysis: "Analysis") -> "Iterator[Stage]":
    """What follows the start. The last stage is the answer."""
    fit, labels = analysis.fit, None
    for index, step in enumerate(fit.history[1:], 1):
        labels = members_at(analysis, index, slice(None))
        yield _stage(analysis, step.kind, step_title(step.kind, index), step.centres, labels, step.sse)
    if labels is None or not np.array_equal(labels, analysis.labels):
        yield _stage(analysis, "assign", say.STEP_ASSIGN(), fit.centres, analysis.labels, fit.sse)


def step_title(kind: str, index: int) -> Text:
    return {"start": say.STEP_START(), "search": say.STEP_SEARCH()}.get(kind, say.STEP_LLOYD(number=index))


def members_at(analysis: "Analysis", index: int, rows: Indices | slice) -> Indices:
    """The labels of these rows at a step. A large table keeps none, so they are found again."""
    history = analysis.fit.history
    step = history[index]
    if step.labels is not None:
        return step.labels[rows]
    if step.kind == "search":
        return analysis.labels[rows]
    labels, squares = analysis.space.take(rows).nearest(history[max(index - 1, 0)].centres)
    if trimmed := int(analysis.options.trim * len(labels)):
        labels[np.argpartition(squares, -trimmed)[-trimmed:]] = -1
    return labels


def in_original_units(analysis: "Analysis", centres: Floats, labels: Indices) -> Floats:
    """Where scaling cannot be undone for a mean, the members' own means stand for the centres."""
    if analysis.is_linear:
        return analysis.scaling.restore(centres)
    return group_means(analysis.table.values, labels, len(centres))


def _stage(
    analysis: "Analysis", kind: str, title: Text, centres: Floats, labels: Indices, sse: float
) -> Stage:
    total = 0.0
    for rows, distances in analysis.space.distances(centres):
        own = labels[rows]
        total += float(distances[own >= 0, own[own >= 0]].sum())
    return Stage(kind, title, in_original_units(analysis, centres, labels), labels + 1, sse, total)
