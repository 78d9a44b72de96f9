"""The engine's door: check the input, plan the stages of a fit, and run them."""

from nearmean.fit.predicting import distances, nearest
from nearmean.fit.result import Fit, Search, Stage
from nearmean.fit.run import fit
from nearmean.fit.settings import Settings

__all__ = ["Fit", "Search", "Settings", "Stage", "distances", "fit", "nearest"]
