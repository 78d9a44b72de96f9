"""The paper's sentences whose form depends on the result."""

import numpy as np

from nearmean.analysis import Analysis, KChoice
from nearmean.analysis.choose.support import GROUPS
from nearmean.analysis.describe.numerals import format_number, format_share
from nearmean.analysis.evidence import caveats, findings
from nearmean.analysis.evidence.judgement import Judgement
from nearmean.table.ordered import is_ordered
from nearmean.wording import Text
from nearmean.wording.report import paper as say

_MOST_CONCLUDED = 5


def on_columns(analysis: Analysis) -> list[Text]:
    """Correlated columns do no harm once they are whitened or turned into components, nor along a curve."""
    table = analysis.table
    is_plain = (
        analysis.evidence.has_columns and not analysis.scaling.mixes_columns and not analysis.scaling.globe
    )
    return (
        caveats.on_columns(table)
        if is_plain and not (table.standardised or is_ordered(table.columns))
        else []
    )


def solution(analysis: Analysis) -> Text:
    if analysis.k == 1:
        return analysis.headline
    figures = {"k": analysis.k, "explained": analysis.explained, "sse": format_number(analysis.sse)}
    if analysis.scaling.mixes_columns:
        return say.MIXED_SOLUTION(own=analysis.evidence.explained_of_columns, **figures)
    return say.SOLUTION(**figures)


def found(analysis: Analysis) -> Text:
    shares = [cluster.share for cluster in analysis.clusters]
    if analysis.k > _MOST_CONCLUDED:
        return say.MANY_CONCLUDED(
            k=analysis.k, least=format_share(min(shares)), most=format_share(max(shares))
        )
    named = [
        say.SIZED(number=one.number, name=one.name, share=format_share(one.share))
        for one in analysis.clusters
    ]
    return say.CONCLUSION(k=analysis.k, clusters=named)


def criterion(choice: KChoice) -> Text | None:
    if not np.isfinite(strength := choice.chosen.support.strength):
        return None
    return say.CRITERION(threshold=GROUPS, k=choice.k, strength=f"{strength:.2f}".replace("-", "−"))


def caution(analysis: Analysis, judged: Judgement) -> Text | None:
    if lone := [cluster.number for cluster in analysis.clusters if cluster.size == 1]:
        return say.NO_TYPE(clusters=findings.numbered(lone))
    return say.WITH_CARE() if judged.firmness == "fragile" else None


def gap_rule(choice: KChoice) -> Text | None:
    if choice.by_gap is None:
        return say.GAP_UNMET() if choice.ks == list(range(2, choice.ks[-1] + 1)) else None
    return (say.GAP_OF_ONE if choice.by_gap == 1 else say.GAP_RULE)(k=choice.by_gap, gap=choice.whole.gap)


def peaks(choice: KChoice) -> Text | None:
    scored = [one for one in choice.scores if np.isfinite([one.silhouette, one.calinski_harabasz]).all()]
    if len(scored) < 2:
        return None
    silhouette = max(scored, key=lambda one: one.silhouette).k
    ch = max(scored, key=lambda one: one.calinski_harabasz).k
    db = min(scored, key=lambda one: one.davies_bouldin).k
    return say.PEAKS_AGREE(k=ch) if silhouette == ch == db else say.PEAKS(silhouette=silhouette, ch=ch, db=db)
