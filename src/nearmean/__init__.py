"""K-means that is fast, exact and explains itself."""

from importlib import import_module
from typing import TYPE_CHECKING

from nearmean.loading import on_first_use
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
    "scan",
]

_HOMES = {
    **dict.fromkeys(("analyze", "choose_k", "load_model"), "api"),
    **dict.fromkeys(("k_means", "k_means_many", "kmeans_plusplus"), "estimators.functions"),
    "KMeans": "estimators.kmeans",
    "MiniBatchKMeans": "estimators.minibatch",
    "scan": "table.scanning",
}

if TYPE_CHECKING:
    from nearmean.api import analyze, choose_k, load_model
    from nearmean.estimators.functions import k_means, k_means_many, kmeans_plusplus
    from nearmean.estimators.kmeans import KMeans
    from nearmean.estimators.minibatch import MiniBatchKMeans
    from nearmean.table.scanning import scan
else:
    # scikit-learn takes a second to load, and the command never needs it.
    __getattr__ = on_first_use(
        __name__, _HOMES, lambda: import_module("nearmean.fit.warming").share_first_compile()
    )

    def __dir__() -> list[str]:
        return __all__
