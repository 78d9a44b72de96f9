"""Whether clusters are natural groups: does the density of rows dip between neighbouring centres?

Comparing a fit with that of a normal or uniform cloud would find groups in any skewed cloud. But a cloud
with one mode, however skewed, is nowhere thinner between two places than at the thinner of the two.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nearmean.analysis.choose.positions import Placed
from nearmean.analysis.choose.scores import centre_distances
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table.moments import split_by_cluster

FEWEST_ROWS = 3
WINDOWS = np.array(
    [
        (reach, first, last)
        for reach in (0.05, 0.1, 0.17, 0.25)
        for first, last in (
            (0.4, 0.6),
            (0.33, 0.67),
            (0.25, 0.75),
            (0.17, 0.83),
            (0.1, 0.9),
            (0.25, 0.55),
            (0.45, 0.75),
        )
        if reach <= first
    ]
)
"""With one centre at 0 and the other at 1: how far a peak reaches, and where the valley begins and ends."""
SHALLOW = 0.7
"""A valley counts when it is surely thinner than this share of the lower peak. Without such a margin,
a large table would make groups of any ripple."""
FLAT_HALVES = math.sqrt(12)
"""How many SDs apart the halves of a uniform cloud lie. Those of a bell lie 2.6 apart."""
AT_FLAT, PER_ERROR = 1.0, 1.5
"""These put the separation on the scale of the valley's evidence."""
MANY_ROWS = 100
"""In a cluster. With more, a cut through one cloud would show by its mere shape, as its cells taper."""
BORDER = 0.2
"""The half-width of the border between two clusters, as a share of the distance between their centres."""


@dataclass(frozen=True)
class Dip:
    evidence: float
    """Like a z score, for there being a gap between two clusters."""
    depth: float
    """The valley's density over that of the lower peak."""
    rows: int
    """In the smaller cluster."""


def dips(distances: Floats, centres: Floats, between: Callable[[Indices, Indices], Dip]) -> list[Dip]:
    """One for each link of the tree that joins the clusters across the faintest gaps.

    `distances` is (n, k), from the rows to the `centres` in the space where these were fitted. Only likely
    neighbours are measured: those whose centres are nearest, and those whose borders are most crowded.
    `between` measures two sets of these rows.
    """
    labels = distances.argmin(axis=1)
    members = split_by_cluster(labels, len(centres))
    large = [label for label, rows in enumerate(members) if len(rows) >= FEWEST_ROWS]
    apart = centre_distances(centres) ** 2 + np.finfo(float).tiny
    crowds = np.zeros((len(large), len(centres)))
    for place, label in enumerate(large):
        squares = distances[members[label]] ** 2
        from_border = np.minimum(squares - squares[:, [label]], 9 * apart[label]) / (2 * apart[label])
        crowds[place] = np.exp(-((from_border / BORDER) ** 2) / 2).sum(axis=0)
    sizes = np.array([len(members[label]) for label in large])
    crowding = (crowds[:, large] + crowds[:, large].T) / np.minimum.outer(sizes, sizes)
    found, evidence = {}, np.full(crowding.shape, np.inf)
    for link in {*_shortest_tree(-crowding), *_shortest_tree(apart[np.ix_(large, large)])}:
        found[link] = between(*(members[large[place]] for place in link))
        evidence[link] = evidence[link[::-1]] = found[link].evidence
    return [found[link] for link in _shortest_tree(evidence)]


def _shortest_tree(costs: Floats) -> list[tuple[int, int]]:
    """Prim 1957, "Shortest connection networks and some generalizations". It overwrites the (k, k) costs."""
    joined, links = [0], []
    for _ in range(len(costs) - 1):
        costs[:, joined[-1]] = np.inf
        place, new = divmod(int(costs[joined].argmin()), len(costs))
        links.append((min(joined[place], new), max(joined[place], new)))
        joined.append(new)
    return links


def dip(first: Placed, second: Placed) -> Dip:
    """The two measures fail in different ways, so their mean gives far fewer false alarms than either."""
    valley, depth = _valley(*map(np.concatenate, zip(first, second, strict=True)))
    return Dip((valley + _separation(first, second)) / 2, depth, min(len(first[0]), len(second[0])))


def _separation(first: Placed, second: Placed) -> float:
    """Evidence that the clusters lie further apart, for their spread, than the halves of a flat cloud do.

    It uses where each row lies, and so tells more than counts can where rows are few.
    """
    means, sds, errors = [], [], 0.0
    for places, weights in (first, second):
        places, shares = np.nan_to_num(places, nan=0.5, posinf=0.5, neginf=0.5), weights / weights.sum()
        means.append(shares @ places)
        sds.append(math.sqrt(shares @ (places - means[-1]) ** 2 / max(1 - shares @ shares, 1e-9)))
        errors += max(shares @ shares, 1 / MANY_ROWS)
    apart = max(2 * (means[1] - means[0]) / (sum(sds) + 1e-9), 1e-9)
    return max(0.0, AT_FLAT + PER_ERROR * math.log(apart / FLAT_HALVES) / math.sqrt(errors))


def _valley(places: Floats, weights: Floats) -> tuple[float, float]:
    """Evidence that rows are scarcer between the clusters than at both centres, and the valley's depth.

    Weights shape the density, but add no evidence: the rows count as the effective sample size of Kish
    1965, "Survey Sampling". Otherwise any two cities would be natural groups."""
    order = np.argsort(places)
    ordered, ends = places[order], np.append(0, weights[order].cumsum())
    ends *= ends[-1] / (weights @ weights or 1)
    reach, first, last = WINDOWS.T

    def count(low: Floats, high: Floats) -> Floats:
        return np.asarray(ends[np.searchsorted(ordered, high)] - ends[np.searchsorted(ordered, low)])

    valley = count(first, last)
    peak = np.minimum(count(-reach, reach), count(1 - reach, 1 + reach))
    widths = (last - first) / (2 * reach)
    evidence = _shortfall(valley, peak, SHALLOW * widths / (1 + SHALLOW * widths))
    best = int(evidence.argmax())
    return float(evidence[best]), float(valley[best] / widths[best] / peak[best]) if peak[best] else np.inf


def _shortfall(valley: Floats, peak: Floats, share: Floats) -> Floats:
    """The signed root of the binomial deviance, for the valley holding less than its share of the rows."""
    expected = np.maximum(valley + peak, 1) * np.stack([share, 1 - share])
    seen = np.stack([valley, peak])
    deviance = 2 * (seen * np.log(np.where(seen > 0, seen, 1) / expected)).sum(axis=0)
    return np.asarray(np.sign(expected[0] - valley) * np.sqrt(np.abs(deviance)))
