"""What is known of all the rows, where an analysis holds only a sample of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Table
from nearmean.table.value import Matrix

if TYPE_CHECKING:
    from nearmean.analysis.describe.moments import Moments

Labelled = tuple[Table, Indices, Floats]
"""A block of the file, with the cluster number and the distance of each row kept."""


@dataclass(frozen=True)
class Whole:
    moments: "Moments"
    scaled_moments: "Moments"
    total_squares: float
    """The error of one cluster that holds all the rows that are not trimmed."""
    specimen: Table
    """Rows that show every kind of cell that each column holds."""
    labelled: Callable[[bool], Iterator[Labelled]]
    """Reads the file once more. The blocks have their row names if it is given True."""


@dataclass(frozen=True)
class Summary:
    """Statistics of the cells present that add up from block to block. A mean of no cells is 0."""

    counts: Indices
    means: Matrix
    squares: Matrix
    lows: Matrix
    highs: Matrix

    @classmethod
    def of(cls, values: Floats) -> "Summary":
        columns = np.array(values.T, order="C")
        lows = np.fmin.reduce(columns, axis=1, initial=np.inf)
        highs = np.fmax.reduce(columns, axis=1, initial=-np.inf)
        blank = np.isnan(columns)
        counts = len(values) - np.count_nonzero(blank, axis=1)
        columns[blank] = 0
        means = columns.sum(axis=1) / np.maximum(counts, 1)
        columns -= means[:, None]
        columns[blank] = 0
        return cls(counts, means, np.einsum("ij,ij->i", columns, columns), lows, highs)

    def __add__(self, other: "Summary") -> "Summary":
        """Chan, Golub and LeVeque's update, which loses no digits far from the origin."""
        counts, gap = self.counts + other.counts, other.means - self.means
        share = other.counts / np.maximum(counts, 1)
        squares = self.squares + other.squares + gap**2 * share * self.counts
        lows, highs = np.minimum(self.lows, other.lows), np.maximum(self.highs, other.highs)
        return Summary(counts, self.means + gap * share, squares, lows, highs)

    def filled(self, rows: int, fill: tuple[float, ...] | None) -> "Summary":
        """As it is once each column's blanks hold its `fill`."""
        if fill is None:
            return self
        blanks, values = rows - self.counts, np.array(fill)
        ends = np.where(blanks > 0, values, self.lows)
        return self + Summary(blanks, values, np.zeros(len(values)), ends, ends)

    @property
    def sds(self) -> Matrix:
        return np.sqrt(self.squares / np.maximum(self.counts - 1, 1))
