"""Whether long right tails steer the clusters, or hide groups that logarithms would show."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from nearmean.analysis.choose.choice import FULLY_SEARCHED_ROWS, KChoice, choose
from nearmean.analysis.describe.moments import moments
from nearmean.analysis.prepare.preparing import prepare
from nearmean.analysis.prepare.space import sample_rows
from nearmean.wording import Text
from nearmean.wording import remarks as say

if TYPE_CHECKING:
    from nearmean.analysis.result import Analysis

HEAVY_SKEW = 2.0


def skew_note(analysis: "Analysis") -> Text | None:
    if not (count := _skewed_columns(analysis)):
        return None
    logged = _choice_on_logarithms(analysis)
    if logged and logged.structure == "clear":
        return say.SKEW_HIDES_GROUPS(count=count, columns=len(analysis.table.columns), k=logged.k)
    return say.SKEWED(count=count, columns=len(analysis.table.columns))


def _choice_on_logarithms(analysis: "Analysis") -> KChoice | None:
    """What `--scale log` would recommend, where no groups were found and a second choice costs little."""
    if not analysis.choice or analysis.choice.structure != "none" or analysis.n_rows > FULLY_SEARCHED_ROWS:
        return None
    options = replace(analysis.asked, scale="log")
    ks = options.k if isinstance(options.k, range) else None
    space = prepare(analysis.table, options)[1]
    return choose(space, ks, options.settings(1), lambda done, total: None, rough=False)


def _skewed_columns(analysis: "Analysis") -> int:
    """How many columns have a long right tail, if a third or more do and logarithms would work."""
    table = analysis.table
    if not analysis.is_linear or np.nanmin(table.values) < 0:
        return 0
    kept = np.flatnonzero(analysis.labels >= 0)
    values = table.values[kept[sample_rows(len(kept), 20_000, 0)]]
    found = moments(values, np.zeros(len(values), np.int8), 1)
    varying = found.sds[0] > 0
    cubes = ((values - found.means)[:, varying] / found.sds[:, varying]) ** 3
    count = int(np.sum(np.nansum(cubes, axis=0) > HEAVY_SKEW * np.sum(~np.isnan(cubes), axis=0)))
    return count if 3 * count >= len(table.columns) else 0
