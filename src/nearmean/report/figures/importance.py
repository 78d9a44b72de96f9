"""Each column's share of what sets the clusters apart."""

from matplotlib.axes import Axes

from nearmean.analysis.evidence.effects import most_important_first
from nearmean.report.figures.style import GREY, SMALL, Lettering
from nearmean.wording import evidence

MOST_COLUMNS = 20


def height(lettering: Lettering) -> float:
    return 0.65 + 0.15 * min(len(lettering.analysis.table.variables), MOST_COLUMNS)


def draw(lettering: Lettering, ax: Axes) -> None:
    analysis, shares = lettering.analysis, lettering.analysis.evidence.importance
    assert shares is not None
    order = most_important_first(shares)[:MOST_COLUMNS]
    lettering.frame(ax, evidence.SHARE())
    bars = ax.barh(range(len(order)), 100 * shares[order], height=0.65, color=GREY)
    ax.bar_label(bars, fmt="%.1f", padding=3, **lettering.font(SMALL))
    variables = analysis.evidence.variables
    names = [lettering.column(variables[column], 44) for column in order]
    ax.set_yticks(range(len(order)), names, **lettering.font(SMALL))
    ax.tick_params(axis="y", length=0)
    ax.set(xlim=(0, 110 * shares.max() or 1), ylim=(len(order) - 0.4, -0.6))
