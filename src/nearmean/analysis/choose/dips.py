"""Whether clusters are natural groups: does the density of rows dip between neighbouring centres?

Comparing a fit with that of a normal or uniform cloud would find groups in any skewed cloud. But a cloud
with one mode, however skewed, is nowhere thinner between two places than at the thinner of the two.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nearmean.analysis.choose.positions import positions
from nearmean.analysis.choose.scores import centre_distances
from nearmean.analysis.prepare.space import Space, generator
from nearmean.engine.kernels.arrays import Floats
from nearmean.fit import Fit

Structure = Literal["clear", "weak", "none"]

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
EVIDENCE_ALONE, EVIDENCE_AT_ELBOW = 3.5, 1.6
"""K-means cuts where rows happen to be few, so these are above the usual critical values. They were set on
simulated groups and single clouds."""
DEEP = 0.25
"""Groups are clear when no valley is denser than this share of its lower peak."""


@dataclass(frozen=True)
class Dip:
    evidence: float
    """Like a z score, for the valley being thinner than both peaks."""
    depth: float
    """The valley's density over that of the lower peak."""


def structure(found: list[Dip], at_elbow: bool) -> Structure:
    """A sharp elbow in the error is evidence too, and then a fainter dip will do."""
    if not found:
        return "none"
    evidence = np.array([dip.evidence for dip in found])
    strongest = max(evidence.max(), evidence.sum() / np.sqrt(len(found)))
    if strongest < (EVIDENCE_AT_ELBOW if at_elbow else EVIDENCE_ALONE):
        return "none"
    return "clear" if max(dip.depth for dip in found) <= DEEP else "weak"


def dips(space: Space, fit: Fit) -> list[Dip]:
    """One for each link in the shortest tree that joins the centres."""
    points = spread_ties(space.points[fit.labels >= 0])
    labels, _ = Space(points).nearest(fit.centres)
    groups = [points[labels == label] for label in range(len(fit.centres))]
    weights = [space.repeats[fit.labels >= 0][labels == label] for label in range(len(fit.centres))]
    large = [label for label, rows in enumerate(groups) if len(rows) >= FEWEST_ROWS]
    links = [(large[a], large[b]) for a, b in _shortest_tree(fit.centres[large])]
    return [_dip(*positions(groups[a], groups[b], weights[a], weights[b])) for a, b in links]


def spread_ties(points: Floats) -> Floats:
    """Smear each value over its column's smallest step, or the space between the marks of a rating scale
    would be a dip."""
    gaps = np.diff(np.sort(points, axis=0), axis=0)
    steps = np.where(gaps > 0, gaps, np.inf).min(axis=0, initial=np.inf)
    steps[np.isinf(steps) | ~(gaps == 0).any(axis=0)] = 0
    return np.asarray(points + generator(0).uniform(-0.5, 0.5, points.shape) * steps)


def _shortest_tree(centres: Floats) -> list[tuple[int, int]]:
    """Prim 1957, "Shortest connection networks and some generalizations"."""
    apart, joined, links = centre_distances(centres), [0], []
    for _ in range(len(centres) - 1):
        apart[:, joined[-1]] = np.inf
        place, new = divmod(int(apart[joined].argmin()), len(centres))
        links.append((joined[place], new))
        joined.append(new)
    return links


def _dip(places: Floats, weights: Floats) -> Dip:
    """Weights shape the density, but add no evidence: the rows count as the effective sample size of Kish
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
    return Dip(
        float(evidence[best]), float(valley[best] / widths[best] / peak[best]) if peak[best] else np.inf
    )


def _shortfall(valley: Floats, peak: Floats, share: Floats) -> Floats:
    """The signed root of the binomial deviance, for the valley holding less than its share of the rows."""
    expected = np.maximum(valley + peak, 1) * np.stack([share, 1 - share])
    seen = np.stack([valley, peak])
    deviance = 2 * (seen * np.log(np.where(seen > 0, seen, 1) / expected)).sum(axis=0)
    return np.asarray(np.sign(expected[0] - valley) * np.sqrt(np.abs(deviance)))
