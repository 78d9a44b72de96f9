"""The report as a Word file, ready to be cut into a paper."""

import re
from io import BytesIO
from typing import Any

from docx.shared import Inches
from docx.text.paragraph import Paragraph as WordParagraph

from nearmean.report import outline, summary
from nearmean.report.figures import Gallery, style
from nearmean.report.page.outline import outline as page_outline
from nearmean.report.word import markup
from nearmean.report.word.styles import blank_document
from nearmean.wording import Phrase
from nearmean.wording import report as say

# LibreOffice finds no place to break a line in a Chinese list of Latin names.
_BEFORE_LATIN_NAME = re.compile("、(?=[0-9A-Za-zÀ-ɏ])")
_EXAMPLE_ROWS = 20
"""A member table that cannot be printed whole is only shown by its start."""


def render(gallery: Gallery) -> bytes:
    lettering, writer = gallery.lettering, _WordWriter(gallery)
    writer.add(lettering.say(say.TITLE()), "Title")
    writer.add(lettering.say(summary.source(lettering.analysis)), "Subtitle")
    members = (
        _EXAMPLE_ROWS if lettering.analysis.n_rows > outline.MOST_TABLE_ROWS else outline.MOST_TABLE_ROWS
    )
    for number, section in enumerate(
        page_outline(lettering.analysis, lettering.language, members, members), 1
    ):
        writer.add(f"{number}  {section.title}", "Heading 1")
        for element in section.elements:
            writer.element(element)
    writer.document.save(zipped := BytesIO())
    return zipped.getvalue()


class _WordWriter:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery, self._lettering = gallery, gallery.lettering
        self.document = blank_document(self._lettering.say(say.TITLE()), self._lettering.language)

    def add(self, text: str, style_name: str, with_next: bool = False) -> WordParagraph:
        if style_name in ("Body Text", "List Bullet"):
            text = _BEFORE_LATIN_NAME.sub("、 ", text)
        added = self.document.add_paragraph(text, style_name)
        added.paragraph_format.keep_with_next = with_next or None
        return added

    def element(self, element: outline.Element) -> None:
        match element:
            case outline.Paragraph(text):
                self.add(text, "Body Text")
            case outline.Bullets(items):
                for item in items:
                    self.add(item, "List Bullet")
            case outline.Command(text):
                self.add(text, "Command")
            case outline.Portrait(_, label, sentence, members):
                self.add(label, "Heading 2")
                self.add(f"{sentence}{'' if self._lettering.language == 'zh' else ' '}{members}", "Body Text")
            case outline.Equation():
                self._equation(element)
            case outline.Picture():
                self._picture(element)
            case outline.Tabulation():
                self._table(element)

    def _equation(self, equation: outline.Equation) -> None:
        lead = self.add("", "Body Text", with_next=True)
        for piece in equation.lead:
            if isinstance(piece, str):
                lead.add_run(piece)
            else:
                lead._p.append(markup.inline_equation(piece))
        lead._p.addnext(markup.numbered_equation(equation.formula, equation.number))

    def _picture(self, picture: outline.Picture) -> None:
        image = BytesIO(self._gallery.image(picture.name, "png"))
        run = self.add("", "Figure", with_next=True).add_run()
        shape: Any = run.add_picture(image, width=Inches(style.WIDTH))
        shape._inline.docPr.set("descr", picture.title)
        self._caption(say.FIGURE, picture.number, picture.title, with_next=bool(picture.note))
        if picture.note:
            self.add(picture.note, "Figure Note")

    def _table(self, table: outline.Tabulation) -> None:
        cell_style = self.document.styles["Table Text"].style_id
        for part in table.parts:
            if part is table.parts[0]:
                caption = self._caption(say.TABLE, table.number, table.title, with_next=True)
            else:
                caption = self.add(
                    self._lettering.say(say.CONTINUED(number=table.number)), "Caption", with_next=True
                )
            noted = bool(table.note) and part is table.parts[-1]
            caption._p.addnext(markup.three_line_table(part, cell_style, noted))
        if table.note:
            self.add(table.note, "Table Note")

    def _caption(self, label: Phrase, number: int, title: str, with_next: bool) -> WordParagraph:
        """Numbered by a field, so that Word can renumber it and refer to it."""
        before, after = self._lettering.say(label(number="#")).split("#")
        caption = self.add(before, "Caption", with_next)
        caption._p.append(markup.field(rf"SEQ {before.strip()} \* ARABIC", number))
        caption.add_run(f"{after}  {title}")
        return caption
