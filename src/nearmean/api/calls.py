"""`analyze` and `choose_k`."""

import os
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any, overload

import numpy as np

from nearmean.analysis import KChoice
from nearmean.analysis.choose.choice import CHOOSING_EFFORT, choose
from nearmean.analysis.grouped import run_by
from nearmean.analysis.options import OPTIONS, Options, home_expanded
from nearmean.analysis.prepare.scaling import check_size
from nearmean.analysis.prepare.space import Space
from nearmean.analysis.run import run
from nearmean.api.arguments import make_options, taking
from nearmean.api.result import GroupedResult, Result
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.sources.reading.vectors import as_matrix
from nearmean.fit import Settings
from nearmean.fit.seeds import seed_from
from nearmean.table import Table
from nearmean.table.watching import Watcher, unwatched


@overload
def analyze(data: Any, k: int | Iterable[int] | None = None, *, by: str, **options: Any) -> GroupedResult: ...
@overload
def analyze(
    data: Any, k: int | Iterable[int] | None = None, *, by: None = None, **options: Any
) -> Result: ...
@taking(OPTIONS)
def analyze(data: Any, k: int | Iterable[int] | None = None, **options: Any) -> Result | GroupedResult:
    """Read a table, cluster its rows and explain the clusters, as the `nearmean` command does.

    Parameters
    ----------
    data : path, DataFrame or array
    k : int or sequence of int, optional
        The number of clusters, or the numbers to choose from. By default it is chosen.

    Returns
    -------
    Result
        Or with `by`, a GroupedResult.

    Raises
    ------
    ValueError
        If the table or an option cannot be used. The message names the cause and the place.
    """
    asked = make_options({"k": k, **options})
    argument = os.fspath(data) if isinstance(data, str | os.PathLike) else None
    return answered(home_expanded(data), asked, argument)


def answered(
    source: Any,
    options: Options,
    argument: str | None,
    watch: Watcher = unwatched,
    on_read: Callable[[Table], None] | None = None,
) -> Result | GroupedResult:
    """See `run`."""
    if options.reading.by is None:
        return Result.of(run(source, options, argument, watch, on_read))
    return GroupedResult.of(run_by(source, options, argument, watch, on_read))


def choose_k(X: Any, ks: Iterable[int] | None = None, random_state: Any = None) -> KChoice:
    """Recommend a number of clusters for the rows of `X`, and say whether they form groups at all.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        Taken as it is: scale the columns first. NaN is a blank cell.
    ks : iterable of int, optional
        The values to compare. By default 2 to 10, fewer for few rows and more for many clear groups.
    random_state : int, RandomState or Generator, optional

    Returns
    -------
    KChoice
        With `k`, `runner_up`, `reason`, `structure` ("clear", "weak" or "none") and `scores`.
    """
    points = _points(as_matrix(X))
    check_size(points, [str(column) for column in range(points.shape[1])], str)
    if ks is not None:
        ks = _candidates(ks)
    settings = Settings(1, refine=CHOOSING_EFFORT, seed=seed_from(random_state))
    return choose(Space(points), ks, settings)


def _points(X: Any) -> Floats:
    cells = np.asarray(X)
    if cells.ndim != 2 or not cells.size or cells.dtype.kind == "c":
        raise ValueError(
            f"X must be a 2-D array of real numbers with rows and columns; its shape is {cells.shape}"
        )
    try:
        # Only a DataFrame itself can turn its own mark for a blank into NaN.
        return np.ascontiguousarray(X.astype(np.float64) if hasattr(X, "isna") else cells, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must hold only numbers ({error}); `analyze` takes a table as it is") from error


def _candidates(ks: Any) -> Sequence[int]:
    listed = ks if isinstance(ks, range) else list(ks) if isinstance(ks, Iterable) else []
    if not listed or not all(isinstance(k, Integral) and int(k) >= 1 for k in listed):
        raise ValueError(f"ks must be whole numbers from 1, such as range(2, 11), not {ks!r}")
    return listed
