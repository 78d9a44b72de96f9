"""Each cluster's standardised centre, column by column."""

import numpy as np
from matplotlib.axes import Axes

from nearmean.analysis import Analysis
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.report.figures.style import FAINT, GREY, INK, ROOM, SMALL, Lettering, mark
from nearmean.report.plain import display_width
from nearmean.wording.report import figures

MOST_COLUMNS = 32
MOST_AS_LINES = 5
_MOST_WITH_NUMBERS = 14
_DEEPEST_COLOUR = 3.0
_NAME_WIDTH = 44


def height(lettering: Lettering) -> float:
    names = _names(lettering)
    pitch = float(np.interp(len(names), [8, 32], [0.17, 0.135]))
    legend = lettering.legend_height(_room(names)) if lettering.analysis.k <= MOST_AS_LINES else 0
    return 0.6 + pitch * len(names) + legend


def draw(lettering: Lettering, ax: Axes) -> None:
    names, profiles = _names(lettering), _profiles(lettering.analysis)[:, most_telling(lettering.analysis)]
    if lettering.analysis.k <= MOST_AS_LINES:
        _draw_lines(lettering, ax, profiles)
        lettering.legend(ax, room=_room(names))
    else:
        _draw_heat_map(lettering, ax, profiles)
    ax.set_yticks(range(len(names)), names, **lettering.font(SMALL))
    ax.tick_params(axis="y", length=0)


def _profiles(analysis: Analysis) -> Floats:
    return np.array([cluster.profile for cluster in analysis.clusters])


def _names(lettering: Lettering) -> list[str]:
    analysis = lettering.analysis
    return [lettering.column(analysis.table.columns[at], _NAME_WIDTH) for at in most_telling(analysis)]


def _room(names: list[str]) -> int:
    return ROOM - max(map(display_width, names))


def most_telling(analysis: Analysis, most: int = MOST_COLUMNS) -> Indices:
    """The two columns that describe each cluster, then those that part them most, in the table's order."""
    squares = np.nan_to_num(_profiles(analysis)) ** 2
    between = np.array([cluster.share for cluster in analysis.clusters]) @ squares
    describing = np.isin(np.arange(len(between)), np.argsort(-squares, axis=1, kind="stable")[:, :2])
    return np.sort(np.lexsort((-between, ~describing))[:most])


def _draw_lines(lettering: Lettering, ax: Axes, profiles: Floats) -> None:
    columns = profiles.shape[1]
    lettering.frame(ax, figures.STANDARDISED_CENTRE())
    ax.spines["left"].set_visible(False)
    ax.set_axisbelow(True)
    ax.grid(axis="y", color=FAINT, linewidth=0.5)
    ax.axvline(0, color=GREY, linewidth=0.7, linestyle=(0, (4, 3)))
    for number, profile in enumerate(profiles, 1):
        ax.plot(profile, range(columns), **mark(number, 5.5, linestyle="-", linewidth=1.1))
    ax.set_ylim(columns - 0.5, -0.5)


def _draw_heat_map(lettering: Lettering, ax: Axes, profiles: Floats) -> None:
    """Many lines would tangle, so the values are tabulated, under each cluster's mark."""
    k, columns = profiles.shape
    lettering.frame(ax, figures.CLUSTER())
    ax.spines[:].set_visible(False)
    ax.grid(False)
    mesh = ax.pcolormesh(
        np.arange(k + 1) + 0.5, np.arange(columns + 1) - 0.5, profiles.T, cmap="RdBu_r",
        vmin=-_DEEPEST_COLOUR, vmax=_DEEPEST_COLOUR, edgecolors="white", linewidth=0.5 if k < 50 else 0,
    )  # fmt: skip
    ax.set(xlim=(0.5, k + 0.5), ylim=(columns + 0.5, -0.5))
    ax.set_xticks(range(1, k + 1, -(-k // 16)))
    ax.tick_params(axis="x", length=0, pad=1)
    for number in range(1, k + 1):
        ax.plot(number, columns + 0.05, **mark(number, min(6, 200 / k)))
    if k > _MOST_WITH_NUMBERS:
        scale = ax.figure.colorbar(mesh, ax=ax, extend="both", aspect=30)
        scale.ax.tick_params(labelsize=SMALL, labelfontfamily=lettering.font()["fontproperties"].get_family())
        return
    for (cluster, column), value in np.ndenumerate(profiles):
        look = lettering.font(SMALL if k < 10 else SMALL - 1, color="white" if abs(value) > 1.7 else INK)
        figure = "–" if np.isnan(value) else f"{round(value, 1) + 0.0:.1f}".replace("-", "−")
        ax.text(cluster + 1, column, figure, ha="center", va="center_baseline", in_layout=False, **look)
