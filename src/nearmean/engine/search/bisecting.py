"""Cut each cluster across its principal direction (Boley 1998), where that gains most (Otsu 1979)."""

from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.compiling import kernel, part
from nearmean.engine.search.members import Members, Points

BINS = 32


@part
def _standardise(rows: Labels, weights: Floats, along: Floats) -> float:
    """Centre the rows' positions, bring them within ±1, and give the factor that undoes that."""
    mass = moment = extent = 0.0
    for i in rows:
        mass, moment = mass + weights[i], moment + weights[i] * along[i]
    for i in rows:
        extent = max(extent, abs(along[i] - moment / mass))
    for i in rows:
        along[i] = (along[i] - moment / mass) / extent if extent else 0.0
    return extent


@part
def _cut(rows: Labels, weights: Floats, bins: Floats, along: Floats) -> float:
    """Move the standardised positions so that the best cut is at zero, and give its gain."""
    mass = 0.0
    for place in range(BINS):
        bins[0, place] = bins[1, place] = 0
    for i in rows:
        place = min(int((along[i] + 1.0) * (BINS / 2)), BINS - 1)
        bins[0, place] += weights[i]
        bins[1, place] += weights[i] * along[i]
        mass += weights[i]
    best, edge, below, moment = 0.0, 0, 0.0, 0.0
    for place in range(BINS - 1):
        below, moment = below + bins[0, place], moment + bins[1, place]
        if 0 < below < mass * (1 - 1e-9) and moment * moment * mass > best * below * (mass - below):
            best, edge = moment * moment * mass / (below * (mass - below)), place + 1
    for i in rows:
        along[i] = (along[i] + 1.0) * (BINS / 2) - edge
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
    along: Floats,
    gains: Floats,
) -> None:
    """Power iteration, from the random positions in `along`."""
    for j in range(start, stop):
        rows = members.order[members.edges[j] : members.edges[j + 1]]
        extent, length = _standardise(rows, weights, along), 0.0
        for _ in range(steps):
            for place in range(len(rows)):
                points.fetch(rows[min(place + 4, len(rows) - 1)])
                points.add_to(direction, rows[place], weights[rows[place]] * along[rows[place]])
            length = 0.0
            for place in range(len(rows)):
                points.fetch(rows[min(place + 4, len(rows) - 1)])
                i = rows[place]
                product = points.dot(direction, i)
                length, along[i] = length + weights[i] * along[i] * product, product
            points.clear(direction, rows)
            extent = _standardise(rows, weights, along)
        gains[j] = _cut(rows, weights, bins, along) * extent * extent / length if length > 0 else 0.0
