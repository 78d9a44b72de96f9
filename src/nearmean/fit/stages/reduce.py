"""Fit a smaller input that has the same solution."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from nearmean.engine.kernels.arrays import Indices
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.colours import Palette
from nearmean.engine.sources.sparse import expand_columns
from nearmean.fit.result import Fit, Stage
from nearmean.fit.stages.base import FitState, PlannedStage


@dataclass
class DistinctColours(PlannedStage):
    """An image's pixels as its distinct colours, each weighted by its count."""

    colours: Source
    palette: Palette

    def run(self, state: FitState) -> Iterator[Stage]:
        yield Stage("distinct colours", state.source.n, outcome={"colours": self.colours.n})
        state.source, state.restore = self.colours, self._for_pixels

    def _for_pixels(self, fit: Fit) -> Fit:
        return replace(fit, labels=self.palette.pixel_labels(fit.labels, self.colours.settings.threads))


@dataclass
class UsedColumns(PlannedStage):
    """Sparse rows without the columns that no row uses, which under feature hashing are nearly all."""

    compact: Source
    used: Indices

    def run(self, state: FitState) -> Iterator[Stage]:
        yield Stage("used columns", state.source.n, outcome={"columns": len(self.used)})
        state.source, state.restore = self.compact, partial(self._in_all_columns, state.source.d)

    def _in_all_columns(self, d: int, fit: Fit) -> Fit:
        expand = partial(expand_columns, used=self.used, d=d)
        history = [replace(step, centres=expand(step.centres)) for step in fit.history]
        return replace(fit, centres=expand(fit.centres), start=expand(fit.start), history=history)
