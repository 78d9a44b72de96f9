"""What the page shows first: the report's opening, and what its controls need to know."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nearmean.analysis import Analysis, KChoice
from nearmean.analysis.choose.choice import FULLY_SEARCHED_ROWS
from nearmean.analysis.choose.scores import SCORED_ROWS, explained
from nearmean.analysis.choose.silhouette import mean_width, silhouettes
from nearmean.analysis.prepare.sizes import EQUAL_WITHIN, Sizes
from nearmean.analysis.prepare.space import sample_rows
from nearmean.api import GroupedResult
from nearmean.app.work import kinds
from nearmean.app.work.advice import with_controls
from nearmean.app.work.naming import Found, analyses_of, fingerprints
from nearmean.app.work.preview import preview, questions
from nearmean.report import summary
from nearmean.report.plain import spoken
from nearmean.table.moments import taken
from nearmean.wording import Style, Text, reading, shaping
from nearmean.wording import app as say
from nearmean.wording.questions import IN_GROUP, NO_GROUP
from nearmean.wording.table.deriving import PER, UNNAMED_LINES
from nearmean.wording.table.roles import DROPPED_ROWS

_OF_THE_TABLE = (shaping.WHERE, shaping.SPREAD, PER, UNNAMED_LINES, NO_GROUP)
_OF_ROWS_LEFT_OUT = (reading.MARKED_TOTALS, reading.SUMMED_TOTALS, reading.DROPPED_ROWS, DROPPED_ROWS)
"""These decisions say which rows the answer is about, so they stand beside it."""
_MOST_FACTS = 8


def shown_of(found: Found, group: str | None) -> Analysis | None:
    """None for the groups side by side."""
    return found.groups.get(group or "") if isinstance(found, GroupedResult) else found


def answer(found: Found, group: str | None) -> dict[str, Any]:
    from nearmean.report.figures import Lettering
    from nearmean.report.page.body import opening, side_by_side

    language, shown, everyone = found.language, shown_of(found, group), analyses_of(found)
    visible = [shown] if shown else everyone
    first = visible[0]
    if isinstance(found, GroupedResult) and shown is None:
        html, own_facts = side_by_side(found), _facts_of_groups(found)
    else:
        html, own_facts = opening(Lettering(first)), list(_facts(first))
    facts = [text for text in first.decisions if text.phrase in _OF_THE_TABLE] + own_facts
    return {
        "html": html,
        "isWhole": shown is None,
        "k": first.k,
        "ks": sorted({each.k for each in visible}),
        "scales": sorted({each.options.scale for each in visible}),
        "clusters": [
            {
                "rows": rows,
                "name": spoken(cluster.name, language),
                "about": spoken(cluster.sentence, language),
            }
            for rows, cluster in zip(fingerprints(everyone), first.clusters, strict=False)
        ],
        "groups": list(found.groups) if isinstance(found, GroupedResult) else None,
        "command": summary.command(first),
        "preview": preview(first, language),
        "job": kinds.of_the_answer(first),
        "questions": questions(visible, language),
        "facts": [spoken(text.styled(Style.NO_OPTION), language) for text in facts],
        "advice": {
            spoken(note, language): with_controls(note, language) for note in (*first.notes, *first.decisions)
        },
    }


def _facts(analysis: Analysis) -> Iterator[Text]:
    """What the settings came to."""
    asked = analysis.asked
    yield from (text for text in analysis.decisions if text.phrase in _OF_ROWS_LEFT_OUT)
    if asked.size:
        yield analysis.worded(Sizes(asked.size, analysis.space, analysis.row_label).sentence(analysis.k))
    if asked.size == "equal" and analysis.table.weight_column:
        yield say.EQUAL_LOADS(share=EQUAL_WITHIN)
    if asked.prove:
        yield from analysis.on_proof


def _facts_of_groups(grouped: GroupedResult) -> list[Text]:
    found: list[Text] = []
    for value, each in grouped.groups.items():
        aside = each.n_rows - int(each.groups.rows.sum())
        own = [*_facts(each), *([say.IN_NO_CLUSTER(count=aside)] if aside else [])]
        found += [IN_GROUP(group=grouped.title(value), cause=text) for text in own]
    more = len(found) - _MOST_FACTS
    return found if more < 2 else [*found[:_MOST_FACTS], say.MORE_FACTS(count=more)]


def scores(found: Found, group: str | None) -> dict[str, Any]:
    """For the picture on which k is chosen. Side by side, a score is its mean over the groups."""
    shown = shown_of(found, group)
    choices = [each.choice for each in ([shown] if shown else analyses_of(found)) if each.choice]
    ks = sorted(set.intersection(*({*choice.ks} for choice in choices))) if choices else []
    means = [np.nan_to_num(np.mean([_two_scores(choice, k) for choice in choices], axis=0)) for k in ks]
    return {
        "scores": [
            {"k": k, "explained": float(pair[0]), "silhouette": float(pair[1])}
            for k, pair in zip(ks, means, strict=True)
        ],
        "suggested": sorted({choice.k for choice in choices}),
    }


def _two_scores(choice: KChoice, k: int) -> tuple[float, float]:
    """The share explained and the silhouette of `KChoice.scores`, without the refits that its others take."""
    space = choice.curve.space
    fit = choice.curve.polished(k) if len(space) <= FULLY_SEARCHED_ROWS else choice.curve.fit(k)
    kept = np.flatnonzero(fit.labels >= 0)
    few = kept[sample_rows(len(kept), SCORED_ROWS, choice.curve.settings.seed)]
    repeats = taken(None if space.weights is None else space.repeats, few)
    widths = silhouettes(space.filled(fit.centres, fit.labels)[few], fit.labels[few], weights=repeats)
    return explained(fit.sse, space.total_squares(kept)), mean_width(widths, repeats)
