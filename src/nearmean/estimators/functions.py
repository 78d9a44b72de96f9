"""scikit-learn's two functions, and one for many fits at once."""

from typing import Any, Literal

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.dtypes import precision_of
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.estimators.base import as_array, as_rows
from nearmean.estimators.kmeans import KMeans
from nearmean.fit import Settings
from nearmean.fit.checks import check_parameters, is_count, refuse_masked
from nearmean.fit.effort import swap_sample_size
from nearmean.fit.many import fit_many
from nearmean.fit.opening import open_whole
from nearmean.fit.seeds import seed_from


def k_means(
    X: Any,
    n_clusters: int,
    *,
    sample_weight: Any = None,
    init: Any = "k-means++",
    n_init: int | Literal["auto"] = "auto",
    max_iter: int = 300,
    verbose: bool = False,
    tol: float | Literal["auto"] = "auto",
    random_state: Any = None,
    copy_x: bool = True,
    algorithm: str = "auto",
    return_n_iter: bool = False,
) -> tuple[Any, ...]:
    """Fit a `KMeans`, and give its centres, labels and inertia, and its iterations if asked."""
    model = KMeans(
        n_clusters,
        init=init,
        n_init=n_init,
        max_iter=max_iter,
        verbose=verbose,
        tol=tol,
        random_state=random_state,
        copy_x=copy_x,
        algorithm=algorithm,
    ).fit(X, sample_weight=sample_weight)
    found = model.cluster_centers_, model.labels_, model.inertia_
    return (*found, model.n_iter_) if return_n_iter else found


def k_means_many(
    stack: Any,
    n_clusters: int,
    *,
    sample_weight: Any = None,
    max_iter: int = 300,
    tol: float | Literal["auto"] = "auto",
    metric: str = "euclidean",
    refine: float | Literal["auto", "fast"] = "fast",
    random_state: Any = None,
    n_jobs: int | None = None,
) -> tuple[Floats, Labels, Floats]:
    """Cluster each of m tables, given as m × rows × columns: for product quantisation, or weights row by row.

    Gives the centres (m × n_clusters × columns), the labels (m × rows) and the inertias (m). With one column,
    each is the exact optimum, and its centres ascend. The options are those of `KMeans`, but `refine`
    defaults to "fast". `sample_weight` is m × rows. With weights, "fast" solves a long column in bins and
    then moves the cuts, which ends very near the optimum; any other `refine` finds the optimum.
    """
    refuse_masked(stack, "stack")
    stack = np.asarray(as_array(stack))
    if stack.ndim != 3 or not stack.size:
        raise ValueError(f"Expected a stack of tables, m × rows × columns, got shape {stack.shape}.")
    seed = seed_from(random_state)
    settings = Settings(
        n_clusters, max_iter=max_iter, tol=tol, metric=metric, refine=refine, n_jobs=n_jobs, seed=seed
    )
    centres, labels, inertias = fit_many(stack, settings, as_array(sample_weight))
    return centres.astype(precision_of(stack), copy=False), labels, inertias


def kmeans_plusplus(
    X: Any,
    n_clusters: int,
    *,
    sample_weight: Any = None,
    x_squared_norms: Any = None,
    random_state: Any = None,
    n_local_trials: int | None = None,
) -> tuple[Floats, Indices]:
    """The rows that greedy k-means++ starts from, and their indices. `x_squared_norms` is only checked."""
    trials = n_local_trials
    check_parameters(
        ("n_local_trials", trials, trials is None or is_count(trials), "None or a whole number from 1")
    )
    source = open_whole(as_rows(X), Settings(n_clusters), sample_weight)
    if x_squared_norms is not None and len(x_squared_norms) != source.n:
        raise ValueError(
            f"The length of x_squared_norms {len(x_squared_norms)} "
            f"should be equal to the length of n_samples {source.n}."
        )
    k, rng = int(n_clusters), np.random.default_rng(seed_from(random_state))
    working = WorkingSet.of(source, swap_sample_size(source, k, 1), k, rng)
    indices = working.places[working.pick("k-means++", k, trials and int(trials))]
    return source.block.take(indices).astype(source.dtype), indices
