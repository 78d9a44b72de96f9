"""What it takes to put new rows into the clusters of an analysis."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.outliers import far_rows
from nearmean.analysis.rows import row_label
from nearmean.analysis.scaling import Scaling, check_values
from nearmean.analysis.space import make_space
from nearmean.kernels.arrays import Floats, Indices
from nearmean.table import Blanks, Table
from nearmean.wording import Language

if TYPE_CHECKING:
    from nearmean.analysis.result import Analysis


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    columns: tuple[str, ...]
    name_column: str | None
    blanks: Blanks
    scaling: Scaling
    metric: str
    centres: Floats
    """In the scaled space."""
    cutoff: float
    """A row whose squared distance to the nearest centre is above this is trimmed."""
    reach: Floats
    names: tuple[dict[Language, str], ...]
    language: Language

    def assign(self, table: Table) -> "Assignment":
        """The table has the model's columns, with its rule for blanks applied."""
        label = partial(row_label, table)
        check_values(self.scaling.kind, table.values, self.columns, label, self.scaling.base)
        with np.errstate(over="ignore", invalid="ignore"):
            points = self.scaling.apply(table.values)
        check_values("none", points, self.columns, label)
        space = make_space(points, self.metric, label)
        labels, squares = space.nearest(self.centres, self.cutoff)
        distances = np.sqrt(squares)
        return Assignment(
            table, self, labels + 1, distances, far_rows(space, self.centres, self.reach, distances)
        )


@dataclass(frozen=True, repr=False, eq=False)
class Assignment:
    table: Table
    model: Model
    numbers: Indices
    """Each row's cluster from 1, or 0 beyond the trim cut-off."""
    distances: Floats
    far: NDArray[np.bool_]
    """Whether the row is far from every cluster."""


def model_of(analysis: "Analysis") -> Model:
    table = analysis.table
    return Model(
        columns=table.columns,
        name_column=table.name_column,
        blanks=table.blanks,
        scaling=analysis.scaling,
        metric=analysis.space.metric,
        centres=analysis.fit.centres,
        cutoff=analysis.fit.cutoff,
        reach=analysis.reach,
        names=tuple({"en": c.name.render("en"), "zh": c.name.render("zh")} for c in analysis.clusters),
        language=analysis.language,
    )
