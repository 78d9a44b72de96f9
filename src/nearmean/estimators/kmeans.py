"""The drop-in for `sklearn.cluster.KMeans`."""

import warnings
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from nearmean.engine.gpu.device import like
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.dtypes import precision_of
from nearmean.engine.lloyd.record import Progress, Snapshot
from nearmean.estimators.base import Centroids
from nearmean.fit import Fit, Search, fit
from nearmean.fit.checks import check_parameters
from nearmean.fit.predicting import Predictor

_PASSED_ON = (
    "tol",
    "algorithm",
    "metric",
    "refine",
    "trim",
    "size_min",
    "size_max",
    "balance",
    "n_jobs",
    "device",
)
_STOPS = {
    "converged": "Converged at iteration {}: strict convergence.",
    "tol": "Converged at iteration {}: center shift now within tolerance.",
    "max_iter": "Stopped at iteration {}: max_iter reached.",
}


class KMeans(Centroids):
    """K-means with exact labels, and a search past the local optimum where Lloyd's iteration stops.

    Parameters
    ----------
    n_clusters : int
    init : "k-means++", "random", "range", "farthest", array of centres, or callable
        "random" takes rows, "range" points within the data's range, and "farthest" each next row farthest
        from those taken. A callable is called as ``init(X, n_clusters, random_state=...)``.
    n_init : "auto" or int
        Lloyd runs from different starts; the search begins at the best. 1 means one run and no search.
    max_iter : int
        The most iterations in a run.
    tol : "auto" or float
        A number is scikit-learn's: stop when the centres' squared moves sum to no more than `tol` times the
        mean variance of the columns. "auto" stops when the moving clusters gain almost nothing.
    verbose : int
        Print progress.
    random_state : int, RandomState, Generator or None
    copy_x : bool
        Has no effect: X is never changed.
    algorithm : "auto", "lloyd", "elkan", "kdtree", "macqueen" or "hartigan"
        The first four give the same result, at different speeds. The last two move the centres after each
        reassigned row.
    metric : "euclidean" or "cosine"
    refine : "auto", "fast", False or float
        How hard to search. "auto" is frugal, and does not search if a start is given or `n_init` is 1.
        1 is a thorough search, and another number multiplies its budget. "fast" gives the quickest good
        centres, for an index or a codebook. In every mode the labels are exact.
    trim : float
        The share of the farthest rows, by weight, that takes no part in the centres and gets label -1.
    size_min, size_max : float or None
        Bounds on each cluster's total weight, which without weights is its number of rows.
    balance : float or None
        Keep every cluster's weight within this share of the mean, or within one row if that is more. It is
        done by `offsets_`, so `predict` keeps it: unlike under `size_min`, `labels_` are ``predict(X)``.
    missing : "error" or "skip"
        With "skip", NaN is a blank: rows are measured, and centres averaged, over the cells present.
    n_jobs : int or None
        Threads. None uses the CPUs that the process is allowed. It never changes the result.
    device : "auto", "cpu", "cuda" or "cuda:N"
        "auto" is where X is. A torch or CuPy array on a GPU stays there, and gets arrays of its kind back.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    labels_ : array of shape (n_samples,)
        The nearest of `cluster_centers_`, ties to the lowest index. Only `offsets_` and size bounds overrule
        that.
    offsets_ : array of shape (n_clusters,)
        What `predict` and `nearest` add to the squared distances when they choose. Zeros without `balance`.
    inertia_ : float
        The weighted sum of squared distances of the rows kept. With the cosine, between unit vectors.
    n_iter_ : int
        The iterations of the Lloyd run.
    stages_ : list of Stage
        What ran, in order. Each has a `name`, `rows`, `parameters`, `iterations`, `sse` and `outcome`.
    search_ : Search or None
        What the search gained, and how many of its chains ended at the same SSE.
    cutoff_ : float
        The squared distance beyond which a row is trimmed.
    """

    search_: Search | None
    cutoff_: float
    offsets_: Floats

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | Literal["auto"] = "auto",
        max_iter: int = 300,
        tol: float | Literal["auto"] = "auto",
        verbose: int = 0,
        random_state: Any = None,
        copy_x: bool = True,
        algorithm: str = "auto",
        metric: str = "euclidean",
        refine: float | Literal["auto", "fast"] = "auto",
        trim: float = 0.0,
        size_min: float | None = None,
        size_max: float | None = None,
        balance: float | None = None,
        missing: Literal["error", "skip"] = "error",
        n_jobs: int | None = None,
        device: Any = "auto",
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.metric = metric
        self.refine = refine
        self.trim = trim
        self.size_min = size_min
        self.size_max = size_max
        self.balance = balance
        self.missing = missing
        self.n_jobs = n_jobs
        self.device = device

    @property
    def _device(self) -> Any:
        return self.device

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "KMeans":
        """Cluster an array, data frame, sparse matrix, memory map or Dask collection. `y` is ignored."""
        self._fit(X, sample_weight, "none")
        return self

    def fit_trace(self, X: Any, y: Any = None, sample_weight: Any = None) -> list[Snapshot]:
        """Fit, and give each step's centres, labels and error: the start, each iteration, then the search."""
        steps = self._fit(X, sample_weight, "members").history
        return [replace(step, centres=like(step.labels, step.centres)) for step in steps]

    def _fit(self, X: Any, weights: Any, history: str) -> Fit:
        rows = self._rows(X, reset=True)
        if self.algorithm == "elkan" and self.n_clusters == 1:
            warnings.warn(
                "algorithm='elkan' doesn't make sense for a single cluster.", RuntimeWarning, stacklevel=3
            )
        check_parameters(("missing", self.missing, self.missing in ("error", "skip"), "'error' or 'skip'"))
        options = {name: getattr(self, name) for name in _PASSED_ON} | {"blanks": self.missing == "skip"}
        progress = _print_progress if self.verbose else None
        result = fit(rows, self._settings(rows, history=history, progress=progress, **options), weights)
        if self.verbose and result.stages[-1].name != "assign":
            print(_STOPS[result.stop].format(result.n_iter - 1))
        self.cluster_centers_ = like(rows, result.centres.astype(precision_of(rows)))
        self.labels_, self.inertia_, self.n_iter_ = result.labels, result.sse, result.n_iter
        self.stages_, self.search_, self.cutoff_ = result.stages, result.search, result.cutoff
        self.offsets_ = result.offsets
        if (found := np.count_nonzero(result.sizes)) < self.n_clusters:
            warnings.warn(
                f"Number of distinct clusters ({found}) found smaller than n_clusters ({self.n_clusters}). "
                "Possibly due to duplicate points in X.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return result

    def _predictor(self, **how: Any) -> Predictor:
        cutoff = getattr(self, "cutoff_", np.inf)
        blanks, offsets = self.missing == "skip", getattr(self, "offsets_", None)
        return super()._predictor(metric=self.metric, cutoff=cutoff, blanks=blanks, offsets=offsets)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from before there were offsets gets zeros."""
        super().__setstate__(state)
        if "cluster_centers_" in state and "offsets_" not in state:
            self.offsets_ = np.zeros(len(self.cluster_centers_))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing == "skip"
        tags.input_tags.sparse = self.balance is None and not str(self.device).startswith("cuda")
        return tags


def _print_progress(progress: Progress) -> None:
    if progress.stage == "lloyd":
        if progress.done == 1:
            print("Initialization complete")
        print(f"Iteration {progress.done - 1}, inertia {progress.sse}.")
    elif progress.sse is None:
        print(f"{progress.stage.capitalize()}: {progress.done / progress.total:.0%}")
    else:
        print(f"Search sweep {progress.done}, inertia {progress.sse}.")
