"""The clusters side by side, in the terms in which they were told apart."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from nearmean.analysis.describe.moments import Moments, moments
from nearmean.engine.kernels.arrays import Floats

if TYPE_CHECKING:
    from nearmean.analysis.result import Analysis


@dataclass(frozen=True)
class Comparison:
    in_percent: bool
    """Whether figures are percentages of a row's total. Otherwise they are in original units."""
    centres: Floats
    overall: Floats
    """The mean of the rows that are not trimmed."""
    moments: Moments


def compare(analysis: "Analysis") -> Comparison:
    scaling, found = analysis.scaling, analysis.moments
    if scaling.kind == "share" and analysis.space.metric != "cosine":
        whole = analysis.whole
        found = whole.scaled_moments if whole else moments(analysis.space.points, analysis.labels, analysis.k)
        found = Moments(
            found.counts, 100 * scaling.restore(found.means), found.squares * (100 * scaling.spread) ** 2
        )
        return Comparison(True, found.means, found.overall, found)
    overall = found.overall if analysis.options.trim else analysis.table.means
    return Comparison(False, analysis.centres, overall, found)
