from io import BytesIO
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from nearmean import report
from nearmean.report.captions import figure_notes
from nearmean.report.figures import Gallery, Lettering, available
from nearmean.report.figures.names import arrange
from nearmean.report.figures.style import _chinese_glyphs, colour, marker
from nearmean.report.plain import paragraph
from nearmean.wording import InputError

# A missing glyph and a layout that collapses are both warnings.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(scope="module")
def shapes(towns, crowd, analysed, blobs):
    long = [
        f"城镇居民人均可支配收入中第{number}项支出所占比重（百分比，按当年价格计算）" for number in range(28)
    ]
    named = [[f"新疆维吾尔自治区{number}号", *row] for number, row in enumerate(blobs(16, 28, 4))]
    return {
        "towns": towns,
        "crowd": crowd,
        "wide": analysed("wide", ["地区", *long], named, k=12),
        "strip": analysed(
            "strip", ["地区", "产值"], [[row[0], row[1] * 1e5] for row in named], k=2, lang="en"
        ),
    }


def lettering(figure, monkeypatch):
    """Each text that is really drawn, with its box."""
    drawn, draw = {}, Text.draw

    def recording(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            drawn[text] = text.get_window_extent(renderer)

    if layout := figure.get_layout_engine():
        layout.execute(figure)
    figure.set_layout_engine(None)
    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", recording)
        figure.draw(RendererAgg(*map(int, figure.bbox.size), figure.dpi))
    return [(text.get_text(), box) for text, box in drawn.items()]


@pytest.mark.parametrize("shape", ["towns", "crowd", "wide", "strip"])
def test_no_text_overlaps_is_clipped_or_lacks_a_glyph(shapes, shape, monkeypatch):
    analysis = shapes[shape]
    for name in available(analysis):
        figure = report.plot(analysis, name)
        texts = lettering(figure, monkeypatch)
        page = figure.bbox.padded(1)
        assert [text for text, box in texts if page.count_contains(box.corners()) < 4] == [], name
        clashes = [
            (a, b) for (a, one), (b, other) in combinations(texts, 2) if one.padded(-1).overlaps(other)
        ]
        assert clashes == [], name


def test_a_scatter_names_some_typical_and_far_rows_and_leaves_the_rest(analysed, blobs, monkeypatch):
    rows = [[f"r{at}x", *row] for at, row in enumerate([*blobs(50, 2, 2), [95.5, 5.5]])]
    analysis = analysed("named", ["who", "x", "y"], rows, k=2, trim=0, scale="z")
    named = {text for text, _ in lettering(report.plot(analysis, "clusters"), monkeypatch) if text[-1] == "x"}
    assert "r50x" in named and 3 < len(named) < 16


def test_one_long_name_leaves_the_others_in_the_legend(analysed, blobs):
    names = ("short", "very " * 30 + "long", "brief")
    analysis = analysed("legend", ["x", "y"], blobs(30, 2, 3), k=3, cluster_names=names, lang="en")
    legend = report.plot(analysis, "clusters").axes[0].get_legend()
    assert [text.get_text() for text in legend.texts[:3]] == [
        "Cluster 1: short",
        "Cluster 2",
        "Cluster 3: brief",
    ]


def test_the_font_has_all_of_gb2312_and_big5s_characters_and_those_of_names():
    common = (chr(code) for code in range(0x4E00, 0xA000))
    wanted = {
        letter for letter in common if letter.encode("gb2312", "ignore") or letter.encode("big5", "ignore")
    }
    assert len(wanted) > 15_000
    assert (wanted | set("喆堃玥頔䶮𬀩（）、“”％℃±−…あア")) - _chinese_glyphs() == set()


def test_each_row_and_centre_is_drawn_at_its_values_in_its_clusters_mark(crowd):
    [ax] = report.plot(crowd, "clusters").axes
    rows = crowd.projection.rows
    for number in range(1, 13):
        dots, _, centre = (line for line in ax.lines if line.get_color() == colour(number))
        assert dots.get_marker() == centre.get_marker() == marker(number)
        assert dots.get_xydata() == pytest.approx(crowd.table.values[rows][crowd.numbers[rows] == number])
        assert centre.get_xydata()[0] == pytest.approx(
            crowd.table.values[crowd.numbers == number].mean(axis=0), rel=0.01
        )


def test_far_rows_are_left_out_of_view_and_counted_in_the_caption(analysed, blobs):
    rows = [*blobs(600, 2, 3), [900.5, 50.5], [50.5, -700.5]]
    analysis = analysed("far", ["x", "y"], rows, k=3, trim=0.01, lang="en")
    [ax] = report.plot(analysis, "clusters").axes
    assert ax.viewLim.count_contains(np.array(rows)) == 600
    assert "outside the plotted range: 2" in paragraph(figure_notes(analysis, "clusters"), "en")


def test_clusters_differ_in_both_colour_and_shape():
    assert (
        len({colour(number) for number in range(13)}) == len({marker(number) for number in range(13)}) == 13
    )
    assert len({(colour(number), marker(number)) for number in range(1, 157)}) == 156


def test_a_strip_is_cut_midway_between_its_centres(shapes):
    strip = shapes["strip"]
    [cut] = (line for line in report.plot(strip, "clusters").axes[0].lines if line.is_dashed())
    means = [strip.table.values[strip.numbers == number].mean() for number in (1, 2)]
    assert cut.get_xdata()[0] == pytest.approx(np.mean(means))


def test_the_chosen_k_is_marked_on_every_curve(towns):
    marked = [
        line.get_xdata()[0]
        for ax in report.plot(towns, "choice").axes
        for line in ax.lines
        if line.is_dashed()
    ]
    assert marked == [towns.k] * 6


def test_the_elbow_plot_starts_with_all_rows_in_one_cluster(towns):
    [curve] = (line for line in report.plot(towns, "choice").axes[0].lines if len(line.get_xdata()) > 2)
    assert curve.get_xydata()[0] == pytest.approx([1, 3 * 23])


def test_places_are_drawn_to_scale(analysed, blobs):
    rows = (np.array(blobs(30, 2, 3)) / 100 + [10, 59.5]).round(4).tolist()
    [ax] = report.plot(analysed("places", ["longitude", "latitude"], rows, k=3), "clusters").axes
    assert ax.get_aspect() == pytest.approx(2, rel=0.02)


def test_the_iterations_are_lettered_from_data_to_end(crowd):
    titles = [ax.get_title("left") for ax in report.plot(crowd, "iterations").axes]
    assert titles[:4] == ["(a) Data", "(b) Start", "(c) Iteration 1: assign", "(d) Iteration 1: move"]
    assert titles[8:] == ["(i) End"]


def test_each_figure_draws_inside_a_callers_axes_and_changes_no_setting(towns):
    before = dict(mpl.rcParams.copy())
    for name in report.FIGURES:
        figure = Figure(figsize=(12, 5))
        left, right = figure.subplots(1, 2)
        assert report.plot(towns, name, right) is figure
        assert not left.has_data()
        assert all(ax.has_data() and ax.get_position().x0 > 0.5 for ax in figure.axes[1:])
        figure.savefig(BytesIO(), format="svg")
    assert dict(mpl.rcParams.copy()) == before


def test_a_figure_is_the_same_whichever_format_was_written_first(towns):
    alone, after_svg = Gallery(Lettering(towns)), Gallery(Lettering(towns))
    after_svg.image("clusters", "svg")
    assert alone.image("clusters", "png") == after_svg.image("clusters", "png")
    assert alone.image("clusters", "svg") == after_svg.image("clusters", "svg")


def test_a_new_figure_shows_itself_in_a_notebook(towns):
    assert Image.open(BytesIO(report.plot(towns, "flowchart")._repr_png_())).format == "PNG"


def test_a_figure_that_does_not_apply_is_refused_with_those_that_do(crowd):
    with pytest.raises(InputError, match="data, clusters, profiles, importance, silhouette"):
        report.plot(crowd, "choice")


def test_a_folder_gets_every_figure_in_three_formats_whatever_the_callers_style(shapes, tmp_path):
    with mpl.rc_context({"figure.facecolor": "black", "savefig.bbox": "tight", "svg.fonttype": "none"}):
        files = report.write(shapes["strip"], f"{tmp_path}/figures/")
    names = set(report.FIGURES) - {"choice", "elbow", "importance"}
    assert {file.name for file in files} == {
        f"{name}.{end}" for name in names for end in ("png", "svg", "pdf")
    }
    assert set(files) == set((tmp_path / "figures").iterdir())
    for name in names:
        with Image.open(tmp_path / f"figures/{name}.png") as image:
            assert (image.width, round(image.info["dpi"][0]), image.getpixel((0, 0))[0]) == (1890, 300, 255)
        assert b"<text" not in (tmp_path / f"figures/{name}.svg").read_bytes()
        assert (tmp_path / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("seed", range(3))
def test_names_avoid_each_other_the_dots_and_the_frame(seed):
    rng = np.random.default_rng(seed)
    dots = np.clip(rng.normal([120, 150], 25, (40, 2)), 5, 295)
    sizes = np.column_stack([rng.uniform(15, 60, 40), np.full(40, 10)])
    boxes, leaders = arrange(dots, np.full(40, 3.0), sizes, np.array([0, 0, 420, 300]))
    placed = np.flatnonzero(np.isfinite(boxes[:, 0]))
    assert len(placed) >= 8 and not (np.linalg.norm(leaders[:, 2:] - leaders[:, :2], axis=1) > 20).any()
    for row in placed[np.isnan(leaders[placed, 0])]:
        apart = np.linalg.norm(dots - np.clip(dots, boxes[row, :2], boxes[row, 2:]), axis=1)
        assert apart.argmin() == row or np.linalg.norm(dots[apart.argmin()] - dots[row]) < 1
    boxes = boxes[placed]
    assert boxes[:, 2:] - boxes[:, :2] == pytest.approx(sizes[placed])
    assert boxes.min() >= 0 and (boxes[:, 2:] <= [420, 300]).all()
    for one, other in combinations(boxes, 2):
        assert (one[:2] >= other[2:]).any() or (other[:2] >= one[2:]).any()
    assert not any(((box[:2] < dots) & (dots < box[2:])).all(axis=1).any() for box in boxes)
