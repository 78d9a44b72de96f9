"""Check the input, make a plan, and run it."""

from nearmean.fit.assigning import distances, nearest
from nearmean.fit.result import Fit, Search
from nearmean.fit.running import fit
from nearmean.fit.settings import Settings

__all__ = ["Fit", "Search", "Settings", "distances", "fit", "nearest"]
