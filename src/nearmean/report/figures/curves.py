"""Rows as curves, with time across: a panel for each cluster, its members faint behind their mean."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from nearmean.analysis import Analysis
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.report.figures.style import INK, SMALL, Lettering, colour, mark, panels
from nearmean.report.plain import display_width
from nearmean.table.ordered import point_names
from nearmean.wording import Text, listings
from nearmean.wording.analysis import curves as say

MOST_PANELS, MOST_MEMBERS = 12, 60
_LETTERS_ACROSS = 84
_MOST_MARKED_POINTS = 31


def _columns(k: int) -> int:
    return 1 if k == 1 or k > MOST_PANELS else 2 if k in (2, 4) else 3


def height(lettering: Lettering) -> float:
    k = lettering.analysis.k
    return 2.8 + lettering.legend_height() if _columns(k) == 1 else 0.3 + 1.8 * -(-k // _columns(k))


def notes(analysis: Analysis) -> list[Text | None]:
    return [say.CAPTION(most=MOST_MEMBERS) if analysis.k <= MOST_PANELS else say.CAPTION_OF_MEANS()]


def draw(lettering: Lettering, ax: Axes) -> None:
    analysis = lettering.analysis
    means, across = analysis.groups.curves(analysis.scaling), _columns(analysis.k)
    if analysis.k > MOST_PANELS:
        _frame(lettering, ax, across, is_first=True)
        for number, mean in enumerate(means, 1):
            ax.plot(mean, **mark(number, 3, linestyle="-", linewidth=1.1, markevery=max(1, len(mean) // 12)))
        lettering.legend(ax)
        return
    members = [_members(analysis, cluster.members) for cluster in analysis.clusters]
    # One scale for all panels, which a few wild members do not set.
    ends = np.nanquantile(np.concatenate(members), [0.002, 0.998])
    low, high = float(min(ends[0], np.nanmin(means))), float(max(ends[1], np.nanmax(means)))
    margin = 0.05 * (high - low) or 1
    for at, panel in enumerate(panels(ax, analysis.k, across) if analysis.k > 1 else [ax]):
        _frame(lettering, panel, across, is_first=not at % across)
        lines = [np.column_stack([np.arange(len(row)), row])[~np.isnan(row)] for row in members[at]]
        panel.add_collection(LineCollection(lines, colors=colour(at + 1), linewidths=0.4, alpha=0.25))
        dot = "o" if means.shape[1] <= _MOST_MARKED_POINTS else ""
        panel.plot(means[at], color=INK, linewidth=1.4, marker=dot, markersize=2.2)
        panel.set_ylim(low - margin, high + margin)
        title = lettering.say(analysis.clusters[at].label)
        if display_width(title) > _LETTERS_ACROSS // across + 1:
            heading = lettering.say(listings.CLUSTER_NUMBER(number=at + 1))
            title = f"{heading}\n{lettering.say(analysis.clusters[at].name, _LETTERS_ACROSS // across + 1)}"
        panel.set_title(title, loc="left", pad=4, **lettering.font(SMALL))


def _members(analysis: Analysis, rows: Indices) -> Floats:
    """(rows, d) evenly from the nearest member to the farthest, in the terms of `Groups.curves`."""
    values = analysis.table.values[rows[:: max(1, -(-len(rows) // MOST_MEMBERS))]]
    return analysis.scaling.transform(values) if analysis.scaling.kind == "shape" else values


def _frame(lettering: Lettering, ax: Axes, across: int, is_first: bool) -> None:
    names = [lettering.say(name, 16) for name in point_names(lettering.analysis.table.columns)]
    lettering.frame(ax, y=say.IN_SDS() if is_first and lettering.analysis.scaling.kind == "shape" else "")
    room = max(2, _LETTERS_ACROSS // across // (max(map(display_width, names)) + 2))
    step = -(-len(names) // room)
    ax.set_xticks(range(0, len(names), step), names[::step], **lettering.font(SMALL))
    ax.set_xlim(-0.5, len(names) - 0.5)
