"""Whether long right tails steer the clusters, or hide groups that logarithms would show."""

import numpy as np

from nearmean.analysis.choose.choice import FULLY_SEARCHED_ROWS, KChoice, choose
from nearmean.analysis.options import Options
from nearmean.analysis.prepare.scaling import make_scaling
from nearmean.analysis.prepare.space import sample_rows, scaled
from nearmean.engine.kernels.arrays import Indices
from nearmean.table import Table
from nearmean.table.moments import Moments
from nearmean.wording import Text
from nearmean.wording import remarks as say

HEAVY_SKEW = 2.0


def skew_notes(table: Table, labels: Indices, choice: KChoice | None, options: Options) -> list[Text]:
    if not (count := _skewed_columns(table, labels)):
        return []
    # Where no groups were found and a second choice costs little, see what logarithms would show.
    if choice and choice.structure == "none" and table.n_rows <= FULLY_SEARCHED_ROWS and not table.is_sample:
        space = scaled(table, make_scaling("log", table, options.trim), options.metric)
        ks = options.k if isinstance(options.k, range) else None
        logged = choose(space, ks, options.settings(1), lambda done, total: None, rough=False)
        if logged.structure == "clear":
            return [say.SKEW_HIDES_GROUPS(count=count, columns=len(table.columns), k=logged.k)]
    return [say.SKEWED(count=count, columns=len(table.columns))]


def _skewed_columns(table: Table, labels: Indices) -> int:
    """How many columns have a long right tail, if a third or more do and logarithms would work."""
    if table.moments.lows.min() < 0:
        return 0
    kept = np.flatnonzero(labels >= 0)
    values = table.values[kept[sample_rows(len(kept), 20_000, 0)]]
    found = Moments.of(values)
    cubes = ((values - found.means) / np.where(found.sds > 0, found.sds, np.nan)) ** 3
    count = int(np.sum(np.nansum(cubes, axis=0) > HEAVY_SKEW * found.counts))
    return count if 3 * count >= len(table.columns) else 0
