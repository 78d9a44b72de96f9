"""The clusters side by side, in the terms in which they were told apart."""

from dataclasses import dataclass, replace

import numpy as np

from nearmean.analysis.prepare.scaling import Scaling, is_flat
from nearmean.engine.kernels.arrays import Floats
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


def in_shares(columns: tuple[str, ...], points: Moments, scaling: Scaling) -> Comparison:
    """From each cluster's moments under the scaling "share"."""
    percents = points.stretched(100 * scaling.spread, 100 * scaling.shift)
    percents = replace(percents, norms=np.where(is_flat(percents), 0.0, percents.norms))
    return Comparison(columns, True, percents.means, percents.pooled().means, percents)
