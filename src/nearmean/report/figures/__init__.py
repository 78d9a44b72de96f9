"""The figures of an analysis. None needs pyplot, a display or an installed font."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.style import context as style_context

from nearmean.analysis import Analysis
from nearmean.analysis.describe.labels import has_named_columns
from nearmean.report.figures import (
    choice,
    curves,
    flowchart,
    importance,
    iterations,
    profiles,
    scatter,
    silhouette,
)
from nearmean.report.figures.names import Names
from nearmean.report.figures.style import WIDTH, Lettering
from nearmean.table.ordered import is_ordered
from nearmean.wording import InputError, outputs

__all__ = ["Gallery", "Lettering", "available", "draw"]

_DPI = 300
# Without dates and random ids, the same run gives the same bytes.
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 2}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
_FIGURES: dict[str, tuple[Callable[[Lettering, Axes], None], Callable[[Lettering], float]]] = {
    "data": (scatter.draw_data, scatter.height),
    "clusters": (scatter.draw_clusters, scatter.height_with_legend),
    "profiles": (profiles.draw, profiles.height),
    "importance": (importance.draw, importance.height),
    "choice": (choice.draw, choice.height),
    "elbow": (choice.draw_elbow, choice.elbow_height),
    "silhouette": (silhouette.draw, silhouette.height),
    "iterations": (iterations.draw, iterations.height),
    "flowchart": (flowchart.draw, flowchart.height),
}


class _SelfShowingFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has set it up."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png", dpi=120)
        return image.getvalue()


def available(analysis: Analysis) -> list[str]:
    absent = {
        "profiles": not has_named_columns(analysis.table),
        "importance": analysis.evidence.importance is None,
        "choice": analysis.choice is None,
        "elbow": analysis.choice is None,
        "silhouette": analysis.k == 1,
    }
    return [name for name in _FIGURES if not absent.get(name)]


def draw(lettering: Lettering, name: str, ax: Axes | None = None) -> Figure:
    if name not in available(lettering.analysis):
        raise InputError(outputs.UNKNOWN_FIGURE(name=name, names=available(lettering.analysis)))
    are_curves = name == "profiles" and is_ordered(lettering.analysis.table.columns)
    draw_on, height = (curves.draw, curves.height) if are_curves else _FIGURES[name]
    if ax is None:
        # The flowchart has no ticks or titles to make room for, and is drawn to scale.
        layout: Any = "none" if name == "flowchart" else "constrained"
        page = _SelfShowingFigure(figsize=(WIDTH, height(lettering)), layout=layout)
        FigureCanvasAgg(page)
        ax = page.add_axes((0, 0, 1, 1)) if layout == "none" else page.add_subplot()
    figure = ax.figure.figure
    draw_on(lettering, ax)
    return figure


@dataclass
class Gallery:
    """The figures of one analysis as files, each laid out once however many outputs need it."""

    lettering: Lettering
    _figures: dict[str, Figure] = field(default_factory=dict)
    _images: dict[tuple[str, str], bytes] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return available(self.lettering.analysis)

    def figure(self, name: str) -> Figure:
        if name not in self._figures:
            with _own_style(name):
                self._figures[name] = _laid_out(draw(self.lettering, name))
        return self._figures[name]

    def image(self, name: str, suffix: str) -> bytes:
        if (name, suffix) not in self._images:
            figure, image = self.figure(name), BytesIO()
            with _own_style(name):
                figure.savefig(image, format=suffix, dpi=_DPI, **_SAVING[suffix])
            self._images[name, suffix] = image.getvalue()
        return self._images[name, suffix]


@contextmanager
def _own_style(name: str) -> Iterator[None]:
    """A report looks the same whatever style the caller has set."""
    with style_context("default"), rc_context({"svg.hashsalt": name}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def _laid_out(figure: Figure) -> Figure:
    """Each format measures text a little differently, so all is placed once, by the measures of PNG."""
    figure.set_dpi(_DPI)
    if layout := figure.get_layout_engine():
        layout.execute(figure)
    figure.set_layout_engine(None)
    canvas: Any = figure.canvas
    for ax in figure.axes:
        for names in (artist for artist in ax.artists if isinstance(artist, Names)):
            ax.apply_aspect()
            names.draw(canvas.get_renderer())
    return figure
