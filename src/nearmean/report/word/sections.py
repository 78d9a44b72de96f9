"""What the Word file says, in the order of a paper. The text cites each figure and table before it comes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from nearmean.analysis import Analysis, Listing
from nearmean.analysis.evidence import caveats, findings
from nearmean.analysis.evidence.judgement import is_faint
from nearmean.analysis.grouped import Grouped
from nearmean.report import summary
from nearmean.report.method import narration
from nearmean.report.outline import Command, Element, OutlineBuilder, Paragraph, Picture, Tabulation
from nearmean.report.plain import paragraph, spoken
from nearmean.report.word import sentences, tables
from nearmean.report.word.references import Bibliography
from nearmean.table.ordered import is_ordered
from nearmean.version import __version__
from nearmean.wording import Style, Text, questions, reading, remarks
from nearmean.wording.analysis.curves import SEE_CURVES
from nearmean.wording.listings import SUPERSEDED
from nearmean.wording.report import paper as say

_MOST_STEPS, _MOST_STARTING_COLUMNS = 15, 20
_MOST_WITH_SPREAD = 5
"""Clusters. The means and SDs of more would take pages."""
_FURTHER_TABLES = ("levels", "disagreeing", "categories", "rules")
# Decisions about the file rather than the data, which only the appendix gives.
_FILE_OPTIONS = (
    "--encoding",
    "--sheet",
    "--header",
    "--decimal",
    "--name",
    "--drop",
    "--keep",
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
    yield first, section(method, *builder.procedure())
    compared = list(map(builder.first_rows, grouped.listings.values()))
    see = [questions.SEE_GROUPS[table.key](table=_label(table)) for table in compared]
    yield (
        first,
        section(questions.SIDE_BY_SIDE(), *builder.citing(*grouped.findings, *see, shown=[*compared])),
    )
    for value, analysis in grouped.groups.items():
        own = replace(builder, analysis=analysis)
        parts = (*own.data(), *own.choice(), *own.results(), *own.robustness(), *own.conclusion())
        yield value, section(grouped.title(value), *parts)
    appendix = [*builder.reproduction(), builder.prose(*narration(grouped.first))]
    appendix += builder.introduced(*map(builder.table, tables.reading(grouped.groups.values())))
    yield first, PaperSection(builder.say(say.HEADINGS["references"]()), [*builder.references()])
    yield first, PaperSection(builder.say(say.HEADINGS["appendix"]()), appendix)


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
        return self.bibliography.cite(say.reworded(text)).styled(Style.FORMAL)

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
        appendix = list(self.appendix())  # it cites works too
        yield PaperSection(self.say(say.HEADINGS["references"]()), [*self.references()])
        yield PaperSection(self.say(say.HEADINGS["appendix"]()), appendix)

    def table(self, listing: Listing, *remarks: Text | None) -> Tabulation:
        return super().table(tables.without_repeated_names(listing), *remarks)

    def citing(self, *texts: Text | None, shown: list[Picture | Tabulation]) -> Iterator[Element]:
        """A paragraph, then the figures and tables that it cites."""
        yield replace(self.prose(*texts), cited={self.say(_label(each)): each for each in shown})
        yield from shown

    def introduced(self, *shown: Tabulation) -> Iterator[Element]:
        """Tables, after a paragraph that says what each holds."""
        if shown:
            texts = (say.SEE[table.key](table=_label(table)) for table in shown)
            yield from self.citing(*texts, shown=[*shown])

    def data(self) -> Iterator[Element]:
        analysis, table = self.analysis, self.analysis.table
        source = (say.FROM_SHEET if table.sheet else say.FROM_FILE)(source=analysis.source, sheet=table.sheet)
        columns, shown = len(table.variables), [*map(self.table, tables.of_columns(analysis, "variables"))]
        sample = (say.SAMPLE if table.vector_column is None else say.VECTORS)(
            rows=analysis.n_rows,
            columns=(remarks.COLUMNS if columns > 1 else remarks.ONE_COLUMN)(count=columns),
            see=[say.IN_TABLE(table=_label(each)) for each in shown],
            length=columns,
        )
        lead = next(self.citing(source if analysis.path else None, sample, shown=[*shown]))
        steps = [
            text
            for text in summary.decisions(analysis)
            if text.option not in _FILE_OPTIONS and text.phrase != reading.BELOW
        ]
        yield lead
        # The decisions speak of the file's own rows and columns, so they are never transposed.
        if texts := [
            *map(self.formal, steps),
            *map(self.worded, [*analysis.automatic, *sentences.on_columns(analysis)]),
        ]:
            yield Paragraph(paragraph(texts, self.language))
        yield from shown
        yield from self.introduced(*self.tables("scores"))

    def procedure(self) -> Iterator[Element]:
        yield from self.method(say.METHOD(method=say.K_MEANS()))
        yield self.prose(
            say.SEARCHED() if self.analysis.fit.search else None, say.SEE_APPENDIX(version=__version__)
        )
        yield from self.introduced(*self.tables("components", "loadings"))

    def choice(self) -> Iterator[Element]:
        if (choice := self.analysis.choice) is None:
            yield self.prose(say.K_GIVEN(k=self.analysis.k))
            return
        if len(choice.ks) == 1:
            yield self.prose(choice.reason, choice.verdict)
            return
        [figure], [table] = self.pictures("elbow"), self.tables("k_scores")
        others = say.FOR_REFERENCE(
            indices=[say.SILHOUETTE(), say.CALINSKI_HARABASZ(), say.DAVIES_BOULDIN(), say.GAP()],
            figure=_label(figure),
            table=_label(table),
        )
        lead, *shown = self.citing(
            say.COMPARED(ks=choice.compared),
            sentences.criterion(choice),
            others,
            sentences.peaks(choice),
            sentences.gap_rule(choice),
            shown=[table, figure],
        )
        yield from (lead, self.prose(choice.reason), *shown)

    def results(self) -> Iterator[Element | Subheading]:
        analysis = self.analysis
        yield Subheading(self.say(say.PARTITION()))
        yield from self.partition()
        if analysis.k > 1:
            yield Subheading(self.say(say.CHARACTER()))
            yield from self.character()
        for table in self.tables("classes"):
            found = analysis.label.findings if analysis.label else []
            yield from self.citing(questions.SEE_CLASSES(table=_label(table)), *found, shown=[table])

    def partition(self) -> Iterator[Element]:
        analysis, judged = self.analysis, self.analysis.evidence.judgement
        table, [figure] = self.table(*tables.members(analysis)), self.pictures("clusters")
        far = np.count_nonzero(analysis.outliers & ~np.isin(analysis.labels, [-1, *analysis.stray_clusters]))
        automatic = list(map(analysis.worded, analysis.automatic))
        yield from self.citing(
            say.FOR_THE_RECORD() if judged and judged.firmness == "failed" else None,
            sentences.solution(analysis),
            say.SEE_PARTITION(table=_label(table), figure=_label(figure)),
            *(note for note in analysis.notes if note not in automatic and note.phrase != remarks.OUTLIERS),
            say.FAR_ROWS(count=far) if far else None,
            shown=[table, figure],
        )

    def character(self) -> Iterator[Element]:
        analysis = self.analysis
        key = "differences" if analysis.k <= _MOST_WITH_SPREAD else "centres"
        differences = list(map(self.table, tables.of_columns(analysis, key)))
        figures = list(self.pictures("profiles")) if len(analysis.table.columns) > 2 else []
        texts = [
            *(say.SEE[key](table=_label(table)) for table in differences),
            *(
                (SEE_CURVES if is_ordered(analysis.table.columns) else say.SEE_PROFILES)(
                    figure=_label(figure)
                )
                for figure in figures
            ),
            *analysis.evidence.on_importance,
            *(caveats.on_missing(analysis.comparison, analysis.groups.rows) if differences else []),
        ]
        if texts:
            yield next(self.citing(*texts, shown=[*differences, *figures]))
        for one in analysis.clusters:
            yield self.prose(say.PORTRAIT(number=one.number, name=one.name, sentence=one.sentence))
        yield from differences
        yield from figures
        yield from self.introduced(*self.tables("profile"))
        if analysis.on_profile:
            yield self.prose(*analysis.on_profile)

    def robustness(self) -> Iterator[Element]:
        analysis, evidence = self.analysis, self.analysis.evidence
        if (judged := evidence.judgement) is None:
            return
        silhouette = say.MEAN_SILHOUETTE(
            silhouette=say.SILHOUETTE(), mean=analysis.diagnostics.mean_silhouette
        )
        yield self.prose(silhouette, *findings.on_stability(judged, analysis.diagnostics.resampled_rows))
        for table in map(self.table, tables.checks(analysis, judged)):
            see = say.SEE_SENSITIVITY(ari=say.ARI(), table=_label(table))
            yield from self.citing(see, *evidence.on_checks, shown=[table])

    def conclusion(self) -> Iterator[Element]:
        analysis, choice = self.analysis, self.analysis.choice
        if (judged := analysis.evidence.judgement) is None:
            return
        if judged.firmness == "failed":
            yield self.prose(findings.upshot(judged), say.NO_FINDINGS(k=analysis.k))
            return
        yield self.prose(
            sentences.found(analysis),
            (choice.reservation or say.NATURE[choice.structure]()) if choice else None,
            say.BARELY_APART(mean=mean) if is_faint(mean := analysis.diagnostics.mean_silhouette) else None,
            findings.upshot(judged),
            sentences.caution(analysis, judged),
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
        analysis = self.analysis
        yield from self.reproduction()
        is_superseded = summary.is_superseded(analysis)
        yield self.prose(*narration(analysis), SUPERSEDED() if is_superseded else None, *analysis.on_proof)
        shown = [*map(self.table, tables.reading([analysis])), *self.tables(*_FURTHER_TABLES)]
        if not is_superseded:
            if len(analysis.table.columns) <= _MOST_STARTING_COLUMNS:
                shown += self.tables("initial_centres")
            shown += self.tables("history", most=_MOST_STEPS)
        yield from self.introduced(*shown)


def _label(shown: Picture | Tabulation) -> Text:
    return (say.FIGURE if isinstance(shown, Picture) else say.TABLE)(number=shown.number)
