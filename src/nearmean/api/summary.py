"""An analysis, its steps and a prediction, as the terminal shows them."""

import numpy as np

from nearmean.analysis import Analysis, KChoice, Listing, format_numbers
from nearmean.analysis.describe.numerals import format_exactly, format_share
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.doubts import first_doubts
from nearmean.analysis.grouped import Grouped
from nearmean.analysis.model.saved import Assignment
from nearmean.api.terminal_text import TerminalText
from nearmean.engine.kernels.arrays import Floats
from nearmean.report.method import method
from nearmean.report.plain import spoken
from nearmean.report.text_tables import as_text_table
from nearmean.wording import Text, evidence, explaining, listings, report
from nearmean.wording import terminal as say
from nearmean.wording.table.roles import DOUBTS

LISTED_ROWS = 120
"""A table of up to this many rows has all its members named."""
TYPICAL_ROWS = 5
SHOWN_CLUSTERS = 30
SHOWN_COLUMNS = 12
_LABELS = {"groups": 2, "group_clusters": 3, "group_centres": 2, "changes": 1}
SCORE_DIGITS = (5, 3, 2, 3, 3, 3, 2, 3)


def summarise_groups(grouped: Grouped, screen: TerminalText, steps: bool = False) -> None:
    screen.section(DOUBTS(), first_doubts(grouped.groups.values()))
    first, *findings = grouped.findings
    screen.heading(first)
    for finding in findings:
        screen.say(finding)
    for key, listing in grouped.listings.items():
        show_listing(listing, screen, _LABELS[key])
    for value, analysis in grouped.groups.items():
        screen.heading(f"== {spoken(grouped.title(value), screen.language)} ==")
        _describe(analysis, screen, steps)


def summarise(analysis: Analysis, screen: TerminalText, steps: bool = False) -> None:
    screen.section(DOUBTS(), first_doubts([analysis]))
    _describe(analysis, screen, steps)


def _describe(analysis: Analysis, screen: TerminalText, steps: bool) -> None:
    if steps:
        _trace(analysis, screen)
    screen.heading(analysis.headline)
    has_columns = analysis.table.vector_column is None
    for cluster in analysis.clusters[:SHOWN_CLUSTERS]:
        screen.heading(cluster.label)
        screen.say(cluster.sentence)
        if analysis.n_rows <= LISTED_ROWS:
            screen.say(say.MEMBERS(rows=row_list(analysis.table, cluster.members, LISTED_ROWS)))
        elif has_columns:
            screen.say(
                say.TYPICAL(rows=row_list(analysis.table, cluster.members[:TYPICAL_ROWS], TYPICAL_ROWS))
            )
    if analysis.k > SHOWN_CLUSTERS:
        screen.heading(say.MORE_CLUSTERS(count=analysis.k - SHOWN_CLUSTERS))
    if has_columns:
        _centres(analysis, screen)
    if analysis.table.levels:
        show_listing(analysis.listing("levels"), screen, labels=3)
    if analysis.label:
        show_listing(analysis.label.crossed(), screen, labels=2)
        for finding in analysis.label.findings:
            screen.say(finding)
    if analysis.profile:
        show_listing(analysis.listing("profile"), screen, labels=2)
        for finding in analysis.on_profile:
            screen.say(finding)
    if analysis.spectrum and has_columns:
        show_listing(analysis.listing("loadings"), screen, labels=1)
    if analysis.choice:
        _choice(analysis, analysis.choice, screen)
    if analysis.asked.prove:
        screen.section(evidence.PROOF(), analysis.on_proof)
    screen.section(say.READ(), analysis.decisions)
    screen.section(say.METHOD(), method(analysis))
    screen.section(say.NOTES(), analysis.notes)


def show_listing(listing: Listing, screen: TerminalText, labels: int) -> None:
    table = as_text_table(listing, lambda text: spoken(text, screen.language))
    screen.heading(listing.title)
    screen.table(table.header, table.rows[:LISTED_ROWS], labels)
    if len(table.rows) > LISTED_ROWS:
        screen.say(report.FIRST_ROWS(shown=LISTED_ROWS, rows=len(table.rows)))


