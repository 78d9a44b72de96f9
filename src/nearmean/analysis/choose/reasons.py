"""Why a k is recommended, and why another that scores better is not."""

from dataclasses import replace

import numpy as np

from nearmean.analysis.choose.candidates import SMALL_SHARE, Candidate
from nearmean.analysis.choose.comparison import TELLING_ELBOW, TIERS, leans_to_two
from nearmean.analysis.choose.scores import KScore
from nearmean.wording import Text
from nearmean.wording import choosing as say

LEADS_OF_A_RIVAL = 3
"""Of the four scores that do not simply improve with k."""


def rival(chosen: KScore, scores: list[KScore]) -> KScore | None:
    """The k that is furthest ahead of the chosen one, if any is ahead on most of the scores."""
    rivals = [other for other in scores if len(_leads(other, chosen)) >= LEADS_OF_A_RIVAL]
    return max(rivals, key=lambda other: (len(_leads(other, chosen)), other.silhouette), default=None)


def next_best(chosen: Candidate, k: int) -> Text | str:
    """Nothing of a k that has a tiny cluster, which is no real alternative."""
    return "" if replace(chosen, k=k).has_tiny_cluster else say.RUNNER_UP(k=k)


def recommended(chosen: Candidate, runner_up: Text | str | None) -> Text:
    k, support = chosen.k, chosen.support
    if k > 1 and chosen.curve.is_exact(k):
        return say.EXACT(k=k, runner_up=runner_up or "")
    if runner_up is None:
        return say.ONLY(k=k)
    if support.structure == "none":
        if leans_to_two(chosen):
            return say.LEANS_TO_TWO(k=k, runner_up=runner_up)
        return say.BY_CONVENTION(
            k=k, low=TIERS[0], high=TIERS[-1], why=_convention(chosen), runner_up=runner_up
        )
    return say.BEST_SUPPORTED(k=k, gaps=_gaps(support.gaps, k - 1), runner_up=runner_up)


def _convention(chosen: Candidate) -> Text:
    """What put it first among the cuts. See `comparison._easiest_first`."""
    if chosen.k in TIERS and chosen.support.elbow >= TELLING_ELBOW:
        return say.AT_ELBOW()
    if chosen.k == TIERS[0]:
        return say.FEWEST()
    if chosen.has_tiny_cluster:
        return say.NEAREST()
    return (say.NONE_TINY if chosen.k in TIERS else say.ALL_TINY)(low=TIERS[0], share=SMALL_SHARE)


def _gaps(gaps: int, pairs: int) -> Text:
    if not gaps:
        return say.FAINT_GAPS()
    return (say.ONE_GAP if pairs == 1 else say.ALL_GAPS if gaps == pairs else say.SOME_GAPS)(
        gaps=gaps, pairs=pairs
    )


def passed_over(chosen: Candidate, scores: KScore, other: KScore) -> Text:
    """What the rival would give, and what speaks against it."""
    candidate = replace(chosen, k=other.k)
    if candidate.has_tiny_cluster and not chosen.has_tiny_cluster:
        why = say.TOO_TINY(size=other.smallest)
    elif chosen.support.structure == "none":
        why = say.NO_GROUPS_EITHER() if other.k >= TIERS[0] else say.TOO_COARSE()
    elif other.k <= chosen.support.gaps:
        why = say.MERGES_GROUPS()
    elif other.k > chosen.k and candidate.support.gaps < other.k - 1:
        why = say.CUTS_GROUPS()
    else:
        why = say.LESS_SUPPORTED()
    shares = np.sort(candidate.fit.sizes)[::-1] / candidate.fit.sizes.sum()
    return say.RIVAL(
        k=other.k,
        scores=_leads(other, scores),
        largest=shares[0],
        smallest=shares[-1],
        why=why,
    )


def _leads(other: KScore, chosen: KScore) -> list[Text | str]:
    ahead: list[tuple[Text | str, bool]] = [
        (say.SILHOUETTE(), other.silhouette > chosen.silhouette),
        ("CH", other.calinski_harabasz > chosen.calinski_harabasz),
        ("DB", other.davies_bouldin < chosen.davies_bouldin),
        (say.STABILITY(), other.stability > chosen.stability),
    ]
    return [name for name, is_ahead in ahead if is_ahead]
