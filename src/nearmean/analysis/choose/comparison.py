"""One comparison of candidates decides the scale, k and the verdict."""

import math
from collections.abc import Sequence
from typing import Literal

from nearmean.analysis.choose.candidates import Candidate, View
from nearmean.analysis.choose.support import SHARPEST_ELBOW
from nearmean.analysis.choose.widening import promising_ks
from nearmean.analysis.evidence.agreement import adjusted_rand, cross_table

Within = Literal["never", "tried", "only"]

USUAL_KS = range(2, 11)
WIDER_KS = range(11, 201)
TIERS = range(3, 6)
"""So many clusters are easy to describe."""
POLISHED_ROWS = 2500
TELLING_ELBOW = 2.0
"""A fainter elbow is noise."""
RESCALING_COST = 0.3
"""Taken from the score for logarithms, and again for a whitening, since each is harder to explain."""
SAME_AFTER_WHITENING, SAME_AFTER_LOGARITHMS = 0.95, 0.99
"""The adjusted Rand index with a plainer scale's partition, from which a scale shows nothing new."""
SAME_WEAK_GROUPS = 0.75
"""The same for a whitening whose groups are no clearer than weak ones that the plainer scale shows too."""
SIGN_OF_TWO = 2.0
"""The strength from which two clusters are preferred to tiers, though no groups are claimed."""


def usual_ks(rows: int) -> range:
    return USUAL_KS[: max(1, rows // 3 - 1)]


def candidates(view: View, ks: Sequence[int] | None, within: Within) -> list[Candidate]:
    """Without `ks`, the usual values, and wider ones where the rows promise more groups."""
    space, settings = view.curve.space, view.curve.settings
    plain = view.plain(usual_ks(len(space)) if ks is None else ks)
    if ks is None and not any(map(_is_decisive, plain)):
        plain += view.plain(promising_ks(space, WIDER_KS[: max(0, len(space) // 3 - USUAL_KS[-1])], settings))
    if within == "only":
        return list(view.whitened([each.k for each in plain]))
    return (
        [*plain, *view.whitened([each.k for each in plain if each.k in USUAL_KS])]
        if within == "tried"
        else plain
    )


def _is_decisive(candidate: Candidate) -> bool:
    """Finer groups always have more gaps, but four plain topics are a better answer than their phrasings."""
    return candidate.support.structure == "clear" and candidate.support.elbow >= SHARPEST_ELBOW


def ranked(found: list[Candidate]) -> list[Candidate]:
    """The best first. A rough fit can mislead, so the ranking is repeated until its leader is polished.

    A short search of many rows is long enough for a few clusters.
    """
    while True:
        order = _ranked_as_fitted(found)
        is_sound = len(order[0].curve.space) > POLISHED_ROWS and order[0].k <= USUAL_KS[-1]
        if is_sound or not order[0].polish():
            return order


def _ranked_as_fitted(found: list[Candidate]) -> list[Candidate]:
    """Those that show groups by their score, and then the cuts on the usual scale."""
    usual = min(each.rescalings for each in found)
    cuts = _easiest_first([each for each in found if each.rescalings == usual])
    grouped = [each for each in found if each.support.structure != "none"]
    order = sorted(grouped, key=lambda each: RESCALING_COST * each.rescalings - each.support.score)
    if not order:
        return cuts
    enough = max((each.k for each in order if _is_decisive(each)), default=math.inf)
    order.sort(key=lambda each: each.k > enough and each.support.elbow < TELLING_ELBOW)
    alike = (each for each in order if _are_alike(each, order[0]))
    return [min(alike, key=lambda each: each.rescalings), *order, *cuts]


def _are_alike(first: Candidate, second: Candidate) -> bool:
    least = SAME_AFTER_LOGARITHMS
    if first.view is second.view:
        least = SAME_WEAK_GROUPS if first.support.structure == "weak" else SAME_AFTER_WHITENING
    return first is second or (
        first.k == second.k
        and first.support.structure == second.support.structure
        and adjusted_rand(cross_table(first.fit.labels, second.fit.labels)) >= least
    )


def _easiest_first(found: list[Candidate]) -> list[Candidate]:
    """A tiny cluster is worse than one cluster too few or too many."""

    def awkwardness(each: Candidate) -> tuple[int, float, float, int, float]:
        too_many = max(0, 2 * each.k - len(each.curve.space))
        off = -0.5 if leans_to_two(each) else max(TIERS[0] - each.k, each.k - TIERS[-1], 0)
        elbow = each.support.elbow if each.support.elbow >= TELLING_ELBOW else 0
        return too_many, off + 1.5 * each.has_tiny_cluster, -elbow, each.k, -each.support.score

    return sorted(found, key=awkwardness)


def leans_to_two(candidate: Candidate) -> bool:
    return candidate.k == 2 and candidate.support.strength >= SIGN_OF_TWO
