"""An empty A4 document with the styles of a paper."""

from datetime import datetime, timezone
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from nearmean.report.word import markup
from nearmean.wording import Language

_LEFT, _CENTRE, _BOTH = WD_ALIGN_PARAGRAPH.LEFT, WD_ALIGN_PARAGRAPH.CENTER, WD_ALIGN_PARAGRAPH.JUSTIFY
# Points of type, points of space before and after, alignment.
_STYLES = {
    "Normal": (10.5, 0, 0, _LEFT),
    "Title": (18, 0, 6, _CENTRE),
    "Heading 1": (14, 16, 8, _LEFT),
    "Heading 2": (11, 8, 3, _LEFT),
    "Body Text": (10.5, 0, 5, _LEFT),
    "Caption": (9, 8, 4, _CENTRE),
    "Figure": (10.5, 6, 0, _CENTRE),
    "Figure Note": (9, 0, 8, _CENTRE),
    "Table Text": (9, 1.5, 1.5, _LEFT),
    "Table Note": (8, 3, 8, _LEFT),
    "Reference": (9, 0, 3, _LEFT),
    "Command": (9.5, 0, 6, _LEFT),
    "Footer": (9, 0, 0, _CENTRE),
}
_HEADINGS = ("Title", "Heading 1", "Heading 2", "Caption")


def blank_document(title: str, language: Language) -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    page.footer.paragraphs[0]._p.append(markup.field("PAGE", 1))
    about = document.core_properties
    about.title, about.author, about.comments = title, "", ""
    about.created = about.modified = datetime.now(timezone.utc)
    document.styles.element.append(markup.three_line_style())
    # The template is in Word 2010's mode, and takes Chinese text for Japanese.
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    for languages in (
        *document.settings.element.xpath("//w:themeFontLang"),
        *document.styles.element.xpath("//w:lang"),
    ):
        languages.set(qn("w:eastAsia"), "zh-CN")
    for name in _STYLES:
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Normal"]
        _restyle(document.styles[name], name, language)
    return document


def _restyle(style: Any, name: str, language: Language) -> None:
    size, before, after, alignment = _STYLES[name]
    # The template's colours, borders and theme fonts would override what is set here.
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        inherited.getparent().remove(inherited)
    style.font.name = "Courier New" if name == "Command" else "Times New Roman"
    style.font.size, style.font.bold = Pt(size), name in _HEADINGS and language == "en"
    style.element.rPr.rFonts.set(qn("w:eastAsia"), "SimHei" if name in _HEADINGS else "SimSun")
    layout = style.paragraph_format
    layout.space_before, layout.space_after, layout.alignment = Pt(before), Pt(after), alignment
    layout.line_spacing = 1.25 if name == "Body Text" else 1.0
    if name == "Body Text" and language == "zh":
        layout.first_line_indent, layout.alignment = Pt(2 * size), _BOTH
    if name == "Reference":
        layout.left_indent, layout.first_line_indent = Pt(22), Pt(-22)
