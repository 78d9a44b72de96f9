"""Exact quantiles of more rows than memory holds, in two passes.

After Munro and Paterson 1980, "Selection and sorting with limited storage": cells of a sample cut each column
into bins. One pass counts the bins, and the next fetches the few that hold a wanted rank.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nearmean.table.value import Matrix, Rows

_PIVOTS = 1000


def exact_quantiles(
    total: Callable[[Callable[[Matrix], Any]], Any], sample: Matrix, shares: Sequence[float]
) -> Matrix:
    """As `np.nanquantile` along the columns. `total` adds up a function of each chunk's values."""
    pivots = [np.unique(np.sort(one[~np.isnan(one)])[:: len(one) // _PIVOTS + 1]) for one in sample.T]

    def binned(values: Matrix) -> list[tuple[Matrix, Rows]]:
        """Each column in order, and where its bins end. An odd bin holds one pivot's ties and no other."""
        columns = [np.sort(one[~np.isnan(one)]) for one in values.T]
        return [(cells, _bin_ends(cells, cuts)) for cells, cuts in zip(columns, pivots, strict=True)]

    ends = total(lambda values: np.array([own for _, own in binned(values)]))
    places = np.outer(ends[:, -1] - 1, shares)
    ranks = np.hstack([np.floor(places), np.ceil(places)]).astype(np.intp)
    bins = (ranks[:, :, None] >= ends[:, None, :]).sum(axis=2) - 1

    def fetched(values: Matrix) -> list[list[Matrix]]:
        pairs = zip(binned(values), bins, strict=True)
        return [[cells[own[j] : own[j + 1 - j % 2]].copy() for (cells, own), js in pairs for j in js]]

    found = np.empty(ranks.shape)
    for (column, place), parts in zip(
        np.ndindex(ranks.shape), zip(*total(fetched), strict=True), strict=True
    ):
        j = bins[column, place]
        inner = ranks[column, place] - ends[column, j]
        found[column, place] = pivots[column][j // 2] if j % 2 else np.sort(np.concatenate(parts))[inner]
    lower, upper = np.hsplit(found, 2)
    return np.asarray((lower + (upper - lower) * (places % 1)).T)


def _bin_ends(cells: Matrix, pivots: Matrix) -> Rows:
    ends = np.full(2 * _PIVOTS + 2, len(cells))
    ends[0] = 0
    ends[1 : 2 * len(pivots) + 1 : 2] = np.searchsorted(cells, pivots, "left")
    ends[2 : 2 * len(pivots) + 2 : 2] = np.searchsorted(cells, pivots, "right")
    return ends
