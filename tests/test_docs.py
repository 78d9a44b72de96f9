"""Every `sh` and `python` block in the manual runs, in order, and every link leads somewhere."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from nearmean.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_blocks_of_a_page_run(page):
    names = {"__name__": "__main__"}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
            continue
        for command in re.split(r"\n|&&", code.replace("\\\n", " ")):
            if command.startswith("printf"):  # it feeds standard input, so it needs a shell
                path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
                subprocess.run(["sh", "-c", command], env=os.environ | {"PATH": path}, check=True)
                continue
            program, *arguments = shlex.split(command, comments=True) or [None]
            assert program in ("nearmean", "pip", "pytest", None)  # CI runs the installs and pytest itself
            if program == "nearmean":
                with pytest.raises(SystemExit) as ended:
                    main(arguments)
                assert not ended.value.code, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_script_moved_over_from_scikit_learn():
    names = runpy.run_path("examples/from_sklearn.py")
    assert len(set(names["palette"].labels_)) == 64
    assert Path("from_sklearn.png").exists()


def test_the_index_built_on_our_centres_finds_neighbours():
    pytest.importorskip("faiss")
    # faiss brings its own OpenMP, so it gets a process of its own.
    done = subprocess.run(
        [sys.executable, "examples/faiss_index.py"], capture_output=True, text=True, check=True
    )
    assert "50,000 vectors" in done.stdout and int(re.search(r"(\d+)%", done.stdout)[1]) > 60


def test_the_topics_in_a_file_of_vectors():
    numbers = runpy.run_path("examples/topics.py")["result"].numbers
    assert len(set(numbers)) == 4 and (numbers.reshape(-1, 4) == numbers[:4]).all()
    assert Path("topics.parquet").exists()
