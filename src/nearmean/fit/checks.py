"""Refuse what cannot be fitted, naming the cause and the place."""

import re
from numbers import Integral, Real
from typing import Any

import numpy as np

from nearmean.engine.gpu.device import off_gpu
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import LONGEST, SHORTEST
from nearmean.engine.sources.dense import DenseBlock
from nearmean.fit.settings import ALGORITHMS, IMMEDIATE, INITS, METRICS, Settings
from nearmean.wording import InputError, gpu

MOST_ROWS_IN_MEMORY = 2**31 - 2**16
_ALGORITHM_CHOICES, _METRIC_CHOICES = f"one of {ALGORITHMS}", f"one of {METRICS}"
_INIT_CHOICES = f"one of {INITS}, centres or a function"


def is_count(value: object) -> bool:
    return isinstance(value, int | Integral) and int(value) >= 1


def is_amount(value: object) -> bool:
    return isinstance(value, float | int | Real) and 0 <= float(value) < np.inf


def check_settings(settings: Settings) -> None:
    s = settings
    check_parameters(
        ("n_clusters", s.k, is_count(s.k), "a whole number from 1"),
        (
            "init",
            s.init,
            not isinstance(s.init, str) or s.init in INITS,
            _INIT_CHOICES,
        ),
        ("n_init", s.n_init, s.n_init == "auto" or is_count(s.n_init), "'auto' or a whole number from 1"),
        ("max_iter", s.max_iter, is_count(s.max_iter), "a whole number from 1"),
        ("tol", s.tol, s.tol == "auto" or is_amount(s.tol), "'auto' or a number from 0"),
        ("algorithm", s.algorithm, s.algorithm in ALGORITHMS, _ALGORITHM_CHOICES),
        ("metric", s.metric, s.metric in METRICS, _METRIC_CHOICES),
        (
            "refine",
            s.refine,
            s.refine in ("auto", "fast") or is_amount(s.refine),
            "'auto', 'fast', False or a number from 0",
        ),
        ("size_min", s.size_min, s.size_min is None or is_amount(s.size_min), "None or a number from 0"),
        ("size_max", s.size_max, s.size_max is None or is_amount(s.size_max), "None or a number from 0"),
        (
            "balance",
            s.balance,
            s.balance is None or is_amount(s.balance),
            "None or a share from 0, such as 0.05",
        ),
        ("trim", s.trim, is_amount(s.trim) and s.trim < 1, "a share from 0 to below 1"),
        (
            "n_jobs",
            s.n_jobs,
            s.n_jobs is None or (isinstance(s.n_jobs, Integral) and s.n_jobs),
            "None or a whole number, not 0",
        ),
        ("min_gain", s.min_gain, s.min_gain is None or is_amount(s.min_gain), "None or a number from 0"),
    )
    if s.balance is not None and (s.is_sized or s.trim or s.algorithm in IMMEDIATE):
        raise ValueError(
            f"balance goes with none of size_min, size_max, trim and the algorithms {IMMEDIATE}."
        )


def check_for_balance(source: Source, k: int) -> None:
    if source.held and not isinstance(source.held, DenseBlock):
        raise ValueError(
            "balance needs dense rows. Reduce a sparse matrix first, for example with TruncatedSVD."
        )
    if (n := source.weight_and_count[1]) < k:
        raise ValueError(f"Only {n} rows have any weight, which cannot fill {k} clusters.")


def checked_device(device: object) -> str:
    """A `torch.device` goes by its name."""
    if device not in ("auto", "cpu"):
        is_known = re.fullmatch(r"cpu|cuda(:[0-9]{1,3})?", str(device))
        check_parameters(("device", device, is_known, "'auto', 'cpu', 'cuda' or 'cuda:N'"))
    return str(device)


def check_for_gpu(settings: Settings) -> None:
    faults = (
        (settings.trim, gpu.TRIM()),
        (settings.is_sized or settings.balance is not None, gpu.SIZES()),
        (settings.algorithm in IMMEDIATE, gpu.ALGORITHM(name=settings.algorithm)),
    )
    for is_asked, what in faults:
        if is_asked:
            raise InputError(gpu.UNSUPPORTED(what=what))


def check_parameters(*demands: tuple[str, object, object, str]) -> None:
    """Each is a name, its value, whether that will do, and what would."""
    for name, value, met, demand in demands:
        if not met:
            raise ValueError(f"The '{name}' parameter must be {demand}. Got {value!r} instead.")


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(f"Expected a 2D array of rows and columns, got shape {shape}. Reshape your data.")
    if 0 in shape:
        raise ValueError(f"X has no {'rows' if not shape[0] else 'columns'}: its shape is {shape}.")


def refuse_masked(array: Any, name: str = "X") -> None:
    if isinstance(array, np.ma.MaskedArray) and np.ma.is_masked(array):
        place = tuple(np.argwhere(array.mask)[0].tolist())
        raise ValueError(f"{name} has a masked cell at {place}. Fill it or leave its row out.")


def checked_weights(weights: Any, n: int) -> Any:
    """float64, one for each row. A Dask array stays lazy."""
    refuse_masked(weights, "sample_weight")
    if np.isscalar(weights):
        weights = np.full(n, weights, np.float64)
    elif not hasattr(weights, "dask"):
        weights = np.array(off_gpu(weights), np.float64, order="C")
    if weights.shape != (n,):
        raise ValueError(f"sample_weight.shape == {weights.shape}, expected {(n,)}: one weight for each row.")
    senseless = ~((weights >= 0) & (weights < np.inf))
    if senseless.any():
        row = int(senseless.argmax())
        raise ValueError(
            f"sample_weight is {float(weights[row])} at row {row}: a weight is finite and not negative."
        )
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    if not SHORTEST < float(weights.max()) < LONGEST:
        raise ValueError(
            f"The greatest weight, {float(weights.max())}, is too far from 1. Rescale sample_weight."
        )
    return weights


def check_error(source: Source, sse: float) -> None:
    """Refuse a fit whose squares have left the range of float64."""

    if not sse < np.inf:
        raise ValueError("The weighted squares of X are too large for float64. Rescale X or sample_weight.")
    if sse < SHORTEST**2 and 0 < max(source.each(lambda block: block.extent())) < SHORTEST:
        raise ValueError(f"Every value of X is below {SHORTEST}, too small to square. Rescale X.")


def checked_start(given: Any, k: int, d: int, cosine: bool) -> Floats:
    refuse_masked(given, "init")
    centres = np.array(given.toarray() if hasattr(given, "toarray") else given, np.float64, order="C")
    misfit = f"The shape of the initial centers {centres.shape} does not match the number of"
    if centres.ndim != 2 or len(centres) != k:
        raise ValueError(f"{misfit} clusters {k}.")
    if centres.shape[1] != d:
        raise ValueError(f"{misfit} features of the data {d}.")
    if not -LONGEST <= centres.min() <= centres.max() <= LONGEST:
        row, column = np.argwhere(~(np.abs(centres) <= LONGEST))[0]
        raise ValueError(f"init has NaN, infinity or too large a value at centre {row}, column {column}.")
    if cosine and not centres.any(axis=1).all():
        raise ValueError(
            f"init has only zeros at centre {centres.any(axis=1).argmin()}: it has no direction."
        )
    return centres
