"""The page in a real browser. Without one these tests skip, unless NEARMEAN_REQUIRE_BROWSER=1."""

import os
import shutil
from importlib.util import find_spec
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from nearmean import __version__, report
from nearmean.report.figures.style import colour


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not (chromium and find_spec("playwright")):
        required = os.environ.get("NEARMEAN_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)("needs Playwright, and chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file, and holds the whole test to no console message and no request for anything else."""
    page, faults = browser.new_page(viewport={"width": 900, "height": 900}), []
    page.set_default_timeout(15_000)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))

    def open_file(path):
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert faults == []


def listed(page, column=1):
    return page.locator(f"#table-membership td:nth-child({column})").all_text_contents()


def drawn_numbers(page):
    marks = page.locator("#stage .dots use").evaluate_all("dots => dots.map(dot => dot.href.baseVal)")
    return [int(mark.removeprefix("#mark-")) for mark in marks]


def test_the_answer_comes_first_and_names_stay_text(visit, written, towns):
    page = visit(written("towns", ".html"))
    order = page.locator("section").evaluate_all("all => all.map(each => each.id)")
    assert order[:6] == ["answer", "clusters", "figures", "k", "reading", "method"]
    assert towns.headline.render("zh") in page.inner_text("#answer")
    assert page.title().startswith("towns.csv")
    assert listed(page) == [name.replace("\x07", " ") for name in towns.row_names]
    assert page.locator("img").evaluate_all("all => all.map(each => each.naturalWidth > 0)") == [True] * 7
    assert __version__ in page.inner_text("#reproduce")
    assert page.inner_text("#reproduce code") == "nearmean towns.csv -k 2..5"


def test_the_member_table_can_be_searched(visit, written, towns):
    page = visit(written("towns", ".html"))
    for typed, found in [
        ("丙", ["丙县"]),
        ("dolnoslaskie", ["DOLNOŚLĄSKIE"]),
        ("$x^", ["$x^$"]),
        ("none", []),
    ]:
        page.fill("#search", typed)
        assert listed(page) == found
    page.fill("#search", "")
    page.select_option("#only", "2")
    assert listed(page, 2) == ["2"] * towns.clusters[1].size


def test_a_search_reaches_rows_that_are_not_yet_shown(visit, written):
    page = visit(written("crowd", ".html"))
    assert page.inner_text("#found") == "Showing 60 of 2,500"
    page.click("#more")
    assert len(listed(page)) == 180
    page.fill("#search", "2499")
    assert listed(page) == ["2499"]


def test_the_slider_replays_the_iterations(visit, written, crowd):
    page, rows = visit(written("crowd", ".html")), crowd.projection.rows
    assert drawn_numbers(page) == crowd.numbers[rows].tolist()
    page.focus("#slider")
    page.keyboard.press("Home")
    for step in (1, 2):
        page.keyboard.press("ArrowRight")
        assert page.inner_text("#step").startswith(f"Iteration {step}: SSE")
        assert drawn_numbers(page) == (crowd.fit.history[step].labels[rows] + 1).tolist()
    page.click("#play")
    page.wait_for_function("() => document.getElementById('slider').value > 2")


def test_pointing_at_a_dot_names_its_row(visit, written, towns):
    page = visit(written("towns", ".html"))
    for row in (0, 1, 15):
        page.locator("#stage .dots use").nth(row).hover(force=True)
        label = towns.clusters[towns.numbers[row] - 1].label.render("zh")
        assert page.inner_text("#tip") == f"{towns.row_names[row]}\n{label}"
    page.mouse.move(1, 1)
    assert page.is_hidden("#tip")


def test_the_dots_of_a_figure_are_named_where_they_are_painted(visit, written, towns):
    page = visit(written("towns", ".html"))
    figure = page.locator("#figure-clusters img")
    pixels = np.asarray(Image.open(BytesIO(figure.screenshot())).convert("RGB"))
    for cluster in towns.clusters:
        # The lowest such pixel is a row's, for the legend is at the top.
        y, x = np.argwhere((pixels == ImageColor.getrgb(colour(cluster.number))).all(axis=2))[-1]
        figure.hover(position={"x": int(x), "y": int(y)})
        lowest = min(cluster.members, key=lambda row: towns.projection.points[row, 1])
        assert page.is_visible("#tip")
        assert page.text_content("#tip").split("\n")[0] == towns.row_names[lowest].replace("\x07", " ")


@pytest.mark.parametrize("name", ["towns", "crowd"])
@pytest.mark.parametrize(("media", "width"), [("screen", 360), ("print", 657)])
def test_it_fits_a_phone_and_a_sheet_of_a4(visit, written, name, media, width):
    page = visit(written(name, ".html"))
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.is_visible("#slider") == (media == "screen")


def test_it_works_in_a_notebooks_frame(visit, towns, tmp_path):
    notebook = tmp_path / "notebook.html"
    notebook.write_text(f"<!doctype html><meta charset=utf-8>{report.notebook_html(towns)}", "utf-8")
    frame = visit(notebook).frame_locator("iframe")
    frame.get_by_role("link", name="聚类成员").click()
    frame.locator("#search").fill("丙")
    assert frame.locator("#found").inner_text() == "显示 1 条，共 1 条"
