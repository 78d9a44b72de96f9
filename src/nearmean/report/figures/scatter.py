"""Before and after: the rows, then the clusters with their centres."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from nearmean.analysis import Analysis
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.report.figures.names import Names
from nearmean.report.figures.style import GREY, SMALL, Lettering, colour, mark
from nearmean.report.figures.view import (
    FEW_ROWS,
    MANY_ROWS,
    centre_positions,
    is_named,
    named_rows,
    row_positions,
    view_corners,
)
from nearmean.wording.report import figures

_MOST_NUMBERED = 40
_OUTLINE = {"markeredgecolor": "black", "markeredgewidth": 0.8}
_BACKING = {"boxstyle": "round,pad=0.1", "facecolor": "white", "linewidth": 0, "alpha": 0.85}


def height(lettering: Lettering) -> float:
    analysis = lettering.analysis
    base = 2.0 if analysis.projection.kind == "strip" else 2.7
    return base + 0.06 * min(analysis.k, 12)


def height_with_legend(lettering: Lettering) -> float:
    return height(lettering) + lettering.legend_height()


def dot_size(rows: int) -> float:
    return float(np.interp(np.log10(rows), [1.5, 3.3], [5.5, 2.8]))


def draw_dots(ax: Axes, points: Floats, numbers: Indices | None, size: float) -> None:
    """Rows in their clusters' marks, the largest cluster lowest; all grey where `numbers` is None."""
    many = len(points) > MANY_ROWS
    look: dict[str, Any] = {"rasterized": many, "alpha": 0.55 if many else 1.0, "zorder": 2}
    if numbers is None:
        ax.plot(*points.T, **mark(0, size, marker="o"), **look)
        return
    present, counts = np.unique(numbers, return_counts=True)
    for number in present[np.argsort(-counts, kind="stable")]:
        ax.plot(*points[numbers == number].T, **mark(number, size), **look)


def draw_centres(ax: Axes, centres: Floats, size: float, rows: int) -> None:
    """Among few `rows` they are pale and lie behind, to hide none. Among many they have a white rim."""
    pale = rows <= FEW_ROWS
    for number, centre in enumerate(centres, 1):
        if rows > MANY_ROWS:
            rim = mark(number, size, markeredgecolor="white", markeredgewidth=size / 3, zorder=3.9)
            ax.plot(*centre, **rim)
        fill = colour(number), 0.25 if pale else 1
        ax.plot(*centre, **mark(number, size, markerfacecolor=fill, zorder=1.8 if pale else 4, **_OUTLINE))


def set_view(ax: Axes, analysis: Analysis, limits: Floats) -> None:
    ax.set(xlim=limits[:, 0], ylim=limits[:, 1])
    if analysis.projection.aspect:
        ax.set_aspect(analysis.projection.aspect)
    if analysis.projection.kind == "strip":
        ax.set_yticks([])
        ax.spines["left"].set_visible(False)


def draw_data(lettering: Lettering, ax: Axes) -> None:
    points, size = _draw_rows(lettering, ax, None)
    if is_named(lettering.analysis):
        _name_rows(lettering, ax, points, np.full(len(points), size / 2))


def draw_clusters(lettering: Lettering, ax: Axes) -> None:
    analysis, view = lettering.analysis, lettering.analysis.projection
    numbers = analysis.numbers[view.rows]
    points, size = _draw_rows(lettering, ax, numbers)
    centres = centre_positions(view.centres)
    centre_size = 11.0 if len(points) <= FEW_ROWS else 8.0
    draw_centres(ax, centres, centre_size, len(points))
    for cut in () if view.cuts is None else view.cuts:
        ax.axvline(cut, color=GREY, linewidth=0.7, linestyle=(0, (4, 3)), zorder=1)

    radii = np.full(analysis.k, centre_size * 0.55)
    if is_named(analysis):
        radii = np.concatenate([np.full(len(points), size / 2), radii])
        _name_rows(lettering, ax, np.vstack([points, centres]), radii)
    elif analysis.k <= _MOST_NUMBERED:
        font = lettering.font(SMALL, bbox=_BACKING)
        Names(ax, centres, radii, [str(cluster.number) for cluster in analysis.clusters], font)

    outlined = mark(0, 7, marker="o", markerfacecolor="white", **_OUTLINE)
    keys = [Line2D([], [], label=lettering.say(figures.CENTRE()), **outlined)]
    if (numbers == 0).any():
        keys.append(Line2D([], [], label=lettering.say(figures.TRIMMED()), **mark(0, 7)))
    lettering.legend(ax, keys)


def _draw_rows(lettering: Lettering, ax: Axes, numbers: Indices | None) -> tuple[Floats, float]:
    view, points = lettering.analysis.projection, row_positions(lettering.analysis)
    size = dot_size(len(points))
    lettering.frame(ax, view.axes[0], "" if view.kind == "strip" else view.axes[1])
    draw_dots(ax, points, numbers, size)
    set_view(ax, lettering.analysis, view_corners(lettering.analysis, all_steps=False))
    return points, size


def _name_rows(lettering: Lettering, ax: Axes, dots: Floats, radii: Floats) -> None:
    """`dots` has the drawn rows first."""
    analysis, named = lettering.analysis, named_rows(lettering.analysis)
    order = np.concatenate([named, np.setdiff1d(np.arange(len(dots)), named)])
    names = [lettering.say(analysis.row_label(row), 26) for row in analysis.projection.rows[named]]
    Names(ax, dots[order], radii[order], names, lettering.font(SMALL))
