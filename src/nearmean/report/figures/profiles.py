"""Each cluster's standardised centre, column by column."""

import numpy as np
from matplotlib.axes import Axes

from nearmean.analysis import Analysis
from nearmean.kernels.arrays import Floats, Indices
from nearmean.report.figures.style import FAINT, GREY, INK, SMALL, Pen, legend_height, mark
from nearmean.report.plain import display_width
from nearmean.wording import figures

MOST_COLUMNS = 32
MOST_AS_LINES = 5
_MOST_WITH_NUMBERS = 14
_DEEPEST_COLOUR = 3.0


def height(analysis: Analysis) -> float:
    columns = min(len(analysis.columns), MOST_COLUMNS)
    top = legend_height(analysis) if analysis.k <= MOST_AS_LINES else 0.1
    return 0.85 + top + float(np.interp(columns, [1, 8, MOST_COLUMNS], [0.5, 2.1, 5.6]))


def draw(pen: Pen, ax: Axes) -> None:
    profiles = np.array([cluster.profile for cluster in pen.analysis.clusters])
    shown = _most_telling(profiles)
    names = [pen.say(pen.analysis.columns[column].name, 36) for column in shown]
    if pen.analysis.k <= MOST_AS_LINES:
        _draw_lines(pen, ax, profiles[:, shown])
        pen.legend(ax, room=90 - max(map(display_width, names)))
    else:
        _draw_heat_map(pen, ax, profiles[:, shown])
    ax.set_yticks(range(len(shown)), names, **pen.font(SMALL))
    ax.tick_params(axis="y", length=0)


def _most_telling(profiles: Floats) -> Indices:
    """The columns in which the centres lie furthest apart, in the table's order."""
    return np.sort(np.argsort(-np.ptp(profiles, axis=0), kind="stable")[:MOST_COLUMNS])


def _draw_lines(pen: Pen, ax: Axes, profiles: Floats) -> None:
    columns = profiles.shape[1]
    pen.frame(ax, figures.STANDARDISED_CENTRE())
    ax.spines["left"].set_visible(False)
    ax.set_axisbelow(True)
    ax.grid(axis="y", color=FAINT, linewidth=0.5)
    ax.axvline(0, color=GREY, linewidth=0.7, linestyle=(0, (4, 3)))
    for number, profile in enumerate(profiles, 1):
        ax.plot(profile, range(columns), **mark(number, 5.5) | {"linestyle": "-", "linewidth": 1.1})
    ax.set_ylim(columns - 0.5, -0.5)


def _draw_heat_map(pen: Pen, ax: Axes, profiles: Floats) -> None:
    """Many lines would tangle, so the values are tabulated, under each cluster's mark."""
    k, columns = profiles.shape
    pen.frame(ax, figures.CLUSTER())
    ax.spines[:].set_visible(False)
    ax.grid(False)
    mesh = ax.pcolormesh(
        np.arange(k + 1) + 0.5, np.arange(columns + 1) - 0.5, profiles.T, cmap="RdBu_r",
        vmin=-_DEEPEST_COLOUR, vmax=_DEEPEST_COLOUR, edgecolors="white", linewidth=0.5 if k < 50 else 0,
    )  # fmt: skip
    ax.set(xlim=(0.5, k + 0.5), ylim=(columns + 0.5, -0.5))
    ax.set_xticks(range(1, k + 1, -(-k // 20)))
    ax.tick_params(axis="x", length=0, pad=1)
    for number in range(1, k + 1):
        ax.plot(number, columns + 0.05, **mark(number, min(6, 200 / k)))
    if k > _MOST_WITH_NUMBERS:
        scale = ax.figure.colorbar(mesh, ax=ax, extend="both", aspect=30)
        scale.ax.tick_params(labelsize=SMALL, labelfontfamily=pen.font()["fontproperties"].get_family())
        return
    for (cluster, column), value in np.ndenumerate(profiles):
        look = pen.font(SMALL if k < 10 else SMALL - 1) | {"color": "white" if abs(value) > 1.7 else INK}
        figure = f"{round(value, 1) + 0.0:.1f}".replace("-", "−")
        ax.text(cluster + 1, column, figure, ha="center", va="center_baseline", in_layout=False, **look)
