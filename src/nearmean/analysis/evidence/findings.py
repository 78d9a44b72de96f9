"""What the evidence shows, in sentences."""

import math
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context
from functools import reduce

import numpy as np

from nearmean.analysis.describe.numerals import format_exactly
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.evidence.effects import most_important_first
from nearmean.analysis.evidence.proof import Proof
from nearmean.analysis.evidence.rules import LevelCondition, RangeCondition, Rule
from nearmean.analysis.evidence.sensitivity import Variation, Verdict
from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Table
from nearmean.wording import Text
from nearmean.wording import evidence as say

FIRM_ARI = 0.8
RECOVERED = 0.75
"""A cluster reappears where its Jaccard index with a new one is at least this."""
_NAMED = 3
_NAMED_ROWS = 6


def on_importance(columns: Sequence[str], shares: Floats) -> list[Text]:
    order = most_important_first(shares)
    *leading, last = (
        say.WITH_SHARE(column=columns[column], share=shares[column])
        for column in (*order[:-1][:_NAMED], order[-1])
    )
    findings = [say.LEADING(leading=leading, last=last)]
    if len(shares) > 2 and shares.max() > 0.5:
        findings.append(say.DOMINANT())
    elif len(shares) > 4 and shares.max() < 2 / len(shares):
        findings.append(say.EVEN())
    return findings


def on_rules(rules: Sequence[Rule | None]) -> Text:
    precision, recall = np.min([(rule.precision, rule.recall) for rule in rules if rule], axis=0)
    if precision == recall == 1:
        return say.RULES_EXACT()
    return say.RULES_ROUGH(precision=_down(precision, 3), recall=_down(recall, 3))


def rule_text(rule: Rule) -> Text | str:
    texts: list[Text | str] = list(map(_condition_text, rule.conditions))
    return reduce(lambda first, second: say.AND(first=first, second=second), texts)


def _condition_text(condition: RangeCondition | LevelCondition) -> str:
    if isinstance(condition, LevelCondition):
        return f"{condition.column} {'=' if condition.equal else '≠'} {condition.level}"
    low, high = (repr(end).removesuffix(".0") for end in (condition.above, condition.at_most))
    if condition.at_most is None:
        return f"{condition.column} > {low}"
    return (
        f"{condition.column} ≤ {high}" if condition.above is None else f"{low} < {condition.column} ≤ {high}"
    )


def change_text(variation: Variation) -> Text:
    if variation.change == "drop":
        return say.DROPPING(column=variation.column)
    if variation.change == "k":
        return say.OTHER_K(k=variation.value)
    return (say.SCALING if variation.change == "scale" else say.OUTLIERS)[str(variation.value)]()


def on_firmness(variations: Sequence[Variation]) -> list[Text]:
    """Which conclusions hold. Another k must give another partition, so it does not count."""
    if not (checks := sorted(_with_same_k(variations), key=lambda each: each.ari)):
        return []
    frail, count = [each for each in checks if each.ari < FIRM_ARI], len(checks)
    if frail:
        changes = [say.WITH_ARI(change=change_text(each), ari=each.ari) for each in frail[:_NAMED]]
        overall = say.NOT_FIRM(firm=FIRM_ARI, held=count - len(frail), count=count, changes=changes)
    else:
        overall = say.FIRM(count=count, least=_down(checks[0].ari, 2))
    held = np.sum([each.jaccards >= RECOVERED for each in checks], axis=0)
    if held.min() == count:
        return [overall, say.ALL_RECOVERED()]
    if held.max() < count:
        return [overall, say.NONE_RECOVERED(number=held.argmax() + 1, held=held.max())]
    firm, others = ((np.flatnonzero(chosen) + 1).tolist() for chosen in (held == count, held < count))
    return [overall, say.SOME_RECOVERED(firm=_clusters(firm), frail=_clusters(others))]


def on_movers(variations: Sequence[Variation], table: Table, compared: int) -> list[Text]:
    """Which of the `compared` rows change sides."""
    moved = [row for each in _with_same_k(variations) for row in each.moved.tolist()]
    if not moved:
        return []
    rows, times = np.unique(moved, return_counts=True)
    oftenest = rows[np.argsort(-times, kind="stable")[:_NAMED_ROWS]]
    return [say.MOVERS(share=_down(1 - len(rows) / compared, 3), rows=row_list(table, oftenest, _NAMED_ROWS))]


def on_verdict(variations: Sequence[Variation], given: Verdict) -> list[Text]:
    # The scaling and the outliers are choices that every analysis makes, so they are named first.
    ordered = sorted(variations, key=lambda each: each.change == "drop")
    if not (verdicts := [(each, each.verdict) for each in ordered if each.verdict]):
        return []
    changes = [
        say.THEN[verdict.structure](change=change_text(each), k=verdict.k)
        for each, verdict in verdicts
        if verdict != given and not verdict.structure == given.structure == "none"
    ]
    if changes:
        return [say.VERDICT_TURNS(turned=len(changes), count=len(verdicts), changes=changes[:_NAMED])]
    return [say.VERDICT_NONE() if given.structure == "none" else say.VERDICT_FIRM()]


def on_proof(proof: Proof, sse: float, rows: int, k: int) -> list[Text]:
    """The bound is rounded down and the gap up, so that both stay true."""
    if proof.method == "exact":
        return [say.OPTIMAL(k=k)]
    bound = Context(7, ROUND_FLOOR).create_decimal(proof.bound)
    gap = f"{max(math.ceil(proof.gap * 1e4), 1) / 1e4:.2%}"
    findings = [
        say.BOUND(method=say.RELAXATION(), rows=rows, k=k, bound=f"{bound:,g}"),
        (say.PROVEN if proof.is_optimal else say.WITHIN)(sse=format_exactly(sse), gap=gap),
    ]
    return findings if proof.better is None else [*findings, say.BETTER(sse=format_exactly(proof.better))]


def _with_same_k(variations: Sequence[Variation]) -> list[Variation]:
    return [each for each in variations if each.change != "k"]


def _clusters(numbers: list[int]) -> Text:
    return (say.CLUSTERS if len(numbers) > 1 else say.CLUSTER)(numbers=numbers)


def _down(value: float, decimals: int) -> float:
    return float(math.floor(value * 10**decimals + 1e-9) / 10**decimals)
