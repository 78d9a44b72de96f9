"""One analysis for each value of a column, with the clusters matched from group to group."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from nearmean.analysis.describe.clusters import renumbered
from nearmean.analysis.describe.listings import Cell, Listing, by_column
from nearmean.analysis.evidence.agreement import adjusted_rand, best_pairs, changing_sides, cross_table
from nearmean.analysis.options import Options, locale_language
from nearmean.analysis.result import Analysis
from nearmean.analysis.run import analysed, check_device
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Table
from nearmean.table.read import read_parts
from nearmean.table.shape.split import in_group
from nearmean.table.watching import Watcher
from nearmean.wording import InputError, Language, Text, listings, shaping
from nearmean.wording import questions as say


@dataclass(frozen=True, repr=False, eq=False)
class Grouped:
    column: str
    groups: dict[str, Analysis]
    whole: Table
    """See `Parts.whole`."""

    @property
    def first(self) -> Analysis:
        """It has the source, the options and the columns that all share."""
        return next(iter(self.groups.values()))

    @property
    def language(self) -> Language:
        return self.first.language

    @property
    def inputs(self) -> tuple[Path, ...]:
        return self.first.inputs

    def title(self, value: str) -> Text:
        return say.GROUP(column=self.column, value=value)

    @cached_property
    def _paths(self) -> dict[str, dict[str, int]]:
        """For each name that is in several groups, its cluster's number in each."""
        paths: dict[str, dict[str, int]] = {}
        for value, each in self.groups.items():
            for name, label in _named_labels(each).items():
                paths.setdefault(name, {})[value] = label + 1
        return {name: path for name, path in paths.items() if len(path) > 1}

    @cached_property
    def changes(self) -> dict[str, dict[str, int]]:
        """The paths of the names that changed cluster between one group and the next that has them."""
        steps: dict[tuple[str, str], list[str]] = {}
        for name, path in self._paths.items():
            for step in pairwise(path):
                steps.setdefault(step, []).append(name)
        changed: set[str] = set()
        for step, names in steps.items():
            before, after = (self.groups[value] for value in step)
            shared, old, new = _shared(before, after)
            counts = cross_table(old, new, shape=(before.k, after.k))
            is_matched = after.k == self._only_k and not after.asked.has_start
            moved = np.flatnonzero(old != new) if is_matched else changing_sides(old, new, counts)
            changed |= {shared[row] for row in moved} & {*names}
        return {name: path for name, path in self._paths.items() if name in changed}

    @property
    def _only_k(self) -> int | None:
        """If all groups have it, a number means the same cluster throughout."""
        return self.first.k if len({each.k for each in self.groups.values()}) == 1 else None

    @property
    def findings(self) -> list[Text]:
        rows = sum(each.n_rows for each in self.groups.values())
        found = [say.GROUPS_HEADLINE(rows=rows, count=len(self.groups), column=self.column)]
        if not self.first.asked.has_start:
            found.append((say.MATCHED_BY_MEMBERS if self._paths else say.MATCHED_BY_CENTRES)())
        if self._paths:
            found.append(say.SOME_CHANGED(shared=len(self._paths), changed=len(self.changes)))
        return found

    @cached_property
    def listings(self) -> dict[str, Listing]:
        found = self._overview(), self._clusters(), self._centres(), self._changes()
        return {listing.key: listing for listing in found if listing.rows}

    def _overview(self) -> Listing:
        header: list[Text | str] = [
            self.column,
            say.SCALING(),
            listings.SIZE(),
            "k",
            "SSE",
            listings.EXPLAINED(),
        ]
        rows: list[list[Cell]] = [
            [value, each.scaling.name, each.n_rows, each.k, each.sse, 100 * each.explained]
            for value, each in self.groups.items()
        ]
        if self._paths:
            header.append(say.ARI_WITH_LAST())
            rows[0].append(None)
            for row, pair in zip(rows[1:], pairwise(self.groups.values()), strict=True):
                shared, old, new = _shared(*pair)
                row.append(adjusted_rand(cross_table(old, new)) if len(shared) > 1 else None)
        return Listing("groups", say.SIDE_BY_SIDE(), header, rows)

    def _clusters(self) -> Listing:
        header: list[Text | str] = [
            self.column,
            listings.CLUSTER(),
            listings.NAME(),
            listings.SIZE(),
            listings.PERCENT(),
        ]
        rows: list[list[Cell]] = [
            [value, cluster.number, cluster.name, cluster.size, 100 * cluster.share]
            for value, each in self.groups.items()
            for cluster in each.clusters
        ]
        return Listing("group_clusters", say.GROUP_CLUSTERS(), header, rows)

    def _centres(self) -> Listing:
        """A line for each cluster and column, with the groups across."""
        analyses = list(self.groups.values()) if self.first.table.vector_column is None else []
        columns = list(dict.fromkeys(column for each in analyses for column in each.table.columns))
        centres = np.full(
            (max((each.k for each in analyses), default=0), len(analyses), len(columns)), np.nan
        )
        for at, each in enumerate(analyses):
            centres[: each.k, at, list(map(columns.index, each.table.columns))] = each.centres
        rows: list[list[Cell]] = [
            [number, *row] for number, own in enumerate(centres, 1) for row in by_column(columns, own)
        ]
        header: list[Text | str] = [listings.CLUSTER(), listings.COLUMN(), *self.groups]
        return Listing("group_centres", say.GROUP_CENTRES(), header, rows, listings.IN_ORIGINAL_UNITS())

    def _changes(self) -> Listing:
        rows: list[list[Cell]] = [[name, *map(path.get, self.groups)] for name, path in self.changes.items()]
        header: list[Text | str] = [self.first.table.name_column or listings.NAME(), *self.groups]
        return Listing("changes", say.CHANGES(), header, rows, say.CHANGES_NOTE())


