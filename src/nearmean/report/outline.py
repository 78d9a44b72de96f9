"""The elements of a report, before they become a page or a Word file."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from nearmean.analysis import Analysis, Cluster, Listing
from nearmean.analysis.describe.labels import with_labels
from nearmean.report import figures, summary, text_tables
from nearmean.report.captions import figure_notes
from nearmean.report.formula import Formula, row
from nearmean.report.method import derivation
from nearmean.report.plain import paragraph, spoken
from nearmean.wording import Language, Text
from nearmean.wording import report as say
from nearmean.wording.report.figures import TITLES

MOST_TABLE_ROWS = 200
_BY_VARIABLE = ("loadings", "profile", "centres", "differences", "initial_centres", "anova", "levels")


@dataclass(frozen=True)
class Paragraph:
    text: str
    cited: "dict[str, Picture | Tabulation]" = field(default_factory=dict)
    """By the words with which the text refers to them."""


@dataclass(frozen=True)
class Bullets:
    items: list[str]


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Card:
    """One cluster in words."""

    cluster: Cluster
    sentence: str
    members: str


@dataclass(frozen=True)
class Overview:
    """The clusters' map and profiles, beside their cards."""

    cards: list[Card]


@dataclass(frozen=True)
class Equation:
    """A paragraph with symbols in it, and the numbered formula that follows."""

    lead: list[str | Formula]
    formula: Formula
    number: int


@dataclass(frozen=True)
class Picture:
    name: str
    number: int
    title: str
    note: str


@dataclass(frozen=True)
class Tabulation:
    key: str
    number: int
    title: str
    note: str
    parts: list[text_tables.TextTable]


@dataclass(frozen=True)
class GroupReport:
    """The whole report of one group of --by, as HTML."""

    markup: str


Element = GroupReport | Paragraph | Bullets | Command | Overview | Equation | Picture | Tabulation


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    elements: list[Element]


@dataclass
class OutlineBuilder:
    """Numbers figures and tables in the order in which they are asked for."""

    analysis: Analysis
    _pictures: Iterator[int] = field(default_factory=lambda: count(1))
    _tables: Iterator[int] = field(default_factory=lambda: count(1))

    @property
    def language(self) -> Language:
        return self.analysis.language

    def worded(self, text: Text) -> Text:
        """All text passes through here, for a report that has a voice of its own."""
        labelled: Text = with_labels(text, self.analysis.column_labels)
        return self.analysis.worded(labelled)

    def say(self, text: Text | str) -> str:
        return spoken(self.worded(text) if isinstance(text, Text) else text, self.language)

    def section(self, key: str, title: Text, *elements: Element) -> Section:
        return Section(key, spoken(title, self.language), list(elements))

    def prose(self, *sentences: Text | None) -> Paragraph:
        return Paragraph(paragraph(map(self.worded, filter(None, sentences)), self.language))

    def bullets(self, items: list[Text]) -> list[Bullets]:
        return [Bullets([spoken(item, self.language) for item in items])] if items else []

    def method(self, opening: Text | None = None) -> Iterator[Equation | Paragraph]:
        numbers = count(1)
        for sentences, formula in derivation(self.analysis):
            prose, opening = self.prose(opening, *sentences), None
            if formula is None:
                yield prose
            else:
                lead = [row(piece) if at % 2 else piece for at, piece in enumerate(prose.text.split("$"))]
                yield Equation(lead, formula, next(numbers))

    def pictures(self, *names: str) -> Iterator[Picture]:
        for name in names:
            if name in figures.available(self.analysis):
                note = self.prose(*figure_notes(self.analysis, name)).text
                yield Picture(name, next(self._pictures), self.say(TITLES[name]()), note)

    def tables(
        self, *keys: str, most: int = MOST_TABLE_ROWS, remark: Text | None = None
    ) -> Iterator[Tabulation]:
        for listing in filter(None, (summary.listing(self.analysis, key) for key in keys)):
            yield self.first_rows(listing, most, remark)

    def first_rows(
        self, listing: Listing, most: int = MOST_TABLE_ROWS, remark: Text | None = None
    ) -> Tabulation:
        return self.table(
            replace(listing, rows=listing.rows[:most]), remark, *self.cut_short(most, len(listing.rows))
        )

    def cut_short(self, shown: int, rows: int) -> list[Text | None]:
        rest = None if self.analysis.table.is_sample else say.REST_IN_WORKBOOK()
        return [say.FIRST_ROWS(shown=shown, rows=rows), rest] if shown < rows else []

    def table(self, listing: Listing, *remarks: Text | None) -> Tabulation:
        key, chosen = listing.key, summary.chosen_row(self.analysis, listing)
        if key in _BY_VARIABLE:
            labels = self.analysis.column_labels
            listing = replace(
                listing, rows=[[with_labels(name, labels), *rest] for name, *rest in listing.rows]
            )
        table = text_tables.as_text_table(listing, self.say, chosen)
        note = self.prose(None if chosen is None else say.CHOSEN_ROW(), listing.note, *remarks).text
        return Tabulation(
            key,
            next(self._tables),
            self.say(listing.title),
            note and self.say(say.NOTE(note=note)),
            text_tables.parts(table, text_tables.STUBS[key]) if key in text_tables.STUBS else [table],
        )
