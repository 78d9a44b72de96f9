"""How far the clusters agree with classes that were known beforehand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearmean.analysis.describe.listings import Cell, Listing, cluster_headings
from nearmean.analysis.describe.numerals import format_number
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.evidence.agreement import adjusted_rand, best_pairs
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Category, Table
from nearmean.wording import Text, listings
from nearmean.wording import questions as say

_NAMED_ROWS = 12


@dataclass(frozen=True)
class KnownClasses:
    table: Table
    classes: Category
    labels: Indices
    counts: Floats
    """For each class and cluster, the rows of the whole file, or their weight."""

    @cached_property
    def matches(self) -> Indices:
        """For each cluster its class, or -1."""
        return best_pairs(self.counts)

    @property
    def matched_names(self) -> list[str | None]:
        return [self.classes.levels[match] if match >= 0 else None for match in self.matches]

    @property
    def agreeing(self) -> float:
        return float(sum(self.counts[match, label] for label, match in enumerate(self.matches) if match >= 0))

    @property
    def accuracy(self) -> float:
        return self.agreeing / float(self.counts.sum() or np.nan)

    @property
    def ari(self) -> float:
        return adjusted_rand(self.counts * max(1, self.table.n_rows / self.table.total_weight))

    @cached_property
    def disagreeing(self) -> Indices:
        codes, labels = self.classes.codes, self.labels
        return np.flatnonzero((codes >= 0) & (labels >= 0) & (self.matches[labels] != codes))

    @property
    def findings(self) -> list[Text]:
        right, total = format_number(self.agreeing, 6), format_number(self.counts.sum(), 6)
        found = [
            say.AGREEMENT(
                column=self.classes.name, accuracy=self.accuracy, right=right, total=total, ari=self.ari
            )
        ]
        if len(rows := self.disagreeing):
            found.append(say.DISAGREE(rows=row_list(self.table, rows, _NAMED_ROWS)))
        return found

    def crossed(self) -> Listing:
        counts = self.counts if (self.counts % 1).any() else self.counts.astype(np.int64)
        matched = {
            match: listings.CLUSTER_NUMBER(number=number) for number, match in enumerate(self.matches, 1)
        }
        rows: list[list[Cell]] = [
            [level, matched.get(code), *counts[code].tolist()]
            for code, level in enumerate(self.classes.levels)
        ]
        header: list[Text | str] = [self.classes.name, say.MATCH(), *cluster_headings(len(self.matches))]
        return Listing("classes", say.CLASSES(), header, rows, say.CLASSES_NOTE())

    def listed(self) -> Listing | None:
        table, classes, matched = self.table, self.classes, self.matched_names
        rows: list[list[Cell]] = [
            [table.row_label(row), classes.levels[classes.codes[row]], label + 1, matched[label]]
            for row, label in zip(
                self.disagreeing.tolist(), self.labels[self.disagreeing].tolist(), strict=True
            )
        ]
        header: list[Text | str] = [
            table.name_column or listings.ROW(),
            classes.name,
            listings.CLUSTER(),
            say.CLUSTERS_CLASS(),
        ]
        return Listing("disagreeing", say.DISAGREEING(), header, rows) if rows else None
