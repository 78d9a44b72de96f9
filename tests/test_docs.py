"""The manual's blocks run, and it shows what the product prints. `mkdocs build --strict` checks its links."""

import re
import runpy
from importlib.util import find_spec
from pathlib import Path

import pytest
from command_fixtures import folder  # noqa: F401
from manual import PAGES, ROOT, refreshed

OUTSIDE_THE_SITE = [*sorted(ROOT.glob("*.md")), ROOT / "examples/README.md"]
NEEDS = {"vector-index.md": ["faiss"], "shipping.md": ["onnxruntime", "skl2onnx", "skops"]}
"""What the `dev` extra adds to `test`."""


def page_id(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_a_page_shows_what_the_product_prints(page):
    if missing := [name for name in NEEDS.get(page.name, []) if not find_spec(name)]:
        pytest.skip(f"needs {missing}")
    assert refreshed(page) == page.read_text(encoding="utf-8"), "run tools/manual.py, and reread the page"


def test_an_outdated_output_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\nprint('a 2\\n\\nb 3')\n```\n<!-- prints: b -->\n```text\nb 4\n```\n")
    assert refreshed(page).endswith("<!-- prints: b -->\n```text\nb 3\n```\n")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", OUTSIDE_THE_SITE, ids=page_id)
def test_links_outside_the_site_lead_somewhere(page):
    links = re.findall(r"""(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)""", page.read_text(encoding="utf-8"))
    assert links
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_pages_that_the_source_names_exist():
    sources = (path.read_text(encoding="utf-8") for path in ROOT.glob("src/**/*.py"))
    named = {page for source in sources for page in re.findall(r"docs/[\w/-]+\.md", source)}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_the_script_moved_over_from_scikit_learn():
    names = runpy.run_path("examples/from_sklearn.py")
    assert len(set(names["palette"].labels_)) == 64
    assert Path("from_sklearn.png").exists()


def test_the_topics_in_a_file_of_vectors():
    numbers = runpy.run_path("examples/topics.py")["result"].numbers
    assert len(set(numbers)) == 4 and (numbers.reshape(-1, 4) == numbers[:4]).all()
    assert Path("topics.parquet").exists()


def test_semantic_ids_tell_the_vectors_apart():
    names = runpy.run_path("examples/semantic_ids.py")
    assert len({tuple(codes) for codes in names["ids"]}) > 19_000 and names["left"] < 0.1
