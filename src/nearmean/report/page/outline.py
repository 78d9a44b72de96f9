"""What the page says, with the answer first."""

from collections.abc import Iterable, Iterator

from nearmean.analysis import Analysis, Cluster
from nearmean.analysis.doubts import first_doubts
from nearmean.analysis.grouped import Grouped
from nearmean.report import summary
from nearmean.report.method import narration
from nearmean.report.outline import (
    Card,
    Command,
    Element,
    OutlineBuilder,
    Overview,
    Picture,
    Section,
    Tabulation,
)
from nearmean.report.plain import spoken
from nearmean.table.ordered import is_ordered
from nearmean.wording import Text, questions
from nearmean.wording import report as say
from nearmean.wording.listings import SUPERSEDED
from nearmean.wording.table.roles import DOUBTS

SHADE_STEPS = (0.25, 0.75, 1.5)
"""Standard deviations from the mean, at which a centre's cell gets a deeper shade."""
_ALL_MEMBERS, _TYPICAL_MEMBERS = 16, 6
_FURTHER_TABLES = ("anova", "categories", "centre_distances")


def outline(analysis: Analysis, most_detailed: int, most_members: int) -> list[Section]:
    return list(_PageBuilder(analysis).sections(most_detailed, most_members))


def first_sections(analysis: Analysis) -> list[Section]:
    """Without their tables, which wait for the evidence."""
    return list(_PageBuilder(analysis).opening())


def side_by_side_sections(grouped: Grouped) -> list[Section]:
    builder = OutlineBuilder(grouped.first)
    return [
        *_doubts(builder, grouped.groups.values()),
        builder.section("answer", say.ANSWER(), builder.prose(*grouped.findings)),
        builder.section(
            "groups", questions.SIDE_BY_SIDE(), *map(builder.first_rows, grouped.listings.values())
        ),
    ]


def _doubts(builder: OutlineBuilder, analyses: Iterable[Analysis]) -> list[Section]:
    return [
        builder.section("doubts", DOUBTS(), bullets) for bullets in builder.bullets(first_doubts(analyses))
    ]


class _PageBuilder(OutlineBuilder):
    def opening(self, upshot: Text | None = None, *curves: Picture) -> Iterator[Section]:
        analysis = self.analysis
        yield from _doubts(self, [analysis])
        answer = self.prose(*summary.answer(analysis), upshot)
        yield self.section("answer", say.ANSWER(), answer, *self.bullets(analysis.notes))
        yield self.section(
            "clusters", say.CLUSTERS(), Overview(list(map(self.card, analysis.clusters))), *curves
        )

    def card(self, cluster: Cluster) -> Card:
        named = summary.has_names(self.analysis)
        whole = named and len(cluster.members) == cluster.size <= _ALL_MEMBERS
        names = list(map(self.analysis.row_label, cluster.members[: None if whole else _TYPICAL_MEMBERS]))
        phrase = say.MEMBERS if whole else say.SOME_MEMBERS if named else say.SOME_ROWS
        return Card(cluster, self.say(cluster.sentence), self.say(phrase(names=names)) if names else "")

    def sections(self, most_detailed: int, most_members: int) -> Iterator[Section]:
        analysis = self.analysis
        curves = self.pictures("profiles") if is_ordered(analysis.table.columns) else ()
        yield from self.opening(summary.upshot(analysis), *curves)
        shading = say.SHADING(steps=list(map(str, SHADE_STEPS)))
        tables = [*self.tables("sizes"), *self.tables("centres", remark=shading), *self.tables("levels")]
        yield self.section("centres", say.CENTRES(), *tables)
        if analysis.label:
            findings = self.prose(*analysis.label.findings[1:])
            yield self.section(
                "classes", questions.CLASSES(), findings, *self.tables("classes", "disagreeing")
            )
        reason = self.prose(summary.reason(analysis))
        yield self.section(
            "k", say.WHY_K(k=analysis.k), reason, *self.pictures("choice"), *self.tables("k_scores")
        )
        if drivers := list(self.drivers()):
            yield self.section("drivers", say.DRIVERS(), *drivers)
        if firmness := list(self.robustness()):
            yield self.section("robustness", say.ROBUSTNESS(), *firmness)
        profiles = () if is_ordered(analysis.table.columns) else ("profiles",)
        yield self.section(
            "figures", say.FIGURES(), *self.pictures("data", "clusters", *profiles, "silhouette")
        )
        variables = self.tables("variables", "scores", "components", "loadings")
        yield self.section("reading", say.READING(), *variables, *self.bullets(summary.decisions(analysis)))
        yield self.section(
            "method",
            say.METHOD(),
            *self.method(),
            self.prose(*narration(analysis)),
            *self.pictures("flowchart", "iterations"),
        )
        yield self.section("members", say.MEMBERSHIP(), self.members(most_detailed, most_members))
        superseded = SUPERSEDED() if summary.is_superseded(analysis) else None
        yield self.section(
            "tables",
            say.MORE_TABLES(),
            *self.tables(*_FURTHER_TABLES),
            *self.tables("initial_centres", "history", remark=superseded),
        )
        command = Command(spoken(summary.command(analysis), self.language))
        yield self.section("reproduce", say.REPRODUCE(), self.prose(summary.made_with()), command)

    def drivers(self) -> Iterator[Element]:
        evidence = self.analysis.evidence
        if findings := evidence.on_importance + evidence.on_rules:
            yield self.prose(*findings)
        yield from self.tables("differences")
        if self.analysis.on_profile:
            yield self.prose(*self.analysis.on_profile)
        yield from self.tables("profile")
        yield from self.pictures("importance")
        yield from self.tables("rules")

    def robustness(self) -> Iterator[Element]:
        evidence = self.analysis.evidence
        for findings in filter(None, (evidence.on_firmness + evidence.on_movers, self.analysis.on_proof)):
            yield self.prose(*findings)
        yield from self.tables("sensitivity")

    def members(self, most_detailed: int, most: int) -> Tabulation:
        rows = len(self.analysis.numbers)
        return self.table(
            self.analysis.listing("membership", most_detailed),
            summary.sample_note(self.analysis),
            say.ONLY_CLUSTER_LISTED(rows=most_detailed) if most_detailed < min(rows, most) else None,
            *self.cut_short(most, rows),
        )
