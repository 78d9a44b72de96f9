"""The drop-in for `sklearn.cluster.MiniBatchKMeans`."""

import math
import sys
import warnings
from typing import Any, Literal, cast

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.threads import thread_count
from nearmean.engine.lloyd.driver import iterate
from nearmean.engine.lloyd.record import Stop
from nearmean.engine.lloyd.step import Iteration
from nearmean.engine.lloyd.update import next_centres
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.reading.reader import Reader
from nearmean.estimators.base import Centroids
from nearmean.fit.checks import check_parameters, is_amount, is_count
from nearmean.fit.minibatch import BatchStep, EarlyStopping, Learner, batches, first_centres, uses_few_columns
from nearmean.fit.opening import is_lazy, open_source, open_whole
from nearmean.fit.plan import search_effort
from nearmean.fit.result import Stage
from nearmean.fit.settings import Settings

_RESULTS = "cluster_centers_", "labels_", "inertia_"
_STOPS = {"tol": "small centers change", "min_gain": "lack of improvement in inertia"}


class MiniBatchKMeans(Centroids):
    """K-means from small random batches, for rows that arrive in pieces.

    The parameters and attributes are scikit-learn's, and `n_jobs` is as in `KMeans`. Unless a start is given
    or `n_init` is 1, the start is improved by a short search on `init_size` rows, and `fit` ends with one
    Lloyd step on all rows. `stages_` lists what ran in `fit`, or what gave `partial_fit` its start.
    """

    n_steps_: int

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        max_iter: int = 100,
        batch_size: int = 1024,
        verbose: int = 0,
        compute_labels: bool = True,
        random_state: Any = None,
        tol: float = 0.0,
        max_no_improvement: int | None = 10,
        init_size: int | None = None,
        n_init: int | Literal["auto"] = "auto",
        reassignment_ratio: float = 0.01,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.verbose = verbose
        self.compute_labels = compute_labels
        self.random_state = random_state
        self.tol = tol
        self.max_no_improvement = max_no_improvement
        self.init_size = init_size
        self.n_init = n_init
        self.reassignment_ratio = reassignment_ratio
        self.n_jobs = n_jobs

    @property
    def offsets_(self) -> Floats:
        """Zeros: only `KMeans` has `balance`."""
        return np.zeros(len(self.cluster_centers_))

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "MiniBatchKMeans":
        """Learn from batches drawn by weight, until they stop helping. `y` is ignored."""
        whole = self._open(X, sample_weight, first=True)
        size = min(int(self.batch_size), whole.n)
        steps, tolerance = int(self.max_iter) * whole.n // size, self.tol and self.tol * whole.mean_variance()
        patience = EarlyStopping(
            self._learner, steps, tolerance, self.max_no_improvement, min(2 * size / (whole.n + 1), 1)
        )

        def should_stop(last: Iteration) -> Stop | None:
            stop, place = patience(last), f"step {last.number}/{steps}"
            if self.verbose:
                errors = f"mean batch inertia: {patience.error}, ewa inertia: {patience.smoothed}"
                print(f"Minibatch {place}: {errors}")
                if stop in _STOPS:
                    print(f"Converged ({_STOPS[stop]}) at {place}")
            return stop

        step = BatchStep(
            self._learner, batches(whole.block, size, self._learner.rng), self.reassignment_ratio
        )
        self.n_steps_ = iterate(whole, self._learner.centres, step, should_stop)[0].number
        self.n_iter_ = math.ceil(self.n_steps_ * size / whole.n)
        self.stages_.append(Stage("mini-batch", whole.n, {"batch_size": size}, self.n_steps_))
        if self._searches:
            self.stages_.append(Stage("lloyd", whole.n, iterations=1))
            centres = self._learner.current()
            self._learner.place(next_centres(whole, centres, whole.measure(centres)))
        if not self.compute_labels:
            self.inertia_ = patience.smoothed * float(whole.block.weights.sum())
        self.__dict__.update(self._results(whole.block))
        return self

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "MiniBatchKMeans":
        """Learn from X as one batch. `y` is ignored."""
        known = self.__dict__
        first = "cluster_centers_" not in known and "_last_batch" not in known
        batch = self._open(X, sample_weight, first).block
        shown = None if first else known.get("cluster_centers_")
        if shown is not None and not np.array_equal(self._learner.current().astype(self._dtype), shown):
            self._learner.place(np.array(shown, np.float64, order="C"))  # the caller has set the centres
        self._learner.learn(batch, self.reassignment_ratio)
        self.n_steps_ = 1 if first else self.n_steps_ + 1
        for name in ("_last_batch", *_RESULTS[: 3 if self.compute_labels else 1]):
            known.pop(name, None)
        if uses_few_columns(batch):
            self._last_batch = batch.subset(np.arange(batch.n), np.array(batch.weights), batch.settings)
        else:
            known.update(self._results(batch))
        return self

    def __getattr__(self, name: str) -> Any:
        """After a sparse batch, the results wait until they are asked for: they take reading every column."""
        if name in _RESULTS:
            self._catch_up()
        return object.__getattribute__(self, name)

    def _catch_up(self) -> None:
        if batch := self.__dict__.get("_last_batch"):
            self.__dict__.update(self._results(batch) | self.__dict__)
            self.__dict__.pop("_last_batch", None)

    def __getstate__(self) -> dict[str, Any]:
        self._catch_up()
        return super().__getstate__()

    def _open(self, X: Any, weights: Any, first: bool) -> Memory:
        rows = self._rows(X, reset=first)
        if not first:
            if is_lazy(rows) or isinstance(rows, Reader):
                return open_whole(rows, Settings(1, n_jobs=self.n_jobs), weights)
            how = BlockSettings(threads=thread_count(self.n_jobs))
            return cast(Memory, open_source(rows, weights, how, sys.maxsize))
        patience, size = self.max_no_improvement, self.init_size
        check_parameters(
            ("batch_size", self.batch_size, is_count(self.batch_size), "a whole number from 1"),
            ("tol", self.tol, is_amount(self.tol), "a number from 0"),
            (
                "max_no_improvement",
                patience,
                patience in (None, 0) or is_count(patience),
                "None or a whole number",
            ),
            ("init_size", size, size is None or is_count(size), "None or a whole number from 1"),
            (
                "reassignment_ratio",
                self.reassignment_ratio,
                is_amount(self.reassignment_ratio),
                "a number from 0",
            ),
        )
        self.__dict__.pop("_last_batch", None)
        settings = self._settings(rows, n_jobs=self.n_jobs)
        source = open_whole(rows, settings, weights)
        if size is not None and size < settings.k:
            message = f"init_size={size} should be larger than n_clusters={settings.k}, so 3k is used."
            warnings.warn(message, RuntimeWarning, stacklevel=3)
        size = int(size or 3 * int(self.batch_size))
        rng = np.random.default_rng(settings.seed)
        size = size if size >= settings.k else 3 * settings.k
        centres, self.stages_ = first_centres(source.block, settings, size, rng)
        self._learner = Learner(centres, np.zeros(settings.k), rng)
        self._dtype, self._searches = source.dtype, bool(search_effort(settings))
        return source

    def _results(self, block: Block) -> dict[str, Any]:
        found: dict[str, Any] = {"cluster_centers_": self._learner.current().astype(self._dtype)}
        if self.compute_labels:
            centres = found["cluster_centers_"].astype(np.float64)
            found["labels_"] = block.nearest(centres)
            found["inertia_"] = float(np.einsum("i,i", block.distances(centres), block.weights))
        return found
