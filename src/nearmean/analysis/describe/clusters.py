"""Each cluster's members and statistics, and the order of the clusters."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from nearmean.analysis.describe.moments import moments, split_by_cluster
from nearmean.analysis.describe.naming import name_clusters, sentence
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.fit import Fit
from nearmean.table import Table
from nearmean.wording import Text
from nearmean.wording import explaining as say

if TYPE_CHECKING:
    from nearmean.analysis.result import Analysis


@dataclass(frozen=True, repr=False, eq=False)
class Cluster:
    number: int
    name: Text
    sentence: Text
    size: int
    share: float
    centre: Floats
    """In original units, as are `mean` and `sd`."""
    mean: Floats
    sd: Floats
    profile: Floats
    """The centre in standard deviations of the columns as they were clustered."""
    members: Indices
    """Row indices, nearest the centre first."""

    def __repr__(self) -> str:
        return f"Cluster(number={self.number}, name={str(self.name)!r}, size={self.size})"

    @property
    def label(self) -> Text:
        return say.LABEL(number=self.number, name=self.name)

    @property
    def typical(self) -> int | None:
        """The row nearest the centre."""
        return int(self.members[0]) if len(self.members) else None


def describe_clusters(analysis: "Analysis") -> list[Cluster]:
    fit, labels, space = analysis.fit, analysis.labels, analysis.space
    whole = moments(space.points, np.minimum(labels, 0), 1)
    profiles = _standardised(fit.centres, whole.means[0], whole.sds[0])
    profiles[analysis.moments.counts == 0] = 0
    names = name_clusters(profiles, fit.sizes, analysis.table.columns, analysis.compares_patterns)
    members = split_by_cluster(np.lexsort((analysis.distances, labels)), labels, analysis.k)
    means, sds = analysis.moments.means, analysis.moments.sds
    return [
        Cluster(
            number=label + 1,
            name=names[label],
            sentence=sentence(analysis, label, profiles[label]),
            size=int(size),
            share=float(size / analysis.n_rows),
            centre=analysis.centres[label],
            mean=means[label],
            sd=sds[label],
            profile=profiles[label],
            members=members[label],
        )
        for label, size in enumerate(fit.sizes)
    ]


def highest_first(fit: Fit, centres: Floats, table: Table) -> Fit:
    """Number the clusters by their mean standardised centre, given in original units."""
    levels = _standardised(centres, table.means, table.sds)
    # Ties go by the columns in turn, so that the numbers do not depend on the seed.
    order = np.lexsort((*-levels.T[::-1], -levels.mean(axis=1).round(9)))
    new_label = np.append(np.argsort(order), -1).astype(np.int32)
    history = [
        replace(
            step, centres=step.centres[order], labels=None if step.labels is None else new_label[step.labels]
        )
        for step in fit.history
    ]
    labels = None if fit.labels is None else new_label[fit.labels]
    centres, sizes, start = fit.centres[order], fit.sizes[order], fit.start[order]
    return replace(fit, centres=centres, labels=labels, sizes=sizes, start=start, history=history)


def _standardised(centres: Floats, means: Floats, sds: Floats) -> Floats:
    varies = sds > 8 * np.spacing(np.abs(means))
    return np.nan_to_num((centres - means) / np.where(varies, sds, np.inf))
