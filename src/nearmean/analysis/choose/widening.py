"""Look for many groups without fitting every k: cut the rows finely once, and merge the pieces."""

from dataclasses import replace

import numpy as np

from nearmean.analysis.choose.curve import SMALLEST_DROP
from nearmean.analysis.choose.scores import centre_distances
from nearmean.analysis.prepare.space import Space
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.search.split_merge.partition import ward_factor
from nearmean.fit import Fit, Settings

CUT_ROWS, MOST_PIECES, CUT_ITERATIONS = 5000, 256, 10
PROMISING_ELBOW = 2.0
NEIGHBOURS = 2


def promising_ks(space: Space, among: range, settings: Settings) -> list[int]:
    """The k `among` these with the sharpest elbow in the merged pieces' error, and its neighbours.
    None if it is not worth fitting."""
    space = space.sample(CUT_ROWS, settings.seed)
    pieces = space.count_distinct(min(MOST_PIECES, int(len(space) * (1 - settings.trim)) // 2))
    among = among[: max(0, pieces - 1 - among.start)]
    if not among:
        return []
    quick = Settings(pieces, algorithm="lloyd", refine=0, max_iter=CUT_ITERATIONS, seed=settings.seed)
    errors = _merged_errors(space.fit(replace(quick, trim=settings.trim)))
    drops = -np.diff(np.log(np.maximum(errors, np.finfo(float).tiny)))  # drops[k - 2] is that of cluster k
    elbows = [drops[k - 2] / max(drops[k - 1], SMALLEST_DROP) for k in among]
    best = int(np.argmax(elbows))
    return (
        list(among[max(0, best - NEIGHBOURS) : best + NEIGHBOURS + 1])
        if elbows[best] >= PROMISING_ELBOW
        else []
    )


def ward_costs(centres: Floats, sizes: Floats) -> Floats:
    """(k, k) what merging two clusters adds to the SSE. Infinite on the diagonal."""
    costs = centre_distances(centres) ** 2 * ward_factor(sizes[:, None], sizes)
    np.fill_diagonal(costs, np.inf)
    return np.asarray(costs)


def _merged_errors(fit: Fit) -> Floats:
    """The SSE at k = 1, 2 and so on, by the cheapest merges (Ward 1963, "Hierarchical grouping to optimize
    an objective function"), whose costs follow the recurrence of Lance and Williams."""
    sizes = np.maximum(fit.sizes, fit.sizes[fit.sizes > 0].min())
    costs = ward_costs(fit.centres, sizes)
    errors = [fit.sse]
    for _ in range(len(sizes) - 1):
        kept, gone = divmod(int(costs.argmin()), len(sizes))
        errors.append(errors[-1] + costs[kept, gone])
        summed = (sizes + sizes[kept]) * costs[kept] + (sizes + sizes[gone]) * costs[gone]
        sizes[kept] += sizes[gone]
        costs[kept] = costs[:, kept] = (summed - sizes * costs[kept, gone]) / (sizes + sizes[kept])
        costs[gone] = costs[:, gone] = np.inf
    return np.array(errors[::-1])
