"""Where rows and centres lie in a scatter plot, and which part of the plane is shown."""

import numpy as np

from nearmean.analysis import Analysis
from nearmean.engine.kernels.arrays import Floats, Indices

FEW_ROWS, MANY_ROWS = 60, 400
_MOST_NAMED = 14
_TAIL = 0.005
_REACH = 0.25
"""How far into a tail the view goes, as a share of the span between the tails."""


def is_named(analysis: Analysis) -> bool:
    return analysis.n_rows <= FEW_ROWS and analysis.row_names is not None


def named_rows(analysis: Analysis) -> Indices:
    """The places, among the drawn rows, of each cluster's typical row and then of the farthest rows."""
    rows = analysis.projection.rows
    if not is_named(analysis):
        return rows[:0]
    typical = np.flatnonzero(
        np.isin(rows, [cluster.members[0] for cluster in analysis.clusters if cluster.size])
    )
    points = row_positions(analysis)
    offsets = (points - np.median(points, axis=0)) / np.maximum(np.ptp(points, axis=0), np.finfo(float).tiny)
    farthest = np.argsort(-np.linalg.norm(offsets, axis=1), kind="stable")
    return np.array(list(dict.fromkeys([*typical, *farthest]))[: max(_MOST_NAMED, len(typical))])


def row_positions(analysis: Analysis) -> Floats:
    """Where the drawn rows lie. A strip spreads them upwards, so that neighbours do not hide each other."""
    points = analysis.projection.points
    if points.shape[1] == 2:
        return points
    ranks = np.argsort(np.argsort(points[:, 0], kind="stable"))
    # The golden ratio keeps neighbours apart; among many rows it would show as a lattice.
    few = len(ranks) <= FEW_ROWS
    heights = (ranks * 0.618034 + 0.25) % 1 if few else np.random.default_rng(0).random(len(ranks))
    return np.column_stack([points[:, 0], 2 * heights - 1])


def centre_positions(centres: Floats) -> Floats:
    """On a strip, more than a few centres each get a height of their own."""
    if centres.shape[1] == 2:
        return centres
    return np.column_stack([centres, np.linspace(0.8, -0.8, len(centres)) * (len(centres) > 4)])


def view_corners(analysis: Analysis, all_steps: bool) -> Floats:
    """The lower and the upper corner of a view with the final centres, or with those of every step."""
    points, frames = row_positions(analysis), analysis.projection.frames
    if len(points) > MANY_ROWS:
        # A handful of far rows would press all the others into a corner.
        low, high = np.quantile(points, [_TAIL, 1 - _TAIL], axis=0)
        reach = np.where(high > low, _REACH * (high - low), np.inf)
        points = np.where((points < low - reach) | (points > high + reach), np.nan, points)
    held = np.vstack(
        [points, *(centre_positions(frame.centres) for frame in frames[0 if all_steps else -1 :])]
    )
    low, high = np.nanmin(held, axis=0), np.nanmax(held, axis=0)
    spare = np.array([0.11 if is_named(analysis) and not all_steps else 0.06, 0.06])
    margin = spare * np.where(high > low, high - low, np.maximum(np.abs(high), 1))
    return np.array([low - margin, high + margin])


def rows_out_of_view(analysis: Analysis, all_steps: bool) -> int:
    points, (low, high) = row_positions(analysis), view_corners(analysis, all_steps)
    return int(((points < low) | (points > high)).any(axis=1).sum())
