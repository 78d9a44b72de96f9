"""What a report keeps back."""

import html
import re
import shlex
import zipfile
from pathlib import Path

import pytest

from nearmean import analyze
from nearmean.cli import main


def text_of(path):
    """Every part of the file: embedded data and document properties too."""
    if path.suffix == ".html":
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as parts:
        return "".join(parts.read(name).decode("utf-8", "ignore") for name in parts.namelist())


@pytest.fixture
def patients(tmp_path, blobs):
    """Made up. The first line holds a diagnosis alone, and so is skipped as a title."""
    (folder := tmp_path / "private_client").mkdir()
    rows = [
        f"{['ASTHMA', 'EPILEPSY'][at % 2]},P-{at:02}x,{x},{y}" for at, (x, y) in enumerate(blobs(30, 2, 3))
    ]
    (folder / "t.csv").write_text("\n".join(["LEPROSY,,,", "diagnosis,patient,pulse,weight", *rows]))
    (folder / "start.csv").write_text("pulse,weight\n20,20\n50,50\n80,80")
    return folder / "t.csv"


@pytest.mark.parametrize("choice", [{"columns": "pulse,weight"}, {"drop": "diagnosis"}])
def test_no_cell_of_a_column_that_was_left_out_and_no_folder(patients, tmp_path, choice):
    result = analyze(patients, start=patients.with_name("start.csv"), **choice)
    assert "LEPROSY" in repr(result)
    page, word = map(text_of, result.write(*(tmp_path / f"r.{end}" for end in ("html", "docx"))))
    for text in (page, word):
        assert "P-07x" in text
        assert re.findall("ASTHMA|EPILEPSY|LEPROSY|private_client", text) == []


def test_categories_are_tabulated_where_no_column_was_left_out(patients):
    assert "EPILEPSY" in analyze(patients, 3)._repr_html_()


def test_the_command_in_a_report_gives_the_result_in_the_datas_folder(patients, monkeypatch, capsys):
    result = analyze(patients, start=patients.with_name("start.csv"), drop="diagnosis")
    [page] = result.write(patients.with_name("r.html"))
    [markup] = re.findall("<pre><code>(.*)</code>", Path(page).read_text("utf-8"))
    monkeypatch.chdir(patients.parent)
    with pytest.raises(SystemExit):
        main(shlex.split(html.unescape(re.sub("</?span>", "", markup)))[1:])
    assert capsys.readouterr().out == f"{result!r}\n"
