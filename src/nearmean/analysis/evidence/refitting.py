"""Cluster the same rows again with one thing altered. Every refit behind the evidence goes through here."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, partial

import numpy as np

from nearmean.analysis.choose.candidates import View
from nearmean.analysis.choose.choice import CHOOSING_EFFORT, choose
from nearmean.analysis.choose.comparison import Within
from nearmean.analysis.choose.curve import Curve
from nearmean.analysis.choose.stability import light
from nearmean.analysis.evidence.sensitivity import Alteration, Chooser, Verdict
from nearmean.analysis.options import Options
from nearmean.analysis.prepare.scaling import WHITENED, make_scaling
from nearmean.analysis.prepare.space import Space, sample_rows, scaled
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Settings
from nearmean.table import Table
from nearmean.table.moments import Moments, taken
from nearmean.table.value import Blanks
from nearmean.wording import InputError

FEWEST_ROWS, MOST_ROWS, MOST_CELLS = 1000, 3000, 200_000
_ADDED_OUTLIERS = 20
_CHOSEN_AGAIN_UP_TO = {"drop": 200, "scale": 1000, "outliers": 1000, "k": 0}
"""Rows. Choosing k again takes a dozen fits, and there are many columns to drop."""


@dataclass(frozen=True)
class Refitter:
    table: Table
    options: Options
    """As they ran."""
    labels: Indices
    outliers: Indices
    """The rows that were set aside as gross, or else those that are far from every cluster."""
    ks: list[int] | None
    """Those that k was chosen from."""
    balance: tuple[float, float] | None
    """See `Space.balance`."""

    @cached_property
    def rows(self) -> Indices:
        """All rows, or a sample with a few of the outliers and a row of every cluster."""
        most = int(np.clip(MOST_CELLS // len(self.table.columns), FEWEST_ROWS, MOST_ROWS))
        _, firsts = np.unique(self.labels, return_index=True)
        drawn = sample_rows(len(self.labels), most, self.options.seed)
        return np.unique(np.concatenate([drawn, firsts, self.outliers[:_ADDED_OUTLIERS]]))

    def __call__(self, alteration: Alteration) -> tuple[Indices, Chooser] | None:
        options, keeps_all = self.options, alteration.value == "kept"
        columns = np.flatnonzero([name != alteration.column for name, _ in self.table.meanings])
        taking_part = ~np.isnan(self.table.values[np.ix_(self.rows, columns)]).all(axis=1)
        if not keeps_all:
            is_out = (self.labels[self.rows] < 0) | (alteration.value == "removed")
            taking_part &= ~(is_out & np.isin(self.rows, self.outliers))
        rows, trim = self.rows[taking_part], 0.0 if keeps_all else options.trim_share
        scale = str(alteration.value) if alteration.change == "scale" else options.scale
        k = int(alteration.value or 0) if alteration.change == "k" else int(self.labels.max()) + 1
        settings = light(replace(options.settings(k), trim=trim), k, 0)
        labels = np.full(len(self.rows), -1)
        try:
            part = self._part(rows, columns)
            space = scaled(
                part, make_scaling(WHITENED.get(scale, scale), part, trim, pca=options.pca), options.metric
            )
            directed = np.delete(np.arange(len(space)), space.undirected)
            space, places = space.take(directed), np.flatnonzero(taking_part)[directed]
            space.check_k(k)
            old = self.labels[rows[directed]]
            fitted = _whitened(space, settings, old) if scale in WHITENED else space
            labels[places] = _best_labels(
                replace(fitted, balance=self.balance), settings, old, alteration.change != "k"
            )
            return labels, partial(
                self._verdict, space, settings, alteration, "only" if scale in WHITENED else "never"
            )
        except InputError:
            return None

    def _part(self, rows: Indices, columns: Indices) -> Table:
        """As a table of its own in memory."""
        table, values = self.table, self.table.values[np.ix_(rows, columns)]
        return replace(
            Table(**{field.name: getattr(table, field.name) for field in fields(Table)}),
            columns=tuple(table.columns[column] for column in columns),
            values=values,
            kept=table.kept[rows],
            lines=table.lines[rows],
            read_names=None,
            n_rows=len(rows),
            weights=taken(table.weights, rows),
            levels={
                name: table.levels[name]
                for name, level in (table.meanings[at] for at in columns)
                if level is not None
            },
            moments=Moments.of(values, taken(table.weights, rows)),
            blanks=Blanks(),
            categories=(),
        )

    def _verdict(
        self, space: Space, settings: Settings, alteration: Alteration, within: Within
    ) -> Verdict | None:
        if self.ks is None or self.table.n_rows > _CHOSEN_AGAIN_UP_TO[alteration.change]:
            return None
        try:
            choice = choose(space, self.ks, replace(settings, refine=CHOOSING_EFFORT), within=within)
        except InputError:
            return None
        return Verdict(choice.k, choice.structure)


def _whitened(space: Space, settings: Settings, old: Indices) -> Space:
    """By the covariance that the old clusters lead to, once the alteration is made."""
    means = _means(space, old, old.max() + 1)
    return replace(space, points=View(Curve(space, settings)).whitening_from(means).apply(space.points))


def _means(space: Space, labels: Indices, k: int) -> Floats:
    return np.nan_to_num(Moments.by_cluster(space.points, labels, k, space.weights).means)


def _best_labels(space: Space, settings: Settings, old: Indices, has_same_k: bool) -> Indices:
    """The old partition is a start too, so that an unlucky fit is not taken for a frail result."""
    fits = [space.fit(settings)]
    if has_same_k:
        means = _means(space, old, settings.k)
        fits.insert(0, space.fit(replace(settings, init=means, refine=0)))
    return np.asarray(min(fits, key=lambda fit: fit.sse).labels)
