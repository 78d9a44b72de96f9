"""Cut each cluster across its principal direction (Boley 1998), where that gains most (Otsu 1979)."""

from nearmean.engine.jit import kernel, part
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.search.split_merge.members import Members, Points

BINS = 32


@part
def _standardise(rows: Labels, weights: Floats, positions: Floats) -> float:
    """Centre the rows' positions along the direction, and scale them to ±1. Returns the extent that they
    had."""
    mass = moment = extent = 0.0
    for i in rows:
        mass, moment = mass + weights[i], moment + weights[i] * positions[i]
    for i in rows:
        extent = max(extent, abs(positions[i] - moment / mass))
    for i in rows:
        positions[i] = (positions[i] - moment / mass) / extent if extent else 0.0
    return extent


@part
def _cut(rows: Labels, weights: Floats, bins: Floats, positions: Floats) -> float:
    """Find the best cut between bins, and shift the positions so that it is at zero. Returns its gain."""
    mass = 0.0
    for place in range(BINS):
        bins[0, place] = bins[1, place] = 0
    for i in rows:
        place = min(int((positions[i] + 1.0) * (BINS / 2)), BINS - 1)
        bins[0, place] += weights[i]
        bins[1, place] += weights[i] * positions[i]
        mass += weights[i]
    best, edge, below, moment = 0.0, 0, 0.0, 0.0
    for place in range(BINS - 1):
        below, moment = below + bins[0, place], moment + bins[1, place]
        if 0 < below < mass * (1 - 1e-9) and moment * moment * mass > best * below * (mass - below):
            best, edge = moment * moment * mass / (below * (mass - below)), place + 1
    for i in rows:
        positions[i] = (positions[i] + 1.0) * (BINS / 2) - edge
    return best


@kernel
def bisect_span(
    points: Points,
    members: Members,
    weights: Floats,
    steps: int,
    start: int,
    stop: int,
    direction: Floats,
    bins: Floats,
    positions: Floats,
    gains: Floats,
) -> None:
    """Cut clusters `start` to `stop`. Power iteration finds the direction, from the random `positions` given.

    Afterwards a row's position is negative on one side of the cut.
    """
    for j in range(start, stop):
        rows = members.order[members.edges[j] : members.edges[j + 1]]
        extent, length = _standardise(rows, weights, positions), 0.0
        for _ in range(steps):
            for place in range(len(rows)):
                points.prefetch_point(rows[min(place + 4, len(rows) - 1)])
                points.add_to(direction, rows[place], weights[rows[place]] * positions[rows[place]])
            length = 0.0
            for place in range(len(rows)):
                points.prefetch_point(rows[min(place + 4, len(rows) - 1)])
                i = rows[place]
                product = points.dot(direction, i)
                length, positions[i] = length + weights[i] * positions[i] * product, product
            points.clear(direction, rows)
            extent = _standardise(rows, weights, positions)
        gains[j] = _cut(rows, weights, bins, positions) * extent * extent / length if length > 0 else 0.0
