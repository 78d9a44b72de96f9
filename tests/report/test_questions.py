"""Labels, weights, categories, sizes and groups reach every report."""

import re
from html import unescape
from pathlib import Path

import docx
import pandas as pd
import pytest

from nearmean import analyze

EXAMPLES = Path(__file__).parents[2] / "examples"


def written(result, folder):
    page, paper, book = result.write(*(folder / f"r.{suffix}" for suffix in ("html", "docx", "xlsx")))
    sheets = pd.read_excel(book, sheet_name=None, engine="openpyxl")
    cells = " ".join(f"{name} {sheet.to_csv()}" for name, sheet in sheets.items())
    words = "".join(docx.Document(paper).element.xpath(".//w:t/text()"))
    return str(result), unescape(page.read_text("utf-8")), words, cells


def test_one_analysis_with_everything(tmp_path):
    options = {"columns": "age,hours,plan", "weight": "stands_for", "label": "device", "size": "equal"}
    for text in written(analyze(EXAMPLES / "subscribers.csv", 3, lang="zh", **options), tmp_path):
        for expected in ("最优配对下的准确率", "为权重", "限定每类的总权重", "“plan”为“basic”", "基尼"):
            assert expected in text


@pytest.mark.parametrize(
    ("lang", "expected", "wrong"),
    [
        (
            "en",
            "Let  be the value of variable  on observation",
            r"(every|each|Each) (row|observation) (goes|to)|(rows|observations) (are scarce|fall|into)",
        ),
        ("zh", "对变量进行分类", "将各样本|各样本的轮廓|个样本分为|样本明显稀疏"),
    ],
)
def test_under_transpose_it_is_the_columns_that_are_said_to_be_clustered(tmp_path, lang, expected, wrong):
    result = analyze(EXAMPLES / "towns.csv", transpose=True, lang=lang)
    texts = written(result, tmp_path)
    assert [found for text in (*texts, str(result.to_dict())) if (found := re.search(wrong, text))] == []
    paper = texts[2]
    assert expected in paper and "Rousseeuw" in paper.title() and "Lloyd" in paper.title()


@pytest.mark.parametrize(("lang", "expected"), [("en", "1 changed cluster"), ("zh", "1 个改变了类别")])
def test_groups_side_by_side(tmp_path, lang, expected):
    frame = pd.read_csv(EXAMPLES / "regions.csv", header=1).query("year < 2021")
    result = analyze(frame.replace("Birchfield", "<b>Birch"), 3, by="year", lang=lang)
    for text in written(result, tmp_path):
        assert all(part in text for part in (expected, "year = 2020", "<b>Birch"))
    assert "<b>Birch" not in (tmp_path / "r.html").read_text("utf-8")
