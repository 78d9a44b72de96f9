"""What a planned stage is, what stages hand on to each other, and the three ways to group them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.driver import Run
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.base import Source
from nearmean.fit.history import History
from nearmean.fit.opening import working_sets
from nearmean.fit.result import Fit, Stage
from nearmean.fit.settings import Settings


@dataclass
class Solution:
    """The best result on all rows so far, and the run of iterations that it came from."""

    run: Run
    start: Floats
    history: History
    is_searched: bool = False
    """A search has followed those iterations."""
    labels: Any = None
    """Where they are not the nearest centres."""
    offsets: Floats | None = None
    """(k,) under `balance`."""


class FitState:
    centres: Floats
    """(k, d) where the next stage begins."""
    solution: Solution

    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self.settings = source, settings
        self.restore: Callable[[Fit], Fit] | None = None
        """Turns a fit of a smaller `source` into that of the input."""

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.settings.seed)

    @cached_property
    def working(self) -> WorkingSet:
        """The rows that seeding and searches see: all, unless a stage has drawn a sample."""
        return working_sets(self.source).of(self.source, None, self.settings.k, self.rng)


class Unsuited(Exception):
    """A stage has found that the data does not suit it."""


class PlannedStage(ABC):
    @abstractmethod
    def run(self, state: FitState) -> Iterator[Stage]:
        """Change the state, and yield a record of what was done: none, if there was nothing to do."""


class Attempt(NamedTuple):
    """If one of the stages raises `Unsuited`, the fallback takes the place of the rest."""

    stages: "Plan"
    fallback: "Plan"


class BestOf(NamedTuple):
    """Run the stages several times, and keep the solution with the lowest SSE."""

    runs: int
    stages: "Plan"


class WhileImproving(NamedTuple):
    """Run the stages again for as long as they lower the solution's SSE."""

    most: int
    stages: "Plan"


Plan: TypeAlias = list[PlannedStage | Attempt | BestOf | WhileImproving]


def is_lower(sse: float, former: float) -> bool:
    """By more than rounding."""
    return sse < former * (1 - 1e-11)
