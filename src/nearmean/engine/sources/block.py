"""A block of rows in memory, and what can be asked of it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.assign.centre_cache import NO_CACHE, CentreCache
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.dtypes import precision_of
from nearmean.engine.kernels.rows import NONE
from nearmean.engine.sources.totals import Totals

_ONE = np.float64(1).tobytes()
LONGEST, SHORTEST = 1e140, 1e-140
"""Squares of lengths in this range, and their sums, fit in float64."""


def cutoff_with_ties(cutoff: float) -> float:
    """A row that is beyond the cut-off only by rounding ties with it, and is kept."""
    return cutoff * (1 + 1e-11)


def is_beyond(distances: Floats, cutoff: float) -> NDArray[np.bool_]:
    return distances > cutoff_with_ties(cutoff)


class FarthestRows(NamedTuple):
    """Rows far from their centre, the farthest first."""

    distances: Floats
    rows: Floats
    weights: Floats
    labels: Labels
    places: Indices
    """The rows' numbers in their own block."""


@dataclass(frozen=True)
class BlockSettings:
    """How distances are measured, and on what."""

    cosine: bool = False
    blanks: bool = False
    trim: float = 0.0
    algorithm: str = "lloyd"
    threads: int = 1
    device: str | None = None
    """The GPU, if one is used."""
    centre_cache: CentreCache = field(default=NO_CACHE, compare=False)


class Block(ABC):
    """It caches the labels for the last centres. It knows those by identity, so centres never change in
    place."""

    def __init__(self, X: Any, weights: Floats | None, settings: BlockSettings, first: int = 0) -> None:
        self.X, self.settings = X, settings
        self.n: int = X.shape[0]
        self.d: int = X.shape[1]
        self.dtype = precision_of(X)
        self.first = first
        """The number of its first row in the whole."""
        self.given_weights = NONE if weights is None else weights
        self.scales = NONE
        self._zero_rows: Indices | None = None
        self._centres: Floats | None = None
        self._labels = np.empty(0, np.int32)
        self._distances: Floats | None = None

    @property
    def weights(self) -> Floats:
        return self.given_weights if len(self.given_weights) else np.ndarray(self.n, float, _ONE, 0, 0)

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
        """The nearest centre, or -1 beyond the cutoff and for a row with no direction."""
        labels = self.nearest(centres)
        if cutoff < np.inf:
            labels = np.where(is_beyond(self.distances(centres), cutoff), np.int32(-1), labels)
        if self._zero_rows is not None:
            labels = labels.copy()
            labels[self._zero_rows] = -1
        return labels

    def error(self, centres: Floats, cutoff: float) -> float:
        """The weighted sum of squared distances of the rows within the cutoff."""
        squares = self.distances(centres)
        squares = np.where(is_beyond(squares, cutoff), 0, squares) if cutoff < np.inf else squares
        return float((squares * self.weights if len(self.given_weights) else squares).sum())

    def farthest(self, centres: Floats, cutoff: float, count: int) -> FarthestRows:
        """Up to `count` of the rows farthest from their centre, among those that have weight and are not
        trimmed."""
        distances = self.distances(centres)
        distances = np.where(~is_beyond(distances, cutoff) & (self.weights > 0), distances, 0)
        least = np.partition(distances, -min(count, self.n))[-min(count, self.n)]
        far = np.flatnonzero((distances >= least) & (distances > 0))
        far = far[np.argsort(-distances[far], kind="stable")[:count]]
        return FarthestRows(
            distances[far], self.take(far), self.weights[far], self.nearest(centres)[far], far
        )

    def ranked(self, centres: Floats, count: int) -> tuple[Labels, Floats]:
        """`nearest_n`, with -1 for a row that has no direction."""
        indices, squares = self.nearest_n(centres, count)
        if self._zero_rows is not None:
            indices[self._zero_rows] = -1
        return indices, squares

    def forget(self) -> None:
        """Drop what was learnt about the last centres, as the next are unrelated."""
        self._centres = None

    def _check_lengths(self, greatest: float, lengths: Floats) -> None:
        """Refuse rows that cannot be measured, given their squared lengths, and set the cosine's scales."""
        if not greatest <= LONGEST**2:
            for start in range(0, self.n, step := 1 + 2**20 // self.d):
                self._refuse_cells(start, start + step)
        if len(lengths):
            if len(short := np.flatnonzero(lengths < SHORTEST**2)):
                self._exclude_zero_rows(short)
                lengths[short] = np.inf
            self.scales = np.reciprocal(np.sqrt(lengths, out=lengths), out=lengths)

    def _exclude_zero_rows(self, short: Indices) -> None:
        """A row of zeros has no direction, so it gets no weight."""
        rows, _, values = self._nonzero(short)
        if len(tiny := rows[values == values]):
            raise ValueError(f"Row {self.first + short[tiny[0]]} is too near zero to square. Rescale X.")
        self._zero_rows, self.given_weights = short, np.array(self.weights)
        self.given_weights[short] = 0

    def _refuse_cells(self, start: int, stop: int) -> None:
        rows, columns, values = self._nonzero(slice(start, stop))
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

    def cells(self, rows: Indices) -> Any:
        """These rows as they are stored, to make another block of."""
        return self.X[rows]

    def subset(self, rows: Indices, weights: Floats | None, settings: BlockSettings) -> "Block":
        return type(self)(self.cells(rows), weights, settings)

    def twin(self, weighted: bool = True) -> "Block":
        """The same rows, with bounds and sums of its own."""
        weights = self.given_weights if weighted else None
        return type(self)(self.X, weights, self.settings, self.first)

    def extent(self) -> float:
        """The greatest absolute value of a cell; 1 if there is a blank."""
        return float(np.nan_to_num(max(abs(self.X.min()), abs(self.X.max())), nan=1))

    def means(self, centres: Floats, labels: Labels) -> Floats:
        """(k, d) the means under any labels. An empty cluster keeps its centre."""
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
    def nearest_n(self, centres: Floats, count: int) -> tuple[Labels, Floats]:
        """Each row's nearest centres, the nearest first, and their squared distances."""

    @abstractmethod
    def sketch(self, width: int, rng: np.random.Generator) -> Floats:
        """Each row's coordinates along `width` leading directions."""

    @abstractmethod
    def _assign(self, centres: Floats) -> Labels: ...

    @abstractmethod
    def _nonzero(self, rows: slice | Indices) -> tuple[Indices, Indices, Floats]: ...
