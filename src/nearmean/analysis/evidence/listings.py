"""The evidence as tables."""

from collections.abc import Sequence

import numpy as np

from nearmean.analysis.describe.comparison import Comparison
from nearmean.analysis.describe.listings import Cell, Listing, anova_note, by_column
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.evidence.effects import Effects, most_important_first
from nearmean.analysis.evidence.findings import change_text, rule_text
from nearmean.analysis.evidence.judgement import HOLDING_ARI, Judgement, holds
from nearmean.analysis.evidence.proof import Proof
from nearmean.analysis.evidence.rules import Rule
from nearmean.analysis.evidence.sensitivity import MOST_DROPPED, Variation
from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Table
from nearmean.wording import Text
from nearmean.wording import evidence as say
from nearmean.wording import listings as headings

_NAMED_ROWS, _NAMED_UP_TO = 3, 500
"""Among more rows than that, three names of those that move say nothing."""


def differences(compared: Comparison) -> Listing:
    """Each cluster's mean and SD, then F, p and the effect size."""
    moments, effects = compared.moments, Effects.of(compared.moments)
    header: list[Text | str] = [headings.COLUMN()]
    values: list[Floats] = []
    for number, pair in enumerate(zip(moments.means, moments.sds, strict=True), 1):
        header += [headings.MEAN_OF(number=number), headings.SD_OF(number=number)]
        values += pair
    rows = by_column(compared.columns, np.array([*values, effects.f, effects.p, effects.eta_squared]))
    note = say.DIFFERENCES_NOTE(caveat=anova_note(compared))
    return Listing("differences", say.DIFFERENCES(), [*header, "F", "p", "η²"], rows, note)


def importance(columns: Sequence[str], shares: Floats) -> Listing:
    order = most_important_first(shares)
    rows = by_column(
        [columns[column] for column in order], 100 * np.array([shares[order], shares[order].cumsum()])
    )
    header: list[Text | str] = [headings.COLUMN(), say.SHARE(), say.CUMULATIVE()]
    return Listing("importance", say.IMPORTANCE(), header, rows, say.IMPORTANCE_NOTE())


def rules(found: Sequence[Rule | None], judged_rows: int) -> Listing | None:
    rows: list[list[Cell]] = [
        [number, rule_text(rule), 100 * rule.precision, 100 * rule.recall]
        for number, rule in enumerate(found, 1)
        if rule
    ]
    header: list[Text | str] = [headings.CLUSTER(), say.RULE(), say.PRECISION(), say.RECALL()]
    return Listing("rules", say.RULES(), header, rows, say.RULES_NOTE(rows=judged_rows)) if rows else None


def sensitivity(variations: Sequence[Variation], table: Table, sample: int | None) -> Listing | None:
    header: list[Text | str] = [say.CHANGE(), "ARI", say.MOVED()]
    named = table.n_rows <= _NAMED_UP_TO
    judged = any(each.verdict for each in variations)
    rows: list[list[Cell]] = []
    for each in variations:
        names = row_list(table, each.moved, _NAMED_ROWS) if len(each.moved) else None
        verdict = say.STRUCTURES[each.verdict.structure](k=each.verdict.k) if each.verdict else None
        rows.append([change_text(each), each.ari, len(each.moved), *[names] * named, *[verdict] * judged])
    some_dropped = len(table.variables) > MOST_DROPPED and any(each.column for each in variations)
    note = say.SENSITIVITY_NOTE(
        verdict=say.VERDICT_NOTE() if judged else "",
        columns=say.SOME_DROPPED(count=MOST_DROPPED) if some_dropped else "",
        sample=say.ON_SAMPLE(rows=sample) if sample else "",
    )
    header += [say.MOVED_ROWS()] * named + [say.VERDICT()] * judged
    return Listing("sensitivity", say.SENSITIVITY(), header, rows, note) if rows else None


def checks(judged: Judgement, variables: int, compared: int, sample: int | None) -> Listing:
    """Only those that the judgement counts."""
    rows: list[list[Cell]] = [
        [change_text(each), each.ari, 100 * len(each.moved) / compared, say.HOLDS[holds(each)]()]
        for each in judged.checks
    ]
    has_drop = any(each.column for each in judged.checks)
    worst = say.WORST_OF_SOME(count=MOST_DROPPED) if variables > MOST_DROPPED else say.WORST_OF_ALL()
    note = say.CHECKS_NOTE(
        holding=HOLDING_ARI,
        worst=worst if has_drop else "",
        sample=say.ON_SAMPLE(rows=sample) if sample else "",
    )
    header: list[Text | str] = [say.CHANGE(), "ARI", say.MOVED_SHARE(), say.OUTCOME()]
    return Listing("checks", say.SENSITIVITY(), header, rows, note)


def proof(found: Proof, sse: float) -> Listing:
    header: list[Text | str] = ["SSE", *(title() for title in say.PROOF_HEADER)]
    return Listing("proof", say.PROOF(), header, [[sse, found.bound, 100 * found.gap]])
