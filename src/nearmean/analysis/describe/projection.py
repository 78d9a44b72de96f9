"""The rows, centres and steps of a fit in the one or two dimensions of a picture."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from nearmean.analysis.describe.history import members_at
from nearmean.analysis.prepare.space import sample_rows
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.wording import Text
from nearmean.wording import explaining as say

if TYPE_CHECKING:
    from nearmean.analysis.result import Analysis

DRAWN_ROWS = 2000
DRAWN_OF_EACH = 3
"""A cluster too small to fall in the sample still shows this many rows."""


@dataclass(frozen=True)
class Frame:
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
    frames: list[Frame]
    """The last one is the answer."""


def project(analysis: "Analysis") -> Projection:
    table, fit, labels = analysis.table, analysis.fit, analysis.labels
    nearest_members = [cluster.members[:DRAWN_OF_EACH] for cluster in analysis.clusters]
    rows = sample_rows(len(labels), DRAWN_ROWS, analysis.options.seed)
    unseen = [members for label, members in enumerate(nearest_members) if label not in labels[rows]]
    rows = np.unique(np.concatenate([rows, *unseen]))
    space = analysis.space.take(rows)
    points = space.filled(fit.centres, space.nearest(fit.centres)[0])

    kind: Literal["strip", "plane", "components"] = "components"
    explained = cuts = None
    if len(table.columns) <= 2:
        kind, axes = "strip" if len(table.columns) == 1 else "plane", list[Text | str](table.columns)
        place = _unscaled(analysis)
        if analysis.compares_patterns:
            axes = [say.SCALED_AXIS(column=name) for name in table.columns]
        if kind == "strip":
            ordered = np.sort(fit.centres, axis=0)
            cuts = place((ordered[1:] + ordered[:-1]) / 2)[:, 0]
    else:
        place, explained = _principal_components(points)
        axes = [say.COMPONENT(number=number, share=share) for number, share in enumerate(explained, 1)]

    frames = [
        Frame(step.kind, index, place(step.centres), members_at(analysis, index, rows) + 1, step.sse)
        for index, step in enumerate(fit.history)
    ]
    frames[-1] = Frame(frames[-1].kind, frames[-1].iteration, place(fit.centres), labels[rows] + 1, fit.sse)
    sampled = len(rows) < analysis.n_rows
    return Projection(kind, rows, sampled, place(points), place(fit.centres), axes, explained, cuts, frames)


def _unscaled(analysis: "Analysis") -> Callable[[Floats], Floats]:
    scaling = analysis.scaling
    if analysis.compares_patterns:
        return lambda points: points
    if scaling.kind == "log":
        return lambda points: np.exp(scaling.restore(points)) - scaling.base
    return scaling.restore


def _principal_components(points: Floats) -> tuple[Callable[[Floats], Floats], tuple[float, ...]]:
    middle = points.mean(axis=0)
    # Two rows of zeros change nothing, and leave two components however few the rows are.
    centred = np.vstack([points - middle, np.zeros((2, len(middle)))])
    _, lengths, directions = np.linalg.svd(centred, full_matrices=False)
    # High values lie to the right and at the top, whatever sign LAPACK chose.
    plane = directions[:2].T * np.where(directions[:2].sum(axis=1) < 0, -1, 1)
    shares = lengths[:2] ** 2 / (np.sum(lengths**2) or 1.0)
    return (lambda rows: (rows - middle) @ plane), tuple(shares.tolist())
