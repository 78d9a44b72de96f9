"""What the evidence shows, in sentences."""

import math
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context
from functools import reduce

import numpy as np

from nearmean.analysis.choose.stability import RESAMPLES
from nearmean.analysis.describe.numerals import format_exactly, format_share
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.evidence import judgement
from nearmean.analysis.evidence.effects import most_important_first
from nearmean.analysis.evidence.judgement import HOLDING_ARI, STABLE_JACCARD, UNRELIABLE_JACCARD, Judgement
from nearmean.analysis.evidence.proof import Proof
from nearmean.analysis.evidence.rules import LevelCondition, RangeCondition, Rule
from nearmean.analysis.evidence.sensitivity import Variation, Verdict
from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Table
from nearmean.wording import Text
from nearmean.wording import evidence as say
from nearmean.wording.listings import DRAWN_FROM

_NAMED = 3
_NAMED_ROWS = 6


def on_importance(columns: Sequence[str], shares: Floats, squares: Floats) -> list[Text]:
    """`squares` has the (k, variables) squared standard scores of the centres."""

    def named(chosen: Sequence[int]) -> list[Text]:
        return [say.QUOTED(name=columns[at]) for at in chosen]

    order = most_important_first(shares)
    leading = [say.WITH_SHARE(column=columns[at], share=shares[at]) for at in order[:-1][:_NAMED]]
    is_even = judgement.is_even(shares)
    findings = [say.EVEN(most=format_share(shares.max())) if is_even else say.LEADING(leading=leading)]
    if ruling := judgement.dominant(shares):
        return [*findings, say.DOMINANT(names=named(ruling))]
    apart = [(number, judgement.setting_apart(own)) for number, own in enumerate(squares, 1)]
    narrow = [say.RESTS_ON(number=number, names=named(own)) for number, own in apart if own]
    return narrow[:_NAMED] if narrow and is_even else findings + narrow[:_NAMED]


def on_rules(rules: Sequence[Rule | None]) -> Text:
    precision, recall = np.min([(rule.precision, rule.recall) for rule in rules if rule], axis=0)
    if precision == recall == 1:
        return say.RULES_EXACT()
    return say.RULES_ROUGH(precision=_down(precision, 3), recall=_down(recall, 3))


def rule_text(rule: Rule) -> Text:
    texts = list(map(_condition_text, rule.conditions))
    return reduce(lambda first, second: say.AND(first=first, second=second), texts)


def _condition_text(condition: RangeCondition | LevelCondition) -> Text:
    if isinstance(condition, LevelCondition):
        before, after = "", f"{'=' if condition.equal else '≠'} {condition.level}"
    else:
        low, high = (repr(end).removesuffix(".0") for end in (condition.above, condition.at_most))
        before = "" if None in (condition.above, condition.at_most) else f"{low} < "
        after = f"> {low}" if condition.at_most is None else f"≤ {high}"
    return say.CONDITION(before=before, column=condition.column, after=after)


def change_text(variation: Variation) -> Text:
    if variation.change == "drop":
        return say.DROPPING(column=variation.column)
    if variation.change == "k":
        return say.OTHER_K(k=variation.value)
    return (say.SCALING if variation.change == "scale" else say.OUTLIERS)[str(variation.value)]()


def upshot(judged: Judgement) -> Text:
    """The judgement in one sentence, with what decided it."""
    count, misses = len(judged.checks), len(judged.misses)
    pairs = (say.UNRELIABLE, judged.unreliable), (say.UNSTABLE, judged.unstable)
    grounds = [phrase(clusters=numbered(numbers)) for phrase, numbers in pairs if numbers]
    grounds += [say.IN_DOUBT()] * judged.is_in_doubt
    if judged.firmness == "firm":
        held = say.HELD(held=judged.held, count=count) if misses else say.ALL_HELD()
        grounds = [say.ALL_STABLE(), *[held] * (count > 0)]
    elif misses:
        grounds.append(say.MISSED(misses=misses, count=count))
    return say.UPSHOTS[judged.firmness](
        grounds=reduce(lambda first, second: say.GROUNDS(first=first, second=second), grounds)
    )


def on_stability(judged: Judgement, sample: int | None) -> list[Text]:
    def listed(numbers: list[int]) -> list[Text]:
        return [say.WITH_JACCARD(number=number, jaccard=judged.jaccards[number - 1]) for number in numbers]

    low, high = np.nanmin(judged.jaccards), np.nanmax(judged.jaccards)
    span = say.SPAN(low=low, high=high) if low < 0.99 else say.AT_LEAST(low=0.99)
    drawn = DRAWN_FROM(rows=sample) if sample else ""
    marks = {"stable": STABLE_JACCARD, "unreliable": UNRELIABLE_JACCARD}
    weak = (say.BELOW_RELIABLE, judged.unreliable), (say.SHORT_OF_STABLE, judged.unstable)
    return [
        say.RESAMPLED(resamples=RESAMPLES, drawn=drawn, span=span, **marks),
        *(phrase(clusters=listed(numbers)) for phrase, numbers in weak if 0 < len(numbers) <= _NAMED_ROWS),
    ]


def on_checks(judged: Judgement, drops: Sequence[Variation]) -> list[Text]:
    if not judged.checks:
        return []
    if changes := [say.WITH_ARI(change=change_text(each), ari=each.ari) for each in judged.misses]:
        missed = sum(not judgement.holds(each) for each in drops) * any(each.column for each in judged.misses)
        several = [say.DROPS_MISSED(missed=missed, count=len(drops))] * (missed > 1)
        return [say.CHANGES_ON(holding=HOLDING_ARI, changes=changes), *several]
    return [say.NEVER_CHANGES(least=min(each.ari for each in judged.checks))]


def on_movers(variations: Sequence[Variation], table: Table, compared: int) -> list[Text]:
    """Which of the `compared` rows change sides."""
    moved = [row for each in variations for row in each.moved.tolist()]
    if not moved:
        return []
    rows, times = np.unique(moved, return_counts=True)
    oftenest = rows[np.argsort(-times, kind="stable")[:_NAMED_ROWS]]
    return [
        say.MOVERS(share=min(1 - len(rows) / compared, 0.999), rows=row_list(table, oftenest, _NAMED_ROWS))
    ]


def on_verdict(variations: Sequence[Variation], given: Verdict) -> list[Text]:
    if not (verdicts := [(each, each.verdict) for each in variations if each.verdict]):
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


def numbered(numbers: list[int]) -> Text:
    return (say.CLUSTERS if len(numbers) > 1 else say.CLUSTER)(numbers=numbers)


def _down(value: float, decimals: int) -> float:
    return float(math.floor(value * 10**decimals + 1e-9) / 10**decimals)
