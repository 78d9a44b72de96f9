"""What a fit returns."""

from dataclasses import dataclass
from typing import Any

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.record import Snapshot, Stop


@dataclass(frozen=True)
class Search:
    """What the search did past Lloyd's local optimum."""

    gain: float
    """How much it lowered the error."""
    searches: int
    agreed: int
    """How many of the independent searches ended at the best partition."""
    proven: bool
    """The result is the optimum: one column, solved by dynamic programming."""
    sample: int | None
    """The number of rows searched, where these were a sample and the search came before Lloyd's run."""


@dataclass(frozen=True)
class Fit:
    centres: Floats
    labels: Any
    """int32, from 0, and -1 if trimmed. Lazy for Dask input; None for a stream that keeps no labels."""
    sse: float
    """The weighted sum of squared distances of the rows kept. With cosine, between unit vectors."""
    sizes: Floats
    """The weight of each cluster's rows."""
    n_iter: int
    stop: Stop
    cutoff: float
    """A row whose squared distance is above this is trimmed. Infinite without trimming."""
    start: Floats
    history: list[Snapshot]
    """The start, each Lloyd iteration, then the search step if one followed."""
    search: Search | None
