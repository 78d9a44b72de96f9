"""Scale a table, fit it, choose k and describe the clusters, as one `Analysis` value."""

from nearmean.analysis.choose.choice import KChoice
from nearmean.analysis.choose.scores import KScore
from nearmean.analysis.describe.clusters import Cluster
from nearmean.analysis.describe.listings import Listing
from nearmean.analysis.describe.numerals import format_number, format_numbers
from nearmean.analysis.describe.projection import DrawnStep, Projection
from nearmean.analysis.options import Options
from nearmean.analysis.result import Analysis

__all__ = [
    "Analysis",
    "Cluster",
    "DrawnStep",
    "KChoice",
    "KScore",
    "Listing",
    "Options",
    "Projection",
    "format_number",
    "format_numbers",
]
