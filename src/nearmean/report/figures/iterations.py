"""The iterations as lettered panels: data, start, assign, move, … end."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from nearmean.analysis import Analysis, DrawnStep
from nearmean.engine.kernels.arrays import Indices
from nearmean.report.figures import scatter
from nearmean.report.figures.style import INK, SMALL, Lettering, panels
from nearmean.report.figures.view import FEW_ROWS, centre_positions, row_positions, view_corners
from nearmean.wording import Text
from nearmean.wording.report import figures


@dataclass(frozen=True)
class _Panel:
    title: Text
    numbers: Indices | None
    path: list[DrawnStep]
    """The steps whose centres are joined by lines. The centres of the last are drawn."""


def height(lettering: Lettering) -> float:
    rows = -(-len(_story(lettering.analysis)) // 3)
    return 0.35 + rows * (1.2 if lettering.analysis.projection.kind == "strip" else 1.45)


def draw(lettering: Lettering, ax: Axes) -> None:
    analysis, view, story = lettering.analysis, lettering.analysis.projection, _story(lettering.analysis)
    points = row_positions(analysis)
    limits = view_corners(analysis, all_steps=True)
    titles = [figures.COMPONENT(number=1), figures.COMPONENT(number=2)] if view.explained else view.axes
    for position, (place, panel) in enumerate(zip(panels(ax, len(story)), story, strict=True)):
        lowest, leftmost = position // 3 == (len(story) - 1) // 3, position % 3 == 0
        x = lettering.say(titles[0], 32) if lowest else ""
        y = lettering.say(titles[1], 28) if leftmost and view.kind != "strip" else ""
        lettering.frame(place, x, y, SMALL)
        lettering.letter(place, position, panel.title)
        place.locator_params(axis="x", nbins=5 if np.abs(limits[:, 0]).max() < 1e4 else 3)
        place.tick_params(labelbottom=lowest, labelleft=leftmost)
        scatter.draw_dots(place, points, panel.numbers, 0.65 * scatter.dot_size(len(points)))
        _draw_path(place, panel.path, len(points))
        scatter.set_view(place, analysis, limits)


def _story(analysis: Analysis) -> list[_Panel]:
    frames = analysis.projection.frames
    searched = frames[-1].kind == "search"
    lloyd = frames[:-1] if searched else frames
    # As many iterations are drawn in both their halves as will fill the rows of three panels.
    in_full = lloyd[: 1 + {2: 1, 3: 3}.get(len(lloyd) - 1, 2)]
    story = [_Panel(figures.DATA(), None, []), _Panel(figures.START(), None, frames[:1])]
    for before, after in pairwise(in_full):
        story.append(_Panel(figures.ASSIGN(iteration=after.iteration), after.numbers, [before]))
        story.append(_Panel(figures.MOVE(iteration=after.iteration), after.numbers, [before, after]))
    later = lloyd[len(in_full) :]
    if len(later) > 2:
        later = [later[len(later) // 3], later[-1] if searched else later[2 * len(later) // 3]]
    for frame in later:
        title = figures.ITERATION(iteration=frame.iteration)
        story.append(_Panel(title, frame.numbers, lloyd[: frame.iteration + 1]))
    return [
        *story,
        _Panel(figures.END_OF_SEARCH() if searched else figures.END(), frames[-1].numbers, frames),
    ]


def _draw_path(ax: Axes, path: list[DrawnStep], rows: int) -> None:
    if not path:
        return
    stops = np.array([centre_positions(frame.centres) for frame in path])
    walked = stops[:-1] if path[-1].kind == "search" else stops
    if len(stops) > 1:
        ax.plot(*walked.transpose(2, 0, 1), color=INK, linewidth=0.8, linestyle="-", zorder=3)
        ax.plot(
            *stops[len(walked) - 1 :].transpose(2, 0, 1), color=INK, linewidth=0.7, linestyle=":", zorder=3
        )
        ax.plot(
            *stops[0].T, "o", color=INK, markersize=3, markerfacecolor="white", markeredgewidth=0.7, zorder=3
        )
    scatter.draw_centres(ax, stops[-1], (6.5 if stops.shape[1] <= 6 else 5) + 2 * (rows <= FEW_ROWS), rows)
