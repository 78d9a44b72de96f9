"""What the Word file says, in the order of a paper. The text cites each figure and table before it comes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count

import numpy as np

from nearmean.analysis import Analysis, KChoice, Listing
from nearmean.analysis.choose.silhouette import mean_width
from nearmean.analysis.choose.stability import RESAMPLES
from nearmean.analysis.describe.listings import Cell
from nearmean.analysis.describe.numerals import format_share
from nearmean.analysis.evidence.effects import Effects, most_important_first
from nearmean.analysis.grouped import Grouped
from nearmean.report import summary
from nearmean.report.outline import (
    Command,
    Element,
    OutlineBuilder,
    Paragraph,
    Picture,
    Tabulation,
    first_of,
)
from nearmean.report.plain import paragraph, spoken
from nearmean.report.word.references import Bibliography
from nearmean.wording import Style, Text, explaining, questions, reading, remarks
from nearmean.wording.report import paper as say

_ALL_NAMED, _TYPICAL, _MOST_CONCLUDED, _MOST_STEPS = 200, 6, 10, 15
_FURTHER_TABLES = ("centres", "levels", "disagreeing", "categories", "centre_distances", "initial_centres")
# Decisions about the file rather than the data, which only the appendix gives.
_FILE_OPTIONS = (
    "--encoding",
    "--sheet",
    "--header",
    "--decimal",
    "--name",
    "--drop",
    "--memory",
    "--scheduler",
)


@dataclass(frozen=True)
class Subheading:
    title: str


@dataclass(frozen=True)
class Reference:
    before: str
    italic: str = ""
    after: str = ""


@dataclass(frozen=True)
class PaperSection:
    title: str
    elements: Sequence[Element | Subheading | Reference]


def outline(analysis: Analysis) -> list[PaperSection]:
    return list(_PaperBuilder(analysis).sections())


def grouped_outline(grouped: Grouped) -> Iterator[tuple[str, PaperSection]]:
    """Each section comes with the group whose figures it shows. All share one numbering."""
    first, builder, numbers = next(iter(grouped.groups)), _PaperBuilder(grouped.first), count(1)

    def section(title: Text, *elements: Element | Subheading) -> PaperSection:
        return _numbered(next(numbers), builder.say(title), elements)

    method = questions.METHOD_OF_FIRST(group=grouped.title(first))
    yield first, section(method, *builder.data(), *builder.procedure())
    tables = list(map(builder.first_rows, grouped.listings.values()))
    see = [questions.SEE_GROUPS[table.key](table=_label(table)) for table in tables]
    yield first, section(questions.SIDE_BY_SIDE(), *builder.citing(*grouped.findings, *see, shown=[*tables]))
    for value, analysis in grouped.groups.items():
        own = replace(builder, analysis=analysis)
        yield (
            value,
            section(grouped.title(value), *own.data(), *own.choice(), *own.results(), *own.robustness()),
        )
    yield first, PaperSection(builder.say(say.HEADINGS["references"]()), [*builder.references()])
    yield first, PaperSection(builder.say(say.HEADINGS["appendix"]()), [*builder.reproduction()])


def _numbered(number: int, title: str, elements: Sequence[Element | Subheading]) -> PaperSection:
    parts = count(1)
    numbered = [
        Subheading(f"{number}.{next(parts)}  {each.title}") if isinstance(each, Subheading) else each
        for each in elements
    ]
    return PaperSection(f"{number}  {title}", numbered)


@dataclass
class _PaperBuilder(OutlineBuilder):
    bibliography: Bibliography = field(default_factory=Bibliography)

    def worded(self, text: Text) -> Text:
        return self.formal(super().worded(text))

    def formal(self, text: Text) -> Text:
        return self.bibliography.cite(text).styled(Style.FORMAL)

    def sections(self) -> Iterator[PaperSection]:
        body = {
            "data": self.data(),
            "method": self.procedure(),
            "k": self.choice(),
            "results": self.results(),
            "robustness": self.robustness(),
            "conclusion": self.conclusion(),
        }
        numbers = count(1)
        for key, coming in body.items():
            if elements := list(coming):
                yield _numbered(next(numbers), self.say(say.HEADINGS[key]()), elements)
        yield PaperSection(self.say(say.HEADINGS["references"]()), [*self.references()])
        yield PaperSection(self.say(say.HEADINGS["appendix"]()), [*self.appendix()])

    def citing(self, *sentences: Text | None, shown: list[Picture | Tabulation]) -> Iterator[Element]:
        """A paragraph, then the figures and tables that it cites."""
        yield replace(self.prose(*sentences), cited={self.say(_label(each)): each for each in shown})
        yield from shown

    def data(self) -> Iterator[Element]:
        analysis, table = self.analysis, self.analysis.table
        source = (say.FROM_SHEET if table.sheet else say.FROM_FILE)(source=analysis.source, sheet=table.sheet)
        columns = len(table.variables)
        sample = (say.SAMPLE if table.vector_column is None else say.VECTORS)(
            rows=analysis.n_rows,
            columns=(remarks.COLUMNS if columns > 1 else remarks.ONE_COLUMN)(count=columns),
            names=first_of(list(table.variables)),
            length=columns,
        )
        yield self.prose(source if analysis.path else None, sample)
        steps = [
            text
            for text in summary.decisions(analysis)
            if text.option not in _FILE_OPTIONS
            and text.phrase not in (reading.BELOW, reading.LEFT_OUT["empty"])
        ]
        # The decisions speak of the file's own rows and columns, so they are never transposed.
        if steps := steps + list(map(analysis.worded, analysis.automatic)):
            yield Paragraph(paragraph(map(self.formal, steps), self.language))

    def procedure(self) -> Iterator[Element]:
        [chart] = self.pictures("flowchart")
        yield next(self.citing(say.METHOD(method=say.K_MEANS(), figure=_label(chart)), shown=[chart]))
        first, *others = self.method()
        yield from (first, chart, *others)

    def choice(self) -> Iterator[Element]:
        if (choice := self.analysis.choice) is None:
            yield self.prose(say.K_GIVEN(k=self.analysis.k))
            return
        if len(choice.ks) == 1:
            yield self.prose(choice.reason, choice.verdict)
            return
        [figure], [table] = self.pictures("choice"), self.tables("k_scores")
        compared = say.COMPARED(
            ks=choice.compared,
            indices=[say.CALINSKI_HARABASZ(), say.DAVIES_BOULDIN(), say.GAP(), say.BOOTSTRAP()],
            figure=_label(figure),
            table=_label(table),
        )
        lead, *shown = self.citing(compared, _peaks(choice), shown=[table, figure])
        yield from (lead, self.prose(choice.reason, choice.verdict), *shown)

    def results(self) -> Iterator[Element | Subheading]:
        yield Subheading(self.say(say.PARTITION()))
        yield from self.partition()
        if self.analysis.k > 1:
            yield Subheading(self.say(say.CHARACTER()))
            yield from self.character()
        for table in self.tables("classes"):
            findings = self.analysis.label.findings if self.analysis.label else []
            yield from self.citing(questions.SEE_CLASSES(table=_label(table)), *findings, shown=[table])
        if drivers := list(self.drivers()):
            yield Subheading(
                self.say(say.RULES() if self.analysis.evidence.importance is None else say.DRIVERS())
            )
            yield from drivers

    def partition(self) -> Iterator[Element]:
        analysis, table, [figure] = self.analysis, self.members(), self.pictures("clusters")
        automatic = list(map(analysis.worded, analysis.automatic))
        smallest, *_, largest = sorted(2 * analysis.clusters, key=lambda cluster: cluster.share)
        sizes = say.LARGEST(
            largest=largest.number,
            most=format_share(largest.share),
            smallest=smallest.number,
            least=format_share(smallest.share),
        )
        yield from self.citing(
            analysis.headline,
            say.SEE_MEMBERS(table=_label(table)),
            sizes if largest.share > smallest.share else None,
            say.SEE_CLUSTERS[analysis.projection.kind](figure=_label(figure)),
            *(note for note in analysis.notes if note not in automatic),
            shown=[table, figure],
        )

    def members(self) -> Tabulation:
        """The table of sizes, with the members in place of the one typical row."""
        analysis, sizes = self.analysis, self.analysis.listing("sizes")
        whole = len(analysis.numbers) == analysis.n_rows <= _ALL_NAMED
        groups = [*(cluster.members for cluster in analysis.clusters), np.flatnonzero(analysis.numbers == 0)]
        rows: list[list[Cell]] = [
            [
                *row[:4],
                *row[6:],
                explaining.ALL(names=list(map(analysis.row_label, members[: None if whole else _TYPICAL]))),
            ]
            for row, members in zip(sizes.rows, groups, strict=False)
        ]
        header = [
            *sizes.header[:2],
            "n",
            sizes.header[3],
            *sizes.header[6:],
            (say.MEMBERS if whole else say.TYPICAL_MEMBERS)(),
        ]
        listing = Listing("members", say.MEMBERS_TITLE(), header, rows, say.MEMBERS_NOTE())
        return self.table(
            listing,
            None if summary.has_names(analysis) else say.MEMBERS_BY_LINE(),
            summary.sample_note(analysis),
        )

    def character(self) -> Iterator[Element]:
        for table in self.tables("differences"):
            yield from self.citing(say.SEE_DIFFERENCES(table=_label(table)), self.effects(), shown=[table])
        figures = list(self.pictures("profiles"))
        for figure in figures:
            yield next(self.citing(say.SEE_PROFILES(figure=_label(figure)), shown=[figure]))
        for cluster in self.analysis.clusters:
            yield self.prose(
                say.PORTRAIT(number=cluster.number, name=cluster.name, sentence=cluster.sentence)
            )
        yield from figures

    def effects(self) -> Text | None:
        compared = self.analysis.comparison
        sizes = Effects.of(compared.moments).eta_squared
        if np.isfinite(sizes).sum() < 2:
            return None
        weakest, strongest = (compared.columns[int(end(sizes))] for end in (np.nanargmin, np.nanargmax))
        return say.EFFECTS(
            least=np.nanmin(sizes), weakest=weakest, most=np.nanmax(sizes), strongest=strongest
        )

    def drivers(self) -> Iterator[Element]:
        evidence = self.analysis.evidence
        for figure, table in zip(self.pictures("importance"), self.tables("importance"), strict=True):
            see = say.SEE_IMPORTANCE(figure=_label(figure), table=_label(table))
            yield from self.citing(see, *evidence.on_importance, shown=[figure, table])
        for table in self.tables("rules"):
            yield from self.citing(say.SEE_RULES(table=_label(table)), *evidence.on_rules, shown=[table])

    def robustness(self) -> Iterator[Element]:
        analysis, found = self.analysis, self.analysis.diagnostics
        for figure in self.pictures("silhouette"):
            negative = mean_width(
                np.where(analysis.labels >= 0, found.silhouette < 0, np.nan), analysis.table.weights
            )
            yield from self.citing(
                say.SEE_SILHOUETTE(figure=_label(figure), mean=found.mean_silhouette),
                say.NEGATIVE(share=format_share(negative)) if negative else say.NO_NEGATIVE(),
                say.RESAMPLED(
                    bootstrap=say.BOOTSTRAP(),
                    resamples=RESAMPLES,
                    mean=mean_width(found.stability, analysis.table.weights),
                ),
                shown=[figure],
            )
        for table in self.tables("sensitivity"):
            see = say.SEE_SENSITIVITY(ari=say.ARI(), table=_label(table))
            yield from self.citing(
                see, *analysis.evidence.on_firmness, *analysis.evidence.on_movers, shown=[table]
            )
        if analysis.k > 1 and analysis.on_proof:
            yield self.prose(*analysis.on_proof)

    def conclusion(self) -> Iterator[Element]:
        analysis, evidence = self.analysis, self.analysis.evidence
        if analysis.k == 1:
            return
        named = [
            say.SIZED(name=cluster.name, share=format_share(cluster.share)) for cluster in analysis.clusters
        ]
        clusters = reduce(
            lambda first, second: say.SEMICOLON(first=first, second=second), named[:_MOST_CONCLUDED]
        )
        found = say.CONCLUSION(
            rows=analysis.n_rows, k=analysis.k, explained=analysis.explained, clusters=clusters
        )
        mainly = None
        if evidence.importance is not None:
            leading = most_important_first(evidence.importance)[:-1][:3]
            mainly = say.MAINLY(names=[say.QUOTED(name=evidence.variables[column]) for column in leading])
        yield self.prose(
            found if analysis.k <= _MOST_CONCLUDED else analysis.headline,
            mainly,
            say.NATURE[analysis.choice.structure]() if analysis.choice else None,
            *(
                say.UPSHOTS[one.phrase](**one.values)
                for one in evidence.on_firmness
                if one.phrase in say.UPSHOTS
            ),
            say.OPTIMAL() if analysis.proof and analysis.proof.is_optimal else None,
        )

    def references(self) -> list[Reference]:
        works = self.bibliography.works
        if self.language == "zh":
            return [Reference(f"[{number}]\t{work.gb}") for number, work in enumerate(works, 1)]
        return [
            Reference(*work.apa)
            for work in sorted(works, key=lambda work: work.authors.replace(" ", "").lower())
        ]

    def reproduction(self) -> Iterator[Element]:
        yield Paragraph(paragraph([summary.made_with()], self.language))
        yield Command(spoken(summary.command(self.analysis), self.language))

    def appendix(self) -> Iterator[Element]:
        analysis, language = self.analysis, self.language
        yield from self.reproduction()
        # Already rendered, since these speak of the file's own rows and columns, and of options.
        steps: list[list[Cell]] = [
            [spoken(text.styled(Style.NO_OPTION), language), text.option]
            for text in (*summary.decisions(analysis), *analysis.notes)
        ]
        shown: list[Picture | Tabulation] = []
        if steps:
            shown.append(self.table(Listing("reading", say.READING(), [say.STEP(), say.OPTION()], steps)))
        shown += [
            *self.tables(*_FURTHER_TABLES),
            *self.tables("history", most=_MOST_STEPS),
            *self.pictures("data", "iterations"),
        ]
        sentences = [
            say.SEE_FURTHER[each.name if isinstance(each, Picture) else each.key](
                figure=_label(each), table=_label(each)
            )
            for each in shown
        ]
        yield from self.citing(*sentences, shown=shown)


def _peaks(choice: KChoice) -> Text | None:
    scored = [one for one in choice.scores if np.isfinite([one.silhouette, one.calinski_harabasz]).all()]
    if len(scored) < 2:
        return None
    silhouette = max(scored, key=lambda one: one.silhouette).k
    ch = max(scored, key=lambda one: one.calinski_harabasz).k
    db = min(scored, key=lambda one: one.davies_bouldin).k
    return say.PEAKS_AGREE(k=ch) if silhouette == ch == db else say.PEAKS(silhouette=silhouette, ch=ch, db=db)


def _label(shown: Picture | Tabulation) -> Text:
    return (say.FIGURE if isinstance(shown, Picture) else say.TABLE)(number=shown.number)
