"""The rows, centres and steps of a fit in the one or two dimensions of a picture."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nearmean.analysis.describe.history import Trace
from nearmean.analysis.prepare import logarithms
from nearmean.analysis.prepare.places import Globe
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.space import sample_rows
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table.moments import Moments
from nearmean.wording import Text
from nearmean.wording import explaining as say

DRAWN_ROWS = 2000
DRAWN_OF_EACH = 3
"""A cluster too small to fall in the sample still shows this many rows."""


@dataclass(frozen=True)
class DrawnStep:
    """One step of the fit, in the picture's coordinates."""

    kind: Literal["start", "lloyd", "search"]
    iteration: int
    centres: Floats
    numbers: Indices
    """The cluster of each drawn row; at the start, its nearest start."""
    sse: float


@dataclass(frozen=True)
class Projection:
    kind: Literal["strip", "plane", "components"]
    """One column or two in original units, or else the first two principal components."""
    rows: Indices
    sampled: bool
    points: Floats
    centres: Floats
    axes: list[Text | str]
    explained: tuple[float, ...] | None
    cuts: Floats | None
    """On a strip, the boundaries between the clusters, ascending."""
    frames: list[DrawnStep]
    """The last one is the answer."""
    aspect: float | None
    """For places, whose axes are longitude and latitude: a unit up over a unit across, to be to scale."""


def project(
    trace: Trace,
    members: list[Indices],
    columns: tuple[str, ...],
    scaling: Scaling,
    n_rows: int,
    seed: int,
    gapped: bool,
) -> Projection:
    """`gapped` says that some cluster has no centre in some column, and so no place on that column's axis."""
    fit, labels = trace.fit, trace.labels
    nearest_members = [rows[:DRAWN_OF_EACH] for rows in members]
    rows = sample_rows(len(labels), DRAWN_ROWS, seed)
    unseen = [few for label, few in enumerate(nearest_members) if label not in labels[rows]]
    rows = np.unique(np.concatenate([rows, *unseen]))
    sampled = len(rows) < n_rows
    if trace.space.aside is not None:
        rows = rows[~trace.space.aside[rows]]
    space = trace.space.take(rows)
    points = space.filled(fit.centres, space.nearest(fit.centres)[0])

    kind: Literal["strip", "plane", "components"] = "components"
    explained = cuts = aspect = None
    axes: list[Text | str]
    if globe := scaling.globe:
        across_and_up = [globe.longitude_column, globe.latitude_column]
        kind, axes = "plane", [columns[column] for column in across_and_up]
        aspect = 1 / max(math.cos(math.radians(globe.latitude)), 0.05)
        place = _on_map(globe, across_and_up)
    elif len(columns) == 1 or (len(columns) == 2 and not gapped):
        kind, axes = "strip" if len(columns) == 1 else "plane", list[Text | str](columns)
        place = _unscaled(scaling, space.metric)
        if scaling.hides_level(space.metric):
            axes = [say.SCALED_AXIS(column=name) for name in columns]
        if kind == "strip" and not space.balance:
            ordered = np.sort(fit.centres, axis=0)
            cuts = place((ordered[1:] + ordered[:-1]) / 2)[:, 0]
    else:
        place, explained = _principal_components(points, space.repeats)
        axes = [say.COMPONENT(number=number, share=share) for number, share in enumerate(explained, 1)]

    frames = [
        DrawnStep(step.kind, index, place(step.centres), trace.members_at(index, rows) + 1, step.sse)
        for index, step in enumerate(fit.history)
    ]
    frames[-1] = DrawnStep(
        frames[-1].kind, frames[-1].iteration, place(fit.centres), labels[rows] + 1, fit.sse
    )
    return Projection(
        kind, rows, sampled, place(points), place(fit.centres), axes, explained, cuts, frames, aspect
    )


def loadings(view: Projection, values: Floats) -> Floats:
    """(2, d) the correlation of each axis with each column of the table's `values`, over the drawn rows."""
    cells = values[view.rows]
    cells = np.nan_to_num(cells - Moments.of(cells, None).means)
    axes = view.points - view.points.mean(axis=0)
    lengths = np.outer(np.linalg.norm(axes, axis=0), np.linalg.norm(cells, axis=0))
    return np.asarray(axes.T @ cells / np.where(lengths > 0, lengths, np.inf))


def _on_map(globe: Globe, columns: list[int]) -> Callable[[Floats], Floats]:
    return lambda points: globe.continuous(globe.coordinates(points))[:, columns]


def _unscaled(scaling: Scaling, metric: str) -> Callable[[Floats], Floats]:
    if scaling.hides_level(metric):
        return lambda points: points
    if scaling.kind == "log":
        return lambda points: logarithms.backward(scaling.restore(points), scaling.base)
    return scaling.restore


def _principal_components(
    points: Floats, weights: Floats
) -> tuple[Callable[[Floats], Floats], tuple[float, ...]]:
    middle = np.average(points, axis=0, weights=weights)
    # Two rows of zeros change nothing, and leave two components however few the rows are.
    centred = np.vstack([(points - middle) * np.sqrt(weights)[:, None], np.zeros((2, len(middle)))])
    _, lengths, directions = np.linalg.svd(centred, full_matrices=False)
    # High values lie to the right and at the top, whatever sign LAPACK chose.
    plane = directions[:2].T * np.where(directions[:2].sum(axis=1) < 0, -1, 1)
    shares = lengths[:2] ** 2 / (np.sum(lengths**2) or 1.0)
    return (lambda rows: (rows - middle) @ plane), tuple(shares.tolist())
