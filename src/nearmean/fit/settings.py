"""What a caller asks of a fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from nearmean.engine.lloyd.record import Progress

INITS = ("k-means++", "random", "range", "farthest")
IMMEDIATE = ("macqueen", "hartigan")
"""The algorithms that move the centres after each row, and so need every cell in memory."""
ALGORITHMS = ("auto", "lloyd", "elkan", "kdtree", *IMMEDIATE)
METRICS = ("euclidean", "cosine")
_NUMBERS = "k", "n_init", "max_iter", "n_jobs", "tol", "refine", "trim", "size_min", "size_max", "balance"


@dataclass(frozen=True)
class Settings:
    """The options of `KMeans`, which documents them, and those that only the command sets."""

    k: int
    init: Any = "k-means++"
    """One of INITS, an array of k centres, or a function that returns one."""
    n_init: int | Literal["auto"] = "auto"
    max_iter: int = 300
    tol: float | Literal["auto"] = "auto"
    algorithm: str = "auto"
    metric: str = "euclidean"
    refine: float | Literal["auto", "fast"] = "auto"
    trim: float = 0.0
    size_min: float | None = None
    size_max: float | None = None
    balance: float | None = None
    n_jobs: int | None = None
    device: str = "auto"
    seed: int = 0
    min_gain: float | None = None
    """Stop once an iteration lowers the error by no more than this."""
    blanks: bool = False
    """NaN is a blank cell: rows are measured, and centres averaged, over the cells present."""
    history: Literal["none", "centres", "members"] = "none"
    """What to keep of each step."""
    keep_labels: bool = True
    """False spares a stream the memory of a label for each row."""
    memory: int = 256 * 2**20
    """Bytes that a stream may hold at once."""
    progress: Callable[[Progress], None] | None = None

    def __post_init__(self) -> None:
        # A NumPy integer, such as `labels.max() + 1`, would overflow in the sums that size buffers.
        for name in _NUMBERS:
            if isinstance(value := getattr(self, name), np.generic | bool):
                value = value.item() if isinstance(value, np.generic) else value
                object.__setattr__(self, name, int(value) if isinstance(value, bool) else value)

    @property
    def is_sized(self) -> bool:
        return self.size_min is not None or self.size_max is not None
