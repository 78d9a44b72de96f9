"""A flowchart of the procedure as it really ran."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Polygon

from nearmean.report.figures.style import INK, SIZE, SMALL, WIDTH, Lettering
from nearmean.report.method import FlowStep, flow_steps
from nearmean.report.plain import wrapped
from nearmean.wording.report import figures

# Lengths are in points, measured from the top of the chart and from its middle.
_HALF_BOX, _HALF_CHART, _LOOP = 150.0, WIDTH * 36, 180.0
_LINE, _PADDING, _ARROW = 12.0, 6.0, 11.0
_ARROW_LINE: dict[str, Any] = {"shrinkA": 0, "shrinkB": 0, "color": INK, "linewidth": 0.8}
_LETTERS = {"end": 60, "step": 60, "loop": 60, "test": 36}


def height(lettering: Lettering) -> float:
    return _length(lettering) / 72


def draw(lettering: Lettering, ax: Axes) -> None:
    length = _length(lettering)
    ax.set(xlim=(-_HALF_CHART, _HALF_CHART), ylim=(length - 2, -2), aspect="equal")
    ax.set_axis_off()
    # The letters shrink with the chart, to fit a caller's axes.
    room = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    zoom = min(room.width / WIDTH, room.height * 72 / length) / ax.figure.dpi
    top = loop_start = 0.0
    for step in flow_steps(lettering.analysis):
        lines, tall = _measured(lettering, step)
        middle = top + tall / 2
        _draw_shape(ax, step, top, tall)
        font = lettering.font(SIZE * zoom, ha="center", va="center", linespacing=1.3)
        ax.text(0, middle, "\n".join(lines), **font)
        if top:
            _draw_arrow(ax, (0, top - _ARROW), (0, top), zoom)
        if step.shape == "loop":
            loop_start = middle
        if step.shape == "test":
            ax.plot([_HALF_BOX, _LOOP, _LOOP], [middle, middle, loop_start], color=INK, linewidth=0.8)
            _draw_arrow(ax, (_LOOP, loop_start), (_HALF_BOX, loop_start), zoom)
            ax.text(_HALF_BOX + 8, middle - 5, lettering.say(figures.NO()), **lettering.font(SMALL * zoom))
            ax.text(9, top + tall + 7, lettering.say(figures.YES()), **lettering.font(SMALL * zoom))
        top += tall + _ARROW


def _measured(lettering: Lettering, step: FlowStep) -> tuple[list[str], float]:
    lines = wrapped(lettering.say(step.text), _LETTERS[step.shape])
    tall = len(lines) * _LINE + _PADDING
    return lines, 1.8 * tall if step.shape == "test" else tall


def _length(lettering: Lettering) -> float:
    return sum(_measured(lettering, step)[1] + _ARROW for step in flow_steps(lettering.analysis)) - _ARROW + 4


def _draw_shape(ax: Axes, step: FlowStep, top: float, tall: float) -> None:
    if step.shape == "test":
        corners = [(0, top), (_HALF_BOX, top + tall / 2), (0, top + tall), (-_HALF_BOX, top + tall / 2)]
        ax.add_patch(Polygon(corners, facecolor="white", edgecolor=INK, linewidth=0.8))
        return
    fill, outline = (
        ("#f0f0f0", "round,pad=0,rounding_size=9") if step.shape == "end" else ("white", "square,pad=0")
    )
    box = FancyBboxPatch((-_HALF_BOX, top), 2 * _HALF_BOX, tall, outline, fc=fill, ec=INK, linewidth=0.8)
    ax.add_patch(box)


def _draw_arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float], zoom: float) -> None:
    ax.add_patch(FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=8 * zoom, **_ARROW_LINE))
