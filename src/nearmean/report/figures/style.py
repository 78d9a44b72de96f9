"""The look that all figures share. It is set on the artists, so a caller's rcParams stay as they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.gridspec import GridSpec
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from nearmean.analysis import Analysis
from nearmean.analysis.describe.labels import cut, with_labels
from nearmean.report.plain import display_width, shortened, spoken
from nearmean.wording import Language, Text, listings

WIDTH = 6.3
"""Inches: the text width of an A4 page, so that type prints at its stated size."""
SIZE, SMALL = 9.0, 8.0
INK, GREY, FAINT = "#222222", "#7f7f7f", "#e2e2e2"
# From Okabe and Ito's and Paul Tol's palettes for the colour-blind, dark and light in turn for grey print.
COLOURS = (
    "#0072B2", "#E69F00", "#007A5A", "#CC79A7", "#332288", "#56B4E9",
    "#D55E00", "#999933", "#882255", "#44AA99", "#661100", "#CCB84F",
)  # fmt: skip
# One more than the colours, so that no pair repeats before cluster 157.
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "*", "h", "d")
ROOM = 96
"""Small Latin letters across the axes of a figure."""
_MOST_IN_LEGEND, _MOST_LEGEND_LINES, _KEY = 24, 5, 5
_CHINESE, _EUROPEAN = "nearmean Noto Sans SC", "DejaVu Sans"


def colour(number: int) -> str:
    return COLOURS[(number - 1) % len(COLOURS)] if number else GREY


def marker(number: int) -> str:
    return MARKERS[(number - 1) % len(MARKERS)] if number else "."


def mark(number: int, size: float, **changes: object) -> dict[str, Any]:
    """Keywords of `Axes.plot` for a cluster's marker, evened out so that all shapes look as large."""
    shape = str(changes.get("marker", marker(number)))
    growth = {".": 1.5, "*": 1.5, "s": 0.9, "D": 0.85, "P": 1.15, "X": 1.15, "p": 1.15}.get(shape, 1.0)
    return {
        "marker": shape,
        "color": colour(number),
        "markersize": size * growth,
        "markeredgewidth": 0,
        "linestyle": "none",
        **changes,
    }


@cache
def _chinese_glyphs() -> frozenset[str]:
    """Make the bundled font known, under a name of our own that no other figure asks for."""
    path = str(Path(__file__).with_name("font") / "NotoSansSC-Subset.otf")
    fontManager.ttflist.append(FontEntry(fname=path, name=_CHINESE, weight=400, size="scalable"))
    return frozenset(map(chr, FT2Font(path).get_charmap()))


@dataclass(frozen=True)
class Lettering:
    """Letters the figures of one analysis."""

    analysis: Analysis

    @property
    def language(self) -> Language:
        return self.analysis.language

    @cached_property
    def _families(self) -> list[str]:
        # Noto Sans SC lacks letters such as Ś, and a word set in two fonts looks patched.
        table = self.analysis.table
        names = "".join([*table.columns, *(table.read_names(slice(100)) if table.read_names else [])])
        patched = any(letter.isalpha() and letter not in _chinese_glyphs() for letter in names + "a")
        return [_EUROPEAN, _CHINESE] if patched else [_CHINESE, _EUROPEAN]

    def say(self, text: Text | str, width: int | None = None) -> str:
        text = with_labels(text, self.analysis.column_labels)
        said = spoken(self.analysis.worded(text) if isinstance(text, Text) else text, self.language)
        return said if width is None else shortened(said, width)

    def column(self, name: str, width: int) -> str:
        """With the words that a code stands for."""
        label = self.analysis.column_labels[name]
        return spoken(cut(label.telling, width), self.language)

    def font(self, size: float = SIZE, **changes: object) -> dict[str, Any]:
        """Keywords for any text. A name with dollar signs is not mathematics."""
        face = FontProperties(family=self._families, size=size, weight="normal", style="normal")
        return {"fontproperties": face, "parse_math": False, "usetex": False, "color": INK, **changes}

    def frame(self, ax: Axes, x: Text | str = "", y: Text | str = "", size: float = SIZE) -> None:
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set(color=GREY, linewidth=0.7)
        ax.tick_params(color=GREY, labelcolor=INK, length=3, width=0.7)
        ax.tick_params(labelsize=size - 1, labelfontfamily=self._families)
        ax.ticklabel_format(useOffset=False, useMathText=False, scilimits=(-5, 8))
        for axis, title, width in ((ax.xaxis, x, 80), (ax.yaxis, y, 48)):
            axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
            axis.set_label_text(self.say(title, width), **self.font(size))
            axis.get_offset_text().set(**self.font(size - 1))

    def letter(self, ax: Axes, position: int, title: Text) -> None:
        ax.set_title(f"({chr(ord('a') + position)}) {self.say(title)}", loc="left", pad=4, **self.font())

    def legend(self, ax: Axes, extra: Sequence[Line2D] = (), room: int = ROOM) -> None:
        """The clusters above the axes, in as many columns as `room` Latin letters allow."""
        labels = self._legend_labels(room)
        handles = [*(Line2D([], [], **mark(number + 1, 6)) for number in range(len(labels))), *extra]
        labels += [str(handle.get_label()) for handle in extra]
        if not handles:
            return
        legend = ax.legend(
            handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=_columns(labels, room),
            prop=self.font(SMALL)["fontproperties"], handlelength=1, handletextpad=0.4, columnspacing=1.2,
            borderaxespad=0.2, borderpad=0.2, labelspacing=0.35, frameon=False,
        )  # fmt: skip
        for text in legend.get_texts():
            text.set(**self.font(SMALL))

    def legend_height(self, room: int = ROOM) -> float:
        """In inches."""
        labels = self._legend_labels(room)
        return 0.1 + 0.16 * len(labels) / _columns(labels, room) if labels else 0.1

    def _legend_labels(self, room: int) -> list[str]:
        """The longest names give way to their numbers until all fit: one that is cut short can mislead."""
        clusters = self.analysis.clusters if self.analysis.k <= _MOST_IN_LEGEND else []
        labels = [self.say(cluster.label) for cluster in clusters]
        for at in sorted(range(len(labels)), key=lambda at: -display_width(labels[at])):
            is_narrow = display_width(labels[at]) + _KEY <= room
            if is_narrow and len(labels) <= _MOST_LEGEND_LINES * _columns(labels, room):
                break
            labels[at] = self.say(listings.CLUSTER_NUMBER(number=at + 1))
        return labels


def _columns(labels: list[str], room: int) -> int:
    widths = [display_width(label) + _KEY for label in labels]
    return len(labels) if sum(widths) <= room else max(1, room // max(widths))


def panels(ax: Axes, count: int, columns: int = 3) -> list[Axes]:
    """Put a grid of `count` axes in the place of `ax`."""
    figure, place, box = ax.figure, ax.get_subplotspec(), ax.get_position()
    rows = -(-count // columns)
    spacing: dict[str, Any] = {} if figure.get_constrained_layout() else {"wspace": 0.35, "hspace": 0.5}
    grid = (
        place.subgridspec(rows, columns, **spacing)
        if place
        else GridSpec(rows, columns, left=box.x0, right=box.x1, bottom=box.y0, top=box.y1, **spacing)
    )
    ax.remove()
    return [figure.add_subplot(grid[position]) for position in range(count)]
