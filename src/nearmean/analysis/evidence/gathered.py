"""The evidence for one clustering. Each part is computed when first read."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearmean.analysis.describe.clusters import Cluster
from nearmean.analysis.describe.comparison import Comparison, is_mostly_present
from nearmean.analysis.describe.diagnostics import Diagnostics
from nearmean.analysis.describe.labels import has_named_columns
from nearmean.analysis.describe.listings import Listing
from nearmean.analysis.evidence import findings, listings
from nearmean.analysis.evidence.effects import Effects, importances, most_important_first
from nearmean.analysis.evidence.judgement import Judgement, counted_checks
from nearmean.analysis.evidence.refitting import Refitter
from nearmean.analysis.evidence.rules import Rule, find_rule
from nearmean.analysis.evidence.sensitivity import Alteration, Variation, Verdict, alterations, vary
from nearmean.analysis.prepare.scaling import BY_PATTERN
from nearmean.engine.kernels.arrays import Floats
from nearmean.table.moments import Moments, as_repeats
from nearmean.wording import Text
from nearmean.wording.reading import COMPOSITIONS

_ALIKE = ("z", "minmax", "robust")
"""The scalings that only stretch each column."""
_RATING_SPAN, _SERIES = 10, 7
_COUNTER = re.compile(r"\d+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*", re.IGNORECASE)
"""So many headers that differ only in this are a series."""


@dataclass(frozen=True)
class Evidence:
    refit: Refitter
    """It has the table, the options and the labels too."""
    clusters: list[Cluster]
    comparison: Comparison
    scaled_clusters: Moments
    diagnostics: Diagnostics
    verdict: Verdict | None
    """None if k was given."""
    is_in_doubt: bool

    @property
    def has_columns(self) -> bool:
        """Whether there are clusters to compare, in columns that mean something singly."""
        return len(self.clusters) > 1 and has_named_columns(self.refit.table)

    @cached_property
    def variables(self) -> list[str]:
        return list(self.refit.table.variables)

    @cached_property
    def _repeats(self) -> Floats:
        return as_repeats(self.refit.table.weights, len(self.refit.labels))

    @cached_property
    def importance(self) -> Floats | None:
        """For each of `variables`. None where there is only one, or they are the coordinates of a place."""
        are_several = len(self.variables) > 1 and self.refit.options.scale != "km"
        columns = self.refit.table.variables.values()
        return importances(self.scaled_clusters, columns) if self.has_columns and are_several else None

    @cached_property
    def rules(self) -> list[Rule | None]:
        """For each cluster."""
        table, labels, seed = self.refit.table, self.refit.labels, self.refit.options.seed
        return [
            find_rule(table.values, table.meanings, labels == label, cluster.profile, seed, self._repeats)
            if self.has_columns
            else None
            for label, cluster in enumerate(self.clusters)
        ]

    @cached_property
    def _are_ratings(self) -> bool:
        """Whether most columns are whole numbers on a short scale."""
        table = self.refit.table
        is_short = (table.moments.highs - table.moments.lows <= _RATING_SPAN) & table.is_number
        is_whole = ~np.nan_to_num(table.values[:, is_short] % 1).any(axis=0)
        return bool(2 * is_whole.sum() > len(table.columns))

    @property
    def has_telling_rules(self) -> bool:
        """A threshold on one rating among many, or on one month, tells a reader nothing."""
        table = self.refit.table
        stems = Counter(_COUNTER.sub("", table.descriptions.get(name, name)) for name in self.variables)
        is_series = max(stems.values()) >= _SERIES or self.refit.options.reading.pivot is not None
        return self.has_columns and not (self._are_ratings or is_series or table.standardised)

    def _varied(self, tried: Iterable[Alteration]) -> list[Variation]:
        refit, rows = self.refit, self.refit.rows
        found = (vary(each, refit, rows, refit.labels[rows], self._repeats[rows]) for each in tried)
        return [variation for variation in found if variation] if len(self.clusters) > 1 else []

    @cached_property
    def _with_same_k(self) -> list[Variation]:
        refit = self.refit
        order = [] if self.importance is None else most_important_first(self.importance).tolist()
        if refit.options.trim_share or (refit.labels[refit.outliers] < 0).any():
            outliers = "kept"
        else:
            outliers = "removed" if len(refit.outliers) else ""
        return self._varied(alterations([self.variables[at] for at in order], self._other_scales, outliers))

    @cached_property
    def sensitivity(self) -> list[Variation]:
        k = len(self.clusters)
        return self._with_same_k + self._varied(Alteration("k", value=to) for to in (k - 1, k + 1) if to > 1)

    @cached_property
    def judgement(self) -> Judgement | None:
        """None for one cluster."""
        if len(self.clusters) == 1:
            return None
        checks = counted_checks(self._with_same_k, len(self.variables))
        return Judgement(self.diagnostics.jaccards, checks, self.is_in_doubt)

    @property
    def _other_scales(self) -> list[str]:
        """Those that a referee would think as reasonable."""
        table, options = self.refit.table, self.refit.options
        if options.scale in ("km", "shape") or not table.is_number.any():
            return []
        if table.vector_column is not None or options.metric == "cosine":
            scales = ["none", "z"]
        elif len(table.columns) == 1:
            scales = ["z" if options.scale == "log" else "log"]
        elif options.scale in _ALIKE:
            are_parts = any(text.phrase == COMPOSITIONS for text in table.decisions)
            scales = [*_ALIKE, "log", *["clr"] * are_parts]
        else:
            # To a transformation they are all one question: whether it matters.
            scales = ["z", *["clr"] * (options.scale in BY_PATTERN)]
        unfit = [options.scale, *["log"] * bool(table.moments.lows.min() < 0 or self._are_ratings)]
        return [scale for scale in scales if scale not in unfit]

    @property
    def sample(self) -> int | None:
        """How many rows the sensitivity rests on, if not all."""
        return len(self.refit.rows) if len(self.refit.rows) < self.refit.table.n_rows else None

    @property
    def on_importance(self) -> list[Text]:
        if self.importance is None:
            return []
        squares = np.nan_to_num([one.profile for one in self.clusters]) ** 2 * is_mostly_present(
            self.comparison
        )
        by_variable = np.column_stack(
            [squares[:, at].sum(axis=1) for at in self.refit.table.variables.values()]
        )
        return findings.on_importance(self.variables, self.importance, by_variable)

    @property
    def explained_of_columns(self) -> float:
        """The share of the scaled columns' variance between the clusters, before the columns are mixed."""
        found = Effects.of(self.scaled_clusters)
        return float(found.between.sum() / ((found.between + found.within).sum() or 1))

    @property
    def on_checks(self) -> list[Text]:
        drops = [each for each in self._with_same_k if each.change == "drop"]
        return findings.on_checks(self.judgement, drops) if self.judgement else []

    @property
    def on_rules(self) -> list[Text]:
        return [findings.on_rules(self.rules)] if self.has_telling_rules and any(self.rules) else []

    @property
    def on_firmness(self) -> list[Text]:
        """The judgement, then its grounds, and what comes of choosing k again."""
        if (judged := self.judgement) is None:
            return []
        verdict = (
            findings.on_verdict(judged.checks, self.verdict) if self.verdict and not self.is_in_doubt else []
        )
        return [
            findings.upshot(judged),
            *findings.on_stability(judged, self.diagnostics.resampled_rows),
            *self.on_checks,
            *verdict,
        ]

    @property
    def on_movers(self) -> list[Text]:
        compared = np.count_nonzero(self.refit.labels[self.refit.rows] >= 0)
        checks = self.judgement.checks if self.judgement else []
        return findings.on_movers(checks, self.refit.table, int(compared))

    @property
    def listers(self) -> dict[str, Callable[[], Listing | None]]:
        table, shares = self.refit.table, self.importance
        return {
            "differences": lambda: listings.differences(self.comparison) if self.has_columns else None,
            "importance": lambda: None if shares is None else listings.importance(self.variables, shares),
            "rules": lambda: listings.rules(self.rules, len(table.values)),
            "sensitivity": lambda: listings.sensitivity(self.sensitivity, table, self.sample),
        }
