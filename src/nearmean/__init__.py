"""K-means that is fast, exact and explains itself."""

from importlib import import_module
from typing import TYPE_CHECKING

from nearmean.loading import uncollected
from nearmean.version import __version__

__all__ = [
    "KMeans",
    "MiniBatchKMeans",
    "__version__",
    "analyze",
    "choose_k",
    "k_means",
    "k_means_many",
    "kmeans_plusplus",
    "load_model",
]

if TYPE_CHECKING:
    from nearmean.api import analyze, choose_k, load_model
    from nearmean.estimators import KMeans, MiniBatchKMeans, k_means, k_means_many, kmeans_plusplus
else:

    def __getattr__(name: str) -> object:
        """Import on first use: scikit-learn takes a second to load, and the command never needs it."""
        if name not in __all__:
            raise AttributeError(f"module 'nearmean' has no attribute {name!r}")
        home = "api" if name in ("analyze", "choose_k", "load_model") else "estimators"
        with uncollected():
            import_module("nearmean.fit.warming").share_first_compile()
            globals()[name] = getattr(import_module(f"nearmean.{home}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
