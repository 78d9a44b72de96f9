import re

import docx
import numpy as np
import pandas as pd
import pytest

from nearmean import __version__, analyze, report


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
    assert counts == {"图": 3, "表": 10}
    for word, count in counts.items():
        assert [int(text.split()[1]) for text in captions if text[0] == word] == list(range(1, count + 1))
        assert len(document.element.xpath(f"//w:fldSimple[contains(@w:instr, 'SEQ {word}')]")) == count


def test_tables_have_no_rules_but_the_three(document):
    style = document.styles["Three-line Table"].element
    rules = style.xpath(".//w:tblBorders/* | .//w:tcBorders/*")
    assert [rule.tag.split("}")[1] for rule in rules] == ["top", "bottom", "bottom"]
    for table in document.tables:
        assert table._tbl.xpath(".//w:tblBorders | w:tr[position() > 1]//w:tcBorders") == []


def test_each_clusters_means_are_printed(document, towns):
    _, *rows = next(table for table in three_line_tables(document) if table[0][-1] == "η²")
    assert [row[0] for row in rows] == ["食品", "$a_$<b>", "=居住"]
    for number in range(1, towns.k + 1):
        means = towns.table.values[towns.numbers == number].mean(axis=0)
        assert [float(row[number].split()[0]) for row in rows] == pytest.approx(means, abs=0.051)


def test_members_stand_in_one_row_for_each_cluster_and_stay_text(document, towns):
    [(_, *rows)] = [table for table in three_line_tables(document) if table[0][-1] == "成员"]
    assert [re.split("、 ?", row[-1]) for row in rows] == [
        [towns.row_names[row].replace("\x07", " ") for row in cluster.members] for cluster in towns.clusters
    ]


def test_it_has_a_papers_order_and_options_only_in_the_appendix(document):
    assert [title.split()[-1] for title in texts(document, "Heading 1")] == [
        "数据与预处理", "分析方法", "类数的确定", "聚类结果", "稳健性检验", "结论", "参考文献", "附录",
    ]  # fmt: skip
    body, appendix = "".join(document.element.xpath("//w:t/text()")).split("参考文献")
    assert all(word not in body and word in appendix for word in ("--name", "随机种子 0", "迭代历史"))
    assert "全局最优" not in body + appendix


def test_the_text_cites_each_figure_and_table_before_it_by_a_field(document):
    codes = document.element.xpath("//w:fldSimple/@w:instr | //w:bookmarkStart/@w:name")
    targets = [code for code in codes if code.startswith("_Ref")]
    assert len(targets) == len(texts(document, "Caption"))
    for target in targets:
        assert any(code.startswith(f" REF {target} ") for code in codes[: codes.index(target)])


def test_references_are_numbered_as_first_cited(document):
    entries = texts(document, "Reference")
    cited = dict.fromkeys(re.findall(r"\[\d+\]", "".join(texts(document, "Body Text"))))
    assert list(cited) == [entry.split("]")[0] + "]" for entry in entries]
    assert entries[1] == (
        "[2]LLOYD S P. Least squares quantization in PCM[J]. IEEE Transactions on Information Theory, 1982, "
        "28(2): 129-137."
    )


def test_english_references_are_apa_and_only_for_what_ran(written):
    document = docx.Document(written("crowd", ".docx"))
    entries, body = texts(document, "Reference"), " ".join(texts(document, "Body Text"))
    authors = [entry.split(",")[0] for entry in entries]
    assert authors == ["Arthur", "Cuesta-Albertos", "Hennig", "Hubert", "Lloyd", "MacQueen", "Rousseeuw"]
    assert all(author in body for author in authors) and "(Cuesta-Albertos et al., 1997)" in body
    assert entries[3] == (
        "Hubert, L., & Arabie, P. (1985). Comparing partitions. Journal of Classification, 2(1), 193–218."
    )


def test_a_papers_terms_leave_the_users_names_alone(analysed, blobs, tmp_path):
    names = ["row width (--x)", "cell count"]
    [path] = report.write(analysed("terms", names, blobs(20, 2, 2), k=2, lang="en"), tmp_path / "r.docx")
    assert [row[0] for row in three_line_tables(docx.Document(path))[0][1:]] == names


