"""What it takes to put new rows into the clusters of an analysis."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.describe.outliers import far_rows
from nearmean.analysis.prepare import logarithms
from nearmean.analysis.prepare.scaling import Scaling, check_size
from nearmean.analysis.prepare.space import scaled
from nearmean.analysis.result import Analysis
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Blanks, Missing, Table
from nearmean.table.recipe import Recipe
from nearmean.table.value import LevelsOf
from nearmean.wording import InputError, Language, listings, refusals

MOSTLY_BLANK = 0.5
VERY_LOW = 3.0
"""A new cell that has no logarithm is placed this many SDs below the mean of its column's logarithms."""


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    columns: tuple[str, ...]
    """As a file calls them."""
    titles: tuple[str, ...]
    """As the outputs of the fit called them."""
    levels: LevelsOf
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
    recipe: Recipe

    def blanks_under(self, rule: Missing | None) -> Blanks:
        """The model's rule for blanks, or another that needs no values from the fitted rows."""
        if rule is None or rule == self.blanks.rule:
            return self.blanks
        if rule in ("mean", "median"):
            raise InputError(refusals.NO_FILL(rule=rule, fitted=self.blanks.rule))
        return replace(self.blanks, rule=rule, fill=(0.0,) * len(self.columns) if rule == "zero" else None)

    def assign(self, table: Table, language: Language) -> "Assignment":
        """The table has the model's columns, with its rule for blanks applied."""
        values, scaling = table.values, self.scaling
        lacking = logarithms.lacking(values, scaling.base) & (scaling.kind == "log")
        if scaling.fences:
            lacking &= ~scaling.fences.beyond(values)
        if lacking.any():
            values = np.where(lacking, np.exp(scaling.shift - VERY_LOW * scaling.spread), values)
        with np.errstate(over="ignore", invalid="ignore"):
            space = scaled(replace(table, values=values), self.scaling, self.metric)
        check_size(space.points, self.columns, table.row_label)
        labels, squares = space.nearest(self.centres, self.cutoff)
        distances = np.sqrt(squares)
        far = far_rows(space, self.centres, self.reach, distances) | lacking.any(axis=1)
        # Blanks add nothing to a distance, so a row that is mostly blank would seem near.
        firsts = [places[0] for places in table.variables.values()]
        far |= np.isnan(table.values[:, firsts]).mean(axis=1) > MOSTLY_BLANK
        return Assignment(table, self, language, labels + 1, distances, far)


@dataclass(frozen=True, repr=False, eq=False)
class Assignment:
    table: Table
    model: Model
    language: Language
    numbers: Indices
    """Each row's cluster from 1, or 0 if it is trimmed, a gross outlier, or has no direction or place."""
    distances: Floats
    far: NDArray[np.bool_]
    """Whether the row is far from every cluster, is mostly blank, or has a cell with no logarithm."""

    @property
    def cluster_names(self) -> list[str]:
        """By cluster number, from 0."""
        trimmed = listings.TRIMMED().render(self.language)
        return [trimmed, *(name[self.language] for name in self.model.names)]

    @property
    def sizes(self) -> list[int]:
        """By cluster number, from 0."""
        return list(np.bincount(self.numbers, minlength=len(self.model.names) + 1).tolist())


def model_of(analysis: Analysis) -> Model:
    table = analysis.table
    return Model(
        columns=analysis.source_columns,
        titles=table.columns,
        levels=analysis.source_levels,
        name_column=table.name_column,
        blanks=table.blanks,
        scaling=analysis.scaling,
        metric=analysis.space.metric,
        centres=analysis.fit.centres,
        cutoff=analysis.fit.cutoff,
        reach=analysis.reach,
        names=tuple({"en": c.name.render("en"), "zh": c.name.render("zh")} for c in analysis.clusters),
        language=analysis.language,
        recipe=table.recipe,
    )
