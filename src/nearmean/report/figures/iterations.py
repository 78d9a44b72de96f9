"""The iterations as lettered panels: data, start, assign, move, … end."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from nearmean.analysis import Analysis, Frame
from nearmean.kernels.arrays import Indices
from nearmean.report.figures import scatter
from nearmean.report.figures.style import INK, SMALL, Pen, panels
from nearmean.wording import Text, figures

_BETWEEN_START_AND_END = 6


@dataclass(frozen=True)
class _Panel:
    title: Text
    numbers: Indices | None
    path: list[Frame]
    """The steps whose centres are joined by lines. The centres of the last are drawn."""


def height(analysis: Analysis) -> float:
    return 0.35 + (1.4 if analysis.projection.kind == "strip" else 1.8) * -(-len(_story(analysis)) // 3)


def draw(pen: Pen, ax: Axes) -> None:
    analysis, view, story = pen.analysis, pen.analysis.projection, _story(pen.analysis)
    points = scatter.row_positions(analysis)
    corners = scatter.limits_of_all_steps(analysis)
    for position, (place, panel) in enumerate(zip(panels(ax, len(story)), story, strict=True)):
        lowest, leftmost = position + 3 >= len(story), position % 3 == 0
        x = pen.say(view.axes[0], 32) if lowest else ""
        y = pen.say(view.axes[1], 28) if leftmost and view.kind != "strip" else ""
        pen.frame(place, x, y, SMALL)
        pen.letter(place, position, panel.title)
        place.locator_params(axis="x", nbins=4 if np.abs(corners[:, 0]).max() < 1e5 else 3)
        place.tick_params(labelbottom=lowest, labelleft=leftmost)
        scatter.draw_dots(place, points, panel.numbers, 0.65 * scatter.dot_size(len(points)))
        _draw_path(place, panel.path)
        scatter.set_view(place, analysis, corners)


def _story(analysis: Analysis) -> list[_Panel]:
    frames = analysis.projection.frames
    searched = frames[-1].kind == "search"
    lloyd = frames[:-1] if searched else frames
    in_full = lloyd if 2 * (len(lloyd) - 1) <= _BETWEEN_START_AND_END else lloyd[:3]
    story = [_Panel(figures.DATA(), None, []), _Panel(figures.START(), None, frames[:1])]
    for before, after in pairwise(in_full):
        story.append(_Panel(figures.ASSIGN(iteration=after.iteration), after.numbers, [before]))
        story.append(_Panel(figures.MOVE(iteration=after.iteration), after.numbers, [before, after]))
    if len(in_full) < len(lloyd):
        last = len(lloyd) - 1
        for step in sorted({(last + 3) // 2, last} if searched else {(last + 5) // 3, (2 * last + 2) // 3}):
            title = figures.ITERATION(iteration=lloyd[step].iteration)
            story.append(_Panel(title, lloyd[step].numbers, lloyd[: step + 1]))
    return [
        *story,
        _Panel(figures.END_OF_SEARCH() if searched else figures.END(), frames[-1].numbers, frames),
    ]


def _draw_path(ax: Axes, path: list[Frame]) -> None:
    if not path:
        return
    stops = np.array([scatter.centre_positions(frame.centres) for frame in path])
    walked = stops[:-1] if path[-1].kind == "search" else stops
    if len(stops) > 1:
        ax.plot(*walked.transpose(2, 0, 1), color=INK, linewidth=0.8, linestyle="-", zorder=3)
        ax.plot(
            *stops[len(walked) - 1 :].transpose(2, 0, 1), color=INK, linewidth=0.7, linestyle=":", zorder=3
        )
        ax.plot(
            *stops[0].T, "o", color=INK, markersize=3, markerfacecolor="white", markeredgewidth=0.7, zorder=3
        )
    scatter.draw_centres(ax, stops[-1], 6.5)
