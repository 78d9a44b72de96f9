"""Scale a table, fit it, choose k and describe the clusters, as one `Analysis` value."""

from nearmean.analysis.choice import KChoice
from nearmean.analysis.clusters import Cluster
from nearmean.analysis.listings import Listing
from nearmean.analysis.numerals import format_number, format_numbers
from nearmean.analysis.options import Options
from nearmean.analysis.projection import Frame, Projection
from nearmean.analysis.result import Analysis
from nearmean.analysis.scores import KScore

__all__ = [
    "Analysis",
    "Cluster",
    "Frame",
    "KChoice",
    "KScore",
    "Listing",
    "Options",
    "Projection",
    "format_number",
    "format_numbers",
]