def run_by(
    source: Any,
    options: Options,
    argument: str | None,
    watch: Watcher,
    on_read: Callable[[Table], None] | None,
) -> Grouped:
    """As `run`."""
    if options.scheduler is not None:
        raise InputError(shaping.NOT_ON_A_CLUSTER(option="--by"))
    check_device(options)
    parts = read_parts(source, options.reading, options.memory)
    if on_read:
        on_read(parts.whole)
    groups: dict[str, Analysis] = {}
    last, language = None, parts.whole.language or locale_language()
    for value, table in parts.tables.items():
        with in_group(parts.column, value):
            found = analysed(replace(table, language=language), options, argument, watch)
        groups[value] = last = found if last is None or options.has_start else _matched(last, found)
    return Grouped(parts.column, groups, parts.whole)


def _matched(last: Analysis, found: Analysis) -> Analysis:
    """Numbered as the last group's clusters are: by shared members, and failing those by their profiles."""
    if found.k != last.k:
        return found
    _, old, new = _shared(last, found)
    common = [column for column in found.table.columns if column in last.table.columns]
    apart = ((_profiles(found, common)[:, None] - _profiles(last, common)) ** 2).sum(axis=2)
    order = best_pairs(cross_table(new, old, shape=apart.shape) - apart / (1 + apart.sum()))
    return replace(found, fit=renumbered(found.fit, order), groups=found.groups.ordered(order))


def _profiles(analysis: Analysis, columns: list[str]) -> Floats:
    places = {column: place for place, column in enumerate(analysis.table.columns)}
    return np.nan_to_num([cluster.profile[[places[one] for one in columns]] for cluster in analysis.clusters])


def _named_labels(analysis: Analysis) -> dict[str, int]:
    """Of the rows that are in a cluster, and have a name that no other has."""
    names = analysis.row_names or []
    repeats = Counter(names)
    pairs = zip(names, analysis.labels.tolist(), strict=False)
    return {name: label for name, label in pairs if label >= 0 and repeats[name] == 1}


def _shared(before: Analysis, after: Analysis) -> tuple[list[str], Indices, Indices]:
    """The names that both have, and their labels in each."""
    old, new = _named_labels(before), _named_labels(after)
    names = [name for name in old if name in new]
    return (
        names,
        np.array([old[name] for name in names], np.intp),
        np.array([new[name] for name in names], np.intp),
    )
