"""The engine's door: check the input, plan the stages of a fit, and run them.

Numba is loaded on the first use of a function here, so the app's server and the command's help do without it.
"""

from typing import TYPE_CHECKING

from nearmean.fit.result import Fit, Search, Stage
from nearmean.fit.settings import Settings
from nearmean.loading import on_first_use

__all__ = ["Fit", "Search", "Settings", "Stage", "distances", "fit", "nearest", "search_effort"]

if TYPE_CHECKING:
    from nearmean.fit.plan import search_effort
    from nearmean.fit.predicting import distances, nearest
    from nearmean.fit.run import fit
else:
    __getattr__ = on_first_use(
        __name__, {"distances": "predicting", "nearest": "predicting", "fit": "run", "search_effort": "plan"}
    )
