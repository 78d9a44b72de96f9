"""The clusters side by side, in the terms in which they were told apart."""

from dataclasses import dataclass, replace

import numpy as np

from nearmean.analysis.describe.clusters import Groups
from nearmean.analysis.prepare.scaling import Scaling, is_flat
from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Table
from nearmean.table.moments import Moments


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


def _in_shares(columns: tuple[str, ...], points: Moments, scaling: Scaling) -> Comparison:
    """From each cluster's moments under the scaling "share"."""
    percents = points.stretched(100 * scaling.spread, 100 * scaling.shift)
    percents = replace(percents, norms=np.where(is_flat(percents), 0.0, percents.norms))
    return Comparison(columns, True, percents.means, percents.pooled().means, percents)
