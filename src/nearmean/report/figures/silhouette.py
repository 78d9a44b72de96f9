"""The silhouette plot (Rousseeuw, 1987): a bar for each row, longest first within its cluster."""

import numpy as np
from matplotlib.axes import Axes

from nearmean.analysis import Analysis
from nearmean.report.figures.style import FAINT, INK, ROOM, SMALL, Lettering, colour, mark
from nearmean.report.plain import display_width
from nearmean.wording import figures

_MOST_NAMED = 40
_MOST_BARS = 300
_MOST_TICKS = 24


def _is_named(analysis: Analysis) -> bool:
    return analysis.row_names is not None and analysis.n_rows <= _MOST_NAMED


def height(lettering: Lettering) -> float:
    analysis = lettering.analysis
    if _is_named(analysis):
        return 0.7 + lettering.legend_height() + 0.135 * (analysis.n_rows + analysis.k / 2)
    return 2.7 + lettering.legend_height() + 0.15 * min(analysis.k, _MOST_TICKS)


def draw(lettering: Lettering, ax: Axes) -> None:
    analysis, named = lettering.analysis, _is_named(lettering.analysis)
    widths = analysis.diagnostics.silhouette
    lettering.frame(ax, figures.SILHOUETTE(), "" if named else figures.CLUSTER())
    ticks: dict[float, str] = {}
    # The gap keeps room for a small cluster's number and mark.
    gap = 0.5 if named else len(widths) / max(18, analysis.k * 0.9)
    top = 0.0
    left = min(float(np.nanmin(widths)), 0) - 0.06
    for cluster in analysis.clusters:
        rows = cluster.members[np.argsort(-widths[cluster.members], kind="stable")]
        middle = top + len(rows) / 2
        if named:
            ax.barh(top + 0.5 + np.arange(len(rows)), widths[rows], height=0.75, color=colour(cluster.number))
            ticks |= {
                top + 0.5 + rank: lettering.say(analysis.row_label(row), 28) for rank, row in enumerate(rows)
            }
        elif len(rows):
            edges = np.linspace(0, len(rows), min(len(rows), _MOST_BARS) + 1)
            bars = widths[rows[(edges[:-1] + np.diff(edges) / 2).astype(int)]]
            ax.stairs(bars, top + edges, orientation="horizontal", fill=True, color=colour(cluster.number))
        if not named and (cluster.number - 1) % -(-analysis.k // _MOST_TICKS) == 0:
            ticks[middle] = str(cluster.number)
        ax.plot(left + 0.025, middle, **mark(cluster.number, min(5.5, 200 / analysis.k)))
        top += len(rows) + gap
    ax.axvline(0, color=FAINT, linewidth=0.7, zorder=0)
    ax.axvline(analysis.diagnostics.mean_silhouette, color=INK, linewidth=0.8, linestyle=(0, (4, 3)))
    ax.set(xlim=(left, 1), ylim=(top, -gap))
    ax.set_yticks(list(ticks), list(ticks.values()), **lettering.font(SMALL))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    lettering.legend(ax, room=ROOM - max(map(display_width, ticks.values())))
