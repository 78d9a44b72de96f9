"""The evidence for one clustering. Each part is computed when first read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearmean.analysis.describe.clusters import Cluster
from nearmean.analysis.describe.comparison import Comparison
from nearmean.analysis.describe.listings import Listing
from nearmean.analysis.evidence import findings, listings
from nearmean.analysis.evidence.effects import importances, most_important_first
from nearmean.analysis.evidence.refitting import Refitter
from nearmean.analysis.evidence.rules import Rule, find_rule
from nearmean.analysis.evidence.sensitivity import Variation, Verdict, alterations, vary
from nearmean.analysis.prepare.scaling import BY_PATTERN
from nearmean.engine.kernels.arrays import Floats
from nearmean.table.moments import Moments, as_repeats
from nearmean.wording import Text
from nearmean.wording.reading import COMPOSITIONS


@dataclass(frozen=True)
class Evidence:
    refit: Refitter
    """It has the table, the options and the labels too."""
    clusters: list[Cluster]
    comparison: Comparison
    scaled_clusters: Moments
    verdict: Verdict | None
    """None if k was given."""

    @property
    def has_columns(self) -> bool:
        """Whether there are clusters to compare, in columns that mean something singly."""
        return len(self.clusters) > 1 and self.refit.table.vector_column is None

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
    def sensitivity(self) -> list[Variation]:
        refit, k = self.refit, len(self.clusters)
        if k == 1:
            return []
        order = [] if self.importance is None else most_important_first(self.importance).tolist()
        if refit.options.trim_share or (refit.labels[refit.outliers] < 0).any():
            outliers = "kept"
        else:
            outliers = "removed" if len(refit.outliers) else ""
        tried = alterations([self.variables[at] for at in order], self._other_scales, k, outliers)
        found = (
            vary(each, refit, refit.rows, refit.labels[refit.rows], self._repeats[refit.rows])
            for each in tried
        )
        return [variation for variation in found if variation]

    @property
    def _other_scales(self) -> list[str]:
        """Those that a referee would think as reasonable."""
        table, options = self.refit.table, self.refit.options
        if options.scale == "km" or not table.is_number.any():
            return []
        if table.vector_column is not None or options.metric == "cosine":
            scales = ["none", "z"]
        elif len(table.columns) == 1:
            scales = ["z" if options.scale == "log" else "log"]
        else:
            are_parts = options.scale in BY_PATTERN or any(
                text.phrase == COMPOSITIONS for text in table.decisions
            )
            scales = ["z", "minmax", "robust", "log", *["clr"] * are_parts]
            scales += ["within"] * (options.scale == "log-within")
        unfit = [options.scale, *["log"] * bool(table.moments.lows.min() < 0)]
        return [scale for scale in scales if scale not in unfit]

    @property
    def sample(self) -> int | None:
        """How many rows the sensitivity rests on, if not all."""
        return len(self.refit.rows) if len(self.refit.rows) < self.refit.table.n_rows else None

    @property
    def on_importance(self) -> list[Text]:
        return [] if self.importance is None else findings.on_importance(self.variables, self.importance)

    @property
    def on_rules(self) -> list[Text]:
        return [findings.on_rules(self.rules)] if any(self.rules) else []

    @property
    def on_firmness(self) -> list[Text]:
        """Which conclusions are firm."""
        verdict = findings.on_verdict(self.sensitivity, self.verdict) if self.verdict else []
        return findings.on_firmness(self.sensitivity) + verdict

    @property
    def on_movers(self) -> list[Text]:
        compared = np.count_nonzero(self.refit.labels[self.refit.rows] >= 0)
        return findings.on_movers(self.sensitivity, self.refit.table, int(compared))

    @property
    def listers(self) -> dict[str, Callable[[], Listing | None]]:
        table, shares = self.refit.table, self.importance
        return {
            "differences": lambda: listings.differences(self.comparison) if self.has_columns else None,
            "importance": lambda: None if shares is None else listings.importance(self.variables, shares),
            "rules": lambda: listings.rules(self.rules, len(table.values)),
            "sensitivity": lambda: listings.sensitivity(self.sensitivity, table, self.sample),
        }
