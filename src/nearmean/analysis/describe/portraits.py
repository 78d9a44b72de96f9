"""Put each cluster's members, statistics, name and sentence together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearmean.analysis.curves import name_curves
from nearmean.analysis.describe import naming
from nearmean.analysis.describe.clusters import Cluster, Groups, level_shares, standardised
from nearmean.analysis.describe.comparison import Comparison, is_mostly_present
from nearmean.analysis.describe.labels import Label, has_named_columns
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.table import Table
from nearmean.table.moments import split_by_cluster
from nearmean.table.ordered import is_ordered
from nearmean.wording import Text, explaining

_TELLING_POINTS, _TELLING_RATIO = 1.0, 0.1
"""A share names a cluster if it is off by so many percentage points, or by this part of itself."""


@dataclass(frozen=True)
class Portraits:
    table: Table
    scaling: Scaling
    metric: str
    fit: Fit
    groups: Groups
    comparison: Comparison
    labels: dict[str, Label]

    def clusters(
        self, centres: Floats, labels: Indices, distances: Floats, given: dict[int, str]
    ) -> list[Cluster]:
        """`centres` are in original units, and `given` has the user's names by number."""
        cells, radii = self.groups.cells, self.groups.kilometres
        members = [
            rows[np.argsort(distances[rows], kind="stable")]
            for rows in split_by_cluster(labels, len(centres))
        ]
        words = self._names_and_sentences(members, centres)
        return [
            Cluster(
                number=label + 1,
                name=explaining.GIVEN(name=given[label + 1]) if label + 1 in given else words[label][0],
                sentence=words[label][1],
                size=size,
                weight=weight,
                share=share,
                centre=centres[label],
                mean=cells.means[label],
                sd=cells[label].sds,
                profile=self._profiles[label],
                members=members[label],
                radius=None if radii is None else float(radii.highs[label, 0]),
                levels=level_shares(self.table, cells.means[label]),
            )
            for label, (size, share, weight) in enumerate(self._sizes)
        ]

    @property
    def _sizes(self) -> list[tuple[int, float, float | None]]:
        """Each cluster's rows, share and weight."""
        return [
            (size, weight / self.table.total_weight, None if self.table.weights is None else weight)
            for size, weight in zip(self.groups.rows.tolist(), self.fit.sizes.tolist(), strict=True)
        ]

    @cached_property
    def _profiles(self) -> Floats:
        if self.scaling.globe:
            return standardised(self.groups.cells.means, self.groups.cells.pooled())
        if self.scaling.mixes_columns:
            return standardised(self.groups.points.means, self.groups.points.pooled())
        return standardised(self.groups.where_measured(self.fit.centres), self.groups.points.pooled())

    @property
    def _telling_profiles(self) -> Floats:
        """NaN for a share that hardly differs from the overall one, though it may by many of its SDs."""
        compared = self.comparison
        if not compared.in_percent:
            return self._profiles
        least = np.minimum(_TELLING_POINTS, _TELLING_RATIO * compared.overall)
        return np.where(np.abs(compared.centres - compared.overall) < least, np.nan, self._profiles)

    def _names_and_sentences(self, members: Sequence[Indices], centres: Floats) -> list[tuple[Text, Text]]:
        sizes = [naming.size_in_words(*size) for size in self._sizes]
        if not has_named_columns(self.table):
            return [naming.by_typical_rows(self.table, *pair) for pair in zip(members, sizes, strict=True)]
        if (globe := self.scaling.globe) and (kilometres := self.groups.kilometres):
            names = naming.name_places(self.fit.centres)
            latitudes, longitudes = centres.T[[globe.latitude_column, globe.longitude_column]]
            sentences = list(map(naming.place_sentence, sizes, latitudes, longitudes, kilometres.highs[:, 0]))
        else:
            profiles, patterns = self._telling_profiles, self.scaling.hides_level(self.metric)
            curves, shapes = self.groups.curves(self.scaling), self.scaling.kind == "shape"
            by_curve = (
                name_curves(curves, self.table.columns, shapes) if is_ordered(self.table.columns) else None
            )
            names = naming.name_clusters(
                np.where(is_mostly_present(self.comparison), profiles, np.nan),
                self.fit.sizes,
                self.table,
                self.labels,
                patterns,
                by_curve,
            )
            sentences = [
                naming.sentence(self.table, self.comparison, label, profiles, self.fit.sizes, size, patterns)
                for label, size in enumerate(sizes)
            ]
        return list(zip(names, sentences, strict=True))
