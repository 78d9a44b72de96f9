"""The curves for choosing k, with the choice marked."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from nearmean.report.figures.style import INK, Lettering, panels
from nearmean.wording.report import figures

_CURVES = {
    "sse": figures.SSE,
    "silhouette": figures.SILHOUETTE_UP,
    "calinski_harabasz": figures.CALINSKI_HARABASZ,
    "davies_bouldin": figures.DAVIES_BOULDIN,
    "gap": figures.GAP,
    "stability": figures.STABILITY,
}
_CHOSEN = "#B2182B"


def height(lettering: Lettering) -> float:
    return 3.3


def elbow_height(lettering: Lettering) -> float:
    return 1.65


def draw_elbow(lettering: Lettering, ax: Axes) -> None:
    """The three curves that papers print."""
    draw(lettering, ax, ("sse", "silhouette", "gap"))


def draw(lettering: Lettering, ax: Axes, fields: Sequence[str] = tuple(_CURVES)) -> None:
    choice = lettering.analysis.choice
    assert choice is not None
    for position, (panel, field) in enumerate(zip(panels(ax, len(fields)), fields, strict=True)):
        scores = [choice.whole, *choice.scores] if field in ("sse", "gap") else choice.scores
        curve = {score.k: getattr(score, field) for score in scores}
        if field == "gap":
            gaps, errors = np.array([[score.gap, score.gap_se] for score in scores]).T
            panel.vlines(
                [score.k for score in scores], gaps - errors, gaps + errors, color=INK, linewidth=0.6
            )
        # The line breaks where values of k were skipped.
        ks = np.arange(min(curve), max(curve) + 1)
        values = np.array([curve.get(k, np.nan) for k in ks.tolist()], dtype=float)
        lettering.frame(panel, figures.K())
        lettering.letter(panel, position, _CURVES[field]())
        panel.axvline(choice.k, color=_CHOSEN, linewidth=0.7, linestyle=(0, (4, 3)))
        panel.plot(ks, values, color=INK, linewidth=1, marker="o", markersize=3.2, markerfacecolor="white")
        panel.plot(choice.k, values[ks == choice.k], color=_CHOSEN, marker="o", markersize=5.5)
        panel.set_xlim(ks[0] - 0.5, ks[-1] + 0.5)
        panel.xaxis.set_major_locator(MaxNLocator(10 if ks[-1] <= 10 else 7, integer=True, min_n_ticks=1))
