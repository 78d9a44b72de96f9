"""The one cut-off of trimmed k-means (Cuesta-Albertos, Gordaliza and Matrán 1997)."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.sources.block import Block

_BIN_SHIFT = 42
"""Without this many low bits, a positive float64 names one of 1,024 ordered bins to an octave."""

Tally = tuple[Any, Floats]
"""Distinct values, ascending, and the weight of each."""


def _allowance(share: float, weight: float) -> float:
    return share * weight * (1 + 1e-12)  # so that 0.29 of 100 rows is 29


def cutoff_of(distances: Floats, weights: Floats, share: float) -> float:
    """With no weights given, each row counts once."""
    if len(weights):
        return float(_edge(_tally(distances, weights), _allowance(share, weights.sum()))[0])
    place = len(distances) - 1 - int(_allowance(share, len(distances)))
    return float(np.partition(distances, place)[place])


def cutoff_by_passes(
    each: Callable[[Callable[[Block], Tally]], Iterable[Tally]], centres: Floats, share: float
) -> float:
    """The same in two passes that move no row: one finds the cut-off's bin, the other its place in there."""

    def bins(block: Block) -> Any:
        return block.distances(centres).view(np.int64) >> _BIN_SHIFT

    def merge(*both: Tally) -> Tally:
        return _tally(*(np.concatenate(pair) for pair in zip(*both, strict=True)))

    coarse = reduce(merge, each(lambda block: _tally(bins(block), block.weights)))
    found, left = _edge(coarse, _allowance(share, coarse[1].sum()))

    def inside(block: Block) -> Tally:
        chosen = bins(block) == found
        return _tally(block.distances(centres)[chosen], block.weights[chosen])

    return float(_edge(reduce(merge, each(inside)), left)[0])


def _tally(values: Any, weights: Any) -> Tally:
    distinct, places = np.unique(values, return_inverse=True)
    return distinct, np.bincount(places, weights).astype(np.float64)


def _edge(tally: Tally, allowance: float) -> tuple[Any, float]:
    """Trim the greatest values, up to a weight of `allowance`. Returns the greatest kept, and the weight
    unused."""
    values, weights = tally[0][::-1], tally[1][::-1]
    beyond = np.cumsum(weights)
    place = min(int(np.searchsorted(beyond, allowance, side="right")), len(values) - 1)
    return values[place], allowance - float(beyond[place - 1] if place else 0)
