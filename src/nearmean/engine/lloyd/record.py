"""What a run tells about itself."""

from dataclasses import dataclass
from typing import Literal

from nearmean.engine.kernels.arrays import Floats, Labels

Stop = Literal["converged", "tol", "min_gain", "max_iter"]


@dataclass(frozen=True)
class Snapshot:
    """One step of a fit: the labels, the centres, and the SSE of those labels about those centres."""

    kind: Literal["start", "lloyd", "search"]
    centres: Floats
    sse: float
    labels: Labels | None


@dataclass(frozen=True)
class Progress:
    """A finished piece of a long fit. `total` is the most that `done` can reach in this stage."""

    stage: Literal["seeding", "lloyd", "search"]
    done: int
    total: int
    sse: float | None = None
