"""Everything that is known about one clustering of one table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.choose.choice import KChoice
from nearmean.analysis.choose.scores import explained
from nearmean.analysis.curves import on_level
from nearmean.analysis.describe import listings, remarks
from nearmean.analysis.describe.clusters import Cluster, Groups, in_original_units
from nearmean.analysis.describe.comparison import Comparison, compared
from nearmean.analysis.describe.diagnostics import Diagnostics
from nearmean.analysis.describe.history import Trace, TraceStep
from nearmean.analysis.describe.labels import Label, column_labels
from nearmean.analysis.describe.listings import Listing
from nearmean.analysis.describe.outliers import far_rows, reaches, stray_clusters
from nearmean.analysis.describe.portraits import Portraits
from nearmean.analysis.describe.projection import Projection, project
from nearmean.analysis.evidence import findings
from nearmean.analysis.evidence.classes import KnownClasses
from nearmean.analysis.evidence.gathered import Evidence
from nearmean.analysis.evidence.listings import proof as proof_listing
from nearmean.analysis.evidence.proof import Proof
from nearmean.analysis.evidence.refitting import Refitter
from nearmean.analysis.evidence.sensitivity import Variation, Verdict
from nearmean.analysis.options import Options, input_paths, locale_language
from nearmean.analysis.preparation import loadings_listing, scores_listing, variances_listing
from nearmean.analysis.prepare.components import Spectrum
from nearmean.analysis.prepare.gross import GrossCell
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.analysis.prepare.skew import skew_notes
from nearmean.analysis.prepare.space import Space, scaled, total_squares
from nearmean.analysis.profile import Profiled, profile_listing, profiled
from nearmean.analysis.reproduce import reproduce_line
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments
from nearmean.table.ordered import is_ordered
from nearmean.table.value import LevelsOf
from nearmean.wording import Language, Style, Text, large
from nearmean.wording.remarks import CUT_SHORT


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    mean: float
    sd: float


@dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """Clusters are numbered from 1, and 0 is a row in none. Costly parts are computed when first read.

    Whatever has an entry for each row has one for each row of the table, which may hold only a sample.
    """

    table: Table
    source_columns: tuple[str, ...]
    """The table's columns as the file calls them, before any renaming."""
    source_levels: LevelsOf
    asked: Options
    scaling: Scaling
    gross_cells: list[GrossCell]
    space: Space
    fit: Fit
    groups: Groups
    given_names: dict[int, str]
    """The user's names for clusters, by number."""
    choice: KChoice | None
    """None if k was given."""
    argument: str | None
    """The input as it is given to the command; None for data in memory."""
    is_logged_for_skew: bool
    """See `Decision.is_for_skew`."""
    proof: Proof | None = None
    """What `prove` gave."""
    is_in_doubt: bool = False
    """Whether a doubt about the data is decisive."""

    @cached_property
    def options(self) -> Options:
        """As they really ran. `init` is "given" after a start of the user's."""
        init = "given" if self.asked.has_start else self.asked.init
        return replace(
            self.asked,
            k=self.k,
            scale=self.scaling.name,
            trim=self.asked.trim_share,
            init=init,
            lang=self.language,
        )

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
        return reproduce_line(self.argument, self.asked, self.source_columns)

    @property
    def n_rows(self) -> int:
        return self.table.n_rows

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
        total = total_squares(
            (self.groups.whitened or self.groups.points).pooled(), self.fit.sizes.sum(), self.space.metric
        )
        return explained(self.sse, total)

    @property
    def has_blanks(self) -> bool:
        return self.space.has_blanks

    @property
    def is_linear(self) -> bool:
        return self.scaling.can_restore(self.space.metric)

    @property
    def columns(self) -> list[ColumnSummary]:
        means, sds = self.table.moments.means, np.nan_to_num(self.table.moments.sds)
        return list(map(ColumnSummary, self.table.columns, means.tolist(), sds.tolist()))

    @cached_property
    def column_labels(self) -> dict[str, Label]:
        return column_labels(self.table)

    @property
    def row_names(self) -> list[str] | None:
        return self.table.names

    def row_label(self, row: int) -> str:
        return self.table.row_label(row)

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
        """From each row to the nearest centre, or under size bounds to its own, in the scaled space."""
        return (
            self.space.to_own(self.fit.centres, self.labels) if self.asked.size else np.sqrt(self._nearest[1])
        )

    def labelled(self) -> Iterator[tuple[Chunk, Indices, Floats]]:
        """All rows, a chunk at a time, with their `numbers` and `distances`."""
        for chunk in self.table.chunks(large.LABELLING()):
            if chunk is self.table:
                yield chunk, self.numbers, self.distances
            else:
                space = scaled(chunk, self.scaling, self.space.metric)
                labels, squares = space.nearest(self.fit.centres, self.fit.cutoff)
                yield chunk, labels + 1, np.sqrt(squares)

    @cached_property
    def centres(self) -> Floats:
        """In original units, and NaN where a cluster has no cell."""
        return in_original_units(self.fit.centres, self.groups.cells, self.scaling, self.space.metric)

    @property
    def scaled_centres(self) -> Floats:
        return self.groups.where_measured(self.fit.centres)

    @property
    def start(self) -> Floats:
        """In original units where the scaling can be undone."""
        return self.scaling.restore(self.fit.start) if self.is_linear else self.fit.start

    @cached_property
    def comparison(self) -> Comparison:
        return compared(self.table, self.scaling, self.space.metric, self.groups, self.centres)

    @cached_property
    def clusters(self) -> list[Cluster]:
        portraits = Portraits(
            self.table,
            self.scaling,
            self.space.metric,
            self.fit,
            self.groups,
            self.comparison,
            self.column_labels,
        )
        found = portraits.clusters(self.centres, self.labels, self.distances, self.given_names)
        return [replace(cluster, sentence=self.worded(cluster.sentence)) for cluster in found]

    def worded(self, text: Text) -> Text:
        """Under `transpose`, what is clustered are the file's columns."""
        return text.styled(Style.TRANSPOSED) if self.table.standardised else text

    def _headed(self, listing: Listing) -> Listing:
        header = [self.worded(title) if isinstance(title, Text) else title for title in listing.header]
        note = listing.note and self.worded(listing.note)
        return replace(listing, title=self.worded(listing.title), header=header, note=note)

    @cached_property
    def reach(self) -> Floats:
        """For each cluster, the distance past which a row is far from it."""
        return reaches(self.distances, self.labels, self.k, self.table.weights)

    @cached_property
    def stray_clusters(self) -> list[int]:
        repeats = np.maximum(self.fit.sizes, self.groups.rows)
        return stray_clusters(self.fit.centres, repeats, self.labels, self.distances, self.table.weights)

    @cached_property
    def outliers(self) -> NDArray[np.bool_]:
        """Rows that are far from every cluster, or make up a stray one."""
        far = far_rows(self.space, self.fit.centres, self.reach, self.distances)
        return far | np.isin(self.labels, self.stray_clusters)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self.space, self.fit.centres, self.labels, self.asked.settings(self.k))

    @cached_property
    def evidence(self) -> Evidence:
        aside, choice = self.space.aside, self.choice
        outliers = np.flatnonzero(aside if self.gross_cells and aside is not None else self.outliers)
        refit = Refitter(
            self.table, self.options, self.labels, outliers, choice.ks if choice else None, self.space.balance
        )
        verdict = Verdict(choice.k, choice.chosen.support.structure) if choice else None
        parts = self.clusters, self.comparison, self.groups.points, self.diagnostics
        return Evidence(refit, *parts, verdict, self.is_in_doubt)

    @cached_property
    def label(self) -> KnownClasses | None:
        """How far the clusters agree with the classes of `label`."""
        classes, counts = self.table.classes, self.groups.classes
        return (
            KnownClasses(self.table, classes, self.labels, counts) if classes and counts is not None else None
        )

    @cached_property
    def profile(self) -> list[Profiled]:
        """The tests of the columns that only describe the clusters."""
        return profiled(self.table, self.labels, self.k)

    @property
    def on_profile(self) -> list[Text]:
        return [one.finding for one in self.profile if one.finding]

    @property
    def spectrum(self) -> Spectrum | None:
        """Under `pca`."""
        return self.scaling.components.spectrum if self.scaling.components else None

    @property
    def sensitivity(self) -> list[Variation]:
        """What comes of dropping a column, of another scaling or k, and of keeping or removing outliers."""
        return self.evidence.sensitivity

    @property
    def on_proof(self) -> list[Text]:
        rows = int(self.groups.rows.sum())
        found = findings.on_proof(self.proof, self.sse, rows, self.k) if self.proof else []
        return list(map(self.worded, found))

    @property
    def _trace(self) -> Trace:
        return Trace(self.space, self.fit, self.labels, self.asked.trim_share)

    def steps(self) -> Iterator[TraceStep]:
        def in_units(centres: Floats, labels: Indices) -> Floats:
            members = Moments.by_cluster(self.table.values, labels, self.k, self.table.weights)
            return in_original_units(centres, members, self.scaling, self.space.metric)

        return self._trace.steps(in_units)

    @cached_property
    def projection(self) -> Projection:
        members, gapped = [cluster.members for cluster in self.clusters], bool(np.isnan(self.centres).any())
        columns, seed = self.table.columns, self.asked.seed
        return project(self._trace, members, columns, self.scaling, self.n_rows, seed, gapped)

    @property
    def headline(self) -> Text:
        return self.worded(
            remarks.headline(self.n_rows, len(self.table.variables), self.k, self.explained, self.sse)
        )

    @property
    def decisions(self) -> list[Text]:
        return list(self.table.decisions)

    @property
    def automatic(self) -> list[Text]:
        """What was done unasked about outliers, the scaling and the range of k."""
        return remarks.automatic(
            self.table, self.asked, self.scaling, self.gross_cells, self.choice, self.is_logged_for_skew
        )

    @cached_property
    def notes(self) -> list[Text]:
        table, labels, fit, asked, distances = self.table, self.labels, self.fit, self.asked, self.distances
        notes = self.automatic
        if fit.stop == "max_iter" and not fit.search:
            notes.append(CUT_SHORT(max_iter=asked.max_iter))
        if is_ordered(table.columns) and not self.scaling.hides_level(self.space.metric):
            notes += on_level(np.array([cluster.profile for cluster in self.clusters]), fit.sizes)
        notes += remarks.repeated(table)
        notes += remarks.left_out(table, labels, distances, self.groups, self.gross_cells)
        notes += remarks.far_out(
            table, labels, distances, self.outliers, self.stray_clusters, asked.trim_share
        )
        if self.is_linear and self.scaling.is_linear and table.vector_column is None:
            notes += skew_notes(table, labels)
        return list(map(self.worded, notes))

    @property
    def _listers(self) -> dict[str, Callable[[], Listing | None]]:
        table, spectrum = self.table, self.spectrum
        listers: dict[str, Callable[[], Listing | None]] = {
            "variables": lambda: listings.variables(table, self.column_labels),
            "sizes": lambda: listings.sizes(table, self.clusters, self.diagnostics),
            "centres": lambda: listings.centres(self.comparison, self.is_linear),
            "spread": lambda: listings.spread(table.columns, self.clusters),
            "k_scores": lambda: listings.k_scores(self.choice),
            "initial_centres": lambda: listings.initial_centres(table.columns, self.start, self.is_linear),
            "history": lambda: listings.history(self.fit),
            "centre_distances": lambda: listings.between_centres(self.scaled_centres),
            "anova": lambda: listings.anova(self.comparison),
            "categories": lambda: listings.categories(table.categories, self.numbers, self.k, table.weights),
            "scores": lambda: scores_listing(table),
            "components": lambda: variances_listing(spectrum) if spectrum else None,
            "loadings": lambda: loadings_listing(spectrum, table.columns) if spectrum else None,
            "profile": lambda: profile_listing(self.profile, table, self.k),
            "levels": lambda: listings.levels(table, self.clusters),
            "classes": lambda: self.label.crossed() if self.label else None,
            "disagreeing": lambda: self.label.listed() if self.label else None,
            **self.evidence.listers,
            "proof": lambda: proof_listing(self.proof, self.sse) if self.proof else None,
        }
        if table.vector_column is not None:
            return {key: build for key, build in listers.items() if key not in listings.BY_COLUMN}
        return listers

    @cached_property
    def listings(self) -> dict[str, Listing]:
        """Every table that applies, but for "membership", which is as long as the data."""
        return {key: self._headed(found) for key, build in self._listers.items() if (found := build())}

    def optional_listing(self, key: str) -> Listing | None:
        """None where it does not apply."""
        found = self._listers.get(key, lambda: None)()
        return found and self._headed(found)

    def listing(self, key: str, limit: int | None = None) -> Listing:
        """One table. `limit` shortens "membership" to its first rows."""
        if key == "membership":
            rows = listings.membership(self.table, self.diagnostics, self.distances, self.outliers, limit)
            return self._headed(rows)
        if (found := self.optional_listing(key)) is None:
            raise KeyError(key)
        return found
