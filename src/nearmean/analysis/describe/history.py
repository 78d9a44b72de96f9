"""The steps of a fit as a textbook shows them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from nearmean.analysis.prepare.space import Space
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.wording import Text
from nearmean.wording import explaining as say


@dataclass(frozen=True)
class TraceStep:
    kind: str
    """"lloyd", "search", or "assign": rows going to their nearest centre after a run that was cut short."""
    title: Text
    centres: Floats
    """In original units."""
    numbers: Indices
    sse: float
    distance_sum: float
    """The sum of plain distances from the rows to their centres."""


@dataclass(frozen=True)
class Trace:
    space: Space
    fit: Fit
    labels: Indices
    trim: float

    def steps(self, in_units: Callable[[Floats, Indices], Floats]) -> Iterator[TraceStep]:
        """What follows the start; the last is the answer. `in_units` takes centres and their members."""

        def made(kind: str, title: Text, centres: Floats, labels: Indices, sse: float) -> TraceStep:
            total = float(np.nansum(self.space.to_own(centres, labels) * self.space.own_weights))
            return TraceStep(kind, title, in_units(centres, labels), labels + 1, sse, total)

        labels = None
        for index, step in enumerate(self.fit.history[1:], 1):
            labels = self.members_at(index, slice(None))
            yield made(step.kind, step_title(step.kind, index), step.centres, labels, step.sse)
        if labels is None or not np.array_equal(labels, self.labels):
            yield made("assign", say.STEP_ASSIGN(), self.fit.centres, self.labels, self.fit.sse)

    def members_at(self, index: int, rows: Indices | slice) -> Indices:
        """The labels of these rows at a step. A large table keeps none, so they are found again."""
        step = self.fit.history[index]
        if step.labels is not None:
            return step.labels[rows]
        if step.kind == "search":
            return self.labels[rows]
        labels, squares = self.space.take(rows).nearest(self.fit.history[max(index - 1, 0)].centres)
        if trimmed := int(self.trim * np.count_nonzero(labels >= 0)):
            labels[np.argpartition(np.nan_to_num(squares), -trimmed)[-trimmed:]] = -1
        return labels


def step_title(kind: str, index: int) -> Text:
    return {"start": say.STEP_START(), "search": say.STEP_SEARCH()}.get(kind, say.STEP_LLOYD(number=index))
