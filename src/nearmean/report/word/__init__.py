"""The report as a Word file, ready to be cut into a paper."""

import re
from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches
from docx.text.paragraph import Paragraph as WordParagraph

from nearmean.analysis.grouped import Grouped
from nearmean.report import outline
from nearmean.report.figures import Gallery, style
from nearmean.report.word import markup, sections
from nearmean.report.word.styles import blank_document
from nearmean.wording import report as say
from nearmean.wording.report import paper

_LONG_LATIN_NAME = re.compile("[!-~]{15}")
"""Justifying a Chinese line that holds one would tear it apart."""
_CITATION = r"\[\d\d?\]"
_TALLEST, _SMALLEST_SCALE = 3.4, 0.8
"""Word lets no text flow past a figure, so a tall one, in inches, is shrunk or it would leave a wide gap."""
Shown = outline.Picture | outline.Tabulation


def render(gallery: Gallery) -> bytes:
    return _WordWriter(gallery).written(
        (gallery, one) for one in sections.outline(gallery.lettering.analysis)
    )


def render_grouped(grouped: Grouped, galleries: Mapping[str, Gallery]) -> bytes:
    writer = _WordWriter(next(iter(galleries.values())))
    return writer.written((galleries[value], one) for value, one in sections.grouped_outline(grouped))


class _WordWriter:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery, self._lettering = gallery, gallery.lettering
        self.document = blank_document(self._lettering.say(paper.TITLE()), self._lettering.language)
        # Given a name, python-docx searches all the styles for each paragraph.
        self._style_ids = {each.name: each.style_id for each in self.document.styles}

    def written(self, parts: Iterable[tuple[Gallery, sections.PaperSection]]) -> bytes:
        self.add(self._lettering.say(paper.TITLE()), "Title")
        for gallery, section in parts:
            self._gallery = gallery
            self.add(section.title, "Heading 1")
            for element in section.elements:
                self.element(element)
        self.document.save(zipped := BytesIO())
        return zipped.getvalue()

    def add(self, text: str, style_name: str, with_next: bool = False) -> WordParagraph:
        added = self.document.add_paragraph(text)
        added._p.style = self._style_ids[style_name]
        added.paragraph_format.keep_with_next = with_next or None
        return added

    def element(self, element: object) -> None:
        match element:
            case outline.Paragraph(text, cited):
                self._write(self.add("", "Body Text"), text, cited)
            case sections.Subheading(title):
                self.add(title, "Heading 2")
            case sections.Reference(before, italic, after):
                entry = self.add(before, "Reference")
                entry.add_run(italic).italic = True
                entry.add_run(after)
            case outline.Command(text):
                self.add(text, "Command")
            case outline.Equation():
                self._equation(element)
            case outline.Picture():
                self._picture(element)
            case outline.Tabulation():
                self._table(element)

    def _write(self, paragraph: WordParagraph, text: str, cited: Mapping[str, Shown]) -> None:
        """With citations raised, and figures' and tables' numbers as fields that follow their captions."""
        if _LONG_LATIN_NAME.search(text):
            paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT
        marks = "|".join([_CITATION, *(rf"{re.escape(label)}(?!\d)" for label in cited)])
        for at, piece in enumerate(re.split(f"({marks})", markup.breakable(text))):
            if piece in cited:
                number = cited[piece].number
                paragraph.add_run(piece.removesuffix(str(number)).replace(" ", "\u00a0"))
                paragraph._p.append(markup.field(rf"REF {_bookmark(cited[piece])} \h \* MERGEFORMAT", number))
            else:
                paragraph.add_run(piece).font.superscript = (
                    at % 2 and self._lettering.language == "zh"
                ) or None

    def _equation(self, equation: outline.Equation) -> None:
        lead = self.add("", "Body Text", with_next=True)
        for piece in equation.lead:
            if isinstance(piece, str):
                self._write(lead, piece, {})
            else:
                lead._p.append(markup.inline_equation(piece))
        lead._p.addnext(markup.numbered_equation(equation.formula, equation.number))

    def _picture(self, picture: outline.Picture) -> None:
        image = BytesIO(self._gallery.image(picture.name, "png"))
        run = self.add("", "Figure", with_next=True).add_run()
        scale = min(1, max(_SMALLEST_SCALE, _TALLEST / self._gallery.figure(picture.name).get_figheight()))
        shape: Any = run.add_picture(image, width=Inches(scale * style.WIDTH))
        shape._inline.docPr.set("descr", picture.title)
        self._caption(picture, with_next=bool(picture.note))
        if picture.note:
            self.add(picture.note, "Figure Note")

    def _table(self, table: outline.Tabulation) -> None:
        for part in table.parts:
            if part is table.parts[0]:
                caption = self._caption(table, with_next=True)
            else:
                caption = self.add(
                    self._lettering.say(say.CONTINUED(number=table.number)), "Caption", with_next=True
                )
            noted = bool(table.note) and part is table.parts[-1]
            caption._p.addnext(markup.three_line_table(part, self._style_ids["Table Text"], noted))
        if table.note:
            self.add(table.note, "Table Note")

    def _caption(self, shown: Shown, with_next: bool) -> WordParagraph:
        """Numbered by a field, so that Word can renumber it and refer to it."""
        label = say.FIGURE if isinstance(shown, outline.Picture) else say.TABLE
        before, after = self._lettering.say(label(number="#")).split("#")
        caption = self.add(before, "Caption", with_next)
        start, end = markup.bookmark(_bookmark(shown), len(self.document.paragraphs))
        caption._p.extend([start, markup.field(rf"SEQ {before.strip()} \* ARABIC", shown.number), end])
        caption.add_run(f"{after}  {shown.title}")
        return caption


def _bookmark(shown: Shown) -> str:
    return f"_Ref{type(shown).__name__}{shown.number}"
