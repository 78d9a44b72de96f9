"""Whether long right tails steer the clusters, or hide groups that logarithms would show."""

import numpy as np

from nearmean.analysis.choose.choice import KChoice, choose
from nearmean.analysis.choose.dips import dips, spread_ties
from nearmean.analysis.choose.stability import LIGHT_SEARCH
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.space import Space, sample_rows
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Settings
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments
from nearmean.wording import Text, large
from nearmean.wording import remarks as say

MARKED_SKEW, HEAVY_SKEW = 1.0, 2.0
SHARPER = 1.5
"""On made-up lognormal groups, z-scores misplaced rows where logarithms had this much more evidence."""
TRIAL_ROWS = 2000
FEWEST_TRIAL_ROWS = 20
_GOLDEN_STEP = np.uint64(0x9E3779B97F4A7C15)
"""Its multiples fall evenly among the 64-bit numbers, whatever pattern the rows repeat."""


def logarithms_show_groups_best(table: Table, plain: Scaling, seed: int) -> bool:
    """Whether logarithms show clear groups, and z-scores none, fewer, or the same less sharply.

    The k asked for plays no part.
    """
    moments = table.moments
    has_long_tail = moments.highs - moments.means > 2 * (moments.means - moments.lows)
    could_be_logged = moments.lows.min() >= 0 or plain.fences is not None
    if not could_be_logged or 3 * has_long_tail.sum() < len(table.columns):
        return False
    values = _trial_rows(table, plain)
    if len(values) < FEWEST_TRIAL_ROWS or not _skewed_columns(values, MARKED_SKEW):
        return False
    if plain.kept_moments(table).lows.min() < 0:
        return False
    # Logarithms would part the small values of a count, 1 from 2 from 3, as if they were groups.
    smeared = np.abs(spread_ties(values))
    logged = _trial(np.log(smeared + (values == 0).any(axis=0)), seed)
    if logged.structure != "clear":
        return False
    unlogged = _trial(values, seed)
    if unlogged.structure != "clear" or unlogged.k < logged.k:
        return True
    return unlogged.k == logged.k and _faintest_dip(logged) > SHARPER * _faintest_dip(unlogged)


def _faintest_dip(choice: KChoice) -> float:
    return min(dip.evidence for dip in dips(choice.curve.space, choice.curve.fit(choice.k)))


def skew_notes(table: Table, labels: Indices) -> list[Text]:
    kept = np.flatnonzero(labels >= 0)
    if table.moments.lows.min() < 0 or not table.is_number.any():
        return []
    values = table.values[kept[sample_rows(len(kept), 20_000, 0)]][:, table.is_number]
    count = _skewed_columns(values, HEAVY_SKEW)
    return [say.SKEWED(count=count, columns=values.shape[1])] if count else []


def _trial_rows(table: Table, scaling: Scaling) -> Floats:
    """About TRIAL_ROWS, picked by their numbers in the file, so that a stream picks the same."""
    share = TRIAL_ROWS / table.n_rows

    def picked(chunk: Chunk) -> list[Floats]:
        values = chunk.values[chunk.lines.astype(np.uint64) * _GOLDEN_STEP / 2.0**64 <= share]
        return [scaling.kept(values)]

    return np.concatenate(table.total(picked, large.MEASURING()))


def _trial(values: Floats, seed: int) -> KChoice:
    found = Moments.of(values)
    points = (values - found.means) / np.where(found.sds > 0, found.sds, 1)
    space = Space(np.ascontiguousarray(points[:, found.counts > 0]))
    return choose(space, None, Settings(1, refine=LIGHT_SEARCH, seed=seed), rough=False)


def _skewed_columns(values: Floats, skewness: float) -> int:
    """How many columns have a long right tail, if a third or more do."""
    found = Moments.of(values)
    cubes = ((values - found.means) / np.where(found.sds > 0, found.sds, np.nan)) ** 3
    count = int(np.sum(np.nansum(cubes, axis=0) > skewness * found.counts))
    return count if 3 * count >= values.shape[1] else 0
