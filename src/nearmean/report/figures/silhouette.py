"""The silhouette plot (Rousseeuw, 1987): a bar for each row, tallest first within its cluster.

The bars stand upright, so that the figure takes the same part of a page however many rows are named.
"""

import numpy as np
from matplotlib.axes import Axes

from nearmean.report.figures.style import FAINT, INK, SMALL, Lettering, colour, mark
from nearmean.report.plain import display_width
from nearmean.wording.report import figures

_MOST_NAMED = 40
_MOST_BARS = 300
_MOST_TICKS = 16


def _names(lettering: Lettering) -> list[str]:
    analysis = lettering.analysis
    fit = analysis.n_rows + analysis.k / 2 <= _MOST_NAMED
    return [lettering.say(name, 20) for name in analysis.row_names or []] if fit else []


def height(lettering: Lettering) -> float:
    return 2.3 + lettering.legend_height() + 0.06 * max(map(display_width, _names(lettering)), default=3)


def draw(lettering: Lettering, ax: Axes) -> None:
    analysis, names = lettering.analysis, _names(lettering)
    widths = analysis.diagnostics.silhouette
    lettering.frame(ax, "" if names else figures.CLUSTER(), figures.SILHOUETTE())
    ticks: dict[float, str] = {}
    # The gap keeps room for a small cluster's number and mark.
    gap = 0.5 if names else len(widths) / max(24, analysis.k * 0.9)
    left = 0.0
    bottom = min(float(np.nanmin(widths)), 0) - 0.1
    for cluster in analysis.clusters:
        rows = cluster.members[np.argsort(-widths[cluster.members], kind="stable")]
        middle = left + len(rows) / 2
        if names:
            ax.bar(left + 0.5 + np.arange(len(rows)), widths[rows], width=0.75, color=colour(cluster.number))
            ticks |= {left + 0.5 + rank: names[row] for rank, row in enumerate(rows)}
        elif len(rows):
            edges = np.linspace(0, len(rows), min(len(rows), _MOST_BARS) + 1)
            bars = widths[rows[(edges[:-1] + np.diff(edges) / 2).astype(int)]]
            ax.stairs(bars, left + edges, fill=True, color=colour(cluster.number))
        if not names and (cluster.number - 1) % -(-analysis.k // _MOST_TICKS) == 0:
            ticks[middle] = str(cluster.number)
        ax.plot(middle, bottom + 0.045, **mark(cluster.number, min(5.5, 200 / analysis.k)))
        left += len(rows) + gap
    ax.axhline(0, color=FAINT, linewidth=0.7, zorder=0)
    ax.axhline(analysis.diagnostics.mean_silhouette, color=INK, linewidth=0.8, linestyle=(0, (4, 3)))
    ax.set(xlim=(-gap, left), ylim=(bottom, 1))
    ax.set_xticks(list(ticks), list(ticks.values()), rotation=90 if names else 0, **lettering.font(SMALL))
    ax.tick_params(axis="x", length=0)
    ax.spines["bottom"].set_visible(False)
    lettering.legend(ax)
