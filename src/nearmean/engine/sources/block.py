"""A block of rows in memory, and what can be asked of it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.rows import NONE
from nearmean.engine.sources.totals import Totals

LONGEST, SHORTEST = 1e140, 1e-140
"""Squares of lengths in this range, and their sums, fit in float64."""


def precision_of(X: Any) -> type[np.floating[Any]]:
    """float32 stays float32, and all else is read as float64. A Dask frame has a dtype for each column."""
    kinds = [X.dtype] if hasattr(X, "dtype") else X.dtypes
    return np.float32 if all(kind.type is np.float32 for kind in kinds) else np.float64


@dataclass(frozen=True)
class BlockSettings:
    """How rows are measured, and by what means."""

    cosine: bool = False
    blanks: bool = False
    trim: float = 0.0
    algorithm: str = "lloyd"
    threads: int = 1


class Block(ABC):
    """It keeps its answer for the last centres, known by identity: centres are never changed in place."""

    def __init__(self, X: Any, weights: Floats | None, settings: BlockSettings, first: int = 0) -> None:
        self.X, self.settings = X, settings
        self.n: int = X.shape[0]
        self.d: int = X.shape[1]
        self.first = first
        """The number of its first row in the whole."""
        self.given_weights = NONE if weights is None else weights
        self.scales = NONE
        self._centres: Floats | None = None
        self._labels = np.empty(0, np.int32)
        self._distances: Floats | None = None

    @property
    def weights(self) -> Floats:
        return self.given_weights if len(self.given_weights) else np.broadcast_to(1.0, self.n)

    def nearest(self, centres: Floats) -> Labels:
        if centres is not self._centres:
            self._centres = self._distances = None
            self._labels = self._assign(centres)
            self._centres = centres
        return self._labels

    def distances(self, centres: Floats) -> Floats:
        """Squared, to the nearest centre."""
        labels = self.nearest(centres)
        if self._distances is None:
            self._distances = self.distances_to(centres, labels)
        return self._distances

    def labels(self, centres: Floats, cutoff: float) -> Labels:
        """The nearest centre, or -1 beyond the cutoff."""
        if cutoff == np.inf:
            return self.nearest(centres)
        return np.where(self.distances(centres) > cutoff, np.int32(-1), self.nearest(centres))

    def forget(self) -> None:
        """Drop what was learnt about the last centres, as the next are unrelated."""
        self._centres = None

    def _accept(self, greatest: float, lengths: Floats) -> None:
        """Refuse rows that cannot be measured, given their squared lengths, and set the cosine's scales."""
        if not greatest <= LONGEST**2:
            for start in range(0, self.n, step := 1 + 2**20 // self.d):
                self._refuse_cells(start, start + step)
        if len(lengths):
            if (short := lengths < SHORTEST**2).any():
                row = self.first + int(short.argmax())
                raise ValueError(
                    f"Row {row} is all zeros, or too near them: it has no direction for the cosine."
                )
            self.scales = np.reciprocal(np.sqrt(lengths, out=lengths), out=lengths)

    def _refuse_cells(self, start: int, stop: int) -> None:
        rows, columns, values = self._nonzero(start, stop)
        sizes = np.abs(values, dtype=np.float64)
        faults = {
            "NaN": np.isnan(sizes) & (not self.settings.blanks),
            "infinity": np.isinf(sizes),
            "a value too large to square": sizes > LONGEST / self.d**0.5,
        }
        for fault, found in faults.items():
            if found.any():
                row, column = self.first + start + rows[found.argmax()], columns[found.argmax()]
                raise ValueError(f"Input X contains {fault} at row {row}, column {column} (counting from 0).")

    def means(self, centres: Floats, labels: Labels) -> Floats:
        """Of any partition. A cluster with no row keeps its centre."""
        return self.totals(centres, labels).means

    @abstractmethod
    def totals(self, centres: Floats, labels: Labels, cutoff: float = np.inf) -> Totals: ...

    @abstractmethod
    def take(self, indices: Indices) -> Floats:
        """These rows as they are measured: dense, in float64, and of unit length under the cosine."""

    @abstractmethod
    def distances_to(self, centres: Floats, labels: Labels) -> Floats:
        """Squared, to the centres named."""

    @abstractmethod
    def all_distances(self, centres: Floats) -> Floats:
        """Plain distances, n × k."""

    @abstractmethod
    def _assign(self, centres: Floats) -> Labels: ...

    @abstractmethod
    def _nonzero(self, start: int, stop: int) -> tuple[Indices, Indices, Floats]: ...
