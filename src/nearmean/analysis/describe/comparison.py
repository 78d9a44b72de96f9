"""The clusters side by side, in the terms in which they were told apart."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.describe.clusters import Groups
from nearmean.analysis.prepare.scaling import Scaling, is_flat
from nearmean.analysis.prepare.space import sample_rows
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Table
from nearmean.table.moments import Moments

_CORRELATED_ROWS = 2000


@dataclass(frozen=True)
class Comparison:
    columns: tuple[str, ...]
    in_percent: bool
    """Whether figures are percentages of a row's total. Otherwise they are in original units."""
    centres: Floats
    overall: Floats
    """The mean of the rows that are in a cluster."""
    moments: Moments


def compared(table: Table, scaling: Scaling, metric: str, groups: Groups, centres: Floats) -> Comparison:
    """`centres` are in original units."""
    if scaling.kind == "share" and metric != "cosine":
        return _in_shares(table.columns, groups.points, scaling)
    if scaling.globe:
        [overall] = scaling.restore(groups.points.pooled().means[None])
    else:
        overall = (table.moments if groups.rows.sum() == table.n_rows else groups.cells.pooled()).means
    return Comparison(table.columns, False, centres, overall, groups.cells)


def is_mostly_present(compared: Comparison) -> NDArray[np.bool_]:
    """(k, d) whether a cluster has at least half as many cells in a column as in its fullest one."""
    counts = compared.moments.counts
    return np.asarray(2 * counts >= np.maximum(counts.max(axis=1, keepdims=True), 1))


def correlations(table: Table, these: Indices, those: Indices) -> Floats:
    """(these, those) between columns, over a sample of rows, with the mean for a blank."""
    cells = table.values[sample_rows(len(table.values), _CORRELATED_ROWS, 0)]
    cells = np.nan_to_num(cells - Moments.of(cells, None).means)
    cells /= np.maximum(np.linalg.norm(cells, axis=0), np.finfo(float).tiny)
    return np.asarray(cells[:, these].T @ cells[:, those])


def _in_shares(columns: tuple[str, ...], points: Moments, scaling: Scaling) -> Comparison:
    """From each cluster's moments under the scaling "share"."""
    percents = points.stretched(100 * scaling.spread, 100 * scaling.shift)
    percents = replace(percents, norms=np.where(is_flat(percents), 0.0, percents.norms))
    return Comparison(columns, True, percents.means, percents.pooled().means, percents)
