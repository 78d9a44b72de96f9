"""Why a k is recommended, and why another that scores better is not."""

import numpy as np

from nearmean.analysis.choose.curve import Curve
from nearmean.analysis.choose.scores import KScore, fewest_rows
from nearmean.wording import Text
from nearmean.wording import choosing as say

SMALL_SHARE = 0.02
LEADS_OF_A_RIVAL = 3
"""Of the four scores that do not simply improve with k."""


def has_tiny_cluster(curve: Curve, k: int) -> bool:
    fit = curve.fit(k)
    return bool(fewest_rows(fit) < 3 or fit.sizes.min() < SMALL_SHARE * fit.sizes.sum())


def rival(chosen: KScore, scores: list[KScore]) -> KScore | None:
    """The k that is furthest ahead of the chosen one, if any is ahead on most of the scores."""
    rivals = [other for other in scores if len(_leads(other, chosen)) >= LEADS_OF_A_RIVAL]
    return max(rivals, key=lambda other: (len(_leads(other, chosen)), other.silhouette), default=None)


def recommended(curve: Curve, chosen: KScore, by_elbow: bool, runner_up: Text | None) -> Text:
    k = chosen.k
    if k > 1 and curve.is_exact(k):
        return say.EXACT(k=k, runner_up=runner_up or "")
    if runner_up is None:
        return say.ONLY(k=k)
    if not by_elbow:
        return say.EASY(k=k, explained=chosen.explained, runner_up=runner_up)
    later = max((curve.fall(j) for j in curve.later(k)), default=0.0)
    return say.ELBOW(k=k, fewer=k - 1, drop=curve.fall(k), later=later, runner_up=runner_up)


def passed_over(curve: Curve, chosen: KScore, other: KScore, by_elbow: bool) -> Text:
    """What the rival would give, and what speaks against it."""
    if has_tiny_cluster(curve, other.k) and not has_tiny_cluster(curve, chosen.k):
        why = say.TOO_TINY(size=other.smallest)
    elif other.k < chosen.k:
        why = (say.MERGES_GROUPS if by_elbow else say.TOO_COARSE)(explained=chosen.explained)
    else:
        why = say.PAST_THE_ELBOW(explained=chosen.explained) if by_elbow else say.TOO_FINE()
    shares = np.sort(curve.fit(other.k).sizes)[::-1] / curve.fit(other.k).sizes.sum()
    return say.RIVAL(
        k=other.k,
        scores=_leads(other, chosen),
        largest=shares[0],
        smallest=shares[-1],
        explained=other.explained,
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
