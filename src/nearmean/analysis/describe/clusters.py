"""Each cluster's members and statistics, and the order of the clusters."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nearmean.analysis.evidence.agreement import cross_table
from nearmean.analysis.prepare.places import along_surface
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.space import Space, relabelled
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments
from nearmean.wording import Text
from nearmean.wording import explaining as say

_ROUNDING = 1e-12
"""Of a column's magnitude: as much as scaling there and back, and running sums, can be off."""


@dataclass(frozen=True, repr=False, eq=False)
class Cluster:
    number: int
    name: Text
    sentence: Text
    size: int
    """Its rows."""
    weight: float | None
    share: float
    """Of all rows, or of their weight."""
    centre: Floats
    """In original units, as are `mean` and `sd`. All four arrays have NaN where no member has a cell."""
    mean: Floats
    sd: Floats
    profile: Floats
    """The centre in standard deviations of the columns as they were clustered."""
    members: Indices
    """Row indices, nearest the centre first."""
    radius: float | None
    """For places: the kilometres from the centre to the farthest member."""
    levels: dict[str, dict[str, float]]
    """For each category that took part, the shares of the levels that the cluster has, commonest first."""

    def __repr__(self) -> str:
        return f"Cluster(number={self.number}, name={str(self.name)!r}, size={self.size})"

    @property
    def label(self) -> Text:
        return say.LABEL(number=self.number, name=self.name)

    @property
    def typical(self) -> int | None:
        """The row nearest the centre."""
        return int(self.members[0]) if len(self.members) else None


@dataclass(frozen=True)
class Groups:
    """Each cluster's moments."""

    rows: Indices
    cells: Moments
    """In original units."""
    points: Moments
    """In the scaled space, before a last step mixes the columns."""
    whitened: Moments | None
    """After that step: a whitening, or principal components."""
    kilometres: Moments | None
    """For places: from the members to their centre."""
    classes: Floats | None
    """For each known class, its rows or its weight in each cluster."""
    undirected: int
    """How many rows are in no cluster for having no direction."""
    aside: int
    """... and how many for being set aside before scaling."""

    @classmethod
    def of(cls, chunk: Chunk, scaling: Scaling, space: Space, centres: Floats, labels: Indices) -> "Groups":
        values: Floats = chunk.values
        k, weights, kilometres, classes = len(centres), chunk.weights, None, None
        if scaling.globe:
            values = scaling.globe.continuous(values)
            kilometres = Moments.by_cluster(along_surface(space.points, centres[labels])[:, None], labels, k)
        if known := chunk.classes:
            classes = cross_table(known.codes, labels, weights, (len(known.levels), k))
        cells = Moments.by_cluster(values, labels, k, weights)
        points = cells if space.points is values else Moments.by_cluster(space.points, labels, k, weights)
        whitened = None
        if scaling.mixes_columns:
            whitened, points = (
                points,
                Moments.by_cluster(scaling.by_column(scaling.blanked(values)), labels, k, weights),
            )
        rows = np.bincount(labels + 1, minlength=k + 1)[1:]
        aside = 0 if space.aside is None else int(space.aside.sum())
        return cls(rows, cells, points, whitened, kilometres, classes, len(space.undirected), aside)

    def __add__(self, other: "Groups") -> "Groups":
        sums: dict[str, Any] = {
            name: own if own is None else own + vars(other)[name] for name, own in vars(self).items()
        }
        return Groups(**sums)

    def curves(self, scaling: Scaling) -> Floats:
        """(k, d) each cluster's mean: of the standardised rows under "shape", else in original units."""
        return (self.points if scaling.kind == "shape" else self.cells).means

    def where_measured(self, centres: Floats) -> Floats:
        """Scaled centres without the values that a fit holds where a cluster has no cell."""
        return np.where((self.whitened or self.points).counts > 0, centres, np.nan)

    def ordered(self, order: Indices) -> "Groups":
        return replace(
            self,
            rows=self.rows[order],
            cells=self.cells[order],
            points=self.points[order],
            whitened=self.whitened and self.whitened[order],
            kilometres=self.kilometres and self.kilometres[order],
            classes=None if self.classes is None else self.classes[:, order],
        )


def in_original_units(centres: Floats, members: Moments, scaling: Scaling, metric: str) -> Floats:
    """The members' means stand for a centre where scaling cannot be undone, or only rounding parts them.
    So they do where columns are mixed, and a centre has guesses for the blank cells in it."""
    if scaling.mixes_columns or not scaling.can_restore(metric):
        return members.means
    restored = scaling.restore(centres)
    magnitude = np.abs(scaling.shift) + np.fmax.reduce(np.maximum(-members.lows, members.highs))
    return np.where(np.abs(restored - members.means) > _ROUNDING * magnitude, restored, members.means)


def level_shares(table: Table, means: Floats) -> dict[str, dict[str, float]]:
    def shares(name: str) -> dict[str, float]:
        pairs = zip(table.levels[name], means[table.variables[name]].tolist(), strict=True)
        return dict(sorted((pair for pair in pairs if pair[1] > 0), key=lambda pair: -pair[1]))

    return {name: shares(name) for name in table.levels}


def standardised(centres: Floats, columns: Moments) -> Floats:
    varies = columns.sds > 8 * np.spacing(np.abs(columns.means))
    return (centres - columns.means) / np.where(varies, columns.sds, np.inf)


def highest_first(centres: Floats, columns: Moments) -> Indices:
    """The clusters in the order of their mean standardised centre, given in original units."""
    levels = np.nan_to_num(standardised(centres, columns))
    # Ties go by the columns in turn, so that the numbers do not depend on the seed.
    return np.lexsort((*-levels.T[::-1], -levels.mean(axis=1).round(9)))


def renumbered(fit: Fit, order: Indices) -> Fit:
    new_label = np.append(np.argsort(order), -1).astype(np.int32)
    fit = relabelled(fit, lambda labels: new_label[labels])
    history = [replace(step, centres=step.centres[order]) for step in fit.history]
    return replace(
        fit, centres=fit.centres[order], sizes=fit.sizes[order], start=fit.start[order], history=history
    )