@pytest.mark.parametrize(
    ("table", "options", "absent"),
    [
        (lambda points: points[:, :1], {"k": 1}, "Robustness"),
        (lambda points: {"vector": np.tile(points, 8).tolist()}, {}, "Importance"),
        (lambda points: {"latitude": points[:, 0], "longitude": points[:, 1]}, {}, "Importance"),
        (lambda points: np.vstack([points, [1e6, 1, 1]]), {}, "--trim"),
        (lambda points: points, {"k": range(2, 3)}, "from 2 to 2"),
    ],
    ids=["one cluster", "vectors", "places", "gross outlier", "one k to try"],
)
def test_what_does_not_apply_is_left_out(blobs, tmp_path, table, options, absent):
    data = table(np.array(blobs(70, 3, 2)))
    result = analyze(
        pd.DataFrame(data) if isinstance(data, dict) else data, **{"k": 2, "lang": "en"} | options
    )
    word, *_ = result.write(*(tmp_path / f"r.{suffix}" for suffix in ("docx", "html", "xlsx")))
    body = "".join(docx.Document(word).element.xpath("//w:t/text()")).split("Appendix")[0]
    assert absent not in body and "Results" in body


def written_text(result, path):
    result.write(path)
    return "".join(docx.Document(path).element.xpath("//w:t/text()"))


def test_the_conclusion_is_the_judgement(document, tmp_path):
    assert "分类结果稳健" in texts(document, "Body Text")[-4]
    noise = analyze(np.random.default_rng(0).normal(size=(40, 12)), 4, lang="en")
    conclusion = written_text(noise, tmp_path / "r.docx").split("Conclusion")[1]
    assert noise.to_dict()["firmness"] == "failed" and conclusion.startswith("The analysis failed")


def test_a_start_that_the_search_replaced_is_not_tabulated(tmp_path):
    rows = np.random.default_rng(0).normal(size=(60, 3))
    for options, is_tabulated in ({}, False), ({"n_init": 1}, True):
        result = analyze(rows, 7, lang="en", **options)
        text = written_text(result, tmp_path / "r.docx")
        assert ("Initial cluster centres" in text) == is_tabulated == ("then replaced" not in text)


def test_a_survey_names_each_question_once_and_gets_no_rules(tmp_path):
    rng = np.random.default_rng(0)
    marks = np.clip(rng.normal(3, 0.7, (60, 6)) + rng.choice([-1, 1], (60, 1)), 1, 5).round()
    questions = [
        f"{at}. How much do you like the {word} of your town?" for at, word in enumerate("abcdef", 1)
    ]
    text = written_text(analyze(pd.DataFrame(marks, columns=questions), 2, lang="en"), tmp_path / "r.docx")
    body = text.split("References")[0]
    assert [body.count(question) for question in questions] == [1] * 6 and "Precision" not in text


def test_doubts_are_in_the_appendix_and_on_the_summary_sheet(blobs, tmp_path):
    frame = pd.DataFrame(blobs(60, 3, 2), columns=list("abc")).assign(grade=np.arange(60) % 3 + 1)
    result = analyze(frame, 2, lang="en")
    [doubt] = result.to_dict()["doubts"]
    assert doubt["option"] in written_text(result, tmp_path / "r.docx").split("To check: Column grade")[1]
    [book] = result.write(tmp_path / "r.xlsx")
    assert doubt["text"] in pd.read_excel(book, "Summary").iloc[:, 0].tolist()


def test_formulas_are_word_equations(document):
    formulas = ["".join(formula.itertext()) for formula in document.element.xpath("//m:oMathPara")]
    assert (len(formulas), formulas[0]) == (4, "zij=xij−μjsj")
    assert document.element.xpath("//m:oMathPara//m:nary") and document.element.xpath("//m:oMathPara//m:f")


def test_the_appendix_has_the_version_and_the_command(document):
    assert __version__ in texts(document, "Body Text")[-3]
    assert texts(document, "Command") == ["nearmean towns.csv -k 2..5"]


def test_a_large_report_continues_wide_tables_and_says_what_it_leaves_out(written):
    document = docx.Document(written("crowd", ".docx"))
    tables = three_line_tables(document)
    spread = [
        title
        for header, first, *_ in tables
        if header[0] == "Variable"
        for title in header
        if "Cluster" in title
    ]
    assert spread[:12] == [f"Cluster {number}" for number in range(1, 13)]
    assert any(re.fullmatch(r"Table \d+ \(continued\)", text) for text in texts(document, "Caption"))
    assert [len(table) for table in tables if table[0][-1] == "Jaccard"] == [14]
    assert "random sample of 2,000 of the 2,500 observations" in texts(document, "Figure Note")[0]
