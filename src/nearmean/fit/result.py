"""What a fit returns. Pickled estimators hold `Stage` and `Search`, so their names and fields must stay."""

from dataclasses import dataclass, field
from typing import Any

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.record import Snapshot, Stop

SEARCHES = ("swap", "split-merge", "exact", "bounded search")
"""The names of the stages that look past a local optimum."""


@dataclass
class Stage:
    """A stage of a fit, as it ran."""

    name: str
    rows: int
    """How many rows it worked on."""
    parameters: dict[str, Any] = field(default_factory=dict)
    iterations: int | None = None
    sse: float | None = None
    """Of those rows at its end, if it measured that."""
    outcome: dict[str, Any] = field(default_factory=dict)
    """Why its iterations stopped, or the share of the SSE that its search saved."""


@dataclass(frozen=True)
class Search:
    """What the searches of a fit did, in sum."""

    gain: float
    """How much they lowered the SSE. An estimate if they came before Lloyd's iteration."""
    searches: int
    """The chains of swaps; 1 for another search. Under refine="auto" they share their progress on the way."""
    agreed: int
    """How many of them ended at the best partition."""
    proven: bool
    """The result is the optimum: one column, solved by dynamic programming."""
    sample: int | None
    """The number of rows searched, where these were a sample and the search came before Lloyd's run."""

    @classmethod
    def of(cls, stages: list[Stage], n: int, sse: float) -> "Search":
        """From the stages of a fit of n rows that ended at this SSE."""
        bounded = [stage for stage in stages if stage.name in ("size bounds", "bounded search")]
        before, searches = None, list[Stage]()
        for stage in bounded or stages:
            if stage.name in SEARCHES:
                searches.append(stage)
            elif not searches and stage.rows == n and "stop" in stage.outcome:
                before = stage.sse
        if not searches:
            return cls(0.0, 0, 0, False, None)
        share = min(sum(stage.outcome.get("gain", 0.0) for stage in searches), 0.999)
        last = searches[-1]
        return cls(
            gain=share * sse / (1 - share) if before is None else before - sse,
            searches=last.parameters.get("chains", 1),
            agreed=last.outcome.get("agreed", 1),
            proven=last.name == "exact",
            sample=searches[0].rows if before is None and searches[0].rows < n else None,
        )


@dataclass(frozen=True)
class Fit:
    centres: Floats
    """(k, d)"""
    labels: Any
    """(n,) int32, from 0, and -1 if trimmed. Lazy for Dask input; None for a stream that keeps no labels."""
    sse: float
    """The weighted sum of squared distances of the rows kept. With cosine, between unit vectors."""
    sizes: Floats
    """(k,) the total weight of each cluster."""
    n_iter: int
    stop: Stop
    cutoff: float
    """A row whose squared distance is above this is trimmed. Infinite without trimming."""
    start: Floats
    """(k, d) the centres from which the run of `n_iter` iterations began."""
    history: list[Snapshot]
    """That start, each of those iterations, and then the search's result if a search followed."""
    search: Search | None
    stages: list[Stage]
    """What ran, in order."""
    offsets: Floats
    """(k,) what is added to the squared distances when rows are labelled: zeros without `balance`."""
