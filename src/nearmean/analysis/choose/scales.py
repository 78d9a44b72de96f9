"""Put a table's candidate scales into the comparison, and take the scale and k that come out of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearmean.analysis.choose.candidates import View
from nearmean.analysis.choose.choice import KChoice, check_ks, choose
from nearmean.analysis.choose.comparison import USUAL_KS, WIDER_KS, Within, candidates, ranked
from nearmean.analysis.choose.curve import Curve
from nearmean.analysis.choose.scores import fewest_rows
from nearmean.analysis.options import Options
from nearmean.analysis.prepare import skew
from nearmean.analysis.prepare.scaling import WHITENED, Scaling, make_scaling
from nearmean.analysis.prepare.space import Space, scaled
from nearmean.engine.kernels.arrays import Floats
from nearmean.fit import Settings
from nearmean.table import Chunk, Table
from nearmean.table.moments import taken
from nearmean.wording import large

TRIAL_ROWS, FEWEST_TRIAL_ROWS = 2000, 20
MOST_TRIAL_COLUMNS, COMPLETE_SHARE = 64, 0.8
"""A whitening is tried unasked up to so many columns, where this share of the rows have no blank."""
MOST_TRIAL_K = 20
"""A finer cut tells nothing of the scale, which is then judged at the usual values of k."""
_GOLDEN_STEP = np.uint64(0x9E3779B97F4A7C15)
"""Its multiples fall evenly among the 64-bit numbers, whatever pattern the rows repeat."""


@dataclass(frozen=True)
class Decision:
    scaling: Scaling
    choice: KChoice | None
    """None if k was given."""
    is_for_skew: bool = False
    """Whether logarithms were taken to tame long tails, and not for the groups that they show."""


def decide(
    table: Table,
    scaling: Scaling,
    space: Space,
    options: Options,
    k: int | Sequence[int] | None,
    settings: Settings,
    watch: Callable[[int, int], None],
) -> Decision:
    """`scaling` is the usual one or the one asked for, before any whitening. `space` is the table on it."""
    if isinstance(k, int):
        return replace(_on_trial_rows(table, scaling, options, k, settings, watch), choice=None)
    check_ks(space, k)
    found = _on_trial_rows(table, scaling, options, k, settings, watch)
    rows = len(space.clustered)
    if found.choice and (found.scaling.whitening or table.n_rows <= TRIAL_ROWS):
        return replace(found, choice=replace(found.choice, n_rows=rows))
    if found.scaling is not scaling:
        space = scaled(table, found.scaling, options.metric)
    # More rows show smaller groups. A whitening, though, holds only for the k that it was learnt for.
    return replace(found, choice=choose(space, k, settings, watch))


def _on_trial_rows(
    table: Table,
    scaling: Scaling,
    options: Options,
    k: int | Sequence[int] | None,
    settings: Settings,
    watch: Callable[[int, int], None],
) -> Decision:
    """With no choice, unless several scales were compared at these values of k."""
    # A start is chosen with the rows' own units in mind.
    is_open = options.scale == "auto" and scaling.kind == "z" and not options.has_start and not table.levels
    is_open &= options.pca is None
    is_asked = options.scale in WHITENED
    if not is_asked and (not is_open or table.n_rows < FEWEST_TRIAL_ROWS):
        return Decision(scaling, None)
    ks = [k] if isinstance(k, int) else k
    values, weights = _trial_rows(table, scaling, max(TRIAL_ROWS, 10 * ks[-1] if ks and is_asked else 0))
    within: Within = "only" if is_asked else "tried" if _can_try_within(values) else "never"
    scalings = [scaling]
    if is_open and skew.is_worth_logarithms(values):
        scalings.append(make_scaling("log", table, options.trim_share, scaling.fences))
    elif within == "never":
        return Decision(scaling, None)

    spaces = [Space(each.apply(values), weights=weights) for each in scalings]
    views = [
        View(Curve(each.narrowed() if within == "never" else each, settings, watch), is_logged=place > 0)
        for place, each in enumerate(spaces)
    ]
    tried = ks
    if is_asked and isinstance(k, int):
        tried = [spaces[0].count_distinct(min(k, WIDER_KS[-1]))]
    elif is_open and ks and not (ks[-1] > 1 and ks[0] <= spaces[0].count_distinct(MOST_TRIAL_K)):
        tried, within = None, "never"
    found = [each for view in views for each in candidates(view, tried, within)]
    if not found:
        if is_asked:
            spaces[0].check_k(tried[0] if tried else USUAL_KS[0])
        return Decision(scaling, None)

    order = ranked(found)
    is_cut_by_tails = order[0].support.structure == "none" or fewest_rows(order[0].fit) < 3
    is_for_skew = (
        len(views) > 1
        and is_cut_by_tails
        and not order[0].view.is_logged
        and skew.steers_clusters(values, order[0].has_tiny_cluster)
    )
    if is_for_skew:
        order = ranked([each for each in found if each.view.is_logged and not each.whitening])
    chosen = scalings[order[0].view.is_logged]
    if order[0].whitening:
        chosen = replace(chosen, whitening=order[0].whitening)
    return Decision(chosen, KChoice.of(order, found, len(values)) if tried is ks else None, is_for_skew)


def _can_try_within(values: Floats) -> bool:
    complete, columns = int(np.count_nonzero(~np.isnan(values).any(axis=1))), values.shape[1]
    return 1 < columns <= MOST_TRIAL_COLUMNS and complete >= max(COMPLETE_SHARE * len(values), 2 * columns)


def _trial_rows(table: Table, scaling: Scaling, most: int) -> tuple[Floats, Floats | None]:
    """(n, d) values and their weights, for about `most` of the rows that take part. They are picked by
    their numbers in the file, so that a stream picks the same."""

    share = most / table.n_rows

    def picked(chunk: Chunk) -> list[tuple[Floats, Floats | None]]:
        rows = np.flatnonzero(chunk.lines.astype(np.uint64) * _GOLDEN_STEP / 2.0**64 <= share)
        if (aside := scaling.aside(chunk.values[rows])) is not None:
            rows = rows[~aside]
        return [(chunk.values[rows], taken(chunk.weights, rows))]

    values, weights = zip(*table.total(picked, large.MEASURING()), strict=True)
    return np.concatenate(values), None if table.weights is None else np.concatenate(weights)
