"""The command's work as Python calls."""

from nearmean.api.calls import analyze, choose_k
from nearmean.api.result import GroupedResult, Result
from nearmean.api.saved import Prediction, SavedModel, load_model

__all__ = ["GroupedResult", "Prediction", "Result", "SavedModel", "analyze", "choose_k", "load_model"]
