"""The parts of a Word file for which python-docx has no call: three-line tables, fields and equations."""

import re
from html import escape
from itertools import pairwise
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from nearmean.report.formula import Formula
from nearmean.report.text_tables import PAGE_LETTERS, TextTable

TEXT_WIDTH = 9070
"""In twentieths of a point: 160 mm."""
_KEPT_ON_ONE_PAGE = 12
"""Lines. A longer table may break, or it would leave a gap at the foot of the page before."""
_SHORT_LIST = 5
_THREE_LINES = """
<w:name w:val="Three-line Table"/><w:basedOn w:val="TableNormal"/>
<w:tblPr>
  <w:tblBorders><w:top w:val="single" w:sz="12"/><w:bottom w:val="single" w:sz="12"/></w:tblBorders>
  <w:tblCellMar><w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar>
</w:tblPr>
<w:tblStylePr w:type="firstRow">
  <w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="6"/></w:tcBorders></w:tcPr>
</w:tblStylePr>
"""


def breakable(text: str) -> str:
    """LibreOffice finds no place to break a line in a Chinese list of Latin names."""
    spaced, items = re.subn("、(?=[0-9A-Za-zÀ-ɏ])", "、 ", text)
    return spaced if items > _SHORT_LIST else text


def three_line_style() -> Any:
    return _element("w:style", _THREE_LINES, 'w:type="table" w:customStyle="1" w:styleId="ThreeLineTable"')


def three_line_table(table: TextTable, style: str, noted: bool) -> Any:
    """`style` is that of its paragraphs. A table that is `noted` keeps its last row with the note."""
    letters = list(table.widths)
    # The longest text gives way where the table is too wide, and takes the slack where it must wrap anyway.
    longest = max(range(len(letters)), key=lambda at: 0 if table.numeric[at] else table.longest(at))
    letters[longest] -= min(max(sum(letters) - PAGE_LETTERS, 0), letters[longest] // 2)
    if table.wraps:
        letters[longest] += max(PAGE_LETTERS - sum(letters), 0)
    widths = [TEXT_WIDTH * each // sum(letters) for each in letters]
    # Text that follows a number is indented, or the two would read as one.
    placings = [
        _aligned("right") if numeric else '<w:ind w:left="160"/>' * after_number + _aligned("left")
        for after_number, numeric in pairwise([False, *table.numeric])
    ]
    rows, short = [], table.lines <= _KEPT_ON_ONE_PAGE
    for at, texts in enumerate([table.header, *table.rows]):
        kept = noted if at == len(table.rows) else at < 3 or at == len(table.rows) - 1 or short
        look = f'<w:pStyle w:val="{style}"/>{"<w:keepNext/>" * kept}'
        rule = '<w:tcBorders><w:bottom w:val="single" w:sz="6"/></w:tcBorders>' * (at == 0)
        cells = [
            _cell(width, _run(breakable(text), at - 1 == table.marked), look + placing, rule)
            for text, width, placing in zip(texts, widths, placings, strict=True)
        ]
        rows.append(
            f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * (at == 0)}</w:trPr>{''.join(cells)}</w:tr>"
        )
    return _table(widths, "".join(rows), '<w:tblStyle w:val="ThreeLineTable"/>')


def inline_equation(formula: Formula) -> Any:
    return _element("m:oMath", formula.omml)


def numbered_equation(formula: Formula, number: int) -> Any:
    """A row with no borders: in a paragraph that also holds its number, Word would set the formula small."""
    widths = [700, TEXT_WIDTH - 1400, 700]
    contents = [
        "",
        f"<m:oMathPara><m:oMath>{formula.omml}</m:oMath></m:oMathPara>",
        _run("(") + _field(r"SEQ Equation \* ARABIC", number) + _run(")"),
    ]
    looks = [
        '<w:spacing w:before="40" w:after="140"/>' + _aligned(side) for side in ("left", "center", "right")
    ]
    cells = map(_cell, widths, contents, looks)
    return _table(widths, f"<w:tr>{''.join(cells)}</w:tr>")


def field(code: str, value: int) -> Any:
    """A number that Word keeps up to date."""
    return _element("w:p", _field(code, value))[0]


def bookmark(name: str, identity: int) -> tuple[Any, Any]:
    """Its start and its end."""
    start = _element("w:bookmarkStart", "", f'w:id="{identity}" w:name="{name}"')
    return start, _element("w:bookmarkEnd", "", f'w:id="{identity}"')


def _field(code: str, value: int) -> str:
    return f'<w:fldSimple w:instr=" {code} ">{_run(str(value))}</w:fldSimple>'


def _run(text: str, bold: bool = False) -> str:
    lines = (f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in text.split("\n"))
    return f"<w:r>{'<w:rPr><w:b/></w:rPr>' * bold}{'<w:br/>'.join(lines)}</w:r>"


def _aligned(side: str) -> str:
    return f'<w:jc w:val="{side}"/>'


def _cell(width: int, content: str, look: str, rule: str = "") -> str:
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{rule}<w:vAlign w:val="center"/></w:tcPr>'
        f"<w:p><w:pPr>{look}</w:pPr>{content}</w:p></w:tc>"
    )


def _table(widths: list[int], rows: str, style: str = "") -> Any:
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return _element(
        "w:tbl",
        f'<w:tblPr>{style}<w:tblW w:w="{sum(widths)}" w:type="dxa"/>{_aligned("center")}'
        f'<w:tblLayout w:type="fixed"/><w:tblLook w:val="0020" w:firstRow="1"/></w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>{rows}",
    )


def _element(tag: str, content: str, attributes: str = "") -> Any:
    return parse_xml(f"<{tag} {nsdecls('w', 'm')} {attributes}>{content}</{tag}>")
