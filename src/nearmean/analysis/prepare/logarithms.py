"""Logarithms of columns that may hold zeros and negative values."""

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments
from nearmean.wording import large


def bases(table: Table, moments: Moments) -> Floats:
    """(d,) 0 for a positive column, 1 for one with zeros, and a typical magnitude for one with negatives.

    With a base of 1, profits of millions would fall into two groups, the gains and the losses.
    """
    found = np.where(moments.lows == 0, 1.0, 0.0)
    if not (is_signed := moments.lows < 0).any():
        return found

    def magnitudes(chunk: Chunk) -> Moments:
        cells = np.abs(chunk.values[:, is_signed])
        return Moments.of(np.log(np.where(cells > 0, cells, np.nan)), chunk.weights)

    found[is_signed] = np.exp(table.total(magnitudes, large.MEASURING()).means)
    return found


def forward(values: Floats, base: Floats) -> Floats:
    """ln x where the column's base is 0, and otherwise sign(x) ln(1 + |x| / base)."""
    logs = np.log(np.abs(values) / np.where(base > 0, base, 1) + (base > 0))
    return np.negative(logs, out=logs, where=values < 0)


def backward(logs: Floats, base: Floats) -> Floats:
    return np.where(base > 0, np.sign(logs) * np.expm1(np.abs(logs)) * base, np.exp(logs))


def lacking(values: Floats, base: Floats) -> NDArray[np.bool_]:
    """The cells that have no logarithm: zeros and negatives, in a column that was fitted without any."""
    return np.asarray((values <= 0) & (base == 0))
