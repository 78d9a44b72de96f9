"""Write names beside dots so that none overlaps another or the frame, or sits by another's dot."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from nearmean.engine.kernels.arrays import Floats
from nearmean.report.figures.style import GREY

# Lengths are in points. A box is (left, bottom, right, top).
_GAPS = np.array([0, 6, 12])
_ANGLES = np.arange(24) * np.pi / 12
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_GAPS), 1))
_GAP = np.repeat(_GAPS, len(_ANGLES))
_CLEARANCE = np.array([-4, -3, 4, 3])
"""Kept free of other dots around a name, so that it is plainly nearest to its own."""


class Names(Artist):
    """Places its names as it is drawn, for only then is the size of the axes settled.

    `dots` are all that a name must avoid, with their `radii`; the first of them carry `names`.
    """

    zorder = 0

    def __init__(
        self, ax: Axes, dots: Floats, radii: Floats, names: Sequence[str], font: dict[str, Any]
    ) -> None:
        super().__init__()
        self._ax, self._dots, self._radii = ax, dots, radii
        self._placed_for: tuple[float, ...] = ()
        self.texts = [ax.text(0, 0, name, ha="center", va="center", zorder=6, **font) for name in names]
        self._leaders = Line2D([], [], color=GREY, linewidth=0.4, zorder=1.9)
        ax.add_artist(self._leaders)
        ax.add_artist(self)
        for artist in (self, self._leaders, *self.texts):
            artist.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        ax, pixels = self._ax, np.asarray(renderer.points_to_pixels(1.0))
        geometry = (*np.round(np.array(ax.bbox.size) / pixels), *ax.viewLim.extents)
        if geometry == self._placed_for:
            return
        self._placed_for = geometry
        for text in self.texts:
            text.set_visible(True)
        sizes = np.array([text.get_window_extent(renderer).size for text in self.texts]) / pixels + 2
        dots = ax.transData.transform(self._dots) / pixels
        boxes, leaders = arrange(dots, self._radii, sizes, np.array(ax.bbox.extents) / pixels)
        to_data = ax.transData.inverted().transform
        for text, box in zip(self.texts, boxes, strict=True):
            text.set(position=tuple(to_data((box[:2] + box[2:]) / 2 * pixels)), visible=np.isfinite(box[0]))
        breaks = np.full((len(leaders), 2), np.nan)
        self._leaders.set_data(*to_data(np.hstack([leaders, breaks]).reshape(-1, 2) * pixels).T)


def arrange(dots: Floats, radii: Floats, sizes: Floats, frame: Floats) -> tuple[Floats, Floats]:
    """A box for each name and a line from its dot to it. NaN stands for no room, or for no need of a line."""
    count = len(sizes)
    boxes, leaders = np.full((count, 4), np.nan), np.full((count, 4), np.nan)
    spots = np.hstack([dots - radii[:, None], dots + radii[:, None]])
    apart = np.linalg.norm(dots[:count, None] - dots, axis=2)
    # A row that lies under another mark, such as its centre's, is named as if the two were one.
    covered = apart < radii / 3
    reach = np.where(covered, radii + apart, 0).max(axis=1)
    for name in range(count):
        anchors = dots[name] + _DIRECTIONS * (reach[name] + 1 + _GAP)[:, None]
        middles = anchors + np.clip(_DIRECTIONS * 1.5, -1, 1) * sizes[name] / 2
        tried = np.hstack([middles - sizes[name] / 2, middles + sizes[name] / 2])
        others = spots[~covered[name]]
        inside = (tried[:, :2] >= frame[:2]).all(axis=1) & (tried[:, 2:] <= frame[2:]).all(axis=1)
        lines = np.hstack([np.tile(dots[name], (len(anchors), 1)), anchors])
        is_blocked = (
            _overlap(tried + _CLEARANCE, others).any(axis=1)
            | _overlap(tried, boxes).any(axis=1)
            | _crossing(leaders, tried).any(axis=0)
            | (_GAP > 0) & _crossing(lines, np.vstack([others, boxes])).any(axis=1)
        )
        cost = np.where(inside & ~is_blocked, _GAP + 2 * np.abs(_DIRECTIONS[:, 1]), np.inf)
        if np.isfinite(cost[best := np.argmin(cost)]):
            boxes[name] = tried[best]
            leaders[name] = lines[best] if _GAP[best] else np.nan
    return boxes, leaders


def _overlap(these: Floats, those: Floats) -> NDArray[np.bool_]:
    left, bottom, right, top = these.T[:, :, None]
    return np.asarray(
        (left < those[:, 2]) & (right > those[:, 0]) & (bottom < those[:, 3]) & (top > those[:, 1])
    )


def _crossing(lines: Floats, boxes: Floats) -> NDArray[np.bool_]:
    """Which lines pass through which boxes: their bounds overlap, and the box lies astride the line."""
    start, end = lines[:, :2], lines[:, 2:]
    reach = np.abs(end - start)[:, ::-1] @ ((boxes[:, 2:] - boxes[:, :2]) / 2).T
    astride = np.abs(_side(lines, (boxes[:, :2] + boxes[:, 2:]) / 2)) < reach
    return np.asarray(astride & _overlap(np.hstack([np.minimum(start, end), np.maximum(start, end)]), boxes))


def _side(lines: Floats, points: Floats) -> Floats:
    """Each point's signed distance from each line, times that line's length."""
    normal = (lines[:, 2:] - lines[:, :2])[:, ::-1] * np.array([1, -1])
    return np.asarray(normal @ points.T - (normal * lines[:, :2]).sum(axis=1)[:, None])
