import re

import docx
import pytest

from nearmean import __version__


@pytest.fixture(scope="module")
def document(written):
    return docx.Document(written("towns", ".docx"))


def texts(document, style):
    found = (paragraph for paragraph in document.paragraphs if paragraph.style.name == style)
    return ["".join(paragraph._p.xpath(".//w:t/text()")) for paragraph in found]


def three_line_tables(document):
    tables = (table for table in document.tables if table.style.name == "Three-line Table")
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in tables]


def test_every_figure_and_table_has_a_caption_numbered_by_a_field(document):
    captions = texts(document, "Caption")
    counts = {"图": len(document.inline_shapes), "表": len(three_line_tables(document))}
    assert counts == {"图": 7, "表": 10}
    for word, count in counts.items():
        assert [int(text.split()[1]) for text in captions if text[0] == word] == list(range(1, count + 1))
        assert len(document.element.xpath(f"//w:fldSimple[contains(@w:instr, 'SEQ {word}')]")) == count


def test_tables_have_no_rules_but_the_three(document):
    style = document.styles["Three-line Table"].element
    rules = style.xpath(".//w:tblBorders/* | .//w:tcBorders/*")
    assert [rule.tag.split("}")[1] for rule in rules] == ["top", "bottom", "bottom"]
    for table in document.tables:
        assert table._tbl.xpath(".//w:tblBorders | w:tr[position() > 1]//w:tcBorders") == []


def test_the_centres_are_printed_to_four_figures(document, towns):
    _, *rows = three_line_tables(document)[1]
    assert [row[0] for row in rows] == ["食品", "$a_$<b>", "=居住"]
    for number in range(1, towns.k + 1):
        means = towns.table.values[towns.numbers == number].mean(axis=0)
        assert [float(row[number]) for row in rows] == pytest.approx(means, abs=0.0051)


def test_names_stay_text(document, towns):
    [members] = [table for table in three_line_tables(document) if table[0][0] == "地区"]
    assert [row[0] for row in members[1:]] == [name.replace("\x07", " ") for name in towns.row_names]


def test_formulas_are_word_equations(document):
    formulas = ["".join(formula.itertext()) for formula in document.element.xpath("//m:oMathPara")]
    assert (len(formulas), formulas[0]) == (5, "zij=xij−μjsj")
    assert document.element.xpath("//m:oMathPara//m:nary") and document.element.xpath("//m:oMathPara//m:f")


def test_it_ends_with_the_version_and_the_command(document):
    assert __version__ in texts(document, "Body Text")[-1]
    assert texts(document, "Command") == ["nearmean towns.csv -k 2..5"]


def test_a_large_report_continues_wide_tables_and_says_what_it_leaves_out(written):
    document = docx.Document(written("crowd", ".docx"))
    tables = three_line_tables(document)
    spread = [title for header, first, *_ in tables if "±" in first[1] for title in header[1:]]
    assert spread == [f"Cluster {number}" for number in range(1, 13)]
    assert any(re.fullmatch(r"Table \d+ \(continued\)", text) for text in texts(document, "Caption"))
    assert [len(table) for table in tables if table[0][0] == "Row"] == [21]
    assert any("first 20 of 2,500 rows" in text for text in texts(document, "Table Note"))
    assert "random sample of 2,000 of the 2,500 rows" in texts(document, "Figure Note")[0]
