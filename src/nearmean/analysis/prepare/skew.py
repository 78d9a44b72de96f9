"""Long tails, which let a few large values steer the clusters."""

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.prepare.space import blocks, sample_rows
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Table
from nearmean.table.moments import Moments
from nearmean.wording import Text
from nearmean.wording import remarks as say

MARKED_SKEW, HEAVY_SKEW = 0.75, 2.0
SHORT_TABLE = 50
"""Below so many rows, a far one may be a cluster by right, as Shanghai is among the provinces."""
WIDE_RANGE = 10.0
"""There a tail counts only if it reaches this many times the median."""


def skewness(values: Floats) -> Floats:
    """(d,) of the tails that logarithms shorten: the right one, and the left one too where it is negative."""
    found = Moments.of(values)
    sds = np.where(found.sds > 0, found.sds, np.nan)
    scores = ((values[rows] - found.means) / sds for rows in blocks(*values.shape))
    skews = sum(np.nansum(part * part * part, axis=0) for part in scores) / np.maximum(found.counts, 1)
    return np.asarray(np.where((found.lows < 0) & (found.highs > 0), np.abs(skews), skews))


def is_worth_logarithms(values: Floats) -> bool:
    """Judged without the farthest row, which would skew every column by itself."""
    found = Moments.of(values)
    offsets = np.nansum(((values - found.means) / np.where(found.sds > 0, found.sds, np.nan)) ** 2, axis=1)
    skews = skewness(np.delete(values, offsets.argmax(), axis=0))
    return _holds_for_a_third(skews > MARKED_SKEW) or bool(skews.max() > HEAVY_SKEW)


def steers_clusters(values: Floats, has_tiny_cluster: bool) -> bool:
    """Whether logarithms are due though they show no groups."""
    is_heavy = skewness(values) > HEAVY_SKEW
    if len(values) >= SHORT_TABLE:
        return _holds_for_a_third(is_heavy) or (has_tiny_cluster and bool(is_heavy.any()))
    sizes = np.abs(values[:, is_heavy])
    is_heavy[is_heavy] = np.nanmax(sizes, axis=0) > WIDE_RANGE * np.nanmedian(sizes, axis=0)
    return has_tiny_cluster and _holds_for_a_third(is_heavy)


def skew_notes(table: Table, labels: Indices) -> list[Text]:
    if not table.is_number.any():
        return []
    kept = np.flatnonzero(labels >= 0)
    rows = kept[sample_rows(len(kept), 20_000, 0)]
    is_heavy = skewness(table.values[np.ix_(rows, table.is_number)]) > HEAVY_SKEW
    return (
        [say.SKEWED(count=int(is_heavy.sum()), columns=len(is_heavy))] if _holds_for_a_third(is_heavy) else []
    )


def _holds_for_a_third(columns: NDArray[np.bool_]) -> bool:
    return bool(3 * columns.sum() >= len(columns))