def _trace(analysis: Analysis, screen: TerminalText) -> None:
    screen.heading(explaining.STEP_START() if analysis.is_linear else say.SCALED_START())
    for number, centre in enumerate(analysis.start, 1):
        screen.say(say.START_CLUSTER(number=number, centre=_point(centre)))
    most = LISTED_ROWS if analysis.n_rows <= LISTED_ROWS else TYPICAL_ROWS
    for step in analysis.steps():
        sse, distances = format_exactly(step.sse), format_exactly(step.distance_sum)
        screen.heading(say.STAGE(title=step.title, sse=sse, distances=distances))
        for number, centre in enumerate(step.centres, 1):
            members = np.flatnonzero(step.numbers == number)
            rows = row_list(analysis.table, members, most) if len(members) else ""
            screen.say(say.STAGE_CLUSTER(number=number, centre=_point(centre), rows=rows))


def summarise_assignment(found: Assignment, screen: TerminalText) -> None:
    table, names, count = found.table, found.cluster_names, len(found.numbers)
    screen.heading((say.ASSIGNED if count > 1 else say.ONE_ASSIGNED)(rows=count, k=len(found.model.names)))
    screen.gap()
    header: list[Text | str]
    rows: list[list[Text | str]]
    if count <= LISTED_ROWS:
        header = [
            table.name_column or listings.ROW(),
            listings.CLUSTER(),
            listings.NAME(),
            listings.DISTANCE(),
        ]
        distances = format_numbers(found.distances, 3)
        rows = [
            [table.row_label(row), str(number), names[number], distances[row]]
            for row, number in enumerate(found.numbers.tolist())
        ]
        screen.table(header, rows, labels=3)
    else:
        header = [listings.CLUSTER(), listings.NAME(), listings.SIZE(), say.SHARE()]
        rows = [
            [str(number), names[number], f"{size:,}", format_share(size / count)]
            for number, size in enumerate(found.sizes)
            if number or size
        ]
        screen.table(header, rows, labels=2)
        screen.say(say.MORE_ROWS())
    screen.section(say.READ(), table.decisions)
    if len(far := np.flatnonzero(found.far)):
        screen.section(say.NOTES(), [say.FAR_ROWS(rows=row_list(table, far, 20))])


def _centres(analysis: Analysis, screen: TerminalText) -> None:
    clusters, table = analysis.clusters[:SHOWN_CLUSTERS], analysis.table
    differences = analysis.fit.sizes @ np.nan_to_num([cluster.profile for cluster in analysis.clusters]) ** 2
    shown = np.sort(np.argsort(-differences, kind="stable")[:SHOWN_COLUMNS])
    compared = analysis.comparison
    values = np.vstack([compared.centres[:SHOWN_CLUSTERS], compared.overall])
    numbers = [listings.CLUSTER_NUMBER(number=cluster.number) for cluster in clusters]
    title, digits = (say.CENTRES if analysis.is_linear else say.MEANS), 7 if analysis.scaling.globe else 5
    if compared.in_percent:
        title, digits = say.SHARES, 3
    screen.heading(analysis.worded(title()))
    rows = [[table.columns[column], *format_numbers(values[:, column], digits)] for column in shown]
    screen.table([analysis.worded(listings.COLUMN()), *numbers, listings.OVERALL()], rows)
    if len(shown) < len(table.columns):
        screen.say(analysis.worded(say.MORE_COLUMNS(count=len(table.columns) - len(shown))))


def _choice(analysis: Analysis, choice: KChoice, screen: TerminalText) -> None:
    screen.section(say.WHY_K(k=choice.k), [analysis.worded(choice.verdict), analysis.worded(choice.reason)])
    scores = analysis.listing("k_scores")
    ks, *figures, smallest = np.array(scores.rows, float).T
    columns = [
        [f"{k:.0f}{' *' if k == choice.k else ''}" for k in ks],
        *(format_numbers(column, digits) for column, digits in zip(figures, SCORE_DIGITS, strict=True)),
        [f"{size:,.0f}" for size in smallest],
    ]
    header = [say.EXPLAINED() if index == 2 else title for index, title in enumerate(scores.header)]
    screen.table(header, list(zip(*columns, strict=True)))
    if choice.sample_note:
        screen.say(choice.sample_note.render(screen.language).strip())


def _point(centre: Floats) -> str:
    return ", ".join(format_exactly(value).replace(",", "") for value in centre.tolist())
