"""The page in a real browser."""

import csv
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from browsers import browser  # noqa: F401
from PIL import Image, ImageColor

from nearmean import __version__, analyze, report
from nearmean.report.figures import Gallery, Lettering
from nearmean.report.figures.style import colour
from nearmean.report.page import body


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a file, and holds the whole test to no console message and no request for anything else."""
    rights = ["clipboard-read", "clipboard-write"]
    page, faults = (
        browser.new_page(viewport={"width": 900, "height": 900}, has_touch=True, permissions=rights),
        [],
    )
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
    assert order[:8] == ["answer", "clusters", "centres", "k", "drivers", "robustness", "figures", "reading"]
    assert towns.headline.render("zh") in page.inner_text("#answer")
    assert page.title().startswith("towns.csv")
    assert listed(page) == [name.replace("\x07", " ") for name in towns.row_names]
    assert page.locator("img").evaluate_all("all => all.map(each => each.naturalWidth > 0)") == [True] * 8
    assert page.inner_text("#table-k_scores .chosen td") == f"{towns.k}*"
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
        assert towns.row_names[lowest].replace("\x07", " ") in page.text_content("#tip").split("\n")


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
    assert frame.locator(":focus").get_attribute("id") == "members"
    frame.locator("#search").fill("丙")
    assert frame.locator("#found").inner_text() == "显示 1 条，共 1 条"


def test_groups_stand_side_by_side_above_their_own_working_pages(visit, tmp_path):
    regions = Path(__file__).parents[2] / "examples" / "regions.csv"
    [path] = analyze(regions, 3, by="year", where="year<2021").write(tmp_path / "years.html")
    page = visit(path)
    assert page.locator("#table-groups td:first-child").all_text_contents() == ["2019", "2020"]
    page.get_by_role("link", name="year = 2020").click()
    frame = page.locator("#group-2 .report")
    frame.locator("#search").fill("birch")
    assert frame.locator("#found").inner_text() == "Showing 1 of 1"
    page.emulate_media(media="print")
    end, section = frame.locator("#reproduce").bounding_box(), page.locator("#group-2").bounding_box()
    assert section["y"] + 3000 < end["y"] < section["y"] + section["height"]


@pytest.fixture(scope="module")
def twins(analysed, folder):
    """Two rows coincide, one is an outlier, the search finds nothing, and only 10 rows are listed in full."""
    rows = [[f"p{row}x", 40.5 * (row % 2) + row % 5, 40.5 * (row % 2) + row % 7] for row in range(30)]
    rows += [["twin", *rows[0][1:]], ["stray", 55.5, 25.5]]
    analysis = analysed("twins", ["who", "x", "y"], rows, k=2, trim=0, lang="en")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(body, "MOST_DETAILED", 10)
        return analysis, *report.write(analysis, folder / "twins.html")


def saved(page, block, action):
    with page.expect_download() as download:
        page.click(f"{block} [data-action={action}]")
    return download.value.path()


def test_every_figure_and_table_can_be_saved_and_copied(visit, written, towns):
    page = visit(written("towns", ".html"))
    assert page.locator(":is(figure, .tabulation):not(:has(.tools button))").count() == 0
    with Image.open(saved(page, "#figure-clusters", "savePng")) as image:
        assert (image.width, round(image.info["dpi"][0])) == (1890, 300)
        assert (np.asarray(image.convert("RGB")) == ImageColor.getrgb(colour(1))).all(axis=2).any()
    assert b"<svg" in saved(page, "#figure-clusters", "saveSvg").read_bytes()
    _, *rows = csv.reader(saved(page, "#table-centres", "saveCsv").read_text("utf-8-sig").splitlines())
    assert [row[0] for row in rows] == ["食品", "$a_$<b>", "'=居住"]
    assert np.array(rows)[:, 1:-1].astype(float) == pytest.approx(towns.centres.T, abs=0.0051)
    page.evaluate("document.execCommand = () => false")  # as in older Safari
    page.click("#table-centres [data-action=copyTable]")
    page.locator("#table-centres .tools output", has_text="已复制").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert [line.split("\t") for line in copied.splitlines()[1:]] == rows
    page.click("#figure-clusters [data-action=copyFigure]")
    page.locator("#figure-clusters output", has_text="已复制").wait_for()
    assert page.evaluate("navigator.clipboard.read().then(([item]) => item.types)") == ["image/png"]


def test_a_table_in_parts_or_in_pages_is_saved_whole(visit, written):
    page = visit(written("crowd", ".html"))
    assert page.locator("#table-centre_distances table").count() > 1
    header, *_ = saved(page, "#table-centre_distances", "saveCsv").read_text("utf-8-sig").splitlines()
    assert header.split(",") == ["Cluster", *(f"Cluster {number}" for number in range(1, 13))]
    assert len(saved(page, "#table-membership", "saveCsv").read_text("utf-8-sig").splitlines()) == 2501


def test_one_tap_names_all_that_lies_there_until_the_slider_moves(visit, twins):
    analysis, path = twins
    page = visit(path)
    page.locator("#figure-data img").tap()
    page.locator("#stage .dots use").first.tap(force=True)
    assert page.inner_text("#tip").split("\n")[:2] == ["p0x", "twin"] and page.is_visible("#tip")
    page.locator("#stage .centre").first.tap(force=True)
    assert page.inner_text("#tip").startswith(f"Centre of {analysis.clusters[0].label}")
    page.locator("#slider").fill("0")
    assert page.is_hidden("#tip")


def test_a_search_that_found_nothing_says_so(visit, twins):
    assert twins[0].fit.search.gain == 0
    assert "found nothing better" in visit(twins[1]).inner_text("#step")


def test_late_rows_and_outliers_are_found_and_a_filter_shows_in_print(visit, twins):
    analysis, path = twins
    page = visit(path)
    page.fill("#search", "twin")
    assert (listed(page), listed(page, 2)) == (["twin"], [str(analysis.numbers[30])])
    page.fill("#search", "")
    assert "Filtered" not in page.inner_text("#table-membership")
    page.select_option("#only", "outliers")
    assert listed(page) == ["stray"]
    page.emulate_media(media="print")
    assert "Filtered: 1 of all 32 rows (Outliers)" in page.inner_text("#table-membership")


def test_a_section_link_takes_the_focus_and_back_returns(visit, twins):
    page = visit(twins[1])
    page.get_by_role("link", name="Members").press("Enter")
    assert page.evaluate("scrollY") > 1000
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "search"
    page.go_back()
    page.wait_for_function("() => scrollY < 500")


def test_on_a_phone_figures_keep_their_size_and_a_tables_first_column_stays(visit, twins):
    page = visit(twins[1])
    page.set_viewport_size({"width": 360, "height": 740})
    assert min(page.locator("figure img").evaluate_all("all => all.map(each => each.width)")) >= 604
    page.click("#figure-clusters [data-action=fit]")
    assert page.locator("#figure-clusters img").bounding_box()["width"] < 360
    scroller, first = page.locator("#table-membership .scroll"), page.locator("#table-membership td").first
    assert scroller.evaluate("each => (each.scrollLeft = 999, each.scrollLeft)") > 50
    assert first.bounding_box()["x"] == pytest.approx(scroller.bounding_box()["x"], abs=1)


def test_the_picture_and_the_cards_fill_a_laptops_first_screen(visit, written, towns):
    page = visit(written("towns", ".html"))
    page.set_viewport_size({"width": 1366, "height": 680})
    assert page.locator(".portrait").count() == towns.k
    page.wait_for_function("() => document.getElementById('map').viewBox.baseVal.width > 450")
    boxes = [page.locator(part).bounding_box() for part in ("#map", "#profiles", "#cards")]
    assert all(box["y"] + box["height"] < 680 for box in boxes)
    assert [box["x"] for box in boxes] == sorted({box["x"] for box in boxes})


def test_pointing_at_a_cluster_lights_it_everywhere(visit, written, towns):
    page = visit(written("towns", ".html"))
    page.locator(".portrait").nth(1).hover()
    assert {*page.locator(".lit").evaluate_all("all => all.map(each => each.dataset.cluster)")} == {"2"}
    assert page.locator("#map .dots .lit").count() == towns.clusters[1].size
    assert page.locator("#table-membership tr.lit").count() == towns.clusters[1].size
    assert page.locator("#profiles > .lit").count() == page.locator("#table-centres th.lit").count() == 1
    page.locator("#map .dots use").nth(int(towns.clusters[0].typical)).hover(force=True)
    assert page.get_attribute(".portrait.lit", "data-cluster") == "1"


def test_centres_are_shaded_by_how_far_they_lie_from_the_mean(visit, written, towns):
    page, values = visit(written("towns", ".html")), towns.table.values
    scores = ((towns.centres - values.mean(axis=0)) / values.std(axis=0, ddof=1)).T.ravel()
    cells = page.locator("#table-centres td[data-cluster]").evaluate_all("all => all.map(td => td.className)")
    for score, look in zip(scores, cells, strict=True):
        depth = np.digitize(abs(score), [0.25, 0.75, 1.5])
        assert look == ("n" if depth == 0 else f"n shade-{'above' if score > 0 else 'below'}-{depth}")


def test_a_printed_list_holds_the_rows_that_it_says(visit, written):
    page = visit(written("crowd", ".html"))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(listed(page)) == 2000 and "2,000 of 2,500" in page.text_content("#table-membership caption")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert len(listed(page)) == 60


def test_on_a_phone_a_name_breaks_only_between_words(visit, analysed, blobs, tmp_path):
    rows = [[f"Nordrheinwestfalenkreis Süd{at}", *row] for at, row in enumerate(blobs(12, 2, 2))]
    page = visit(*report.write(analysed("phone", ["who", "x", "y"], rows, k=2), tmp_path / "r.html"))
    page.set_viewport_size({"width": 360, "height": 740})
    lines = """cell => {
        const word = new Range();
        word.setStart(cell.firstChild, 0);
        word.setEnd(cell.firstChild, cell.textContent.indexOf(" "));
        return word.getClientRects().length;
    }"""
    assert page.locator("#table-membership td").first.evaluate(lines) == 1


def test_the_opening_needs_no_figure_and_no_refit_even_for_curves(analysed, blobs):
    analysis = analysed("hours", [f"{hour}:00" for hour in range(24)], blobs(40, 24, 2), k=2)
    markup = body.opening(Lettering(analysis))
    assert 'id="map"' in markup and "<img" not in markup and "evidence" not in vars(analysis)
    assert "<img" in body.sections(Gallery(Lettering(analysis))).partition('id="centres"')[0]
