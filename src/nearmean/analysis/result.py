"""Everything that is known about one clustering of one table."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.choose.choice import KChoice
from nearmean.analysis.choose.scores import explained
from nearmean.analysis.describe import listings, remarks
from nearmean.analysis.describe.clusters import Cluster, describe_clusters
from nearmean.analysis.describe.comparison import Comparison, compare
from nearmean.analysis.describe.diagnostics import Diagnostics
from nearmean.analysis.describe.listings import Listing
from nearmean.analysis.describe.moments import Moments, moments
from nearmean.analysis.describe.outliers import far_rows, fence, reaches
from nearmean.analysis.describe.projection import Projection, project
from nearmean.analysis.describe.rows import row_label
from nearmean.analysis.options import Options, input_paths, locale_language
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.space import Space
from nearmean.analysis.reproduce import reproduce_line
from nearmean.analysis.whole import Whole
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.table import Table
from nearmean.wording import Language, Text


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    mean: float
    sd: float


@dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """Clusters are numbered from 1, and 0 is a trimmed row. Costly parts are computed when first read."""

    table: Table
    asked: Options
    scaling: Scaling
    space: Space
    fit: Fit
    choice: KChoice | None
    """None if k was given."""
    n_rows: int
    """The rows that were clustered. Where they are more than the table's, it holds a sample of them."""
    argument: str | None
    """The input as it is given to the command; None for data in memory."""
    whole: Whole | None = None
    """Set where the table is a sample."""

    @cached_property
    def options(self) -> Options:
        """As they really ran. `init` is "given" after a start of the user's."""
        init = "given" if self.asked.has_start else self.asked.init
        return replace(self.asked, k=self.k, scale=self.scaling.kind, init=init, lang=self.language)

    @property
    def language(self) -> Language:
        return self.asked.lang or self.table.language or locale_language()

    @property
    def path(self) -> Path | None:
        return self.table.path

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that no output may replace."""
        return input_paths(self.path, self.asked.start)

    @property
    def source(self) -> str:
        return self.path.name if self.path else "stdin" if self.argument else "data"

    @property
    def command(self) -> str:
        """What to run for the same result."""
        return reproduce_line(self.argument, self.asked, self.table.columns)

    @property
    def k(self) -> int:
        return len(self.fit.centres)

    @property
    def sse(self) -> float:
        """The sum of squared distances from the rows to their centres, in the scaled space."""
        return self.fit.sse

    @cached_property
    def explained(self) -> float:
        """The share of the scaled rows' variance that lies between the clusters."""
        if self.whole:
            return explained(self.sse, self.whole.total_squares)
        kept = np.flatnonzero(self.labels >= 0) if self.options.trim else slice(None)
        return explained(float(np.sum(self.distances[kept] ** 2)), self.space.total_squares(kept))

    @property
    def has_blanks(self) -> bool:
        return self.space.has_blanks

    @property
    def compares_patterns(self) -> bool:
        """Whether a row's general level was scaled away."""
        return self.scaling.kind == "share" or self.space.metric == "cosine"

    @property
    def is_linear(self) -> bool:
        """Whether a centre can be turned back into original units."""
        return self.scaling.is_linear and self.space.metric != "cosine"

    @property
    def columns(self) -> list[ColumnSummary]:
        table = self.table
        return list(map(ColumnSummary, table.columns, table.means.tolist(), table.sds.tolist()))

    @property
    def row_names(self) -> list[str] | None:
        return self.table.names

    def row_label(self, row: int) -> str:
        return row_label(self.table, row)

    @cached_property
    def _nearest(self) -> tuple[Indices, Floats]:
        return self.space.nearest(self.fit.centres, self.fit.cutoff)

    @property
    def labels(self) -> Indices:
        """Each row's cluster as scikit-learn counts: from 0, and -1 if trimmed."""
        return self._nearest[0] if self.fit.labels is None else self.fit.labels

    @cached_property
    def numbers(self) -> Indices:
        """Each row's cluster."""
        return self.labels + 1

    @cached_property
    def distances(self) -> Floats:
        """From each row to the nearest centre, in the scaled space."""
        return np.sqrt(self._nearest[1])

    @cached_property
    def moments(self) -> Moments:
        return self.whole.moments if self.whole else moments(self.table.values, self.labels, self.k)

    @cached_property
    def centres(self) -> Floats:
        """In original units: the members' means, where the scaling cannot be undone."""
        return self.scaling.restore(self.fit.centres) if self.is_linear else self.moments.means

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self)

    @cached_property
    def clusters(self) -> list[Cluster]:
        return describe_clusters(self)

    @cached_property
    def reach(self) -> Floats:
        """For each cluster, the distance past which a row is far from it."""
        return reaches(self.distances, self.labels, self.k)

    @cached_property
    def stray_clusters(self) -> list[int]:
        """The labels of clusters that are only one or two rows, far from all the others."""
        tiny, centres = self.fit.sizes <= 2, self.fit.centres
        if not tiny.any() or self.fit.sizes[tiny].sum() > self.n_rows / 4:
            return []
        limit = fence(self.distances[np.isin(self.labels, np.flatnonzero(~tiny))])
        apart = {
            int(j): np.linalg.norm(centres[~tiny] - centres[j], axis=1).min() for j in np.flatnonzero(tiny)
        }
        return [label for label, distance in apart.items() if distance > limit]

    @cached_property
    def outliers(self) -> NDArray[np.bool_]:
        """Rows that are far from every cluster, or make up a stray one."""
        far = far_rows(self.space, self.fit.centres, self.reach, self.distances)
        return far | np.isin(self.labels, self.stray_clusters)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self.space, self.fit.centres, self.labels, self.asked.settings(self.k))

    @cached_property
    def projection(self) -> Projection:
        return project(self)

    @property
    def headline(self) -> Text:
        return remarks.headline(self)

    @property
    def decisions(self) -> list[Text]:
        return list(self.table.decisions)

    @cached_property
    def notes(self) -> list[Text]:
        return remarks.notes(self)

    @property
    def method(self) -> list[Text]:
        return remarks.method(self)

    @cached_property
    def listings(self) -> dict[str, Listing]:
        """Every table that applies, but for "membership", which is as long as the data."""
        found = (build(self) for build in listings.BUILDERS.values())
        return {listing.key: listing for listing in found if listing}

    def listing(self, key: str, limit: int | None = None) -> Listing:
        """One table. `limit` shortens "membership" to its first rows."""
        found = listings.membership(self, limit) if key == "membership" else listings.BUILDERS[key](self)
        if found is None:
            raise KeyError(key)
        return found
